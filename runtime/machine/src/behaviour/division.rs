//! The steps around a Newton-Raphson division, and range reduction.

use crate::fpu::{Exceptions, Float};
use crate::plumbing::Alu;

/// The power of two by which operands are moved away from the ends of the range.
const fn shift<F: Float>() -> i32 {
    if F::SINGLE { 64 } else { 128 }
}

/// Scales `value`, which is one of the other two, so that no later step meets a subnormal number.
/// The flag says that only one of them is scaled, so that the quotient must be scaled back.
#[inline(always)]
pub(super) fn scale<F: Float>(alu: &mut Alu, value: F, denominator: F, numerator: F) -> (F, bool) {
    let (denominator, numerator) = (alu.fpu.input(denominator), alu.fpu.input(numerator));
    // Unlike the manuals' pseudocode, hardware sets the flag for zeros, and judges by exponents.
    if numerator.is_zero() || denominator.is_zero() {
        return (F::invalid(), true);
    }
    let smallest_normal = F::from_raw(F::FORMAT.smallest_normal()).widen();
    let tiny_reciprocal =
        denominator.is_finite() && denominator.widen().abs() > smallest_normal.recip();
    let far = 3 * (F::FORMAT.bias + 1) / 4;
    let distance = numerator.exponent_field() - denominator.exponent_field();
    let (huge_quotient, tiny_quotient) = (distance >= far, distance <= -far);
    let tiny_numerator = numerator.exponent_field() <= if F::SINGLE { 23 } else { 53 };
    let only = |chosen: F| i32::from(value.raw() == chosen.raw());
    let (direction, is_uneven) = match (tiny_reciprocal, tiny_quotient) {
        _ if huge_quotient => (only(denominator), true),
        _ if denominator.is_denormal() => (1, false),
        (true, true) => (-only(denominator), true),
        (true, false) => (-1, false),
        (false, true) => (only(numerator), true),
        (false, false) => (tiny_numerator.into(), false),
    };
    (alu.fpu.scale(value, direction * shift::<F>()), is_uneven)
}

/// The last step, which undoes an uneven [`scale`]. `quotient` shows which way that went.
#[inline(always)]
pub(super) fn fma_and_rescale<F: Float>(
    alu: &mut Alu,
    a: F,
    b: F,
    quotient: F,
    is_uneven: bool,
) -> F {
    let mode = alu.fpu.mode();
    let mut inputs_kept = mode;
    inputs_kept.denormals_single.keep_inputs = true;
    inputs_kept.denormals_wide.keep_inputs = true;
    let power = if quotient.exponent_field() > F::FORMAT.bias {
        shift::<F>()
    } else {
        -shift::<F>()
    };
    alu.fpu.under(
        inputs_kept,
        #[inline(always)]
        |fpu| match is_uneven {
            true => fpu.scaled_fma([a, b, quotient], power),
            false => fpu.fma(a, b, quotient),
        },
    )
}

/// Gives the quotient its sign, and handles the cases that the iteration cannot.
#[inline(always)]
pub(super) fn fix_up<F: Float>(alu: &mut Alu, quotient: F, denominator: F, numerator: F) -> F {
    let (denominator, numerator) = (alu.fpu.input(denominator), alu.fpu.input(numerator));
    let negative = denominator.is_negative() != numerator.is_negative();
    let underflow = -F::FORMAT.bias - F::FORMAT.fraction_bits as i32;
    if numerator.is_nan() {
        numerator.quieted()
    } else if denominator.is_nan() {
        denominator.quieted()
    } else if numerator.magnitude() == denominator.magnitude()
        && (numerator.is_zero() || numerator.is_infinite())
    {
        alu.fpu.raise(Exceptions::INVALID);
        F::invalid()
    } else if denominator.is_zero() || numerator.is_infinite() {
        alu.fpu
            .raise(Exceptions::DIVISION_BY_ZERO.when(numerator.is_finite()));
        F::infinity(negative)
    } else if denominator.is_infinite() || numerator.is_zero() {
        F::zero(negative)
    } else if numerator.exponent_field() - denominator.exponent_field() < underflow {
        alu.fpu.raise(Exceptions::UNDERFLOW | Exceptions::INEXACT);
        F::zero(negative)
    } else if !quotient.is_finite() {
        alu.fpu.raise(Exceptions::OVERFLOW | Exceptions::INEXACT);
        F::infinity(negative)
    } else {
        quotient.with_sign(negative)
    }
}

/// The fraction of 2/π.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9_836e_4e44_1529,
    0xfc27_57d1_f534_ddc0,
    0xdb62_9599_3c43_9041,
    0xfe51_63ab_debb_c561,
    0xb724_6e3a_424d_d2e0,
    0x0649_2eea_09d1_921c,
    0xfe1d_eb1c_b129_a73e,
    0xe882_35f5_2ebb_4484,
    0xe99c_7026_b45f_7e41,
    0x3991_d639_8353_39f4,
    0x9c84_5f8b_bdf9_283b,
    0x1ff8_97ff_de05_980f,
    0xef2f_118b_5a0a_6d1f,
    0x6d36_7ecf_27cb_09b7,
    0x4f46_3f66_9e5f_ea2d,
    0x7527_bac7_ebe5_f17b,
    0x3d07_39f7_8a52_92ea,
    0x6bfb_5fb1_1f8d_5d08,
    0x5603_3046_fc7b_6bab,
];

/// One 53-bit segment of 2/π, counted from the first bits that matter to `angle`.
pub(super) fn two_over_pi(alu: &mut Alu, angle: f64, segment: u32) -> f64 {
    let exponent = angle.exponent_field();
    let skipped = 53 * (segment % 32) as i32 + (exponent - 1077).max(0);
    let word = |index| {
        u128::from(
            TWO_OVER_PI
                .get(skipped as usize / 64 + index)
                .copied()
                .unwrap_or(0),
        )
    };
    let bits = (word(0) << 64 | word(1)) << (skipped % 64) >> (128 - 53);
    let headroom = if exponent >= 1968 { 128 } else { 0 };
    alu.fpu.scale(bits as f64, headroom - 53 - skipped)
}
