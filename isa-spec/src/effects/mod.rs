//! The classes of instructions, their unnamed effects, and what they wait for.

mod condition;
mod reader;

use serde::Deserialize;

pub use condition::{Condition, FileRange, Operands, Quantity, QuantityOrigin, Selection};
pub use reader::Reader;
pub(crate) use reader::known;

use crate::instructions::InstructionSet;
use crate::registers::Field;
use crate::{Files, Pairs, Problems};

const ADDRESS_SPACES: [&str; 4] = ["global", "scratch", "lds", "gds"];

/// A named set of instructions.
#[derive(Clone, Debug)]
pub struct InstructionClass {
    /// Its name.
    pub name: String,
    /// Its members.
    pub condition: Condition,
    /// What they are.
    pub doc: String,
}

/// Bits of a hwreg that an instruction uses.
#[derive(Clone, Debug)]
pub enum HwregUse {
    /// Those that its operand names.
    Operand,
    /// A field, on the targets that have it.
    Field(Box<Field>),
}

/// What some instructions do besides what their operands say.
#[derive(Clone, Debug)]
pub struct Effect {
    /// The instructions.
    pub condition: Condition,
    /// The role of a destination that is written only in part.
    pub keeps: Option<String>,
    /// The registers that they read.
    pub reads: Vec<FileRange>,
    /// The registers that they write.
    pub writes: Vec<FileRange>,
    /// The bits of hwregs that they read.
    pub gets: Vec<HwregUse>,
    /// The bits of hwregs that they write.
    pub sets: Vec<HwregUse>,
    /// The address spaces that they read.
    pub loads: Vec<String>,
    /// The address spaces that they write.
    pub stores: Vec<String>,
}

/// What some instructions wait for.
#[derive(Clone, Debug)]
pub struct Wait {
    /// The instructions.
    pub condition: Condition,
    /// Each counter, with the count that it must fall to.
    pub counts: Vec<(String, Quantity)>,
}

/// All that effects.yaml says.
#[derive(Debug)]
pub struct Effects<'a> {
    /// Reads further conditions, which may name the classes.
    pub reader: Reader<'a>,
    /// The classes.
    pub classes: Vec<InstructionClass>,
    /// The effects.
    pub effects: Vec<Effect>,
    /// The waits.
    pub waits: Vec<Wait>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    files: Pairs<String>,
    classes: Vec<ClassRow>,
    terms: Pairs<String>,
    effects: Vec<EffectRow>,
    waits: Vec<WaitRow>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ClassRow {
    name: String,
    is: String,
    doc: String,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct EffectRow {
    is: String,
    keeps: Option<String>,
    reads: String,
    writes: String,
    gets: String,
    sets: String,
    loads: String,
    stores: String,
    source: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WaitRow {
    is: String,
    #[serde(rename = "for")]
    counts: Pairs<String>,
    source: String,
}

impl<'a> Effects<'a> {
    /// Loads the project's own spec.
    ///
    /// # Errors
    /// As [`Self::read`] and [`InstructionSet::load`].
    #[cfg(feature = "embed")]
    pub fn load() -> Result<Self, Problems> {
        Self::read(Files::embedded(), InstructionSet::load()?)
    }

    /// Loads the effects that `files` gives the instructions of `set`.
    ///
    /// # Errors
    /// The problems of `effects.yaml`, or of the registers that it names.
    pub fn read(files: &'a Files, set: InstructionSet<'a>) -> Result<Self, Problems> {
        let source = files.source("effects.yaml");
        let mut reader = Reader::new(files, set)?;
        let mut problems = Problems::default();
        let Some(file) = source.parse::<File>(&mut problems) else {
            return Err(problems);
        };
        for (name, files) in &file.files.0 {
            problems.check_text(source, files, reader.define_files(name, files));
        }
        let mut classes = Vec::new();
        for ClassRow { name, is, doc } in file.classes {
            if let Some(condition) = problems.check(source.row(&name), reader.define(&name, &is)) {
                classes.push(InstructionClass {
                    name,
                    condition,
                    doc,
                });
            }
        }
        reader.define_terms(source, &file.terms, &mut problems);
        let effects = (file.effects.iter())
            .filter_map(|row| problems.check_text(source, &row.is, row.read(&reader)))
            .collect();
        let waits = (file.waits.iter())
            .filter_map(|row| problems.check_text(source, &row.is, row.read(&reader)))
            .collect();
        reader.forget_terms(classes.len());
        problems.finish(Self {
            reader,
            classes,
            effects,
            waits,
        })
    }
}

/// Refuses a row that does not say where its facts are from.
pub(crate) fn check_source(source: &str) -> Result<(), String> {
    match source.trim() {
        "" => Err("it has no `source`; name a manual and section, or a file and symbol".to_owned()),
        _ => Ok(()),
    }
}

impl EffectRow {
    fn read(&self, reader: &Reader) -> Result<Effect, String> {
        check_source(&self.source)?;
        let hwregs = |text: &str| {
            let one = |name| match name {
                "operand" => Ok(HwregUse::Operand),
                _ => Ok(HwregUse::Field(
                    reader.registers.field(name)?.clone().into(),
                )),
            };
            text.split_whitespace()
                .map(one)
                .collect::<Result<_, String>>()
        };
        let spaces = |text: &str| {
            let one = |name| known("address space", name, ADDRESS_SPACES.into_iter());
            text.split_whitespace().map(one).collect::<Result<_, _>>()
        };
        let keeps = self.keeps.as_deref().map(|role| reader.written_role(role));
        Ok(Effect {
            condition: reader.condition(&self.is)?,
            keeps: keeps.transpose()?,
            reads: reader.file_ranges(&self.reads)?,
            writes: reader.file_ranges(&self.writes)?,
            gets: hwregs(&self.gets)?,
            sets: hwregs(&self.sets)?,
            loads: spaces(&self.loads)?,
            stores: spaces(&self.stores)?,
        })
    }
}

impl WaitRow {
    fn read(&self, reader: &Reader) -> Result<Wait, String> {
        check_source(&self.source)?;
        let mut counts = Vec::new();
        for (counter, count) in &self.counts.0 {
            let count = reader.quantity(count)?;
            if counter == "all" {
                let all = reader.registers.counters.iter();
                counts.extend(all.map(|it| (it.name.clone(), count.clone())));
            } else {
                counts.push((reader.counter(counter)?, count));
            }
        }
        let condition = reader.condition(&self.is)?;
        Ok(Wait { condition, counts })
    }
}
