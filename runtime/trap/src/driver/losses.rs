//! Turns the wrong words of a wave into symptoms: one for each run of words that went wrong in one way.

use crate::contract::Contract;
use crate::location::Difference;
use std::ops::RangeInclusive;
use wavetrap_machine::Barrier;

use wavetrap_machine::Wave;

use super::area::{Area, word_at};
use super::comparison::{LDS_ROW_WORDS, Mismatch, Origin};
use super::scheduler::Driver;
use crate::extent::Extent;
use crate::finding::{Kind, Symptom};
use crate::input::{Input, Setup, Source};
use crate::location::Location;

/// What a kind of word is called in an extent, and its numbers there.
fn numbers(mismatch: &Mismatch, wave: &Wave) -> (String, Vec<RangeInclusive<u32>>) {
    let one = |name: &str, index: u32| (name.to_owned(), vec![index..=index]);
    match mismatch.difference.location {
        Location::Pc(word) => one("pc", word.into()),
        Location::Sgpr(index) => one("sgpr", index.into()),
        Location::Scalar(file, index) => one(file.name(), index.into()),
        Location::Vector { file, index, .. } => one(file.name(), index),
        location @ (Location::BarrierSignals(barrier) | Location::BarrierMembers(barrier)) => {
            let id = if let Barrier::Named(id) = barrier {
                id
            } else {
                0
            };
            one(&location.subject(wave), id.into())
        }
        Location::Lds(word) => {
            let start = (4 * (word - word % LDS_ROW_WORDS)) as u32;
            (
                "lds".into(),
                vec![start..=start + 4 * LDS_ROW_WORDS as u32 - 1],
            )
        }
        location @ Location::Hwreg(_) => {
            let bits = (0..u32::BITS).filter(|bit| mismatch.bits >> bit & 1 == 1);
            (location.subject(wave), bits.map(|bit| bit..=bit).collect())
        }
    }
}

/// Where a wrong value came from, in one word that does not depend on which word of a run it is.
fn source_name(mismatch: &Mismatch, wave: &Wave) -> Option<String> {
    let own = mismatch.difference.location;
    Some(match mismatch.origin? {
        Origin::Constant => "constant".into(),
        Origin::Computed => "computed".into(),
        Origin::Copy(Input { source, wave: from }) => match source {
            Source::Launch(_) => "launch".into(),
            Source::State(Location::Lds(_)) | Source::Driver(Setup::LateLds, _) => "lds".into(),
            Source::Driver(setup, _) => <&str>::from(setup).into(),
            Source::State(_) if from != wave.index() => "peer".into(),
            Source::State(other) => match (own, other) {
                (Location::Sgpr(own), Location::Sgpr(other)) => {
                    format!("sgpr{:+}", i32::from(other) - i32::from(own))
                }
                (_, Location::Sgpr(_)) => "sgpr".into(),
                (
                    Location::Vector {
                        file: own_file,
                        index: own,
                        ..
                    },
                    Location::Vector { file, index, .. },
                ) if file == own_file => {
                    format!("{}{:+}", file.name(), i64::from(index) - i64::from(own))
                }
                (_, Location::Vector { file, .. }) => file.name().into(),
                (_, Location::Scalar(file, index)) => format!("{}.{index}", file.name()),
                _ => other.subject(wave),
            },
        },
    })
}

/// The end of a message, which says where the wrong value came from. `is_saved` says that the record has the right one.
fn explanation(origin: Option<Origin>, wave: &Wave, is_saved: bool) -> String {
    let Some(Origin::Copy(Input { source, wave: from })) = origin else {
        return String::new();
    };
    let came = match is_saved {
        true => "it came from the slot of",
        false => "it came from",
    };
    match source {
        Source::State(other) if from == wave.index() || matches!(other, Location::Lds(_)) => {
            format!(": {came} {}", other.name(wave))
        }
        Source::State(other) => format!(": {came} {} of wave {from}", other.name(wave)),
        Source::Launch(other) => format!(": it is what {} held at the launch", other.name(wave)),
        Source::Driver(Setup::Record, word) => {
            format!(
                ": it came from offset {:#x} of a record, which the save never writes",
                4 * word
            )
        }
        Source::Driver(..) => String::new(),
    }
}

/// How many bytes from its own place in the record a word's value came from.
fn displacement(area: &Area, mismatch: &Mismatch, wave: usize) -> Option<i64> {
    let Origin::Copy(input) = mismatch.origin? else {
        return None;
    };
    let from = match input.source {
        Source::State(other) if input.wave < area.records.len() => {
            area.address_of(input.wave, other)?
        }
        Source::Driver(Setup::LateLds, _) => area.address_of(wave, Location::Lds(0))?,
        Source::Driver(Setup::Record, word) => {
            area.records.get(input.wave)?.start + 4 * word as u64
        }
        _ => return None,
    };
    let own = area.address_of(wave, mismatch.difference.location)?;
    Some(from.wrapping_sub(own) as i64).filter(|&it| it != 0)
}

/// How the flags of completed barriers are wrong. A needless completion and a missed one have different causes.
fn completion_faults(
    contract: &Contract,
    mismatch: &Mismatch,
) -> impl Iterator<Item = &'static str> {
    let Difference {
        location,
        expected,
        found,
        ..
    } = mismatch.difference;
    let has_flags = location == Location::Hwreg(contract.status_register());
    let flags = contract.completion_bits() * u32::from(has_flags);
    let ways = [(found & !expected, "added"), (expected & !found, "missed")];
    ways.into_iter()
        .filter(move |(bits, _)| bits & flags != 0)
        .map(|(_, way)| way)
}

/// A register, or a part of LDS, that has gone wrong in one way.
struct Stretch {
    kind: Kind,
    name: String,
    numbers: Option<RangeInclusive<u32>>,
    /// The sort of word that its value came from.
    source: Option<String>,
    displacement: Option<i64>,
}

impl Stretch {
    fn follows(&self, other: &Self) -> bool {
        let both = self.numbers.as_ref().zip(other.numbers.as_ref());
        let is_shifted_alike =
            self.displacement.is_some() && self.displacement == other.displacement;
        (self.kind, &self.name) == (other.kind, &other.name)
            && both.is_some_and(|(own, theirs)| *own.start() == theirs.end() + 1)
            && (self.source == other.source || is_shifted_alike)
    }
}

impl Driver<'_, '_> {
    fn saved_word(&self, wave: usize, location: Location) -> Option<u32> {
        word_at(self.memory, self.area.address_of(wave, location)?)
    }

    /// Whether the save has left a word's place in the record as it was.
    pub(crate) fn is_unsaved(&self, wave: usize, location: Location) -> bool {
        let filler = self.area.address_of(wave, location).map(Area::filler);
        filler.is_some() && self.saved_word(wave, location) == filler
    }

    /// The symptoms of some wrong words, to each of which `describe` gives a kind and a predicate.
    pub(crate) fn symptoms<'p>(
        &self,
        wave: &Wave,
        mismatches: &[Mismatch],
        describe: impl Fn(&Mismatch) -> (Kind, &'p str),
    ) -> Vec<Symptom> {
        let mut symptoms: Vec<Symptom> = Vec::new();
        let mut previous = None::<Stretch>;
        for mismatch in mismatches {
            let (kind, predicate) = describe(mismatch);
            let (name, ranges) = numbers(mismatch, wave);
            let source = source_name(mismatch, wave);
            let mut extent = Extent::default();
            ranges
                .iter()
                .for_each(|it| extent.add_numbers(&name, it.clone()));
            source.iter().for_each(|it| extent.add_word("from", it));

            for way in completion_faults(self.contract(), mismatch) {
                extent.add_word("completion", way);
            }
            let stretch = Stretch {
                kind,
                name,
                numbers: ranges
                    .first()
                    .zip(ranges.last())
                    .map(|(a, b)| *a.start()..=*b.end()),
                source: (source.as_ref()).map(|it| it.replace(|it: char| !it.is_alphabetic(), "")),
                displacement: displacement(self.area, mismatch, wave.index()),
            };
            let is_next = previous.is_some_and(|it| stretch.follows(&it));
            match symptoms.last_mut().filter(|_| is_next) {
                Some(last) => last.extent.include(&extent),
                None => {
                    let difference = mismatch.difference;
                    let mut symptom = Symptom::about(kind, difference, wave, predicate);
                    if kind != Kind::Unsaved {
                        let saved = self.saved_word(wave.index(), difference.location);
                        let is_saved = saved == Some(difference.expected);
                        symptom.message += &explanation(mismatch.origin, wave, is_saved);
                    }
                    symptom.extent = extent;
                    symptom.source = source;
                    symptom.displacement = stretch.displacement;
                    symptoms.push(symptom);
                }
            }
            previous = Some(stretch);
        }
        symptoms
    }
}
