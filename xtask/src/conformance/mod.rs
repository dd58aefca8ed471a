//! Comparisons with outside programs and data.

mod assembler;
mod encodings;
mod handlers;
mod kernels;
mod objects;
mod registers;
mod rocsparse;
mod sp3;
mod tally;
mod vectors;

pub(crate) const SUITES: &[crate::Part] = &[
    ("vectors", vectors::run),
    ("encodings", encodings::run),
    ("rocsparse", rocsparse::run),
    ("assembler", assembler::run),
    ("objects", objects::run),
    ("registers", registers::run),
    ("sp3", sp3::run),
    ("handlers", handlers::run),
    ("kernels", kernels::run),
];
