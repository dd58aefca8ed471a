//! Compares each access with the history of its words.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::bounds::Bounds;
use super::finding::{AccessKind, Defect, Finding, Findings, Key, RaceSide, Site};
use super::histories::{Histories, SECTOR_WORDS};
use super::history::{Entry, History, Kind, Touch};
use super::order::{Event, Order};
use super::summary::AccessSummary;
use crate::Wave;
use crate::journal::Stride;
use crate::kernel::SPACING;
use crate::lane_addresses::Space;

/// How many of an instruction's latest changes to histories are remembered.
const REMEMBERED: usize = 8;

/// What an instruction has made of one history.
struct Change {
    old: Option<History>,
    bits: u32,
    is_silent: bool,
    /// There is none if the old one stays.
    new: Option<History>,
}

/// What the race detector keeps for the whole run.
#[derive(Default)]
pub(super) struct Races {
    changes: Vec<Change>,
    /// Room for a new history, whose length is not known beforehand.
    entries: Vec<Entry>,
    /// The loads that have given an exchange its first guess, as compilers do for the atomics that hardware lacks.
    guesses: FxHashSet<u64>,
}

/// One instruction's accesses of one kind in one space.
pub(super) struct Batch<'a> {
    races: &'a mut Races,
    order: &'a mut Order,
    findings: &'a mut Findings,
    bounds: &'a Bounds<'a>,
    wave: &'a Wave,
    access: AccessSummary,
    strides: &'a [Stride],
    touch: Touch,
    event: Option<Rc<Event>>,
}

/// What a [`Batch`] works on.
pub(super) struct Scene<'a> {
    pub(super) order: &'a mut Order,
    pub(super) findings: &'a mut Findings,
    pub(super) bounds: &'a Bounds<'a>,
    pub(super) wave: &'a Wave,
    pub(super) site: Site,
}

impl Races {
    /// Starts on `strides`, which all read or all write one space.
    pub(super) fn batch<'a>(
        &'a mut self,
        scene: Scene<'a>,
        access: AccessSummary,
        strides: &'a [Stride],
    ) -> Batch<'a> {
        let Stride {
            space,
            is_write,
            address,
            ..
        } = strides[0];
        let kind = match (is_write, access.is_coherent) {
            _ if access.is_exchange => Kind::Exchange,
            _ if access.is_atomic => Kind::Update,
            (false, false) => Kind::Read,
            (true, false) => Kind::Write,
            // The cache bits of a transfer are about memory alone.
            (true, true) if access.is_transfer && space == Space::Lds => Kind::Write,
            (false, true) => Kind::AtomicRead,
            (true, true) => Kind::AtomicWrite,
        };
        // Any store to memory may set a flag, and so may one that writes a single word of LDS.
        let is_one_word = || {
            strides
                .iter()
                .all(|it| it.addresses().all(|it| it == address))
        };
        if is_write && (space == Space::Memory || kind.is_atomic() || is_one_word()) {
            (scene.order).release(scene.site.wave, space, scene.findings.step);
        }
        self.changes.clear();
        let may_be_acquired = scene.order.others_may_acquire;
        Batch {
            races: self,
            order: scene.order,
            findings: scene.findings,
            bounds: scene.bounds,
            wave: scene.wave,
            access,
            strides,
            touch: Touch {
                site: scene.site,
                space,
                kind,
                bits: 0,
                is_transfer: access.is_transfer,
                may_be_acquired,
            },
            event: None,
        }
    }

    /// Whether a finding is only the race between the first guess of an exchange and an atomic.
    pub(super) fn excuses(&self, finding: &Finding) -> bool {
        let Defect::Race { kind, other, .. } = &finding.defect else {
            return false;
        };
        let is_guess =
            |site: Site, other| other == AccessKind::Atomic && self.guesses.contains(&site.pc);
        is_guess(finding.site, other.kind) || is_guess(other.site, *kind)
    }
}

fn is_same(a: &Option<History>, b: &Option<History>) -> bool {
    let address = |it: &Option<History>| it.as_ref().map(|it| Rc::as_ptr(it).addr());
    address(a) == address(b)
}

impl Batch<'_> {
    /// Takes one of its strides. `is_silent` says whether the access at a place in it leaves its word as it was.
    #[inline]
    pub(super) fn add(
        &mut self,
        histories: &mut Histories,
        stride: &Stride,
        is_silent: impl Fn(usize) -> bool,
    ) {
        let word_at = |at| (stride.address_at(at) % SPACING) as usize / 4;
        let count = stride.distinct();
        if stride.step != 4 {
            for at in 0..count {
                let history = &mut histories.words_from(word_at(at))[0];
                self.visit(history, stride, at, is_silent(at));
            }
            return;
        }

        let mut at = 0;
        while at < count {
            let is_even = word_at(at).is_multiple_of(SECTOR_WORDS)
                && at + SECTOR_WORDS <= count
                && (1..SECTOR_WORDS).all(|it| is_silent(at + it) == is_silent(at));
            if is_even && let Some(history) = histories.of_sector(word_at(at)) {
                self.visit(history, stride, at, is_silent(at));
                at += SECTOR_WORDS;
                continue;
            }
            for history in histories
                .words_from(word_at(at))
                .iter_mut()
                .take(count - at)
            {
                self.visit(history, stride, at, is_silent(at));
                at += 1;
            }
        }
    }

    #[inline(always)]
    fn visit(
        &mut self,
        history: &mut Option<History>,
        stride: &Stride,
        at: usize,
        is_silent: bool,
    ) {
        let address = stride.address_at(at);
        let bits = stride.bits_at(address);
        if self.is_needless_read(history, bits) {
            return;
        }
        let fits =
            |it: &Change| is_same(&it.old, history) && (it.bits, it.is_silent) == (bits, is_silent);
        let known = self.races.changes.iter().rposition(fits);
        let index = known.unwrap_or_else(|| self.learn(history, address, bits, is_silent));
        if let Some(new) = &self.races.changes[index].new {
            *history = Some(new.clone());
        }
    }

    /// Whether it is a plain read of a word that has only been read, by one that stands for it too.
    #[inline(always)]
    fn is_needless_read(&self, history: &Option<History>, bits: u32) -> bool {
        let touch = Touch { bits, ..self.touch };
        match history.as_deref() {
            Some([only]) => touch.kind == Kind::Read && touch.is_covered_by(only),
            _ => false,
        }
    }

    /// Works out a change, and gives its place among those that are remembered.
    #[inline(never)]
    fn learn(&mut self, old: &Option<History>, address: u64, bits: u32, is_silent: bool) -> usize {
        let past = old.as_deref().unwrap_or_default();
        let mut touch = Touch { bits, ..self.touch };
        if touch.kind == Kind::Write && is_silent && touch.follows_unordered_write(past, self.order)
        {
            touch.kind = Kind::Rewrite;
        }
        self.synchronise(&touch, past);
        for entry in touch.overlapping(past) {
            if touch.races_with(entry, past, self.order) {
                self.report(&touch, entry, address);
            }
        }

        let is_covered = past.iter().any(|it| touch.is_covered_by(it));
        let new = (!is_covered).then(|| {
            let event = self.event();
            let entries = &mut self.races.entries;
            entries.extend(touch.appended(past, event, self.order));
            entries.drain(..).collect()
        });
        let changes = &mut self.races.changes;
        if changes.len() == REMEMBERED {
            changes.clear();
        }
        changes.push(Change {
            old: old.clone(),
            bits,
            is_silent,
            new,
        });
        changes.len() - 1
    }

    fn synchronise(&mut self, touch: &Touch, past: &[Entry]) {
        if !touch.kind.is_atomic() {
            return;
        }
        for entry in touch.overlapping(past) {
            let is_flag = entry.kind.is_atomic() || touch.kind != Kind::Update;
            if self.access.returns && entry.kind.writes() && is_flag {
                self.order.acquire(touch.site.wave, &entry.event);
            }
            if (entry.kind, touch.kind) == (Kind::Read, Kind::Exchange)
                && touch.is_of_same_wave(entry)
            {
                self.races.guesses.insert(entry.event.site.pc);
            }
        }
    }

    fn event(&mut self) -> Rc<Event> {
        let counter = match self.touch.space {
            Space::Lds => self.access.lds_counter,
            Space::Memory => self.access.memory_counter,
        };
        let (touch, time) = (self.touch, self.findings.step);
        let new = || (self.order).issue(touch.site, time, counter, touch.is_transfer, self.strides);
        self.event.get_or_insert_with(new).clone()
    }

    #[cold]
    fn report(&mut self, touch: &Touch, entry: &Entry, address: u64) {
        let (ours, theirs) = (touch.site, entry.event.site);
        let key = Key::Race(ours.pc.min(theirs.pc), ours.pc.max(theirs.pc));
        self.findings.add(key, || {
            let lane = |strides: &[Stride]| strides.iter().find_map(|it| it.lane_at(address))?;
            let first = (address & !3) + u64::from((touch.bits & entry.bits).trailing_zeros() / 8);
            let defect = Defect::Race {
                location: self.bounds.locate(self.wave, touch.space, first),
                kind: touch.kind.into(),
                other: RaceSide {
                    site: theirs.in_lane(lane(&entry.event.strides)),
                    kind: entry.kind.into(),
                    was_in_flight: self.order.was_in_flight(&entry.event, ours.wave),
                },
            };
            (ours.in_lane(lane(self.strides)), defect)
        });
    }
}
