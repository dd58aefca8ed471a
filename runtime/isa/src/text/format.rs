//! The `format` of a typed buffer instruction.

use alloc::format;
use alloc::vec::Vec;

use super::buffer::Text;
use super::numbers::get;
use crate::registers::tbuffer_format::{DFMT, FORMAT, NFMT};
use crate::registers::{Field, TBUFFER_FORMAT};
use crate::target::Target;

/// The value that text leaves out, part by part.
pub const DEFAULT_FORMAT: u32 = 1;

pub fn prefix(field: &Field) -> &'static str {
    let prefixes = [
        (&DFMT, "BUF_DATA_FORMAT_"),
        (&NFMT, "BUF_NUM_FORMAT_"),
        (&FORMAT, "BUF_FMT_"),
    ];
    let found = prefixes.into_iter().find(|(it, _)| *it == field);
    found.map_or("", |(_, prefix)| prefix)
}

pub(super) fn write(target: Target, format: u32, out: &mut Vec<u8>) {
    let fields = TBUFFER_FORMAT.fields(target);
    let changed = fields.filter(|it| it.mask(target) & (format ^ DEFAULT_FORMAT) != 0);
    let names = changed.map(|field| {
        let name = field.value_name(target, get(field, target, format))?;
        Some(format!("{}{name}", prefix(field)))
    });
    match names.collect::<Option<Vec<_>>>() {
        Some(names) => out.put(&format!("[{}]", names.join(","))),
        None => out.put_decimal(format as i32),
    }
}
