//! `wavetrap diff`.

mod comparison;
mod file;
mod objects;

use std::collections::{HashMap, VecDeque};
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use crate::input::{Format, Input, PieceArgs, arrays, file_name};
use crate::{Outcome, output};
pub(crate) use comparison::{CONTEXT, Comparison, Side, Summary};
use file::{File, Program};

/// Compare two handlers, headers or code objects, instruction by instruction
#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 if they are the same, 1 if they differ, 2 for bad input.

Examples:
  git show HEAD:cwsr_trap_handler.h | wavetrap diff - cwsr_trap_handler.h
  wavetrap diff cwsr_trap_handler.h cwsr_trap_handler_gfx12.asm --array gfx12"
)]
pub(crate) struct Args {
    /// A header, source, ELF or raw bytes, or - for standard input
    old: PathBuf,
    /// What to compare it with, in any of the same forms
    new: PathBuf,
    #[command(flatten)]
    piece: PieceArgs,
    /// How many unchanged instructions to show around a change
    #[arg(short = 'U', long, value_name = "N", default_value_t = CONTEXT)]
    context: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// Shows comparisons as they come.
struct Report {
    context: usize,
    /// With `--json`, the comparisons so far.
    programs: Option<Vec<Summary>>,
    out: output::Stdout,
    differs: bool,
}

impl Report {
    fn add(&mut self, comparison: &Comparison) -> Result<()> {
        self.differs |= comparison.differs();
        match &mut self.programs {
            Some(programs) => programs.push(comparison.summary()),
            None => comparison.write(&mut self.out, self.context)?,
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        #[derive(Serialize)]
        struct Json<'a> {
            programs: &'a [Summary],
        }
        match &self.programs {
            Some(programs) => output::json(&Json { programs }),
            None => Ok(self.out.flush()?),
        }
    }
}

/// Pairs the items that have the same name, in the new side's order, and then gives those that are gone.
fn paired<'a, T>(
    old: &'a [T],
    new: &'a [T],
    name_of: impl Fn(&'a T) -> &'a str,
) -> Vec<(&'a str, Option<&'a T>, Option<&'a T>)> {
    let mut waiting = HashMap::<_, VecDeque<_>>::new();
    for item in old {
        waiting.entry(name_of(item)).or_default().push_back(item);
    }
    let mut take = |name| waiting.get_mut(name)?.pop_front();
    let mut pairs = Vec::new();
    for item in new {
        pairs.push((name_of(item), take(name_of(item)), Some(item)));
    }
    for name in old.iter().map(&name_of) {
        pairs.extend(take(name).map(|gone| (name, Some(gone), None)));
    }
    pairs
}

fn ensure_one_target(old: Side, new: Side) -> Result<()> {
    if let (Side::Code(old, ..), Side::Code(new, ..)) = (old, new) {
        let (old, new) = (old.target(), new.target());
        ensure!(
            old == new,
            "one is for {old} and the other for {new}; name one `--target`"
        );
    }
    Ok(())
}

const SEVERAL: &str = "one file has several programs; choose one with `--array` or `--target`";

fn compare_programs(old: &[Program], new: &[Program], report: &mut Report) -> Result<()> {
    if let ([old], [new]) = (old, new) {
        ensure_one_target(old.side(), new.side())?;
        return report.add(&Comparison::new(
            new.name(),
            Some(old.side()),
            Some(new.side()),
        ));
    }
    ensure!(old.iter().chain(new).all(Program::is_array), SEVERAL);
    for (name, old, new) in paired(old, new, Program::name) {
        report.add(&Comparison::new(
            name,
            old.map(Program::side),
            new.map(Program::side),
        ))?;
    }
    Ok(())
}

impl Args {
    /// The options for one input. Those that choose among the other's arrays mean nothing to it.
    fn options_for(&self, input: &Input, other: &Input) -> PieceArgs {
        let mut options = self.piece.clone();
        let format = options.format_of(input);
        if format != Some(Format::C) && options.format_of(other) == Some(Format::C) {
            let recipe = options
                .code
                .array
                .as_deref()
                .and_then(arrays::recipe_called);
            options.code.skip.clear();
            options
                .code
                .array
                .take_if(|_| recipe.is_none() || format.is_some());
            if format != Some(Format::Elf) {
                let target = &mut options.code.target.target;
                *target = target.or(recipe.map(|it| it.target.into()));
            }
        }
        options
    }

    fn compare(&self, report: &mut Report) -> Result<()> {
        let inputs = [Input::open(&self.old)?, Input::open(&self.new)?];
        let [old_input, new_input] = &inputs;
        let old = File::read(
            &self.old,
            old_input,
            &self.options_for(old_input, new_input),
        )?;
        let new = File::read(
            &self.new,
            new_input,
            &self.options_for(new_input, old_input),
        )?;
        let mut objects = objects::Comparer {
            name: &file_name(&self.new),
            files: inputs.each_ref().map(Input::name),
            target: &self.piece.code.target,
            report,
        };
        match (&old, &new) {
            (File::Programs(old), File::Programs(new)) => {
                compare_programs(old, new, objects.report)
            }
            (File::Programs(programs), object) | (object, File::Programs(programs)) => {
                let ([program], [object]) = (&programs[..], &object.objects()[..]) else {
                    bail!(SEVERAL);
                };
                objects.beside_program(program.side(), *object, matches!(old, File::Programs(_)))
            }
            (File::Entries(_), File::Entries(_)) => {
                objects.all(&old, &new, true)?;
                objects.containers(&old, &new, inputs.each_ref().map(Input::bytes))
            }
            _ => objects.all(&old, &new, false),
        }
    }
}

pub(crate) fn run(args: Args) -> Result<Outcome> {
    let mut report = Report {
        context: args.context,
        programs: args.json.then(Vec::new),
        out: output::stdout(),
        differs: false,
    };
    let written = args.compare(&mut report).and_then(|()| report.finish());
    Ok(Outcome::found_if(report.differs).after(written))
}
