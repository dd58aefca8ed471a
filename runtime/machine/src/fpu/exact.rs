//! Exact products and sums of finite numbers, and their rounding in any direction.

use super::format::Format;
use super::mode::{Exceptions, Rounding};

/// The number `significand * 2^exponent`, with a sign.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exact {
    negative: bool,
    significand: u128,
    exponent: i32,
}

impl Exact {
    /// Where sums and rounding keep the leading one, leaving room for a carry.
    const LEADING_BIT: u32 = 125;

    pub(super) fn new(finite: f64) -> Self {
        let (significand, exponent) = Format::F64.split(finite.abs().to_bits());
        Self {
            negative: finite.is_sign_negative(),
            significand: significand.into(),
            exponent,
        }
    }

    /// The product of two numbers that came from [`Self::new`].
    pub(super) fn times(self, other: Self) -> Self {
        Self {
            negative: self.negative != other.negative,
            significand: self.significand * other.significand,
            exponent: self.exponent + other.exponent,
        }
    }

    /// This times a power of two.
    pub(super) fn scaled(self, power: i32) -> Self {
        // Far enough to take any number out of any format's range.
        const REACH: i32 = 1 << 13;
        Self {
            exponent: self.exponent + power.clamp(-REACH, REACH),
            ..self
        }
    }

    /// The sum, close enough to round as the true one does. `rounding` signs a zero.
    pub(super) fn plus(self, other: Self, rounding: Rounding) -> Self {
        let mut terms = [self.normalised(), other.normalised()];
        terms.sort_by_key(|term| (term.significand != 0, term.exponent, term.significand));
        let [small, large] = terms;
        let aligned = sticky_shift(small.significand, large.exponent.abs_diff(small.exponent));
        if large.negative == small.negative {
            return Self {
                significand: large.significand + aligned,
                ..large
            };
        }
        let significand = large.significand - aligned;
        let negative = match significand {
            0 => rounding == Rounding::Down,
            _ => large.negative,
        };
        Self {
            negative,
            significand,
            exponent: large.exponent,
        }
    }

    fn normalised(self) -> Self {
        let leading_bit = self.significand.checked_ilog2().unwrap_or(0);
        let shift = Self::LEADING_BIT.saturating_sub(leading_bit);
        Self {
            significand: self.significand << shift,
            exponent: self.exponent - shift as i32,
            ..self
        }
    }

    /// The pattern in an IEEE format, and what rounding to it raises.
    pub(super) fn round(self, format: Format, rounding: Rounding) -> (u64, Exceptions) {
        let sign = format.sign(self.negative);
        let number = self.normalised();
        let Some(leading_bit) = number.significand.checked_ilog2() else {
            return (sign, Exceptions::NONE);
        };
        let exponent = (number.exponent + leading_bit as i32).max(format.min_exponent());
        let dropped_bits = exponent - format.fraction_bits as i32 - number.exponent;
        // Two bits stay below the result: the half, and whether anything lies under it.
        let extended = sticky_shift(number.significand, dropped_bits as u32 - 2);
        let (kept, rest) = (extended >> 2, extended & 3);

        let outward = match rounding {
            Rounding::Up => !self.negative,
            Rounding::Down => self.negative,
            Rounding::NearestEven | Rounding::TowardZero => false,
        };
        let increment = match rounding {
            Rounding::NearestEven => rest + (kept & 1) > 2,
            _ => outward && rest != 0,
        };
        let above_denormals = (exponent - format.min_exponent()) as u128;
        let magnitude = (above_denormals << format.fraction_bits) + kept + u128::from(increment);

        if magnitude > format.largest().into() {
            let to_infinity = outward || rounding == Rounding::NearestEven;
            let magnitude = format.largest() + u64::from(to_infinity);
            return (sign | magnitude, Exceptions::OVERFLOW | Exceptions::INEXACT);
        }
        let tiny = magnitude < format.smallest_normal().into();
        let raised = Exceptions::INEXACT | Exceptions::UNDERFLOW.when(tiny);
        (sign | magnitude as u64, raised.when(rest != 0))
    }
}

/// Shifts right, and sets the lowest bit if a one was lost.
fn sticky_shift(value: u128, distance: u32) -> u128 {
    let shifted = value.unbounded_shr(distance);
    shifted | u128::from(shifted.unbounded_shl(distance) != value)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;
    use rustc_apfloat::ieee::{Double, Half, Single};
    use rustc_apfloat::{Float, FloatConvert, Round, Status};

    use super::*;

    const ROUNDINGS: [(Rounding, Round); 4] = [
        (Rounding::NearestEven, Round::NearestTiesToEven),
        (Rounding::Up, Round::TowardPositive),
        (Rounding::Down, Round::TowardNegative),
        (Rounding::TowardZero, Round::TowardZero),
    ];

    fn exact(value: impl FloatConvert<Double>) -> Exact {
        let double: Double = value.convert(&mut false).value;
        Exact::new(f64::from_bits(double.to_bits() as u64))
    }

    fn compare_fused_products<F: FloatConvert<Double>>(format: Format) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        for case in 0..20_000 {
            let mut bits = [(); 3]
                .map(|()| format.sign(random.random()) | random.random_range(0..=format.largest()));
            let [a, b, mut c] = bits.map(|it| F::from_bits(it.into()));
            // An addend near the product cancels its leading bits.
            if case % 2 == 0 && (a * b).value.is_finite() {
                c = -(a * b).value;
                bits[2] = c.to_bits() as u64;
            }
            let [x, y, z] = [a, b, c].map(exact);
            for (rounding, round) in ROUNDINGS {
                let (found, raised) = x.times(y).plus(z, rounding).round(format, rounding);
                let expected = a.mul_add_r(b, c, round);
                let is_inexact = raised.bits() & Exceptions::INEXACT.bits() != 0;
                assert_eq!(
                    (u128::from(found), is_inexact),
                    (
                        expected.value.to_bits(),
                        expected.status.contains(Status::INEXACT)
                    ),
                    "{bits:x?}, {rounding:?}"
                );
            }
        }
    }

    #[test]
    fn fused_products_round_as_rustc_apfloat_does() {
        compare_fused_products::<Half>(Format::F16);
        compare_fused_products::<Single>(Format::F32);
        compare_fused_products::<Double>(Format::F64);
    }
}
