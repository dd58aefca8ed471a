//! The operands of `s_waitcnt`, `s_waitcnt_depctr` and `s_delay_alu`.

use alloc::vec::Vec;

use super::buffer::Text;
use super::numbers::get;
use crate::registers::{DELAY_ALU, DEPCTR, Field, Layout, WAITCNT};
use crate::target::Target;

/// An operand that is written as counts, `name(3)`. One that is left out is all ones.
pub struct Counts {
    pub layout: &'static Layout,
    pub prefix: &'static str,
    /// Whether a value with bits in no field is written as a number.
    shows_other_bits: bool,
    /// Whether a count may be given again, which replaces it.
    pub takes_repeats: bool,
}

pub static COUNTERS: Counts = Counts {
    layout: &WAITCNT,
    prefix: "",
    shows_other_bits: false,
    takes_repeats: true,
};

pub static DEPENDENCIES: Counts = Counts {
    layout: &DEPCTR,
    prefix: "depctr_",
    shows_other_bits: true,
    takes_repeats: false,
};

fn write_name(field: &Field, target: Target, out: &mut Vec<u8>) {
    out.extend(field.name(target).bytes().map(|it| it.to_ascii_lowercase()));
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
