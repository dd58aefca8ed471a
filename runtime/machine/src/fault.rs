//! What stops a wave against its will.

use std::fmt;

use wavetrap_isa::{Instruction, Invalid};

/// Something that a wave cannot do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The wave's place in its workgroup.
    pub wave: usize,
    /// The address of the instruction.
    pub pc: u64,
    /// The instruction, if there is one.
    pub instruction: Option<Instruction>,
    /// What went wrong.
    pub kind: FaultKind,
    /// Whether the wave has gone to its trap handler, and so can run on.
    pub trapped: bool,
}

/// The cause of a [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// There is no code at the address.
    NoCode,
    /// The words are no instruction.
    Invalid(Invalid),
    /// The instruction is one that hardware refuses to run.
    Illegal,
    /// The model leaves the instruction out.
    Unsupported,
    /// An access has no memory behind it, or writes to memory that is read-only.
    Memory {
        /// The first byte at fault.
        address: u64,
        /// The lane, unless the access is a scalar one.
        lane: Option<usize>,
        /// Whether it is a write.
        write: bool,
    },
    /// An atomic's address is not a multiple of its size.
    Misaligned {
        /// The address, in memory or in LDS.
        address: u64,
        /// The lane.
        lane: usize,
    },
    /// A scalar buffer access has a negative constant offset.
    NegativeOffset,
    /// Arithmetic has raised an enabled exception. These are the flags, from the invalid operation's.
    Exception(u32),
    /// `s_trap` with this id has run in a wave with no handler.
    Trap(u8),
    /// Every wave that is left is halted, or waits at a barrier.
    Deadlock,
    /// The workgroup has run more instructions than it may.
    StepLimit(u64),
    /// The [host](crate::Host::intercept) has stopped the run before the instruction.
    Stopped,
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NoCode => f.write_str("there is no code here"),
            Self::Invalid(invalid) => write!(f, "this is no instruction: {invalid}"),
            Self::Illegal => f.write_str("the instruction is illegal"),
            Self::Unsupported => {
                f.write_str("the instruction is unsupported: the model leaves out this form of it")
            }
            Self::Memory {
                address,
                lane,
                write,
            } => {
                if let Some(lane) = lane {
                    write!(f, "lane {lane} ")?;
                }
                match write {
                    true => write!(
                        f,
                        "writes to {address:#x}, where there is no writable memory"
                    ),
                    false => write!(f, "reads from {address:#x}, where there is no memory"),
                }
            }
            Self::Misaligned { address, lane } => write!(
                f,
                "lane {lane} has an atomic at {address:#x}, which is not a multiple of its size"
            ),
            Self::NegativeOffset => f.write_str("a scalar buffer's offset cannot be negative"),
            Self::Exception(flags) => {
                write!(f, "an enabled exception is raised (flags {flags:#x})")
            }
            Self::Trap(id) => write!(f, "trap {id} is raised, and there is no handler"),
            Self::Deadlock => f.write_str("deadlock: every wave is halted or waits at a barrier"),
            Self::Stopped => f.write_str("the host has stopped the run"),
            Self::StepLimit(limit) => write!(f, "the limit of {limit} instructions is reached"),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "wave {} at {:#x}", self.wave, self.pc)?;
        if let Some(instruction) = self.instruction {
            write!(f, " (`{}`)", instruction.mnemonic())?;
        }
        write!(f, ": {}", self.kind)
    }
}

impl std::error::Error for Fault {}
