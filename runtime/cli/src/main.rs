//! The `wavetrap` command: arguments and rendering only.

mod asm;
mod check;
mod completions;
mod diff;
mod disasm;
mod fields;
mod header;
mod input;
mod inspect;
mod output;
mod reg;
mod replay;
mod run;
mod source;
mod targets;

use std::io;
use std::process::ExitCode;

use clap::Parser;

/// Checks, assembles and reads AMD GPU trap handlers and kernels, with no GPU.
#[derive(Parser)]
#[command(name = "wavetrap", version)]
#[command(after_help = "Examples:
  wavetrap check
  wavetrap check linux/drivers/gpu/drm/amd/amdkfd/cwsr_trap_handler.h
  wavetrap reg STATUS 0x12064 --target gfx900")]
enum Command {
    Check(check::Args),
    Replay(replay::Args),
    Disasm(disasm::Args),
    Asm(asm::Args),
    Header(header::Args),
    Diff(diff::Args),
    Reg(reg::Args),
    Inspect(inspect::Args),
    Run(run::Args),
    Targets(targets::Args),
    Completions(completions::Args),
}

/// How a command ended, when it did not fail with an error still to be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    /// Nothing to report.
    Clean = 0,
    /// A finding or a difference.
    Found = 1,
    /// Bad input, already explained on standard error.
    Refused = 2,
}

impl Command {
    fn run(self) -> anyhow::Result<Outcome> {
        match self {
            Self::Check(args) => check::run(args),
            Self::Replay(args) => replay::run(args),
            Self::Disasm(args) => disasm::run(args),
            Self::Asm(args) => asm::run(args),
            Self::Header(args) => header::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Reg(args) => reg::run(args),
            Self::Inspect(args) => inspect::run(args),
            Self::Run(args) => run::run(args),
            Self::Targets(args) => targets::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}

/// Whether the reader of our output has gone, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|e| e.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

fn main() -> ExitCode {
    let outcome = Command::parse().run().unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return Outcome::Clean;
        }
        match error.downcast_ref::<source::Faults>() {
            Some(faults) => anstream::eprintln!("{faults}"),
            None => eprintln!("error: {error:#}"),
        }
        Outcome::Refused
    });
    ExitCode::from(outcome as u8)
}
