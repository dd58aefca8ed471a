//! The operands of `s_waitcnt`, `s_waitcnt_depctr` and `s_delay_alu`.

use wavetrap_isa::internal::text::numbers::value_names;
use wavetrap_isa::internal::text::waits::Counts;
use wavetrap_isa::registers::{DELAY_ALU, Field, Layout};

use super::{Reader, with};
use crate::Diagnostic;

/// Takes `name(`, where the name is a prefix and a field's in lower case.
fn read_name(
    reader: &mut Reader,
    layout: &Layout,
    prefix: &str,
    suffix: &str,
) -> Result<&'static Field, Diagnostic> {
    let (target, word) = (reader.target, reader.cursor.peek_word());
    let name = word
        .strip_prefix(prefix)
        .and_then(|it| it.strip_suffix(suffix));
    let Some(field) = name.and_then(|name| layout.field(target, name)) else {
        let names = layout
            .fields(target)
            .map(|it| it.name(target).to_ascii_lowercase());
        return Err(reader.unknown_name(names.map(|name| format!("{prefix}{name}"))));
    };
    reader.cursor.advance(word.len());
    reader.cursor.expect(b'(')?;
    Ok(field)
}

pub(super) fn read_counts(reader: &mut Reader, counts: &Counts) -> Result<u32, Diagnostic> {
    const SATURATING: &str = "_sat";
    let target = reader.target;
    let mut packed = counts.layout.defined_bits(target);
    let mut given = 0;
    loop {
        let span = reader.cursor.next_span();
        let saturates = reader.cursor.peek_word().ends_with(SATURATING);
        let suffix = if saturates { SATURATING } else { "" };
        let field = read_name(reader, counts.layout, counts.prefix, suffix)?;
        if given & field.mask(target) != 0 && !counts.takes_repeats {
            return Err(Diagnostic::new(span, "this count is given twice"));
        }
        given |= field.mask(target);
        if saturates {
            let count = reader.bounded("the count", 0, u32::MAX)?;
            packed = with(field, target, packed, count.min(field.max(target)));
        } else {
            packed = reader.field(field, packed)?;
        }
        reader.cursor.expect(b')')?;
        let joined = reader.cursor.eat(b'&') || reader.cursor.eat(b',');
        if !joined && reader.cursor.at_end() {
            return Ok(packed);
        }
    }
}

pub(super) fn read_delay(reader: &mut Reader) -> Result<u32, Diagnostic> {
    let target = reader.target;
    let mut packed = 0;
    loop {
        let field = read_name(reader, &DELAY_ALU, "", "")?;
        let value = reader.name(value_names(field, target))?;
        packed = with(field, target, packed, value);
        reader.cursor.expect(b')')?;
        if !reader.cursor.eat(b'|') {
            return Ok(packed);
        }
    }
}
