//! The barrier of each workgroup in a gang, as masks of waves.

use super::waves::each_of;
use crate::{Barrier, BarrierState, State, Workgroup};

pub(super) struct Barriers {
    /// The waves of one workgroup.
    size: usize,
    /// Those that have arrived at `s_barrier`. Their PCs are past it.
    pub(super) arrived: u32,
    /// Those that have signalled the split barrier since it last completed.
    pub(super) signalled: u32,
    /// Those that have not waited since it completed.
    pub(super) completed: u32,
    /// Those whose PCs are on a wait for it.
    pub(super) waiting: u32,
}

impl Barriers {
    pub(super) fn new(size: usize) -> Self {
        Self {
            size,
            arrived: 0,
            signalled: 0,
            completed: 0,
            waiting: 0,
        }
    }

    /// The waves that cannot run.
    #[inline(always)]
    pub(super) fn held(&self) -> u32 {
        self.arrived | self.waiting
    }

    /// The waves of the workgroup that starts with `first`.
    fn group(&self, first: usize) -> u32 {
        u32::MAX >> (32 - self.size) << first
    }

    /// Completes the barriers that all `live` waves of a workgroup have reached.
    #[inline(always)]
    pub(super) fn settle(&mut self, live: u32) {
        if self.arrived == live {
            self.arrived = 0;
        }
        if self.signalled == live {
            (self.signalled, self.completed, self.waiting) = (0, live, 0);
        }
        if self.arrived | self.signalled != 0 {
            self.settle_each(live);
        }
    }

    fn settle_each(&mut self, live: u32) {
        for first in (0..=32 - self.size).step_by(self.size) {
            let group = self.group(first);
            let members = live & group;
            if self.arrived & group == members {
                self.arrived &= !group;
            }
            if (self.signalled & group).count_ones() >= members.count_ones().max(1) {
                self.signalled &= !group;
                self.waiting &= !group;
                self.completed |= members;
            }
        }
    }

    /// Gives the workgroup that starts with the wave `first` its part of the state.
    pub(super) fn copy_to(&self, group: &mut Workgroup, first: usize) {
        let own = |waves: u32| (waves & self.group(first)) >> first;
        for index in each_of(own(self.arrived)) {
            let wave = &mut group.waves[index];
            (wave.state, wave.pc) = (State::AtBarrier, wave.pc.wrapping_sub(4));
        }
        for (index, wave) in group.waves.iter_mut().enumerate() {
            wave.put(
                Barrier::Group.completion(wave),
                own(self.completed) >> index & 1,
            );
        }
        let state = BarrierState {
            signals: own(self.signalled).count_ones(),
            ..group.barrier(Barrier::Group)
        };
        group.set_barrier(Barrier::Group, state);
        group.settle();
    }
}
