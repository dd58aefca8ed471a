//! Splits a dump into words, whatever a mail or a terminal has done to its lines.

use std::iter::Peekable;

/// What quoted-printable mail writes, each with what it stands for. None of these occurs in a dump.
const ESCAPES: [(&str, &str); 5] = [
    ("=\n", ""),
    ("=20", " "),
    ("=09", " "),
    ("=c2=a0", " "),
    ("=3d", "="),
];

/// The text in lower case, without colours, escapes and the marks that quote a mail.
pub(super) fn cleaned(text: &str) -> String {
    let mut cleaned = String::with_capacity(text.len());
    for line in text.lines() {
        let mut parts = line.split("\x1b[");
        let first = parts.next().unwrap_or_default();
        cleaned += first
            .trim_start_matches(|it: char| it == '>' || it == '\u{feff}' || it.is_whitespace());
        cleaned.extend(parts.map(|it| it.split_once('m').map_or(it, |(_, rest)| rest)));
        cleaned.push('\n');
    }
    cleaned.make_ascii_lowercase();
    ESCAPES.iter().fold(cleaned, |text, (escape, meaning)| {
        text.replace(escape, meaning)
    })
}

/// A word of a dump.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    /// All that follows it.
    pub(super) rest: &'a str,
}

impl Token<'_> {
    /// Whether a colon follows it at once.
    pub(super) fn is_name(self) -> bool {
        self.rest.starts_with(':')
    }

    /// Its value, if it has just this many hexadecimal digits.
    pub(super) fn digits(self, count: usize) -> Option<u64> {
        let is_hexadecimal = self.text.len() == count && !self.text.starts_with('+');
        u64::from_str_radix(self.text, 16)
            .ok()
            .filter(|_| is_hexadecimal)
    }

    /// Its value, if it is a word of eight digits.
    pub(super) fn word(self) -> Option<u32> {
        self.digits(8).map(|it| it as u32)
    }
}

/// A number that starts with `0x`.
pub(super) fn address(text: &str) -> Option<u64> {
    u64::from_str_radix(text.strip_prefix("0x")?, 16).ok()
}

pub(super) struct Words<'a>(&'a str);

pub(super) type Tokens<'a> = Peekable<Words<'a>>;

pub(super) fn split(text: &str) -> Tokens<'_> {
    Words(text).peekable()
}

impl<'a> Iterator for Words<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let is_gap = |it: char| {
            it.is_whitespace()
                || matches!(
                    it,
                    '|' | ',' | ':' | '=' | '>' | '{' | '}' | '(' | ')' | '[' | ']'
                )
        };
        let start = self.0.trim_start_matches(is_gap);
        let (text, rest) = start.split_at(start.find(is_gap).unwrap_or(start.len()));
        self.0 = rest;
        (!text.is_empty()).then_some(Token { text, rest })
    }
}

/// The next token's value, if it is a word of eight digits.
pub(super) fn next_word(tokens: &mut Tokens) -> Option<u32> {
    tokens.next_if(|it| it.word().is_some())?.word()
}
