//! Benchmarks. Each compares speeds that it measured in the same run.

mod check;
mod kernels;
mod lint;
mod text;
mod workloads;

use std::time::Instant;

use anyhow::Result;

pub(crate) const BENCHMARKS: &[crate::Part] = &[
    ("text", text::run),
    ("check", check::run),
    ("lint", lint::run),
    ("kernels", kernels::run),
    ("workloads", workloads::run),
];

/// Gives the seconds that some work takes.
type Timer<'a> = &'a mut dyn FnMut() -> Result<f64>;

/// The quickest time of each. They take turns, so that a slow spell of the machine hits all alike.
fn race<const N: usize>(rounds: usize, mut timers: [Timer; N]) -> Result<[f64; N]> {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (best, timer) in best.iter_mut().zip(&mut timers) {
            *best = best.min(timer()?);
        }
    }
    Ok(best)
}

fn seconds<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    std::hint::black_box(work()?);
    Ok(start.elapsed().as_secs_f64())
}
