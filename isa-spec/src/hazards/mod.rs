//! The hazards between instructions, and the counters that instructions take.

mod model;
mod rows;

use serde::Deserialize;

pub use model::{
    Alternative, Assumption, Event, Fence, Given, Hazard, Mark, Mend, MendOperand, Pattern,
    Relation, Rule, Run, Step, Window,
};

use crate::effects::{Condition, Effects, Reader, check_source};
use crate::registers::ByTarget;
use crate::targets::Targets;
use crate::{BitRange, Files, Pairs, PerTarget, Problems, Source};
use rows::{EventRow, FenceRow, HazardRow};

/// The numbers of passes that a list of wait states has a value for.
const PASSES: [u8; 4] = [2, 4, 8, 16];

/// All that hazards.yaml says.
#[derive(Debug)]
pub struct Hazards<'a> {
    pub(crate) reader: Reader<'a>,
    /// Matrix products, each with the place of its passes among 2, 4, 8 and 16.
    pub passes: Vec<(Condition, usize)>,
    /// The hazards.
    pub hazards: Vec<Hazard>,
    /// The work that counters count.
    pub events: Vec<Event>,
    /// The instructions that need work done, whatever registers they use.
    pub fences: Vec<Fence>,
    /// Each counter, with the instruction that waits for it.
    pub waits: Vec<(String, ByTarget<Mend>)>,
    /// The bits of the immediate of `s_nop` that count.
    pub nop_bits: BitRange,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    terms: Pairs<String>,
    passes: Vec<PassesRow>,
    hazards: Vec<HazardRow>,
    counters: Vec<EventRow>,
    fences: Vec<FenceRow>,
    waits: Pairs<PerTarget<String>>,
    nop: NopRow,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PassesRow {
    is: String,
    passes: u8,
    source: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NopRow {
    bits: BitRange,
    source: String,
}

impl PassesRow {
    fn read(&self, reader: &Reader) -> Result<(Condition, usize), String> {
        check_source(&self.source)?;
        let place = PASSES.iter().position(|&passes| passes == self.passes);
        let place = place.ok_or("`passes` must be 2, 4, 8 or 16")?;
        Ok((reader.condition(&self.is)?, place))
    }
}

impl<'a> Hazards<'a> {
    /// Loads the project's own spec.
    ///
    /// # Errors
    /// As [`Self::read`] and [`Effects::load`].
    #[cfg(feature = "embed")]
    pub fn load() -> Result<Self, Problems> {
        Self::read(Files::embedded(), Effects::load()?)
    }

    /// Loads the hazards of `files`, whose conditions may name the classes of `effects`.
    ///
    /// # Errors
    /// The problems of `hazards.yaml`.
    pub fn read(files: &'a Files, effects: Effects<'a>) -> Result<Self, Problems> {
        let source = files.source("hazards.yaml");
        let mut reader = effects.reader;
        let mut problems = Problems::default();
        let Some(file) = source.parse::<File>(&mut problems) else {
            return Err(problems);
        };
        reader.define_terms(source, &file.terms, &mut problems);
        problems.check_text(source, "nop:", check_source(&file.nop.source));
        check_names(source, &file, &mut problems);
        let passes = (file.passes.iter())
            .filter_map(|row| problems.check_text(source, &row.is, row.read(&reader)))
            .collect();
        let hazards = (file.hazards.iter())
            .filter_map(|row| problems.check(source.row(&row.name), row.read(&reader)))
            .collect();
        let events = (file.counters.iter())
            .filter_map(|row| problems.check(source.row(&row.name), row.read(&reader)))
            .collect();
        let fences = (file.fences.iter())
            .filter_map(|row| {
                problems.check_text(source, &row.is, row.read(&reader, &file.counters))
            })
            .collect();
        let waits = problems.check_text(source, "waits:", waits(&reader, &file.waits));
        let Some(waits) = waits else {
            return Err(problems);
        };
        problems.finish(Self {
            reader,
            passes,
            hazards,
            events,
            fences,
            waits,
            nop_bits: file.nop.bits,
        })
    }

    /// The processors.
    pub fn targets(&self) -> &Targets {
        self.reader.targets()
    }
}

fn check_names(source: Source<'_>, file: &File, problems: &mut Problems) {
    let hazards = file.hazards.iter().map(|row| &row.name);
    let mut seen = std::collections::HashSet::new();
    for name in hazards.chain(file.counters.iter().map(|row| &row.name)) {
        if !seen.insert(name) {
            let message = "another row has this name; rename one of the two";
            problems.add(source.row(name).nth(1), message);
        }
    }
}

/// The wait for each counter, in the order of the counters.
fn waits(
    reader: &Reader,
    rows: &Pairs<PerTarget<String>>,
) -> Result<Vec<(String, ByTarget<Mend>)>, String> {
    for (name, _) in &rows.0 {
        reader.counter(name)?;
    }
    let wait = |name: &String| {
        let row = rows.0.iter().find(|(known, _)| known == name);
        let (_, texts) = row.ok_or_else(|| format!("add the wait for the counter `{name}`"))?;
        let mends = rows::by_target(reader, texts, |text| rows::mend(reader, text))?;
        Ok((name.clone(), mends))
    };
    let counters = reader.registers.counters.iter();
    counters.map(|counter| wait(&counter.name)).collect()
}
