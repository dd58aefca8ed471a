//! Finds which of a case's conditions a symptom needs, and the smallest case that shows it.

use super::blame::blame;
use crate::case::{Case, Size};
use crate::facts::Cause;
use crate::finding::{Finding, Kind, Symptom};
use crate::harness::{Harness, Tracing};

/// How many seeds a simpler case is tried with, since some symptoms need luck.
const SEEDS: u64 = 4;

/// What a simpler case must show to count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Likeness {
    /// Any symptom of the kind and the subject.
    Subject,
    /// One about the same word, since other words have another cause.
    Word,
    /// One whose wrong value came from the same place, since a smaller case may hide that.
    Source,
}

struct Shrinker<'a> {
    likeness: Likeness,
    harness: &'a Harness,
    case: Case,
    symptom: Symptom,
}

impl Shrinker<'_> {
    /// Takes `candidate` as the case if it still shows the symptom.
    fn attempt(&mut self, candidate: Case) -> bool {
        if candidate == self.case {
            return false;
        }
        // A hang needs no luck, and takes long.
        let seeds = if self.symptom.kind == Kind::Hang {
            1
        } else {
            SEEDS
        };
        let shown = (0..seeds).find_map(|more| {
            let case = Case {
                seed: candidate.seed.wrapping_add(more),
                ..candidate.clone()
            };
            let symptom = self.shown_by(&case)?;
            Some((case, symptom))
        });
        shown
            .map(|shown| (self.case, self.symptom) = shown)
            .is_some()
    }

    fn shown_by(&self, case: &Case) -> Option<Symptom> {
        // Where a run of wrong words ends depends on where they came from.
        let tracing = match self.symptom.difference {
            Some(_) => Tracing::On,
            None => Tracing::Off,
        };
        let mut symptoms = self.harness.run(case, tracing, None).symptoms.into_iter();
        symptoms.find(|it| match self.likeness {
            Likeness::Subject => it.is_like(&self.symptom),
            Likeness::Word => it.repeats(&self.symptom),
            Likeness::Source => it.is_like(&self.symptom) && it.source == self.symptom.source,
        })
    }

    fn without(&mut self, change: impl FnOnce(&mut Case)) -> bool {
        let mut candidate = self.case.clone();
        change(&mut candidate);
        self.attempt(candidate)
    }

    /// Drops each condition that is not needed, and says whether there was any.
    fn simplify(&mut self) -> bool {
        let mut has_changed =
            self.without(|case| case.event = None) | self.without(|case| case.boundary = None);
        has_changed |= self.without(|case| case.values.clear());
        has_changed |= self.without(|case| case.instruction.clear());
        for input in self.case.values.clone().keys() {
            has_changed |= self.without(|case| _ = case.values.remove(input));
        }
        for parameter in self.case.parameters.clone().keys() {
            has_changed |= self.without(|case| _ = case.parameters.remove(parameter));
        }
        for &size in Size::ALL {
            has_changed |= self.attempt(self.case.clone().sized(size, size.plain()));
        }
        for cause in self.case.causes.clone() {
            has_changed |= self.without(|case| case.causes.retain(|&it| it != cause));
        }
        for condition in self.case.conditions.clone().into_iter().rev() {
            has_changed |= self.without(|case| case.conditions.retain(|&it| it != condition));
        }
        has_changed
    }

    /// Whether the symptom shows whatever the cause of the trap is, as far as two unlike causes can tell.
    fn needs_no_particular_cause(&self) -> bool {
        self.case.causes.len() == 1
            && [Cause::Breakpoint, Cause::MemoryViolation]
                .into_iter()
                .all(|cause| {
                    let mut other = Self {
                        case: self.case.clone(),
                        symptom: self.symptom.clone(),
                        ..*self
                    };
                    other.case.causes.contains(&cause)
                        || other.without(|case| case.causes = [cause].into())
                })
    }

    fn reduce_sizes(&mut self) {
        if self.likeness == Likeness::Subject {
            self.likeness = Likeness::Source;
        }
        for &size in Size::ALL {
            let most = self.case.size(size);
            let mut smaller = size.smaller().iter().take_while(|&&value| value < most);
            smaller.any(|&value| self.attempt(self.case.clone().sized(size, value)));
        }
    }
}

/// The condition of every case that has a cause.
pub(super) const ANY_TRAP: &str = "trap";

/// The finding for a symptom, with the symptom as the smallest case shows it.
pub(super) fn shrink(
    harness: &Harness,
    case: &Case,
    symptom: &Symptom,
    likeness: Likeness,
) -> (Finding, Symptom) {
    let mut shrinker = Shrinker {
        likeness,
        harness,
        case: case.clone(),
        symptom: symptom.clone(),
    };
    while shrinker.simplify() {}
    let mut conditions = shrinker.case.condition_names();
    if shrinker.needs_no_particular_cause() {
        conditions.retain(|name| name.parse::<Cause>().is_err());
        conditions.insert(ANY_TRAP.into());
    }
    shrinker.reduce_sizes();
    let mut symptom = shrinker.symptom;
    let case = shrinker.case.as_allocated(harness.program.contract.target);
    blame(harness, &case, &mut symptom);
    (symptom.clone().into_finding(&conditions, case), symptom)
}
