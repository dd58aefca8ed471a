//! The accesses to one word that a later one may race with.

use std::rc::Rc;

use super::finding::{AccessKind, Site};
use super::order::{Event, Order};
use crate::lane_addresses::Space;

/// What an access does, as far as races go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Read,
    Write,
    /// A write of the value that another wave has just written, so that their order cannot matter.
    Rewrite,
    AtomicRead,
    AtomicWrite,
    /// An atomic that reads and writes.
    Update,
    /// One that puts a new value in place of the old, as taking a lock does.
    Exchange,
}

impl Kind {
    pub(super) fn writes(self) -> bool {
        !matches!(self, Self::Read | Self::AtomicRead)
    }

    pub(super) fn is_atomic(self) -> bool {
        !matches!(self, Self::Read | Self::Write | Self::Rewrite)
    }

    /// Whether a later access of the kind `later` must be ordered after one of this.
    fn conflicts_with(self, later: Self) -> bool {
        match (self, later) {
            // On most targets an atomic store has the bits of any other.
            (Self::Write | Self::Rewrite, Self::AtomicRead | Self::Exchange)
            | (Self::AtomicRead | Self::Exchange, Self::Write) => false,
            (Self::Rewrite, Self::Read) | (_, Self::Rewrite) => false,
            _ => (self.writes() || later.writes()) && !(self.is_atomic() && later.is_atomic()),
        }
    }
}

impl From<Kind> for AccessKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Read | Kind::AtomicRead => Self::Read,
            Kind::Write | Kind::Rewrite | Kind::AtomicWrite => Self::Write,
            Kind::Update | Kind::Exchange => Self::Atomic,
        }
    }
}

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) event: Rc<Event>,
    pub(super) kind: Kind,
    /// The bits of the word for which it still matters.
    pub(super) bits: u32,
}

/// From the oldest. Words with the same past share one.
pub(super) type History = Rc<[Entry]>;

/// An access to one word.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub(super) site: Site,
    pub(super) space: Space,
    pub(super) kind: Kind,
    pub(super) bits: u32,
    pub(super) is_transfer: bool,
    /// Whether the kernel has any instruction that acquires.
    pub(super) may_be_acquired: bool,
}

impl Touch {
    fn is_ordered_after(&self, entry: &Entry, order: &Order) -> bool {
        order.precedes(&entry.event, self.site.wave, self.is_transfer)
            || (entry.kind.is_atomic() && order.has_seen(&entry.event, self.site.wave))
    }

    pub(super) fn is_of_same_wave(&self, entry: &Entry) -> bool {
        (entry.event.site.group, entry.event.site.wave) == (self.site.group, self.site.wave)
    }

    /// The entries that have any of its bits.
    pub(super) fn overlapping<'a>(
        &self,
        past: &'a [Entry],
    ) -> impl Iterator<Item = &'a Entry> + use<'a> {
        let bits = self.bits;
        past.iter().filter(move |it| it.bits & bits != 0)
    }

    /// Whether another wave's write, which nothing orders before it, gave the word its value.
    pub(super) fn follows_unordered_write(&self, past: &[Entry], order: &Order) -> bool {
        self.overlapping(past).any(|it| {
            matches!(it.kind, Kind::Write | Kind::Rewrite) && !self.is_ordered_after(it, order)
        })
    }

    pub(super) fn races_with(&self, entry: &Entry, past: &[Entry], order: &Order) -> bool {
        let has_own_copy = || {
            let is_copy = |it: &Entry| it.kind == Kind::Rewrite && self.is_ordered_after(it, order);
            self.kind == Kind::Read && self.overlapping(past).any(is_copy)
        };
        entry.kind.conflicts_with(self.kind)
            && !self.is_ordered_after(entry, order)
            && !has_own_copy()
    }

    /// Whether an entry will race with all that this would, so that it need not be kept.
    pub(super) fn is_covered_by(&self, entry: &Entry) -> bool {
        let event = &entry.event;
        let is_foreign = event.site.group != self.site.group;
        let only_counts = self.kind == Kind::Update && !self.may_be_acquired && is_foreign;
        let is_alike = entry.kind == self.kind
            && (!self.kind.writes() || only_counts)
            && self.bits & !entry.bits == 0;
        is_alike
            && match self.is_of_same_wave(entry) {
                true => {
                    event.is_private()
                        && (self.space == Space::Lds || event.site.pc == self.site.pc)
                }
                false => is_foreign && !event.is_released(),
            }
    }

    /// The history after it.
    pub(super) fn appended(
        &self,
        past: &[Entry],
        event: Rc<Event>,
        order: &Order,
    ) -> impl Iterator<Item = Entry> {
        let is_alike = move |it: &Entry| it.kind == self.kind && it.bits == self.bits;
        let is_local = move |it: &Entry| it.event.site.group == self.site.group;
        let is_superseded = move |it: &Entry| match self.kind {
            Kind::Write => true,
            Kind::Read => it.kind == Kind::Read && self.is_ordered_after(it, order),
            kind => it.kind == kind && self.is_of_same_wave(it),
        };
        // One access by another wave and one by another workgroup show whatever more of them would.
        let is_spare = move |index: usize, entry: &Entry| {
            let mut later = past[index + 1..]
                .iter()
                .filter(|it| is_alike(it) && !is_superseded(it));
            let is_a_copy = self.kind == Kind::Rewrite && is_local(entry);
            is_alike(entry) && !is_a_copy && later.any(|it| is_local(it) == is_local(entry))
        };
        let kept = past.iter().enumerate().filter_map(move |(index, entry)| {
            let bits = if is_superseded(entry) {
                entry.bits & !self.bits
            } else {
                entry.bits
            };
            (bits != 0 && !is_spare(index, entry)).then(|| Entry {
                bits,
                ..entry.clone()
            })
        });
        let own = Entry {
            event,
            kind: self.kind,
            bits: self.bits,
        };
        kept.chain([own])
    }
}
