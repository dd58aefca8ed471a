//! Finds the kernels and functions that can run in the same wave, and so share its registers.

use std::collections::BTreeMap;

use wavetrap_analysis::{BlockId, Edge, Registers};
use wavetrap_isa::{Register, RegisterFile};
use wavetrap_object::write::RegisterCounts;

use super::Program;

/// Names a group by one of its blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct GroupId(usize);

/// A kernel that calls nothing is a group of its own. Calls through registers may go to any function.
#[derive(Debug)]
pub(crate) struct Groups {
    of_blocks: Vec<GroupId>,
    /// The registers that may hold something of a group's.
    used: BTreeMap<GroupId, Registers>,
}

fn root(parents: &mut [usize], mut member: usize) -> usize {
    while parents[member] != member {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    member
}

impl Groups {
    pub(crate) fn new(program: &Program) -> Self {
        let graph = program.graph();
        let unknown = graph.blocks().len();
        let mut parents = Vec::from_iter(0..=unknown);
        let mut join = |first: usize, second: usize| {
            let (first, second) = (root(&mut parents, first), root(&mut parents, second));
            parents[first] = second;
        };
        for id in program.block_ids() {
            let block = &graph[id];
            for edge in [block.next, block.target].into_iter().flatten() {
                let other = match edge {
                    Edge::Block(other) => Some(other.index()),
                    Edge::NoCode(address) => program.block_at(address).map(BlockId::index),
                    Edge::Unknown => Some(unknown),
                };
                other.into_iter().for_each(|it| join(id.index(), it));
            }
        }
        let text = &program.text;
        let called = text.entries.iter().chain(text.taken.keys());
        let called = called.filter(|it| !text.launches.contains(it));
        for block in called.filter_map(|&it| program.block_at(it)) {
            join(block.index(), unknown);
        }
        let target = program.isa().target();
        for kernel in program.kernels() {
            let second = super::preload_entry(kernel, target).and_then(|it| program.block_at(it));
            if let Some((first, second)) = program.block_at(kernel.entry).zip(second) {
                join(first.index(), second.index());
            }
        }

        let mut groups = Self {
            of_blocks: Vec::from_iter((0..unknown).map(|it| GroupId(root(&mut parents, it)))),
            used: BTreeMap::new(),
        };
        groups.find_used(program);
        groups
    }

    fn find_used(&mut self, program: &Program) {
        let (graph, target) = (program.graph(), program.isa().target());
        let mut named = BTreeMap::<GroupId, RegisterCounts>::new();
        for block in program.block_ids() {
            let used = self.used.entry(self.of_blocks[block.index()]);
            let used = used.or_insert(Registers::NONE);
            let counts = named.entry(self.of_blocks[block.index()]).or_default();
            for placed in graph.instructions_of(block) {
                *used = *used | Registers::used_by(placed);
                *counts = counts.max(RegisterCounts::of(&placed.instruction, placed.banks));
            }
        }

        // An indexed operand stands for its whole file, but stays among the registers that the wave has.
        let mut allocated = BTreeMap::<GroupId, RegisterCounts>::new();
        for kernel in program.kernels() {
            let count = |file| kernel.descriptor.register_count(target, file);
            let counts = RegisterCounts {
                sgprs: count(RegisterFile::Sgpr).unwrap_or(u32::MAX),
                vgprs: count(RegisterFile::Vgpr).unwrap_or(u32::MAX),
                agprs: count(RegisterFile::Agpr).unwrap_or(u32::MAX),
            };
            if let Some(group) = self.at(program, kernel.entry) {
                let known = allocated.entry(group).or_insert(named[&group]);
                *known = known.max(counts);
            }
        }
        for (group, counts) in allocated {
            let mut beyond = Registers::NONE;
            for (file, count) in [
                (RegisterFile::Sgpr, counts.sgprs),
                (RegisterFile::Vgpr, counts.vgprs),
                (RegisterFile::Agpr, counts.agprs),
            ] {
                for index in (0..=u8::MAX).filter(|&it| u32::from(it) >= count) {
                    beyond.insert(Register::new(file, index, 1));
                }
            }
            self.used.entry(group).and_modify(|it| *it = *it - beyond);
        }
    }

    pub(crate) fn of(&self, block: BlockId) -> GroupId {
        self.of_blocks[block.index()]
    }

    /// The group of the instruction at `address`.
    pub(crate) fn at(&self, program: &Program, address: u64) -> Option<GroupId> {
        Some(self.of(program.instruction_at(address)?.0))
    }

    /// The registers that the code of a block's group reads or writes anywhere.
    pub(crate) fn used(&self, block: BlockId) -> Registers {
        self.used[&self.of(block)]
    }
}
