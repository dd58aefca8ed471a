//! Where a wave keeps the value of an operand.

use wavetrap_isa::Target;
use wavetrap_isa::{Operand, RegisterFile, Value};

use crate::wave::scalars::{Scalar, slot};
use crate::wave::vectors::row_of;

/// Where an operand is in a wave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Storage {
    #[default]
    None,
    /// One scalar register.
    Word(Scalar),
    /// Two scalar registers or more.
    Pair(Scalar),
    /// The first of some rows.
    Rows(u16),
    Constant(u64),
    /// A source that is worked out, with its size in words.
    Computed(RegisterFile, u8),
}

impl Storage {
    pub(crate) fn of(operand: &Operand, target: Target) -> Self {
        let Value::Register(register) = operand.value else {
            return operand.constant().map_or(Self::None, Self::Constant);
        };
        let null = match operand.access {
            wavetrap_isa::Access::Read => slot::ZERO,
            _ => slot::SINK,
        };
        let null = (register.file == RegisterFile::Null).then_some(Scalar::fixed(null));
        match (
            row_of(register),
            null.or(Scalar::of(register, target)),
            register.words,
        ) {
            (Some(row), ..) => Self::Rows(row as u16),
            (_, Some(scalar), 1) => Self::Word(scalar),
            (_, Some(scalar), _) => Self::Pair(scalar),
            (_, None, words) => Self::Computed(register.file, words),
        }
    }

    /// The first row, if it is a vector register.
    #[inline]
    pub(crate) fn row(self) -> Option<usize> {
        match self {
            Self::Rows(row) => Some(row.into()),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Word(scalar) | Self::Pair(scalar) => Some(scalar),
            _ => None,
        }
    }

    /// As many scalar registers, from `first` on.
    pub(crate) fn with_scalar(self, first: Scalar) -> Self {
        match self {
            Self::Word(_) => Self::Word(first),
            _ => Self::Pair(first),
        }
    }

    /// The vector registers that lie `distance` rows away. Other places stay.
    pub(crate) fn moved(self, distance: i16) -> Self {
        match self {
            Self::Rows(row) => Self::Rows(row.wrapping_add_signed(distance)),
            other => other,
        }
    }

    /// What is left of its registers after the first `words`.
    pub(crate) fn after(self, words: usize) -> Self {
        match self {
            Self::Rows(row) => Self::Rows(row + words as u16),
            Self::Pair(first) => Self::Pair(first.plus(words as u8)),
            other => other,
        }
    }
}
