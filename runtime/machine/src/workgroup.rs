//! Waves that share LDS and barriers, and take turns.

use crate::barriers::{Barrier, BarrierState, Barriers};
use crate::common::Common;
use crate::context::Context;
use crate::run::{Plain, Stepper, Watched};
use crate::simd::Simd;
use crate::{Allocation, Code, Fault, FaultKind, Host, Memory, State, TrapCause, Wave};

/// How many instructions a wave runs before the next gets a turn, so that spinning ends.
const TURN: u64 = 1 << 14;

/// What a workgroup runs in.
pub struct Surroundings<'a> {
    /// The code that its waves can reach.
    pub code: &'a [&'a Code],
    /// The memory that they can reach.
    pub memory: &'a Memory,
    /// What answers and watches them.
    pub host: &'a mut dyn Host,
}

/// Why a wave has stopped for now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pause {
    /// It has run as many instructions as it was allowed.
    Spent,
    /// It has slept, waited, signalled, trapped, left the handler or ended.
    Yielded,
}

/// The waves of one workgroup, and its LDS.
#[derive(Clone, Debug)]
pub struct Workgroup {
    /// Its waves. They may be changed between runs, but not added or removed.
    pub waves: Vec<Wave>,
    pub(crate) common: Common,
    pub(crate) simd: Simd,
}

impl Workgroup {
    /// `count` waves with every lane active, and zeros in their registers and in LDS.
    pub fn new(allocation: Allocation, count: usize) -> Self {
        Self {
            waves: (0..count)
                .map(|index| Wave::new(allocation, index, count))
                .collect(),
            common: Common {
                lds: vec![0; allocation.lds_bytes() as usize / 4],
                barriers: Barriers::new(count, allocation.named_barriers()),
                addresses: None,
                tiles: None,
                last_buffer: Default::default(),
                journal: None,
            },
            simd: Simd::widest(),
        }
    }

    /// Becomes a copy of `other`, in the memory that it has already.
    #[doc(hidden)]
    pub fn reset_to(&mut self, other: &Self) {
        if self.waves.len() != other.waves.len() {
            self.waves.clone_from(&other.waves);
        }
        for (wave, other) in self.waves.iter_mut().zip(&other.waves) {
            wave.reset_to(other);
        }
        self.common.lds.clone_from(&other.common.lds);
        self.common.barriers.clone_from(&other.common.barriers);
    }

    /// Its LDS, word by word.
    pub fn lds(&self) -> &[u32] {
        &self.common.lds
    }

    /// Its LDS, to change.
    pub fn lds_mut(&mut self) -> &mut [u32] {
        &mut self.common.lds
    }

    /// How far a split barrier has got. One that the workgroup lacks has no members.
    pub fn barrier(&self, barrier: Barrier) -> BarrierState {
        self.common.barriers.get(barrier)
    }

    /// Sets the counts of a split barrier that the workgroup has. It completes at the next [`Self::settle`] if it can.
    pub fn set_barrier(&mut self, barrier: Barrier, state: BarrierState) {
        self.common.barriers.change(barrier, |own| *own = state);
    }

    /// Signals a split barrier, as `s_barrier_signal` does.
    pub fn signal_barrier(&mut self, barrier: Barrier) {
        self.common
            .barriers
            .change(barrier, |state| state.signals += 1);
        self.settle();
    }

    /// Forgets all that its barriers have counted, as a new launch does.
    pub fn reset_barriers(&mut self) {
        let named = self.common.barriers.named() as u32;
        self.common.barriers = Barriers::new(self.waves.len(), named);
    }

    pub(crate) fn barriers(&self) -> &Barriers {
        &self.common.barriers
    }

    pub(crate) fn set_has_running_peers(&mut self, has_any: bool) {
        self.common.barriers.has_running_peers = has_any;
    }

    /// Takes the state of one of its cluster's barriers.
    pub(crate) fn take_from_cluster(
        &mut self,
        barrier: Barrier,
        state: BarrierState,
        completes: bool,
    ) {
        self.set_barrier(barrier, state);
        self.common.barriers.has_news = false;
        if completes {
            self.announce(barrier);
        }
    }

    /// Whether [`Self::run_wave`] would get anywhere.
    ///
    /// # Panics
    /// If there is no wave `index`.
    pub fn can_run(&self, index: usize) -> bool {
        let wave = &self.waves[index];
        (wave.state == State::Running && !wave.is_halted()) || wave.pending_trap().is_some()
    }

    /// Whether only another workgroup of its cluster can let it go on.
    pub fn waits_for_cluster(&self) -> bool {
        let is_stuck = || !(0..self.waves.len()).any(|index| self.can_run(index));
        (self.barriers().has_news || self.barriers().has_running_peers) && is_stuck()
    }

    /// Whether all its waves have ended.
    pub fn has_ended(&self) -> bool {
        self.waves.iter().all(|wave| wave.state == State::Ended)
    }

    /// How many instructions its waves have run.
    pub fn instructions_run(&self) -> u64 {
        self.waves.iter().map(Wave::instructions_run).sum()
    }

    /// Runs the waves in turn until all have ended, for at most `limit` instructions.
    ///
    /// # Errors
    /// If a wave faults, no wave can go on, or the limit is reached.
    pub fn run(&mut self, surroundings: &mut Surroundings<'_>, limit: u64) -> Result<(), Fault> {
        let end = self.instructions_run().saturating_add(limit);
        while !self.has_ended() {
            self.check_progress(end, limit)?;
            for index in 0..self.waves.len() {
                self.run_wave(index, surroundings, TURN.min(limit))?;
            }
        }
        Ok(())
    }

    /// Fails if no wave can run, or if `end` instructions have.
    #[doc(hidden)]
    pub fn check_progress(&self, end: u64, limit: u64) -> Result<(), Fault> {
        let running = (0..self.waves.len()).find(|&index| self.can_run(index));
        let kind = match running {
            Some(_) if self.instructions_run() < end => return Ok(()),
            Some(_) => FaultKind::StepLimit(limit),
            None => FaultKind::Deadlock,
        };
        let live = self
            .waves
            .iter()
            .position(|wave| wave.state != State::Ended);
        let wave = running.or(live).unwrap_or_default();
        Err(Fault {
            wave,
            pc: self.waves[wave].pc,
            instruction: None,
            kind,
            trapped: false,
        })
    }

    /// Runs one wave for at most `budget` instructions. One that cannot run yields at once.
    ///
    /// # Errors
    /// If an instruction faults. [`FaultKind`] has the causes.
    ///
    /// # Panics
    /// If there is no wave `index`.
    pub fn run_wave(
        &mut self,
        index: usize,
        surroundings: &mut Surroundings<'_>,
        budget: u64,
    ) -> Result<Pause, Fault> {
        match surroundings.host.watches_instructions() {
            true => self.run_wave_by(&mut Watched, index, surroundings, budget),
            false => self.run_wave_by(&mut Plain, index, surroundings, budget),
        }
    }

    pub(crate) fn run_wave_by(
        &mut self,
        stepper: &mut impl Stepper,
        index: usize,
        surroundings: &mut Surroundings<'_>,
        budget: u64,
    ) -> Result<Pause, Fault> {
        let wave = &mut self.waves[index];
        if let Some(cause) = wave.pending_trap() {
            wave.enter_trap(cause);
        }
        if wave.state != State::Running || wave.is_halted() {
            return Ok(Pause::Yielded);
        }
        let steps = wave.is(wave.facts.single_step) && !wave.is_privileged() && wave.can_trap();
        let budget = if steps { budget.min(1) } else { budget };

        let mut context = self.context(index, surroundings.memory, surroundings.host);
        let pause = context.run(stepper, surroundings.code, budget)?;
        let wave = &mut self.waves[index];
        if steps && budget > 0 && wave.state == State::Running && !wave.is_privileged() {
            wave.put(wave.facts.stepped, 1);
            wave.enter_trap(TrapCause::Flags);
        }
        if pause == Pause::Yielded {
            self.settle();
        }
        Ok(pause)
    }

    /// What an instruction of one of its waves can touch.
    #[inline]
    pub(crate) fn context<'a>(
        &'a mut self,
        index: usize,
        memory: &'a Memory,
        host: &'a mut dyn Host,
    ) -> Context<'a> {
        Context {
            wave: &mut self.waves[index],
            common: &mut self.common,
            memory,
            watches_memory: host.watches_memory(),
            host,
            shares_memory: true,
            simd: self.simd,
            fault: FaultKind::NoCode,
        }
    }

    /// Completes the barriers that every wave has reached. Waves that have ended do not count.
    #[doc(hidden)]
    pub fn settle(&mut self) {
        let count = |state| self.waves.iter().filter(|wave| wave.state == state).count();
        let members = self.waves.len() - count(State::Ended);
        self.common.barriers.count_waves(members);
        if count(State::AtBarrier) == members {
            for wave in self
                .waves
                .iter_mut()
                .filter(|it| it.state == State::AtBarrier)
            {
                wave.state = State::Running;
                wave.pc = wave.pc.wrapping_add(4);
            }
        }
        for barrier in self.common.barriers.own() {
            if self.barrier(barrier).is_complete() {
                self.common
                    .barriers
                    .change(barrier, |state| state.signals = 0);
                self.announce(barrier);
            }
        }
    }

    /// Tells the waves that listen to a barrier that it has completed.
    fn announce(&mut self, barrier: Barrier) {
        let live = self.waves.iter_mut().filter(|it| it.state != State::Ended);
        for wave in live.filter(|it| barrier.reaches(it)) {
            wave.put(barrier.completion(wave), 1);
            if wave.state == State::Waiting {
                wave.state = State::Running;
            }
        }
    }
}
