//! The text of one spec file, and the lines of its rows.

use std::fmt;

/// One spec file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source<'a> {
    /// The path below the `yaml` folder.
    pub path: &'a str,
    /// The file's contents.
    pub text: &'a str,
}

impl<'a> Source<'a> {
    /// The row of this file that is called `row`.
    pub(crate) fn row(self, row: &'a str) -> Place<'a> {
        Place {
            source: self,
            row,
            occurrence: 0,
        }
    }

    /// Each line with its number, counted from 1. Comments are left out.
    fn lines(self) -> impl Iterator<Item = (usize, &'a str)> + Clone {
        let lines = (1..).zip(self.text.lines());
        lines.filter(|(_, line)| !line.trim_start().starts_with('#'))
    }

    /// The name of the row that starts on this line.
    pub(crate) fn row_at(self, number: usize) -> Option<&'a str> {
        let (_, line) = self.lines().find(|(own, _)| *own == number)?;
        names_in(line).next()
    }
}

fn names_in(line: &str) -> impl Iterator<Item = &str> {
    let rests = line.split("name: ").skip(1);
    rests.filter_map(|rest| Some(rest.split([',', ' ']).next()?.trim_matches('"')))
}

/// A row of a spec file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    pub(crate) source: Source<'a>,
    pub(crate) row: &'a str,
    /// How many earlier rows of the file have the same name.
    occurrence: usize,
}

impl Place<'_> {
    /// The row of this name that comes after `occurrence` earlier ones.
    #[must_use]
    pub fn nth(self, occurrence: usize) -> Self {
        Self { occurrence, ..self }
    }

    /// Parsed YAML has no spans, so the line is found again by the row's name, or by its key.
    pub(crate) fn line(&self) -> Option<usize> {
        let lines = self.source.lines();
        let mut named = lines
            .clone()
            .filter(|(_, line)| names_in(line).any(|it| it == self.row));
        let key = format!("{}:", self.row);
        let mut keyed =
            lines.filter(|(_, line)| line.trim_start_matches(['-', '{', ' ']).starts_with(&key));
        let found = named
            .nth(self.occurrence)
            .or_else(|| keyed.nth(self.occurrence));
        found.map(|(number, _)| number)
    }

    /// The line with `word` that is nearest to the row. It may be a key of the row's group, or one
    /// of the row's own further lines.
    pub(crate) fn line_with(&self, word: &str) -> Option<usize> {
        let own = self.line()?;
        let is_in_word = |it: char| it.is_ascii_alphanumeric() || it == '_';
        let has_word = |line: &str| {
            let mut found = line.match_indices(word);
            found.any(|(at, _)| {
                !line[..at].ends_with(is_in_word)
                    && !line[at + word.len()..].starts_with(is_in_word)
            })
        };
        let lines = self.source.lines().filter(|(_, line)| has_word(line));
        lines
            .map(|(number, _)| number)
            .min_by_key(|it| it.abs_diff(own))
    }
}

/// The file and the line, as in `isa-spec/yaml/targets.yaml:20`.
impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_location(f, self.source.path, self.line())
    }
}

pub(crate) fn write_location(
    f: &mut fmt::Formatter<'_>,
    path: &str,
    line: Option<usize>,
) -> fmt::Result {
    write!(f, "isa-spec/yaml/{path}")?;
    line.map_or(Ok(()), |line| write!(f, ":{line}"))
}
