//! Sets up one case, and runs it.

mod arrival;
mod expectation;
mod payload;
mod trap;

use crate::driver::peers::Peer;
use crate::driver::peers::Peers;
use crate::driver::sampling;
use crate::populate::cluster_signals;
use crate::shader;
use std::sync::atomic::Ordering::Relaxed;
use wavetrap_machine::Workgroup;
use wavetrap_symbolic::Tag;
use wavetrap_symbolic::U64;

use wavetrap_machine::{Allocation, MapError, Memory, Wave};

use crate::case::{Case, Condition};
use crate::contract::{Contract, fill};
use crate::coverage::Visits;
use crate::driver::area::{self, Area, SecondLevel};
use crate::driver::program::{Program, TBA};
use crate::driver::proof::{HwregMasks, Proof};
use crate::driver::round_trip::{self, GroupUnderTest, Outcome};
use crate::driver::scheduler::Driver;
use crate::driver::step::Observer;
use crate::finding::{Kind, Place, Symptom};
use crate::input::{Input, Setup, Source};
use crate::location::Location;
use crate::populate::{Population, assign, populate};
use expectation::Expectation;

/// A handler, and how it is tried.
pub(crate) struct Harness {
    pub(crate) program: Program,
    /// Another handler that restores what this one saves.
    pub(crate) restorer: Option<Program>,
    pub(crate) is_watching: bool,
}

/// Whether a run follows where each bit came from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tracing {
    Off,
    On,
}

/// What one case has shown.
#[derive(Default)]
pub(crate) struct Run {
    pub(crate) symptoms: Vec<Symptom>,
    pub(crate) instructions: u64,
    pub(crate) visits: Vec<Visits>,
    /// The conditions that the case's values amount to.
    pub(crate) conditions: Vec<&'static str>,
    /// How a wave has hung, faulted, gone astray or written outside its record, if one has.
    pub(crate) breakdown: Option<Breakdown>,
    pub(crate) proof: Option<Proof>,
}

/// A fault after which the rest of a run means little.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Breakdown {
    pub(crate) kind: Kind,
    pub(crate) place: Option<Place>,
}

impl Run {
    /// Whether it has gone wrong in a way that `earlier` has not.
    pub(crate) fn has_fault_beyond(&self, earlier: &Self) -> bool {
        let is_about_timing = |it: &&Symptom| matches!(it.kind, Kind::Hazard | Kind::Unwaited);
        let is_known = |symptom: &Symptom| {
            let mut known = earlier.symptoms.iter();
            known.any(|it| it.repeats(symptom) && it.extent.covers(&symptom.extent))
        };
        !self
            .symptoms
            .iter()
            .filter(|it| !is_about_timing(it))
            .all(is_known)
    }
}

/// An address, with the bits that the case gives to its two words.
fn address(case: &Case, wave: usize, setup: Setup, drawn: u64) -> u64 {
    let word =
        |word| Input::driver(wave, setup, word).value(&case.values, (drawn >> (32 * word)) as u32);
    u64::from(word(1)) << 32 | u64::from(word(0))
}

fn second_level(case: &Case) -> SecondLevel {
    let usual = SecondLevel::USUAL;
    let tba = usual.tba.filter(|_| case.has(Condition::SecondLevel));
    SecondLevel {
        tba: tba.map(|it| address(case, 0, Setup::SecondTba, it)),
        tma: address(case, 0, Setup::SecondTma, usual.tma),
    }
}

/// The bits of a wave's hwregs that may have any value in a case.
fn free_bits(expectation: &Expectation, may_have_any_flags: bool) -> HwregMasks {
    let contract = expectation.contract;
    let mut fixed: Vec<_> = expectation
        .fixed_fields()
        .iter()
        .flat_map(|it| it.0)
        .copied()
        .collect();
    if !may_have_any_flags {
        let causes = contract
            .unmaskable()
            .into_iter()
            .chain([contract.machine.single_step]);
        fixed.extend(causes.flat_map(|it| it.0));
        fixed.extend(contract.watch_flags().skip(1));
    }
    let mut free = contract.passive_bits();
    for (id, mask) in fixed {
        free[usize::from(id)] &= !mask.0;
    }
    free
}

impl Harness {
    /// Runs a case. One that asks for more than the target has, or for memory that overlaps, shows nothing.
    pub(crate) fn run(&self, case: &Case, tracing: Tracing, observer: Option<Observer<'_>>) -> Run {
        let allocation = case.allocation(self.program.contract.target).ok();
        let run = allocation.and_then(|it| self.run_allocated(case, it, tracing, observer).ok());
        run.unwrap_or_default()
    }

    /// Runs a case on its concrete values, and again with tracing if that can say more of its symptoms.
    pub(crate) fn sample(&self, case: &Case) -> Run {
        let run = self.run(case, Tracing::Off, None);
        match run.symptoms.iter().any(|it| it.difference.is_some()) {
            true => Run {
                proof: None,
                ..self.run(case, Tracing::On, None)
            },
            false => run,
        }
    }

    fn area(&self, case: &Case, allocation: Allocation, first: usize) -> Area {
        let mut area = Area::new(
            &self.program.contract,
            allocation,
            case.waves(),
            first,
            area::top(&self.program.contract, case.has(Condition::UpperArea)),
        );
        if let Some((part, offset)) = case.boundary {
            area.move_to_boundary(part, offset);
        }
        let placed = case
            .values
            .keys()
            .find(|it| it.is_address() && it.wave < case.waves());
        if let Some(&Input { wave, .. }) = placed {
            area.place(
                &self.program.contract,
                wave,
                address(case, wave, Setup::Address, area.records[wave].start),
            );
        }
        area
    }

    /// The save area, filled, and what TMA points to.
    fn memory(&self, case: &Case, area: &Area, tma: u64) -> Result<Memory, MapError> {
        let mut memory = Memory::default();
        let span = area.span();
        let has_debugger = case.has(Condition::Debugger);
        area::map_tma(
            &self.program.contract,
            &mut memory,
            tma,
            second_level(case),
            has_debugger,
        )?;
        sampling::fill(self.program.contract.trap, case, &memory);
        memory.map(span.start, span.end - span.start)?;
        area.fill(&memory);
        for (input, value) in case.values.iter().filter(|(it, _)| it.wave < case.waves()) {
            if let Source::Driver(Setup::Record, at) = input.source
                && let Some(word) = area.words(&memory, input.wave).get(at)
            {
                word.store(value.over(word.load(Relaxed)), Relaxed);
            }
        }
        Ok(memory)
    }

    /// Gives a workgroup the handler, and gives the memory that it needs.
    fn install(
        &self,
        case: &Case,
        group: &mut Workgroup,
        area: &Area,
        tma: u64,
    ) -> Result<Memory, MapError> {
        let contract = &self.program.contract;
        let mut memory = self.memory(case, area, tma)?;
        for wave in &mut group.waves {
            wave.install_handler(TBA, tma);
            fill(
                wave,
                contract.machine.trap_enabled,
                !case.has(Condition::TrapsDisabled),
            );
            shader::map(contract, &mut memory, wave)?;
        }
        Ok(memory)
    }

    /// Puts a workgroup in its cluster, if it has one. The others are like it, and in no unusual state.
    fn peers(&self, case: &Case, own: &mut Workgroup, tma: u64) -> Result<Option<Peers>, MapError> {
        let contract = &self.program.contract;
        let (members, allocation) = (case.cluster(contract.target), own.waves[0].allocation());
        if members == 0 {
            return Ok(None);
        }
        let peer = |number: u32| {
            let case = Case {
                sizes: case.sizes,
                ..Case::plain(case.seed ^ u64::from(number) << u32::BITS)
            };
            let Population {
                mut group, first, ..
            } = populate(contract, &case, allocation);
            let area = self.area(&case, allocation, first);
            let memory = self.install(&case, &mut group, &area, tma)?;
            Ok(Peer {
                group,
                area,
                memory,
            })
        };
        let peers = (1..members).map(peer).collect::<Result<_, MapError>>()?;
        Ok(Some(Peers::join(
            own,
            peers,
            cluster_signals(case, members),
            case.seed,
        )))
    }

    fn run_allocated(
        &self,
        case: &Case,
        allocation: Allocation,
        tracing: Tracing,
        observer: Option<Observer<'_>>,
    ) -> Result<Run, MapError> {
        let contract = &self.program.contract;
        let expectation = Expectation { contract, case };
        let Population {
            mut group,
            first,
            may_have_any_flags,
        } = populate(contract, case, allocation);
        if !case.causes.is_empty() {
            expectation.raise(&mut group.waves[first]);
        }
        assign(&mut group, &case.values, |source| match source {
            Source::State(location) => Some(location),
            _ => None,
        });
        let area = self.area(case, allocation, first);
        let tma = contract.machine.canonical(address(
            case,
            0,
            Setup::Tma,
            area::tma(contract, case.has(Condition::UpperTma)),
        ));
        let memory = self.install(case, &mut group, &area, tma)?;
        let peers = self.peers(case, &mut group, tma)?;

        let mut driver = Driver::new(
            &self.program,
            &memory,
            &area,
            &group,
            case.seed,
            self.is_watching,
        );
        direct(&mut driver, contract, case);
        driver.restorer = self.restorer.as_ref();
        driver.observer = observer;
        driver.peers = peers;
        if tracing == Tracing::On {
            let free = |wave: &Wave| free_bits(&expectation, may_have_any_flags[wave.index()]);
            let mut proof = Proof::new(contract, &group, (&memory, &area, tma), free);
            proof.add_second_level(contract, tma, driver.second_level);
            for wave in group
                .waves
                .iter()
                .filter(|it| !may_have_any_flags[it.index()])
            {
                proof.assume_no_exception(contract, wave);
            }
            driver.monitor.proof = Some(proof);
        }
        let mut tested = GroupUnderTest {
            event: case.event.map(|(event, _)| event),
            writes_lds_before_trap: true,
            values: case.values.clone(),
            ..GroupUnderTest::new(group, tma)
        };
        interrupt(&expectation, &mut driver, &mut tested);
        let outcome = match case.causes.is_empty() {
            true => save_and_restore(case, &mut driver, &mut tested),
            false => trap::run(case, &mut driver, &mut tested),
        };
        Ok(self.conclude(case, driver, &tested, outcome))
    }

    fn conclude(
        &self,
        case: &Case,
        mut driver: Driver,
        tested: &GroupUnderTest,
        outcome: Outcome,
    ) -> Run {
        let is_breakdown = |it: &&Symptom| {
            let is_lost_pc = it.kind != Kind::Layout
                && it
                    .difference
                    .is_some_and(|it| it.location == Location::Pc(0));
            it.kind == Kind::StrayWrite || is_lost_pc
        };
        let first = driver.monitor.symptoms.iter().find(is_breakdown);
        let breakdown = first.or(outcome.as_ref().err().map(|it| &**it));
        let breakdown = breakdown.map(|it| Breakdown {
            kind: it.kind,
            place: it.place(),
        });
        if let Err(symptom) = outcome {
            driver.monitor.report(*symptom);
        }
        if self.restorer.is_some() {
            driver.monitor.visits.clear();
        }
        let is_placed = case.values.keys().any(|it| it.is_address());
        Run {
            conditions: driver.area.conditions().filter(|_| is_placed).collect(),
            symptoms: driver.monitor.symptoms,
            instructions: tested.group.instructions_run(),
            visits: driver.monitor.visits,
            breakdown,
            proof: driver.monitor.proof,
        }
    }
}

/// Makes the workgroup differ from what is expected of it in the ways that hardware can as it interrupts.
fn interrupt(expectation: &Expectation, driver: &mut Driver, tested: &mut GroupUnderTest) {
    let Expectation { contract, case } = *expectation;
    let first = driver.area.first;
    let ahead = expectation.after_second_level().distance as u32;
    shader::interrupt(
        contract,
        case,
        driver.memory,
        &mut tested.group.waves[first],
        ahead,
    );
    let moved = (tested.group.waves[first].pc).wrapping_sub(tested.expected.waves[first].pc);
    if let Some(proof) = driver.monitor.proof.as_mut().filter(|_| moved != 0) {
        let pc = U64::from_words(proof.expected.pc(first).map(|it| it.term(0)));
        let pc = pc.plus(U64::constant(moved)) & U64::constant(contract.machine.address_mask());
        proof.shadow.tags.set_pc(first, pc.words().map(Tag::of));
    }
    if let Some(peers) = driver
        .peers
        .as_mut()
        .filter(|_| case.has(Condition::SlowCompletion))
    {
        peers.delay_completion(&tested.group);
        tested.complete_cluster_barrier();
    }
}

/// Tells the driver what the case says of its own part.
fn direct(driver: &mut Driver, contract: &Contract, case: &Case) {
    let first = driver.area.first;
    if case.has(Condition::StarvedFirstWave) {
        driver.starved = Some(first);
    } else if case.has(Condition::StarvedPeer) {
        driver.starved = Some((first + 1) % case.waves());
    }
    driver.second_level = second_level(case);
    let mixed = (case.seed as u32).wrapping_mul(0x9e37_79b1).reverse_bits();
    driver.monitor.doorbell = contract
        .trap
        .payload_doorbell
        .get(!mixed ^ case.seed as u32);
    driver.event_address = case.event.map(|(_, offset)| TBA + u64::from(offset));
    for (wave, tracked) in driver.monitor.waves.iter_mut().enumerate() {
        let noise =
            Input::driver(wave, Setup::Noise, 0).value(&case.values, (tracked.reply >> 32) as u32);
        tracked.reply = driver.area.reply(contract, wave, noise);
    }
}

fn save_and_restore(case: &Case, driver: &mut Driver, tested: &mut GroupUnderTest) -> Outcome {
    let trap = driver.contract().trap;
    let barrier = trap
        .software_barrier
        .place(case.has(Condition::SoftwareBarrier).into());
    let wait = trap
        .software_wait
        .place(case.has(Condition::SoftwareWait).into());
    tested.marks = barrier | wait;
    driver.owes_request = wait != 0 || case.has(Condition::EarlyEntry);
    round_trip::save(driver, tested)?;
    round_trip::restore_and_check_layout(driver, tested)
}
