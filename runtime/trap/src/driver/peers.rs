//! The other workgroups of a cluster.
//!
//! They run the same handler on records of their own, so that the cluster's barriers count real signals. Only the
//! workgroup under test is compared. It takes each place in the cluster, and is first, last or neither to arrive.

use std::iter;

use rand::Rng;
use wavetrap_isa::registers::Message;
use wavetrap_machine::{
    Barrier, Cluster, Host, Memory, State, Surroundings, TrapCause, Wave, Workgroup,
};

use super::area::Area;
use super::program::Program;
use super::round_trip::relaunch;
use super::scheduler::step_limit;
use super::step::Phase;
use crate::contract::Contract;
use crate::random::{Random, Stream};

/// In how many of [`TURNS`] turns a peer goes before the workgroup under test: seldom, as often as not, or always.
const PACES: [u32; 3] = [1, TURNS / 2, TURNS];
const TURNS: u32 = 64;

/// One other workgroup.
pub(crate) struct Peer {
    pub(crate) group: Workgroup,
    pub(crate) area: Area,
    pub(crate) memory: Memory,
}

/// Tells a peer's waves where their records are.
struct Spi<'a>(&'a Contract, &'a Area);

impl Host for Spi<'_> {
    fn message(&mut self, wave: &Wave, message: Message) -> Option<u64> {
        (message == Message::RtnSaveWave).then(|| self.1.reply(self.0, wave.index(), 0))
    }
}

/// A wave of a peer that is in the handler.
#[derive(Clone, Copy)]
struct Entered {
    peer: usize,
    wave: usize,
    /// The count of its instructions at which it is taken to hang.
    limit: u64,
}

pub(crate) struct Peers {
    peers: Vec<Peer>,
    cluster: Cluster,
    /// The place of the workgroup under test.
    place: usize,
    pace: u32,
    random: Random,
    entered: Vec<Entered>,
    /// Whether they run their own code until one has signalled the cluster's barrier.
    pub(super) are_held: bool,
}

fn all<'a>(own: &'a mut Workgroup, peers: &'a mut [Peer], place: usize) -> Vec<&'a mut Workgroup> {
    let others = peers.iter_mut().map(|it| &mut it.group);
    let mut groups: Vec<_> = iter::once(own).chain(others).collect();
    groups.swap(0, place);
    groups
}

impl Peers {
    /// Makes a cluster of `own` and `peers`, whose barrier has had some signals.
    pub(crate) fn join(own: &mut Workgroup, mut peers: Vec<Peer>, signals: u32, seed: u64) -> Self {
        let mut random = Stream::Cluster.of(seed);
        let place = random.random_range(0..=peers.len());
        let mut joined = Self {
            cluster: Cluster::join(&mut all(own, &mut peers, place)),
            peers,
            place,
            pace: PACES[random.random_range(0..PACES.len())],
            random,
            entered: Vec::new(),
            are_held: false,
        };
        for _ in 0..signals {
            own.signal_barrier(Barrier::Cluster);
            joined.settle(own);
        }
        joined
    }

    /// Keeps the next completion of the cluster's barrier on its way until every wave has had time to trap.
    pub(crate) fn delay_completion(&mut self, own: &Workgroup) {
        /// More turns than a wave takes to reach the handler's first barrier.
        const TURNS_A_WAVE: usize = 40;
        self.cluster.delay = (TURNS_A_WAVE * own.waves.len() * (self.peers.len() + 1)) as u32;
    }

    fn settle(&mut self, own: &mut Workgroup) {
        (self.cluster).settle(&mut all(own, &mut self.peers, self.place));
    }

    /// Takes the peers into the handler for a save or a restore.
    pub(super) fn begin(&mut self, contract: &Contract, phase: Phase, tma: u64) {
        self.entered.clear();
        for (index, Peer { group, area, .. }) in self.peers.iter_mut().enumerate() {
            for (number, wave) in group.waves.iter_mut().enumerate() {
                if phase == Phase::Restore {
                    let reply = area.reply(contract, number, 0);
                    relaunch(contract, wave, (reply, tma), &mut self.random);
                } else {
                    wave.request_save();
                    wave.enter_trap(TrapCause::Flags);
                }
                self.entered.push(Entered {
                    peer: index,
                    wave: number,
                    limit: wave.instructions_run() + step_limit(wave, &area.records[number]),
                });
            }
            if phase == Phase::Restore {
                group.reset_barriers();
                self.cluster.delay = 0;
            }
        }
    }

    /// Lets the peers run for a while, or for as long as the workgroup under test `is_idle`.
    pub(super) fn advance(
        &mut self,
        program: &Program,
        own: &mut Workgroup,
        is_idle: impl Fn(&Workgroup) -> bool,
    ) {
        self.settle(own);
        while (is_idle(own) || self.random.random_ratio(self.pace, TURNS)) && self.turn(program) {
            self.settle(own);
        }
    }

    /// Runs one wave, if any can run.
    fn turn(&mut self, program: &Program) -> bool {
        let can_run = |it: &Entered| {
            let wave = &self.peers[it.peer].group.waves[it.wave];
            !self.are_held && wave.state == State::Running && wave.instructions_run() < it.limit
        };
        let ready: Vec<_> = (0..self.entered.len())
            .filter(|&at| can_run(&self.entered[at]))
            .collect();
        if ready.is_empty() {
            return false;
        }
        let chosen = ready[self.random.random_range(0..ready.len())];
        let entered = &mut self.entered[chosen];
        let Peer {
            group,
            area,
            memory,
        } = &mut self.peers[entered.peer];
        let mut surroundings = Surroundings {
            code: &program.code.each_ref(),
            memory,
            host: &mut Spi(&program.contract, area),
        };
        let budget = 1 << self.random.random_range(4..12);
        let outcome = group.run_wave(entered.wave, &mut surroundings, budget);
        let wave = &group.waves[entered.wave];
        if outcome.is_err() {
            entered.limit = 0;
        } else if wave.state == State::Ended || !wave.is_privileged() {
            self.entered.swap_remove(chosen);
        }
        true
    }

    /// Whether all their waves have left the handler.
    pub(super) fn have_left(&self) -> bool {
        self.entered.is_empty()
    }
}
