//! The `format` of a typed buffer instruction.

use wavetrap_isa::Target;
use wavetrap_isa::registers::tbuffer_format::{DFMT, FORMAT, NFMT};
use wavetrap_isa::registers::{Field, TBUFFER_FORMAT};

use super::{Reader, get, value_names, with};
use crate::Diagnostic;
use crate::print::text::Text;

/// The value that text leaves out, part by part.
pub(crate) const DEFAULT_FORMAT: u32 = 1;

fn prefix(field: &Field) -> &'static str {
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

/// Reads the names after `[`.
pub(super) fn read(reader: &mut Reader) -> Result<u32, Diagnostic> {
    let target = reader.target;
    if FORMAT.mask(target) != 0 && !reader.cursor.peek_word().starts_with(prefix(&FORMAT)) {
        return read_parts_as_unified(reader);
    }
    read_parts(reader, target)
}

/// Reads names as `named_as` has them.
fn read_parts(reader: &mut Reader, named_as: Target) -> Result<u32, Diagnostic> {
    let (mut format, mut given) = (DEFAULT_FORMAT, 0);
    loop {
        let left = TBUFFER_FORMAT
            .fields(named_as)
            .filter(|it| it.mask(named_as) & given == 0);
        let (field, value) = reader.name(left.flat_map(|field| {
            let names = value_names(field, named_as);
            names.map(move |(name, value)| (format!("{}{name}", prefix(field)), (field, value)))
        }))?;
        format = with(field, named_as, format, value);
        given |= field.mask(named_as);
        if !reader.cursor.eat(b',') {
            return reader.cursor.expect(b']').map(|()| format);
        }
    }
}

/// Targets with one field for the format also take the two names of the earlier ones.
fn read_parts_as_unified(reader: &mut Reader) -> Result<u32, Diagnostic> {
    let start = reader.cursor.mark();
    let earlier = DFMT.targets().iter().last().unwrap_or(reader.target);
    let parts = read_parts(reader, earlier)?;
    // Zero is the one invalid format under either naming.
    if parts == 0 {
        return Ok(0);
    }
    let name = |field: &Field| field.value_name(earlier, get(field, earlier, parts));
    let name = [name(&DFMT), name(&NFMT)]
        .map(Option::unwrap_or_default)
        .join("_");
    FORMAT.value_named(reader.target, &name).ok_or_else(|| {
        let message = format!("{} has no format `{name}`", reader.target);
        Diagnostic::new(reader.cursor.span_from(start), message)
    })
}
