//! The directives that pad and fill, and sizes that depend on later labels.

use std::mem;

use wavetrap_object::write::SectionFlags;

use super::data::sized;
use super::resolve::{Fault, Resolved};
use super::{Pass, Source};
use crate::cursor::Cursor;
use crate::expression::{self, Bar};
use crate::scope::Value;
use crate::symbolic::check_range;
use crate::{Diagnostic, Span, assemble_line, limits};

/// The largest alignment is two to this power.
const MOST_ALIGNMENT: u32 = 31;

/// The values that decide a size before they are known. Each is taken to be what it came to in
/// the last pass, and the source is read again until none changes.
#[derive(Default)]
pub(super) struct Guesses {
    last: Vec<i64>,
    asked: Vec<Guess>,
    passes: usize,
}

impl Guesses {
    pub(super) fn start_pass(&mut self) {
        self.asked.clear();
    }
}

struct Guess {
    value: Value,
    /// The section whose addresses count as numbers, from its start.
    section: Option<usize>,
    span: Span,
}

pub(super) fn alignment_as_power(power: i64, span: Span) -> Result<u64, Diagnostic> {
    Ok(1 << check_range("the power", power, 0, MOST_ALIGNMENT, span)?)
}

pub(super) fn alignment_in_bytes(bytes: i64, span: Span) -> Result<u64, Diagnostic> {
    let alignment = check_range("the alignment", bytes, 0, 1 << MOST_ALIGNMENT, span)?.max(1);
    match alignment.is_power_of_two() {
        true => Ok(alignment.into()),
        false => Err(Diagnostic::new(span, "an alignment must be a power of two")),
    }
}

/// The bytes of an item, by the letter that ends a directive such as `.balignw` or `.ds.l`.
fn size_by_suffix(directive: &str, plain: usize) -> usize {
    match directive.as_bytes() {
        [.., b'.', b'b'] => 1,
        [.., b'w'] => 2,
        [.., b'l'] => 4,
        _ => plain,
    }
}

impl Pass<'_> {
    /// Handles a directive of this kind, and says whether it was one.
    pub(super) fn layout(
        &mut self,
        name: &str,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<bool, Diagnostic> {
        match name {
            ".zero" | ".space" | ".skip" => self.space(1, span, cursor, source)?,
            ".ds" | ".ds.b" | ".ds.w" | ".ds.l" | ".dcb" | ".dcb.b" | ".dcb.w" | ".dcb.l" => {
                self.space(size_by_suffix(name, 2), span, cursor, source)?;
            }
            ".fill" => self.fill_directive(span, cursor, source)?,
            ".org" => {
                let place = expression::value(cursor, &mut self.symbols, Bar::Or)?;
                let [fill] = self.further_numbers(cursor)?;
                self.move_to(place, fill.unwrap_or(0), span, source)?;
            }
            ".p2align" | ".p2alignw" | ".p2alignl" | ".align" | ".balign" | ".balignw"
            | ".balignl" => self.align(name, span, cursor)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Up to `N` numbers, each after a comma. Any may be left out.
    pub(super) fn further_numbers<const N: usize>(
        &mut self,
        cursor: &mut Cursor,
    ) -> Result<[Option<i64>; N], Diagnostic> {
        let mut numbers = [None; N];
        for number in &mut numbers {
            if cursor.eat(b',') && cursor.peek() != b',' {
                *number = Some(expression::constant(cursor, &mut self.symbols)?);
            }
        }
        Ok(numbers)
    }

    fn count(&mut self, cursor: &mut Cursor, source: &Source) -> Result<i64, Diagnostic> {
        let start = cursor.mark();
        let count = expression::value(cursor, &mut self.symbols, Bar::Or)?;
        Ok(self.sizing_number(count, source.locate(cursor.span_from(start))))
    }

    fn space(
        &mut self,
        size: usize,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        let count = self.count(cursor, source)?;
        let [fill] = self.further_numbers(cursor)?;
        self.fill(count, &sized(fill.unwrap_or(0), size, span)?, span)
    }

    /// Handles `.fill count, size, value`, whose value has at most 32 bits whatever the size.
    fn fill_directive(
        &mut self,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        let count = self.count(cursor, source)?;
        let [size, value] = self.further_numbers(cursor)?;
        let size = check_range("the size", size.unwrap_or(1), 0, 8, span)? as usize;
        let mut value = value.unwrap_or(0);
        if size > 4 && u32::try_from(value).is_err() {
            self.warn(source, span, "`.fill` keeps only the value's low 32 bits");
            value &= 0xffff_ffff;
        }
        if count < 0 {
            self.warn(source, span, "the count is negative, so this adds nothing");
        }
        match size {
            0 => Ok(()),
            _ => self.fill(count.max(0), &sized(value, size, span)?, span),
        }
    }

    pub(super) fn fill(
        &mut self,
        count: i64,
        pattern: &[u8],
        span: Span,
    ) -> Result<(), Diagnostic> {
        let count = check_range("the count", count, 0, limits::OUTPUT as u32, span)? as usize;
        let size = count.saturating_mul(pattern.len());
        let bytes = self.reserve(size, span)?;
        bytes.reserve(size);
        match pattern {
            &[byte] => bytes.resize(bytes.len() + size, byte),
            _ => (0..count).for_each(|_| bytes.extend_from_slice(pattern)),
        }
        Ok(())
    }

    /// Handles `.org`, and an assignment to `.`.
    pub(super) fn move_to(
        &mut self,
        place: Value,
        fill: i64,
        span: Span,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        let now = self.here().offset as i64;
        let guess = Guess {
            value: place,
            section: Some(self.section),
            span: source.locate(span),
        };
        let offset = self.known_or_guessed(guess).unwrap_or(now);
        if offset < now {
            let message = format!("this moves back from offset {now} to {offset}");
            return Err(Diagnostic::new(span, message));
        }
        self.fill(offset - now, &sized(fill, 1, span)?, span)
    }

    fn align(&mut self, name: &str, span: Span, cursor: &mut Cursor) -> Result<(), Diagnostic> {
        let amount = expression::constant(cursor, &mut self.symbols)?;
        let [fill, most] = self.further_numbers(cursor)?;
        let alignment = match name.starts_with(".p2") {
            true => alignment_as_power(amount, span)?,
            false => alignment_in_bytes(amount, span)?,
        };
        let pattern = match fill {
            None if self.current().flags.contains(SectionFlags::EXECUTE) => {
                assemble_line(self.isa, "s_nop 0")?.bytes().collect()
            }
            _ => sized(fill.unwrap_or(0), size_by_suffix(name, 1), span)?,
        };
        self.pad(alignment, &pattern, most, span)
    }

    /// Pads to `alignment`, unless that takes more than `most` bytes.
    pub(super) fn pad(
        &mut self,
        alignment: u64,
        pattern: &[u8],
        most: Option<i64>,
        span: Span,
    ) -> Result<(), Diagnostic> {
        let section = self.current();
        section.alignment = section.alignment.max(alignment);
        let size = section.bytes.len() as u64;
        let gap = (size.next_multiple_of(alignment) - size) as i64;
        if most.is_some_and(|most| gap > most) {
            return Ok(());
        }
        let unit = pattern.len() as i64;
        self.fill(gap % unit, &[0], span)?;
        self.fill(gap / unit, pattern, span)
    }

    /// A number that decides how many bytes a directive adds. `origin` is its place in the files.
    pub(super) fn sizing_number(&mut self, value: Value, origin: Span) -> i64 {
        let guess = Guess {
            value,
            section: None,
            span: origin,
        };
        self.known_or_guessed(guess).unwrap_or(0)
    }

    /// `None` if it is not known yet and there has been no pass to guess from.
    fn known_or_guessed(&mut self, guess: Guess) -> Option<i64> {
        let resolved = self.symbols.glance_at(guess.value);
        if let Some(known) = resolved.and_then(|it| self.number_for(&guess, it).ok()) {
            return Some(known);
        }
        let last = self.guesses.last.get(self.guesses.asked.len()).copied();
        self.guesses.asked.push(guess);
        last
    }

    fn number_for(&self, guess: &Guess, value: Resolved) -> Result<i64, Fault> {
        match self.symbols.alias(value) {
            Some((_, place)) if Some(place.section) == guess.section => Ok(place.offset as i64),
            _ => self.symbols.plain(value),
        }
    }

    /// Says whether this pass is the last: its guesses were right, or cannot be put right.
    pub(super) fn check_guesses(&mut self) -> bool {
        let asked = mem::take(&mut self.guesses.asked);
        let mut found = Vec::with_capacity(asked.len());
        for guess in &asked {
            let value = self.symbols.try_resolve(guess.value);
            match value.and_then(|value| self.number_for(guess, value)) {
                Ok(number) => found.push(number),
                Err(fault) => {
                    self.report(self.symbols.explain(fault, guess.span));
                    return true;
                }
            }
        }
        let last = mem::replace(&mut self.guesses.last, found);
        let is_wrong = |index: &usize| last.get(*index) != self.guesses.last.get(*index);
        let Some(wrong) = (0..asked.len()).find(is_wrong) else {
            return true;
        };
        self.guesses.passes += 1;
        if self.guesses.passes < limits::PASSES {
            return false;
        }
        let message = format!("this still changes after {} passes", limits::PASSES);
        let error = Diagnostic::new(asked[wrong].span, message);
        self.report(error.with_help("a size should not depend on a distance that includes it"));
        true
    }
}
