//! Saves a workgroup, launches it anew, restores it and compares.

use crate::contract::Contract;
use crate::contract::Interface;
use crate::contract::fill;
use crate::location::kept_counts;
use crate::random::Random;
use rand::Rng;
use wavetrap_machine::Barrier;
use wavetrap_machine::BarrierState;
use wavetrap_machine::{Basis, State, TrapCause, Wave, Workgroup};

use super::comparison::Mismatch;
use super::program::TBA;
use super::scheduler::{Driver, Stage, Stop};
use super::step::Phase;
use crate::case::LateEvent;
use crate::facts::{Part, basis};
use crate::finding::{Kind, Symptom};
use crate::handler::Level;
use crate::input::{Input, Setup, Source, Values};
use crate::location::{Difference, Location};
use crate::populate::{assign, scramble};
use crate::random::scatter;

/// A workgroup that goes through the handler, and what it must be afterwards.
pub(crate) struct GroupUnderTest {
    pub(crate) group: Workgroup,
    pub(crate) expected: Workgroup,
    /// What TMA holds.
    pub(crate) tma: u64,
    /// The late event, until it has happened.
    pub(crate) event: Option<LateEvent>,
    /// The bits of TTMP1 that firmware sets at entry.
    pub(crate) marks: u32,
    /// Whether a wave writes LDS just before it traps, as its own code might.
    pub(crate) writes_lds_before_trap: bool,
    /// The values that the case gives to what is otherwise drawn.
    pub(crate) values: Values,
    /// The requests that the driver has raised besides the one for an ordinary save.
    pub(crate) requests: Vec<LateEvent>,
}

pub(crate) type Outcome = Result<(), Box<Symptom>>;

impl GroupUnderTest {
    pub(crate) fn new(group: Workgroup, tma: u64) -> Self {
        Self {
            expected: group.clone(),
            group,
            tma,
            event: None,
            marks: 0,
            writes_lds_before_trap: false,
            values: Values::new(),
            requests: Vec::new(),
        }
    }

    /// Does the same to the workgroup and to what is expected of it.
    pub(crate) fn change(&mut self, change: impl Fn(&mut Workgroup)) {
        change(&mut self.group);
        change(&mut self.expected);
    }

    /// Makes the event happen, if it has not. It gives a request that the wave now has.
    pub(crate) fn fire(&mut self, wave: usize) -> Option<LateEvent> {
        let event = self.event.take()?;
        self.requests.push(event);
        match event {
            LateEvent::SaveRequest => self.group.waves[wave].request_save(),
            LateEvent::HostTrap => self.group.waves[wave].request_host_trap(0),
            LateEvent::Signal => self.change(|it| it.signal_barrier(Barrier::Group)),
            LateEvent::NamedSignal => self.change(|it| it.signal_barrier(LateEvent::NAMED_BARRIER)),
            LateEvent::ClusterSignal => self.complete_cluster_barrier(),
        }
        (!event.is_signal()).then_some(event)
    }

    /// Gives the cluster's barrier the last signal that it lacks, if there is a cluster.
    pub(crate) fn complete_cluster_barrier(&mut self) {
        let members = self.expected.barrier(Barrier::Cluster).members;
        if members == 0 {
            return;
        }
        self.group.signal_barrier(Barrier::Cluster);
        (self.expected).set_barrier(
            Barrier::Cluster,
            BarrierState {
                members,
                signals: 0,
            },
        );
        for wave in &mut self.expected.waves {
            wave.put(Barrier::Cluster.completion(wave), 1);
        }
    }
}

/// A fault in where a wave has gone. `rule` is the one that it breaks.
pub(crate) fn wrong_route(
    driver: &Driver,
    wave: usize,
    subject: &str,
    rule: Basis,
    message: &str,
) -> Symptom {
    let symptom = Symptom::new(Kind::Route, subject, wave, message).against(rule);
    symptom.at(driver.monitor.last_site(wave, "left by"))
}

fn enter_to_save(driver: &mut Driver, tested: &mut GroupUnderTest, index: usize) {
    let wave = &mut tested.group.waves[index];
    if !driver.owes_request {
        wave.request_save();
    }
    driver.enter_trap(wave, TrapCause::Flags);
    driver.mark(wave, tested.marks);
}

/// Has every wave save itself.
pub(crate) fn save(driver: &mut Driver, tested: &mut GroupUnderTest) -> Outcome {
    driver.begin(Phase::Save, &tested.group);
    let count = tested.group.waves.len();
    let is_by_wave = matches!(
        tested.event,
        Some(LateEvent::Signal | LateEvent::NamedSignal)
    );
    let signaller = is_by_wave.then_some((driver.area.first + 1) % count);
    let contract = driver.contract();
    if let Some(peers) = &mut driver.peers {
        peers.begin(contract, Phase::Save, tested.tma);
        peers.are_held = tested.event == Some(LateEvent::ClusterSignal);
    }
    for index in 0..count {
        match tested.group.waves[index].state {
            State::Ended => {}
            State::Running if signaller == Some(index) && count > 1 => {
                driver.stages[index] = Stage::HeldInShader
            }
            State::Running => driver.stages[index] = Stage::InShader,
            // Its arrival at the barrier must be withdrawn before a peer's handler counts it.
            _ => {
                tested.expected.waves[index].state = State::Running;
                enter_to_save(driver, tested, index);
            }
        }
    }
    while let Some(stop) = driver.next(&mut tested.group)? {
        match stop {
            Stop::Arrives(index) => arrive(driver, tested, index),
            Stop::Waits(_) => tested
                .group
                .waves
                .iter_mut()
                .for_each(|wave| wave.request_save()),
            Stop::Reached(index) => {
                // Until the wave has asked for its record, a host trap may rightly change its route.
                let has_asked = driver.monitor.waves[index].has_asked;
                tested
                    .event
                    .take_if(|event| *event == LateEvent::HostTrap && !has_asked);
                tested.fire(index);
                driver.peers.iter_mut().for_each(|it| it.are_held = false);
                driver
                    .stages
                    .iter_mut()
                    .filter(|it| **it == Stage::HeldInShader)
                    .for_each(|it| *it = Stage::InShader);
            }
            Stop::Chained(index) | Stop::Left(index) => {
                let message =
                    "the wave leaves the first level, though it is asked only to save itself";
                let rule = basis::SAVES_ON_REQUEST;
                return Err(wrong_route(driver, index, "not-saved", rule, message).into());
            }
        }
    }
    Ok(())
}

fn arrive(driver: &mut Driver, tested: &mut GroupUnderTest, index: usize) {
    if driver.stages[index] == Stage::HeldInShader {
        tested.fire(index);
    }
    let input = Input::driver(index, Setup::LateLds, 0);
    let value = input.value(&tested.values, driver.random.random());
    if tested.writes_lds_before_trap && !tested.group.lds().is_empty() {
        // The first word is the first that a hasty save reads.
        tested.change(|group| group.lds_mut()[0] = value);
        driver
            .monitor
            .proof
            .iter_mut()
            .for_each(|it| it.write_lds(input));
    }
    enter_to_save(driver, tested, index);
}

/// Checks how a wave that has asked for its record has ended. `before` is the wave as it trapped.
fn check_end(driver: &mut Driver, before: &Wave) {
    let (contract, index) = (driver.contract(), before.index());
    let tracked = &driver.monitor.waves[index];
    if !driver.monitor.is_watching() || !tracked.has_asked || before.is(contract.machine.no_vgprs) {
        return;
    }
    if contract.trap.ends_with_endpgm_saved && !tracked.has_ended_saved {
        let message = "the saved wave does not end with `s_endpgm_saved`";
        let symptom =
            Symptom::new(Kind::Route, "end", index, message).against(basis::ENDS_WITH_ENDPGM_SAVED);
        driver
            .monitor
            .report(symptom.at(driver.monitor.last_site(index, "ended by")));
    }
    driver.monitor.check_stores(index);
}

/// Starts a wave at the restore's entry, with SPI's reply in EXEC and with garbage elsewhere.
pub(super) fn relaunch(
    contract: &Contract,
    wave: &mut Wave,
    (reply, tma): (u64, u64),
    garbage: &mut Random,
) {
    let Contract { machine, trap, .. } = contract;
    let can_trap = wave.get(machine.trap_enabled);
    scramble(contract, wave, garbage);
    fill(wave, trap.clear_for_accesses, false);
    fill(wave, trap.clear_for_vector_accesses, false);
    wave.withdraw_requests();
    wave.install_handler(TBA, tma);
    wave.put(machine.trap_enabled, can_trap);
    wave.set_exec(reply);
    wave.start_in_handler(trap.restore_entry.into());
}

/// Launches the saved waves with garbage in their registers.
fn launch(driver: &mut Driver, tested: &mut GroupUnderTest) -> Outcome {
    let contract = driver.contract();
    for (wave, expected) in tested
        .group
        .waves
        .iter_mut()
        .zip(&mut tested.expected.waves)
    {
        check_end(driver, expected);
        let tracked = &driver.monitor.waves[wave.index()];
        if expected.is(contract.machine.no_vgprs) {
            expected.state = State::Ended;
        } else if expected.state != State::Ended {
            if !tracked.has_asked {
                let symptom = Symptom::new(
                    Kind::Route,
                    "not-saved",
                    wave.index(),
                    "the wave ends without asking where to save itself",
                )
                .against(basis::SAVES_ON_REQUEST);
                return Err(symptom
                    .at(driver.monitor.last_site(wave.index(), "ended by"))
                    .into());
            }
            relaunch(
                contract,
                wave,
                (tracked.reply, tested.tma),
                &mut driver.garbage,
            );
        }
    }
    scatter(tested.group.lds_mut(), &mut driver.garbage);
    assign(&mut tested.group, &tested.values, |source| match source {
        Source::Launch(location) => Some(location),
        _ => None,
    });
    if let Some(proof) = &mut driver.monitor.proof {
        proof.launch(contract, &tested.group);
    }
    tested.group.reset_barriers();
    if let Some(peers) = &mut driver.peers {
        peers.begin(contract, Phase::Restore, tested.tma);
    }
    tested.change(Workgroup::settle);
    driver.begin(Phase::Restore, &tested.group);
    driver.stages.fill(Stage::InHandler(Level::First));
    Ok(())
}

/// Restores the waves, and compares each as it leaves the handler.
pub(crate) fn restore(driver: &mut Driver, tested: &mut GroupUnderTest) -> Outcome {
    if let Some(restorer) = driver.restorer {
        let isa = tested.group.waves[0].allocation().isa();
        driver.monitor.switch_to(restorer, isa);
    }
    launch(driver, tested)?;
    // All have trapped, so no peer is left to signal.
    tested.event = tested.event.filter(|event| !event.is_signal());
    let mut raised = None;
    while let Some(stop) = driver.next(&mut tested.group)? {
        match stop {
            Stop::Reached(index) => raised = tested.fire(index),
            Stop::Left(index) => {
                compare_restored(driver, tested, index);
                check_return(
                    driver,
                    tested,
                    index,
                    raised.filter(|_| index == driver.area.first),
                );
            }
            Stop::Arrives(_) | Stop::Chained(_) | Stop::Waits(_) => {}
        }
    }
    let has_vanished = |index: &usize| {
        tested.group.waves[*index].state == State::Ended
            && tested.expected.waves[*index].state != State::Ended
    };
    (0..tested.group.waves.len())
        .find(has_vanished)
        .map_or(Ok(()), |index| {
            let symptom = Symptom::new(
                Kind::Route,
                "not-resumed",
                index,
                "the restore ends the wave",
            )
            .against(basis::WAVE_STATE);
            Err(symptom
                .at(driver.monitor.last_site(index, "ended by"))
                .into())
        })
}

fn compare_restored(driver: &mut Driver, tested: &GroupUnderTest, index: usize) {
    let contract = driver.contract();
    let wave = &tested.group.waves[index];
    let mut comparison = driver
        .monitor
        .comparison([&tested.expected, &tested.group], index);
    comparison.kept_state(contract, |_| 0);
    for &(id, mask) in contract
        .trap
        .error_flags
        .0
        .iter()
        .filter(|_| wave.is(contract.trap.error_flags))
    {
        comparison.word(Location::Hwreg(id), mask.0, 0, None);
    }
    let (mut mismatches, claims) = comparison.finish();
    driver.monitor.claim(index, claims);
    // When several words of the hwreg block are lost, the block is one fault, and all their bits count.
    let is_in_block = |it: Location| {
        it.part(wave) == Some(Part::Hwregs) && !matches!(it.barrier(), Some(Barrier::Named(_)))
    };
    let in_block = |it: &&mut Mismatch| is_in_block(it.difference.location);
    let is_block_lost = mismatches.iter_mut().filter(in_block).count() > 3;
    for word in mismatches
        .iter_mut()
        .filter(|it| is_block_lost && in_block(it))
    {
        word.bits = u32::MAX;
    }
    let describe = |it: &Mismatch| match driver.is_unsaved(index, it.difference.location) {
        true => (
            Kind::Unsaved,
            "is lost: the save never writes its place in the record",
        ),
        false
            if it
                .difference
                .location
                .has_only(contract.trap.error_flags, it.bits) =>
        {
            (
                Kind::Lost,
                "is set again, though the error has been dealt with",
            )
        }
        false => (Kind::Lost, "is lost"),
    };
    let mut symptoms = driver.symptoms(wave, &mismatches, describe);

    if is_block_lost {
        let words = symptoms.extract_if(.., |it| {
            it.difference.is_some_and(|it| is_in_block(it.location))
        });
        let block = words.reduce(|mut block, word| {
            block.extent.include(&word.extent);
            block
        });
        symptoms.extend(block.map(|block| Symptom {
            subject: Part::Hwregs.name().into(),
            message: format!("{}, and more of the hwreg block with it", block.message),
            ..block
        }));
    }
    symptoms
        .into_iter()
        .for_each(|it| driver.monitor.report(it));
}

/// Checks that a wave which has left has given up its privilege, and has just the request that it should.
pub(crate) fn check_return(
    driver: &mut Driver,
    tested: &GroupUnderTest,
    index: usize,
    request: Option<LateEvent>,
) {
    let machine = driver.contract().machine;
    let wave = &tested.group.waves[index];
    if wave.is_privileged() && wave.is(machine.trap_enabled) {
        let message = "the wave jumps out of the handler and keeps its privilege";
        let symptom = wrong_route(driver, index, "privilege", basis::DROPS_PRIVILEGE, message);
        driver.monitor.report(symptom);
    }
    for (event, flag, name) in [
        (LateEvent::SaveRequest, machine.save_request, "save-request"),
        (LateEvent::HostTrap, machine.host_trap, "host-trap"),
    ] {
        let Some(&(id, mask)) = flag.0.first() else {
            continue;
        };
        let symptom = |kind, expected, predicate| {
            let difference = Difference {
                location: Location::Hwreg(id),
                mask: mask.0,
                expected,
                found: mask.0 ^ expected,
            };
            Symptom::about(kind, difference, wave, predicate)
        };
        if request == Some(event) && !wave.is(flag) {
            let predicate = "is overwritten, and with it a request that is still due";
            let subject = name.into();
            driver.monitor.report(Symptom {
                subject,
                ..symptom(Kind::LostRequest, mask.0, predicate)
            });
        } else if wave.is(flag) && !tested.requests.contains(&event) {
            let raised = symptom(
                Kind::Route,
                0,
                "is set, so the handler has raised a request itself",
            );
            let subject = format!("raised-{name}");
            driver
                .monitor
                .report(Symptom { subject, ..raised }.against(basis::RAISES_NO_REQUEST));
        }
    }
}

/// Restores the waves, and then reads their records as a debugger would. That spoils the workgroup.
pub(crate) fn restore_and_check_layout(
    driver: &mut Driver,
    tested: &mut GroupUnderTest,
) -> Outcome {
    restore(driver, tested)?;
    if driver.monitor.is_watching() {
        for wave in 0..tested.expected.waves.len() {
            if tested.expected.waves[wave].state != State::Ended {
                check_layout(driver, &tested.expected, &mut tested.group, wave);
            }
        }
    }
    Ok(())
}

/// Compares one wave's record with its state. `scratch` is a workgroup of the same shape to load it into.
fn check_layout(driver: &mut Driver, expected: &Workgroup, scratch: &mut Workgroup, wave: usize) {
    let contract = driver.contract();
    let record = driver.area.record(wave);
    let words = driver.area.read(driver.memory, wave);
    record.load(contract, &words, &mut scratch.waves[wave]);
    if wave == driver.area.first {
        scratch
            .lds_mut()
            .copy_from_slice(record.part(&words, Part::Lds));
    }
    if let Some(proof) = &mut driver.monitor.proof {
        proof.load_record(contract, driver.area, &scratch.waves[wave], &words);
    }
    let mut comparison = driver.monitor.comparison([expected, scratch], wave);
    // The record's counts of barriers are not the workgroup's, and are compared below.
    comparison.kept_state(contract, |location| match location {
        Location::Hwreg(id) if contract.interface == Interface::V1 => {
            contract.trap.ib_sts_fields.within(id)
        }
        _ => u32::MAX * u32::from(location.barrier().is_some()),
    });
    let (mut mismatches, claims) = comparison.finish();
    driver.monitor.claim(wave, claims);

    let counts = kept_counts(expected.waves[wave].allocation()).filter_map(|location| {
        let found = record.value_in(words[record.word_of(location)?], location);
        Difference::of(location, u32::MAX, location.read(expected, wave), found)
    });
    let debugger_fields = contract.trap.debugger_fields.0.iter();
    let not_shown = debugger_fields.filter_map(|&(id, mask)| {
        let location = Location::Hwreg(id);
        let found = words[record.word_of(location)?];
        Difference::of(location, mask.0, location.read(expected, wave), found)
    });
    let others = counts
        .filter(|_| wave == driver.area.first)
        .chain(not_shown);
    mismatches.extend(others.map(|difference| Mismatch {
        difference,
        bits: difference.mask,
        origin: None,
    }));
    let describe = |_: &Mismatch| (Kind::Layout, "is not where a debugger looks for it");
    for symptom in driver.symptoms(&expected.waves[wave], &mismatches, describe) {
        // Of state that is lost, the loss says all.
        let is_lost = |known: &Symptom| {
            let is_block = known.part == Some(Part::Hwregs)
                && symptom.part == known.part
                && known.subject == Part::Hwregs.name();
            matches!(known.kind, Kind::Lost | Kind::Unsaved)
                && (is_block || known.extent.meets(&symptom.extent))
        };
        if !driver.monitor.symptoms.iter().any(is_lost) {
            driver.monitor.report(symptom);
        }
    }
}
