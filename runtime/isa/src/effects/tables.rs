//! The rows of effects.yaml, as the macro expands them.

use super::condition::{Condition, FileRange, Operands, Quantity, QuantityOrigin, Selection};
use crate::internal::Trait;
use crate::registers::{self, Counter, Field, Message};
use crate::{Encoding, Flow, Modifier, RegisterFile, Role, TargetSet};

/// A kind of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum AddressSpace {
    /// The memory that all waves and the host share.
    Global,
    /// Each lane's private memory.
    Scratch,
    /// The workgroup's local data share.
    Lds,
    /// The global data share.
    Gds,
}

pub(super) enum HwregUse {
    Operand,
    Field(&'static Field),
}

pub(super) struct Effect {
    pub(super) condition: Condition,
    /// A destination that is written only in part.
    pub(super) keeps: Option<Role>,
    pub(super) reads: &'static [FileRange],
    pub(super) writes: &'static [FileRange],
    pub(super) gets: &'static [HwregUse],
    pub(super) sets: &'static [HwregUse],
    pub(super) loads: &'static [AddressSpace],
    pub(super) stores: &'static [AddressSpace],
}

pub(super) struct Wait {
    pub(super) condition: Condition,
    pub(super) counts: &'static [(Counter, Quantity)],
}

wavetrap_codegen::effects!();
