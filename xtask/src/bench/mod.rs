//! Benchmarks. Each compares speeds that it measured in the same run.

mod check;
mod kernels;
mod text;

pub(crate) const BENCHMARKS: &[crate::Part] = &[
    ("text", text::run),
    ("check", check::run),
    ("kernels", kernels::run),
];
