//! What is wrong with a source, and where.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::IncludedFile;

/// A run of bytes in a source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// The bytes from `start` up to `end`. Sources are limited to well under 4 GiB.
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end.max(start) as u32,
        }
    }

    /// The byte offsets.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The smallest span that covers both.
    pub(crate) fn to(self, other: Self) -> Self {
        Self {
            start: self.start.min(other.start),
            end: self.end.max(other.end),
        }
    }
}

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The source cannot be assembled.
    Error,
    /// The result may not be what was meant.
    Warning,
    /// It only informs.
    Note,
}

/// A fault in a source: its place, its cause and the way out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

// Boxed, so that a `Result` is no larger than its value and a pointer.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    severity: Severity,
    file: Option<Arc<IncludedFile>>,
    span: Span,
    message: String,
    help: Option<String>,
    notes: Vec<Diagnostic>,
}

impl Diagnostic {
    #[cold]
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            severity: Severity::Error,
            file: None,
            span,
            message: message.into(),
            help: None,
            notes: Vec::new(),
        }))
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub(crate) fn with_note(mut self, span: Span, note: impl Into<String>) -> Self {
        let note = Self::new(span, note).with_severity(Severity::Note);
        self.0.notes.push(note);
        self
    }

    pub(crate) fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    /// Adds "did you mean" as the help, if one of `known` is close to `written`.
    pub(crate) fn suggesting<T: AsRef<str>>(
        self,
        written: &str,
        known: impl IntoIterator<Item = T>,
    ) -> Self {
        match closest(written, known) {
            Some(name) => self.with_help(format!("did you mean `{}`?", name.as_ref())),
            None => self,
        }
    }

    /// Moves the spans from a piece of generated text to the source that it came from.
    pub(crate) fn relocated(mut self, relocate: impl Fn(Span) -> Span) -> Self {
        self.0.span = relocate(self.0.span);
        self
    }

    /// Gives it and its notes the files that their spans are in, and their spans there.
    pub(crate) fn assign_files(
        &mut self,
        find: &impl Fn(Span) -> (Option<Arc<IncludedFile>>, Span),
    ) {
        (self.0.file, self.0.span) = find(self.0.span);
        for note in &mut self.0.notes {
            note.assign_files(find);
        }
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The included file that the fault is in, or `None` for the source itself.
    pub fn file(&self) -> Option<&IncludedFile> {
        self.0.file.as_deref()
    }

    /// Where the fault is, in its [file](Self::file).
    pub fn span(&self) -> Span {
        self.0.span
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How to put it right.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Other places that bear on it, such as the call of the macro that it lies in.
    pub fn notes(&self) -> &[Self] {
        &self.0.notes
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())?;
        self.help().map_or(Ok(()), |help| write!(f, "; {help}"))
    }
}

impl std::error::Error for Diagnostic {}

/// Comparing takes the product of the lengths, and nobody mistypes a longer name.
const LONGEST_SUGGESTED: usize = 80;

/// The name that `written` is most likely a slip for: a few edits away, or short of a prefix.
fn closest<T: AsRef<str>>(written: &str, known: impl IntoIterator<Item = T>) -> Option<T> {
    if written.len() > LONGEST_SUGGESTED {
        return None;
    }
    let written = written.to_ascii_lowercase();
    let tolerance = written.len() / 3;
    let distance = |name: &str| {
        let name = name.to_ascii_lowercase();
        let prefix = name.strip_suffix(&written);
        if prefix.is_some_and(|prefix| prefix.ends_with('_')) {
            return Some(1);
        }
        let comparable = name.len().abs_diff(written.len()) <= tolerance;
        let edits = comparable.then(|| strsim::osa_distance(&written, &name));
        edits.filter(|&edits| edits <= tolerance)
    };
    let scored = known
        .into_iter()
        .filter_map(|name| Some((distance(name.as_ref())?, name)));
    let best = scored.min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())));
    best.map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn suggests_near_misses_and_lost_prefixes_only() {
        let known = ["CHIP_GC_9_4_3", "s_mov_b32", "s_mov_b64"];
        assert_eq!(closest("GC_9_4_3", known), Some("CHIP_GC_9_4_3"));
        assert_eq!(closest("s_mvo_b64", known), Some("s_mov_b64"));
        assert_eq!(closest("S_MOV_B32", known), Some("s_mov_b32"));
        assert_eq!(closest("elephant", known), None);
    }
}
