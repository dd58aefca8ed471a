//! The operands of `s_waitcnt`, `s_waitcnt_depctr` and `s_delay_alu`.

use wavetrap_isa::Target;
use wavetrap_isa::registers::{DELAY_ALU, DEPCTR, Field, Layout, WAITCNT};

use super::{Reader, get, value_names, with};
use crate::Diagnostic;
use crate::print::text::Text;

/// An operand that is written as counts, `name(3)`. One that is left out is all ones.
pub(super) struct Counts {
    layout: &'static Layout,
    prefix: &'static str,
    /// Whether a value with bits in no field is written as a number.
    shows_other_bits: bool,
    /// Whether a count may be given again, which replaces it.
    takes_repeats: bool,
}

pub(super) static COUNTERS: Counts = Counts {
    layout: &WAITCNT,
    prefix: "",
    shows_other_bits: false,
    takes_repeats: true,
};

pub(super) static DEPENDENCIES: Counts = Counts {
    layout: &DEPCTR,
    prefix: "depctr_",
    shows_other_bits: true,
    takes_repeats: false,
};

fn write_name(field: &Field, target: Target, out: &mut Vec<u8>) {
    out.extend(field.name(target).bytes().map(|it| it.to_ascii_lowercase()));
}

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

impl Counts {
    pub(super) fn write(&self, target: Target, packed: u32, out: &mut Vec<u8>) {
        let defined = self.layout.defined_bits(target);
        if self.shows_other_bits && packed & !defined != 0 {
            return out.put_hex(packed);
        }
        let waits_for_nothing = packed & defined == defined;
        let fields = self.layout.fields(target);
        let shown = fields.filter(|it| waits_for_nothing || it.mask(target) & !packed != 0);
        out.put_list(shown, " ", |out, field| {
            out.put(self.prefix);
            write_name(field, target, out);
            out.put("(");
            out.put_decimal(get(field, target, packed) as i32);
            out.put(")");
        });
    }

    pub(super) fn read(&self, reader: &mut Reader) -> Result<u32, Diagnostic> {
        const SATURATING: &str = "_sat";
        let target = reader.target;
        let mut packed = self.layout.defined_bits(target);
        let mut given = 0;
        loop {
            let span = reader.cursor.next_span();
            let saturates = reader.cursor.peek_word().ends_with(SATURATING);
            let suffix = if saturates { SATURATING } else { "" };
            let field = read_name(reader, self.layout, self.prefix, suffix)?;
            if given & field.mask(target) != 0 && !self.takes_repeats {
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
}

pub(super) fn write_delay(target: Target, packed: u32, out: &mut Vec<u8>) {
    let set = DELAY_ALU
        .fields(target)
        .filter(|it| it.mask(target) & packed != 0);
    let name = |field: &Field| field.value_name(target, get(field, target, packed));
    if set.clone().next().is_none() {
        return out.put("0");
    }
    out.put_list(set, " | ", |out, field| {
        write_name(field, target, out);
        out.put("(");
        match name(field) {
            Some(name) => out.put(name),
            None => out.put_decimal(get(field, target, packed) as i32),
        }
        out.put(")");
    });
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
