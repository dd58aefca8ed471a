//! Workgroups that share a barrier.

use crate::barriers::{Barrier, BarrierState};
use crate::workgroup::Workgroup;
use std::borrow::BorrowMut;

const SHARED: [Barrier; 2] = [Barrier::Cluster, Barrier::ClusterTrap];

/// What keeps the barriers of a cluster's workgroups in step.
///
/// Whoever runs the workgroups calls [`Self::settle`] each time that a wave yields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cluster {
    /// For how many more calls of [`Self::settle`] a completion of [`Barrier::Cluster`] is still on its way.
    /// Until it arrives, the barrier shows as many signals as members.
    pub delay: u32,
}

impl Cluster {
    /// Makes a cluster of `groups`, on a target that has clusters.
    pub fn join(groups: &mut [impl BorrowMut<Workgroup>]) -> Self {
        for (index, group) in groups.iter_mut().map(BorrowMut::borrow_mut).enumerate() {
            for wave in &mut group.waves {
                wave.put(wave.facts.cluster_id, 1);
                wave.put(wave.facts.group_in_cluster, index as u32);
            }
        }
        let mut cluster = Self::default();
        cluster.settle(groups);
        cluster
    }

    /// Passes the latest signal on to every workgroup, and completes the barriers that all have reached.
    /// Workgroups that have ended do not count.
    pub fn settle(&mut self, groups: &mut [impl BorrowMut<Workgroup>]) {
        let mut groups: Vec<&mut Workgroup> =
            groups.iter_mut().map(BorrowMut::borrow_mut).collect();
        let members = groups.iter().filter(|it| !it.has_ended()).count() as u32;
        let Some(latest) = groups.iter().max_by_key(|it| it.barriers().has_news) else {
            return;
        };
        let states = SHARED.map(|barrier| BarrierState {
            members,
            ..latest.barrier(barrier)
        });
        for (barrier, mut state) in SHARED.into_iter().zip(states) {
            let is_late = barrier == Barrier::Cluster && self.delay > 0;
            let completes = state.is_complete() && !is_late;
            self.delay -= u32::from(state.is_complete() && is_late);
            if completes {
                state.signals = 0;
            }
            for group in groups.iter_mut() {
                group.take_from_cluster(barrier, state, completes);
            }
        }
        let can_run = |group: &&mut Workgroup| (0..group.waves.len()).any(|it| group.can_run(it));
        let goes_on = groups.iter().any(can_run);
        groups
            .iter_mut()
            .for_each(|it| it.set_has_running_peers(goes_on));
    }
}
