//! Edits Linux's handlers in many small ways, and counts how often `check` notices.

mod mutation;
mod source;

use std::num::NonZero;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use rayon::prelude::*;
use wavetrap::trap::{Assurance, Baseline, Check, Handler};

use crate::linux;
use mutation::Mutation;
use source::Source;

/// Measures how many faults put into Linux's handlers `check` catches, beside each handler's own baseline.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The handlers, such as gfx9. Default: all.
    arrays: Vec<String>,
    /// Try only every Nth mutant of each kind.
    #[arg(long, value_name = "N", default_value = "1")]
    every: NonZero<usize>,
    /// The kinds of edit. Default: all.
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    kinds: Vec<Mutation>,
}

/// What `check` says of a mutant.
enum Outcome {
    /// The id of a finding that the baseline does not cover.
    Caught(String),
    Survived(Assurance),
}

pub(crate) fn run(args: Args) -> Result<()> {
    let mut handlers = linux::handlers()?;
    handlers.retain(|(name, _)| args.arrays.is_empty() || args.arrays.contains(name));
    ensure!(
        handlers.len() >= args.arrays.len().max(1),
        "the header lacks one of {:?}",
        args.arrays
    );
    let kinds = match args.kinds.is_empty() {
        true => Mutation::value_variants(),
        false => &args.kinds,
    };
    for (name, handler) in &handlers {
        let mut known = Baseline::default();
        known.replace(name, &Check::new(handler).run().findings);
        let source = Source::new(handler)?;
        for &kind in kinds {
            mutate(name, &source, &known, kind, args.every);
        }
    }
    Ok(())
}

fn mutate(name: &str, source: &Source, known: &Baseline, kind: Mutation, every: NonZero<usize>) {
    let edits = (0..source.lines.len()).filter_map(|at| {
        let mut edits = kind.edits(source, at).into_iter();
        edits.find_map(|edit| Some((source.edited(&edit)?, edit)))
    });
    let mutants: Vec<_> = edits.step_by(every.get()).collect();
    let each = mutants.par_iter().with_max_len(1);
    let outcomes: Vec<_> = each.map(|(it, _)| check(name, it, known)).collect();

    let mut caught = 0;
    for ((_, edit), outcome) in mutants.iter().zip(outcomes) {
        let edit = source.describe(edit);
        match outcome {
            Outcome::Caught(id) => {
                caught += 1;
                if kind.is_harmless() {
                    println!("{name} {kind} gives {id}: {edit}");
                }
            }
            Outcome::Survived(Assurance::Proved) if kind.is_harmless() => {}
            Outcome::Survived(it) => println!("{name} {kind} survives, {}: {edit}", it.name()),
        }
    }
    let count = mutants.len();
    println!("{name} {kind}: {caught} of {count} have a new finding");
}

fn check(name: &str, mutant: &Handler, known: &Baseline) -> Outcome {
    let report =
        Check::new(mutant).run_while(|_, findings| findings.iter().all(|it| known.knows(name, it)));
    match report.findings.iter().find(|it| !known.knows(name, it)) {
        Some(new) => Outcome::Caught(new.id.clone()),
        None => Outcome::Survived(report.assurance()),
    }
}
