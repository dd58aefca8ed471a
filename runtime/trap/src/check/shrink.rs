//! Finds which of a case's conditions a symptom needs, and the smallest case that shows it.

use super::blame::blame;
use crate::Finding;
use crate::case::{Case, Size};
use crate::finding::Symptom;
use crate::trial::Bench;

/// How many seeds a simpler case is tried with, since some symptoms need luck.
const SEEDS: u64 = 4;

struct Shrinker<'a> {
    bench: &'a Bench,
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
        let seeds = if self.symptom.kind == crate::Kind::Hang {
            1
        } else {
            SEEDS
        };
        let shown = (0..seeds).find_map(|more| {
            let case = Case {
                seed: candidate.seed.wrapping_add(more),
                ..candidate.clone()
            };
            let symptom = self
                .bench
                .run(&case, None)
                .symptoms
                .into_iter()
                .find(|it| it.is_like(&self.symptom))?;
            Some((case, symptom))
        });
        shown
            .map(|shown| (self.case, self.symptom) = shown)
            .is_some()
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
        for size in Size::ALL {
            has_changed |= self.attempt(self.case.clone().sized(size, size.plain()));
        }
        for cause in self.case.causes.clone() {
            has_changed |= self.without(|case| case.causes.retain(|&it| it != cause));
        }
        for twist in self.case.twists.clone().into_iter().rev() {
            has_changed |= self.without(|case| case.twists.retain(|&it| it != twist));
        }
        has_changed
    }

    /// Whether the symptom shows whatever the cause of the trap is, as far as two unlike causes can tell.
    fn needs_no_particular_cause(&self) -> bool {
        use crate::case::Cause::{Breakpoint, MemoryViolation};
        self.case.causes.len() == 1
            && [Breakpoint, MemoryViolation].into_iter().all(|cause| {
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
        for size in Size::ALL {
            let most = self.case.size(size);
            let mut smaller = size.smaller().iter().take_while(|&&value| value < most);
            smaller.any(|&value| self.attempt(self.case.clone().sized(size, value)));
        }
    }
}

/// The condition of every case that has a cause.
pub(super) const ANY_TRAP: &str = "trap";

pub(super) fn shrink(bench: &Bench, case: &Case, symptom: &Symptom) -> Finding {
    let mut shrinker = Shrinker {
        bench,
        case: case.clone(),
        symptom: symptom.clone(),
    };
    while shrinker.simplify() {}
    let mut conditions = shrinker.case.conditions();
    if shrinker.needs_no_particular_cause() {
        conditions.retain(|name| crate::case::Cause::named(name).is_none());
        conditions.insert(ANY_TRAP.into());
    }
    shrinker.reduce_sizes();
    let Shrinker {
        case, mut symptom, ..
    } = shrinker;
    blame(bench, &case, &mut symptom);
    symptom.into_finding(&conditions, case)
}
