//! Turns Rust's tokens back into lines of text, and keeps where each came from.

use std::ops::Range;

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use syn::{Error, Result};
use wavetrap_asm::template::PLACEHOLDER;

/// One line of the block, with a placeholder for each Rust expression.
#[derive(Default)]
pub(crate) struct Line {
    pub(crate) text: String,
    pieces: Vec<Piece>,
}

struct Piece {
    range: Range<usize>,
    span: Span,
    /// What its braces hold, if it is a placeholder.
    expression: Option<TokenStream>,
}

pub(crate) fn split(tokens: TokenStream) -> Result<Vec<Line>> {
    let mut lines: Vec<Line> = Vec::new();
    let mut last_line = None;
    let mut semicolon = None;
    for token in tokens {
        let span = token.span().unwrap();
        if last_line.replace(span.end().line()) != Some(span.line()) {
            lines.push(Line::default());
            semicolon = None;
        }
        // In assembly it starts a comment, and in Rust it ends a statement. Neither may be assumed.
        if let Some(span) = semicolon {
            let message = "nothing may follow `;` on its line; \
                           give each instruction a line of its own, and start a comment with `//`";
            return Err(Error::new(span, message));
        }
        match (&token, lines.last_mut()) {
            (TokenTree::Punct(punct), _) if punct.as_char() == ';' => {
                semicolon = Some(punct.span())
            }
            (_, Some(line)) => line.add(token)?,
            (_, None) => {}
        }
    }
    Ok(lines)
}

impl Line {
    fn add(&mut self, token: TokenTree) -> Result<()> {
        let TokenTree::Group(group) = token else {
            let text = token.to_string();
            if text.contains([PLACEHOLDER, ';']) {
                return Err(Error::new(
                    token.span(),
                    format!("`{text}` has no meaning here"),
                ));
            }
            self.push(&text, token.span(), None);
            return Ok(());
        };
        let (open, close) = match group.delimiter() {
            Delimiter::Parenthesis => ("(", ")"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::Brace if !group.stream().is_empty() => {
                self.push(&PLACEHOLDER.to_string(), group.span(), Some(group.stream()));
                return Ok(());
            }
            Delimiter::Brace | Delimiter::None => {
                let message = "expected assembly, or a Rust expression in braces";
                return Err(Error::new(group.span(), message));
            }
        };
        self.push(open, group.span_open(), None);
        group
            .stream()
            .into_iter()
            .try_for_each(|inner| self.add(inner))?;
        self.push(close, group.span_close(), None);
        Ok(())
    }

    /// Blanks are kept, because `v0.l` and `.L1` are several tokens to Rust and one to LLVM.
    fn push(&mut self, text: &str, span: Span, expression: Option<TokenStream>) {
        let place = |span: proc_macro::Span| (span.line(), span.column());
        let previous = self.pieces.last().map(|it| place(it.span.unwrap().end()));
        if previous.is_some_and(|end| end != place(span.unwrap())) {
            self.text.push(' ');
        }
        let start = self.text.len();
        self.text.push_str(text);
        self.pieces.push(Piece {
            range: start..self.text.len(),
            span,
            expression,
        });
    }

    /// The first token that ends after `offset`, or else the last of the line.
    fn piece_at(&self, offset: usize) -> Option<&Piece> {
        let found = self.pieces.iter().find(|piece| piece.range.end > offset);
        found.or(self.pieces.last())
    }

    pub(crate) fn span_at(&self, offset: usize) -> Span {
        self.piece_at(offset)
            .map_or_else(Span::call_site, |piece| piece.span)
    }

    /// The Rust expression of the placeholder at `offset`.
    pub(crate) fn expression_at(&self, offset: usize) -> Option<&TokenStream> {
        self.piece_at(offset)?.expression.as_ref()
    }

    /// An error that points at the tokens of some of the text.
    pub(crate) fn error(&self, range: Range<usize>, message: &str) -> Error {
        let last = range.end.saturating_sub(1).max(range.start);
        let ends = [range.start, last].map(|offset| Ident::new("token", self.span_at(offset)));
        Error::new_spanned(TokenStream::from_iter(ends.map(TokenTree::from)), message)
    }

    /// Where the labels that it starts with are, without their colons, and where the rest starts.
    pub(crate) fn labels(&self) -> (Vec<Range<usize>>, usize) {
        let in_name = |it: char| it.is_ascii_alphanumeric() || "_.$".contains(it);
        let (mut labels, mut start) = (Vec::new(), 0);
        loop {
            let rest = &self.text[start..];
            let after = rest.strip_prefix(PLACEHOLDER);
            let after = after.unwrap_or_else(|| rest.trim_start_matches(in_name));
            match after.trim_start().strip_prefix(':') {
                Some(later) if after.len() < rest.len() && !later.starts_with(':') => {
                    labels.push(start..self.text.len() - after.len());
                    start = self.text.len() - later.trim_start().len();
                }
                _ => return (labels, start),
            }
        }
    }
}
