//! Reads the tokens of one LLVM-syntax statement, without allocating.

use std::ops::Range;

use crate::{Diagnostic, Span};

/// A place in a text. It always rests on a token: blanks and comments are skipped as soon as the
/// token before them is taken. It never moves past the end of a line unless told to.
///
/// To look ahead, copy it, and assign the copy back to undo.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor<'a> {
    text: &'a str,
    at: usize,
    /// Where the last token ended.
    taken: usize,
}

/// Where a token starts, kept to make a [`Span`] later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mark(usize);

/// What [`Cursor::peek`] gives at the end of a statement.
pub(crate) const END: u8 = b'\n';

static IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$');
        byte += 1;
    }
    table
};

/// Whether `byte` can continue a name.
#[inline]
pub(crate) fn in_word(byte: u8) -> bool {
    IN_WORD[usize::from(byte)]
}

impl<'a> Cursor<'a> {
    /// On the first token of `text`.
    pub(crate) fn new(text: &'a str) -> Self {
        Self::starting_at(text, 0)
    }

    /// On the first token at or after `offset`.
    #[inline]
    pub(crate) fn starting_at(text: &'a str, offset: usize) -> Self {
        let mut cursor = Self {
            text,
            at: offset,
            taken: offset,
        };
        cursor.skip_blanks();
        cursor
    }

    #[inline]
    fn byte(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(offset).copied().unwrap_or(END)
    }

    /// The first byte of the next token, or [`END`].
    #[inline]
    pub(crate) fn peek(&self) -> u8 {
        self.byte(self.at)
    }

    /// The byte `ahead` bytes on, blanks included.
    #[inline]
    pub(crate) fn peek_at(&self, ahead: usize) -> u8 {
        self.byte(self.at + ahead)
    }

    /// Whether the statement has no more tokens.
    #[inline]
    pub(crate) fn at_end(&self) -> bool {
        self.peek() == END
    }

    /// All the bytes from here on, later lines included, to scan before an [`Self::advance`].
    #[inline]
    pub(crate) fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    /// Takes a token of `length` bytes.
    #[inline]
    pub(crate) fn advance(&mut self, length: usize) {
        self.at += length;
        self.taken = self.at;
        self.skip_blanks();
    }

    #[inline]
    fn skip_blanks(&mut self) {
        let mut byte = self.peek();
        while matches!(byte, b' ' | b'\t') {
            self.at += 1;
            byte = self.peek();
        }
        if matches!(byte, b';' | b'/' | b'\r' | b'\x0c') {
            self.skip_comments();
        }
    }

    #[inline(never)]
    fn skip_comments(&mut self) {
        loop {
            self.at += match self.rest() {
                [b' ' | b'\t' | b'\r' | b'\x0c', ..] => 1,
                rest @ ([b';', ..] | [b'/', b'/', ..]) => {
                    memchr::memchr(b'\n', rest).unwrap_or(rest.len())
                }
                // An unclosed comment stays, and is reported as an unexpected token.
                [b'/', b'*', inside @ ..] => match memchr::memmem::find(inside, b"*/") {
                    Some(length) => length + 4,
                    None => return,
                },
                _ => return,
            };
        }
    }

    /// Takes the rest of the statement, and gives it without the comment after it. It stops before
    /// a comment that is never closed.
    pub(crate) fn rest_of_line(&mut self) -> &'a str {
        let start = self.mark();
        while !self.at_end() && !self.is_at_unclosed_comment() {
            self.token();
        }
        self.text(self.span_from(start))
    }

    #[inline]
    pub(crate) fn is_at_unclosed_comment(&self) -> bool {
        self.rest().starts_with(b"/*")
    }

    /// Takes a word, a character, or something in quotes, in which `;` starts no comment. A string
    /// that is never closed runs to the end of the line.
    #[inline]
    pub(crate) fn token(&mut self) -> &'a str {
        let start = self.at;
        let length = match self.rest() {
            [b'"', ..] => self.quoted_length().unwrap_or_else(|length| length),
            [b'\'', b'\\', b' '..=b'~', b'\'', ..] => 4,
            [b'\'', b' '..=b'~', b'\'', ..] => 3,
            _ => self.next_span().range().len(),
        };
        self.advance(length);
        &self.text[start..start + length]
    }

    /// The blanks and comments between the last token, or the start of the line, and the next.
    #[inline]
    pub(crate) fn gap(&self) -> &'a str {
        &self.text[self.taken..self.at]
    }

    /// What comes before the next `;` or newline, without blanks at its end, if that is within `limit`.
    #[inline]
    pub(crate) fn short_rest_of_line(&self, limit: usize) -> Option<&'a [u8]> {
        let rest = self.rest();
        let end = memchr::memchr2(b'\n', b';', &rest[..rest.len().min(limit)])?;
        Some(rest[..end].trim_ascii_end())
    }

    /// Moves to the first token of the next line. A comment that is never closed takes all the rest.
    #[inline]
    pub(crate) fn next_line(&mut self) {
        if !self.at_end() {
            self.skip_line();
        }
        self.advance(usize::from(self.at < self.text.len()));
    }

    fn skip_line(&mut self) {
        let rest = self.rest();
        let line = &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())];
        // Only a `/*` can make a statement longer than its line, and `#` makes a line a comment.
        if self.peek() == b'#' || memchr::memchr(b'*', line).is_none() {
            self.at += line.len();
            return;
        }
        self.rest_of_line();
        if self.is_at_unclosed_comment() {
            self.at = self.text.len();
        }
    }

    /// Takes `byte` if it is next.
    #[inline]
    pub(crate) fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    /// Takes `byte`, which must be next.
    #[inline]
    pub(crate) fn expect(&mut self, byte: u8) -> Result<(), Diagnostic> {
        if self.eat(byte) {
            Ok(())
        } else {
            Err(self.expected_byte(byte))
        }
    }

    /// The statement must have no more tokens.
    #[inline]
    pub(crate) fn expect_end(&self) -> Result<(), Diagnostic> {
        if self.at_end() {
            Ok(())
        } else {
            Err(self.expected("the end of the line"))
        }
    }

    /// Takes `word` if it is the whole of the next token.
    #[inline]
    pub(crate) fn eat_word(&mut self, word: &str) -> bool {
        let found = self.rest().starts_with(word.as_bytes()) && !in_word(self.peek_at(word.len()));
        if found {
            self.advance(word.len());
        }
        found
    }

    /// The run of letters, digits, `_`, `.` and `$` that is next. It may be empty.
    #[inline]
    pub(crate) fn peek_word(&self) -> &'a str {
        let rest = self.rest();
        let length = rest.iter().position(|&byte| !in_word(byte));
        let end = self.at + length.unwrap_or(rest.len());
        self.text.get(self.at..end).unwrap_or_default()
    }

    /// Takes a word, which unlike an identifier may start with a digit, as `2D_ARRAY` does.
    #[inline]
    pub(crate) fn word(&mut self) -> Option<&'a str> {
        let word = self.peek_word();
        if word.is_empty() {
            return None;
        }
        self.advance(word.len());
        Some(word)
    }

    /// Takes a name.
    #[inline]
    pub(crate) fn identifier(&mut self) -> Option<&'a str> {
        if self.peek().is_ascii_digit() {
            return None;
        }
        self.word()
    }

    /// Takes an integer literal: decimal, `0x`, `0b` or octal. Those past `i64::MAX` wrap.
    #[inline]
    pub(crate) fn integer(&mut self) -> Result<i64, Diagnostic> {
        if !self.peek().is_ascii_digit() {
            return Err(self.expected("an integer"));
        }
        let word = self.peek_word();
        let Some(value) = crate::literal::integer(word) else {
            return Err(crate::literal::bad_integer(word, self.next_span()));
        };
        self.advance(word.len());
        Ok(value as i64)
    }

    /// Takes a literal with a point or an exponent, and a `-` before it, if that is next.
    #[inline]
    pub(crate) fn float(&mut self) -> Option<f64> {
        let mut after = *self;
        let sign = if after.eat(b'-') { -1.0 } else { 1.0 };
        let (value, length) = crate::literal::float(after.rest())?;
        after.advance(length);
        *self = after;
        Some(value * sign)
    }

    /// Takes a string in double quotes, and gives what is between them, escapes unread.
    pub(crate) fn quoted(&mut self) -> Result<&'a str, Diagnostic> {
        if self.peek() != b'"' {
            return Err(self.expected("a string in double quotes"));
        }
        let length = self.quoted_length().map_err(|length| {
            let span = Span::new(self.at, self.at + length);
            Diagnostic::new(span, "this string has no closing `\"`")
        })?;
        let inside = &self.text[self.at + 1..self.at + length - 1];
        self.advance(length);
        Ok(inside)
    }

    /// The length of the string that is next, with its quotes, or else of the rest of the line.
    fn quoted_length(&self) -> Result<usize, usize> {
        let mut length = 1;
        loop {
            length += match self.peek_at(length) {
                b'"' => return Ok(length + 1),
                b'\\' if self.peek_at(length + 1) != END => 2,
                END => return Err(length),
                _ => 1,
            };
        }
    }

    /// Where the next token starts.
    #[inline]
    pub(crate) fn mark(&self) -> Mark {
        Mark(self.at)
    }

    /// From `mark` to the end of the last token taken.
    #[inline]
    pub(crate) fn span_from(&self, mark: Mark) -> Span {
        Span::new(mark.0, self.taken)
    }

    /// The span of some bytes of [`Self::rest`].
    #[inline]
    pub(crate) fn span_ahead(&self, bytes: Range<usize>) -> Span {
        Span::new(self.at + bytes.start, self.at + bytes.end)
    }

    /// The text of a span that this cursor gave.
    pub(crate) fn text(&self, span: Span) -> &'a str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// The next word or character. At the end of the statement, the empty place after the last.
    pub(crate) fn next_span(&self) -> Span {
        if self.at_end() {
            return Span::new(self.taken, self.taken);
        }
        let character = self.text.ceil_char_boundary(self.at + 1);
        Span::new(self.at, character.max(self.at + self.peek_word().len()))
    }

    /// An error at the next token: "expected `what`, found ...".
    #[cold]
    pub(crate) fn expected(&self, what: &str) -> Diagnostic {
        let span = self.next_span();
        if self.is_at_unclosed_comment() {
            return Diagnostic::new(span, "this comment has no closing `*/`");
        }
        let found = match self.text(span) {
            "" => "the end of the line".to_owned(),
            token => describe(token),
        };
        Diagnostic::new(span, format!("expected {what}, found {found}"))
    }

    #[cold]
    fn expected_byte(&self, byte: u8) -> Diagnostic {
        self.expected(&format!("`{}`", char::from(byte)))
    }
}

/// A token for a message. Characters that look like others, or like nothing, go by number.
pub(crate) fn describe(token: &str) -> String {
    match token.chars().next() {
        Some(first) if !first.is_ascii_graphic() => {
            format!("the character U+{:04X}", u32::from(first))
        }
        _ => format!("`{token}`"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_are_blanks_and_a_newline_ends_the_statement() {
        let mut cursor = Cursor::new("\t s_nop /* a\nb */ 7 ; rest\r\nnext");
        let start = cursor.mark();
        assert!(!cursor.eat_word("s_no"));
        assert_eq!(cursor.identifier(), Some("s_nop"));
        assert_eq!(cursor.integer(), Ok(7));
        assert!(cursor.at_end());
        assert_eq!(cursor.text(cursor.span_from(start)), "s_nop /* a\nb */ 7");
        assert_eq!(cursor.identifier(), None);
    }

    #[test]
    fn only_floats_are_floats() {
        let float = |text| Cursor::new(text).float();
        assert_eq!(float("- 1.5e1,"), Some(-15.0));
        assert_eq!(float(".5"), Some(0.5));
        assert_eq!(float("2."), Some(2.0));
        assert_eq!(float("1e-1"), Some(0.1));
        assert_eq!(float("0x1.8p+1"), Some(3.0));
        for text in ["1", "-0x1e5", ".L5", "1f", "1e", "1.5x", "."] {
            assert_eq!(float(text), None, "{text}");
        }
    }

    #[test]
    fn unseen_characters_are_named() {
        let error = Cursor::new("\u{a0}x").expected("a name");
        assert_eq!(
            error.message(),
            "expected a name, found the character U+00A0"
        );
    }
}
