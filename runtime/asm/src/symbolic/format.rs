//! The `format` of a typed buffer instruction.

use wavetrap_isa::Target;
use wavetrap_isa::internal::text::format::{DEFAULT_FORMAT, prefix};
use wavetrap_isa::internal::text::numbers::{get, value_names};
use wavetrap_isa::registers::tbuffer_format::{DFMT, FORMAT, NFMT};
use wavetrap_isa::registers::{Field, TBUFFER_FORMAT};

use super::{Reader, with};
use crate::Diagnostic;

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
