//! Shares the workgroups of a dispatch out among threads.
//!
//! The workgroups of a cluster start together and take turns, and count as one in what follows.
//!
//! A thread runs one workgroup or one gang at a time, to its end. Only if that polls memory, as it does for a
//! lock or a grid-wide barrier, is it set aside so that others can run. So kernels whose workgroups
//! wait for each other finish on any number of threads, and other kernels pay nothing for it.

use crate::cluster::Cluster;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Duration;

use super::Grid;
use super::gangs::{GangPlan, Gangs};
use super::grid::{coordinates, volume};
use super::launch::{Launch, SystemSgprs};
use crate::gang::Outcome;
use crate::polling::Probe;
use crate::{Code, Host, Memory, NoHost, Workgroup};

/// The instructions of each wave in a workgroup's first turn. Turns double while it does not poll.
const FIRST_TURN: u64 = 1 << 14;
const SHORTEST_TURN: u64 = 1 << 10;
const LONGEST_TURN: u64 = 1 << 24;

/// A probe lasts a share of the turn before it, so that a polling loop of any length is found in time.
const SHORTEST_PROBE: u64 = 1 << 8;
const PROBE_SHARE: u64 = 64;

/// The most bytes of registers, LDS and scratch memory that waiting workgroups hold between them.
/// It is more than the largest GPU has on chip, so whatever is resident there at once is so here.
const RESIDENT_BYTES: usize = 512 << 20;

/// How long a thread whose workgroups all wait leaves the cores to those that have work.
const NAP: Duration = Duration::from_micros(500);

/// One turn of a workgroup.
#[non_exhaustive]
pub struct Job<'a, S = ()> {
    /// Its waves, as they start or as its last turn left them.
    pub group: &'a mut Workgroup,
    /// Its id.
    pub id: [u32; 3],
    /// The number of the thread that has it.
    pub thread: usize,
    /// About how many instructions each wave is to run in this turn.
    pub budget: u64,
    /// What must see its accesses to memory, to find out whether it waits for another workgroup.
    pub host: &'a mut dyn Host,
    /// What the runner keeps from one of its turns to the next.
    pub state: &'a mut S,
}

/// An error, with the number of its workgroup.
type Failure<E> = (u64, E);

/// What the threads share.
pub(super) struct Schedule<'a> {
    grid: Grid,
    launch: &'a Launch,
    memory: &'a Memory,
    /// The scratch memory of each thread.
    scratch: &'a [Range<u64>],
    gangs: Option<GangPlan<'a>>,
    /// The first workgroup that no thread has taken.
    next: AtomicU64,
    /// The first that is not to run, because there is none or because it has failed.
    end: AtomicU64,
    /// How many threads have a workgroup that does more than poll.
    busy: AtomicUsize,
}

impl<'a> Schedule<'a> {
    pub(super) fn new(
        grid: Grid,
        launch: &'a Launch,
        memory: &'a Memory,
        scratch: &'a [Range<u64>],
    ) -> Self {
        Self {
            grid,
            launch,
            memory,
            scratch,
            gangs: None,
            next: AtomicU64::new(0),
            end: AtomicU64::new(volume(grid.groups()) / volume(launch.cluster_size())),
            busy: AtomicUsize::new(0),
        }
    }

    /// Lets workgroups run in gangs, for as long as they can. The runner gets only what is then left.
    pub(super) fn in_gangs(self, code: &'a [Code], step_limit: u64) -> Self {
        let threads = self.scratch.len();
        Self {
            gangs: GangPlan::new(self.grid, self.launch, code, threads, step_limit),
            ..self
        }
    }

    /// Runs every workgroup, and counts their instructions. Of several errors, it gives the first workgroup's.
    pub(super) fn run<S: Default, E: Send>(
        &self,
        runner: impl Fn(Job<'_, S>) -> Result<(), E> + Sync,
    ) -> Result<u64, E> {
        let work = |thread| Worker::new(self, thread, &runner).run();
        let mut results: Vec<_> = std::thread::scope(|scope| {
            // Where the host allows fewer threads, those do all the work.
            let spawn =
                |thread| std::thread::Builder::new().spawn_scoped(scope, move || work(thread));
            let others: Vec<_> = (1..self.scratch.len())
                .map_while(|thread| spawn(thread).ok())
                .collect();
            let own = work(0);
            let others = others.into_iter().map(|it| {
                it.join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            others.chain([own]).collect()
        });
        results.sort_by_key(|result| result.as_ref().err().map(|(index, _)| *index));
        let total: Result<u64, _> = results.into_iter().sum();
        total.map_err(|(_, error)| error)
    }

    /// As [`Self::run`], for one that has a single thread.
    pub(super) fn run_on_this_thread<S: Default, E>(
        &self,
        runner: impl Fn(Job<'_, S>) -> Result<(), E>,
    ) -> Result<u64, E> {
        (Worker::new(self, 0, runner).run()).map_err(|(_, error)| error)
    }

    /// How many clusters there are in each direction. A workgroup that is in none counts as one.
    fn clusters(&self) -> [u32; 3] {
        let (groups, size) = (self.grid.groups(), self.launch.cluster_size());
        std::array::from_fn(|axis| groups[axis] / size[axis])
    }

    /// The numbers of the workgroups that one thread is to start.
    fn share(&self) -> impl Iterator<Item = u64> {
        // Threads that took one workgroup at a time would fight over the counter, and over cache lines.
        let stride = (volume(self.clusters()) / (64 * self.scratch.len() as u64)).clamp(1, 64);
        let stride = stride.next_multiple_of(self.gangs.map_or(1, |it| it.groups as u64));
        std::iter::repeat_with(move || self.next.fetch_add(stride, Relaxed))
            .flat_map(move |start| start..start + stride)
            .take_while(|&index| index < self.end.load(Relaxed))
            .fuse()
    }

    /// A workgroup that lacks only its id, with the scratch memory of a place in a thread's cluster.
    fn workgroup(&self, block: [u32; 3], thread: usize, place: u64) -> Workgroup {
        let offset = place * self.launch.group_scratch_bytes(self.grid.block);
        self.launch
            .workgroup(block, self.scratch[thread].start + offset)
    }

    fn has_failed(&self) -> bool {
        self.end.load(Relaxed) < volume(self.clusters())
    }
}

/// A workgroup that has started, or all those of a cluster.
struct Resident<S> {
    index: u64,
    groups: Vec<Workgroup>,
    /// Each workgroup's id, and what the runner keeps for it.
    states: Vec<([u32; 3], S)>,
    cluster: Option<Cluster>,
    /// The length of its next turn.
    turn: u64,
    /// While it waits, what it had in its thread's scratch memory.
    scratch: Vec<u8>,
}

impl<S> Resident<S> {
    fn new(index: u64, groups: Vec<Workgroup>, states: Vec<([u32; 3], S)>) -> Self {
        Self {
            index,
            groups,
            states,
            cluster: None,
            turn: FIRST_TURN,
            scratch: Vec::new(),
        }
    }
}

/// One thread.
struct Worker<'a, S, R> {
    schedule: &'a Schedule<'a>,
    thread: usize,
    runner: R,
    system_sgprs: SystemSgprs,
    /// For each place in a cluster, a workgroup of the latest size that has yet to get its id.
    fresh: Vec<([u32; 3], Workgroup)>,
    /// Those that have ended, whose memory serves the next.
    spare: Vec<Workgroup>,
    /// The workgroups that poll, from the oldest.
    waiting: Vec<Resident<S>>,
    is_busy: bool,
    instructions: u64,
}

impl<'a, S: Default, E, R: Fn(Job<'_, S>) -> Result<(), E>> Worker<'a, S, R> {
    fn new(schedule: &'a Schedule<'a>, thread: usize, runner: R) -> Self {
        let (launch, block) = (schedule.launch, schedule.grid.block);
        Self {
            schedule,
            thread,
            runner,
            system_sgprs: launch.system_sgprs(),
            fresh: Vec::from_iter(
                (0..volume(launch.cluster_size()))
                    .map(|place| (block, schedule.workgroup(block, thread, place))),
            ),
            spare: Vec::new(),
            waiting: Vec::new(),
            is_busy: false,
            instructions: 0,
        }
    }

    fn run(mut self) -> Result<u64, Failure<E>> {
        let result = self.run_share();
        if let Err((index, _)) = &result {
            self.schedule.end.fetch_min(*index, Relaxed);
        }
        self.set_busy(false);
        result.map(|()| self.instructions)
    }

    fn run_share(&mut self) -> Result<(), Failure<E>> {
        let (schedule, room) = (self.schedule, self.room());
        let mut share = schedule.share();
        if let Some(plan) = schedule.gangs {
            self.run_gangs(plan, &mut share)?;
        }
        // How many workgroups may wait, and for how many rounds no thread has got anywhere.
        let (mut quota, mut stalls) = (1, 0);
        loop {
            while self.waiting.len() < quota
                && let Some(index) = share.next()
            {
                self.set_busy(true);
                let resident = self.start(index);
                self.advance(resident, FIRST_TURN)?;
            }
            // What they wait for may never happen once a workgroup has failed.
            if self.waiting.is_empty() || schedule.has_failed() {
                return Ok(());
            }
            self.poll(stalls)?;
            if self.is_busy {
                (quota, stalls) = (1, 0);
            } else if schedule.busy.load(Relaxed) > 0 {
                (quota, stalls) = (1, 0);
                std::thread::sleep(NAP);
            } else {
                (quota, stalls) = ((2 * self.waiting.len()).min(room), stalls + 1);
                std::thread::yield_now();
            }
        }
    }

    /// Runs workgroups in gangs, until there are no more or some wait for others.
    fn run_gangs(
        &mut self,
        plan: GangPlan<'a>,
        share: &mut impl Iterator<Item = u64>,
    ) -> Result<(), Failure<E>> {
        let Schedule {
            grid,
            launch,
            memory,
            ..
        } = *self.schedule;
        let mut gangs = Gangs::new(plan, launch, grid, memory, self.scratch());
        let mut members = Vec::new();
        self.set_busy(true);
        loop {
            // A workgroup at the grid's edge may be smaller than the others, and then runs by itself.
            let mut smaller = None;
            members.clear();
            for index in share.by_ref().take(plan.groups) {
                let id = coordinates(index, self.schedule.clusters());
                if grid.block_of(id) != grid.block {
                    smaller = Some(index);
                    break;
                }
                members.push((index, id));
            }
            if members.is_empty() && smaller.is_none() {
                return Ok(());
            }
            let outcome = gangs.run(members.iter().map(|&(_, id)| id));
            if let Outcome::Ended(instructions) = outcome {
                self.instructions += instructions;
            } else {
                for (group, &(index, id)) in gangs.disband().into_iter().zip(&members) {
                    let resident = Resident::new(index, vec![group], vec![(id, S::default())]);
                    self.advance(resident, FIRST_TURN)?;
                }
            }
            if let Some(index) = smaller {
                let resident = self.start(index);
                self.advance(resident, FIRST_TURN)?;
            }
            if outcome == Outcome::Polls || !self.waiting.is_empty() {
                return Ok(());
            }
        }
    }

    /// Gives each waiting workgroup a turn. The longer all have stalled, the longer is the oldest's,
    /// so that in a deadlock it reaches the step limit without all the others coming near it.
    fn poll(&mut self, stalls: u32) -> Result<(), Failure<E>> {
        self.set_busy(false);
        let mut budget = (SHORTEST_PROBE << stalls.min(12)) - SHORTEST_PROBE;
        for resident in std::mem::take(&mut self.waiting) {
            let _is_mapped = self
                .schedule
                .memory
                .write(self.scratch().start, &resident.scratch);
            self.advance(resident, std::mem::take(&mut budget))?;
        }
        Ok(())
    }

    /// Runs a workgroup for `budget`, and then on until it ends or is found to poll.
    fn advance(&mut self, mut resident: Resident<S>, mut budget: u64) -> Result<(), Failure<E>> {
        while !self.give_turn(&mut resident, budget, &mut NoHost)? {
            let mut probe = Probe::new(self.scratch());
            let length = (resident.turn / PROBE_SHARE).max(SHORTEST_PROBE);
            if self.give_turn(&mut resident, length, &mut probe)? {
                break;
            }
            if probe.has_seen_polling() {
                self.set_aside(resident);
                return Ok(());
            }
            self.set_busy(true);
            budget = resident.turn;
            resident.turn = (2 * budget).min(LONGEST_TURN);
        }
        self.set_busy(true);
        self.instructions += resident
            .groups
            .iter()
            .map(Workgroup::instructions_run)
            .sum::<u64>();
        self.spare = resident.groups;
        Ok(())
    }

    /// Says whether the workgroup has ended.
    fn give_turn(
        &self,
        resident: &mut Resident<S>,
        budget: u64,
        host: &mut dyn Host,
    ) -> Result<bool, Failure<E>> {
        for (place, (id, state)) in resident.states.iter_mut().enumerate() {
            let job = Job {
                group: &mut resident.groups[place],
                id: *id,
                thread: self.thread,
                budget,
                host,
                state,
            };
            (self.runner)(job).map_err(|error| (resident.index, error))?;
            if let Some(cluster) = &mut resident.cluster {
                cluster.settle(&mut resident.groups);
            }
        }
        Ok(resident.groups.iter().all(Workgroup::has_ended))
    }

    fn start(&mut self, index: u64) -> Resident<S> {
        let Schedule { grid, launch, .. } = self.schedule;
        let (cluster, size) = (
            coordinates(index, self.schedule.clusters()),
            launch.cluster_size(),
        );
        let mut groups = std::mem::take(&mut self.spare);
        groups.resize_with(self.fresh.len(), || self.fresh[0].1.clone());
        let mut states = Vec::new();
        for ((group, fresh), place) in groups.iter_mut().zip(&mut self.fresh).zip(0..) {
            let within = coordinates(place, size);
            let id = std::array::from_fn(|axis| cluster[axis] * size[axis] + within[axis]);
            let block = grid.block_of(id);
            if block != fresh.0 {
                *fresh = (block, self.schedule.workgroup(block, self.thread, place));
            }
            group.reset_to(&fresh.1);
            self.system_sgprs.set(group, id);
            states.push((id, S::default()));
        }
        Resident {
            cluster: launch.cluster.map(|_| Cluster::join(&mut groups)),
            ..Resident::new(index, groups, states)
        }
    }

    fn set_aside(&mut self, mut resident: Resident<S>) {
        let Range { start, end } = self.scratch();
        let scratch = self.schedule.memory.read(start, (end - start) as usize);
        resident.scratch = scratch.unwrap_or_default();
        resident.turn = (resident.turn / 16).max(SHORTEST_TURN);
        self.waiting.push(resident);
    }

    /// The most workgroups that may wait on this thread.
    fn room(&self) -> usize {
        let (group, scratch) = (&self.fresh[0].1, self.scratch());
        let registers: usize = group
            .waves
            .iter()
            .map(|wave| size_of_val(wave) + size_of_val(&*wave.rows))
            .sum();
        let bytes = self.fresh.len() * (registers + size_of_val(group.lds()))
            + (scratch.end - scratch.start) as usize;
        (RESIDENT_BYTES / self.schedule.scratch.len() / bytes).max(1)
    }

    fn scratch(&self) -> Range<u64> {
        self.schedule.scratch[self.thread].clone()
    }

    fn set_busy(&mut self, is_busy: bool) {
        match (std::mem::replace(&mut self.is_busy, is_busy), is_busy) {
            (false, true) => self.schedule.busy.fetch_add(1, Relaxed),
            (true, false) => self.schedule.busy.fetch_sub(1, Relaxed),
            _ => return,
        };
    }
}
