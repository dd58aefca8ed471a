//! Comparisons with outside programs and data.

use wavetrap::isa::{Opcode, Target};

mod assembler;
mod containers;
mod dumps;
mod encodings;
mod handlers;
mod hazards;
mod kernels;
mod llvm_tests;
mod newest_linux;
mod objects;
mod packages;
mod registers;
mod review;
mod rewriting;
mod rocsparse;
mod sp3;
mod tally;
mod triton;
mod vectors;

/// What random samples follow from. `WAVETRAP_SEED` chooses others.
fn seed() -> anyhow::Result<u64> {
    Ok(std::env::var("WAVETRAP_SEED").map_or(Ok(0), |seed| seed.parse())?)
}

/// Whether `WAVETRAP_FULL` asks for the long runs.
fn is_full() -> bool {
    std::env::var_os("WAVETRAP_FULL").is_some()
}

/// The suites to choose from. `packages` builds the workspace three more times, so it runs only
/// by name or with `WAVETRAP_FULL`.
pub(crate) fn suites(chosen: &[String]) -> Vec<crate::Part> {
    let packages: crate::Part = ("packages", packages::run);
    let is_offered = is_full() || !chosen.is_empty();
    let all = SUITES.iter().copied();
    all.chain(is_offered.then_some(packages)).collect()
}

const SUITES: &[crate::Part] = &[
    ("vectors", vectors::run),
    ("encodings", encodings::run),
    ("llvm-tests", llvm_tests::run),
    ("rocsparse", rocsparse::run),
    ("assembler", assembler::run),
    ("objects", objects::run),
    ("containers", containers::run),
    ("dumps", dumps::run),
    ("registers", registers::run),
    ("sp3", sp3::run),
    ("handlers", handlers::run),
    ("newest-linux", newest_linux::run),
    ("review", review::run),
    ("kernels", kernels::run),
    ("hazards", hazards::run),
    ("rewriting", rewriting::run),
    ("triton", triton::run),
];

/// Whether clang compiles C for it. Its pointers are generic, and gfx6 has no instruction for those.
fn runs_c(target: &Target) -> bool {
    Opcode::FlatLoadDword.mnemonic(*target).is_some()
}

/// One processor of each kind: those with a built-in trap handler, and the older ones.
fn principal_targets() -> impl Iterator<Item = Target> + Clone {
    let older = [Target::Gfx600, Target::Gfx700];
    older.into_iter().chain(Target::PRINCIPAL.iter().copied())
}
