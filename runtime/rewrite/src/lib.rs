//! Inserts, removes and changes instructions in a code object, and writes one that can be loaded.
//!
//! A [`Program`] is an object whose code has been found safe to move. A [`Rewriter`] collects
//! [`Patch`]es for it, each at an address of the original. It then lays the code out again, and
//! makes branches, addresses, symbols, descriptors and metadata follow.
//!
//! ```
//! use wavetrap::isa::{Target, WaveSize};
//! use wavetrap::object::CodeObject;
//! use wavetrap::object::write::{KernelBuilder, Object};
//! use wavetrap::rewrite::{Program, Rewriter};
//! use wavetrap::typed::{Asm, targets::Gfx900};
//!
//! let target = Target::Gfx900.into();
//! let mut asm = Asm::<Gfx900>::new();
//! asm.s_endpgm();
//! let mut object = Object::new(target);
//! object.add_kernel(&KernelBuilder::new("idle", target, WaveSize::Wave64)?, &asm.finish()?)?;
//! let file = object.link()?;
//!
//! let program = Program::new(&CodeObject::parse(&file)?)?;
//! let entry = program.kernels()[0].entry;
//! let mut asm = Asm::<Gfx900>::new();
//! asm.s_sleep(1);
//! let mut rewriter = Rewriter::new(&program);
//! rewriter.insert_before(entry, asm.finish()?)?;
//! let rewritten = rewriter.finish()?;
//!
//! let object = CodeObject::parse(&rewritten.bytes)?;
//! assert_eq!(object.code_of(&object.kernels()?[0]).unwrap().len(), 8);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod encode;
mod error;
mod far_branches;
mod free_registers;
mod item;
mod layout;
mod listing;
mod output;
mod patch;
mod program;
mod rewriter;
mod waits;

pub use encode::with_operand;
pub use error::{Error, Obstacle, Place};
pub use free_registers::FreeRegisters;
pub use output::{Notice, Rewritten};
pub use patch::Patch;
pub use program::Program;
pub use rewriter::{Mending, Rewriter};
