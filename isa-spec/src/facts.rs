//! Plain facts that differ between targets: `machine.yaml` and `trap.yaml`.

use serde::Deserialize;

use crate::registers::{ByTarget, Registers};
use crate::targets::{TargetSet, Targets};
use crate::{BitRange, Files, PerTarget, Problems};

/// How waves work.
pub const MACHINE: &str = "machine.yaml";

/// What the driver, the hardware and a trap handler expect of each other.
pub const TRAP: &str = "trap.yaml";

/// What a fact is on the targets that have it.
#[derive(Clone, Debug)]
pub enum Value {
    /// It holds or it does not.
    Switch(TargetSet),
    /// A number, which is zero elsewhere.
    Number(ByTarget<u32>),
    /// Some bits of a word, as a mask.
    Mask(ByTarget<u32>),
    /// Fields of hwregs, as `REGISTER.FIELD`.
    Fields(ByTarget<Vec<String>>),
    /// Variants of the enum that is named first.
    List(String, ByTarget<Vec<String>>),
}

/// How well founded a fact is. `machine.yaml` explains each.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Evidence {
    Needed,
    Sufficient,
    Documented,
    Inferred,
}

/// One fact.
#[derive(Clone, Debug)]
pub struct Fact {
    /// Its name.
    pub name: String,
    /// What it says.
    pub doc: String,
    /// How well founded it is.
    pub evidence: Evidence,
    /// Its value.
    pub value: Value,
}

/// Two instructions that must not be close.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hazard {
    /// Its name.
    pub name: String,
    /// What the first does.
    pub first: String,
    /// What the second does.
    pub then: String,
    /// How many wait states must lie between them.
    pub states: PerTarget<u8>,
    /// How well founded it is.
    pub evidence: Evidence,
    /// The rule in words.
    pub doc: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    name: String,
    doc: String,
    evidence: Evidence,
    on: Option<String>,
    number: Option<PerTarget<u32>>,
    bits: Option<PerTarget<String>>,
    fields: Option<PerTarget<String>>,
    list: Option<PerTarget<String>>,
    of: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    facts: Vec<Row>,
    #[serde(default)]
    hazards: Vec<Hazard>,
}

/// One file of facts.
#[derive(Clone, Debug)]
pub struct Facts {
    /// The processors.
    pub targets: Targets,
    /// The registers that the facts name.
    pub registers: Registers,
    /// The facts, in the file's order.
    pub facts: Vec<Fact>,
    /// The hazards.
    pub hazards: Vec<Hazard>,
}

impl Facts {
    /// Loads the project's own [`MACHINE`] or [`TRAP`].
    #[cfg(feature = "embed")]
    pub fn load(path: &'static str) -> Result<Self, Problems> {
        Self::read(Files::embedded(), path)
    }

    /// Loads [`MACHINE`] or [`TRAP`] from `files`.
    pub fn read(files: &Files, path: &'static str) -> Result<Self, Problems> {
        let source = files.source(path);
        let targets = Targets::read(files)?;
        let registers = Registers::read(files, &targets)?;
        let mut problems = Problems::default();
        let Some(File { facts, hazards }) = source.parse(&mut problems) else {
            return Err(problems);
        };
        for hazard in &hazards {
            problems.check(source.row(&hazard.name), hazard.states.resolve(&targets));
        }
        let mut all = Self {
            targets,
            registers,
            facts: Vec::new(),
            hazards,
        };
        for row in facts {
            let place = source.row(&row.name);
            if all.facts.iter().any(|fact| fact.name == row.name) {
                problems.add(place.nth(1), "this fact is stated twice");
            }
            if let Some(value) = problems.check(place, all.value(&row)) {
                all.facts.push(Fact {
                    name: row.name,
                    doc: row.doc,
                    evidence: row.evidence,
                    value,
                });
            }
        }
        problems.finish(all)
    }

    fn value(&self, row: &Row) -> Result<Value, String> {
        let words = |text: &String| Ok(text.split_whitespace().map(str::to_owned).collect());
        match (
            &row.on,
            &row.number,
            &row.bits,
            &row.fields,
            (&row.list, &row.of),
        ) {
            (Some(on), None, None, None, (None, None)) => self.targets.set(on).map(Value::Switch),
            (None, Some(number), None, None, (None, None)) => {
                self.each(number, |&number| Ok(number)).map(Value::Number)
            }
            (None, None, Some(bits), None, (None, None)) => {
                self.each(bits, |it| mask(it)).map(Value::Mask)
            }
            (None, None, None, Some(fields), (None, None)) => {
                let paths: ByTarget<Vec<String>> = self.each(fields, words)?;
                let mut all = paths.iter().flat_map(|(_, paths)| paths);
                all.try_for_each(|path| self.registers.field(path).map(drop))?;
                Ok(Value::Fields(paths))
            }
            (None, None, None, None, (Some(list), Some(of))) => {
                Ok(Value::List(of.clone(), self.each(list, words)?))
            }
            _ => {
                Err("give one of `on`, `number`, `bits`, `fields`, or `list` with `of`".to_owned())
            }
        }
    }

    fn each<T, U>(
        &self,
        values: &PerTarget<T>,
        read: impl Fn(&T) -> Result<U, String>,
    ) -> Result<ByTarget<U>, String> {
        let values = values.resolve(&self.targets)?.into_iter();
        values.map(|(on, value)| Ok((on, read(value)?))).collect()
    }
}

fn mask(text: &str) -> Result<u32, String> {
    let mut runs = text.split_whitespace().map(str::parse::<BitRange>);
    let mask = runs.try_fold(0, |mask, run| run.map(|run| mask | run.mask()))?;
    u32::try_from(mask).map_err(|_| "a word has 32 bits".to_owned())
}
