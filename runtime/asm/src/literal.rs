//! Numbers and strings as C writes them.

use crate::cursor::in_word;
use crate::{Diagnostic, Span};

/// The value of a whole word: decimal, `0x`, `0b` or octal, with C's `U` and `L` ignored.
#[inline]
pub(crate) fn integer(word: &str) -> Option<u64> {
    let mut word = word.as_bytes();
    while let [number @ .., b'u' | b'U' | b'l' | b'L'] = word {
        word = number;
    }
    match word {
        [b'0', b'x' | b'X', rest @ ..] => digits(rest, 16),
        [b'0', b'b' | b'B', rest @ ..] => digits(rest, 2),
        [b'0', ..] => digits(word, 8),
        _ => digits(word, 10),
    }
}

#[inline]
fn digits(text: &[u8], radix: u32) -> Option<u64> {
    let mut digits = text.iter().map(|&byte| char::from(byte).to_digit(radix));
    let first = u64::from(digits.next()??);
    digits.try_fold(first, |value, digit| {
        value.checked_mul(radix.into())?.checked_add(digit?.into())
    })
}

/// Why [`integer`] refused `word`.
#[cold]
pub(crate) fn bad_integer(word: &str, span: Span) -> Diagnostic {
    let help = if float(word.as_bytes()).is_some() {
        "a floating-point number cannot stand here"
    } else if word.starts_with('0') && word.bytes().all(|byte| byte.is_ascii_digit()) {
        "a leading 0 makes a number octal"
    } else {
        "an integer has at most 64 bits, and is written as `42`, `0x2a`, `0b101010` or `052`"
    };
    Diagnostic::new(span, format!("`{word}` is not a valid integer")).with_help(help)
}

/// The floating-point literal that `text` starts with, and its length.
#[inline]
pub(crate) fn float(text: &[u8]) -> Option<(f64, usize)> {
    let (start, is_digit, exponent): (_, fn(&u8) -> bool, _) = match text {
        [b'0', b'x' | b'X', ..] => (2, u8::is_ascii_hexdigit, b'p'),
        [b'0'..=b'9' | b'.', ..] => (0, u8::is_ascii_digit, b'e'),
        _ => return None,
    };
    let whole = start + text[start..].iter().take_while(|b| is_digit(b)).count();
    let next = text.get(whole)?.to_ascii_lowercase();
    if next != b'.' && next != exponent {
        return None;
    }
    let is_sign = |at: usize| {
        matches!(text[at], b'+' | b'-') && text[at - 1].to_ascii_lowercase() == exponent
    };
    let end = (whole..text.len()).find(|&at| !in_word(text[at]) && !is_sign(at));
    let literal = str::from_utf8(&text[..end.unwrap_or(text.len())]).ok()?;
    let value = match start {
        0 => literal.parse().ok()?,
        _ => hexf_parse::parse_hexf64(literal, false).ok()?,
    };
    Some((value, literal.len()))
}

/// The bytes of a string, given what stands between its quotes.
pub(crate) fn unescape(text: &str, span: Span) -> Result<Vec<u8>, Diagnostic> {
    if text.contains(char::REPLACEMENT_CHARACTER) {
        let error = Diagnostic::new(span, "this string is not UTF-8");
        return Err(error.with_help("save the file as UTF-8, or write the bytes as `\\xe9`"));
    }
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    while let [first, after @ ..] = rest {
        let (byte, length) = match first {
            b'\\' => escape(after).ok_or_else(|| bad_escape(span))?,
            _ => (*first, 0),
        };
        bytes.push(byte);
        rest = &after[length..];
    }
    Ok(bytes)
}

/// The byte that the escape after a backslash stands for, and the escape's length.
pub(crate) fn escape(text: &[u8]) -> Option<(u8, usize)> {
    let number = |skipped: usize, radix: u32, most: usize| {
        let run = text[skipped..].iter().take(most);
        let length = run.take_while(|&&b| char::from(b).is_digit(radix)).count();
        let value = digits(&text[skipped..skipped + length], radix)?;
        Some((u8::try_from(value).ok()?, skipped + length))
    };
    let byte = match text.first()? {
        b'0'..=b'7' => return number(0, 8, 3),
        b'x' | b'X' => return number(1, 16, usize::MAX),
        b'b' => 8,
        b'f' => 12,
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        same @ (b'"' | b'\'' | b'\\') => *same,
        _ => return None,
    };
    Some((byte, 1))
}

fn bad_escape(span: Span) -> Diagnostic {
    Diagnostic::new(span, "this string has an invalid escape")
        .with_help(r#"the escapes are \b \f \n \r \t \" \\, and one byte as \101 or \x41"#)
}
