//! The counts of split barriers.

use crate::facts::HwBits;
use crate::wave::Wave;

/// A split barrier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Barrier {
    /// The workgroup's.
    Group,
    /// The workgroup's, for the trap handler.
    Trap,
    /// The cluster's, which counts workgroups.
    Cluster,
    /// The cluster's, for the trap handler.
    ClusterTrap,
    /// One that the workgroup has asked for, by its id from 1 on.
    Named(u8),
}

impl Barrier {
    /// The flag that stays set from the barrier's completion until the wave waits.
    pub fn completion(self, wave: &Wave) -> HwBits {
        match self {
            Self::Group => wave.facts.group_barrier_complete,
            Self::Trap => wave.facts.trap_barrier_complete,
            Self::Cluster => wave.facts.cluster_barrier_complete,
            Self::ClusterTrap => wave.facts.cluster_trap_barrier_complete,
            Self::Named(_) => wave.facts.named_barrier_complete,
        }
    }

    /// Whether `wave` hears of its completion.
    pub(crate) fn reaches(self, wave: &Wave) -> bool {
        match self {
            Self::Named(id) => wave.get(wave.facts.named_barrier_id) == u32::from(id),
            _ => true,
        }
    }

    pub(crate) fn is_of_cluster(self) -> bool {
        matches!(self, Self::Cluster | Self::ClusterTrap)
    }

    fn index(self) -> usize {
        match self {
            Self::Group => 0,
            Self::Trap => 1,
            Self::Cluster => 2,
            Self::ClusterTrap => 3,
            Self::Named(id) => 3 + usize::from(id),
        }
    }
}

/// How far a barrier has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BarrierState {
    /// How many signals complete it.
    pub members: u32,
    /// How many it has had since it last completed.
    pub signals: u32,
}

impl BarrierState {
    pub(crate) fn is_complete(self) -> bool {
        self.signals >= self.members.max(1)
    }
}

/// A workgroup's barriers, with its copy of those of its cluster.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Barriers {
    states: Vec<BarrierState>,
    /// Whether the copy has changed since [`crate::Cluster`] last shared it.
    pub(crate) has_news: bool,
    /// Whether some wave of its cluster could run then.
    pub(crate) has_running_peers: bool,
}

impl Barriers {
    pub(crate) fn new(waves: usize, named: u32) -> Self {
        let mut barriers = Self {
            states: vec![BarrierState::default(); Barrier::Named(named as u8).index() + 1],
            has_news: false,
            has_running_peers: false,
        };
        barriers.count_waves(waves);
        barriers
    }

    pub(crate) fn count_waves(&mut self, waves: usize) {
        for barrier in [Barrier::Group, Barrier::Trap] {
            self.states[barrier.index()].members = waves as u32;
        }
    }

    /// The workgroup's own barriers.
    pub(crate) fn own(&self) -> impl Iterator<Item = Barrier> + use<> {
        let named = (1..=self.named() as u8).map(Barrier::Named);
        [Barrier::Group, Barrier::Trap].into_iter().chain(named)
    }

    /// How many named barriers there are.
    pub(crate) fn named(&self) -> usize {
        self.states.len() - Barrier::Named(1).index()
    }

    /// One that the workgroup lacks has no members.
    pub(crate) fn get(&self, barrier: Barrier) -> BarrierState {
        self.states
            .get(barrier.index())
            .copied()
            .unwrap_or_default()
    }

    pub(crate) fn change(&mut self, barrier: Barrier, change: impl FnOnce(&mut BarrierState)) {
        self.has_news |= barrier.is_of_cluster();
        if let Some(state) = self.states.get_mut(barrier.index()) {
            change(state);
        }
    }
}
