//! Splits C into tokens, just well enough to find arrays.

/// A word, a number, a string, a whole preprocessor line or one other character.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_number(self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    pub fn is_comment(self) -> bool {
        self.text.starts_with("/*") || self.text.starts_with("//")
    }

    /// Whether it is written as an instruction's word is, with `0x` and eight digits.
    pub fn is_word(self) -> bool {
        let number = self.text.trim_end_matches(['u', 'U', 'l', 'L']);
        number.len() == 10 && (number.starts_with("0x") || number.starts_with("0X"))
    }

    pub fn is_directive(self) -> bool {
        self.text.starts_with('#')
    }
}

/// The tokens of a text, without its comments.
#[derive(Clone)]
pub(super) struct Tokens<'a> {
    text: &'a str,
    position: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, position: 0 }
    }

    pub fn next_with_comments(&mut self) -> Option<Token<'a>> {
        let rest = self.text[self.position..].trim_start();
        let start = self.text.len() - rest.len();
        let text = &rest[..length_of_first(rest)?];
        self.position = start + text.len();
        Some(Token { text, start })
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        std::iter::from_fn(|| self.next_with_comments()).find(|token| !token.is_comment())
    }
}

pub(super) fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The length of the token or comment that `text` starts with.
fn length_of_first(text: &str) -> Option<usize> {
    let first = text.chars().next()?;
    let end = match first {
        '/' if text.starts_with("/*") => text[2..].find("*/").map(|inside| inside + 4),
        '/' if text.starts_with("//") => end_of_line(text, |_| false),
        '#' => end_of_line(text, |rest| rest.starts_with(b"/*")),
        '"' | '\'' => end_of_quotation(text, first),
        _ if is_word_character(first) => text.find(|c| !is_word_character(c)),
        _ => Some(first.len_utf8()),
    };
    Some(end.unwrap_or(text.len()))
}

/// Where the line ends, or `stops` first holds. A backslash continues it.
fn end_of_line(text: &str, stops: impl Fn(&[u8]) -> bool) -> Option<usize> {
    let bytes = text.as_bytes();
    (0..bytes.len()).find(|&at| match bytes[at] {
        b'\r' | b'\n' => !matches!(bytes[..at], [.., b'\\'] | [.., b'\\', b'\r']),
        _ => stops(&bytes[at..]),
    })
}

/// A stray quote reaches only to the end of its line.
fn end_of_quotation(text: &str, quote: char) -> Option<usize> {
    let mut escaped = false;
    for (at, c) in text.char_indices().skip(1) {
        if !escaped && (c == quote || c == '\n') {
            return Some(at + 1);
        }
        escaped = !escaped && c == '\\';
    }
    None
}
