//! Saves a workgroup, launches it anew, restores it and compares.

use rand::Rng;
use wavetrap_isa::RegisterFile;
use wavetrap_machine::{State, TrapCause, Workgroup};

use super::area::word_at;
use super::{Area, BASE, Driver, Phase, Presence, Stop};
use crate::case::Event;
use crate::finding::Symptom;
use crate::location::{Difference, Location};
use crate::populate::{Stream, scatter};
use crate::{Kind, Level, Part};

/// A workgroup that goes through the handler, and what it must be afterwards.
pub(crate) struct Subject {
    pub(crate) group: Workgroup,
    pub(crate) expected: Workgroup,
    /// What TMA holds.
    pub(crate) trap_memory: u64,
    /// What happens at the breakpoint.
    pub(crate) event: Option<Event>,
    /// The bits of TTMP1 that firmware sets at entry.
    pub(crate) marks: u32,
    /// Whether a wave writes LDS just before it traps, as its own code might.
    pub(crate) is_lively: bool,
}

pub(crate) type Outcome = Result<(), Box<Symptom>>;

impl Subject {
    pub(crate) fn new(group: Workgroup, trap_memory: u64) -> Self {
        Self {
            expected: group.clone(),
            group,
            trap_memory,
            event: None,
            marks: 0,
            is_lively: false,
        }
    }

    /// Does the same to the workgroup and to what is expected of it.
    pub(crate) fn change(&mut self, change: impl Fn(&mut Workgroup)) {
        change(&mut self.group);
        change(&mut self.expected);
    }

    /// Makes the event happen, if it has not. It gives a request that the wave now has.
    pub(crate) fn fire(&mut self, wave: usize) -> Option<Event> {
        let event = self.event.take()?;
        match event {
            Event::SaveRequest => self.group.waves[wave].request_save(),
            Event::HostTrap => self.group.waves[wave].request_host_trap(0),
            Event::Signal => self.change(Workgroup::signal_barrier),
        }
        (event != Event::Signal).then_some(event)
    }
}

impl Driver<'_, '_> {
    fn enter_to_save(&mut self, subject: &mut Subject, index: usize) {
        let wave = &mut subject.group.waves[index];
        if !self.owes_request {
            wave.request_save();
        }
        wave.enter_trap(TrapCause::Flags);
        wave.file_mut(RegisterFile::Ttmp)[1] |= subject.marks;
        self.presence[index] = Presence::Inside(Level::First);
    }

    /// Has every wave save itself.
    pub(crate) fn save(&mut self, subject: &mut Subject) -> Outcome {
        self.begin(Phase::Save, &subject.group);
        let count = subject.group.waves.len();
        let signaller =
            (subject.event == Some(Event::Signal)).then_some((self.area.first + 1) % count);
        for index in 0..count {
            match subject.group.waves[index].state {
                State::Ended => {}
                State::Running if signaller == Some(index) && count > 1 => {
                    self.presence[index] = Presence::Held
                }
                State::Running => self.presence[index] = Presence::Approaching,
                // Its arrival at the barrier must be withdrawn before a peer's handler counts it.
                _ => {
                    subject.expected.waves[index].state = State::Running;
                    self.enter_to_save(subject, index);
                }
            }
        }
        while let Some(stop) = self.next(&mut subject.group)? {
            match stop {
                Stop::Arrives(index) => self.arrive(subject, index),
                Stop::Waits(_) => subject
                    .group
                    .waves
                    .iter_mut()
                    .for_each(|wave| wave.request_save()),
                Stop::Reached(index) => {
                    // Until the wave has asked for its record, a host trap may rightly change its route.
                    let has_asked = self.monitor.waves[index].has_asked;
                    subject
                        .event
                        .take_if(|event| *event == Event::HostTrap && !has_asked);
                    subject.fire(index);
                    self.presence
                        .iter_mut()
                        .filter(|it| **it == Presence::Held)
                        .for_each(|it| *it = Presence::Approaching);
                }
                Stop::Chained(index) | Stop::Left(index) => {
                    let symptom = Symptom::new(
                        Kind::Route,
                        "not-saved",
                        index,
                        "the wave leaves the first level, though it is asked only to save itself",
                    );
                    return Err(symptom.at(self.monitor.last_site(index, "left by")).into());
                }
            }
        }
        Ok(())
    }

    fn arrive(&mut self, subject: &mut Subject, index: usize) {
        if self.presence[index] == Presence::Held {
            subject.fire(index);
        }
        let (words, value) = (subject.group.lds().len(), self.random.random());
        if subject.is_lively && words > 0 {
            // The first word is the first that a hasty save reads.
            subject.change(|group| group.lds_mut()[0] = value);
        }
        self.enter_to_save(subject, index);
    }

    /// Launches the saved waves with garbage in their registers.
    fn launch(&mut self, subject: &mut Subject) -> Outcome {
        let contract = self.contract();
        let mut garbage = Stream::Garbage.of(self.random.random());
        for (wave, expected) in subject
            .group
            .waves
            .iter_mut()
            .zip(&mut subject.expected.waves)
        {
            let tracked = &self.monitor.waves[wave.index()];
            if expected.is(contract.machine.no_vgprs) {
                expected.state = State::Ended;
            } else if expected.state != State::Ended {
                if !tracked.has_asked {
                    let symptom = Symptom::new(
                        Kind::Route,
                        "not-saved",
                        wave.index(),
                        "the wave ends without asking where to save itself",
                    );
                    return Err(symptom
                        .at(self.monitor.last_site(wave.index(), "ended by"))
                        .into());
                }
                let can_trap = wave.get(contract.machine.trap_enabled);
                contract.scramble(wave, &mut garbage);
                wave.withdraw_requests();
                wave.install_handler(BASE, subject.trap_memory);
                wave.put(contract.machine.trap_enabled, can_trap);
                wave.set_exec(tracked.reply);
                wave.start_in_handler(contract.trap.restore_entry.into());
            }
        }
        scatter(subject.group.lds_mut(), &mut garbage);
        subject.group.clear_signals();
        subject.change(Workgroup::settle);
        self.begin(Phase::Restore, &subject.group);
        self.presence.fill(Presence::Inside(Level::First));
        Ok(())
    }

    /// Restores the waves, and compares each as it leaves the handler.
    pub(crate) fn restore(&mut self, subject: &mut Subject) -> Outcome {
        self.launch(subject)?;
        // All have trapped, so no peer is left to signal.
        subject.event = subject.event.filter(|&event| event != Event::Signal);
        let mut raised = None;
        while let Some(stop) = self.next(&mut subject.group)? {
            match stop {
                Stop::Reached(index) => raised = subject.fire(index),
                Stop::Left(index) => {
                    self.compare_restored(subject, index);
                    self.check_return(subject, index, raised.filter(|_| index == self.area.first));
                }
                Stop::Arrives(_) | Stop::Chained(_) | Stop::Waits(_) => {}
            }
        }
        let has_vanished = |index: &usize| {
            subject.group.waves[*index].state == State::Ended
                && subject.expected.waves[*index].state != State::Ended
        };
        (0..subject.group.waves.len())
            .find(has_vanished)
            .map_or(Ok(()), |index| {
                let symptom = Symptom::new(
                    Kind::Route,
                    "not-resumed",
                    index,
                    "the restore ends the wave",
                );
                Err(symptom.at(self.monitor.last_site(index, "ended by")).into())
            })
    }

    fn compare_restored(&mut self, subject: &Subject, index: usize) {
        let contract = self.contract();
        let wave = &subject.group.waves[index];
        let differences = contract.differences(&subject.expected, &subject.group, index);
        // When several words of the hwreg block are lost, the block is one fault.
        let in_block = |it: &Difference| it.location.part(wave) == Some(Part::Hwregs);
        let is_block_lost = differences.iter().filter(|it| in_block(it)).count() > 3;
        for difference in differences {
            let address = self.area.address_of(contract, index, difference.location);
            let (kind, predicate) = match address
                .is_some_and(|it| word_at(self.memory, it) == Some(Area::filler(it)))
            {
                true => (
                    Kind::Unsaved,
                    "is lost: the save never writes its place in the record",
                ),
                false => (Kind::Lost, "is lost"),
            };
            let mut symptom = Symptom::about(kind, difference, wave, predicate);
            if is_block_lost && in_block(&difference) {
                symptom.subject = Part::Hwregs.name().into();
                symptom.message += ", and more of the hwreg block with it";
            }
            self.monitor.report(symptom);
        }
    }

    /// Checks that a wave which has left has given up its privilege, and has just the request that it should.
    pub(crate) fn check_return(&mut self, subject: &Subject, index: usize, request: Option<Event>) {
        let (machine, wave) = (self.contract().machine, &subject.group.waves[index]);
        if wave.is_privileged() && wave.is(machine.trap_enabled) {
            let symptom = Symptom::new(
                Kind::Route,
                "privilege",
                index,
                "the wave jumps out of the handler and keeps its privilege",
            );
            self.monitor
                .report(symptom.at(self.monitor.last_site(index, "left by")));
        }
        let (flag, name) = match request {
            Some(Event::SaveRequest) => (machine.save_request, "save-request"),
            Some(Event::HostTrap) => (machine.host_trap, "host-trap"),
            _ => return,
        };
        if let Some(&(id, mask)) = flag.0.first().filter(|_| !wave.is(flag)) {
            let difference = Difference {
                location: Location::Hwreg(id),
                mask: mask.0,
                expected: mask.0,
                found: 0,
            };
            let symptom = Symptom::about(
                Kind::LostRequest,
                difference,
                wave,
                "is overwritten, and with it a request that is still due",
            );
            self.monitor.report(Symptom {
                subject: name.into(),
                ..symptom
            });
        }
    }

    /// Reads the records as a debugger would. `scratch` is any workgroup of the same shape.
    pub(crate) fn check_layout(&mut self, expected: &Workgroup, scratch: &mut Workgroup) {
        let contract = self.contract();
        let saved: Vec<_> = (0..expected.waves.len())
            .filter(|&index| expected.waves[index].state != State::Ended)
            .collect();
        for index in saved {
            let (record, words) = (self.area.record(index), self.area.read(self.memory, index));
            let signals = record.load(contract, &words, &mut scratch.waves[index]);
            if index == self.area.first {
                scratch
                    .lds_mut()
                    .copy_from_slice(record.part(&words, Part::Lds));
            }
            let wrong_count = (index == self.area.first && signals != expected.barrier_signals())
                .then(|| Difference {
                    location: Location::BarrierSignals,
                    mask: u32::MAX,
                    expected: expected.barrier_signals(),
                    found: signals,
                });
            let not_shown = contract
                .trap
                .shown_fields
                .0
                .iter()
                .filter_map(|&(id, mask)| {
                    let location = Location::Hwreg(id);
                    let difference = Difference {
                        location,
                        mask: mask.0,
                        expected: location.read(expected, index) & mask.0,
                        found: words[record.word_of(contract, location)?] & mask.0,
                    };
                    (difference.expected != difference.found).then_some(difference)
                });
            for difference in contract
                .differences(expected, scratch, index)
                .into_iter()
                .chain(wrong_count)
                .chain(not_shown)
            {
                let symptom = Symptom::about(
                    Kind::Layout,
                    difference,
                    &expected.waves[index],
                    "is not where a debugger looks for it",
                );
                // Of state that is lost, the loss says all.
                let is_lost = |known: &Symptom| {
                    matches!(known.kind, Kind::Lost | Kind::Unsaved) && known.part == symptom.part
                };
                if !self.monitor.symptoms.iter().any(is_lost) {
                    self.monitor.report(symptom);
                }
            }
        }
    }
}
