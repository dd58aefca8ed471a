//! Which instructions have run, and which ways their branches have gone.

use wavetrap_isa::{Flow, Instruction};

use crate::handler::Handler;

/// What has been seen of one instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Visits(u8);

const EXECUTED: u8 = 1;
const FELL_THROUGH: u8 = 2;
const TAKEN: u8 = 4;

impl Visits {
    /// Whether it has run.
    pub const fn executed(self) -> bool {
        self.0 & EXECUTED != 0
    }

    /// Whether it has led to the next instruction.
    pub const fn fell_through(self) -> bool {
        self.0 & FELL_THROUGH != 0
    }

    /// Whether it has led elsewhere.
    pub const fn taken(self) -> bool {
        self.0 & TAKEN != 0
    }

    pub(crate) fn arrive(&mut self) {
        self.0 |= EXECUTED;
    }

    pub(crate) fn leave(&mut self, is_taken: bool) {
        self.0 |= if is_taken { TAKEN } else { FELL_THROUGH };
    }

    pub(crate) fn merge(all: &mut [Self], more: &[Self]) {
        all.iter_mut()
            .zip(more)
            .for_each(|(all, more)| all.0 |= more.0);
    }
}

/// What has been seen of each instruction of a handler.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coverage(Vec<(usize, Instruction, Visits)>);

impl Coverage {
    /// The coverage that `visits`, with an entry for each word of `handler`, stands for.
    pub(crate) fn new(handler: &Handler, visits: &[Visits]) -> Self {
        Self(
            handler
                .instructions()
                .into_iter()
                .map(|(offset, it)| (offset, it, visits[offset / 4]))
                .collect(),
        )
    }

    /// Each instruction, after its offset.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (usize, Instruction, Visits)> {
        self.0.iter().copied()
    }

    /// The offsets of the instructions that have not run.
    pub fn never_executed(&self) -> impl Iterator<Item = usize> {
        self.iter()
            .filter(|(.., visits)| !visits.executed())
            .map(|(offset, ..)| offset)
    }

    /// The offsets of the conditional branches that have gone only one way, and whether that was the branch's.
    pub fn one_way_branches(&self) -> impl Iterator<Item = (usize, bool)> {
        let branches = self.iter().filter(|(offset, it, _)| {
            it.flow() == Flow::Conditional
                && it.branch_target(*offset as u64) != Some((offset + it.size()) as u64)
        });
        branches
            .filter(|(.., visits)| visits.taken() != visits.fell_through())
            .map(|(offset, _, visits)| (offset, visits.taken()))
    }

    /// The share of the instructions that have run, from 0 to 1.
    pub fn share(&self) -> f64 {
        1.0 - self.never_executed().count() as f64 / self.0.len().max(1) as f64
    }
}
