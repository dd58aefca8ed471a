//! Finds results that are used before a wait covers them.

use alloc::vec::Vec;

use wavetrap_isa::registers::Counter;

use crate::profile::{Profile, Work};
use crate::rules::{EVENTS, FENCES};
use crate::violation::{Violation, ViolationKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Pending {
    work: Work,
    producer: usize,
    /// How much work of its order was issued after it.
    later: u32,
}

impl Work {
    fn has_results(&self) -> bool {
        !EVENTS[self.event].holds && !self.registers.is_empty()
    }
}

impl Pending {
    /// If it were outstanding, so would all that comes after it in its order be.
    fn is_done_at(&self, counter: Counter, count: u32) -> bool {
        self.work.counter == counter && self.later >= count
    }

    fn holds_up(&self, consumer: &Profile) -> bool {
        let Work {
            event, registers, ..
        } = self.work;

        // Each lane of a FLAT load takes one of two ways, so it may overtake a load that takes either.
        let has_one_way = || {
            let mut results = consumer.work.iter().filter(|it| it.has_results());
            results.all(|it| it.order == self.work.order)
        };
        let is_followed = |next: &Work| {
            let is_other_half = next.upper.zip(self.work.upper).is_some_and(|(a, b)| a != b);
            next.order == self.work.order
                && (is_other_half || next.overwrites && self.work.overwrites && has_one_way())
        };
        consumer.fences.contains(event)
            || ((consumer.fences_results || registers.overlaps(&consumer.reads))
                && self.work.has_results())
            || (registers.overlaps(&consumer.writes) && !consumer.work.iter().any(is_followed))
    }
}

/// The work of one wave that something may yet have to wait for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Outstanding {
    pending: Vec<Pending>,
    /// Whether a wait has followed some write to LDS, where [`Profile::loose_fences`] ask for no more.
    has_filled_lds: bool,
}

impl Outstanding {
    pub(crate) fn execute(&mut self, profile: &Profile, place: usize, found: &mut Vec<Violation>) {
        self.pending.retain(|pending| {
            let Work {
                event, fills_lds, ..
            } = pending.work;
            let is_loose = profile.loose_events.contains(event);
            let is_done = |&(counter, count): &(Counter, u32)| {
                let is_a_wait = is_loose && count < pending.work.limit;
                pending.is_done_at(counter, if is_a_wait { 0 } else { count })
            };
            if profile.finishes.contains(event) || profile.waits.iter().any(is_done) {
                self.has_filled_lds |= is_loose;
                return false;
            }
            let is_fenced =
                profile.loose_fences.contains(event) && !(fills_lds && self.has_filled_lds);
            let is_needed = is_fenced || pending.holds_up(profile);
            if is_needed {
                found.push(Violation {
                    rule: &EVENTS[pending.work.event].rule,
                    kind: ViolationKind::Unwaited(pending.work.counter),
                    origin: None,
                    producer: Some(pending.producer),
                    consumer: place,
                });
            }
            !is_needed
        });
        for &work in &profile.work {
            self.issue(work, place);
        }
    }

    fn issue(&mut self, work: Work, producer: usize) {
        self.pending.retain_mut(|pending| {
            let earlier = pending.work;
            if work.order.is_some()
                && (earlier.counter, earlier.order) == (work.counter, work.order)
            {
                pending.later += 1;
            }
            // What waits for the later of two equal pieces of work has waited for both.
            earlier != work && !pending.is_done_at(work.counter, work.limit)
        });
        let is_fenced = FENCES.iter().any(|it| it.events.contains(work.event));
        if is_fenced || !work.registers.is_empty() {
            self.pending.push(Pending {
                work,
                producer,
                later: 0,
            });
        }
    }

    pub(crate) fn oldest(&self) -> Option<usize> {
        self.pending.first().map(|pending| pending.producer)
    }

    pub(crate) fn has_results(&self) -> bool {
        self.pending.iter().any(|it| it.work.has_results())
    }

    pub(crate) fn involves(&self, place: usize) -> bool {
        self.pending.iter().any(|it| it.producer == place)
    }

    /// Adds what is outstanding on another path, and says whether that was news.
    pub(crate) fn join(&mut self, other: &Self) -> bool {
        let mut has_changed = other.has_filled_lds && !self.has_filled_lds;
        self.has_filled_lds |= other.has_filled_lds;
        for theirs in &other.pending {
            match (self.pending.iter_mut()).find(|ours| ours.work == theirs.work) {
                Some(ours) if ours.later <= theirs.later => continue,
                Some(ours) => *ours = *theirs,
                None => self.pending.push(*theirs),
            }
            has_changed = true;
        }
        has_changed
    }
}
