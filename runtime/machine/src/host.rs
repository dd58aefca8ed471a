//! What lies outside a workgroup: the receiver of its messages, and whoever watches it.

use wavetrap_isa::Instruction;
use wavetrap_isa::registers::Message;

use crate::{Memory, Wave};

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

/// A wave that is about to run an instruction, with all that it can reach.
#[derive(Debug)]
#[non_exhaustive]
pub struct WaveView<'a> {
    /// The wave. Its PC is on the instruction.
    pub wave: &'a mut Wave,
    /// Its workgroup's LDS, word by word.
    pub lds: &'a mut [u32],
    /// Memory, which can be written through this.
    pub memory: &'a Memory,
}

/// What becomes of an instruction that a host has been shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// It runs, unless the host has moved the PC or ended the wave.
    Run,
    /// The wave goes on after it, as if it had done nothing.
    Skip,
    /// The run ends in [`FaultKind::Stopped`](crate::FaultKind::Stopped). The PC stays on the
    /// instruction, so another run shows it to the host again.
    Stop,
}

/// The world around a workgroup. Every method has a default that does nothing.
pub trait Host {
    /// Takes a message, and gives the answer if it has one.
    fn message(&mut self, _wave: &Wave, _message: Message) -> Option<u64> {
        None
    }

    /// Whether [`Self::intercept`] and [`Self::executing`] are to be called.
    fn watches_instructions(&self) -> bool {
        false
    }

    /// Whether [`Self::accessing`] is to be called.
    fn watches_memory(&self) -> bool {
        false
    }

    /// The wave has come to an instruction. The host may change its state, and says whether the instruction is to run.
    fn intercept(&mut self, _view: WaveView<'_>, _instruction: &Instruction) -> Action {
        Action::Run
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
