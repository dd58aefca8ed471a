//! `wavetrap targets`.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;
use wavetrap::isa::{Opcode, Target};
use wavetrap::machine::Support;

use crate::Outcome;
use crate::output::{self, HEADING};

/// List the processors, with how many instructions decode and how many run
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row {
    name: &'static str,
    aliases: &'static [&'static str],
    generation: &'static str,
    decodes: usize,
    runs: usize,
    approximate: usize,
    graphics: usize,
}

impl Row {
    fn new(target: Target) -> Self {
        let all: Vec<_> = Opcode::ALL
            .iter()
            .filter_map(|&opcode| Support::of(opcode, target))
            .collect();
        let count = |support| all.iter().filter(|&&it| it == support).count();
        Self {
            name: target.name(),
            aliases: target.aliases(),
            generation: target.generation().name(),
            decodes: all.len(),
            runs: count(Support::Exact) + count(Support::Approximate),
            approximate: count(Support::Approximate),
            graphics: count(Support::Graphics),
        }
    }
}

pub(crate) fn run(args: Args) -> Result<Outcome> {
    let rows: Vec<_> = Target::ALL.iter().copied().map(Row::new).collect();
    if args.json {
        return output::json(&serde_json::json!({ "targets": rows })).map(|()| Outcome::Clean);
    }
    let mut out = output::stdout();
    writeln!(
        out,
        "{HEADING}target            decodes  graphics  runs  of compute  also called{HEADING:#}"
    )?;
    for Row {
        name,
        aliases,
        decodes,
        runs,
        graphics,
        ..
    } in rows
    {
        let share = 100.0 * runs as f64 / (decodes - graphics) as f64;
        writeln!(
            out,
            "{}",
            format!(
                "{name:17} {decodes:7} {graphics:9} {runs:5} {share:10.1}%  {}",
                aliases.join(", ")
            )
            .trim_end()
        )?;
    }
    out.flush()?;
    Ok(Outcome::Clean)
}
