//! The bits of register fields, beside Linux's register headers.

use std::collections::HashMap;

use anyhow::Result;
use wavetrap::isa::Target;
use wavetrap::isa::registers::Layout;

use super::tally::Tally;
use crate::oracle;

const HEADERS: &[(Target, &str)] = &[
    (Target::Gfx600, "gca/gfx_6_0"),
    (Target::Gfx700, "gca/gfx_7_2"),
    (Target::Gfx803, "gca/gfx_8_0"),
    (Target::Gfx900, "gc/gc_9_0"),
    (Target::Gfx90a, "gc/gc_9_4_2"),
    (Target::Gfx942, "gc/gc_9_4_3"),
    (Target::Gfx1010, "gc/gc_10_1_0"),
    (Target::Gfx1030, "gc/gc_10_3_0"),
    (Target::Gfx1100, "gc/gc_11_0_0"),
    (Target::Gfx1151, "gc/gc_11_5_0"),
    (Target::Gfx1200, "gc/gc_12_0_0"),
    (Target::Gfx1250, "gc/gc_12_1_0"),
];

pub(super) fn run() -> Result<()> {
    let mut tally = Tally::default();
    for &(target, header) in HEADERS {
        // Debian's stable kernel is older than this processor.
        let tree = match target {
            Target::Gfx1250 => oracle::newest_linux()?.join("drivers/gpu/drm/amd"),
            _ => oracle::linux_amd()?,
        };
        let text =
            std::fs::read_to_string(tree.join(format!("include/asic_reg/{header}_sh_mask.h")))?;
        let masks: HashMap<_, _> = text.lines().filter_map(mask_of).collect();
        for layout in Layout::on(target) {
            let names = layout
                .aliases()
                .iter()
                .copied()
                .chain([layout.name()])
                .flat_map(|name| [name.into(), format!("SQ_WAVE_{name}")]);
            for (register, field) in names.flat_map(|name: String| {
                layout
                    .fields(target)
                    .map(move |field| (name.clone(), field))
            }) {
                let name = format!("{register}__{}", field.name(target));
                let Some(&theirs) = masks.get(name.as_str()) else {
                    continue;
                };
                tally.compared += 1;
                if theirs != field.mask(target) {
                    tally.fault(format!("{name} on {target}"), || {
                        format!("{:#x}, and Linux {theirs:#x}", field.mask(target))
                    });
                }
            }
        }
    }
    tally.finish("register fields")
}

fn mask_of(line: &str) -> Option<(&str, u32)> {
    let (name, value) = line
        .strip_prefix("#define ")?
        .split_once(char::is_whitespace)?;
    let digits = value.trim().strip_prefix("0x")?.trim_end_matches('L');
    Some((
        name.strip_suffix("_MASK")?,
        u32::from_str_radix(digits, 16).ok()?,
    ))
}
