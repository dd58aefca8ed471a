//! Integer arithmetic, which LLVM's syntax, SP3 and the preprocessor share.

use crate::{Diagnostic, Span};

/// An operator with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Plus,
    Negate,
    Complement,
    Not,
}

impl Unary {
    pub(crate) fn from_byte(byte: u8) -> Option<Self> {
        match byte {
            b'+' => Some(Self::Plus),
            b'-' => Some(Self::Negate),
            b'~' => Some(Self::Complement),
            b'!' => Some(Self::Not),
            _ => None,
        }
    }

    pub(crate) fn apply(self, value: i64) -> i64 {
        match self {
            Self::Plus => value,
            Self::Negate => value.wrapping_neg(),
            Self::Complement => !value,
            Self::Not => i64::from(value == 0),
        }
    }
}

/// An operator with two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    /// Shifts zeros in.
    ShiftRight,
    /// Shifts the sign in.
    SignedShiftRight,
    BitAnd,
    BitOr,
    BitOrNot,
    BitXor,
    And,
    Or,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Binary {
    /// The operator of C that `text` starts with, and its length.
    #[inline]
    pub(crate) fn at_start_of(text: &[u8]) -> Option<(Self, usize)> {
        Some(match text {
            [b'|', b'|', ..] => (Self::Or, 2),
            [b'&', b'&', ..] => (Self::And, 2),
            [b'=', b'=', ..] => (Self::Equal, 2),
            [b'!', b'=', ..] => (Self::NotEqual, 2),
            [b'<', b'=', ..] => (Self::LessOrEqual, 2),
            [b'>', b'=', ..] => (Self::GreaterOrEqual, 2),
            [b'<', b'<', ..] => (Self::ShiftLeft, 2),
            [b'>', b'>', ..] => (Self::SignedShiftRight, 2),
            [b'<', ..] => (Self::Less, 1),
            [b'>', ..] => (Self::Greater, 1),
            [b'+', ..] => (Self::Add, 1),
            [b'-', ..] => (Self::Subtract, 1),
            [b'*', ..] => (Self::Multiply, 1),
            [b'/', ..] => (Self::Divide, 1),
            [b'%', ..] => (Self::Remainder, 1),
            [b'&', ..] => (Self::BitAnd, 1),
            [b'|', ..] => (Self::BitOr, 1),
            [b'^', ..] => (Self::BitXor, 1),
            _ => return None,
        })
    }

    /// The result, if the left operand alone decides it.
    pub(crate) fn decided_by(self, left: i64) -> Option<i64> {
        matches!((self, left != 0), (Self::And, false) | (Self::Or, true))
            .then_some((left != 0).into())
    }

    pub(crate) fn is_comparison(self) -> bool {
        use Binary::*;
        matches!(
            self,
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual
        )
    }

    /// The result on 64 bits, wrapping. True is 1.
    pub(crate) fn apply(self, left: i64, right: i64, span: Span) -> Result<i64, Diagnostic> {
        Ok(match self {
            Self::Divide | Self::Remainder if right == 0 => {
                return Err(Diagnostic::new(span, "division by zero"));
            }
            Self::ShiftLeft | Self::ShiftRight | Self::SignedShiftRight
                if !(0..64).contains(&right) =>
            {
                let error = Diagnostic::new(span, format!("cannot shift by {right} bits"));
                return Err(error.with_help("a shift is by 0 to 63 bits"));
            }
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide => left.wrapping_div(right),
            Self::Remainder => left.wrapping_rem(right),
            Self::ShiftLeft => left << right,
            Self::ShiftRight => (left as u64 >> right) as i64,
            Self::SignedShiftRight => left >> right,
            Self::BitAnd => left & right,
            Self::BitOr => left | right,
            Self::BitOrNot => left | !right,
            Self::BitXor => left ^ right,
            Self::And => (left != 0 && right != 0).into(),
            Self::Or => (left != 0 || right != 0).into(),
            Self::Equal => (left == right).into(),
            Self::NotEqual => (left != right).into(),
            Self::Less => (left < right).into(),
            Self::LessOrEqual => (left <= right).into(),
            Self::Greater => (left > right).into(),
            Self::GreaterOrEqual => (left >= right).into(),
        })
    }
}
