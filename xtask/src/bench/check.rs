//! How fast `check` runs Linux's handlers, and what watching them costs.

use anyhow::Result;
use rayon::prelude::*;
use wavetrap::trap::{Check, Scenario};

use super::{race, seconds};
use crate::linux;

/// A label, the scenarios, and whether execution is watched.
const RUNS: [(&str, &[Scenario], bool); 3] = [
    ("ordinary, not watched", &[Scenario::Ordinary], false),
    ("ordinary", &[Scenario::Ordinary], true),
    ("all scenarios", Scenario::ALL, true),
];

pub(super) fn run() -> Result<()> {
    let handlers = linux::handlers()?;
    let check = |scenarios: &[Scenario], is_watching: bool| -> Vec<_> {
        let checks = handlers.par_iter().map(|(_, handler)| Check::new(handler));
        let checks = checks.map(|it| it.scenarios(scenarios).watch(is_watching));
        checks.flat_map(|it| it.run().scenarios).collect()
    };
    let mut timers = RUNS
        .map(|(_, scenarios, is_watching)| move || seconds(|| Ok(check(scenarios, is_watching))));
    let [plain, watched, all] = &mut timers;
    let times @ [plain, watched, _] = race(3, [plain, watched, all])?;
    for ((label, scenarios, is_watching), seconds) in RUNS.into_iter().zip(times) {
        let runs = check(scenarios, is_watching);
        let (cases, instructions) = runs.iter().fold((0, 0), |sum, it| {
            (sum.0 + it.cases, sum.1 + it.instructions)
        });
        println!(
            "{label:24} {seconds:6.2} s  {:8.0} round trips/s  {:6.1} M wave-instructions/s",
            cases as f64 / seconds,
            instructions as f64 / seconds / 1e6
        );
    }
    println!(
        "watching costs {:.2}x, on {} threads",
        watched / plain,
        rayon::current_num_threads()
    );
    Ok(())
}
