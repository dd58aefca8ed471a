//! Launches the workgroups of a dispatch into gangs.

use std::ops::Range;

use super::Grid;
use super::grid::volume;
use super::launch::{Launch, SystemSgprs};
use crate::choices::LaunchValue;
use crate::facts::Facts;
use crate::gang::{Gang, Outcome};
use crate::{Code, Memory, Workgroup};

/// How the threads of a dispatch form gangs.
#[derive(Clone, Copy)]
pub(super) struct GangPlan<'a> {
    /// The most workgroups in one.
    pub(super) groups: usize,
    code: &'a [Code],
    threads: usize,
    step_limit: u64,
}

impl<'a> GangPlan<'a> {
    /// Gives nothing where gangs cannot run the dispatch, or would not pay.
    pub(super) fn new(
        grid: Grid,
        launch: &Launch,
        code: &'a [Code],
        threads: usize,
        step_limit: u64,
    ) -> Option<Self> {
        let waves = launch.waves(grid.block);
        // A thread has scratch memory for one workgroup.
        let most = match launch.scratch_bytes {
            0 => Gang::best_size(launch.allocation, waves),
            _ => 1,
        };
        // Smaller gangs are better than a last round in which some threads have nothing to do.
        let share = volume(grid.groups()).div_ceil(threads as u64);
        let groups = share.div_ceil(share.div_ceil(most as u64)) as usize;
        let pays = (2..=Gang::MOST_WAVES).contains(&(groups * waves));
        (pays && launch.cluster.is_none()).then_some(Self {
            groups,
            code,
            threads,
            step_limit,
        })
    }
}

/// The gang of one thread, which serves one set of workgroups after another.
pub(super) struct Gangs<'a> {
    gang: Gang<'a>,
    system_sgprs: SystemSgprs,
    /// The scalar registers that differ between workgroups.
    ids: Vec<(usize, LaunchValue)>,
    facts: &'static Facts,
    scratch: Range<u64>,
    step_limit: u64,
}

impl<'a> Gangs<'a> {
    pub(super) fn new(
        plan: GangPlan<'a>,
        launch: &Launch,
        grid: Grid,
        memory: &'a Memory,
        scratch: Range<u64>,
    ) -> Self {
        let system_sgprs = launch.system_sgprs();
        let mut fresh = launch.workgroup(grid.block, scratch.start);
        system_sgprs.set(&mut fresh, [0; 3]);
        let slots = system_sgprs.slots(launch.allocation);
        let ids = slots
            .filter(|(_, value)| value.depends_on_group())
            .collect();
        Self {
            gang: Gang::new(fresh, plan.groups, plan.code, memory, plan.threads > 1),
            system_sgprs,
            ids,
            facts: launch.allocation.facts(),
            scratch,
            step_limit: plan.step_limit,
        }
    }

    /// Runs the workgroups with these ids.
    pub(super) fn run(&mut self, ids: impl ExactSizeIterator<Item = [u32; 3]>) -> Outcome {
        if ids.len() == 0 {
            return Outcome::Ended(0);
        }
        self.gang.start(ids.len());
        for (group, id) in ids.enumerate() {
            for &(slot, value) in &self.ids {
                let word = self.system_sgprs.value(self.facts, value, id, 0, 0);
                self.gang.set_scalar(group, slot, word);
            }
        }
        self.gang.run(self.step_limit, self.scratch.clone())
    }

    /// The workgroups of a run that has not ended, to go on one wave at a time.
    pub(super) fn disband(&mut self) -> Vec<Workgroup> {
        self.gang.disband()
    }
}
