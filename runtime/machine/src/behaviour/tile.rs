//! The elements of the matrices that registers hold.

use std::borrow::Cow;

use wavetrap_isa::{Feature, Modifier, Role};

use super::small::Element;
use crate::context::Context;
use crate::fpu::elementary::INTEGER_ANCHOR;
use crate::fpu::{Bf16, F16, Float, Format, Overflow};
use crate::plumbing::op::Op;
use crate::wave::vectors::Vgpr;

/// The lanes whose elements are decoded at once.
pub(super) const ROW: usize = 16;

/// The most registers that an operand has.
const MOST_WORDS: usize = 32;

/// One element of each lane of a row. `f64` holds every kind exactly.
pub(super) type Elements = [f64; ROW];

/// How the bits of an element stand for a number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Number {
    Float(Format),
    /// A single-precision number, of which only the first ten fraction bits count.
    Truncated,
    Integer {
        width: u32,
        signed: bool,
    },
}

/// Unlike `array::from_fn`, it is always inlined, and so vectorised.
#[inline(always)]
fn each_lane<T: Copy + Default>(value: impl Fn(usize) -> T) -> [T; ROW] {
    let mut values = [T::default(); ROW];
    for (lane, own) in values.iter_mut().enumerate() {
        *own = value(lane);
    }
    values
}

/// An operand's registers. A scalar or a constant gets rows of its own.
pub(super) fn registers<'a>(context: &'a Context, op: &Op, role: Role) -> Cow<'a, [Vgpr]> {
    let place = op.storage(role);
    let shared = |word| Vgpr([context.lane_word(place, word, 0); 64]);
    match place.row() {
        Some(row) => Cow::Borrowed(&context.wave.rows[row..]),
        None => (0..MOST_WORDS).map(shared).collect(),
    }
}

#[inline(always)]
fn words(registers: &[Vgpr], word: usize, first: usize) -> &[u32; ROW] {
    &registers[word].0.as_chunks().0[first / ROW % 4]
}

/// The `item`th field of `width` bits, which are at most 32, in the row of lanes from `first` on.
#[inline(always)]
pub(super) fn fields(registers: &[Vgpr], item: usize, width: u32, first: usize) -> [u32; ROW] {
    let first_bit = item as u32 * width;
    let (word, shift) = (first_bit as usize / 32, first_bit % 32);
    let mask = u32::MAX >> (32 - width);
    let low = words(registers, word, first);
    if shift + width <= 32 {
        return each_lane(|lane| low[lane] >> shift & mask);
    }
    let high = words(registers, word + 1, first);
    each_lane(|lane| (low[lane] >> shift | high[lane] << (32 - shift)) & mask)
}

impl Number {
    pub(super) const F32: Self = Self::Float(Format::F32);
    pub(super) const F64: Self = Self::Float(Format::F64);

    pub(super) fn width(self) -> u32 {
        match self {
            Self::Float(format) => format.width(),
            Self::Truncated => 32,
            Self::Integer { width, .. } => width,
        }
    }

    /// The `item`th element of an operand, in the row of lanes from `first` on.
    #[inline(always)]
    pub(super) fn read(self, registers: &[Vgpr], item: usize, first: usize) -> Elements {
        if self == Self::F64 {
            let low = words(registers, 2 * item, first);
            let high = words(registers, 2 * item + 1, first);
            return each_lane(|lane| {
                f64::from_bits(u64::from(high[lane]) << 32 | u64::from(low[lane]))
            });
        }
        let bits = fields(registers, item, self.width(), first);
        let single = |bits: u32| f64::from(f32::from_bits(bits));
        match self {
            Self::Float(Format::F32) => each_lane(|lane| single(bits[lane])),
            Self::Float(Format::BF16) => each_lane(|lane| single(bits[lane] << 16)),
            Self::Float(Format::F16) => each_lane(
                #[inline(always)]
                |lane| F16::from_raw(bits[lane].into()).widen(),
            ),
            Self::Float(format) => each_lane(
                #[inline(always)]
                |lane| format.decode(bits[lane].into()),
            ),
            Self::Truncated => each_lane(|lane| single(bits[lane] >> 13 << 13)),
            Self::Integer { width, signed } => {
                let unused = if signed { 32 - width } else { 0 };
                each_lane(|lane| f64::from(bits[lane].cast_signed() << unused >> unused))
            }
        }
    }

    /// Rounds sums to nearest, and puts them where [`Self::read`] finds them.
    #[inline(always)]
    pub(super) fn write(
        self,
        registers: &mut [Vgpr],
        [item, first]: [usize; 2],
        sums: &Elements,
        overflow: Overflow,
    ) {
        let saturates = overflow == Overflow::Saturate;
        let (word, values) = match self {
            Self::Float(Format::F64) => {
                let high = each_lane(|lane| (sums[lane].to_bits() >> 32) as u32);
                registers[2 * item + 1].0[first..][..ROW].copy_from_slice(&high);
                (2 * item, each_lane(|lane| sums[lane].to_bits() as u32))
            }
            Self::Float(Format::F32) if !saturates => {
                (item, each_lane(|lane| (sums[lane] as f32).to_bits()))
            }
            Self::Float(Format::F32) | Self::Truncated => {
                (item, each_lane(|lane| saturated(sums[lane]).to_bits()))
            }
            Self::Float(half) => {
                let (old, shift) = (words(registers, item / 2, first), 16 * (item % 2));
                let new = each_lane(|lane| half.encode(sums[lane], overflow) as u32);
                let merged = each_lane(|lane| old[lane] & !(0xffff << shift) | new[lane] << shift);
                (item / 2, merged)
            }
            Self::Integer { .. } if saturates => {
                (item, each_lane(|lane| (sums[lane] as i32).cast_unsigned()))
            }
            Self::Integer { .. } => (
                item,
                each_lane(|lane| (sums[lane] + INTEGER_ANCHOR).to_bits() as u32),
            ),
        };
        registers[word].0[first..][..ROW].copy_from_slice(&values);
    }

    /// Replaces each subnormal float by a zero of its sign.
    pub(super) fn flush(self, elements: &mut [f64]) {
        let Self::Float(format) = self else {
            return;
        };
        let smallest_normal = crate::fpu::power_of_two(format.min_exponent());
        for element in elements {
            if element.abs() < smallest_normal {
                *element = 0f64.copysign(*element);
            }
        }
    }

    /// The value of an inline constant that stands for every addend.
    pub(super) fn constant(self, constant: wavetrap_isa::InlineConstant) -> f64 {
        use wavetrap_isa::Element;
        match self {
            Self::Float(Format::F64) => f64::from_bits(constant.bits(Element::F64)),
            Self::Float(Format::F16) => Format::F16.decode(constant.bits(Element::F16)),
            Self::Float(Format::BF16) => Format::BF16.decode(constant.bits(Element::Bf16)),
            Self::Integer { .. } => f64::from(constant.bits(Element::Int32) as i32),
            _ => f32::from_bits(constant.bits(Element::F32) as u32).into(),
        }
    }
}

/// The nearest `f32`, or the largest in place of an overflow.
pub(super) fn saturated(value: f64) -> f32 {
    match value.is_finite() {
        true => (value as f32).clamp(f32::MIN, f32::MAX),
        false => value as f32,
    }
}

/// A type of element. `side` is 0 for the first factor and 1 for the second.
pub(super) trait Factor {
    /// Whether `cbsz` and `blgp` move lanes, which they do unless they have another use.
    const BROADCASTS: bool = true;

    fn number(op: &Op, side: usize) -> Number;
}

impl<E: Element> Factor for E {
    fn number(op: &Op, _: usize) -> Number {
        let target = op.instruction.isa().target();
        Number::Float(E::format(target.has(Feature::UnsignedZeroFp8)))
    }
}

impl Factor for i8 {
    fn number(_: &Op, _: usize) -> Number {
        Number::Integer {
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
    fn number(op: &Op, side: usize) -> Number {
        Number::Integer {
            width: WIDTH,
            signed: op.modifier(Modifier::NegLo) >> side & 1 == 1,
        }
    }
}

pub(super) enum Xf32 {}

impl Factor for Xf32 {
    fn number(_: &Op, _: usize) -> Number {
        Number::Truncated
    }
}

/// Floats whose format a modifier gives.
pub(super) enum Mixed {}

impl Factor for Mixed {
    const BROADCASTS: bool = false;

    fn number(op: &Op, side: usize) -> Number {
        let formats = [
            Format::FP8,
            Format::BF8,
            Format::FP6,
            Format::BF6,
            Format::FP4,
        ];
        let modifiers = [
            [Modifier::Cbsz, Modifier::MatrixAFmt],
            [Modifier::Blgp, Modifier::MatrixBFmt],
        ];
        let chosen = formats.get(
            modifiers[side]
                .map(|it| op.modifier(it))
                .iter()
                .sum::<u32>() as usize,
        );
        Number::Float(*chosen.unwrap_or(&Format::FP8))
    }
}

/// A type of a product's elements.
pub(super) trait Sum {
    const NUMBER: Number;
}

impl Sum for i32 {
    const NUMBER: Number = Number::Integer {
        width: 32,
        signed: true,
    };
}

macro_rules! float_sums {
    ($($float:ty),*) => {$(
        impl Sum for $float {
            const NUMBER: Number = Number::Float(<$float as Float>::FORMAT);
        }
    )*};
}

float_sums!(F16, Bf16, f32, f64);
