//! The reference of the methods by which [`Asm`](crate::Asm) adds instructions.
//!
//! Each module here is only a page, which lists the methods whose names start as its own does. An
//! entry gives the targets that have the instruction, its encodings with their modifiers, and what
//! each operand can be in some encoding on some target. A search for a method finds its page.
//!
//! A method has the name of its mnemonic and takes the operands in the order of LLVM's syntax. It
//! returns [`Modifiers`](crate::Modifiers), so `v_add_f32 v0, s1, v2 clamp` is written like this:
//!
//! ```
//! use wavetrap::typed::{Asm, s, targets::Gfx900, v};
//!
//! let mut asm = Asm::<Gfx900>::new();
//! asm.v_add_f32(v![0], s![1], v![2]).clamp();
//! assert_eq!(asm.finish()?.len(), 8);
//! # Ok::<(), wavetrap::typed::Error>(())
//! ```
//!
//! Where an instruction has two lists of operands, the method for the other list has a suffix:
//! `_rtn` for an atomic that returns, `_lds` for a load to LDS, `_co` with a carry, `_dst` with a
//! destination, and `_saddr` for a flat access with a base address.

pub use crate::generated::instructions::*;
