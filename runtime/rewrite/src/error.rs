//! Why code cannot be rewritten.

use std::fmt;

use wavetrap_hazards::Rule;
use wavetrap_isa::{EncodeError, Invalid, Role};

/// Why an object cannot be rewritten, or an edit cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The object cannot be read.
    #[error(transparent)]
    Read(#[from] wavetrap_object::Error),
    /// The new object cannot be written.
    #[error(transparent)]
    Write(#[from] wavetrap_object::write::Error),
    /// The object has not been linked.
    #[error("the object is not linked; link it with `Object::link` or `ld.lld -shared` first")]
    Unlinked,
    /// The object has no code, or has it in several sections or for both wave sizes.
    #[error("the object must have one section of code, for one wave size; link its kernels apart")]
    NotOneSection,
    /// A new global cannot be added.
    #[error(
        "the global `{0}` needs a new name, at most 1 GiB, and an alignment that is a power of two"
    )]
    Global(String),
    /// Something at one place is in the way.
    #[error("{place}: {obstacle}")]
    At {
        /// Where it is in the original.
        place: Place,
        /// What it is.
        obstacle: Obstacle,
    },
}

/// An address in the original object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The address.
    pub address: u64,
    /// The nearest symbol of the code at or before it, with the distance from that.
    pub symbol: Option<(String, u64)>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.address)?;
        match &self.symbol {
            Some((name, offset)) => write!(f, " ({}+{offset:#x})", name.escape_debug()),
            None => Ok(()),
        }
    }
}

/// What keeps code from being moved, or a patch from being applied.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Obstacle {
    /// A wave can get to a word that is no instruction, or that lies past its function's end.
    #[error(
        "a wave can get here, but this is no instruction of a function; check the target and `.size`"
    )]
    Undecodable,
    /// A branch, a symbol or a relocation points into an instruction.
    #[error(
        "a branch, a symbol or a relocation points into this instruction; give it a place of its own"
    )]
    InsideInstruction,
    /// A branch or a kernel's descriptor leads to this address, which is outside the code.
    #[error("this leads to {0:#x}, which is outside the code")]
    LeavesCode(u64),
    /// An instruction uses the PC in a way that cannot be followed.
    #[error(
        "this uses the PC in a way that cannot be followed; add a constant to it at once, as compilers do"
    )]
    UsesPc,
    /// An instruction computes with the address of code, or reads code as data.
    #[error(
        "this computes with the address of code, which is about to move; use a table of `.quad` labels"
    )]
    ComputedAddress,
    /// The object holds this address, and nothing says whether code or data is there.
    #[error(
        "this refers to {0:#x}, which may be code or data; give that a symbol with `.type` and `.size`"
    )]
    CodeOrData(u64),
    /// No instruction that a wave can reach starts at the address.
    #[error(
        "no instruction that a wave can reach starts here; choose from `Program::instructions`"
    )]
    NoInstruction,
    /// Code was to follow an instruction that never goes on to the next.
    #[error("no wave goes on from this instruction; insert the code before it")]
    NeverGoesOn,
    /// The instruction has been removed or replaced already.
    #[error("this instruction has been removed or replaced already")]
    ReplacedTwice,
    /// Only some of the instructions that work out one address were removed or replaced.
    #[error(
        "this works out an address with other instructions; replace them all, and use `Patch::address`"
    )]
    PartOfAddress,
    /// Vector code was to run where VGPRs are indexed or have been released.
    #[error("VGPRs are indexed or have been released here; insert vector code elsewhere")]
    NoVgprs,
    /// A patch holds a word that is no instruction.
    #[error("the patch is invalid at offset {0:#x}: {1}")]
    InvalidPatch(usize, Invalid),
    /// A patch holds an instruction for another processor or wave size.
    #[error("the patch is for another processor or wave size; write it for `Program::isa`")]
    OtherIsa,
    /// A patch's instruction at this offset depends on where the patch lies.
    #[error(
        "the patch depends on its own address at offset {0:#x}; use `Patch::branch` or `Patch::address`"
    )]
    PatchUsesPc(usize),
    /// A patch refers to this address, which it may not.
    #[error("the patch refers to {0:#x}, which is neither data nor a block that it may go to")]
    BadTarget(u64),
    /// An instruction cannot be encoded.
    #[error(transparent)]
    Encode(#[from] EncodeError),
    /// An instruction has no operand with this role that can be changed alone.
    #[error("the instruction has no {0:?} operand that can be changed alone; encode it anew")]
    NoOperand(Role),
    /// A patch breaks a rule that no wait mends.
    #[error("the patch breaks a rule that no wait mends: {}", .0.text)]
    Incurable(&'static Rule),
    /// The code that loads a kernel's preloaded arguments no longer fits before the kernel's second entry.
    #[error(
        "the code before the entry for preloaded arguments no longer fits; insert after that entry"
    )]
    PreloadPrologue,
    /// A branch cannot be made to reach its target, or the code does not come to rest.
    #[error("the code here cannot be laid out; move large data out of the code's section")]
    NoLayout,
}

/// An obstacle at an address, which has no symbol yet.
pub(crate) type Refusal = (u64, Obstacle);
