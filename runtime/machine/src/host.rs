//! What lies outside a workgroup: the receiver of its messages, and whoever watches it.

use wavetrap_isa::Instruction;
use wavetrap_isa::registers::Message;

use crate::Wave;

/// Bytes of memory that an instruction reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Access {
    /// The first of them.
    pub address: u64,
    /// How many there are.
    pub size: u32,
    /// Whether they are written.
    pub write: bool,
}

/// The world around a workgroup. Every method has a default that does nothing.
pub trait Host {
    /// Takes a message, and gives the answer if it has one.
    fn message(&mut self, _wave: &Wave, _message: Message) -> Option<u64> {
        None
    }

    /// Whether [`Self::executing`] is to be called.
    fn watches_instructions(&self) -> bool {
        false
    }

    /// Whether [`Self::accessing`] is to be called.
    fn watches_memory(&self) -> bool {
        false
    }

    /// The wave is about to run the instruction at its PC.
    fn executing(&mut self, _wave: &Wave, _instruction: &Instruction) {}

    /// The instruction is about to access memory other than LDS.
    fn accessing(&mut self, _wave: &Wave, _access: Access) {}
}

/// A host that answers nothing and watches nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoHost;

impl Host for NoHost {}
