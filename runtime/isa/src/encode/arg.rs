//! The operands of an instruction that is yet to be encoded.

use core::ops::Neg;

use crate::constant::InlineConstant;
use crate::operand::{Operand, Value};
use crate::register::Register;

/// Half of a VGPR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Half {
    /// `.l`
    Low,
    /// `.h`
    High,
}

/// What an operand is to be.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ArgValue {
    /// One register or several.
    Register(Register),
    /// A number in the instruction, or the bits of a constant, which is inline where it can be.
    Integer(i64),
    /// A constant, rounded to the operand's type, which is inline where it can be.
    Float(f64),
    /// This inline constant.
    Inline(InlineConstant),
    /// This word, as the literal.
    Literal(u32),
    /// These two words, as the literal.
    Literal64(u64),
    /// `off`
    Off,
}

/// An operand with its source modifiers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arg {
    /// What it is.
    pub value: ArgValue,
    /// Whether to negate it.
    pub neg: bool,
    /// Whether to take its absolute value first.
    pub abs: bool,
    /// Whether to sign-extend the part that SDWA selects.
    pub sext: bool,
    /// The half of a VGPR that is meant.
    pub half: Option<Half>,
    /// Whether a number is to be the literal even if it could be inline.
    pub literal: bool,
    /// Whether a number is to be a literal of 64 bits even if it could be shorter.
    pub literal64: bool,
}

impl Arg {
    /// `off`
    pub const OFF: Self = Self::new(ArgValue::Off);

    /// `value`, with no modifier.
    #[inline]
    pub const fn new(value: ArgValue) -> Self {
        Self {
            value,
            neg: false,
            abs: false,
            sext: false,
            half: None,
            literal: false,
            literal64: false,
        }
    }

    /// Its absolute value.
    #[must_use]
    pub const fn abs(self) -> Self {
        Self {
            abs: true,
            neg: false,
            ..self
        }
    }

    /// With the part that SDWA selects sign-extended.
    #[must_use]
    pub const fn sext(self) -> Self {
        Self { sext: true, ..self }
    }

    /// As the literal, even if it could be inline.
    #[must_use]
    pub const fn literal(self) -> Self {
        let literal = true;
        Self { literal, ..self }
    }

    /// As a literal of 64 bits, even if it could be shorter.
    #[must_use]
    pub const fn literal64(self) -> Self {
        let literal64 = true;
        Self { literal64, ..self }
    }

    /// One half of it.
    #[must_use]
    pub const fn half(self, half: Half) -> Self {
        let half = Some(half);
        Self { half, ..self }
    }
}

impl Neg for Arg {
    type Output = Self;

    fn neg(self) -> Self {
        let neg = !self.neg;
        Self { neg, ..self }
    }
}

macro_rules! conversions {
    ($($variant:ident: $($from:ty),*;)*) => {$($(
        impl From<$from> for Arg {
            #[inline]
            fn from(value: $from) -> Self {
                Self::new(ArgValue::$variant(value.into()))
            }
        }
    )*)*};
}

conversions! {
    Register: Register;
    Inline: InlineConstant;
    Integer: i8, u8, i16, u16, i32, u32, i64;
    Float: f32, f64;
}

impl From<Operand> for Arg {
    fn from(operand: Operand) -> Self {
        Self {
            value: match operand.value {
                Value::Register(register) => ArgValue::Register(register),
                Value::Inline(constant) => ArgValue::Inline(constant),
                Value::Literal(word) => ArgValue::Literal(word),
                Value::Literal64(words) => ArgValue::Literal64(words),
                Value::Immediate(number) => ArgValue::Integer(number.into()),
                Value::Off => ArgValue::Off,
            },
            neg: operand.neg,
            abs: operand.abs,
            sext: operand.sext,
            half: operand.high.then_some(Half::High),
            literal: false,
            literal64: false,
        }
    }
}
