//! The pages of opcodes and of operand selectors.

use std::collections::BTreeMap;

use anyhow::Result;
use wavetrap::isa::{Selector, Target};
use wavetrap_spec::instructions::InstructionSet;

use super::Page;
use super::table::{all_targets, by_target, table};

pub(super) fn pages() -> Result<Vec<Page>> {
    Ok(vec![opcodes(&InstructionSet::load()?), selectors()])
}

fn opcodes(set: &InstructionSet) -> Page {
    let targets = &set.targets;
    let mut formats = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for row in &set.rows {
        formats
            .entry(&row.signature.format)
            .or_default()
            .entry(&row.spelling)
            .or_default()
            .push(row);
    }
    let mut text = String::from(
        "# Opcodes\n\nBy format and generation. A number with targets after it holds only for those.\n",
    );
    let heading: Vec<_> = ["mnemonic"]
        .into_iter()
        .chain(targets.generations.iter().map(String::as_str))
        .collect();
    for (format, mnemonics) in formats {
        let rows = mnemonics.into_iter().map(|(spelling, rows)| {
            let cells = targets.generations.iter().map(|generation| {
                let own = targets
                    .generation(generation)
                    .iter()
                    .map(|index| Target::ALL[index])
                    .collect();
                by_target(own, |target| {
                    rows.iter()
                        .find(|row| row.targets.contains(target as usize))
                        .map(|row| row.op.to_string())
                })
            });
            [spelling.clone()]
                .into_iter()
                .chain(cells)
                .collect::<Vec<_>>()
        });
        text += &format!(
            "\n## {}\n\n{}",
            format.to_uppercase(),
            table(&heading, rows)
        );
    }
    Page {
        name: "opcodes.md",
        text,
    }
}

fn selectors() -> Page {
    let meaning = |number| {
        by_target(all_targets(), |target| {
            Some(Selector::new(target, number).to_string())
        })
    };
    // A run of numbered registers or integers needs only its ends.
    let kind = |number| meaning(number).replace(|it: char| it.is_ascii_digit(), "");
    let is_inside_run = |number: u16| {
        number > 0
            && [number - 1, number + 1]
                .iter()
                .all(|&near| kind(near) == kind(number))
    };
    let shown = (0..Selector::COUNT)
        .filter(|&number| !is_inside_run(number) || (240..256).contains(&number));
    let rows = shown.map(|number| [number.to_string(), meaning(number)]);
    let intro = "What the number in an operand field selects. Numbers that are left out continue the run around them.";
    Page {
        name: "selectors.md",
        text: format!(
            "# Operand selectors\n\n{intro}\n\n{}",
            table(&["number", "meaning"], rows)
        ),
    }
}
