//! Finds where the instructions and the blocks of some code start.

use std::collections::BTreeMap;

use wavetrap_isa::internal::decode_leniently;
use wavetrap_isa::{Flow, Instruction, InstructionClass, Opcode, VgprMsb};

use super::{Block, BlockId, Code, Edge, Graph, Placed};

/// What is known about one word.
#[derive(Clone, Copy, Default)]
struct Word {
    /// An instruction that a path reaches starts here.
    is_start: bool,
    /// It is a part of such an instruction.
    is_covered: bool,
    /// It starts a block.
    is_leader: bool,
    /// A function ends before it.
    is_end: bool,
    banks: VgprMsb,
}

pub(super) struct Discovery<'a> {
    code: &'a Code<'a>,
    words: Vec<Word>,
    /// Where the jumps and calls through registers lead, by their addresses.
    jumps: BTreeMap<u64, u64>,
}

fn goes_on(flow: Flow) -> bool {
    !matches!(
        flow,
        Flow::Branch | Flow::Indirect | Flow::Return | Flow::End
    )
}

impl<'a> Discovery<'a> {
    pub(super) fn new(code: &'a Code<'a>) -> Self {
        Self {
            code,
            words: Vec::new(),
            jumps: BTreeMap::new(),
        }
    }

    /// Says whether they differ from those that it had.
    pub(super) fn set_jumps(&mut self, jumps: BTreeMap<u64, u64>) -> bool {
        std::mem::replace(&mut self.jumps, jumps) != self.jumps
    }

    pub(super) fn graph(&mut self) -> Graph {
        self.words = vec![Word::default(); self.code.bytes.len() / 4];
        for &end in &self.code.ends {
            if let Some(index) = self.index_of(end) {
                self.words[index].is_end = true;
            }
        }
        for &entry in &self.code.entries {
            self.descend(entry);
        }
        self.sweep();
        self.connect()
    }

    fn index_of(&self, address: u64) -> Option<usize> {
        let offset = address.wrapping_sub(self.code.address);
        (offset.is_multiple_of(4) && offset / 4 < self.words.len() as u64)
            .then_some(offset as usize / 4)
    }

    fn address_of(&self, index: usize) -> u64 {
        self.code.address.wrapping_add(4 * index as u64)
    }

    /// `s_code_end` is there to be no instruction.
    fn instruction_at(&self, index: usize) -> Option<Instruction> {
        let instruction = decode_leniently(self.code.isa, self.code.bytes.get(4 * index..)?).ok();
        instruction.filter(|it| it.opcode() != Opcode::SCodeEnd)
    }

    fn target_of(&self, instruction: &Instruction, address: u64) -> Option<u64> {
        (instruction.branch_target(address)).or_else(|| self.jumps.get(&address).copied())
    }

    /// Marks all that can be reached from `address`.
    fn descend(&mut self, address: u64) {
        let mut leaders = vec![(address, VgprMsb::ZERO)];
        while let Some((address, mut banks)) = leaders.pop() {
            let Some(mut index) = self.index_of(address) else {
                continue;
            };
            self.words[index].is_leader = true;
            while !self.words[index].is_start
                && let Some(instruction) = self.instruction_at(index)
            {
                let next = index + instruction.words().len();
                self.words[index].is_start = true;
                self.words[index].banks = banks;
                for word in &mut self.words[index..next] {
                    word.is_covered = true;
                }
                banks = VgprMsb::set_by(&instruction).unwrap_or(banks);

                let flow = instruction.flow();
                if flow != Flow::Next {
                    let target = self.target_of(&instruction, self.address_of(index));
                    leaders.extend(target.map(|it| (it, banks)));
                }
                let Some(word) =
                    (self.words.get_mut(next)).filter(|it| !it.is_end && goes_on(flow))
                else {
                    break;
                };
                word.is_leader |= word.is_start || flow != Flow::Next;
                index = next;
            }
        }
    }

    /// Marks the instructions that no known path reaches.
    fn sweep(&mut self) {
        for index in 0..self.words.len() {
            let is_code = |it: Instruction| !it.is(InstructionClass::Padding) && it.words() != [0];
            if !self.words[index].is_covered && self.instruction_at(index).is_some_and(is_code) {
                self.descend(self.address_of(index));
            }
        }
    }

    fn connect(&self) -> Graph {
        let is_leader = |word: &Word| word.is_leader && word.is_start;
        let leaders =
            Vec::from_iter((0..self.words.len()).filter(|&it| is_leader(&self.words[it])));
        let edge_to = |address: u64| {
            let place = self.index_of(address).map(|it| leaders.binary_search(&it));
            match place {
                Some(Ok(place)) => Edge::Block(BlockId(place)),
                _ => Edge::NoCode(address),
            }
        };
        let mut instructions =
            Vec::with_capacity(self.words.iter().filter(|it| it.is_start).count());
        let mut blocks = Vec::with_capacity(leaders.len());
        for &leader in &leaders {
            let first = instructions.len();
            self.append_block(leader, &mut instructions);
            let last: &Placed = &instructions[instructions.len() - 1];
            let flow = last.instruction.flow();
            let next = match self.index_of(last.end()) {
                Some(index) if !self.words[index].is_end => edge_to(last.end()),
                _ => Edge::NoCode(last.end()),
            };
            let is_indirect = matches!(flow, Flow::Indirect | Flow::IndirectCall | Flow::Return);
            let target = self.target_of(&last.instruction, last.address).map(edge_to);
            blocks.push(Block {
                instructions: first..instructions.len(),
                flow,
                next: goes_on(flow).then_some(next),
                target: target.or(is_indirect.then_some(Edge::Unknown)),
                is_reached: false,
            });
        }
        let entries = self.code.entries.iter().map(|&it| edge_to(it));
        let entries = Vec::from_iter(entries.filter_map(Edge::block));
        mark_reached(&mut blocks, entries.clone());
        Graph {
            isa: self.code.isa,
            instructions,
            blocks,
            entries,
        }
    }

    fn append_block(&self, mut index: usize, instructions: &mut Vec<Placed>) {
        while let Some(instruction) = self.instruction_at(index) {
            instructions.push(Placed {
                address: self.address_of(index),
                instruction,
                banks: self.words[index].banks,
            });
            index += instruction.words().len();
            let continues = |it: &Word| it.is_start && !it.is_leader && !it.is_end;
            if instruction.flow() != Flow::Next || !self.words.get(index).is_some_and(continues) {
                break;
            }
        }
    }
}

fn mark_reached(blocks: &mut [Block], mut found: Vec<BlockId>) {
    while let Some(BlockId(index)) = found.pop() {
        if !std::mem::replace(&mut blocks[index].is_reached, true) {
            found.extend(blocks[index].successors());
        }
    }
}
