//! The directives that put numbers and strings in a section.

use std::str::FromStr;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::dwarf::{sleb128, uleb128};
use super::link::{Fixup, FixupKind};
use super::{Pass, Source};
use crate::cursor::Cursor;
use crate::expression::{self, Bar};
use crate::scope::Value;
use crate::{Diagnostic, Span, literal};

/// What each item of a list is.
#[derive(Clone, Copy)]
enum Item {
    /// Of that many bytes, up to 8.
    Integer(usize),
    Octa,
    Float,
    Double,
    Leb128 {
        is_signed: bool,
    },
    String {
        ends_in_zero: bool,
    },
    Base64,
}

impl Item {
    fn of(directive: &str) -> Option<Self> {
        Some(match directive {
            ".byte" | ".dc.b" => Self::Integer(1),
            ".short" | ".2byte" | ".hword" | ".value" | ".dc" | ".dc.w" => Self::Integer(2),
            ".long" | ".int" | ".4byte" | ".dc.l" => Self::Integer(4),
            ".quad" | ".8byte" | ".dc.a" => Self::Integer(8),
            ".octa" => Self::Octa,
            ".float" | ".single" | ".dc.s" => Self::Float,
            ".double" | ".dc.d" => Self::Double,
            ".uleb128" => Self::Leb128 { is_signed: false },
            ".sleb128" => Self::Leb128 { is_signed: true },
            ".ascii" | ".asciz" | ".string" => Self::String {
                ends_in_zero: directive != ".ascii",
            },
            ".base64" => Self::Base64,
            _ => return None,
        })
    }
}

/// `number` in `size` bytes, if it fits with a sign or without.
pub(super) fn sized(number: i64, size: usize, span: Span) -> Result<Vec<u8>, Diagnostic> {
    let excess = number >> (8 * size - 1);
    if !(-1..=1).contains(&excess) {
        let message = format!("{number} does not fit in {} bits", 8 * size);
        return Err(Diagnostic::new(span, message));
    }
    Ok(number.to_le_bytes()[..size].to_vec())
}

impl Pass<'_> {
    /// Handles a directive of this kind, and says whether it was one.
    pub(super) fn data(
        &mut self,
        name: &str,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<bool, Diagnostic> {
        if name == ".incbin" {
            return self.include_bytes(cursor, source).map(|()| true);
        }
        let Some(item) = Item::of(name) else {
            return Ok(false);
        };
        while !cursor.at_end() {
            let start = cursor.mark();
            self.symbols.here = self.here();
            let bytes = self.item(item, cursor, source)?;
            self.emit(&bytes, cursor.span_from(start))?;
            if !cursor.eat(b',') && cursor.peek() != b'"' {
                break;
            }
        }
        Ok(true)
    }

    /// Adds data, to which a `.loc` before it applies.
    pub(super) fn emit(&mut self, bytes: &[u8], span: Span) -> Result<(), Diagnostic> {
        self.lines.place_row(self.here());
        self.append(bytes, span)
    }

    pub(super) fn append(&mut self, bytes: &[u8], span: Span) -> Result<(), Diagnostic> {
        self.reserve(bytes.len(), span)?.extend_from_slice(bytes);
        Ok(())
    }

    fn item(
        &mut self,
        item: Item,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<Vec<u8>, Diagnostic> {
        let start = cursor.mark();
        Ok(match item {
            Item::Integer(size) => self.integer(size, cursor, source)?,
            Item::Octa => wide_integer(cursor)?.to_le_bytes().into(),
            // LLVM's `nan` has every bit of its payload set.
            Item::Float => {
                let float = self.float(cursor, |it| it as f32)?;
                let payload = if float.is_nan() { u32::MAX >> 1 } else { 0 };
                (float.to_bits() | payload).to_le_bytes().into()
            }
            Item::Double => {
                let float = self.float(cursor, |it| it)?;
                let payload = if float.is_nan() { u64::MAX >> 1 } else { 0 };
                (float.to_bits() | payload).to_le_bytes().into()
            }
            Item::Leb128 { is_signed } => {
                let value = expression::value(cursor, &mut self.symbols, Bar::Or)?;
                let number = self.sizing_number(value, source.locate(cursor.span_from(start)));
                let mut bytes = Vec::new();
                match is_signed {
                    true => sleb128(&mut bytes, number),
                    false => uleb128(&mut bytes, number.cast_unsigned()),
                }
                bytes
            }
            Item::String { ends_in_zero } => {
                let mut bytes = string(cursor)?;
                bytes.extend(ends_in_zero.then_some(0));
                bytes
            }
            Item::Base64 => BASE64_STANDARD.decode(cursor.quoted()?).map_err(|error| {
                let message = format!("this is not base64: {error}");
                Diagnostic::new(cursor.span_from(start), message)
            })?,
        })
    }

    fn integer(
        &mut self,
        size: usize,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<Vec<u8>, Diagnostic> {
        let start = cursor.mark();
        let value = expression::value(cursor, &mut self.symbols, Bar::Or)?;
        let span = cursor.span_from(start);
        match value {
            Value::Known(number) => sized(number, size, span),
            Value::Late(value) => {
                self.fixups.push(Fixup {
                    at: self.here(),
                    kind: FixupKind::Data(size),
                    value,
                    span: source.locate(span),
                });
                Ok(vec![0; size])
            }
        }
    }

    /// Reads a float, `inf`, `nan` or an integer expression.
    fn float<F: FromStr>(
        &mut self,
        cursor: &mut Cursor,
        narrow: fn(f64) -> F,
    ) -> Result<F, Diagnostic> {
        cursor.eat(b'+');
        let start = cursor.mark();
        if let Some(float) = cursor.float() {
            // From the text it is rounded once, and by way of a double twice.
            let direct = cursor.text(cursor.span_from(start)).parse();
            return Ok(direct.unwrap_or_else(|_| narrow(float)));
        }
        let mut after = *cursor;
        after.eat(b'-');
        after.word();
        let ends = after.at_end() || after.peek() == b',';
        if ends && let Ok(float) = after.text(after.span_from(start)).parse() {
            *cursor = after;
            return Ok(float);
        }
        let integer = expression::constant(cursor, &mut self.symbols)?;
        Ok(narrow(integer as f64))
    }
}

pub(super) fn string(cursor: &mut Cursor) -> Result<Vec<u8>, Diagnostic> {
    let start = cursor.mark();
    literal::unescape(cursor.quoted()?, cursor.span_from(start))
}

/// Takes an integer literal of up to 128 bits.
pub(super) fn wide_integer(cursor: &mut Cursor) -> Result<u128, Diagnostic> {
    let word = cursor.peek_word();
    let (digits, radix) = match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&word[2..], 16),
        [b'0', b'b' | b'B', ..] => (&word[2..], 2),
        [b'0', ..] => (word, 8),
        _ => (word, 10),
    };
    let number = u128::from_str_radix(digits, radix);
    let number = number.map_err(|_| cursor.expected("an integer of at most 128 bits"))?;
    cursor.advance(word.len());
    Ok(number)
}
