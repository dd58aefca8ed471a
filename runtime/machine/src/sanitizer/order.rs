//! Happens-before: which accesses a wave can rely on being done.
//!
//! An access is complete once its wave has waited for it. A barrier then orders it for the other
//! waves of its workgroup. An atomic releases it, and a wave acquires all that was released up to
//! the latest write to the word that its own atomic reads. Times count the instructions of the run.

use std::cell::Cell;
use std::rc::Rc;

use smallvec::SmallVec;
use wavetrap_hazards::Profile;
use wavetrap_isa::InstructionClass;
use wavetrap_isa::registers::Counter;

use super::finding::Site;
use crate::journal::Stride;
use crate::lane_addresses::Space;

const NEVER: u64 = u64::MAX;

/// What one instruction has done in one space.
pub(super) struct Event {
    pub(super) site: Site,
    pub(super) time: u64,
    pub(super) space: Space,
    pub(super) is_transfer: bool,
    pub(super) strides: SmallVec<[Stride; 1]>,
    /// Its counter, with how many instructions had taken that once it had.
    ticket: Option<(Counter, u64)>,
    /// How many barriers its wave had arrived at when it was issued.
    pub(super) issued_in_phase: u64,
    /// The same when it was first found complete.
    phase: Cell<u64>,
    /// When it was released to its workgroup, and to all others.
    shared_at: Cell<u64>,
    released_at: Cell<u64>,
}

impl Event {
    /// Whether no other wave can have learnt of it yet.
    pub(super) fn is_private(&self) -> bool {
        self.phase.get() == NEVER && self.shared_at.get() == NEVER
    }

    pub(super) fn is_released(&self) -> bool {
        self.released_at.get() != NEVER
    }
}

/// The times up to which a wave has acquired what was released.
#[derive(Clone, Copy, Default)]
struct Horizons {
    /// By its own workgroup.
    group: u64,
    /// By others.
    grid: u64,
}

impl Horizons {
    fn join(&mut self, other: Self) {
        self.group = self.group.max(other.group);
        self.grid = self.grid.max(other.grid);
    }
}

/// Events that have yet to be made known. Those that no word remembers are dropped.
#[derive(Default)]
struct Backlog {
    events: Vec<Rc<Event>>,
    /// How many there were after the last of those were dropped.
    kept: usize,
}

impl Backlog {
    fn push(&mut self, event: Rc<Event>) {
        if self.events.len() > 2 * self.kept + 64 {
            self.events.retain(|it| Rc::strong_count(it) > 1);
            self.kept = self.events.len();
        }
        self.events.push(event);
    }
}

#[derive(Default)]
struct WaveOrder {
    /// For each counter, how many instructions have taken it, and how many of those are complete.
    issued: [u64; Counter::ALL.len()],
    complete: [u64; Counter::ALL.len()],
    arrivals: u64,
    departures: u64,
    horizons: Horizons,
    backlog: Backlog,
}

impl WaveOrder {
    fn is_complete(&self, event: &Event) -> bool {
        (event.ticket).is_none_or(|(counter, number)| number <= self.complete[counter as usize])
    }
}

/// What the waves of one workgroup know.
pub(super) struct Order {
    group: [u32; 3],
    waves: Vec<WaveOrder>,
    /// What the waves have brought to barriers.
    horizons: Horizons,
    /// The events in memory that the workgroup may know of, and others do not.
    unreleased: Backlog,
    /// Whether its waves reach memory through one cache, which takes their accesses in order.
    shares_a_cache: bool,
    /// If not, nothing is released to other workgroups. One read of a word then stands for all later ones.
    pub(super) others_may_acquire: bool,
}

impl Order {
    pub(super) fn new(
        group: [u32; 3],
        waves: usize,
        shares_a_cache: bool,
        others_may_acquire: bool,
    ) -> Self {
        Self {
            group,
            waves: (0..waves).map(|_| WaveOrder::default()).collect(),
            horizons: Horizons::default(),
            unreleased: Backlog::default(),
            shares_a_cache,
            others_may_acquire,
        }
    }

    /// Takes an instruction's waits, and the counters that it takes.
    pub(super) fn count(&mut self, wave: usize, profile: &Profile) {
        let (own, instruction) = (&mut self.waves[wave], profile.instruction());
        let wait = |own: &mut WaveOrder, counter: Counter, count: u32| {
            let complete = own.issued[counter as usize].saturating_sub(count.into());
            own.complete[counter as usize] = own.complete[counter as usize].max(complete);
        };
        for &(counter, count) in profile.waits() {
            wait(own, counter, count);
        }
        for (counter, is_ordered) in profile.counters() {
            // Scalar instructions complete in any order, so they prove nothing of the others.
            if is_ordered || instruction.is(InstructionClass::Vector) {
                own.issued[counter as usize] += 1;
                wait(
                    own,
                    counter,
                    counter.limit(instruction.isa().target()).unwrap_or(0),
                );
            }
        }
    }

    /// The event of an instruction that has just taken `counter`.
    pub(super) fn issue(
        &mut self,
        site: Site,
        time: u64,
        counter: Option<Counter>,
        is_transfer: bool,
        strides: &[Stride],
    ) -> Rc<Event> {
        let own = &mut self.waves[site.wave];
        let event = Rc::new(Event {
            site,
            time,
            space: strides[0].space,
            is_transfer,
            strides: SmallVec::from_slice(strides),
            ticket: counter.map(|it| (it, own.issued[it as usize])),
            issued_in_phase: own.arrivals,
            phase: NEVER.into(),
            shared_at: NEVER.into(),
            released_at: NEVER.into(),
        });
        own.backlog.push(event.clone());
        event
    }

    /// Whether `event` happens before what `wave` does now.
    #[inline]
    pub(super) fn precedes(&self, event: &Event, wave: usize, is_transfer: bool) -> bool {
        let own = &self.waves[wave];
        if event.site.group != self.group {
            event.released_at.get() <= own.horizons.grid
        } else if event.site.wave != wave {
            event.phase.get() < own.departures || event.shared_at.get() <= own.horizons.group
        } else {
            let is_overtaken = event.is_transfer && !is_transfer && event.space == Space::Lds;
            !is_overtaken || own.is_complete(event)
        }
    }

    /// Whether `wave` has acquired from an atomic that is no earlier than `event`, which is one too.
    pub(super) fn has_seen(&self, event: &Event, wave: usize) -> bool {
        let horizons = self.waves[wave].horizons;
        event.time
            <= if event.site.group == self.group {
                horizons.group
            } else {
                horizons.grid
            }
    }

    /// Whether only a missing wait keeps a barrier from ordering `event` before what `wave` does now.
    pub(super) fn was_in_flight(&self, event: &Event, wave: usize) -> bool {
        event.site.group == self.group
            && (event.site.wave == wave || event.issued_in_phase < self.waves[wave].departures)
    }

    /// Makes a wave's complete events ready for its next barrier. With a `time`, it also releases them to the workgroup.
    fn publish(&mut self, wave: usize, time: Option<u64>) {
        let own = &mut self.waves[wave];
        let mut events = std::mem::take(&mut own.backlog.events);
        events.retain(|event| {
            let is_in_memory = event.space == Space::Memory;
            let is_done = own.is_complete(event) || (is_in_memory && self.shares_a_cache);
            // LDS takes a wave's accesses in order, so it has seen these before any later flag.
            if let Some(time) = time.filter(|_| is_done || !(is_in_memory || event.is_transfer)) {
                event.shared_at.update(|known| known.min(time));
            }
            if is_done {
                event.phase.set(own.arrivals);
            }
            if is_done && is_in_memory && self.others_may_acquire {
                self.unreleased.push(event.clone());
            }
            !is_done
        });
        own.backlog.events = events;
    }

    /// Releases what `wave` knows to be done, as a write that others may read does.
    pub(super) fn release(&mut self, wave: usize, space: Space, time: u64) {
        self.publish(wave, Some(time));
        self.horizons.grid = self.horizons.grid.max(self.waves[wave].horizons.grid);
        if space == Space::Lds {
            return;
        }
        let mut events = std::mem::take(&mut self.unreleased.events);
        events.retain(|event| {
            let is_done = match event.site.wave == wave {
                true => self.waves[wave].is_complete(event),
                false => self.precedes(event, wave, false),
            };
            if is_done {
                event.released_at.set(time);
            }
            !is_done
        });
        self.unreleased.events = events;
    }

    /// Acquires what was released up to `write`, whose value `wave` has read.
    pub(super) fn acquire(&mut self, wave: usize, write: &Event) {
        let is_local = write.site.group == self.group;
        if !is_local || write.site.wave != wave {
            self.waves[wave].horizons.join(Horizons {
                group: write.time,
                grid: if is_local {
                    self.horizons.grid
                } else {
                    write.time
                },
            });
        }
    }

    /// Acquires all that has been released so far in LDS, or in memory too.
    pub(super) fn acquire_all(&mut self, wave: usize, space: Space, time: u64) {
        self.waves[wave].horizons.join(Horizons {
            group: time,
            grid: if space == Space::Lds {
                self.horizons.grid
            } else {
                time
            },
        });
    }

    pub(super) fn arrive(&mut self, wave: usize) {
        self.publish(wave, None);
        let own = &mut self.waves[wave];
        self.horizons.join(own.horizons);
        own.arrivals += 1;
    }

    pub(super) fn depart(&mut self, wave: usize) {
        let own = &mut self.waves[wave];
        own.departures = own.arrivals;
        own.horizons.join(self.horizons);
    }

    /// A wave ends only once all its work is complete.
    pub(super) fn end(&mut self, wave: usize) {
        self.waves[wave].complete = self.waves[wave].issued;
        self.publish(wave, None);
    }
}
