//! What the validator reports.

use std::fmt;

use crate::Source;

/// A row of a spec file.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    pub(crate) source: Source<'a>,
    pub(crate) row: &'a str,
    /// How many earlier rows of the file have the same name.
    pub(crate) occurrence: usize,
}

impl Place<'_> {
    /// The same name's row after `occurrence` earlier ones.
    #[must_use]
    pub fn nth(self, occurrence: usize) -> Self {
        Self { occurrence, ..self }
    }

    /// Parsed YAML has no spans, so the line is found again by the row's name.
    fn line(&self) -> Option<usize> {
        let names_row = |line: &str| {
            line.split("name: ").skip(1).any(|rest| {
                let name = rest.split([',', ' ']).next().unwrap_or(rest);
                name.trim_matches('"') == self.row
            })
        };
        let lines = self.source.text.lines().zip(1..);
        let mut rows = lines.filter(|(line, _)| names_row(line));
        rows.nth(self.occurrence).map(|(_, number)| number)
    }
}

/// One fault in the spec.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The path below the `yaml` folder.
    pub file: String,
    /// The line of the row, counted from 1.
    pub line: Option<usize>,
    /// The row's name and what is wrong with it.
    pub message: String,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "isa-spec/yaml/{}", self.file)?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}", self.message)
    }
}

/// Every fault that loading a topic found.
#[derive(Clone, Debug, Default)]
pub struct Problems(Vec<Problem>);

impl Problems {
    /// The problems, in the order found.
    pub fn iter(&self) -> impl Iterator<Item = &Problem> {
        self.0.iter()
    }

    pub(crate) fn add(&mut self, place: Place<'_>, message: impl fmt::Display) {
        let message = format!("`{}`: {message}", place.row);
        self.at_line(place.source.path, place.line(), message);
    }

    pub(crate) fn at_line(&mut self, file: &str, line: Option<usize>, message: String) {
        let problem = Problem {
            file: file.to_owned(),
            line,
            message,
        };
        // A row is expanded once for each target and form, and its fault recurs in each.
        if !self.0.contains(&problem) {
            self.0.push(problem);
        }
    }

    /// Records the error, if `result` is one.
    pub(crate) fn check<T>(&mut self, place: Place<'_>, result: Result<T, String>) -> Option<T> {
        result.map_err(|message| self.add(place, message)).ok()
    }

    /// Gives `value` if nothing was recorded.
    pub(crate) fn finish<T>(self, value: T) -> Result<T, Self> {
        if self.0.is_empty() {
            Ok(value)
        } else {
            Err(self)
        }
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|problem| writeln!(f, "{problem}"))
    }
}

impl std::error::Error for Problems {}

/// The message for a name that is not among the `known` ones of its `kind`.
pub(crate) fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let nearest = known.min_by_key(|candidate| strsim::levenshtein(candidate, name));
    match nearest {
        Some(nearest) => format!("unknown {kind} `{name}`; did you mean `{nearest}`?"),
        None => format!("unknown {kind} `{name}`"),
    }
}
