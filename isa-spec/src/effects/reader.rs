//! Reads conditions, and checks every name in them against the rest of the spec.

use std::ops::RangeInclusive;

use super::condition::{Condition, FileRange, Operands, Quantity, QuantityOrigin, Selection};
use crate::instructions::InstructionSet;
use crate::problem::unknown;
use crate::registers::Registers;
use crate::targets::Targets;
use crate::{Files, Pairs, Problems, Source};

/// The names that conditions may use.
#[derive(Debug)]
pub struct Reader<'a> {
    /// The instructions.
    pub set: InstructionSet<'a>,
    /// The hwregs, the messages and the counters.
    pub registers: Registers,
    opcodes: Vec<String>,
    file_sets: Vec<(String, Vec<String>)>,
    conditions: Vec<(String, Condition)>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(files: &Files, set: InstructionSet<'a>) -> Result<Self, Problems> {
        Ok(Self {
            registers: Registers::read(files, &set.targets)?,
            opcodes: set.opcodes().into_iter().map(str::to_owned).collect(),
            set,
            file_sets: Vec::new(),
            conditions: Vec::new(),
        })
    }

    /// The processors.
    pub fn targets(&self) -> &Targets {
        &self.set.targets
    }

    pub(super) fn define_files(&mut self, name: &str, files: &str) -> Result<(), String> {
        let files = self.files(files.split_whitespace())?;
        self.file_sets.push((name.to_owned(), files));
        Ok(())
    }

    /// Names a condition, for later ones to use.
    pub(super) fn define(&mut self, name: &str, text: &str) -> Result<Condition, String> {
        if self.conditions.iter().any(|(known, _)| known == name) {
            return Err("this name is defined twice; rename one of the two".to_owned());
        }
        let condition = self.condition(text)?;
        self.conditions.push((name.to_owned(), condition.clone()));
        Ok(condition)
    }

    pub(crate) fn define_terms(
        &mut self,
        source: Source<'_>,
        terms: &Pairs<String>,
        problems: &mut Problems,
    ) {
        for (name, text) in &terms.0 {
            problems.check_text(source, text, self.define(name, text));
        }
    }

    /// Keeps the first `classes` names. The others were one file's own terms.
    pub(super) fn forget_terms(&mut self, classes: usize) {
        self.conditions.truncate(classes);
    }

    pub(crate) fn condition(&self, text: &str) -> Result<Condition, String> {
        any(text.split('|'), |alternative| {
            if alternative.trim().is_empty() {
                return Err("an alternative is empty; remove the `|` beside it".to_owned());
            }
            self.conjunction(alternative.split_whitespace())
        })
    }

    pub(crate) fn conjunction<'t>(
        &self,
        terms: impl Iterator<Item = &'t str>,
    ) -> Result<Condition, String> {
        let terms: Vec<_> = terms.map(|it| self.term(it)).collect::<Result<_, _>>()?;
        Ok(<[_; 1]>::try_from(terms).map_or_else(Condition::All, |[only]| only))
    }

    fn term(&self, text: &str) -> Result<Condition, String> {
        if let Some(negated) = text.strip_prefix('!') {
            return Ok(Condition::Not(Box::new(self.term(negated)?)));
        }
        if let Some((quantity, values)) = text.split_once('=') {
            return Ok(Condition::Within(self.quantity(quantity)?, range(values)?));
        }
        if let Some((_, named)) = self.conditions.iter().find(|(name, _)| name == text) {
            return Ok(named.clone());
        }
        match text.split_once(':') {
            Some(("on", targets)) => self
                .targets()
                .set(&targets.replace(',', " "))
                .map(Condition::On),
            Some(("unit", name)) => self.unit(name),
            Some((key @ ("encoding" | "trait" | "flow" | "message" | "hwreg" | "half"), names)) => {
                any(names.split(','), |name| self.property(key, name))
            }
            Some((operands, files)) => self.selection(operands, files).map(Condition::Uses),
            None => match text {
                "wave64" => Ok(Condition::Wave64),
                "overwrites_source" => Ok(Condition::OverwritesSource),
                "overwrites_first_word" => Ok(Condition::OverwritesFirstWord),
                "reads" | "writes" | "sources" => self.selection(text, "").map(Condition::Uses),
                patterns => self.opcodes(patterns),
            },
        }
    }

    fn property(&self, key: &str, name: &str) -> Result<Condition, String> {
        let set = &self.set;
        Ok(match key {
            "encoding" => {
                let encodings = set.public_encodings().map(|it| it.name());
                Condition::Encoding(known(key, name, encodings)?)
            }
            "trait" => {
                let traits = set.vocabulary.runtime_traits().map(|it| it.name.as_str());
                Condition::Trait(known("runtime trait", name, traits)?)
            }
            "flow" => {
                let flows = set.vocabulary.flows.iter().map(|it| it.name.as_str());
                Condition::Flow(known(key, name, flows)?)
            }
            "message" => Condition::Message(self.registers.message(name)?.name.clone()),
            "half" => Condition::Half(self.role(name)?),
            _ if name.contains('.') => {
                Condition::HwregField(Box::new(self.registers.field(name)?.clone()))
            }
            _ => Condition::Hwreg(self.registers.layout(name)?.name.clone()),
        })
    }

    /// The encodings that a unit executes.
    fn unit(&self, name: &str) -> Result<Condition, String> {
        let units = self.set.vocabulary.units.iter();
        known("unit", name, units.map(|it| it.name.as_str()))?;
        let encodings = self.set.public_encodings();
        let own = encodings.filter(|it| it.unit() == Some(name));
        let own = own.map(|it| Condition::Encoding(it.name().to_owned()));
        Ok(Condition::Any(own.collect()))
    }

    fn role(&self, name: &str) -> Result<String, String> {
        let roles = self.set.vocabulary.roles.iter();
        known("role", name, roles.map(|it| it.name.as_str()))
    }

    pub(super) fn written_role(&self, name: &str) -> Result<String, String> {
        let roles = self.set.vocabulary.roles.iter().filter(|it| it.written);
        known("destination", name, roles.map(|it| it.name.as_str()))
    }

    pub(crate) fn opcode(&self, name: &str) -> Result<String, String> {
        known("opcode", name, self.opcodes.iter().map(String::as_str))
    }

    pub(crate) fn counter(&self, name: &str) -> Result<String, String> {
        let counters = self.registers.counters.iter();
        known("counter", name, counters.map(|it| it.name.as_str()))
    }

    fn opcodes(&self, patterns: &str) -> Result<Condition, String> {
        for pattern in patterns.split(',') {
            if !self.opcodes.iter().any(|name| matches(pattern, name)) {
                let conditions = self.conditions.iter().map(|(name, _)| name);
                let names = conditions.chain(&self.opcodes).map(String::as_str);
                return Err(unknown("class, term or opcode", pattern, names));
            }
        }
        let mut runs: Vec<RangeInclusive<usize>> = Vec::new();
        for (index, name) in self.opcodes.iter().enumerate() {
            if patterns.split(',').any(|pattern| matches(pattern, name)) {
                let adjacent = runs.pop_if(|run| run.end() + 1 == index);
                runs.push(adjacent.map_or(index, |run| *run.start())..=index);
            }
        }
        Ok(Condition::Opcodes(runs))
    }

    pub(crate) fn selection(&self, operands: &str, files: &str) -> Result<Selection, String> {
        Ok(Selection {
            operands: match operands {
                "reads" => Operands::Reads,
                "writes" => Operands::Writes,
                "sources" => Operands::Sources,
                role => Operands::Role(self.role(role)?),
            },
            files: self.files(files.split_terminator(','))?,
        })
    }

    fn files<'t>(&self, names: impl Iterator<Item = &'t str>) -> Result<Vec<String>, String> {
        let mut files = Vec::new();
        for name in names {
            match self.file_sets.iter().find(|(known, _)| known == name) {
                Some((_, members)) => files.extend_from_slice(members),
                None => files.push(self.file(name)?),
            }
        }
        Ok(files)
    }

    pub(crate) fn file(&self, name: &str) -> Result<String, String> {
        let files = self.set.selectors.files.iter();
        known("register file", name, files.map(|it| it.name.as_str()))
    }

    /// Reads a list such as `sgpr ttmp[6:9]`.
    pub(crate) fn file_ranges(&self, text: &str) -> Result<Vec<FileRange>, String> {
        let file_range = |text: &str| {
            let (file, brackets) = split_brackets(text);
            let indices = brackets.map(|inner| {
                let (first, last) = inner.split_once(':')?;
                Some(first.parse().ok()?..=last.parse().ok()?)
            });
            let malformed = || format!("`{text}` is not like `ttmp[6:9]`");
            Ok(FileRange {
                file: self.file(file)?,
                indices: indices.map(|it| it.ok_or_else(malformed)).transpose()?,
            })
        };
        text.split_whitespace().map(file_range).collect()
    }

    pub(crate) fn quantity(&self, text: &str) -> Result<Quantity, String> {
        let (name, bits) = split_brackets(text);
        let mut modifiers = self.set.vocabulary.public_modifiers();
        let origin = if let Ok(number) = name.parse() {
            QuantityOrigin::Number(number)
        } else if name == "words" {
            QuantityOrigin::Words
        } else if let Some(role) = name.strip_suffix(".words") {
            QuantityOrigin::Registers(self.role(role)?)
        } else if name.contains('.') {
            QuantityOrigin::Field(Box::new(self.registers.field(name)?.clone()))
        } else if modifiers.any(|it| it.name == name) {
            QuantityOrigin::Modifier(name.to_owned())
        } else {
            QuantityOrigin::Constant(self.role(name)?)
        };
        let bits = bits.map(str::parse).transpose()?;
        Ok(Quantity { origin, bits })
    }
}

/// `name`, if it is among `names`.
pub(crate) fn known<'a>(
    kind: &str,
    name: &str,
    names: impl Iterator<Item = &'a str>,
) -> Result<String, String> {
    let names: Vec<_> = names.collect();
    match names.contains(&name) {
        true => Ok(name.to_owned()),
        false => Err(unknown(kind, name, names.into_iter())),
    }
}

fn any<'t>(
    parts: impl Iterator<Item = &'t str>,
    read: impl Fn(&'t str) -> Result<Condition, String>,
) -> Result<Condition, String> {
    let parts: Vec<_> = parts.map(read).collect::<Result<_, _>>()?;
    Ok(<[_; 1]>::try_from(parts).map_or_else(Condition::Any, |[only]| only))
}

fn split_brackets(text: &str) -> (&str, Option<&str>) {
    match text.strip_suffix(']').and_then(|it| it.split_once('[')) {
        Some((name, inner)) => (name, Some(inner)),
        None => (text, None),
    }
}

fn range(text: &str) -> Result<RangeInclusive<u32>, String> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    let bound = |number: &str, open: u32| match number {
        "" if !text.is_empty() => Ok(open),
        _ => (number.parse()).map_err(|_| format!("`{text}` is not like `3`, `1..3` or `1..`")),
    };
    Ok(bound(low, 0)?..=bound(high, u32::MAX)?)
}

/// Whether `name` fits a pattern in which `*` stands for any text.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else {
        return pattern == name;
    };
    name.strip_prefix(start)
        .is_some_and(|name| (0..=name.len()).any(|skipped| matches(rest, &name[skipped..])))
}
