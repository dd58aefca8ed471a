//! Benchmarks. Each compares speeds that it measured in the same run.

mod check;
mod kernels;
mod text;

use std::time::Instant;

use anyhow::Result;

pub(crate) const BENCHMARKS: &[crate::Part] = &[
    ("text", text::run),
    ("check", check::run),
    ("kernels", kernels::run),
];

/// The seconds that the quickest of some runs takes.
fn best_of<T>(runs: usize, mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    (0..runs).try_fold(f64::INFINITY, |best, _| {
        let start = Instant::now();
        std::hint::black_box(work()?);
        Ok(best.min(start.elapsed().as_secs_f64()))
    })
}
