//! The page of what the interpreter runs.

use anyhow::Result;
use wavetrap::isa::{Opcode, Target};
use wavetrap::machine::Support::{self, Approximate, Exact, Graphics, Unsupported};

use super::Page;
use super::table::table;

pub(super) fn pages() -> Result<Vec<Page>> {
    let counts = Target::PRINCIPAL.iter().map(|&target| {
        let count = |support| {
            Opcode::ALL
                .iter()
                .filter(|&&opcode| Support::of(opcode, target) == Some(support))
                .count()
        };
        let [exact, approximate, unsupported, graphics] =
            [Exact, Approximate, Unsupported, Graphics].map(count);
        let share = format!(
            "{:.1}%",
            100.0 * (exact + approximate) as f64 / (exact + approximate + unsupported) as f64
        );
        [
            target.to_string(),
            exact.to_string(),
            approximate.to_string(),
            unsupported.to_string(),
            graphics.to_string(),
            share,
        ]
    });
    let heading = [
        "target",
        "exact",
        "approximate",
        "unsupported",
        "graphics",
        "compute instructions that run",
    ];
    let mut text = format!(
        "# What the interpreter runs\n\n{}\nEvery instruction that is not listed below follows the manuals to the bit.\n",
        table(&heading, counts)
    );
    for (support, title, meaning) in [
        (
            Approximate,
            "Approximate",
            "Hardware's last bits are not documented, and may differ. A run says when it has used one.",
        ),
        (
            Unsupported,
            "Unsupported",
            "Running one is a fault that names it. So is any instruction with `gds`, `tfe` or `src_lds_direct`.",
        ),
        (Graphics, "Graphics only", "Running one is a fault too."),
    ] {
        let opcodes = Opcode::ALL.iter().filter(|&&opcode| {
            Target::ALL
                .iter()
                .any(|&target| Support::of(opcode, target) == Some(support))
        });
        let names: Vec<_> = opcodes
            .map(|opcode| format!("`{}`", opcode.name()))
            .collect();
        let lines: Vec<_> = names.chunks(4).map(|line| line.join(", ")).collect();
        text += &format!("\n## {title}\n\n{meaning}\n\n{}\n", lines.join(",\n"));
    }
    Ok(vec![Page {
        name: "behaviour.md",
        text,
    }])
}
