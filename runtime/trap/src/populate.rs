//! Gives waves their state: garbage at a launch, and what a case asks for before a trap.

use rand::{Rng, RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use wavetrap_isa::RegisterFile;
use wavetrap_machine::internal::canonical;
use wavetrap_machine::{Allocation, State, Wave, Workgroup};

use crate::case::{Case, Event, Twist};
use crate::contract::{Contract, fill};

pub(crate) type Random = Xoshiro256PlusPlus;

/// What a stream of random numbers is for. Each has its own, so that a change to one size of a
/// case leaves the other values alone.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Cases,
    Group,
    Schedule,
    Garbage,
    Wave(usize),
}

impl Stream {
    pub(crate) fn of(self, seed: u64) -> Random {
        let number = match self {
            Self::Cases => 0,
            Self::Group => 1,
            Self::Schedule => 2,
            Self::Garbage => 3,
            Self::Wave(index) => 4 + index as u64,
        };
        Random::seed_from_u64(seed ^ number.rotate_right(8))
    }
}

/// Fills `words` with values that all differ, far faster than one draw each.
pub(crate) fn scatter(words: &mut [u32], random: &mut Random) {
    let (start, stride) = (random.next_u32(), random.next_u32() | 1);
    for (index, word) in words.iter_mut().enumerate() {
        *word = start.wrapping_add(stride.wrapping_mul(index as u32));
    }
}

impl Contract {
    /// Puts garbage in all that a restore must bring back, but for what would keep a handler from running.
    pub(crate) fn scramble(&self, wave: &mut Wave, random: &mut Random) {
        for &(id, bits) in &self.kept {
            wave.overwrite(id, random.random(), bits);
        }
        let machine = self.machine;
        for fields in [
            machine.vskip,
            machine.xnack_error,
            machine.group_barrier_complete,
            machine.trap_barrier_complete,
        ] {
            fill(wave, fields, false);
        }
        wave.set_m0(random.random());
        wave.set_exec(random.random());
        scatter(wave.file_mut(RegisterFile::Ttmp), random);
        scatter(wave.sgprs_mut(), random);
        for file in [RegisterFile::Vgpr, RegisterFile::Agpr] {
            let mut index = 0;
            while let Some(lanes) = wave.vector_mut(file, index) {
                scatter(lanes, random);
                index += 1;
            }
        }
    }

    /// Clears whatever would send a running wave to the second level.
    fn calm(&self, wave: &mut Wave) {
        let (machine, trap) = (self.machine, self.trap);
        for fields in self
            .unmaskable()
            .into_iter()
            .chain([machine.single_step, machine.halt])
        {
            fill(wave, fields, false);
        }
        // Only the first watch point may have fired, since GFX9 takes other bits for the enables of the rest.
        let first_watch = wave.get(trap.watch_flags) & 1;
        fill(wave, trap.watch_flags, false);
        wave.put(trap.watch_flags, first_watch & !wave.get(trap.watch_enable));
        wave.put(
            machine.exceptions,
            wave.get(machine.exceptions) & !wave.get(machine.exception_enables),
        );
    }

    /// The workgroup of a case, just before it traps.
    pub(crate) fn populate(&self, case: &Case, allocation: Allocation) -> Population {
        let mut random = Stream::Group.of(case.seed);
        let mut group = Workgroup::new(allocation, case.waves());
        let last = case.waves() - 1;
        let is_last_lost = case.has(Twist::EndedWave) || case.has(Twist::ReleasedVgprs);
        let first = random.next_u32() as usize % (last + usize::from(!is_last_lost)).max(1);
        for (index, wave) in group.waves.iter_mut().enumerate() {
            self.populate_wave(case, wave, index == first);
        }
        if case.has(Twist::EndedWave) && last > 0 {
            group.waves[last].state = State::Ended;
        } else if case.has(Twist::ReleasedVgprs) {
            fill(&mut group.waves[last], self.machine.no_vgprs, true);
        }
        group.settle();
        self.approach_barrier(case, &mut group, &mut random);
        scatter(group.lds_mut(), &mut random);
        Population { group, first }
    }

    fn populate_wave(&self, case: &Case, wave: &mut Wave, is_first: bool) {
        let (machine, trap) = (self.machine, self.trap);
        let mut random = Stream::Wave(wave.index()).of(case.seed);
        let own: u64 = if is_first { u64::MAX } else { random.random() };
        let has = |twist: Twist| case.has(twist) && own >> twist as u32 & 1 == 1;
        // Far from both handlers.
        wave.pc = canonical(random.next_u64() & !(1 << 46 | 3));
        self.scramble(wave, &mut random);
        if !has(Twist::Halted) || !case.causes.is_empty() {
            self.calm(wave);
        }
        fill(
            wave,
            machine.halt,
            has(Twist::Halted) || case.has(Twist::EarlyEntry),
        );
        fill(wave, machine.vskip, has(Twist::Vskip));
        fill(wave, machine.gpr_indexing, has(Twist::GprIndexing));
        fill(wave, machine.xnack_error, has(Twist::XnackError));
        fill(wave, machine.allow_replay, has(Twist::AllowReplay));
        fill(
            wave,
            machine.group_barrier_complete,
            has(Twist::BarrierComplete),
        );
        wave.put(
            trap.schedule_mode,
            if has(Twist::ScheduleMode) {
                1 + case.seed as u32 % 3
            } else {
                0
            },
        );
        if has(Twist::EmptyExec) {
            wave.set_exec(0);
        }
    }

    /// Brings some waves to the barrier, and all but one if a late signal is to complete it.
    fn approach_barrier(&self, case: &Case, group: &mut Workgroup, random: &mut Random) {
        let staying = |wave: &&Wave| wave.state != State::Ended && !wave.is(self.machine.no_vgprs);
        let most = group.waves.iter().filter(staying).count().saturating_sub(1);
        let arrived = match case.event {
            Some((Event::Signal, _)) => most,
            _ if case.has(Twist::AtBarrier) && most > 0 => random.random_range(1..=most),
            _ => 0,
        };
        for index in 0..arrived {
            match self.has_split_barriers() {
                true => group.signal_barrier(),
                false => group.waves[index].state = State::AtBarrier,
            }
        }
    }
}

pub(crate) struct Population {
    pub(crate) group: Workgroup,
    /// The wave that moves LDS.
    pub(crate) first: usize,
}
