//! Chooses between an inline constant and the literal.

use super::arg::{Arg, ArgValue};
use super::error::Problem;
use crate::constant::{Element, InlineConstant, round_to_half};
use crate::selector::{Meaning, SelectorKind};
use crate::target::Target;
use crate::vocabulary::Type;

/// A constant as an instruction holds it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Constant {
    Inline(InlineConstant),
    Literal(u32),
    Literal64(u64),
}

/// The literals that a target has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Room {
    OneWord,
    TwoWords,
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
pub(super) fn shortest(
    value: ArgValue,
    ty: Type,
    fold: Fold,
    room: Room,
) -> Result<Constant, Problem> {
    let bits = match value {
        ArgValue::Inline(constant) => return Ok(Constant::Inline(constant)),
        ArgValue::Literal(word) => return Ok(Constant::Literal(word)),
        ArgValue::Literal64(words) => return Ok(Constant::Literal64(words)),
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
        None if room == Room::TwoWords && ty.element().bits() == 64 => {
            let words = widened(value, bits, ty)?;
            Ok(match ty.element() {
                Element::F64 if words as u32 == 0 => Constant::Literal((words >> 32) as u32),
                // These mean the same whether hardware extends them with a sign or without.
                Element::Int64 | Element::Signed64 if words >> 31 == 0 => {
                    Constant::Literal(words as u32)
                }
                _ => Constant::Literal64(words),
            })
        }
        None => literal_of(value, bits, ty).map(Constant::Literal),
    }
}

/// The inline constant that an assembler would choose for `number`.
#[inline]
pub fn inline_for_integer(target: Target, number: i64, ty: Type) -> Option<InlineConstant> {
    match shortest(
        ArgValue::Integer(number),
        ty,
        Fold::default(),
        Room::OneWord,
    ) {
        Ok(Constant::Inline(constant)) => is_on(target, constant).then_some(constant),
        _ => None,
    }
}

/// Whether `target` has the constant.
#[inline]
pub(super) fn is_on(target: Target, constant: InlineConstant) -> bool {
    Meaning::of(target, constant.selector().into()).kind == SelectorKind::INLINE
}

/// What a number means to an operand of 64 bits. An integer of 32 bits is the upper word of a double.
fn widened(value: ArgValue, bits: i64, ty: Type) -> Result<u64, Problem> {
    match (value, ty.written_as()) {
        (ArgValue::Integer(_), Element::F64) => {
            Ok(narrow(bits, 32).map_or(bits, |it| it << 32) as u64)
        }
        (ArgValue::Float(_), Element::Int64 | Element::Signed64) => {
            Err(Problem::WrongKind("an integer or an inline float"))
        }
        _ => Ok(bits as u64),
    }
}

/// `arg` as a literal of 64 bits. Only with `lit64` is a short integer the lower word of a double.
pub(super) fn literal64(arg: &Arg, ty: Type, fold: Fold) -> Result<u64, Problem> {
    match arg.value {
        ArgValue::Literal64(words) => Ok(words),
        ArgValue::Literal(word) => Ok(ty.element().widen_literal(word)),
        ArgValue::Inline(constant) => Ok(constant.bits(ty.written_as())),
        ArgValue::Integer(number) if arg.literal64 && !fold.abs && !fold.neg => Ok(number as u64),
        value if ty.element().bits() == 64 => widened(value, fold.apply(value, ty)?, ty),
        value => literal(value, ty, fold).map(u64::from),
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
