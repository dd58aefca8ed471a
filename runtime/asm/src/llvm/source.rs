//! The text being read, and where each line of an expansion came from.

use std::borrow::Cow;

use crate::cursor::Cursor;
use crate::{Diagnostic, Span};

/// A line of a block that is kept to be expanded.
pub(super) struct Line {
    pub(super) text: String,
    /// Where it is in the source file.
    pub(super) span: Span,
}

/// The source file, or what a macro or a loop expands to.
pub(super) struct Source<'a> {
    text: Cow<'a, str>,
    /// For an expansion, each line's offset, its origin, and whether it is unchanged.
    lines: Vec<(usize, Span, bool)>,
    /// The call in the source file that led to this.
    pub(super) call: Option<Span>,
}

impl<'a> Source<'a> {
    pub(super) fn whole(text: &'a str) -> Self {
        Self {
            text: text.into(),
            lines: Vec::new(),
            call: None,
        }
    }

    /// `body`, with each line passed through `rewrite`.
    pub(super) fn expansion(
        body: &[Line],
        call: Option<Span>,
        mut rewrite: impl FnMut(&str, &mut String) -> Result<(), Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let (mut text, mut lines) = (String::new(), Vec::new());
        for line in body {
            let start = text.len();
            rewrite(&line.text, &mut text)?;
            let unchanged =
                text[start..] == line.text && line.text.len() == line.span.range().len();
            lines.push((start, line.span, unchanged));
            text.push('\n');
        }
        let text = text.into();
        Ok(Self { text, lines, call })
    }

    pub(super) fn len(&self) -> usize {
        self.text.len()
    }

    pub(super) fn start(&self) -> Cursor<'_> {
        let text = &*self.text;
        Cursor::starting_at(text, text.len() - text.trim_start_matches('\u{feff}').len())
    }

    /// The place in the source file that a span of this text came from.
    #[inline]
    pub(super) fn locate(&self, span: Span) -> Span {
        let range = span.range();
        let before = self.lines.partition_point(|line| line.0 <= range.start);
        match self.lines[..before].last() {
            None => span,
            Some(&(_, line, false)) => line,
            Some(&(start, line, true)) => {
                let origin = line.range();
                let place = |at: usize| (origin.start + at - start).min(origin.end);
                Span::new(place(range.start), place(range.end))
            }
        }
    }

    #[cold]
    pub(super) fn blame(&self, error: Diagnostic) -> Diagnostic {
        let error = error.relocated(|span| self.locate(span));
        match self.call {
            Some(call) => error.with_note(call, "in this call"),
            None => error,
        }
    }
}
