//! Encoders that read like assembly, and refuse at compile time what a target does not have.
//!
//! ```
//! use wavetrap::typed::{Asm, operands::*, s, targets::Gfx900, v};
//!
//! let mut asm = Asm::<Gfx900>::new();
//! let again = asm.here();
//! asm.v_add_f32(v![0], 1.0, -v![1]).clamp();
//! asm.s_sub_u32(s![0], s![0], 1);
//! asm.s_cbranch_scc0(again);
//! asm.s_mov_b64(EXEC, s![2:3]);
//! assert_eq!(asm.finish()?.len(), 20);
//! # Ok::<(), wavetrap::typed::Error>(())
//! ```
//!
//! What only a value decides, such as the reach of a branch, is an [`Error`] of [`Assembler::finish`].

#![no_std]

extern crate alloc;

mod asm;
mod assembler;
mod error;
mod input;
mod label;
mod link;
mod macros;
mod source;
mod tuple;

pub mod checks;
pub mod family;
pub mod instructions;
pub mod modifiers;
pub mod operands;
pub mod registers;
pub mod targets;
pub mod waits;

pub use asm::Asm;
pub use assembler::Assembler;
pub use error::{Error, ErrorKind};
pub use input::Input;
pub use label::{Distance, Label};
pub use link::Program;
pub use modifiers::Modifiers;

mod generated {
    use wavetrap_isa::{Mnemonic, Modifier, RegisterFile, Target, TargetSet};

    use crate::checks::*;
    use crate::operands::{Fixed, Hwreg, Tuple};
    use crate::registers::Untyped;
    use crate::source::NamedValue;
    use crate::targets::{Family, OneTarget, Targets};
    use crate::{Asm, Modifiers};

    wavetrap_codegen::encoders!();
}
