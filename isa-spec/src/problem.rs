//! What the validator reports, and the only call to the YAML parser.

use std::fmt;

use serde::de::DeserializeOwned;

use crate::source::{Place, Source, write_location};

/// How a message about a misspelt name starts. The name follows in backquotes.
const UNKNOWN: &str = "unknown ";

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
        write_location(f, &self.file, self.line)?;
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

    pub(crate) fn add(&mut self, place: Place<'_>, cause: impl fmt::Display) {
        let cause = cause.to_string();
        let misspelt = cause
            .strip_prefix(UNKNOWN)
            .and_then(|it| it.split('`').nth(1));
        let line = misspelt.and_then(|it| place.line_with(it)).or(place.line());
        let message = format!("`{}`: {cause}", place.row);
        let file = place.source.path;
        // A fault recurs in each target and form of a row, and in each row of a group.
        let is_it =
            |it: &Problem| it.file == file && it.line == line && it.message.ends_with(&cause);
        if !self.0.iter().any(is_it) {
            self.at_line(file, line, message);
        }
    }

    pub(crate) fn at_line(&mut self, file: &str, line: Option<usize>, message: String) {
        let file = file.to_owned();
        self.0.push(Problem {
            file,
            line,
            message,
        });
    }

    /// Records the error, if `result` is one.
    pub fn check<T>(&mut self, place: Place<'_>, result: Result<T, String>) -> Option<T> {
        result.map_err(|message| self.add(place, message)).ok()
    }

    /// Records the error of a row that has no name, at the first line that has `text`.
    pub(crate) fn check_text<T>(
        &mut self,
        source: Source<'_>,
        text: &str,
        result: Result<T, String>,
    ) -> Option<T> {
        let record = |message| {
            let line = source.text.lines().position(|line| line.contains(text));
            let line = line.map(|index| index + 1);
            self.at_line(source.path, line, format!("`{text}`: {message}"));
        };
        result.map_err(record).ok()
    }

    /// Gives `value` if nothing was recorded.
    ///
    /// # Errors
    /// The problems, if there are any.
    pub fn finish<T>(self, value: T) -> Result<T, Self> {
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

impl Source<'_> {
    /// Parses the file, or records why it does not parse.
    pub(crate) fn parse<T: DeserializeOwned>(self, problems: &mut Problems) -> Option<T> {
        let error = match serde_yaml::from_str(self.text) {
            Ok(parsed) => return Some(parsed),
            Err(error) => error,
        };
        let line = error.location().map(|location| location.line());
        let mut message = error.to_string();
        if let Some(row) = line.and_then(|line| self.row_at(line)) {
            // The row's name says more than the parser's path to it, such as `groups[3].rows[7]`.
            let cause = message
                .split_once(": ")
                .filter(|(path, _)| !path.contains(' '));
            message = format!("`{row}`: {}", cause.map_or(&*message, |(_, cause)| cause));
        }
        problems.at_line(self.path, line, message);
        None
    }
}

/// The message for a name that is not among the `known` ones of its `kind`.
pub fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let nearest = known.min_by_key(|&candidate| (strsim::levenshtein(candidate, name), candidate));
    match nearest {
        Some(nearest) => format!("{UNKNOWN}{kind} `{name}`; did you mean `{nearest}`?"),
        None => format!("{UNKNOWN}{kind} `{name}`"),
    }
}
