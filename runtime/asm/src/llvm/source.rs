//! The text being read, and where each line of an expansion came from.
//!
//! A cursor's spans are within the text that it reads. [`Source::locate`] turns one into a span of
//! the files, which lie end to end as `files` lays them out.

use std::borrow::Cow;

use crate::cursor::Cursor;
use crate::{Diagnostic, Span};

/// A longer line of an expansion is not shown with its error.
const LONGEST_SHOWN: usize = 200;

/// A line of a block that is kept to be expanded.
pub(super) struct Line {
    /// The blanks before it, where they matter.
    pub(super) indent: String,
    pub(super) text: String,
    /// Where it is in the files.
    pub(super) span: Span,
}

/// Where a line of an expansion came from.
struct Origin {
    /// Where its first token is in the expansion.
    start: usize,
    span: Span,
    is_unchanged: bool,
}

/// A file, or what a macro or a loop expands to.
pub(super) struct Source<'a> {
    text: Cow<'a, str>,
    /// For a file, where it starts among the files.
    base: usize,
    /// For an expansion, its lines.
    lines: Vec<Origin>,
    /// The outermost call of a macro that led to this.
    pub(super) call: Option<Span>,
}

impl<'a> Source<'a> {
    pub(super) fn file(text: &'a str, base: usize, call: Option<Span>) -> Self {
        Self {
            text: text.into(),
            base,
            lines: Vec::new(),
            call,
        }
    }

    /// `body`, with each line passed through `rewrite`.
    pub(super) fn expansion(
        body: &[Line],
        call: Option<Span>,
        mut rewrite: impl FnMut(&Line, &mut String) -> Result<(), Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let (mut text, mut lines) = (String::new(), Vec::with_capacity(body.len()));
        for line in body {
            text.push_str(&line.indent);
            let start = text.len();
            rewrite(line, &mut text)?;
            let is_as_in_file = line.text.len() == line.span.range().len();
            lines.push(Origin {
                start,
                span: line.span,
                is_unchanged: is_as_in_file && text[start..] == line.text,
            });
            text.push('\n');
        }
        Ok(Self {
            text: text.into(),
            base: 0,
            lines,
            call,
        })
    }

    pub(super) fn is_expansion(&self) -> bool {
        !self.lines.is_empty()
    }

    pub(super) fn start(&self) -> Cursor<'_> {
        let text = &*self.text;
        Cursor::starting_at(text, text.len() - text.trim_start_matches('\u{feff}').len())
    }

    #[inline]
    fn origin(&self, span: Span) -> Option<&Origin> {
        let start = span.range().start;
        let before = self.lines.partition_point(|line| line.start <= start);
        self.lines[..before].last()
    }

    /// The place in the files that a span of this text came from.
    #[inline]
    pub(super) fn locate(&self, span: Span) -> Span {
        let range = span.range();
        match self.origin(span) {
            None => Span::new(self.base + range.start, self.base + range.end),
            Some(line) if line.is_unchanged => {
                let origin = line.span.range();
                let place = |at: usize| (origin.start + at - line.start).min(origin.end);
                Span::new(place(range.start), place(range.end))
            }
            Some(line) => line.span,
        }
    }

    /// Moves an error from this text to the files, and says how it came about.
    #[cold]
    pub(super) fn blame(&self, mut error: Diagnostic) -> Diagnostic {
        let changed = self.origin(error.span()).filter(|it| !it.is_unchanged);
        let expanded = changed.and_then(|it| self.text[it.start..].lines().next());
        if let Some(line) = expanded.filter(|it| it.len() <= LONGEST_SHOWN)
            && error.help().is_none()
        {
            error = error.with_help(format!("the line expands to `{line}`"));
        }
        let error = error.relocated(|span| self.locate(span));
        match self.call {
            Some(call) => error.with_note(call, "in this call"),
            None => error,
        }
    }
}
