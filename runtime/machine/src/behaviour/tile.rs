//! The elements of the matrices that registers hold.

use wavetrap_isa::{Feature, Modifier, Role, Value};

use super::integer::Integer;
use super::small::Element;
use crate::context::Context;
use crate::fpu::{Bf16, F16, Float, Format};
use crate::op::Op;
use crate::plumbing::{Alu, Lane};

/// How the elements of one factor are read.
#[derive(Clone, Copy)]
pub(super) enum Reading {
    Float(Format),
    /// A single-precision number, of which only the first ten fraction bits count.
    Truncated,
    Integer {
        width: u32,
        signed: bool,
    },
}

impl Reading {
    pub(super) fn width(self) -> u32 {
        match self {
            Self::Float(format) => format.width(),
            Self::Truncated => 32,
            Self::Integer { width, .. } => width,
        }
    }

    pub(super) fn decode(self, bits: u64) -> f64 {
        match self {
            Self::Float(Format::F64) => f64::from_bits(bits),
            Self::Float(format) => format.decode(bits),
            Self::Truncated => Format::F32.decode(bits >> 13 << 13),
            Self::Integer {
                width,
                signed: true,
            } => bits.cast_signed().low_bits(width) as f64,
            Self::Integer { .. } => bits as f64,
        }
    }
}

/// A type of element. `side` is 0 for the first factor and 1 for the second.
pub(super) trait Factor {
    fn reading(op: &Op, side: usize) -> Reading;
}

impl<E: Element> Factor for E {
    fn reading(op: &Op, _: usize) -> Reading {
        Reading::Float(E::format(
            op.instruction.isa().target().has(Feature::UnsignedZeroFp8),
        ))
    }
}

impl Factor for i8 {
    fn reading(_: &Op, _: usize) -> Reading {
        Reading::Integer {
            width: 8,
            signed: true,
        }
    }
}

/// Integers that `neg_lo` makes signed.
pub(super) enum EitherSign<const WIDTH: u32> {}
pub(super) type Iu8 = EitherSign<8>;
pub(super) type Iu4 = EitherSign<4>;

impl<const WIDTH: u32> Factor for EitherSign<WIDTH> {
    fn reading(op: &Op, side: usize) -> Reading {
        Reading::Integer {
            width: WIDTH,
            signed: op.modifier(Modifier::NegLo) >> side & 1 == 1,
        }
    }
}

pub(super) enum Xf32 {}

impl Factor for Xf32 {
    fn reading(_: &Op, _: usize) -> Reading {
        Reading::Truncated
    }
}

/// Floats whose format a modifier gives.
pub(super) enum Mixed {}

impl Factor for Mixed {
    fn reading(op: &Op, side: usize) -> Reading {
        let formats = [
            Format::FP8,
            Format::BF8,
            Format::FP6,
            Format::BF6,
            Format::FP4,
        ];
        let chosen = formats.get(op.modifier([Modifier::Cbsz, Modifier::Blgp][side]) as usize);
        Reading::Float(*chosen.unwrap_or(&Format::FP8))
    }
}

/// An element of a product.
pub(super) trait Sum: Lane {
    const WIDTH: u32 = 8 * size_of::<Self>() as u32;
    /// How it reads an inline constant.
    const ELEMENT: wavetrap_isa::Element;

    fn accumulate(self, alu: &Alu, pairs: impl Iterator<Item = (f64, f64)>) -> Self;

    /// The addend that is the `item`th of a lane.
    fn addend(context: &Context, op: &Op, role: Role, lane: usize, item: usize) -> Self {
        Self::from_lane(match op.instruction.operand(role).map(|it| it.value) {
            Some(Value::Inline(constant)) => constant.bits(Self::ELEMENT),
            _ => context.lane_element(op.place(role), lane, item, Self::WIDTH),
        })
    }
}

impl Sum for i32 {
    const ELEMENT: wavetrap_isa::Element = wavetrap_isa::Element::Int32;

    fn accumulate(self, alu: &Alu, pairs: impl Iterator<Item = (f64, f64)>) -> Self {
        Self::fitted(
            alu,
            self.exact() + pairs.map(|(a, b)| a * b).sum::<f64>() as i128,
        )
    }
}

macro_rules! float_sums {
    ($($float:ty: $element:ident, rounding each step to $step:ty);*) => {$(
        impl Sum for $float {
            const ELEMENT: wavetrap_isa::Element = wavetrap_isa::Element::$element;

            fn accumulate(self, _: &Alu, pairs: impl Iterator<Item = (f64, f64)>) -> Self {
                let step = |sum: $step, (a, b): (f64, f64)| {
                    <$step>::nearest(a).mul_add(<$step>::nearest(b), sum)
                };
                Self::nearest(pairs.fold(<$step>::nearest(self.widen()), step).widen())
            }
        }
    )*};
}

float_sums! {
    F16: F16, rounding each step to f32;
    Bf16: Bf16, rounding each step to f32;
    f32: F32, rounding each step to f32;
    f64: F64, rounding each step to f64
}
