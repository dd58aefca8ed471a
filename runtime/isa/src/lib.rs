//! AMD GPU targets, registers, decoders and encoders, expanded from the spec.

#![no_std]

extern crate alloc;

mod bits;
mod constant;
mod decode;
mod encode;
mod instruction;
#[allow(missing_docs, reason = "only the sibling crates see it")]
mod layout;
mod mnemonic;
mod operand;
mod register;
mod screen;
mod selector;
mod sizing;
mod tables;
mod target;

pub mod registers;

pub use constant::{Element, InlineConstant};
pub use decode::{Decoder, Invalid, InvalidReason, decode};
pub use encode::{Arg, ArgValue, Culprit, EncodeError, Half, Problem, Request, Suffix};
pub use instruction::{Flow, Instruction};
pub use mnemonic::Mnemonic;
pub use operand::{Access, Operand, Value};
pub use register::{Register, RegisterError};
pub use selector::Selector;
pub use tables::{Encoding, Escape, Modifier, Opcode, RegisterFile, Role, Type};
pub use target::{Feature, Generation, Isa, Target, TargetSet, UnknownTarget, WaveSize};

/// What wavetrap's other crates need of the tables. It changes without notice.
#[doc(hidden)]
pub mod internal {
    pub use crate::decode::decode_leniently;
    pub use crate::encode::inline_for_integer;
    pub use crate::layout::{Choice, Form, Layout, Origin, Setting, Slot};
    pub use crate::register::Shape;
    pub use crate::tables::{DIMENSIONS, Trait};
    pub use crate::target::ByTarget;
}
