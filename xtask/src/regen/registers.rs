//! The page of registers and their fields.

use anyhow::Result;
use wavetrap::isa::registers::{Layout, bit_ranges};

use super::Page;
use super::table::{by_target, table};

pub(super) fn pages() -> Result<Vec<Page>> {
    let mut text =
        String::from("# Registers\n\n`wavetrap reg` explains a value of any of these.\n");
    for layout in Layout::all() {
        let on = layout.targets();
        text += &format!("\n## {}\n\n{} On {on}.", layout.name(), layout.doc());
        let id = by_target(on, |target| Some(layout.hwreg(target)?.to_string()));
        let address = by_target(on, |target| Some(format!("{:#x}", layout.address(target)?)));
        for (label, value) in [("Hwreg", id), ("Address", address)]
            .into_iter()
            .filter(|(_, value)| !value.is_empty())
        {
            text += &format!(" {label} {value}.");
        }
        let mut fields = Vec::new();
        for field in on.iter().flat_map(|target| layout.fields(target)) {
            if !fields.contains(&field) {
                fields.push(field);
            }
        }
        let rows = fields.into_iter().map(|field| {
            let name = by_target(field.targets(), |target| Some(field.name(target).into()));
            [
                name,
                by_target(on, |target| {
                    (field.mask(target) != 0).then(|| bit_ranges(field.mask(target)).to_string())
                }),
                field.doc().into(),
            ]
        });
        text += &format!("\n\n{}", table(&["field", "bits", "meaning"], rows));
    }
    Ok(vec![Page {
        name: "registers.md",
        text,
    }])
}
