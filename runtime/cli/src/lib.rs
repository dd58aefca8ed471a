//! The `wavetrap` command: arguments and rendering only.
//!
//! It is a library so that a fuzzer can call it. Other programs want the crate `wavetrap`.

mod asm;
mod check;
mod completions;
mod diff;
mod disasm;
mod explain;
mod fields;
mod findings;
mod header;
mod input;
mod inspect;
mod lint;
mod outcome;
mod output;
mod reg;
mod replay;
mod run;
mod source;
mod targets;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use outcome::Outcome;

/// Checks, assembles and reads AMD GPU kernels and wave save/restore (CWSR) trap handlers, with no GPU.
#[derive(Parser)]
#[command(name = "wavetrap", version)]
#[command(after_help = "Examples:
  wavetrap check
  wavetrap check linux/drivers/gpu/drm/amd/amdkfd/cwsr_trap_handler.h
  wavetrap reg STATUS 0x12064 --target gfx900")]
enum Command {
    Check(check::Args),
    Replay(replay::Args),
    Explain(explain::Args),
    Disasm(disasm::Args),
    Asm(asm::Args),
    Header(header::Args),
    Diff(diff::Args),
    Reg(reg::Args),
    Inspect(inspect::Args),
    Lint(lint::Args),
    Run(run::Args),
    Targets(targets::Args),
    Completions(completions::Args),
}

impl Command {
    fn run(self) -> anyhow::Result<Outcome> {
        match self {
            Self::Check(args) => check::run(args),
            Self::Replay(args) => replay::run(args),
            Self::Explain(args) => explain::run(args),
            Self::Disasm(args) => disasm::run(args),
            Self::Asm(args) => asm::run(args),
            Self::Header(args) => header::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Reg(args) => reg::run(args),
            Self::Inspect(args) => inspect::run(args),
            Self::Lint(args) => lint::run(args),
            Self::Run(args) => run::run(args),
            Self::Targets(args) => targets::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}

/// Prints help, the version or what is wrong with the arguments.
fn show(message: &clap::Error) -> Outcome {
    let written = message.print().and_then(|()| io::stdout().flush());
    Outcome::Clean
        .undone_if(message.use_stderr())
        .after(written.map_err(Into::into))
}

/// Runs a command line, whose first word is the name of the program.
pub fn run(words: impl IntoIterator<Item = OsString>) -> ExitCode {
    let outcome = match Command::try_parse_from(words) {
        Ok(command) => command.run().unwrap_or_else(|error| {
            outcome::explain(&error);
            Outcome::Undone
        }),
        Err(message) => show(&message),
    };
    outcome.undone_if(output::has_lost_a_message()).into()
}
