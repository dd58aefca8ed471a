//! Plain facts that differ between targets: `machine.yaml`, `toolchain.yaml` and `trap.yaml`.

use serde::Deserialize;

use crate::per_target::Pairs;
use crate::registers::{ByTarget, Field, Registers};
use crate::targets::{TargetSet, Targets};
use crate::{BitRange, Files, PerTarget, Problems};

/// How waves work.
pub const MACHINE: &str = "machine.yaml";

/// What assemblers know besides instructions.
pub const TOOLCHAIN: &str = "toolchain.yaml";

/// What the driver, the hardware and a trap handler expect of each other.
pub const TRAP: &str = "trap.yaml";

/// The value of a fact on a target that lacks what it describes.
const NONE: &str = "none";

const NO_SOURCE: &str = "this evidence needs a `source`: a manual and its section, or a file and \
    its symbol; if there is none, write `evidence: inferred`";

/// What a fact is. A target that is left out has the value `none`.
#[derive(Clone, Debug)]
pub enum Value {
    /// The targets where it holds.
    Switch(TargetSet),
    /// A number.
    Number(ByTarget<u32>),
    /// Several numbers.
    Numbers(ByTarget<Vec<u32>>),
    /// Several words of text.
    Words(ByTarget<Vec<String>>),
    /// Some bits of a word, as a mask.
    Mask(ByTarget<u32>),
    /// Fields of hwregs, as `REGISTER.FIELD`.
    Fields(ByTarget<Vec<String>>),
    /// A variant of the enum that is named first.
    Choice(String, ByTarget<String>),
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
    Measured,
    Inferred,
}

impl Evidence {
    /// Whether it claims that somebody has written the fact down.
    pub const fn needs_source(self) -> bool {
        matches!(self, Self::Documented | Self::Measured)
    }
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
    /// Where to read of it.
    pub source: Option<String>,
    /// A source that says otherwise.
    pub conflict: Option<String>,
    /// Its value.
    pub value: Value,
}

/// A directive of an `.amdhsa_kernel` block.
#[derive(Clone, Debug)]
pub struct Directive {
    /// Its name without `.amdhsa_`.
    pub name: String,
    /// The field that it sets.
    pub field: Option<Field>,
    /// The targets that have it.
    pub targets: TargetSet,
    /// Its value where it is not given.
    pub default: u32,
    /// Its largest value, if it has no field.
    pub most: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DirectiveRow {
    name: String,
    field: Option<String>,
    on: Option<String>,
    #[serde(default)]
    default: u32,
    most: Option<u32>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a number, a name or `none`")]
enum Number {
    Given(u32),
    Named(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    name: String,
    doc: String,
    evidence: Evidence,
    source: Option<String>,
    conflict: Option<String>,
    holds: Option<PerTarget<bool>>,
    number: Option<PerTarget<Number>>,
    numbers: Option<PerTarget<String>>,
    words: Option<PerTarget<String>>,
    bits: Option<PerTarget<String>>,
    fields: Option<PerTarget<String>>,
    choice: Option<PerTarget<String>>,
    list: Option<PerTarget<String>>,
    of: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    on: Option<String>,
    facts: Vec<Row>,
    #[serde(default)]
    directives: Vec<DirectiveRow>,
    #[serde(default)]
    data_formats: Pairs<Vec<u32>>,
    #[serde(default)]
    number_formats: Vec<String>,
}

/// One file of facts.
#[derive(Clone, Debug)]
pub struct Facts {
    /// The processors.
    pub targets: Targets,
    /// Those of them that the facts are about.
    pub on: TargetSet,
    /// The registers that the facts name.
    pub registers: Registers,
    /// The facts, in the file's order.
    pub facts: Vec<Fact>,
    /// The directives of kernel descriptors.
    pub directives: Vec<Directive>,
    /// The bits of each channel of each data format of buffers.
    pub data_formats: Vec<(String, Vec<u32>)>,
    /// The number formats of buffers.
    pub number_formats: Vec<String>,
}

impl Facts {
    /// Loads the project's own [`MACHINE`], [`TOOLCHAIN`] or [`TRAP`].
    ///
    /// # Errors
    /// As [`Self::read`].
    #[cfg(feature = "embed")]
    pub fn load(path: &'static str) -> Result<Self, Problems> {
        Self::read(Files::embedded(), path)
    }

    /// Loads one file of facts from `files`.
    ///
    /// # Errors
    /// The problems of that file, or of the targets and registers that it names.
    pub fn read(files: &Files, path: &'static str) -> Result<Self, Problems> {
        let source = files.source(path);
        let targets = Targets::read(files)?;
        let registers = Registers::read(files, &targets)?;
        let mut problems = Problems::default();
        let Some(file) = source.parse::<File>(&mut problems) else {
            return Err(problems);
        };
        let on = file.on.map_or(Ok(targets.all()), |on| targets.set(&on));
        let mut all = Self {
            on: problems.check(source.row("on"), on).unwrap_or_default(),
            targets,
            registers,
            facts: Vec::new(),
            directives: Vec::new(),
            data_formats: file.data_formats.0,
            number_formats: file.number_formats,
        };
        for row in file.facts {
            let place = source.row(&row.name);
            if all.facts.iter().any(|fact| fact.name == row.name) {
                problems.add(place.nth(1), "this fact is stated twice");
            }
            let is_cited = row.source.as_ref().is_some_and(|it| !it.trim().is_empty());
            if row.evidence.needs_source() && !is_cited {
                problems.add(source.row(&row.name), NO_SOURCE);
            }
            if let Some(value) = problems.check(place, all.value(&row)) {
                all.facts.push(Fact {
                    name: row.name,
                    doc: row.doc,
                    evidence: row.evidence,
                    source: row.source,
                    conflict: row.conflict,
                    value,
                });
            }
        }
        for row in &file.directives {
            let directive = problems.check(source.row(&row.name), all.directive(row));
            all.directives.extend(directive);
        }
        problems.finish(all)
    }

    fn directive(&self, row: &DirectiveRow) -> Result<Directive, String> {
        let field = row.field.as_deref().map(|it| self.registers.field(it));
        let field = field.transpose()?;
        let allowed = match &row.on {
            Some(on) => self.targets.set(on)?,
            None => self.targets.all(),
        };
        Ok(Directive {
            name: row.name.clone(),
            targets: field.map_or(allowed, |field| allowed & field.on()),
            field: field.cloned(),
            default: row.default,
            most: row.most.unwrap_or(u32::MAX),
        })
    }

    fn value(&self, row: &Row) -> Result<Value, String> {
        let of = || row.of.clone().ok_or("name the enum with `of`");
        let mut values = Vec::new();
        if let Some(holds) = &row.holds {
            let holding = self.complete(holds)?.into_iter().filter(|it| *it.1);
            values.push(Value::Switch(union(holding.map(|it| it.0))));
        }
        if let Some(number) = &row.number {
            values.push(Value::Number(self.numbers(number)?));
        }
        if let Some(numbers) = &row.numbers {
            values.push(Value::Numbers(self.each(numbers, list_of_numbers)?));
        }
        if let Some(text) = &row.words {
            values.push(Value::Words(self.each(text, words)?));
        }
        if let Some(bits) = &row.bits {
            values.push(Value::Mask(self.each(bits, mask)?));
        }
        if let Some(fields) = &row.fields {
            values.push(Value::Fields(self.fields(fields)?));
        }
        if let Some(choice) = &row.choice {
            let names = self.complete(choice)?.into_iter();
            let names = names.map(|(on, name)| (on, name.clone()));
            values.push(Value::Choice(of()?, names.collect()));
        }
        if let Some(list) = &row.list {
            values.push(Value::List(of()?, self.each(list, words)?));
        }
        let [value] = values.try_into().map_err(
            |_| "give one of `holds`, `number`, `numbers`, `words`, `bits`, `fields`, `choice` and `list`",
        )?;
        Ok(value)
    }

    /// The values with their targets, if every target has one.
    fn complete<'a, T>(&self, values: &'a PerTarget<T>) -> Result<ByTarget<&'a T>, String> {
        let values = values.resolve(&self.targets)?.into_iter();
        let values = Vec::from_iter(values.map(|(on, value)| (on & self.on, value)));
        let missing = self.on - union(values.iter().map(|it| it.0));
        if missing.is_empty() {
            return Ok(values);
        }
        let missing = self.targets.describe(missing);
        Err(format!(
            "there is no value for {missing}; give one, or `{NONE}`"
        ))
    }

    fn each<T>(
        &self,
        values: &PerTarget<String>,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Result<ByTarget<T>, String> {
        let given = self.complete(values)?.into_iter().filter(|it| it.1 != NONE);
        given.map(|(on, text)| Ok((on, read(text)?))).collect()
    }

    fn numbers(&self, values: &PerTarget<Number>) -> Result<ByTarget<u32>, String> {
        let mut numbers = Vec::new();
        for (on, number) in self.complete(values)? {
            match number {
                Number::Given(number) => numbers.push((on, *number)),
                Number::Named(name) if name == NONE => {}
                Number::Named(name) => {
                    let named = self.named_numbers(name)?;
                    self.require(name, on, union(named.iter().map(|it| it.0)))?;
                    let own = named.into_iter().map(|(set, number)| (set & on, number));
                    numbers.extend(own.filter(|it| !it.0.is_empty()));
                }
            }
        }
        Ok(numbers)
    }

    /// The values of an earlier fact, or the sizes of the blocks that a field counts in a wave64.
    fn named_numbers(&self, name: &str) -> Result<ByTarget<u32>, String> {
        let earlier = self.facts.iter().find(|fact| fact.name == name);
        if let Some(Value::Number(numbers)) = earlier.map(|fact| &fact.value) {
            return Ok(numbers.clone());
        }
        let counts = self.registers.field(name)?.counts.iter();
        let granules = counts.flat_map(|counts| &counts.granules);
        Ok(granules
            .map(|(on, granule)| (*on, granule.wave64))
            .collect())
    }

    fn fields(&self, values: &PerTarget<String>) -> Result<ByTarget<Vec<String>>, String> {
        let lists = self.each(values, words)?;
        for (on, paths) in &lists {
            let fields = paths
                .iter()
                .map(|path| Ok(self.registers.field(path)?.on()));
            let present: Vec<_> = fields.collect::<Result<_, String>>()?;
            self.require(&paths.join(" or "), *on, union(present))?;
        }
        Ok(lists)
    }

    /// Fails unless `what`, which the targets `present` have, is on all of `wanted`.
    fn require(&self, what: &str, wanted: TargetSet, present: TargetSet) -> Result<(), String> {
        let missing = wanted - present;
        if missing.is_empty() {
            return Ok(());
        }
        let missing = self.targets.describe(missing);
        Err(format!(
            "there is no {what} on {missing}; give another value there, or `{NONE}`"
        ))
    }
}

fn union(sets: impl IntoIterator<Item = TargetSet>) -> TargetSet {
    sets.into_iter()
        .fold(TargetSet::EMPTY, |all, set| all | set)
}

fn words(text: &str) -> Result<Vec<String>, String> {
    Ok(text.split_whitespace().map(str::to_owned).collect())
}

fn list_of_numbers(text: &str) -> Result<Vec<u32>, String> {
    let number = |word: &str| word.parse().map_err(|_| format!("`{word}` is no number"));
    text.split_whitespace().map(number).collect()
}

fn mask(text: &str) -> Result<u32, String> {
    let mut runs = text.split_whitespace().map(str::parse::<BitRange>);
    let mask = runs.try_fold(0, |mask, run| run.map(|run| mask | run.mask()))?;
    u32::try_from(mask).map_err(|_| "a word has 32 bits".to_owned())
}
