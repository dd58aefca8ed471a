//! The page of hazards and wait counters.

use anyhow::Result;
use wavetrap::isa::{Target, TargetSet};
use wavetrap_spec::hazards::{Event, Hazard, Hazards, Rule};

use super::Page;
use super::table::{all_targets, by_target, on, table};

const INTRODUCTION: &str = "\
# Hazards and waits

Hardware leaves these rules to software. `wavetrap check` and `wavetrap::hazards` apply them. A source such as \"RDNA4 5.7\" is a
section of AMD's manual for that generation. A rule marked \"caution\" is in no manual, and rests on what compilers do.

Each instruction is one wait state, and `s_nop N` is N + 1. Four numbers are for matrix products of 2, 4, 8 and 16 passes.
";

fn targets(rule: &Rule) -> TargetSet {
    let all = all_targets().iter();
    all.filter(|&it| rule.targets.contains(it as usize))
        .collect()
}

fn example(rule: &Rule) -> String {
    String::from_iter(rule.examples.first().map(|(_, text)| format!("`{text}`")))
}

fn source(rule: &Rule) -> String {
    match rule.caution {
        true => format!("{} (caution)", rule.source),
        false => rule.source.clone(),
    }
}

fn wait_states(hazard: &Hazard, target: Target) -> Option<String> {
    let mut windows = hazard.steps.iter().flat_map(|step| &step.window);
    let states = windows.find_map(|window| on(&window.states, target))?;
    Some(match states.iter().all(|it| *it == states[0]) {
        true => states[0].to_string(),
        false => states.map(|it| it.to_string()).join(", "),
    })
}

fn hazard_row(hazard: &Hazard) -> [String; 6] {
    let (rule, own) = (&hazard.rule, targets(&hazard.rule));
    let states = |target| wait_states(hazard, target).filter(|_| own.contains(target));
    [
        rule.name.clone(),
        own.to_string(),
        rule.doc.clone(),
        by_target(own, states),
        example(rule),
        source(rule),
    ]
}

fn event_row(event: &Event) -> [String; 5] {
    let rule = &event.rule;
    [
        rule.name.clone(),
        by_target(all_targets(), |target| on(&event.counter, target).cloned()),
        rule.doc.clone(),
        example(rule),
        source(rule),
    ]
}

pub(super) fn pages() -> Result<Vec<Page>> {
    let spec = Hazards::load()?;
    let hazards = table(
        &[
            "name",
            "targets",
            "rule",
            "wait states",
            "example",
            "source",
        ],
        spec.hazards.iter().map(hazard_row),
    );
    let counters = table(
        &["name", "counter", "rule", "example", "source"],
        spec.events.iter().map(event_row),
    );
    Ok(vec![Page {
        name: "hazards.md",
        text: format!("{INTRODUCTION}\n## Hazards\n\n{hazards}\n## Counters\n\n{counters}"),
    }])
}
