//! The operands of a decoded instruction.

use alloc::format;
use core::fmt;

use crate::constant::InlineConstant;
use crate::register::Register;
use crate::vocabulary::{Role, Type};

/// What an instruction does with an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Access {
    /// It reads it.
    Read,
    /// It writes it.
    Write,
    /// It reads it and then writes it.
    ReadWrite,
}

/// What an operand is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Value {
    /// One register or several.
    Register(Register),
    /// A constant in the operand's own field.
    Inline(InlineConstant),
    /// The word after the instruction.
    Literal(u32),
    /// The two words after the instruction, on gfx1250.
    Literal64(u64),
    /// A number in the instruction, which the operand's [`Type`] gives a meaning.
    Immediate(i32),
    /// Nothing: the address or the source is not used.
    Off,
}

/// One operand of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Operand {
    /// What it is for.
    pub role: Role,
    /// Its type.
    pub ty: Type,
    /// Whether it is read or written.
    pub access: Access,
    /// What it is.
    pub value: Value,
    /// Whether it is negated.
    pub neg: bool,
    /// Whether its absolute value is taken, before any negation.
    pub abs: bool,
    /// Whether the part that SDWA selects is sign-extended.
    pub sext: bool,
    /// Whether it is the upper half of its register, on targets that name halves.
    pub high: bool,
}

impl Operand {
    /// The register, if it is one.
    #[inline]
    pub const fn register(&self) -> Option<Register> {
        match self.value {
            Value::Register(register) => Some(register),
            _ => None,
        }
    }

    /// The bits that the instruction reads, before source modifiers, if it is a constant.
    pub fn constant(&self) -> Option<u64> {
        let element = self.ty.element();
        match self.value {
            Value::Inline(constant) => Some(constant.bits(element)),
            Value::Literal(literal) => Some(element.widen_literal(literal)),
            Value::Literal64(literal) if element.bits() == 64 => Some(literal),
            Value::Literal64(literal) => Some((literal as u32).into()),
            Value::Immediate(number) => Some(number as u64),
            Value::Register(_) | Value::Off => None,
        }
    }

    /// What text has before its value and after it, if it has a source modifier.
    #[inline]
    pub(crate) fn source_modifier_text(&self) -> Option<(&'static str, &'static str)> {
        match (self.neg, self.abs) {
            (false, false) => self.sext.then_some(("sext(", ")")),
            (false, true) => Some(("|", "|")),
            (true, true) => Some(("-|", "|")),
            (true, false) if self.register().is_some() => Some(("-", "")),
            // A minus sign would be read as a part of the number.
            (true, false) => Some(("neg(", ")")),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Register(register) => write!(f, "{register}"),
            Self::Inline(constant) => write!(f, "{constant}"),
            Self::Literal(word) => write!(f, "{word:#x}"),
            Self::Literal64(words) => write!(f, "{words:#x}"),
            Self::Immediate(number) => write!(f, "{number}"),
            Self::Off => f.write_str("off"),
        }
    }
}

/// Its value with its source modifiers, such as `-|v1|`.
///
/// An operand does not know its target, so a wait or a hwreg shows as its number. The text of the
/// whole [`Instruction`](crate::Instruction) has the names.
impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (open, close) = self.source_modifier_text().unwrap_or_default();
        let is_vector = self.register().is_some_and(|it| it.file.is_vector());
        let half = if self.high && is_vector { ".h" } else { "" };
        f.pad(&format!("{open}{}{half}{close}", self.value))
    }
}
