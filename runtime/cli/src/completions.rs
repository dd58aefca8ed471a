//! `wavetrap completions`.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Command, Outcome, output};

/// Print a script that completes commands and options
#[derive(clap::Args)]
#[command(after_help = "Example:
  wavetrap completions bash > ~/.local/share/bash-completion/completions/wavetrap")]
pub(crate) struct Args {
    shell: Shell,
}

pub(crate) fn run(args: Args) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Command::command(), "wavetrap", &mut script);
    output::write(None, &script).map(|()| Outcome::Clean)
}
