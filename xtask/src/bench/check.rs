//! How fast `check` runs Linux's handlers, and what watching them costs.

use anyhow::Result;
use rayon::prelude::*;
use wavetrap::trap::{Check, Scenario};

use super::best_of;
use crate::linux;

pub(super) fn run() -> Result<()> {
    let handlers = linux::handlers()?;
    let time = |label: &str, scenarios: &[Scenario], is_watching: bool| -> Result<f64> {
        let mut runs = Vec::new();
        let seconds = best_of(2, || {
            runs = handlers
                .par_iter()
                .flat_map(|(_, it)| {
                    Check::new(it)
                        .scenarios(scenarios)
                        .watch(is_watching)
                        .run()
                        .scenarios
                })
                .collect();
            Ok(())
        })?;
        let (cases, instructions) = runs.iter().fold((0, 0), |sum, it| {
            (sum.0 + it.cases, sum.1 + it.instructions)
        });
        println!(
            "{label:24} {seconds:6.2} s  {:8.0} round trips/s  {:6.1} M wave-instructions/s",
            cases as f64 / seconds,
            instructions as f64 / seconds / 1e6
        );
        Ok(seconds)
    };
    let plain = time("ordinary, not watched", &[Scenario::Ordinary], false)?;
    let watched = time("ordinary", &[Scenario::Ordinary], true)?;
    time("all scenarios", Scenario::ALL, true)?;
    println!(
        "watching costs {:.2}x, on {} threads",
        watched / plain,
        rayon::current_num_threads()
    );
    Ok(())
}
