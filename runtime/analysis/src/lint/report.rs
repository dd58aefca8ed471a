//! What the linter has found.

use std::ops::Range;

use wavetrap_hazards::Violation;
use wavetrap_isa::{Instruction, RegisterFile};

use crate::graph::Placed;

/// What the linter has found in some code.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// How many instructions it has looked at.
    pub instructions: u64,
    /// The faults, by rising address.
    pub findings: Vec<Finding>,
    /// The places from which it could not follow the flow.
    pub unfollowed: Vec<Unfollowed>,
    /// The waits and no-ops that can all be removed together, if those were asked for.
    pub unneeded: Vec<Placed>,
}

impl Report {
    pub(super) fn extend(&mut self, other: Self) {
        self.instructions += other.instructions;
        self.findings.extend(other.findings);
        self.unfollowed.extend(other.unfollowed);
        self.unneeded.extend(other.unneeded);
    }
}

/// A fault on some path.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The instruction at fault, which for a violation is its consumer.
    pub at: Placed,
    /// What is wrong.
    pub fault: Fault,
}

/// What is wrong with an instruction.
#[derive(Clone, Debug)]
pub enum Fault {
    /// A wait or some wait states are missing before it.
    Violation {
        /// The rule that it breaks. The places are addresses.
        violation: Violation,
        /// The addresses of the instructions from the producer to the consumer, in the order that they run.
        path: Vec<Range<u64>>,
        /// What to put before it. There is nothing if no instruction helps.
        mends: Vec<Instruction>,
    },
    /// It is the first that names the highest register of a file, which its kernel does not have.
    RegisterCount {
        /// The file.
        file: RegisterFile,
        /// How many registers of it the code needs.
        needed: u32,
        /// How many the descriptor leaves it.
        available: u32,
        /// The address of the kernel's first instruction.
        kernel: u64,
    },
    /// A wave goes from it to an address that is past its function's end or holds no instruction.
    RunsOff {
        /// That address.
        to: u64,
    },
}

/// A place from which the linter could not follow the flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unfollowed {
    /// Its address.
    pub address: u64,
    /// What is there.
    pub kind: UnfollowedKind,
}

impl Unfollowed {
    pub(super) fn may_hide_code(&self) -> bool {
        matches!(self.kind, UnfollowedKind::Jump | UnfollowedKind::Call)
    }
}

/// Why the flow could not be followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnfollowedKind {
    /// A jump to an address that is not known.
    Jump,
    /// A call of a function that is not known. It is taken to wait for everything, as compiled ones do.
    Call,
    /// An entry that holds no instruction, so that nothing of it was checked.
    NoInstruction,
    /// A barrier at which a write to LDS may be in flight. Whether its bytes are then read depends on
    /// a jump to an unknown address, or on the branches after a write in a subroutine.
    LdsWrite,
}
