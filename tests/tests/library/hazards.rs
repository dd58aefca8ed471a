//! Every row of hazards.yaml fires on its own example, and not once that is mended. The sequences
//! of `data/hazards.txt` test the rows' numbers and limits against the manuals.

use wavetrap::asm::Assembler;
use wavetrap::hazards::{Assumptions, Engine, Given, Rule, Tracker, Violation, ViolationKind};
use wavetrap::isa::{Decoder, Instruction, Isa, Target};
use wavetrap_spec::hazards::{self as spec, Assumption, Hazards};

/// The allocation that the examples are written for.
const ALLOCATION: [Given; 2] = [Given::LastVgpr(7), Given::VccSgprs(14)];

const SEQUENCES: &str = include_str!("../../data/hazards.txt");

fn decoded(isa: Isa, text: &str) -> Option<Vec<Instruction>> {
    let assembly = Assembler::new(isa)
        .assemble(&text.replace(';', "\n"))
        .ok()?;
    let decoder = Decoder::new(isa, assembly.code().unwrap());
    Some(decoder.map(|(_, it)| it.unwrap()).collect())
}

fn violations(engine: &Engine, given: &[Given], code: &[Instruction]) -> Vec<Violation> {
    let mut tracker = Tracker::given(engine, given.iter().copied());
    let places = code.iter().enumerate();
    places
        .flat_map(|(place, it)| tracker.execute(&engine.profile(*it), place))
        .collect()
}

/// A row's example, with an engine that has the row, on one target and wave size.
struct Example {
    isa: Isa,
    engine: Engine,
    code: Vec<Instruction>,
    name: String,
}

impl Example {
    /// One for each target of the row and each wave size in which the text assembles.
    fn all(rule: &spec::Rule) -> Vec<Self> {
        let mut all = Vec::new();
        for (targets, text) in &rule.examples {
            for target in (*targets & rule.targets).iter().map(|at| Target::ALL[at]) {
                let mut assumptions = Assumptions::for_target(target);
                assumptions.flat_to_lds = rule.needs != Some((Assumption::FlatToLds, false));
                let mut sizes = vec![Isa::new(target), Isa::wave64(target)];
                sizes.dedup();
                all.extend(sizes.into_iter().filter_map(|isa| {
                    Some(Self {
                        isa,
                        engine: Engine::new(target, assumptions),
                        code: decoded(isa, text)?,
                        name: rule.name.clone(),
                    })
                }));
            }
        }
        assert!(!all.is_empty(), "{}: it assembles nowhere", rule.name);
        all
    }

    /// The row's violation when `padding` is put before the last instruction.
    fn with(&self, padding: &[Instruction]) -> Option<Violation> {
        let (last, before) = self.code.split_last().unwrap();
        let code = [before, padding, &[*last]].concat();
        let mut found = violations(&self.engine, &ALLOCATION, &code).into_iter();
        found.find(|it| it.rule.name == self.name)
    }

    /// Checks that it fires and that the least mending ends that. Says whether there is any.
    fn is_mended(&self) -> bool {
        let place = format!("{} on {:?}", self.name, self.isa);
        let violation = self.with(&[]).expect(&place);
        assert_eq!(violation.consumer, self.code.len() - 1, "{place}");
        if let ViolationKind::TooClose { missing, .. } = violation.kind {
            let nops = vec![decoded(self.isa, "s_nop 0").unwrap()[0]; missing.into()];
            assert!(self.with(&nops[1..]).is_some(), "{place}");
            assert_eq!(self.with(&nops), None, "{place}");
        }
        let mut padding = Vec::new();
        while let Some(violation) = self.with(&padding) {
            let Some(mend) = violation.mend(self.isa) else {
                return false;
            };
            padding.push(mend);
            assert!(padding.len() <= 4, "{place}: {padding:?}");
        }
        true
    }
}

fn has_written_near_miss(name: &str) -> bool {
    SEQUENCES.contains(&format!(" not:{name} "))
}

#[test]
fn each_hazard_fires_on_its_example_and_not_on_a_near_miss() {
    let spec = Hazards::load().unwrap();
    assert_eq!(spec.hazards.len(), Rule::hazards().count());
    for hazard in &spec.hazards {
        let (name, examples) = (&hazard.rule.name, Example::all(&hazard.rule));
        let needs_wave64 = format!("{:?}", hazard.steps).contains("Wave64");
        let applies = |it: &&Example| !needs_wave64 || it.isa == Isa::wave64(it.isa.target());
        let mended: Vec<_> = (examples.iter().filter(applies))
            .map(Example::is_mended)
            .collect();
        assert!(!mended.is_empty(), "{name}");
        assert!(
            !mended.contains(&false) || has_written_near_miss(name),
            "{name} has no mend; write a near miss in hazards.txt"
        );
    }
}

#[test]
fn each_counter_row_counts_its_example_and_a_wait_covers_it() {
    let spec = Hazards::load().unwrap();
    for event in &spec.events {
        for example in Example::all(&event.rule) {
            let (name, target) = (&example.name, example.isa.target() as usize);
            let counter = event.counter.iter().find(|(on, _)| on.contains(target));
            let is_ordered = event.order.iter().any(|(on, _)| on.contains(target));
            let expected = (counter.unwrap().1.as_str(), is_ordered);
            let profile = example.engine.profile(example.code[0]);
            let mut counters = profile.counters().map(|(it, order)| (it.name(), order));
            assert!(counters.any(|it| it == expected), "{name}");
            match example.code.len() {
                // Nothing waits for a store by itself. It shows in what a count proves of others.
                1 => assert!(SEQUENCES.contains(&format!("[{name}]")), "{name}"),
                _ => assert!(example.is_mended(), "{name}"),
            }
        }
    }
}

/// What is wrong with a line of hazards.txt.
fn mismatch(line: &str) -> Option<String> {
    let (heading, text) = line.split_once(" = ").unwrap();
    let (target, words) = heading.split_once(' ').unwrap();
    let words: Vec<_> = words.split_whitespace().collect();
    let target: Target = target.parse().unwrap();
    let isa = match words.contains(&"wave64") {
        true => Isa::wave64(target),
        false => Isa::new(target),
    };
    let mut assumptions = Assumptions::for_target(target);
    assumptions.flat_to_lds = !words.contains(&"flat-is-global");
    assumptions.strict = !words.contains(&"lenient");
    assumptions.xnack &= !words.contains(&"no-xnack");
    let mut given = ALLOCATION.to_vec();
    given.extend(words.contains(&"called").then_some(Given::UnknownCode));
    given.extend(words.contains(&"expert").then_some(Given::ExpertScheduling));
    let Some(code) = decoded(isa, text) else {
        return Some(format!("it does not assemble: {line}"));
    };
    let found = violations(&Engine::new(target, assumptions), &given, &code);
    let found: Vec<_> = found.iter().map(|it| it.rule.name).collect();
    let expected: Vec<_> = (words.iter().filter_map(|it| it.strip_prefix("is:"))).collect();
    for name in words.iter().filter_map(|it| it.strip_prefix("not:")) {
        let mut rules = Rule::hazards().chain(Rule::counted());
        assert!(rules.any(|it| it.name == name), "{line}");
    }
    (found != expected).then(|| format!("{found:?}: {line}"))
}

#[test]
fn written_sequences_break_exactly_the_rules_that_they_name() {
    let lines = SEQUENCES.lines();
    let lines = lines.filter(|it| !it.is_empty() && !it.starts_with('#'));
    let mismatches: Vec<_> = lines.filter_map(mismatch).collect();
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}
