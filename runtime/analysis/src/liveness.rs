//! Which registers hold a value that may still be used.

use std::array;
use std::collections::BTreeSet;
use std::ops::{BitAnd, BitOr, Range, Sub};

use wavetrap_isa::{Access, InstructionClass, Register, RegisterFile};

use crate::graph::{BlockId, Edge, Graph, Placed};

/// The most registers of a file: four banks of VGPRs.
const VGPRS: usize = 1024;
/// Room for any other file.
const NUMBERED: usize = 256;
/// Room for a file that is not numbered, or for the TTMPs.
const SMALL: usize = 16;
const WORDS: usize = (VGPRS + 2 * NUMBERED + SMALL * RegisterFile::ALL.len()).div_ceil(64);

/// A set of registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Registers([u64; WORDS]);

/// Where a register is in a set, if `bank` is added to its number.
fn bits_of(register: Register, bank: u16) -> Range<usize> {
    let (start, room) = match register.file {
        RegisterFile::Vgpr => (0, VGPRS),
        RegisterFile::Agpr => (VGPRS, NUMBERED),
        RegisterFile::Sgpr => (VGPRS + NUMBERED, NUMBERED),
        other => (VGPRS + 2 * NUMBERED + SMALL * other as usize, SMALL),
    };
    let first = start + usize::from(register.index) + usize::from(bank);
    first..(first + usize::from(register.words)).min(start + room)
}

impl Registers {
    /// The empty set.
    pub const NONE: Self = Self([0; WORDS]);
    /// The set of all registers.
    pub const ALL: Self = Self([u64::MAX; WORDS]);

    /// All that an instruction can read or write.
    pub fn used_by(placed: &Placed) -> Self {
        Self::of(placed, placed.instruction.reads(), Access::Read)
            | Self::of(placed, placed.instruction.writes(), Access::Write)
    }

    /// Adds `register`. A VGPR is one of the first 256.
    pub fn insert(&mut self, register: Register) {
        bits_of(register, 0).for_each(|bit| self.0[bit / 64] |= 1 << (bit % 64));
    }

    /// Whether it has any part of `register`. A VGPR is one of the first 256.
    pub fn contains(&self, register: Register) -> bool {
        bits_of(register, 0).any(|bit| self.0[bit / 64] >> (bit % 64) & 1 == 1)
    }

    /// The aligned runs of `words` registers that it has no part of, among the first `count` of `file`.
    pub fn free(
        &self,
        file: RegisterFile,
        words: u8,
        count: u32,
    ) -> impl Iterator<Item = Register> + use<> {
        let live = *self;
        let step = file.alignment(words).max(words.min(2));
        (0..=u8::MAX)
            .step_by(step.max(1).into())
            .take_while(move |&index| u32::from(index) + u32::from(words) <= count)
            .map(move |index| Register::new(file, index, words))
            .filter(move |&register| !live.contains(register))
    }

    fn of(placed: &Placed, registers: impl Iterator<Item = Register>, access: Access) -> Self {
        let mut set = Self::NONE;
        for register in registers {
            let banks = placed.banks.offsets(&placed.instruction, register, access);
            for bit in banks.into_iter().flat_map(|bank| bits_of(register, bank)) {
                set.0[bit / 64] |= 1 << (bit % 64);
            }
        }
        set
    }

    fn vectors(self) -> Self {
        Self(array::from_fn(|at| match at < (VGPRS + NUMBERED) / 64 {
            true => self.0[at],
            false => 0,
        }))
    }
}

impl BitOr for Registers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|at| self.0[at] | other.0[at]))
    }
}

impl BitAnd for Registers {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|at| self.0[at] & other.0[at]))
    }
}

impl Sub for Registers {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|at| self.0[at] & !other.0[at]))
    }
}

/// What is live at one point.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Live {
    /// The scalar registers, and the vector registers that are needed only in the lanes that are active now.
    active: Registers,
    /// The vector registers that are needed in other lanes, which no write is known to replace.
    inactive: Registers,
}

impl Live {
    const NONE: Self = Self {
        active: Registers::NONE,
        inactive: Registers::NONE,
    };

    fn all() -> Self {
        Self {
            active: Registers::ALL,
            inactive: Registers::ALL.vectors(),
        }
    }

    fn union(self, other: Self) -> Self {
        Self {
            active: self.active | other.active,
            inactive: self.inactive | other.inactive,
        }
    }

    /// What is live before an instruction that this is live after.
    fn before(mut self, placed: &Placed) -> Self {
        let instruction = &placed.instruction;
        if instruction.writes().any(|it| it.file == RegisterFile::Exec) {
            self.inactive = self.inactive | self.active.vectors();
        }
        let reads = Registers::of(placed, instruction.reads(), Access::Read);
        let writes = Registers::of(placed, instruction.direct_writes(), Access::Write);
        if instruction.is(InstructionClass::CrossLane) {
            self.inactive = self.inactive | reads.vectors();
        }
        self.active = (self.active - writes) | reads;
        self
    }
}

/// The registers that some path reads before it writes them.
///
/// A register that is not live may be overwritten in every lane, once the loads into it are done.
/// Everything is live before a call, a return, or a jump that the graph does not follow.
#[derive(Clone)]
pub struct Liveness<'a> {
    graph: &'a Graph,
    at_starts: Vec<Live>,
}

impl<'a> Liveness<'a> {
    /// Works it out for every block.
    pub fn new(graph: &'a Graph) -> Self {
        let mut liveness = Self {
            graph,
            at_starts: vec![Live::NONE; graph.blocks().len()],
        };
        let predecessors = graph.predecessors();
        let mut changed = BTreeSet::from_iter(graph.ids());
        while let Some(block) = changed.pop_last() {
            let live = liveness.before_index(block, graph[block].instructions.start);
            if std::mem::replace(&mut liveness.at_starts[block.index()], live) != live {
                changed.extend(&predecessors[block.index()]);
            }
        }
        liveness
    }

    /// What is live before the instruction at `address`, if the graph has one there.
    pub fn before(&self, address: u64) -> Option<Registers> {
        let (block, index) = self.graph.locate(address)?;
        let live = match index == self.graph[block].instructions.start {
            true => self.at_starts[block.index()],
            false => self.before_index(block, index),
        };
        Some(live.active | live.inactive)
    }

    fn before_index(&self, id: BlockId, index: usize) -> Live {
        let block = &self.graph[id];
        let along = |edge| match edge {
            Edge::Block(successor) if !block.calls() => self.at_starts[successor.index()],
            _ => Live::all(),
        };
        let edges = [block.next, block.target].into_iter().flatten();
        let at_end = edges.map(along).fold(Live::NONE, Live::union);
        let rest = &self.graph.instructions()[index..block.instructions.end];
        rest.iter().rfold(at_end, Live::before)
    }
}
