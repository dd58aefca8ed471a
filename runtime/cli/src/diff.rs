//! `wavetrap diff`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use wavetrap::asm::diff::{Line, compare};

use crate::Outcome;
use crate::input::{Piece, PieceArgs};
use crate::output::{self, BAD, DIM, GOOD, HEADING};

/// Compare two handlers or headers, instruction by instruction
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
    /// Likewise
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

pub(crate) const CONTEXT: usize = 3;

/// One program, in either or both of two files.
pub(crate) struct Comparison<'a> {
    name: &'a str,
    sides: [Option<&'a Piece>; 2],
    lines: Vec<Line>,
}

impl<'a> Comparison<'a> {
    pub(crate) fn new(name: &'a str, old: Option<&'a Piece>, new: Option<&'a Piece>) -> Self {
        let bytes = |side: Option<&'a Piece>| side.map_or(&[][..], |it| &it.bytes);
        let lines = new
            .or(old)
            .map(|it| compare(it.isa, bytes(old), bytes(new)));
        Self {
            name,
            sides: [old, new],
            lines: lines.unwrap_or_default(),
        }
    }

    fn differs(&self) -> bool {
        self.lines.iter().any(Line::is_change)
    }

    fn status(&self) -> &'static str {
        match self.sides {
            [None, _] => "added",
            [_, None] => "removed",
            _ if self.differs() => "changed",
            _ => "same",
        }
    }

    pub(crate) fn to_json(&self) -> Value {
        let changes = self
            .lines
            .iter()
            .filter(|it| it.is_change())
            .map(|it| json!({ "old": it.old, "new": it.new, "text": it.text }));
        json!({ "name": self.name, "status": self.status(), "changes": changes.collect::<Value>() })
    }

    pub(crate) fn write(&self, out: &mut impl Write, context: usize) -> io::Result<()> {
        let [removed, added] = [|it: &&Line| it.new.is_none(), |it: &&Line| it.old.is_none()]
            .map(|side| self.lines.iter().filter(side).count());
        writeln!(
            out,
            "{HEADING}{}: {}, {added} instruction(s) added and {removed} removed{HEADING:#}",
            self.name,
            self.status()
        )?;
        if self.sides.iter().any(Option::is_none) {
            return Ok(());
        }
        let changes: Vec<_> = (0..self.lines.len())
            .filter(|&index| self.lines[index].is_change())
            .collect();
        let is_near = |index: &usize| {
            let next = changes
                .get(changes.partition_point(|change| change.saturating_add(context) < *index));
            next.is_some_and(|change| change.abs_diff(*index) <= context)
        };
        let mut expected = None;
        for index in (0..self.lines.len()).filter(is_near) {
            if expected.replace(index + 1) != Some(index) {
                writeln!(out, "{DIM}@@{DIM:#}")?;
            }
            self.write_line(out, &self.lines[index])?;
        }
        writeln!(out)
    }

    fn write_line(&self, out: &mut impl Write, line: &Line) -> io::Result<()> {
        let (sign, style, side, offset) = match (line.old, line.new) {
            (Some(offset), None) => ('-', BAD, 0, offset),
            (None, Some(offset)) => ('+', GOOD, 1, offset),
            (_, offset) => (' ', anstyle::Style::new(), 1, offset.unwrap_or(0)),
        };
        let position = self.sides[side]
            .and_then(|piece| piece.position(offset))
            .filter(|_| line.is_change());
        let position = position.map_or(String::new(), |it| format!("  {DIM}; {it}{DIM:#}"));
        writeln!(
            out,
            "{style}{sign} {offset:04x}  {}{style:#}{position}",
            line.text
        )
    }
}

pub(crate) fn run(args: Args) -> Result<Outcome> {
    let (old, new) = (args.piece.load(&args.old)?, args.piece.load(&args.new)?);
    let comparisons: Vec<_> = match (&old[..], &new[..]) {
        ([old], [new]) => {
            ensure!(
                old.isa.target() == new.isa.target(),
                "one is for {} and the other for {}; name one `--target`",
                old.isa.target(),
                new.isa.target()
            );
            vec![Comparison::new(&new.name, Some(old), Some(new))]
        }
        _ => {
            ensure!(
                old.iter().chain(&new).all(|it| it.is_array),
                "one file has several programs; choose one with `--array` or `--target`"
            );
            let kept = new.iter().map(|it| {
                Comparison::new(
                    &it.name,
                    old.iter().find(|old| old.name == it.name),
                    Some(it),
                )
            });
            let gone = old
                .iter()
                .filter(|it| new.iter().all(|new| new.name != it.name));
            kept.chain(gone.map(|it| Comparison::new(&it.name, Some(it), None)))
                .collect()
        }
    };
    if args.json {
        output::json(
            &json!({ "programs": comparisons.iter().map(Comparison::to_json).collect::<Value>() }),
        )?;
    } else {
        let mut out = output::stdout();
        comparisons
            .iter()
            .filter(|it| it.differs())
            .try_for_each(|it| it.write(&mut out, args.context))?;
        out.flush()?;
    }
    Ok(if comparisons.iter().any(Comparison::differs) {
        Outcome::Found
    } else {
        Outcome::Clean
    })
}
