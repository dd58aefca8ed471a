//! The directives that put data and padding in a section.

use wavetrap_object::write::SectionKind;

use super::{Fixup, FixupKind, Pass, Source};
use crate::cursor::Cursor;
use crate::expression::{self, Bar};
use crate::scope::Value;
use crate::symbolic::check_range;
use crate::{Diagnostic, Span, assemble_line, limits, literal};

/// The largest alignment is two to this power.
const MOST_ALIGNMENT: u32 = 16;

/// `number` in `size` bytes, if it fits with a sign or without.
pub(super) fn sized(number: i64, size: usize, span: Span) -> Result<Vec<u8>, Diagnostic> {
    let excess = number >> (8 * size - 1);
    if !(-1..=1).contains(&excess) {
        let message = format!("{number} does not fit in {} bits", 8 * size);
        return Err(Diagnostic::new(span, message));
    }
    Ok(number.to_le_bytes()[..size].to_vec())
}

impl Pass {
    /// Handles a directive of this kind, and says whether it was one.
    pub(super) fn data(
        &mut self,
        name: &str,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<bool, Diagnostic> {
        match name {
            ".byte" => self.list(cursor, |pass, cursor| pass.integer(1, cursor, source)),
            ".short" | ".2byte" | ".hword" => {
                self.list(cursor, |pass, cursor| pass.integer(2, cursor, source))
            }
            ".long" | ".int" | ".4byte" => {
                self.list(cursor, |pass, cursor| pass.integer(4, cursor, source))
            }
            ".quad" | ".8byte" => self.list(cursor, |pass, cursor| pass.integer(8, cursor, source)),
            ".float" | ".single" => self.list(cursor, |pass, cursor| {
                Ok((pass.float(cursor)? as f32).to_le_bytes().into())
            }),
            ".double" => self.list(cursor, |pass, cursor| {
                Ok(pass.float(cursor)?.to_le_bytes().into())
            }),
            ".ascii" => self.list(cursor, |_, cursor| string(cursor)),
            ".asciz" | ".string" => {
                self.list(cursor, |_, cursor| Ok([string(cursor)?, vec![0]].concat()))
            }
            ".zero" | ".space" | ".skip" => {
                let [count, fill] = self.arguments(cursor)?;
                self.fill(count, &sized(fill.unwrap_or(0), 1, span)?, span)
            }
            ".fill" => {
                let [count, size, fill] = self.arguments(cursor)?;
                let size = check_range("the size", size.unwrap_or(1), 1, 8, span)?;
                self.fill(count, &sized(fill.unwrap_or(0), size as usize, span)?, span)
            }
            ".p2align" | ".p2alignw" | ".p2alignl" | ".align" | ".balign" | ".balignw"
            | ".balignl" => self.align(name, span, cursor),
            _ => return Ok(false),
        }
        .map(|()| true)
    }

    fn list(
        &mut self,
        cursor: &mut Cursor,
        item: impl Fn(&mut Self, &mut Cursor) -> Result<Vec<u8>, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        while !cursor.at_end() {
            let start = cursor.mark();
            self.symbols.here = self.here();
            let bytes = item(self, cursor)?;
            self.reserve(bytes.len(), cursor.span_from(start))?
                .extend(bytes);
            if !cursor.eat(b',') {
                break;
            }
        }
        Ok(())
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
                self.reserve(size, span)?;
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

    fn float(&mut self, cursor: &mut Cursor) -> Result<f64, Diagnostic> {
        match cursor.float() {
            Some(float) => Ok(float),
            None => Ok(expression::constant(cursor, &mut self.symbols)? as f64),
        }
    }

    /// Up to `N` numbers, of which any but the first may be left out.
    fn arguments<const N: usize>(
        &mut self,
        cursor: &mut Cursor,
    ) -> Result<[Option<i64>; N], Diagnostic> {
        let mut arguments = [None; N];
        for (index, argument) in arguments.iter_mut().enumerate() {
            if index == 0 || (cursor.eat(b',') && cursor.peek() != b',') {
                *argument = Some(expression::constant(cursor, &mut self.symbols)?);
            }
        }
        Ok(arguments)
    }

    fn fill(&mut self, count: Option<i64>, pattern: &[u8], span: Span) -> Result<(), Diagnostic> {
        let count = count.unwrap_or_default();
        let count = check_range("the count", count, 0, limits::OUTPUT as u32, span)? as usize;
        self.reserve(count * pattern.len(), span)?
            .extend(pattern.repeat(count));
        Ok(())
    }

    fn align(&mut self, name: &str, span: Span, cursor: &mut Cursor) -> Result<(), Diagnostic> {
        let [amount, fill, most] = self.arguments(cursor)?;
        let amount = amount.unwrap_or_default();
        let alignment = match name.starts_with(".p2") {
            true => 1 << check_range("the power", amount, 0, MOST_ALIGNMENT, span)?,
            false => check_range("the alignment", amount, 0, 1 << MOST_ALIGNMENT, span)?.max(1),
        };
        if !alignment.is_power_of_two() {
            return Err(Diagnostic::new(span, "an alignment must be a power of two"));
        }
        let size = match name.bytes().last() {
            Some(b'w') => 2,
            Some(b'l') => 4,
            _ => 1,
        };
        let pattern = match fill.unwrap_or(0) {
            0 if size == 1 && self.current().kind == SectionKind::Code => {
                assemble_line(self.isa, "s_nop 0")?.bytes().collect()
            }
            fill => sized(fill, size, span)?,
        };
        self.pad(alignment as usize, &pattern, most, span)
    }

    /// Pads to `alignment`, unless that takes more than `most` bytes.
    fn pad(
        &mut self,
        alignment: usize,
        pattern: &[u8],
        most: Option<i64>,
        span: Span,
    ) -> Result<(), Diagnostic> {
        let section = self.current();
        section.alignment = section.alignment.max(alignment as u64);
        let gap = section.bytes.len().next_multiple_of(alignment) - section.bytes.len();
        if most.is_none_or(|most| gap as i64 <= most) {
            let bytes = self.reserve(gap, span)?;
            bytes.resize(bytes.len() + gap % pattern.len(), 0);
            bytes.extend(pattern.repeat(gap / pattern.len()));
        }
        Ok(())
    }
}

fn string(cursor: &mut Cursor) -> Result<Vec<u8>, Diagnostic> {
    let start = cursor.mark();
    literal::unescape(cursor.quoted()?, cursor.span_from(start))
}
