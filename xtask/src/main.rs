//! Maintenance tasks, run as `cargo xtask`.

mod bench;
mod clang;
mod conformance;
mod linux;
mod llvm_mc;
mod mutate;
mod oracle;
mod random_program;
mod regen;
mod rocsparse;
mod spmv;

use anyhow::{Result, bail};
use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Validates the spec and rewrites the files derived from it.
    Regen {
        /// Fail if a file is stale, and write nothing.
        #[arg(long)]
        check: bool,
    },
    /// Compares wavetrap with outside programs and data.
    Conformance {
        /// The suites to run. Default: all.
        suites: Vec<String>,
    },
    /// Measures speed.
    Bench {
        /// The benchmarks to run. Default: all.
        benchmarks: Vec<String>,
    },
    Mutate(mutate::Args),
}

/// A part of a task that can be run alone, by name.
type Part = (&'static str, fn() -> Result<()>);

/// Runs the `chosen` parts, or all of them, and goes on past failures.
fn run_parts(parts: &[Part], chosen: &[String]) -> Result<()> {
    let names: Vec<_> = parts.iter().map(|(name, _)| *name).collect();
    if let Some(name) = chosen.iter().find(|name| !names.contains(&name.as_str())) {
        bail!("there is no `{name}`; choose from {}", names.join(", "));
    }
    let mut failed = Vec::new();
    for (name, run) in parts {
        if chosen.is_empty() || chosen.iter().any(|chosen| chosen == name) {
            println!("== {name}");
            let start = std::time::Instant::now();
            if let Err(error) = run() {
                println!("{error:#}");
                failed.push(*name);
            }
            println!("   {name} took {:.1?}", start.elapsed());
        }
    }
    if !failed.is_empty() {
        bail!("failed: {}", failed.join(", "));
    }
    Ok(())
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Regen { check } => regen::run(check),
        Task::Conformance { suites } => run_parts(&conformance::suites(&suites), &suites),
        Task::Bench { benchmarks } => run_parts(bench::BENCHMARKS, &benchmarks),
        Task::Mutate(args) => mutate::run(args),
    }
}
