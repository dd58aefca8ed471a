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

impl Pending {
    /// If it were outstanding, so would all that comes after it in its order be.
    fn is_done_at(&self, counter: Counter, count: u32) -> bool {
        self.work.counter == counter && self.later >= count
    }

    fn holds_up(&self, consumer: &Profile) -> bool {
        let Work {
            event, registers, ..
        } = self.work;
        let has_results = !EVENTS[event].holds && !registers.is_empty();
        let is_followed =
            |next: &Work| next.overwrites && self.work.overwrites && next.order == self.work.order;
        consumer.fences.contains(event)
            || (has_results && (consumer.fences_results || registers.overlaps(&consumer.reads)))
            || (registers.overlaps(&consumer.writes) && !consumer.work.iter().any(is_followed))
    }
}

/// The work of one wave that something may yet have to wait for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Outstanding(Vec<Pending>);

impl Outstanding {
    pub(crate) fn execute(&mut self, profile: &Profile, place: usize, found: &mut Vec<Violation>) {
        self.0.retain(|pending| {
            let mut waits = profile.waits.iter();
            if profile.finishes.contains(pending.work.event)
                || waits.any(|&(counter, count)| pending.is_done_at(counter, count))
            {
                return false;
            }
            let is_needed = pending.holds_up(profile);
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
        self.0.retain_mut(|pending| {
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
            self.0.push(Pending {
                work,
                producer,
                later: 0,
            });
        }
    }

    pub(crate) fn oldest(&self) -> Option<usize> {
        self.0.first().map(|pending| pending.producer)
    }

    /// Adds what is outstanding on another path, and says whether that was news.
    pub(crate) fn join(&mut self, other: &Self) -> bool {
        let mut has_changed = false;
        for theirs in &other.0 {
            match self.0.iter_mut().find(|ours| ours.work == theirs.work) {
                Some(ours) if ours.later <= theirs.later => continue,
                Some(ours) => *ours = *theirs,
                None => self.0.push(*theirs),
            }
            has_changed = true;
        }
        has_changed
    }
}
