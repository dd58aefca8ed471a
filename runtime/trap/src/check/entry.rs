//! One effect of a finding, and what tells its cause from another's.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::blame::OVERWRITER;
use crate::case::{Case, Condition};
use crate::extent::Extent;
use crate::finding::{Effect, Kind, Place, Site, Symptom, split_id};
use crate::location::Location;

/// What a symptom has been traced to.
#[derive(Clone, Copy)]
pub(super) struct Trace {
    pub(super) culprit: Option<Place>,
    pub(super) displacement: Option<i64>,
    /// A hash of what goes wrong, how and where. Under any conditions, one signature has one cause.
    signature: Option<u64>,
    /// Whether vector instructions were skipped, since the handler has left VSKIP set.
    pub(super) is_skipped: bool,
}

pub(super) fn is_about_vectors(symptom: &Symptom) -> bool {
    let location = symptom.difference.map(|it| it.location);
    matches!(location, Some(Location::Vector { .. } | Location::Lds(_)))
}

impl Trace {
    pub(super) fn of(symptom: &Symptom, case: &Case) -> Self {
        let needs_vectors =
            is_about_vectors(symptom) || matches!(symptom.kind, Kind::Hang | Kind::StrayWrite);
        let how = match symptom.kind {
            Kind::Hang | Kind::Fault => Some(String::new()),
            _ if symptom.difference.is_some() => symptom.source.clone(),
            _ => Some(symptom.extent.to_string()).filter(|it| !it.is_empty()),
        };
        let word = symptom.difference.map(|it| it.location);
        // One store of a loop saves words that different instructions have overwritten.
        let overwriter = symptom.sites.iter().find(|it| it.role == OVERWRITER);
        let place = overwriter.map(Site::place).or(symptom.place());
        let signature = how.zip(place);
        Self {
            signature: signature.map(|it| FxBuildHasher.hash_one((symptom.key(), word, it))),
            culprit: place.filter(|_| symptom.kind.is_about_state()),
            displacement: symptom.displacement,
            is_skipped: needs_vectors && case.has(Condition::Vskip),
        }
    }

    /// Words that one instruction gets wrong have one cause, and so do words that are all shifted alike in the record.
    pub(super) fn is_like(self, other: Self) -> bool {
        (self.culprit.is_some() && self.culprit == other.culprit)
            || (self.displacement.is_some() && self.displacement == other.displacement)
    }
}

/// An effect of a finding, while symptoms are still filed under it.
pub(super) struct Entry {
    pub(super) finding: usize,
    pub(super) effect: Effect,
    pub(super) trace: Trace,
    pub(super) is_about_words: bool,
    /// The instructions at which it has shown, where it is not about words of state.
    pub(super) places: BTreeSet<Place>,
    /// How often its words have been traced anew.
    pub(super) traces: u32,
    /// How often a symptom has seemed not to belong to it, and then has.
    pub(super) refusals: u32,
}

impl Entry {
    pub(super) fn new(finding: usize, id: String, symptom: &Symptom, case: &Case) -> Self {
        let extent = Extent::default();
        Self {
            finding,
            effect: Effect { id, extent },
            trace: Trace::of(symptom, case),
            is_about_words: symptom.difference.is_some(),
            places: BTreeSet::new(),
            traces: 0,
            refusals: 0,
        }
    }

    pub(super) fn conditions(&self) -> Vec<&str> {
        split_id(&self.effect.id).1
    }

    /// Whether a new effect has the same cause. It may need further conditions.
    pub(super) fn shares_cause(&self, id: &str, trace: Trace) -> bool {
        let conditions = split_id(id).1;
        let mut needed = self.conditions().into_iter();
        (self.trace.is_skipped && trace.is_skipped)
            || (trace.signature.is_some() && self.trace.signature == trace.signature)
            || (self.trace.is_like(trace) && needed.all(|it| conditions.contains(&it)))
    }
}
