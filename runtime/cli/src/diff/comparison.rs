//! One part of two files side by side, as text and as JSON.

use std::io::{self, Write};

use serde::Serialize;
use wavetrap::asm::diff::{self, Line};
use wavetrap::isa::Isa;

use crate::input::Piece;
use crate::output::{BAD, DIM, GOOD, HEADING};

/// How many unchanged lines are shown around a change by default.
pub(crate) const CONTEXT: usize = 3;

/// What one file has in some place.
#[derive(Clone, Copy)]
pub(crate) enum Side<'a> {
    /// Instructions, with the piece that knows their source.
    Code(Isa, &'a [u8], Option<&'a Piece>),
    /// Data, or code for a processor that is not known.
    Words(&'a [u8]),
    Table(&'a [String]),
}

impl<'a> From<&'a Piece> for Side<'a> {
    fn from(piece: &'a Piece) -> Self {
        Self::Code(piece.isa, &piece.bytes, Some(piece))
    }
}

impl<'a> Side<'a> {
    fn bytes(self) -> Option<&'a [u8]> {
        match self {
            Self::Code(_, bytes, _) | Self::Words(bytes) => Some(bytes),
            Self::Table(_) => None,
        }
    }

    /// A side of the same kind with nothing in it.
    fn emptied(self) -> Self {
        match self {
            Self::Code(isa, ..) => Self::Code(isa, &[], None),
            Self::Words(_) => Self::Words(&[]),
            Self::Table(_) => Self::Table(&[]),
        }
    }

    fn unit(self) -> &'static str {
        match self {
            Self::Code(..) => "instruction(s)",
            Self::Words(_) => "word(s)",
            Self::Table(_) => "line(s)",
        }
    }

    fn text(self, place: usize) -> String {
        match self {
            Self::Code(isa, code, _) => diff::instruction_text(isa, code, place),
            Self::Words(bytes) => diff::word_text(bytes, place),
            Self::Table(lines) => lines[place].clone(),
        }
    }
}

fn lines(old: Side, new: Side) -> Vec<Line> {
    match (old, new) {
        (Side::Table(old), Side::Table(new)) => diff::compare_lists(old, new),
        _ if old.bytes() == new.bytes() => Vec::new(),
        (Side::Code(_, old, _), Side::Code(isa, new, _)) => diff::compare(isa, old, new),
        _ => match old.bytes().zip(new.bytes()) {
            Some((old, new)) => diff::compare_words(old, new),
            None => [lines(old, old.emptied()), lines(new.emptied(), new)].concat(),
        },
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Same,
    Changed,
    Added,
    Removed,
}

/// One part, in either or both of two files.
pub(crate) struct Comparison<'a> {
    name: &'a str,
    status: Status,
    old: Side<'a>,
    new: Side<'a>,
    lines: Vec<Line>,
}

/// A [`Comparison`] in JSON.
#[derive(Serialize)]
pub(crate) struct Summary {
    name: String,
    status: Status,
    changes: Vec<Change>,
}

#[derive(Serialize)]
struct Change {
    old: Option<usize>,
    new: Option<usize>,
    text: String,
}

impl<'a> Comparison<'a> {
    pub(crate) fn new(name: &'a str, old: Option<Side<'a>>, new: Option<Side<'a>>) -> Self {
        let (status, old, new) = match (old, new) {
            (Some(old), Some(new)) => (Status::Changed, old, new),
            (None, Some(new)) => (Status::Added, new.emptied(), new),
            (Some(old), None) => (Status::Removed, old, old.emptied()),
            (None, None) => (Status::Same, Side::Words(&[]), Side::Words(&[])),
        };
        let lines = lines(old, new);
        let is_same = status == Status::Changed && !lines.iter().any(Line::is_change);
        let status = if is_same { Status::Same } else { status };
        Self {
            name,
            status,
            old,
            new,
            lines,
        }
    }

    pub(crate) fn differs(&self) -> bool {
        self.status != Status::Same
    }

    /// The side that shows a line, and its place there.
    fn place_of(&self, line: &Line) -> (Side<'a>, usize) {
        match (line.old, line.new) {
            (Some(place), None) => (self.old, place),
            (_, place) => (self.new, place.expect("a line is in at least one side")),
        }
    }

    pub(crate) fn summary(&self) -> Summary {
        let changes = self.lines.iter().filter(|it| it.is_change()).map(|line| {
            let (side, place) = self.place_of(line);
            Change {
                old: line.old,
                new: line.new,
                text: side.text(place),
            }
        });
        Summary {
            name: self.name.into(),
            status: self.status,
            changes: changes.collect(),
        }
    }

    pub(crate) fn write(&self, out: &mut impl Write, context: usize) -> io::Result<()> {
        let removed = self.lines.iter().filter(|it| it.new.is_none()).count();
        let added = self.lines.iter().filter(|it| it.old.is_none()).count();
        let status = match self.status {
            Status::Same => return Ok(()),
            Status::Changed => "changed",
            Status::Added => "added",
            Status::Removed => "removed",
        };
        let (name, unit) = (self.name, self.new.unit());
        writeln!(
            out,
            "{HEADING}{name}: {status}, {added} {unit} added and {removed} removed{HEADING:#}"
        )?;
        if self.status != Status::Changed {
            return Ok(());
        }
        let indices = 0..self.lines.len();
        let changes: Vec<_> = indices
            .clone()
            .filter(|&it| self.lines[it].is_change())
            .collect();
        let is_near = |index: &usize| {
            let next = changes.partition_point(|change| change.saturating_add(context) < *index);
            changes
                .get(next)
                .is_some_and(|change| change.abs_diff(*index) <= context)
        };
        let mut expected = None;
        for index in indices.filter(is_near) {
            if expected.replace(index + 1) != Some(index) {
                writeln!(out, "{DIM}@@{DIM:#}")?;
            }
            self.write_line(out, &self.lines[index])?;
        }
        writeln!(out)
    }

    fn write_line(&self, out: &mut impl Write, line: &Line) -> io::Result<()> {
        let (sign, style) = match (line.old, line.new) {
            (Some(_), None) => ('-', BAD),
            (None, Some(_)) => ('+', GOOD),
            _ => (' ', anstyle::Style::new()),
        };
        let (side, place) = self.place_of(line);
        let text = side.text(place);
        match side {
            Side::Table(_) => write!(out, "{style}{sign} {text}{style:#}"),
            _ => write!(out, "{style}{sign} {place:04x}  {text}{style:#}"),
        }?;
        if let Side::Code(.., Some(piece)) = side
            && let Some(position) = piece.position(place).filter(|_| line.is_change())
        {
            write!(out, "  {DIM}; {position}{DIM:#}")?;
        }
        writeln!(out)
    }
}
