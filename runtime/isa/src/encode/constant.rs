//! Chooses between an inline constant and the literal.

use super::arg::ArgValue;
use super::error::Problem;
use crate::constant::{Element, InlineConstant, round_to_half};
use crate::vocabulary::Type;

/// A constant as an instruction holds it.
#[derive(Clone, Copy)]
pub(super) enum Constant {
    Inline(InlineConstant),
    Literal(u32),
}

/// A change of sign that is made to the constant itself, where the form has no bit for it.
#[derive(Clone, Copy, Default)]
pub(super) struct Fold {
    pub(super) abs: bool,
    pub(super) neg: bool,
}

impl Fold {
    /// The operand's bits, sign-extended. Of a packed operand, only the lower half changes.
    #[inline]
    fn apply(self, value: ArgValue, ty: Type) -> Result<i64, Problem> {
        let sign = match (value, ty.written_as().bits()) {
            (ArgValue::Integer(_), 16) if !ty.is_half() => 1 << 15,
            _ => -1 << (width(value, ty) - 1),
        };
        let bits = bits(value, ty)?;
        let bits = if self.abs { bits & !sign } else { bits };
        Ok(if self.neg { bits ^ sign } else { bits })
    }
}

/// The shortest way for an operand of type `ty` to be `value`.
#[inline]
pub(super) fn shortest(value: ArgValue, ty: Type, fold: Fold) -> Result<Constant, Problem> {
    let bits = match value {
        ArgValue::Inline(constant) => return Ok(Constant::Inline(constant)),
        ArgValue::Literal(word) => return Ok(Constant::Literal(word)),
        _ => fold.apply(value, ty)?,
    };
    let inline = match (value, ty.written_as()) {
        // A 16-bit integer reads the low half of an inline float, so only its name selects one.
        (ArgValue::Float(_), Element::Int16) => InlineConstant::from_bits(bits, Element::F32),
        (ArgValue::Integer(number), Element::Int16) => InlineConstant::from_integer(number),
        (ArgValue::Integer(_), Element::F16) if ty == Type::F16Splat => {
            let halves = [bits as i16, (bits >> 16) as i16];
            let both = InlineConstant::from_bits(halves[0].into(), Element::F16);
            let both = both.filter(|_| halves[0] == halves[1]);
            both.or(InlineConstant::from_integer(bits))
        }
        // A float in text is the lower half alone, and an inline one would fill both.
        (ArgValue::Float(_), _) if ty == Type::F16Splat => {
            InlineConstant::from_integer((bits as u16).into())
        }
        // Other packed floats get an inline one in their lower half only.
        (ArgValue::Integer(_), Element::F16 | Element::Bf16)
            if !ty.is_half() && bits >> 16 != 0 =>
        {
            InlineConstant::from_integer(bits)
        }
        // An integer of 32 bits is the upper word of a double.
        (ArgValue::Integer(_), Element::F64) => {
            let upper = narrow(bits, 32).map_or(bits, |word| word << 32);
            let inline = |bits| InlineConstant::from_bits(bits, Element::F64);
            inline(bits).or(inline(upper))
        }
        (_, element) => InlineConstant::from_bits(bits, element),
    };
    match inline {
        Some(constant) => Ok(Constant::Inline(constant)),
        None => literal_of(value, bits, ty).map(Constant::Literal),
    }
}

/// The inline constant that an assembler would choose for `number`.
#[inline]
pub fn inline_for_integer(number: i64, ty: Type) -> Option<InlineConstant> {
    match shortest(ArgValue::Integer(number), ty, Fold::default()) {
        Ok(Constant::Inline(constant)) => Some(constant),
        _ => None,
    }
}

/// `value` as the literal of an operand of type `ty`.
pub(super) fn literal(value: ArgValue, ty: Type, fold: Fold) -> Result<u32, Problem> {
    match value {
        ArgValue::Literal(word) => Ok(word),
        ArgValue::Inline(constant) => Ok(constant.bits(ty.written_as()) as u32),
        ArgValue::Integer(number) if ty.is_half() && !fold.abs && !fold.neg => {
            narrow(number, 16).map(|_| number as u32)
        }
        _ => literal_of(value, fold.apply(value, ty)?, ty),
    }
}

/// How many bits of the operand `value` gives.
#[inline]
fn width(value: ArgValue, ty: Type) -> u32 {
    match (value, ty.written_as().bits()) {
        (ArgValue::Integer(_), 16) if !ty.is_half() => 32,
        (ArgValue::Float(_), _) if ty.written_as() == Element::Int16 => 32,
        (_, bits) => bits,
    }
}

/// The operand's bits, sign-extended.
#[inline]
fn bits(value: ArgValue, ty: Type) -> Result<i64, Problem> {
    match value {
        ArgValue::Integer(number) => narrow(number, width(value, ty)),
        ArgValue::Float(float) => round(float, ty.written_as()).ok_or(Problem::FloatOutOfRange),
        _ => Err(Problem::WrongKind("a constant")),
    }
}

/// A number that has `width` bits with a sign or without, sign-extended.
#[inline]
fn narrow(number: i64, width: u32) -> Result<i64, Problem> {
    let unused = 64 - width;
    let extended = number << unused >> unused;
    if extended == number || number >> 1 >> (width - 1) == 0 {
        Ok(extended)
    } else {
        Err(Problem::TooWide(width as u8))
    }
}

fn round(float: f64, element: Element) -> Option<i64> {
    let half = |fraction| round_to_half(float, fraction).map(|bits| i64::from(bits as i16));
    match element {
        Element::F16 => half(10),
        Element::Bf16 => match InlineConstant::from_float(float as f32) {
            Some(constant) => Some((constant.bits(element) as i16).into()),
            None => half(7),
        },
        Element::F32 | Element::Int32 | Element::Int16 => {
            let single = float as f32;
            let fits = single.is_normal() || f64::from(single) == float;
            fits.then_some((single.to_bits() as i32).into())
        }
        _ => Some(float.to_bits() as i64),
    }
}

fn literal_of(value: ArgValue, bits: i64, ty: Type) -> Result<u32, Problem> {
    match (value, ty.written_as()) {
        (ArgValue::Integer(_), Element::F64) => Ok(narrow(bits, 32)? as u32),
        (_, Element::F64) if bits as u32 == 0 => Ok((bits >> 32) as u32),
        (_, Element::F64) => Err(Problem::InexactDouble),
        (ArgValue::Float(_), Element::Int64 | Element::Signed64) => {
            Err(Problem::WrongKind("an integer or an inline float"))
        }
        (ArgValue::Integer(number), Element::Int16) => Ok(number as u32),
        _ if width(value, ty) == 16 => Ok((bits as u16).into()),
        _ => Ok(narrow(bits, 32)? as u32),
    }
}
