//! Finds the arrays of integers in C text.

use std::collections::HashSet;

use super::tokens::{Token, Tokens, is_word_character};
use super::{CArray, ReadError};

/// Type names by their size in bytes. Of `unsigned char`, the earlier entry counts.
const ELEMENT_TYPES: &[(usize, &[&str])] = &[
    (1, &["uint8_t", "u8", "__u8", "char"]),
    (2, &["uint16_t", "u16", "__u16", "short"]),
    (8, &["uint64_t", "u64", "__u64", "long"]),
    (4, &["uint32_t", "u32", "__u32", "int", "unsigned"]),
];

/// Whether `text` begins the definition of an array.
pub fn is_present(text: &str) -> bool {
    text.contains('{') && Reader::new(text).next_head().is_some()
}

/// Every array of integers in `text`, in order. All else is passed over, unless it hides code.
///
/// # Errors
/// If an array is malformed, or something that is passed over could hide code.
pub fn read(text: &str) -> Result<Vec<CArray>, ReadError> {
    let mut reader = Reader::new(text);
    reader.check_comments()?;
    let mut names = HashSet::new();
    let mut arrays = Vec::new();
    while let Some(head) = reader.next_head() {
        let name = head.name.text;
        let Some(size) = head.element_size() else {
            if reader.tokens.clone().next().is_some_and(Token::is_number) {
                let message = format!("`{name}` has an unknown element type; use `uint32_t`");
                return Err(reader.error(head.name, message));
            }
            reader.skip_initializer();
            continue;
        };
        if !names.insert(name) {
            let message = format!("`{name}` is defined twice; `#if` is not evaluated, so keep one");
            return Err(reader.error(head.name, message));
        }
        arrays.push(reader.array(&head, size)?);
    }
    if let Some(word) = reader.stray_word {
        let message = format!(
            "`{}` is in no array that can be read; define one as `uint32_t NAME[] = {{ ... }};`",
            word.text
        );
        return Err(reader.error(word, message));
    }
    if let Some(name) = reader.unfinished_array() {
        return Err(reader.cut_short(name));
    }
    Ok(arrays)
}

/// A definition up to its opening brace.
struct Head<'a> {
    /// What precedes the name, such as `static const uint32_t`. Never empty.
    specifiers: Vec<Token<'a>>,
    name: Token<'a>,
    length: Option<u64>,
    brace: Token<'a>,
}

impl Head<'_> {
    fn element_size(&self) -> Option<usize> {
        let has = |word: &&str| self.specifiers.iter().any(|token| token.text == *word);
        let mut types = ELEMENT_TYPES.iter();
        let &(size, _) = types.find(|(_, names)| names.iter().any(has))?;
        (!has(&"*")).then_some(size)
    }
}

struct Reader<'a> {
    text: &'a str,
    tokens: Tokens<'a>,
    /// The tokens since the last declaration ended.
    pending: Vec<Token<'a>>,
    /// The first of some words in a row that are in no array.
    stray_word: Option<Token<'a>>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            tokens: Tokens::new(text),
            pending: Vec::new(),
            stray_word: None,
        }
    }

    /// Refuses a comment that has swallowed more than its author meant it to.
    fn check_comments(&self) -> Result<(), ReadError> {
        let mut tokens = self.tokens.clone();
        while let Some(token) = tokens.next_with_comments() {
            let Some(inside) = token.text.strip_prefix("/*") else {
                continue;
            };
            let before_next = inside.split_once("/*").map(|(before, _)| before);
            if !inside.ends_with("*/") || before_next.is_some_and(|it| it.lines().any(is_present)) {
                let message = "this comment is not closed, and hides what follows it; add `*/`";
                return Err(self.error(token, message.into()));
            }
        }
        Ok(())
    }

    /// Passes over what is left of an initializer, up to its closing brace.
    fn skip_initializer(&mut self) {
        let mut depth = 1;
        while depth > 0
            && let Some(token) = self.tokens.next()
        {
            match token.text {
                "{" => depth += 1,
                "}" => depth -= 1,
                _ => {}
            }
        }
    }

    /// Notes `token` if it is the second word of a list. A call's arguments are no such list.
    fn watch_for_stray_word(&mut self, token: Token<'a>) {
        let first = match self.pending[..] {
            [first, comma] if comma.text == "," && token.is_word() => first,
            _ => return,
        };
        self.stray_word = self.stray_word.or(Some(first).filter(|it| it.is_word()));
    }

    fn next_head(&mut self) -> Option<Head<'a>> {
        while let Some(token) = self.tokens.next() {
            self.watch_for_stray_word(token);
            let head = (token.text == "{").then(|| self.head(token)).flatten();
            if matches!(token.text, ";" | "{" | "}") || token.is_directive() {
                self.pending.clear();
            } else {
                self.pending.push(token);
            }
            if head.is_some() {
                return head;
            }
        }
        None
    }

    /// Matches the pending tokens against `SPECIFIERS NAME [ LENGTH ] ATTRIBUTES =`.
    fn head(&self, brace: Token<'a>) -> Option<Head<'a>> {
        // C++ does without the `=`.
        self.pending
            .last()
            .filter(|token| matches!(token.text, "=" | "]"))?;
        let bracket = self.pending.iter().position(|token| token.text == "[")?;
        let (&name, specifiers) = self.pending[..bracket].split_last()?;
        let length = match self.pending[bracket + 1..] {
            [length, close, ..] if close.text == "]" => integer(length.text),
            _ => None,
        };
        let is_named = !specifiers.is_empty() && name.text.chars().all(is_word_character);
        is_named.then(|| Head {
            specifiers: specifiers.to_vec(),
            name,
            length,
            brace,
        })
    }

    /// The name of an array whose head the end of the text interrupts.
    fn unfinished_array(&self) -> Option<Token<'a>> {
        let mut pairs = self.pending.windows(2);
        pairs.find(|pair| pair[1].text == "[").map(|pair| pair[0])
    }

    fn array(&mut self, head: &Head<'a>, size: usize) -> Result<CArray, ReadError> {
        let name = head.name.text;
        let mut bytes = Vec::new();
        let mut token = self.next_in(head)?;
        while token.text != "}" {
            bytes.extend_from_slice(&self.element(token, size)?[..size]);
            token = self.next_in(head)?;
            match token.text {
                "," => token = self.next_in(head)?,
                "}" => {}
                _ => return Err(self.unexpected(token, "`,` or `}`")),
            }
        }
        let semicolon = self.next_in(head)?;
        if semicolon.text != ";" {
            return Err(self.unexpected(semicolon, "`;`"));
        }
        let count = (bytes.len() / size) as u64;
        if let Some(length) = head.length.filter(|&length| length != count) {
            let message = format!("`{name}` declares {length} elements but lists {count}");
            return Err(self.error(head.name, message));
        }
        Ok(CArray {
            name: name.into(),
            bytes,
            span: head.specifiers[0].start..semicolon.end(),
            body: head.brace.end()..token.start,
        })
    }

    fn next_in(&mut self, head: &Head<'a>) -> Result<Token<'a>, ReadError> {
        self.tokens.next().ok_or_else(|| self.cut_short(head.name))
    }

    fn element(&self, token: Token<'_>, size: usize) -> Result<[u8; 8], ReadError> {
        let value = integer(token.text).ok_or_else(|| self.unexpected(token, "a number or `}`"))?;
        let bytes = value.to_le_bytes();
        if bytes[size..].iter().any(|&byte| byte != 0) {
            let message = format!("`{}` does not fit in {} bits", token.text, 8 * size);
            return Err(self.error(token, message));
        }
        Ok(bytes)
    }

    fn cut_short(&self, name: Token<'_>) -> ReadError {
        let cause = "has no closing `};`; the file seems to be cut short";
        self.error(name, format!("the array `{}` {cause}", name.text))
    }

    fn unexpected(&self, token: Token<'_>, expected: &str) -> ReadError {
        let mut message = format!("expected {expected}, found `{:.40}`", token.text);
        if token.is_directive() {
            message += "; run the file through the C preprocessor first";
        }
        self.error(token, message)
    }

    fn error(&self, at: Token<'_>, message: String) -> ReadError {
        let line = 1 + self.text[..at.start].matches('\n').count();
        ReadError { line, message }
    }
}

/// The value of a C integer constant.
fn integer(text: &str) -> Option<u64> {
    let number = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let (digits, radix) = match number.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&number[2..], 16),
        [b'0', b'b' | b'B', ..] => (&number[2..], 2),
        [b'0', ..] => (number, 8),
        _ => (number, 10),
    };
    u64::from_str_radix(digits, radix).ok()
}
