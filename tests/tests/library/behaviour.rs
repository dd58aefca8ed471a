//! What instructions do. The values in `data/behaviour` are worked out from the manuals.
//!
//! A case is `instructions | state before | state after`, under a heading such as
//! `[gfx900 gfx1030 wave64]`, and runs on each of those targets. [`Bench::with_options`] takes the
//! heading's other words. Instructions are parted by ` ; `. The wave starts with zeros, with all
//! lanes active, and keeps subnormal numbers.

use std::collections::BTreeSet;

use wavetrap::isa::{Decoder, Isa};
use wavetrap_spec::instructions::InstructionSet;
use wavetrap_tests::assemble;

use crate::wave_state::Bench;

const FILES: &[&str] = &[
    include_str!("../../data/behaviour/divergence.txt"),
    include_str!("../../data/behaviour/matrices.txt"),
    include_str!("../../data/behaviour/scalar.txt"),
    include_str!("../../data/behaviour/integer.txt"),
    include_str!("../../data/behaviour/float.txt"),
    include_str!("../../data/behaviour/lanes.txt"),
    include_str!("../../data/behaviour/memory.txt"),
    include_str!("../../data/behaviour/buffers.txt"),
    include_str!("../../data/behaviour/float_atomics.txt"),
    include_str!("../../data/behaviour/float_modes.txt"),
    include_str!("../../data/behaviour/out_of_range.txt"),
    include_str!("../../data/behaviour/gfx6.txt"),
    include_str!("../../data/behaviour/gfx1250.txt"),
];

struct Case {
    isa: Isa,
    options: Vec<&'static str>,
    source: &'static str,
    before: &'static str,
    after: &'static str,
}

fn cases() -> Vec<Case> {
    let (mut cases, mut heading) = (Vec::new(), "");
    let lines = FILES.iter().flat_map(|file| file.lines());
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if line.starts_with('[') {
            heading = line.trim_matches(['[', ']']);
            continue;
        }
        let (rest, after) = line.rsplit_once('|').unwrap();
        let (source, before) = rest.rsplit_once('|').unwrap();
        let (targets, options): (Vec<_>, Vec<_>) =
            heading.split(' ').partition(|word| word.starts_with("gfx"));
        assert!(!targets.is_empty(), "no target for {line}");
        for target in targets.iter().map(|name| name.parse().unwrap()) {
            cases.push(Case {
                isa: match options.contains(&"wave64") {
                    true => Isa::wave64(target),
                    false => Isa::new(target),
                },
                options: options.clone(),
                source: source.trim(),
                before,
                after,
            });
        }
    }
    cases
}

impl Case {
    fn code(&self) -> Vec<u8> {
        assemble(self.isa, &(self.source.replace(" ; ", "\n") + "\ns_endpgm"))
    }

    /// What is not as the case says.
    fn mistakes(&self) -> Vec<String> {
        let mut bench = Bench::with_options(self.isa, &self.options);
        for fact in self.before.split_whitespace() {
            bench.establish(fact);
        }
        let fault = bench.run(&self.code());
        let (state, expected_fault) = self.state_and_fault();
        let mut mistakes: Vec<_> = state.filter_map(|fact| bench.refute(fact)).collect();
        let found = fault.map_or("none".into(), |kind| format!("{kind:?}"));
        if !found.starts_with(expected_fault) {
            mistakes.push(format!("the fault is {found}"));
        }
        mistakes
    }

    fn state_and_fault(&self) -> (impl Iterator<Item = &str>, &str) {
        let facts = self.after.split_whitespace();
        let fault = facts.clone().find_map(|fact| fact.strip_prefix("fault="));
        let state = facts.filter(|fact| !fact.starts_with("fault="));
        (state, fault.unwrap_or("none"))
    }
}

#[test]
fn instructions_give_the_manuals_results() {
    let mut failures = Vec::new();
    for case in cases() {
        for mistake in case.mistakes() {
            let (target, source, before) = (case.isa.target(), case.source, case.before);
            failures.push(format!("{target}: {source} |{before}| {mistake}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_behaviour_has_a_case() {
    let mut used = BTreeSet::new();
    for case in cases() {
        let code = case.code();
        let instructions = Decoder::new(case.isa, &code).filter_map(|(_, it)| it.ok());
        let halves = instructions
            .flat_map(|it| [Some(it), it.second()])
            .flatten();
        used.extend(halves.map(|it| it.opcode().name()));
    }
    let rows = InstructionSet::load().unwrap().rows;
    let functions = |only_used: bool| -> BTreeSet<_> {
        let rows = rows
            .iter()
            .filter(|row| !only_used || used.contains(&*row.name));
        rows.filter_map(|row| row.run.as_ref()?.split('<').next())
            .collect()
    };
    let untested: Vec<_> = functions(false)
        .difference(&functions(true))
        .copied()
        .collect();
    assert_eq!(untested, [""; 0]);
}
