//! The page of the model's rules, each with its evidence.

use anyhow::Result;
use wavetrap::isa::Target;
use wavetrap_spec::facts::{Fact, Facts, MACHINE, TRAP, Value};

use super::Page;
use super::table::{all_targets, by_target, on, table};

fn value(facts: &Facts, value: &Value, target: Target) -> Option<String> {
    let words = |words: Vec<String>| Some(words.join(", ")).filter(|it| !it.is_empty());
    let exists = |path: &&String| {
        facts
            .registers
            .field(path)
            .is_ok_and(|field| field.mask(target as usize).is_some())
    };
    match value {
        Value::Switch(set) => set.contains(target as usize).then(|| "holds".into()),
        Value::Number(numbers) => on(numbers, target).map(ToString::to_string),
        Value::Numbers(lists) => words(on(lists, target)?.iter().map(u32::to_string).collect()),
        Value::Choice(_, names) => on(names, target).cloned(),
        Value::Mask(masks) => on(masks, target).map(|mask| format!("{mask:#x}")),
        Value::Fields(paths) => words(on(paths, target)?.iter().filter(exists).cloned().collect()),
        Value::List(_, names) | Value::Words(names) => words(on(names, target)?.clone()),
    }
}

fn sources(fact: &Fact) -> String {
    let conflict = fact.conflict.as_ref().map(|it| format!("Conflict: {it}"));
    let parts: Vec<_> = fact.source.iter().cloned().chain(conflict).collect();
    parts.join(". ")
}

pub(super) fn pages() -> Result<Vec<Page>> {
    let mut text = String::from(
        "# The model's rules\n\n\
         Each row is a fact that the model assumes, or a rule that a handler must keep. Words such as \"this many\" and\n\
         \"these bits\" refer to the row's value, and bits are given as a mask. Each value is followed by the targets\n\
         that have it, and a row does not apply to a target that it leaves out.\n\n\
         [The hardware model](../model.md#evidence) explains the kinds of evidence and the sources, and\n\
         [the glossary](../glossary.md) explains the terms.\n",
    );
    let lower = |evidence| format!("{evidence:?}").to_lowercase();
    for (title, source) in [("Saving, restoring and chaining", TRAP), ("Waves", MACHINE)] {
        let spec = Facts::load(source)?;
        let rows = spec.facts.iter().map(|fact| {
            [
                fact.doc.clone(),
                by_target(all_targets(), |target| value(&spec, &fact.value, target)),
                lower(fact.evidence),
                sources(fact),
            ]
        });
        text += &format!(
            "\n## {title}\n\n{}",
            table(&["rule", "value", "evidence", "source"], rows)
        );
    }
    Ok(vec![Page {
        name: "rules.md",
        text,
    }])
}
