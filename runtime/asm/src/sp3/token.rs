//! Splits a source into tokens, and steps through them.

use crate::{Diagnostic, Span, limits};

/// The longest source. Its tokens are all held at once.
const SOURCE_LIMIT: usize = 16 << 20;

/// The operators of two characters.
const PAIRS: [&str; 12] = [
    "||", "&&", "==", "!=", "<=", ">=", "<<", ">>", "++", "--", "+=", "-=",
];

pub(super) const NEWLINE: &str = "\n";

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    /// For a token from a macro, where the macro is used.
    pub(super) span: Span,
}

impl Token<'_> {
    pub(super) fn is_name(&self) -> bool {
        self.text
            .starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    }
}

/// The tokens of `text`, with one for the end of each line. Comments and joined lines leave none.
pub(super) fn split(text: &str) -> Result<Vec<Token<'_>>, Diagnostic> {
    if text.len() > SOURCE_LIMIT {
        return Err(Diagnostic::new(
            Span::default(),
            format!("an SP3 source is at most {} MiB", SOURCE_LIMIT >> 20),
        ));
    }
    let (mut tokens, mut rest) = (Vec::new(), text);
    loop {
        rest = rest
            .trim_start_matches(|it: char| (it.is_whitespace() && it != '\n') || it == '\u{feff}');
        let start = text.len() - rest.len();
        let Some(first) = rest.chars().next() else {
            tokens.push(Token {
                text: NEWLINE,
                span: Span::new(start, start),
            });
            return Ok(tokens);
        };
        let joined = rest
            .strip_prefix('\\')
            .and_then(|it| it.trim_start_matches([' ', '\t', '\r']).strip_prefix('\n'));
        if let Some(after) = joined {
            rest = after;
        } else if rest.starts_with("//") {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        } else if let Some(comment) = rest.strip_prefix("/*") {
            let unclosed =
                || Diagnostic::new(Span::new(start, start + 2), "this comment has no `*/`");
            rest = comment.split_once("*/").ok_or_else(unclosed)?.1;
        } else {
            let goes_on = |it: char| {
                it.is_ascii_alphanumeric() || it == '_' || (it == '.' && first.is_ascii_digit())
            };
            let length = match first {
                _ if goes_on(first) => rest.find(|it| !goes_on(it)).unwrap_or(rest.len()),
                _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => 2,
                _ => first.len_utf8(),
            };
            tokens.push(Token {
                text: &rest[..length],
                span: Span::new(start, start + length),
            });
            rest = &rest[length..];
        }
    }
}

/// A place in some tokens that end with a newline.
pub(super) struct Tokens<'t, 'a> {
    rest: &'t [Token<'a>],
    /// The last token taken.
    pub(super) last: Span,
    depth: usize,
}

impl<'t, 'a> Tokens<'t, 'a> {
    pub(super) fn new(tokens: &'t [Token<'a>]) -> Self {
        Self {
            rest: tokens,
            last: Span::default(),
            depth: 0,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub(super) fn peek_at(&self, ahead: usize) -> Token<'a> {
        self.rest.get(ahead).copied().unwrap_or(Token {
            text: NEWLINE,
            span: self.last,
        })
    }

    pub(super) fn peek(&self) -> &'a str {
        self.peek_at(0).text
    }

    pub(super) fn take(&mut self) -> Token<'a> {
        let token = self.peek_at(0);
        (self.rest, self.last) = (self.rest.get(1..).unwrap_or_default(), token.span);
        token
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        if is_next {
            self.take();
        }
        is_next
    }

    pub(super) fn expect(&mut self, text: &str) -> Result<(), Diagnostic> {
        if self.eat(text) {
            Ok(())
        } else {
            Err(self.expected(&describe(text)))
        }
    }

    pub(super) fn name(&mut self) -> Result<Token<'a>, Diagnostic> {
        if self.peek_at(0).is_name() {
            Ok(self.take())
        } else {
            Err(self.expected("a name"))
        }
    }

    pub(super) fn expected(&self, what: &str) -> Diagnostic {
        Diagnostic::new(
            self.peek_at(0).span,
            format!("expected {what}, found {}", describe(self.peek())),
        )
    }

    /// Reads items with commas between, up to and with `close`.
    pub(super) fn list<T>(
        &mut self,
        close: &str,
        item: impl Fn(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub(super) fn nested<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        if self.depth >= limits::NESTING {
            return Err(limits::too_deep(self.peek_at(0).span));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }
}

fn describe(text: &str) -> String {
    if text == NEWLINE {
        "the end of the line".into()
    } else {
        format!("`{}`", text.escape_debug())
    }
}
