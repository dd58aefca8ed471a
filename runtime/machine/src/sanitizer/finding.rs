//! What the sanitizer has found.

use std::mem::{Discriminant, discriminant};

use rustc_hash::FxHashMap;
use wavetrap_hazards::Violation;
use wavetrap_isa::{Instruction, RegisterFile};

use crate::kernel::{KernelFault, Nearest, Statistics};

/// What a run under the sanitizer has shown.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// The findings, in the order that they first happened.
    pub findings: Vec<Finding>,
    /// What has run, or the fault that has stopped the kernel.
    pub outcome: Result<Statistics, Box<KernelFault>>,
}

/// One execution of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// The instruction's address.
    pub pc: u64,
    /// The workgroup's id.
    pub group: [u32; 3],
    /// The wave's place in its workgroup.
    pub wave: usize,
    /// The lane, unless it is the whole wave's doing.
    pub lane: Option<usize>,
}

impl Site {
    pub(super) fn in_lane(self, lane: Option<usize>) -> Self {
        Self { lane, ..self }
    }
}

/// A defect, with the first time that it happened.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// Where it first happened.
    pub site: Site,
    /// What is wrong.
    pub defect: Defect,
    /// How many executions of the instruction have had it.
    pub count: u64,
}

/// What is wrong with an instruction.
#[derive(Clone, Debug)]
pub enum Defect {
    /// A wait or some wait states are missing before it.
    Violation {
        /// The rule that it breaks. The places are addresses.
        violation: Violation,
        /// What to put before it. There is nothing if no instruction helps.
        mends: Vec<Instruction>,
    },
    /// It names a register that the kernel's descriptor does not give.
    RegisterCount {
        /// The file.
        file: RegisterFile,
        /// How many registers of it the instruction needs.
        needed: u32,
        /// How many the descriptor gives.
        available: u32,
    },
    /// Nothing orders its access and another, and one of them writes.
    Race {
        /// The first byte that both touch.
        location: Location,
        /// What it does there.
        kind: AccessKind,
        /// The access that came first in this run.
        other: RaceSide,
    },
    /// It uses a value that depends on something which was never written.
    Undefined {
        /// What the value reaches.
        usage: UndefinedUse,
        /// What was never written.
        source: UndefinedSource,
        /// The address of the instruction that read that.
        read_at: u64,
    },
    /// It accesses bytes that are not the kernel's.
    OutOfBounds {
        /// The first of them.
        location: Location,
        /// What it does there.
        kind: AccessKind,
    },
    /// It writes to a buffer that is only to be read.
    ReadOnly(Location),
    /// It is a barrier, and another wave of the workgroup ends with fewer barriers behind it.
    Barrier {
        /// That wave.
        absent: usize,
    },
}

/// The other access of a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RaceSide {
    /// Its execution.
    pub site: Site,
    /// What it does.
    pub kind: AccessKind,
    /// Whether its wave has passed a barrier since, but had not waited for it to complete.
    pub was_in_flight: bool,
}

/// What an instruction does to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccessKind {
    /// It reads.
    Read,
    /// It writes.
    Write,
    /// It reads and writes in one step.
    Atomic,
}

/// A byte that a kernel addresses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    /// In LDS.
    Lds {
        /// Its address there.
        offset: u64,
        /// How many bytes the kernel has asked for.
        size: u32,
    },
    /// In a work-item's scratch memory.
    Scratch {
        /// How far it is from the start of that.
        offset: i64,
        /// How many bytes the kernel has asked for.
        size: u32,
    },
    /// In memory.
    Memory {
        /// Its address.
        address: u64,
        /// The buffer that has it, or is closest to it.
        nearest: Option<Nearest>,
    },
}

/// What a value that was never written has reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UndefinedUse {
    /// The data of a store or an atomic in global memory.
    Store,
    /// An address, or the index of a register.
    Address,
    /// A branch, or EXEC.
    Branch,
}

/// What was read before it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UndefinedSource {
    /// The register of a file with this number.
    Register(RegisterFile, u16),
    /// A word of LDS or scratch memory, or one just past the arguments.
    Memory(Location),
}

/// What the repeats of one finding share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Violation(u64, &'static str),
    RegisterCount(u64, RegisterFile),
    /// The lower address of the two instructions, then the higher.
    Race(u64, u64),
    Undefined(u64, UndefinedUse),
    OutOfBounds(u64, Discriminant<Location>),
    ReadOnly(u64),
    Barrier(u64),
}

impl Key {
    pub(super) fn out_of_bounds(site: Site, location: &Location) -> Self {
        Self::OutOfBounds(site.pc, discriminant(location))
    }
}

#[derive(Default)]
pub(super) struct Findings {
    pub(super) all: Vec<Finding>,
    /// The place of each among those, with the step of the run that last had it.
    known: FxHashMap<Key, (usize, u64)>,
    /// Counts the instructions of the run.
    pub(super) step: u64,
}

impl Findings {
    /// Counts a repeat, or else adds what `describe` gives.
    #[cold]
    pub(super) fn add(&mut self, key: Key, describe: impl FnOnce() -> (Site, Defect)) {
        if let Some((index, step)) = self.known.get_mut(&key) {
            self.all[*index].count += u64::from(std::mem::replace(step, self.step) != self.step);
            return;
        }
        let (site, defect) = describe();
        self.known.insert(key, (self.all.len(), self.step));
        self.all.push(Finding {
            site,
            defect,
            count: 1,
        });
    }
}
