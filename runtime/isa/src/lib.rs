//! AMD GPU targets, registers, decoders and encoders, expanded from the spec.

#![no_std]

extern crate alloc;

// Each module imports only from those above it.
mod bits;

mod target;

mod constant;
mod register;
mod register_name;
pub mod registers;

mod selector;
mod vocabulary;

mod operand;

mod values;

#[allow(missing_docs, reason = "only the sibling crates see it")]
mod fields;

#[allow(missing_docs, reason = "only the sibling crates see it")]
mod format;

mod form_test;
mod group;
mod sizing;
mod tables;

mod form;

mod fast_path;
mod mnemonic;

mod instruction;

mod effects;
mod vgpr_msb;

mod decode;

mod encode;

#[doc(hidden)]
#[allow(missing_docs, reason = "only the sibling crates see it")]
pub mod text;

#[cfg(feature = "serde")]
mod serde;

pub use constant::{Element, InlineConstant};
pub use decode::{Decoder, Invalid, InvalidReason, decode};
pub use effects::{AddressSpace, HwregBits, InstructionClass};
pub use encode::{Arg, ArgValue, Culprit, EncodeError, Half, Problem, Request};
pub use format::Suffix;
pub use instruction::Instruction;
pub use mnemonic::Mnemonic;
pub use operand::{Access, Operand, Value};
pub use register::{Register, RegisterError, RegisterFile};
pub use register_name::UnknownRegister;
pub use selector::{Escape, Selector};
pub use tables::Opcode;
pub use target::{Feature, Generation, Isa, Target, TargetSet, UnknownTarget, WaveSize};
pub use vgpr_msb::VgprMsb;
pub use vocabulary::{Encoding, Flow, Modifier, Role, Type, Unit};

/// What wavetrap's other crates need of the tables. It changes without notice.
#[doc(hidden)]
pub mod internal {
    pub use crate::decode::decode_leniently;
    pub use crate::effects::condition::{
        Condition, FileRange, Operands, Quantity, QuantityOrigin, Selection,
    };
    pub use crate::encode::inline_for_integer;
    pub use crate::fields::{ModifierField, OperandField};
    pub use crate::form::Form;
    pub use crate::format::Format;
    pub use crate::register::Shape;
    pub use crate::register_name::named_register;
    pub use crate::target::ByTarget;
    pub use crate::text;
    pub use crate::vocabulary::{Choice, DIMENSIONS, Origin, Trait};
}
