//! Reads registers and constants, with their source modifiers.

use wavetrap_isa::{Arg, ArgValue};

use super::register;
use crate::Diagnostic;
use crate::expression::{self, Bar};
use crate::symbolic::Reader;

/// Reads a register with no source modifier, if one is next.
#[inline]
pub(super) fn register(reader: &mut Reader) -> Result<Option<Arg>, Diagnostic> {
    Ok(register::read(reader)?.map(|(register, half)| {
        let mut arg = Arg::from(register);
        arg.half = half;
        arg
    }))
}

/// Reads any operand that is no number of a special syntax.
pub(super) fn any(reader: &mut Reader) -> Result<Arg, Diagnostic> {
    if reader.cursor.peek().is_ascii_digit() {
        return constant(reader, Bar::Or);
    }
    if reader.cursor.eat_word("off") {
        return Ok(Arg::OFF);
    }
    if reader.opens("sext") {
        return closed(reader, b')', |reader| plain(reader, Bar::Or)).map(Arg::sext);
    }
    if reader.opens("neg") {
        return closed(reader, b')', magnitude).map(|arg| -arg);
    }
    if is_at_negation(reader)? {
        reader.cursor.advance(1);
        return magnitude(reader).map(|arg| -arg);
    }
    magnitude(reader)
}

/// A minus sign before a number is a part of the number.
fn is_at_negation(reader: &mut Reader) -> Result<bool, Diagnostic> {
    let before = *reader.cursor;
    if !reader.cursor.eat(b'-') {
        return Ok(false);
    }
    if reader.cursor.peek() == b'-' {
        let error = Diagnostic::new(before.next_span(), "two minus signs are ambiguous");
        return Err(error.with_help("write `neg(-1)` for the modifier, or `-(-1)` for the number"));
    }
    let negates = matches!(reader.cursor.peek(), b'|' | b'[')
        || reader.opens("abs")
        || register(reader)?.is_some();
    *reader.cursor = before;
    Ok(negates)
}

fn closed(
    reader: &mut Reader,
    closer: u8,
    inside: fn(&mut Reader) -> Result<Arg, Diagnostic>,
) -> Result<Arg, Diagnostic> {
    let arg = inside(reader)?;
    reader.cursor.expect(closer).map(|()| arg)
}

fn magnitude(reader: &mut Reader) -> Result<Arg, Diagnostic> {
    if reader.cursor.eat(b'|') {
        closed(reader, b'|', |reader| plain(reader, Bar::Closes)).map(Arg::abs)
    } else if reader.opens("abs") {
        closed(reader, b')', |reader| plain(reader, Bar::Or)).map(Arg::abs)
    } else {
        plain(reader, Bar::Or)
    }
}

fn plain(reader: &mut Reader, bar: Bar) -> Result<Arg, Diagnostic> {
    if let Some(register) = register(reader)? {
        return Ok(register);
    }
    if let Some(tuple) = register::read_list(reader)? {
        return Ok(tuple.into());
    }
    if reader.opens("lit") {
        return closed(reader, b')', |reader| constant(reader, Bar::Or)).map(Arg::literal);
    }
    if reader.opens("lit64") {
        return closed(reader, b')', |reader| constant(reader, Bar::Or)).map(Arg::literal64);
    }
    constant(reader, bar)
}

#[inline]
fn constant(reader: &mut Reader, bar: Bar) -> Result<Arg, Diagnostic> {
    if let Some(float) = reader.cursor.float() {
        return Ok(float.into());
    }
    let known = expression::source(reader.cursor, reader.scope, bar)?;
    Ok(Arg::new(
        known.map_or(ArgValue::Literal(0), ArgValue::Integer),
    ))
}
