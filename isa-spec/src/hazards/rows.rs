//! The rows of hazards.yaml as they are written, and their reading.

use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};

use super::model::{
    Alternative, Assumption, Event, Fence, Given, Hazard, Mark, Mend, MendOperand, Pattern,
    Relation, Rule, Run, Step, Window,
};
use crate::PerTarget;
use crate::effects::{Reader, check_source, known};
use crate::registers::ByTarget;
use crate::targets::TargetSet;

/// Wait states or instructions: one number, or one for each of 2, 4, 8 and 16 passes.
#[derive(Clone, Copy)]
struct States([u8; 4]);

impl<'de> Deserialize<'de> for States {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = States;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a number of wait states, or a list of four")
            }

            fn visit_u64<E: de::Error>(self, states: u64) -> Result<States, E> {
                Ok(States([u8::try_from(states).map_err(E::custom)?; 4]))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<States, A::Error> {
                Deserialize::deserialize(de::value::SeqAccessDeserializer::new(list)).map(States)
            }
        }

        deserializer.deserialize_any(Either)
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct ViaRow {
    is: String,
    states: PerTarget<States>,
    valus: Option<States>,
    unless: Option<String>,
    same_instruction: bool,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct HazardRow {
    pub(super) name: String,
    on: Option<String>,
    needs: Option<String>,
    given: Option<Given>,
    marks: String,
    first: Option<String>,
    via: Vec<ViaRow>,
    then: String,
    states: PerTarget<States>,
    valus: Option<States>,
    trans: Option<u8>,
    clause: Option<String>,
    unless: Option<String>,
    unless_run: Option<Run>,
    until_done: bool,
    but_for: Option<String>,
    pairs: bool,
    relation: Option<Relation>,
    shortened_by: Option<String>,
    mend: Option<String>,
    caution: bool,
    source: String,
    doc: String,
    example: PerTarget<String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct EventRow {
    pub(super) name: String,
    needs: Option<String>,
    is: Option<String>,
    holds: Option<String>,
    counter: PerTarget<String>,
    order: PerTarget<String>,
    overwrites: Option<String>,
    also_done_by: Option<String>,
    source: String,
    doc: String,
    example: PerTarget<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FenceRow {
    pub(super) is: String,
    after: String,
}

pub(super) fn by_target<T, U>(
    reader: &Reader,
    values: &PerTarget<T>,
    read: impl Fn(&T) -> Result<U, String>,
) -> Result<ByTarget<U>, String> {
    let values = values.resolve(reader.targets())?.into_iter();
    values.map(|(set, it)| Ok((set, read(it)?))).collect()
}

fn union<T>(values: &ByTarget<T>) -> TargetSet {
    (values.iter()).fold(TargetSet::EMPTY, |all, (set, _)| all | *set)
}

fn pattern(reader: &Reader, text: Option<&str>) -> Result<Pattern, String> {
    let alternatives = text.into_iter().flat_map(|text| text.split('|'));
    alternatives.map(|it| alternative(reader, it)).collect()
}

fn alternative(reader: &Reader, text: &str) -> Result<Alternative, String> {
    if text.trim().is_empty() {
        return Err("a condition or one of its alternatives is empty".to_owned());
    }
    let mut marks = Vec::new();
    for term in text
        .split_whitespace()
        .filter_map(|it| it.strip_prefix('@'))
    {
        let (names, files) = term.split_once(':').unwrap_or((term, ""));
        for name in names.split(',') {
            marks.push(match reader.file(name) {
                _ if name == "hwreg" => Mark::Hwreg,
                Ok(file) => Mark::File(file),
                Err(_) => Mark::Selection(reader.selection(name, files)?),
            });
        }
    }
    let terms = text.split_whitespace().filter(|it| !it.starts_with('@'));
    let condition = reader.conjunction(terms)?;
    Ok(Alternative { condition, marks })
}

pub(super) fn mend(reader: &Reader, text: &str) -> Result<Mend, String> {
    let operand = |word: &str| match word {
        "null" => Ok(MendOperand::Register(reader.file("null")?)),
        "v0" => Ok(MendOperand::Register(reader.file("vgpr")?)),
        _ => match word.parse() {
            Ok(number) => Ok(MendOperand::Number(number)),
            Err(_) => {
                (reader.registers.field(word)).map(|it| MendOperand::Cleared(it.clone().into()))
            }
        },
    };
    let mut words = text.split_whitespace();
    Ok(Mend {
        opcode: reader.opcode(words.next().unwrap_or(text))?,
        operands: words.map(operand).collect::<Result<_, _>>()?,
    })
}

fn needs(text: Option<&str>) -> Result<Option<(Assumption, bool)>, String> {
    let Some(text) = text else { return Ok(None) };
    let name = text.trim_start_matches('!');
    let assumption = match known(
        "assumption",
        name,
        ["xnack", "flat_to_lds", "strict"].into_iter(),
    )?
    .as_str()
    {
        "strict" => Assumption::Strict,
        "xnack" => Assumption::Xnack,
        _ => Assumption::FlatToLds,
    };
    Ok(Some((assumption, name == text)))
}

fn check(rule: Rule) -> Result<Rule, String> {
    check_source(&rule.source)?;
    if rule.doc.is_empty() || rule.examples.is_empty() {
        return Err("it needs a `doc`, for findings, and an `example`, for tests".to_owned());
    }
    if rule.targets.is_empty() {
        return Err("it applies to no target; give `on`, or values by target".to_owned());
    }
    Ok(rule)
}

impl Window {
    fn if_any(self) -> Option<Self> {
        let has_count = self.valus.is_some() || self.trans.is_some();
        (has_count || !self.states.is_empty() || self.clause.is_some()).then_some(self)
    }
}

impl HazardRow {
    pub(super) fn read(&self, reader: &Reader) -> Result<Hazard, String> {
        let quantity = |text: &Option<String>| text.as_deref().map(|it| reader.quantity(it));
        let window = Window {
            states: by_target(reader, &self.states, |it| Ok(it.0))?,
            valus: self.valus.map(|it| it.0),
            trans: self.trans,
            clause: quantity(&self.clause).transpose()?,
        };
        let targets = match &self.on {
            None => union(&window.states),
            Some(on) if window.states.is_empty() => reader.targets().set(on)?,
            Some(_) => return Err("`states` names its targets; leave `on` out".to_owned()),
        };
        let hazard = Hazard {
            rule: check(Rule {
                name: self.name.clone(),
                doc: self.doc.clone(),
                source: self.source.clone(),
                caution: self.caution,
                targets,
                needs: needs(self.needs.as_deref())?,
                examples: by_target(reader, &self.example, |it| Ok(it.clone()))?,
            })?,
            given: self.given,
            marks: reader.file_ranges(&self.marks)?,
            steps: self.steps(reader, window)?,
            then: pattern(reader, Some(&self.then))?,
            pairs: self.pairs,
            unless_run: self.unless_run.clone(),
            until_done: self.until_done,
            but_for: (self.but_for.as_deref().map(|it| reader.counter(it))).transpose()?,
            relation: self.relation,
            shortened_by: quantity(&self.shortened_by).transpose()?,
            mend: self
                .mend
                .as_deref()
                .map(|it| mend(reader, it))
                .transpose()?,
        };
        if let Some(run) = &self.unless_run {
            reader.opcode(&run.of)?;
        }
        if hazard.marks.is_empty() == (self.given == Some(Given::UnknownCode)) {
            return Err("`marks` and `given: unknown_code` go together".to_owned());
        }
        Ok(hazard)
    }

    fn steps(&self, reader: &Reader, window: Window) -> Result<Vec<Step>, String> {
        let window = window.if_any();
        if self.first.is_none() && self.given.is_none() {
            return match window.is_none() && self.via.is_empty() && self.unless.is_none() {
                true => Ok(Vec::new()),
                false => Err("it has steps or distances, and no `first`".to_owned()),
            };
        }
        let mut steps = vec![Step {
            pattern: pattern(reader, self.first.as_deref())?,
            window,
            unless: pattern(reader, self.unless.as_deref())?,
            same_instruction: false,
        }];
        for via in &self.via {
            let window = Window {
                states: by_target(reader, &via.states, |it| Ok(it.0))?,
                valus: via.valus.map(|it| it.0),
                ..Window::default()
            };
            steps.push(Step {
                pattern: pattern(reader, Some(&via.is))?,
                window: window.if_any(),
                unless: pattern(reader, via.unless.as_deref().or(self.unless.as_deref()))?,
                same_instruction: via.same_instruction,
            });
        }
        Ok(steps)
    }
}

impl EventRow {
    pub(super) fn read(&self, reader: &Reader) -> Result<Event, String> {
        if self.is.is_some() == self.holds.is_some() {
            return Err("it needs either `is` or `holds`".to_owned());
        }
        let counter = by_target(reader, &self.counter, |name| reader.counter(name))?;
        for (targets, name) in &counter {
            let mut counters = reader.registers.counters.iter();
            if !counters.any(|it| it.name == *name && union(&it.limit).covers(*targets)) {
                let targets = reader.targets().describe(*targets);
                return Err(format!("not all of {targets} have the counter `{name}`"));
            }
        }
        let overwrites = self
            .overwrites
            .as_deref()
            .map(|it| reader.targets().set(it));
        Ok(Event {
            rule: check(Rule {
                name: self.name.clone(),
                doc: self.doc.clone(),
                source: self.source.clone(),
                caution: false,
                targets: union(&counter),
                needs: needs(self.needs.as_deref())?,
                examples: by_target(reader, &self.example, |it| Ok(it.clone()))?,
            })?,
            pattern: pattern(reader, self.is.as_deref().or(self.holds.as_deref()))?,
            holds: self.holds.is_some(),
            counter,
            order: by_target(reader, &self.order, |it| Ok(it.clone()))?,
            overwrites: overwrites.transpose()?.unwrap_or(TargetSet::EMPTY),
            also_done_by: pattern(reader, self.also_done_by.as_deref())?,
        })
    }
}

impl FenceRow {
    pub(super) fn read(&self, reader: &Reader, events: &[EventRow]) -> Result<Fence, String> {
        let names = || events.iter().map(|it| it.name.as_str());
        let after: Vec<_> = self.after.split_whitespace().collect();
        for name in &after {
            known("row of `counters`", name, names().chain(["results"]))?;
        }
        let places = names().enumerate().filter(|(_, name)| after.contains(name));
        Ok(Fence {
            condition: reader.condition(&self.is)?,
            events: places.map(|(place, _)| place).collect(),
            results: after.contains(&"results"),
        })
    }
}
