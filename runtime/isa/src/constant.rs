//! Inline constants, and how an operand's type reads a constant.

use core::fmt;

wavetrap_codegen::inline_constants!();

/// How an operand reads a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Element {
    /// A 16-bit integer.
    Int16,
    /// A 32-bit integer.
    Int32,
    /// A 64-bit integer, whose literal is zero-extended.
    Int64,
    /// A 64-bit integer, whose literal is sign-extended.
    Signed64,
    /// An IEEE half.
    F16,
    /// The upper half of an `f32`.
    Bf16,
    /// An `f32`.
    F32,
    /// An `f64`, whose literal is its upper word.
    F64,
}

impl Element {
    /// 16, 32 or 64.
    pub const fn bits(self) -> u32 {
        match self {
            Self::Int16 | Self::F16 | Self::Bf16 => 16,
            Self::Int32 | Self::F32 => 32,
            Self::Int64 | Self::Signed64 | Self::F64 => 64,
        }
    }

    /// Whether it is a floating-point number.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::Bf16 | Self::F32 | Self::F64)
    }

    /// The value that a literal word gives such an operand.
    pub const fn widen_literal(self, literal: u32) -> u64 {
        match self {
            Self::F64 => (literal as u64) << 32,
            Self::Signed64 => literal as i32 as u64,
            _ => literal as u64,
        }
    }
}

/// Inline integers at consecutive selectors, from `at` on.
struct IntegerRun {
    at: u8,
    from: i8,
    to: i8,
}

struct InlineFloat {
    at: u8,
    half: u16,
    single: u32,
    double: u64,
    text: &'static str,
    long_text: &'static str,
}

impl InlineFloat {
    const fn bits(&self, element: Element) -> u64 {
        match element {
            Element::F16 => self.half as u64,
            Element::Bf16 => self.single as u64 >> 16,
            Element::Int16 | Element::Int32 | Element::F32 => self.single as u64,
            Element::Int64 | Element::Signed64 | Element::F64 => self.double,
        }
    }
}

/// A constant that an operand's field holds itself: -16 to 64, or one of nine floats.
///
/// ```
/// use wavetrap::isa::{Element, InlineConstant};
///
/// let one = InlineConstant::from_float(1.0).unwrap();
/// assert_eq!(one.bits(Element::F16), 0x3c00);
/// assert_eq!(one.bits(Element::F32), 0x3f80_0000);
/// assert_eq!(InlineConstant::from_integer(65), None);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct InlineConstant(pub(crate) u8);

impl InlineConstant {
    /// The constant for a small integer.
    #[inline]
    pub const fn from_integer(value: i64) -> Option<Self> {
        let mut runs = INLINE_INTEGERS;
        while let [run, later @ ..] = runs {
            let (from, to) = (run.from as i64, run.to as i64);
            if (from <= value && value <= to) || (to <= value && value <= from) {
                return Some(Self(run.at + value.abs_diff(from) as u8));
            }
            runs = later;
        }
        None
    }

    /// The constant that a 32-bit operand reads as `value`.
    pub const fn from_float(value: f32) -> Option<Self> {
        Self::from_bits(value.to_bits() as i32 as i64, Element::F32)
    }

    /// The constant that an `element` reads as `bits`, which are sign-extended from its size.
    #[inline]
    pub const fn from_bits(bits: i64, element: Element) -> Option<Self> {
        if let Some(integer) = Self::from_integer(bits) {
            return Some(integer);
        }
        let bits = bits as u64 & u64::MAX >> (64 - element.bits());
        let mut floats = INLINE_FLOATS;
        while let [float, later @ ..] = floats {
            if float.bits(element) == bits {
                return Some(Self(float.at));
            }
            floats = later;
        }
        None
    }

    /// The number that selects it.
    pub const fn selector(self) -> u8 {
        self.0
    }

    /// Its value, if it is an integer.
    #[inline]
    pub const fn integer(self) -> Option<i8> {
        let mut runs = INLINE_INTEGERS;
        while let [run, later @ ..] = runs {
            let step = self.0.wrapping_sub(run.at);
            if step <= run.from.abs_diff(run.to) {
                return Some(run.from + step as i8 * (run.to - run.from).signum());
            }
            runs = later;
        }
        None
    }

    fn float(self) -> Option<&'static InlineFloat> {
        INLINE_FLOATS.iter().find(|float| float.at == self.0)
    }

    /// What an `element` reads. An integer is sign-extended to 64 bits.
    pub fn bits(self, element: Element) -> u64 {
        match self.float() {
            Some(float) => float.bits(element),
            None => self.integer().unwrap_or_default() as u64,
        }
    }

    /// The text of a float, with as many digits as `element` has.
    pub fn float_text(self, element: Element) -> Option<&'static str> {
        self.float().map(|float| match element.bits() {
            64 => float.long_text,
            _ => float.text,
        })
    }
}

impl fmt::Display for InlineConstant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.float_text(Element::F32) {
            Some(text) => f.pad(text),
            None => self.integer().unwrap_or_default().fmt(f),
        }
    }
}

impl fmt::Debug for InlineConstant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Rounds to the nearest 16-bit float with `fraction` bits of fraction. Gives none for a value that
/// overflows, or that is too small to be normal and loses bits.
pub(crate) fn round_to_half(value: f64, fraction: u32) -> Option<u16> {
    let sign = u16::from(value.is_sign_negative()) << 15;
    if value == 0.0 {
        return Some(sign);
    }
    let bias = (1 << (14 - fraction)) - 1;
    let exponent = (value.to_bits() >> 52 & 0x7ff) as i32 - 1023 + bias;
    let significand = value.to_bits() & ((1 << 52) - 1) | 1 << 52;
    let shift = (52 - fraction + (1 - exponent).max(0) as u32).min(63);
    let (kept, lost) = (significand >> shift, significand & ((1 << shift) - 1));
    let rounded = kept + u64::from(lost + (kept & 1) > 1 << (shift - 1));
    let magnitude = ((exponent.max(1) as u64 - 1) << fraction) + rounded;
    let underflows = magnitude >> fraction == 0 && lost != 0;
    let overflows = magnitude >> fraction > 2 * bias as u64;
    (!underflows && !overflows).then_some(sign | magnitude as u16)
}
