//! The forms of instructions.

use crate::format::Format;
use crate::tables::{FORM_BITS, FORM_NAMES, FORMATS, Opcode};

/// One way to encode one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Form(pub(crate) u32);

impl Form {
    #[inline]
    pub(crate) fn number(self) -> usize {
        usize::from(self.0 as u16)
    }

    /// Where it keeps its operands. The form holds this number itself, which spares the decoder a load.
    #[inline]
    pub fn format(self) -> &'static Format {
        &FORMATS[self.0 as usize >> 16]
    }

    /// Its fixed bits with the opcode, and what the assembler puts in the ignored ones.
    #[inline]
    pub fn bits(self) -> u128 {
        self.format().bits | u128::from(FORM_BITS[self.number()])
    }

    /// The instruction that it encodes.
    #[inline]
    pub fn opcode(self) -> Opcode {
        Opcode::ALL[usize::from(FORM_NAMES[self.number()] as u16)]
    }
}
