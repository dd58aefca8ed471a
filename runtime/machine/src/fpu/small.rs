//! The formats of eight bits and fewer, and stochastic rounding.

use super::format::{Format, Specials, power_of_two};

/// What a finite number beyond a format's range becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overflow {
    /// The largest finite number.
    Saturate,
    /// Infinity, or NaN where the format has no infinity.
    Escape,
}

impl Format {
    /// E4M3 as the Open Compute Project defines it.
    pub(crate) const FP8: Self = Self::ieee(4, 3).with(Specials::NanAtTop);
    /// E5M2 as the Open Compute Project defines it.
    pub(crate) const BF8: Self = Self::ieee(5, 2);
    /// A scale of eight bits. Its sign would be the ninth.
    pub(crate) const E5M3: Self = Self::ieee(5, 3).with(Specials::NanAtTop);
    pub(crate) const FP6: Self = Self::ieee(2, 3).with(Specials::Absent);
    pub(crate) const BF6: Self = Self::ieee(3, 2).with(Specials::Absent);
    pub(crate) const FP4: Self = Self::ieee(2, 1).with(Specials::Absent);

    const fn with(self, specials: Specials) -> Self {
        Self { specials, ..self }
    }

    /// The earlier "FNUZ" form of an 8-bit format: half the range, one zero and one NaN.
    pub(crate) const fn with_unsigned_zero(self) -> Self {
        Self {
            bias: self.bias + 1,
            ..self.with(Specials::NanAtNegativeZero)
        }
    }

    /// The nearest pattern, for a format narrower than `f32`.
    pub(crate) fn encode(self, value: f64, overflow: Overflow) -> u64 {
        let sign = self.sign(value.is_sign_negative());
        let magnitude = self.nearest_magnitude(value);
        if magnitude == 0 && self.specials == Specials::NanAtNegativeZero {
            return 0;
        }
        let saturates = overflow == Overflow::Saturate && value.is_finite();
        if magnitude <= self.largest() || saturates {
            return sign | magnitude.min(self.largest());
        }
        match self.specials {
            Specials::Ieee => self.nearest(value),
            Specials::NanAtTop => sign | (self.largest() + 1),
            Specials::NanAtNegativeZero => self.sign_bit(),
            Specials::Absent => sign | self.largest(),
        }
    }

    /// Moves an `f32` value to one of its two neighbours in this format. The high bits of `random`
    /// are added to the bits that the format drops, and a carry picks the larger neighbour.
    pub(crate) fn round_stochastically(self, value: f64, random: u32) -> f64 {
        if !value.is_finite() {
            return value;
        }
        let dropped_bits = Self::F32.fraction_bits - self.fraction_bits;
        let dither = f64::from(random >> (32 - dropped_bits)) / f64::from(1 << dropped_bits);
        let step = power_of_two(self.exponent_of(value) - self.fraction_bits as i32);
        ((value.abs() / step + dither).floor() * step).copysign(value)
    }
}
