//! How fast `check` runs Linux's handlers, and what watching them costs.

use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use wavetrap::trap::{Check, Scenario};

use super::{race, seconds};
use crate::{linux, oracle};

/// A label, the scenarios, and whether execution is watched.
const RUNS: [(&str, &[Scenario], bool); 3] = [
    ("ordinary, not watched", &[Scenario::Ordinary], false),
    ("ordinary", &[Scenario::Ordinary], true),
    ("all scenarios, sampled", Scenario::ALL, true),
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
    prove()
}

/// The default check of the whole header, in a process of its own so that its memory can be told.
fn prove() -> Result<()> {
    let header = oracle::linux_amd()?.join("amdkfd/cwsr_trap_handler.h");
    let mut command = oracle::wavetrap()?;
    command.args(["check", "--threads", "1"]).arg(header);
    let mut peak = None;
    let time = seconds(|| {
        let mut child = command.stdout(Stdio::null()).spawn()?;
        while child.try_wait()?.is_none() {
            peak = peak_kibibytes(child.id()).or(peak);
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        ensure!(child.wait()?.code() == Some(1), "the check has failed");
        Ok(())
    })?;
    let mebibytes = peak.context("/proc does not show the memory of a process")? / 1024;
    println!(
        "{:24} {time:6.2} s  {mebibytes:8} MiB",
        "proof, on one thread"
    );
    Ok(())
}

fn peak_kibibytes(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let (_, rest) = status.split_once("VmHWM:")?;
    rest.split_whitespace().next()?.parse().ok()
}
