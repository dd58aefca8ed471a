//! Runs the waves that are in the handler, in a seeded order.

use super::peers::Peers;
use rand::Rng;
use std::ops::Range;
use wavetrap_machine::{
    Fault, FaultKind, Memory, Pause, State, Surroundings, TrapCause, Wave, Workgroup,
};

use super::area::{Area, SecondLevel};
use super::monitor::{Monitor, Tracked};
use super::program::{Program, SECOND_TBA};
use super::step::{Observer, Phase, Step};
use crate::contract::Contract;
use crate::finding::{Kind, Symptom};
use crate::handler::Level;
use crate::random::{Random, Stream};

/// A wave may run this many instructions in one phase, and some more for each word of its record.
const STEP_LIMIT: u64 = 20_000;
const STEPS_A_WORD: u64 = 10;
/// A restore that misreads a barrier's state may signal a thousand times, and still end.
const STEPS_A_NAMED_BARRIER: u64 = 5000;

/// How many instructions a wave with this record may run in one phase.
pub(super) const fn step_limit(wave: &Wave, record: &Range<u64>) -> u64 {
    let barriers = wave.allocation().named_barriers() as u64;
    STEP_LIMIT + STEPS_A_WORD * (record.end - record.start) / 4 + STEPS_A_NAMED_BARRIER * barriers
}

/// How many turns the others get before a starved wave has one, in case they spin.
const STARVATION: u32 = 2000;

/// How far a wave has come in one phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// The wave runs its own code for a while before it traps.
    InShader,
    /// The wave runs its own code, and traps only when no other can run.
    HeldInShader,
    InHandler(Level),
    /// The wave has left the handler, or has no part in this phase.
    Done,
}

/// What the driver's caller must act on, with the wave that it concerns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// The wave is about to trap.
    Arrives(usize),
    /// The wave has reached the second level.
    Chained(usize),
    /// The wave has left the handler.
    Left(usize),
    /// The wave has reached the address at which the late event happens.
    Reached(usize),
    /// The wave has spun for a while with no save request.
    Waits(usize),
}

pub(crate) struct Driver<'a, 'o> {
    pub(crate) monitor: Monitor<'a>,
    /// Another handler that restores what this one saves.
    pub(crate) restorer: Option<&'a Program>,
    pub(crate) memory: &'a Memory,
    pub(crate) area: &'a Area,
    pub(crate) second_level: SecondLevel,
    /// The other workgroups, if this one is in a cluster.
    pub(crate) peers: Option<Peers>,
    pub(crate) random: Random,
    /// What the garbage of a launch follows from. It is apart, so that it does not change with the schedule.
    pub(super) garbage: Random,
    pub(crate) stages: Vec<Stage>,
    pub(crate) starved: Option<usize>,
    /// The address at which the first wave stops, once, for the late event.
    pub(crate) event_address: Option<u64>,
    /// Whether the save request is still to come.
    pub(crate) owes_request: bool,
    pub(crate) observer: Option<Observer<'o>>,
    /// The count of instructions at which each wave entered this phase.
    started: Vec<u64>,
    /// The turns since the starved wave last had its chance.
    turns_starved: u32,
}

impl<'a> Driver<'a, '_> {
    pub(crate) fn new(
        program: &'a Program,
        memory: &'a Memory,
        area: &'a Area,
        group: &Workgroup,
        seed: u64,
        is_watching: bool,
    ) -> Self {
        let mut random = Stream::Schedule.of(seed);
        let tracked = (0..group.waves.len()).map(|wave| {
            let reply = area.reply(&program.contract, wave, random.random());
            Tracked::new(area.records[wave].clone(), reply)
        });
        Self {
            monitor: Monitor::new(
                program,
                group.waves[0].allocation().isa(),
                tracked.collect(),
                is_watching,
            ),
            memory,
            area,
            random,
            garbage: Stream::Garbage.of(seed),
            restorer: None,
            peers: None,
            second_level: SecondLevel::USUAL,
            stages: Vec::new(),
            starved: None,
            event_address: None,
            owes_request: false,
            observer: None,
            started: Vec::new(),
            turns_starved: 0,
        }
    }

    /// Takes a wave into the handler.
    pub(crate) fn enter_trap(&mut self, wave: &mut Wave, cause: TrapCause) {
        wave.enter_trap(cause);
        if let Some(proof) = &mut self.monitor.proof {
            proof.shadow.tags.enter_trap(wave);
        }
        self.stages[wave.index()] = Stage::InHandler(Level::First);
    }

    /// Sets further bits of TTMP1 in a wave that has just entered the handler.
    pub(crate) fn mark(&mut self, wave: &mut Wave, marks: u32) {
        wave.file_mut(wavetrap_isa::RegisterFile::Ttmp)[1] |= marks;
        if let Some(proof) = self.monitor.proof.as_mut().filter(|_| marks != 0) {
            proof.shadow.tags.enter_trap(wave);
        }
    }

    pub(crate) fn contract(&self) -> &'a Contract {
        &self.monitor.program.contract
    }

    /// Starts a phase, with every wave outside the handler.
    pub(crate) fn begin(&mut self, phase: Phase, group: &Workgroup) {
        self.monitor.phase = phase;
        self.stages = vec![Stage::Done; group.waves.len()];
        self.started = group
            .waves
            .iter()
            .map(|wave| wave.instructions_run())
            .collect();
        let released = self.contract().machine.no_vgprs;
        for (tracked, wave) in self.monitor.waves.iter_mut().zip(&group.waves) {
            tracked.restart();
            tracked.has_released_vgprs = wave.is(released);
        }
    }

    /// Runs until something needs the caller, or until no wave is left in the handler.
    pub(crate) fn next(&mut self, group: &mut Workgroup) -> Result<Option<Stop>, Box<Symptom>> {
        loop {
            if self.awaits_held_peers(group) {
                return Ok(Some(Stop::Reached(self.area.first)));
            }
            let Some(wave) = self.choose(group)? else {
                return self.check_peers().map(|()| None);
            };
            if !matches!(self.stages[wave], Stage::InHandler(_)) {
                return Ok(Some(Stop::Arrives(wave)));
            }
            let tracked = &mut self.monitor.waves[wave];
            if tracked.is_owed_reply && self.random.random_ratio(1, 3) {
                tracked.is_owed_reply = false;
                group.waves[wave].set_exec(tracked.reply);
                if let Some(proof) = &mut self.monitor.proof {
                    proof
                        .shadow
                        .answer(&group.waves[wave], None, proof.replies[wave]);
                }
            }
            let budget = 1 << self.random.random_range(2..12);
            if let Some(stop) = self
                .turn(group, wave, budget)?
                .or_else(|| self.after_turn(group, wave))
            {
                return Ok(Some(stop));
            }
            self.check_limit(group, wave)?;
        }
    }

    /// Gives the other workgroups their turns, and says whether nothing can go on until they have trapped.
    fn awaits_held_peers(&mut self, group: &mut Workgroup) -> bool {
        let Some(peers) = &mut self.peers else {
            return false;
        };
        let is_idle = |group: &Workgroup| {
            let mut waves = group.waves.iter().zip(&self.stages);
            !waves.any(|(wave, stage)| wave.state == State::Running && *stage != Stage::Done)
        };
        peers.advance(self.monitor.program, group, is_idle);
        peers.are_held && is_idle(group)
    }

    fn check_peers(&self) -> Result<(), Box<Symptom>> {
        if self.peers.as_ref().is_none_or(Peers::have_left) {
            return Ok(());
        }
        let phase = self.monitor.phase.name();
        let message = format!("another workgroup of the cluster does not get through the {phase}");
        Err(Symptom::new(Kind::Deadlock, phase, self.area.first, message).into())
    }

    fn choose(&mut self, group: &Workgroup) -> Result<Option<usize>, Box<Symptom>> {
        let all = 0..group.waves.len();
        let is_live = |wave: &usize| {
            group.waves[*wave].state != State::Ended && self.stages[*wave] != Stage::Done
        };
        let can_run = |wave: &usize| {
            is_live(wave)
                && self.stages[*wave] != Stage::HeldInShader
                && group.waves[*wave].state == State::Running
        };
        self.turns_starved = (self.turns_starved + 1) % STARVATION;
        let eligible = all
            .clone()
            .filter(can_run)
            .filter(|&wave| Some(wave) != self.starved || self.turns_starved == 0);
        let chosen = match eligible.clone().count() {
            0 => all.clone().find(can_run).or(all
                .clone()
                .find(|&wave| self.stages[wave] == Stage::HeldInShader)),
            count => eligible.clone().nth(self.random.random_range(0..count)),
        };
        match (chosen, all.clone().find(is_live)) {
            (None, Some(stuck)) => {
                let phase = self.monitor.phase.name();
                let symptom = Symptom::new(
                    Kind::Deadlock,
                    phase,
                    stuck,
                    format!("the {phase} waits at a barrier that not every wave reaches"),
                );
                Err(symptom
                    .at(self.monitor.last_site(stuck, "waiting at"))
                    .into())
            }
            _ => Ok(chosen),
        }
    }

    /// Runs one wave. Single steps, which an observer and a late event need, do not change the order of waves.
    fn turn(
        &mut self,
        group: &mut Workgroup,
        wave: usize,
        budget: u64,
    ) -> Result<Option<Stop>, Box<Symptom>> {
        let program = self.monitor.program;
        let memory = self.memory;
        let event_address = self.event_address.filter(|_| wave == self.area.first);
        let stride = if self.observer.is_some() || event_address.is_some() {
            1
        } else {
            budget
        };
        for _ in 0..budget / stride {
            let pc = group.waves[wave].pc;
            if event_address == Some(pc) {
                self.event_address = None;
                return Ok(Some(Stop::Reached(wave)));
            }
            self.monitor.accesses = self.observer.is_some().then(Vec::new);
            let mut surroundings = Surroundings {
                code: &program.code.each_ref(),
                memory,
                host: &mut self.monitor,
            };
            let pause = group.run_wave(wave, &mut surroundings, stride);
            if let (Some(observer), Some(site)) = (&mut self.observer, program.site(pc, "at")) {
                observer(Step {
                    phase: self.monitor.phase,
                    wave,
                    site,
                    group,
                    memory,
                    area: self.area,
                    program,
                    accesses: self.monitor.accesses.as_deref().unwrap_or_default(),
                });
            }
            if let Err(Fault {
                kind:
                    FaultKind::Memory {
                        address,
                        write: true,
                        ..
                    },
                pc,
                ..
            }) = pause
                && program.level_of(pc) == Some(Level::Second)
            {
                group.waves[wave].pc = self.monitor.drop_wild_store(wave, address);
                return Ok(None);
            }
            if pause.map_err(|fault| self.explain(fault))? == Pause::Yielded {
                return Ok(self.after_yield(group, wave));
            }
        }
        Ok(None)
    }

    fn after_yield(&mut self, group: &mut Workgroup, index: usize) -> Option<Stop> {
        let wave = &mut group.waves[index];
        if self.second_level.tba == Some(wave.pc) && wave.is_privileged() {
            wave.pc = SECOND_TBA;
        }
        let level = self
            .monitor
            .program
            .level_of(wave.pc)
            .filter(|_| wave.is_privileged());
        if wave.state == State::Ended || level.map(Stage::InHandler) == Some(self.stages[index]) {
            return None;
        }
        self.stages[index] = level.map_or(Stage::Done, Stage::InHandler);
        if level.is_none() {
            self.monitor.leave(index);
        }
        level.map_or(Some(Stop::Left(index)), |level| {
            (level == Level::Second).then_some(Stop::Chained(index))
        })
    }

    fn steps(&self, group: &Workgroup, wave: usize) -> u64 {
        group.waves[wave].instructions_run() - self.started[wave]
    }

    fn after_turn(&mut self, group: &Workgroup, wave: usize) -> Option<Stop> {
        /// More than any route through a first level takes.
        const PATIENCE: u64 = 200;
        let is_waiting = self.owes_request
            && self.stages[wave] == Stage::InHandler(Level::First)
            && self.steps(group, wave) > PATIENCE;
        self.owes_request &= !is_waiting;
        is_waiting.then_some(Stop::Waits(wave))
    }

    fn check_limit(&mut self, group: &Workgroup, wave: usize) -> Result<(), Box<Symptom>> {
        let limit = step_limit(&group.waves[wave], &self.area.records[wave]);
        let steps = self.steps(group, wave);
        let branch = &mut self.monitor.waves[wave].outermost_loop;
        // The loops that have ended by now are not to blame.
        branch.take_if(|_| steps < limit - STEP_LIMIT / 2);
        if steps <= limit {
            return Ok(());
        }
        let site = branch.map(|it| self.monitor.program.site_of_index(it, "looping at"));
        let phase = self.monitor.phase.name();
        let symptom = Symptom::new(Kind::Hang, phase, wave, format!("the {phase} does not end"));
        Err(symptom.at(site).into())
    }

    fn explain(&self, fault: Fault) -> Box<Symptom> {
        let phase = self.monitor.phase.name();
        let symptom = match fault.kind {
            FaultKind::Memory {
                address,
                write: true,
                ..
            } => return self.monitor.stray_write(fault.wave, address).into(),
            FaultKind::Memory { address, .. } => Symptom::new(
                Kind::Fault,
                format!("{phase}-read"),
                fault.wave,
                format!("the {phase} reads from {address:#x}, where there is no memory"),
            ),
            kind => Symptom::new(
                Kind::Fault,
                format!("{phase}-instruction"),
                fault.wave,
                format!("the {phase} cannot go on: {kind}"),
            ),
        };
        symptom
            .at(self
                .monitor
                .program
                .site(fault.pc, "at")
                .or(self.monitor.last_site(fault.wave, "after")))
            .into()
    }
}
