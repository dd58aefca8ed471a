//! Shows a register's value field by field.

use std::io::{self, Write};

use serde_json::{Map, Value};
use wavetrap::isa::Isa;
use wavetrap::isa::registers::{Field, Layout, bit_ranges};

use crate::output::DIM;

/// What a field's value stands for, if that is more than its number.
pub(crate) fn meaning(field: &Field, isa: Isa, register: u32) -> Option<String> {
    let name = field
        .value_name(isa.target(), field.get(isa.target(), register)?)
        .map(String::from);
    name.or_else(|| Some(format!("{} {}", field.count(isa, register)?, field.unit()?)))
}

/// The fields' values by name.
pub(crate) fn values(layout: &Layout, isa: Isa, register: u32) -> Map<String, Value> {
    let target = isa.target();
    layout
        .fields(target)
        .map(|field| {
            (
                field.name(target).into(),
                field.get(target, register).into(),
            )
        })
        .collect()
}

/// Writes a line for each field that `is_shown` takes with its value, and one for any bits in no field.
pub(crate) fn write(
    out: &mut impl Write,
    indent: &str,
    layout: &Layout,
    isa: Isa,
    register: u32,
    is_shown: impl Fn(&Field, u32) -> bool,
) -> io::Result<()> {
    let target = isa.target();
    let fields = layout
        .fields(target)
        .filter_map(|field| Some((field, field.get(target, register)?)));
    let fields: Vec<_> = fields
        .filter(|&(field, value)| is_shown(field, value))
        .collect();
    let width = fields
        .iter()
        .map(|(field, _)| field.name(target).len())
        .max()
        .unwrap_or(0);
    for (field, value) in fields {
        let number = if value > 9 {
            format!("{value:#x}")
        } else {
            value.to_string()
        };
        let shown = meaning(field, isa, register)
            .map_or(number.clone(), |meaning| format!("{number} = {meaning}"));
        writeln!(
            out,
            "{indent}{:>5}  {:width$}  {shown:18}  {DIM}{}{DIM:#}",
            bit_ranges(field.mask(target)).to_string(),
            field.name(target),
            field.doc()
        )?;
    }
    match register & !layout.defined_bits(target) {
        0 => Ok(()),
        reserved => writeln!(
            out,
            "{indent}reserved bits are set: {}",
            bit_ranges(reserved)
        ),
    }
}
