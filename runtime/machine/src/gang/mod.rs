//! Runs the waves of some workgroups in lock step, so that one call does an instruction for all.
//!
//! A gang holds its waves' registers side by side, and runs those with the lowest PC first. Each
//! wave also has a home in a [`Workgroup`], which keeps its hwregs and its LDS. An instruction that
//! has no [step](step::Step) of its own runs there, a wave at a time. Whatever a gang cannot go on
//! with, a fault included, it leaves undone. It is then disbanded, and the waves run on at home.

mod access;
mod alone;
mod arithmetic;
mod barriers;
mod flow;
mod registers;
mod step;
mod stretch;
mod waves;

use std::ops::Range;

use crate::polling::Probe;
use crate::simd::BLOCK;
use crate::{Allocation, Code, Memory, Workgroup};
use flow::Progress;
use stretch::Stretches;
use waves::Waves;

/// The instructions of each wave in a gang's first turn, after which it is probed for polling.
const FIRST_TURN: u64 = 1 << 14;
const LONGEST_TURN: u64 = 1 << 24;

/// A probe lasts a share of the turn before it, so that a polling loop of any length is found in time.
const SHORTEST_PROBE: u64 = 1 << 8;
const PROBE_SHARE: u64 = 512;

/// How many bytes of vector registers a gang aims at. The busy ones then fit in the host's L1 cache.
const REGISTER_BYTES: usize = 64 << 10;
/// With fewer blocks in a row, choosing each instruction costs more than the cache saves.
const FEWEST_BLOCKS: usize = 8;

/// How a gang's run has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// Every wave has ended, after so many instructions in all.
    Ended(u64),
    /// The waves must go on one at a time.
    Disbands,
    /// So they must, because some wait for others.
    Polls,
}

pub(crate) struct Gang<'a> {
    waves: Waves<'a>,
    stretches: Stretches<'a>,
}

impl<'a> Gang<'a> {
    /// A scalar register has a lane for each wave.
    pub(crate) const MOST_WAVES: usize = BLOCK;

    /// How many workgroups of `waves` waves make a good gang.
    pub(crate) fn best_size(allocation: Allocation, waves: usize) -> usize {
        let block_bytes = 4 * BLOCK * (allocation.vgprs() + allocation.agprs()).max(1) as usize;
        let blocks = (REGISTER_BYTES / block_bytes).clamp(FEWEST_BLOCKS, Self::MOST_WAVES);
        (blocks * BLOCK / allocation.lanes() / waves).max(1)
    }

    /// A gang for up to `groups` workgroups that start as `fresh` does.
    pub(crate) fn new(
        fresh: Workgroup,
        groups: usize,
        code: &'a [Code],
        memory: &'a Memory,
        shares_memory: bool,
    ) -> Self {
        Self {
            waves: Waves::new(fresh, groups, memory, shares_memory),
            stretches: Stretches::new(code),
        }
    }

    /// Starts some workgroups afresh.
    pub(crate) fn start(&mut self, groups: usize) {
        self.waves.start(groups);
    }

    /// Sets a scalar register in each wave of one workgroup.
    #[inline]
    pub(crate) fn set_scalar(&mut self, group: usize, slot: usize, word: u32) {
        let count = self.waves.fresh.waves.len();
        self.waves.registers.blocks_mut()[slot][group * count..][..count].fill(word);
    }

    /// Runs fewer than `limit` instructions. `private` is the scratch memory.
    pub(crate) fn run(&mut self, limit: u64, private: Range<u64>) -> Outcome {
        let waves = u64::from(self.waves.live.count_ones());
        let (mut turn, mut once_starved) = (FIRST_TURN, 0);
        loop {
            // Half of what is left covers the probe, and the ends of the stretches that each is in.
            turn = turn.min(limit.saturating_sub(self.waves.instructions) / waves / 2);
            if turn < FIRST_TURN {
                return Outcome::Disbands;
            }
            if let Some(outcome) = self.run_turn(turn * waves) {
                return outcome;
            }
            if self.waves.one_at_a_time {
                return Outcome::Disbands;
            }
            let probes = self.waves.homes.iter().map(|_| Probe::new(private.clone()));
            self.waves.probes = probes.collect();
            let outcome = self.run_turn((turn / PROBE_SHARE).max(SHORTEST_PROBE) * waves);
            let probes = std::mem::take(&mut self.waves.probes);
            if let Some(outcome) = outcome {
                return outcome;
            }
            // No probe sees LDS. Waves that take turns by flags there starve each other again and again.
            let starved = self.waves.favour_the_starved();
            if starved & once_starved != 0 || probes.iter().any(Probe::has_seen_polling) {
                return Outcome::Polls;
            }
            once_starved |= starved;
            if starved == 0 {
                turn = (2 * turn).min(LONGEST_TURN);
            }
        }
    }

    /// Gives nothing if the gang is still running after `budget` instructions.
    fn run_turn(&mut self, budget: u64) -> Option<Outcome> {
        match flow::run(&mut self.waves, &mut self.stretches, budget) {
            Progress::Spent => None,
            Progress::Stopped if self.waves.live == 0 => {
                Some(Outcome::Ended(self.waves.instructions))
            }
            Progress::Stopped => Some(Outcome::Disbands),
        }
    }

    /// The workgroups as they are now.
    pub(crate) fn disband(&mut self) -> Vec<Workgroup> {
        self.waves.disband()
    }
}
