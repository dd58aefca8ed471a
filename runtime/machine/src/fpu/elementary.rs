//! Elementary functions with no call and no branch in them, so that a loop over lanes is vectorised.
//!
//! They serve formats of at most 32 bits. Each is within a few last places of an `f64`, is exact
//! where its result is a whole number, and gives the same bits on every host.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E, TAU};

use super::Format;

/// Adding it leaves a number's nearest integer in the low bits of the sum.
pub(crate) const INTEGER_ANCHOR: f64 = (3u64 << 51) as f64;

const FRACTION_BITS: u32 = Format::F64.fraction_bits;

/// `1 / n!` for each `n` from zero.
const INVERSE_FACTORIALS: [f64; 18] = {
    let (mut terms, mut n) = ([1.0; 18], 1);
    while n < terms.len() {
        terms[n] = terms[n - 1] / n as f64;
        n += 1;
    }
    terms
};

/// The polynomial with `TERMS` coefficients, from the constant one up.
#[inline(always)]
fn polynomial<const TERMS: usize>(x: f64, coefficient: impl Fn(usize) -> f64) -> f64 {
    // The even and the odd powers are summed apart, so that neither waits for the other.
    let (square, mut sums) = (x * x, [0.0; 2]);
    for power in (0..TERMS).rev() {
        sums[power % 2] = match power + 2 < TERMS {
            true => f64::mul_add(sums[power % 2], square, coefficient(power)),
            false => coefficient(power),
        };
    }
    sums[1].mul_add(x, sums[0])
}

#[inline(always)]
pub(crate) fn exp2(x: f64) -> f64 {
    /// Beyond this power, every narrow format overflows or underflows.
    const REACH: f64 = 1000.0;
    let near = x.clamp(-REACH, REACH);
    let anchored = near + INTEGER_ANCHOR;
    let rest = (near - (anchored - INTEGER_ANCHOR)) * LN_2;
    let exponent = anchored.to_bits().wrapping_add(Format::F64.bias as u64);
    let scale = f64::from_bits(exponent << FRACTION_BITS);
    let finite = polynomial::<13>(rest, |n| INVERSE_FACTORIALS[n]) * scale;
    let limit = if x > 0.0 { x } else { 0.0 };
    if x.is_infinite() { limit } else { finite }
}

#[inline(always)]
pub(crate) fn log2(x: f64) -> f64 {
    // The mantissa is then within a factor of the root of two from one.
    let exponent = x
        .to_bits()
        .wrapping_sub(FRAC_1_SQRT_2.to_bits())
        .cast_signed()
        >> FRACTION_BITS;
    let mantissa = f64::from_bits(
        x.to_bits()
            .wrapping_sub(exponent.cast_unsigned() << FRACTION_BITS),
    );
    // Its natural logarithm is twice the inverse hyperbolic tangent of this.
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let series = polynomial::<10>(ratio * ratio, |n| 2.0 * LOG2_E / (2 * n + 1) as f64);
    let finite = f64::from(exponent as i32) + ratio * series;
    let beyond = if x > 0.0 { x } else { f64::NAN };
    let limit = if x == 0.0 { f64::NEG_INFINITY } else { beyond };
    if x > 0.0 && x < f64::INFINITY {
        finite
    } else {
        limit
    }
}

/// The sine of an angle in turns.
#[inline(always)]
pub(crate) fn sine_of_turns(turns: f64) -> f64 {
    let near = if turns == 0.0 {
        turns
    } else {
        turns - turns.round()
    };
    let folded = match near.abs() > 0.25 {
        true => 0.5f64.copysign(near) - near,
        false => near,
    };
    // Beyond an eighth of a turn, it is the cosine of what a quarter turn lacks.
    let is_steep = folded.abs() < 0.125;
    let angle = TAU
        * if is_steep {
            folded
        } else {
            0.25 - folded.abs()
        };
    let coefficient = |n: usize| match is_steep {
        true => INVERSE_FACTORIALS[2 * n + 1],
        false => INVERSE_FACTORIALS[2 * n],
    };
    let series = polynomial::<9>(-angle * angle, coefficient);
    if is_steep {
        angle * series
    } else {
        series.copysign(folded)
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[track_caller]
    fn assert_near(x: f64, found: f64, expected: f64, slack: f64) {
        let error = (found - expected).abs();
        let allowed = 8.0 * f64::EPSILON * expected.abs() + slack;
        assert!(error <= allowed, "at {x}: {found}, not {expected}");
    }

    #[test]
    fn they_agree_with_the_host() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..100_000 {
            let x = f64::from(random.random_range(-160f32..160.0));
            assert_near(x, exp2(x), x.exp2(), 0.0);
            let x = f64::from(f32::from_bits(random.random_range(1..f32::MAX.to_bits())));
            assert_near(x, log2(x), x.log2(), 0.0);
            let x = f64::from(random.random_range(0.5f32..2.0));
            assert_near(x, log2(x), x.log2(), 0.0);
            // The host's angle has been rounded.
            let x = f64::from(random.random_range(-1f32..1.0));
            assert_near(x, sine_of_turns(x), (TAU * x).sin(), 1e-15);
        }
    }

    #[test]
    fn whole_results_and_limits_are_exact() {
        for power in -149..128 {
            assert_eq!(exp2(power.into()), 2f64.powi(power));
            assert_eq!(log2(2f64.powi(power)), f64::from(power));
        }
        let quarters = [-0.75, -0.25, 0.0, 0.25, 0.5, 0.75, 1e30];
        assert_eq!(
            quarters.map(sine_of_turns),
            [1.0, -1.0, 0.0, 1.0, 0.0, -1.0, 0.0]
        );
        assert_eq!(
            [f64::INFINITY, -f64::INFINITY].map(exp2),
            [f64::INFINITY, 0.0]
        );
        assert_eq!([0.0, -0.0].map(log2), [f64::NEG_INFINITY; 2]);
        assert_eq!(log2(f64::INFINITY), f64::INFINITY);
        assert!(log2(-1.0).is_nan() && sine_of_turns(f64::INFINITY).is_nan());
    }
}
