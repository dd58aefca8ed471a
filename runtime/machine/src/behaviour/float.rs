//! Floating-point arithmetic.

#![allow(clippy::redundant_closure, reason = "a closure can be forced inline")]

use super::integer::Integer;
use crate::fpu::elementary::{self, sine_of_turns};
use crate::fpu::{Bf16, Exceptions, F16, Float};
use crate::plumbing::Alu;

#[inline(always)]
pub(super) fn add<F: Float>(alu: &mut Alu, a: F, b: F) -> F {
    alu.fpu.add(a, b)
}

#[inline(always)]
pub(super) fn subtract<F: Float>(alu: &mut Alu, a: F, b: F) -> F {
    alu.fpu.add(a, b.neg())
}

#[inline(always)]
pub(super) fn multiply<F: Float>(alu: &mut Alu, a: F, b: F) -> F {
    alu.fpu.mul(a, b)
}

#[inline(always)]
pub(super) fn fma<F: Float>(alu: &mut Alu, a: F, b: F, c: F) -> F {
    alu.fpu.fma(a, b, c)
}

/// Rounds twice.
#[inline(always)]
pub(super) fn multiply_add<F: Float>(alu: &mut Alu, a: F, b: F, c: F) -> F {
    let product = alu.fpu.mul(a, b);
    alu.fpu.add(product, c)
}

#[inline(always)]
pub(super) fn fma_to_half(alu: &mut Alu, a: f32, b: f32, c: f32) -> F16 {
    let sum = fma(alu, a, b, c);
    alu.fpu.convert(sum)
}

#[inline(always)]
pub(super) fn multiply_add_to_half(alu: &mut Alu, a: f32, b: f32, c: f32) -> F16 {
    let sum = multiply_add(alu, a, b, c);
    alu.fpu.convert(sum)
}

#[inline(always)]
pub(super) fn add_pair<F: Float>(alu: &mut Alu, a: u32, b: u32) -> u32 {
    let half = |word: u32, shift: u32| F::from_raw((word >> shift & 0xffff).into());
    let [low, high] = [0, 16].map(|shift| add(alu, half(a, shift), half(b, shift)).raw() << shift);
    (high | low) as u32
}

/// In the legacy rules, zero times anything is zero.
#[inline(always)]
fn has_zero_factor(alu: &mut Alu, a: f32, b: f32) -> bool {
    alu.fpu.input(a).is_zero() || alu.fpu.input(b).is_zero()
}

#[inline(always)]
pub(super) fn multiply_legacy(alu: &mut Alu, a: f32, b: f32) -> f32 {
    if has_zero_factor(alu, a, b) {
        0.0
    } else {
        multiply(alu, a, b)
    }
}

#[inline(always)]
pub(super) fn multiply_add_legacy(alu: &mut Alu, a: f32, b: f32, c: f32) -> f32 {
    let product = multiply_legacy(alu, a, b);
    add(alu, product, c)
}

#[inline(always)]
pub(super) fn fma_legacy(alu: &mut Alu, a: f32, b: f32, c: f32) -> f32 {
    if has_zero_factor(alu, a, b) {
        let addend = alu.fpu.input(c);
        alu.fpu.output(addend)
    } else {
        fma(alu, a, b, c)
    }
}

#[inline(always)]
pub(super) fn min<F: Float>(alu: &mut Alu, a: F, b: F) -> F {
    alu.fpu.min(a, b)
}

#[inline(always)]
pub(super) fn max<F: Float>(alu: &mut Alu, a: F, b: F) -> F {
    alu.fpu.max(a, b)
}

#[inline(always)]
fn first_nan<F: Float>(a: F, b: F) -> Option<F> {
    let nan = if a.is_signalling() || !b.is_signalling() && a.is_nan() {
        a
    } else {
        b
    };
    nan.is_nan().then(|| nan.quieted())
}

/// Unlike [`min`], it passes any NaN on.
#[inline(always)]
pub(super) fn minimum<F: Float>(alu: &mut Alu, a: F, b: F) -> F {
    first_nan(a, b).unwrap_or(min(alu, a, b))
}

#[inline(always)]
pub(super) fn maximum<F: Float>(alu: &mut Alu, a: F, b: F) -> F {
    first_nan(a, b).unwrap_or(max(alu, a, b))
}

#[inline(always)]
pub(super) fn min3<F: Float>(alu: &mut Alu, a: F, b: F, c: F) -> F {
    let first = min(alu, a, b);
    min(alu, first, c)
}

#[inline(always)]
pub(super) fn max3<F: Float>(alu: &mut Alu, a: F, b: F, c: F) -> F {
    let first = max(alu, a, b);
    max(alu, first, c)
}

#[inline(always)]
pub(super) fn min_then_max<F: Float>(alu: &mut Alu, a: F, b: F, c: F) -> F {
    let first = min(alu, a, b);
    max(alu, first, c)
}

#[inline(always)]
pub(super) fn max_then_min<F: Float>(alu: &mut Alu, a: F, b: F, c: F) -> F {
    let first = max(alu, a, b);
    min(alu, first, c)
}

#[inline(always)]
pub(super) fn minimum3<F: Float>(alu: &mut Alu, a: F, b: F, c: F) -> F {
    let first = minimum(alu, a, b);
    minimum(alu, first, c)
}

#[inline(always)]
pub(super) fn maximum3<F: Float>(alu: &mut Alu, a: F, b: F, c: F) -> F {
    let first = maximum(alu, a, b);
    maximum(alu, first, c)
}

#[inline(always)]
pub(super) fn minimum_then_maximum<F: Float>(alu: &mut Alu, a: F, b: F, c: F) -> F {
    let first = minimum(alu, a, b);
    maximum(alu, first, c)
}

#[inline(always)]
pub(super) fn maximum_then_minimum<F: Float>(alu: &mut Alu, a: F, b: F, c: F) -> F {
    let first = maximum(alu, a, b);
    minimum(alu, first, c)
}

#[inline(always)]
pub(super) fn median<F: Float>(alu: &mut Alu, a: F, b: F, c: F) -> F {
    if a.is_nan() || b.is_nan() || c.is_nan() {
        return min3(alu, a, b, c);
    }
    let upper = max_then_min(alu, a, b, c);
    min_then_max(alu, a, b, upper)
}

#[inline(always)]
pub(super) fn scale<F: Float, I: Integer>(alu: &mut Alu, a: F, power: I) -> F {
    // Further than this, every format overflows or underflows.
    const FAR: i128 = 4096;
    alu.fpu.scale(a, power.exact().clamp(-FAR, FAR) as i32)
}

/// Applies a function in double precision, and rounds.
#[inline(always)]
fn in_double_precision<F: Float>(alu: &mut Alu, a: F, function: impl Fn(f64) -> f64) -> F {
    let a = alu.fpu.input(a);
    let result = function(a.widen());
    if a.is_nan() {
        return a.quieted();
    }
    if result.is_nan() {
        alu.fpu.raise(Exceptions::INVALID);
        return F::invalid();
    }
    alu.fpu
        .raise(Exceptions::DIVISION_BY_ZERO.when(a.is_zero() && result.is_infinite()));
    alu.fpu.round(result)
}

#[inline(always)]
pub(super) fn floor<F: Float>(alu: &mut Alu, a: F) -> F {
    in_double_precision(alu, a, f64::floor)
}

#[inline(always)]
pub(super) fn ceil<F: Float>(alu: &mut Alu, a: F) -> F {
    in_double_precision(alu, a, f64::ceil)
}

#[inline(always)]
pub(super) fn trunc<F: Float>(alu: &mut Alu, a: F) -> F {
    in_double_precision(alu, a, f64::trunc)
}

#[inline(always)]
pub(super) fn round_even<F: Float>(alu: &mut Alu, a: F) -> F {
    in_double_precision(alu, a, f64::round_ties_even)
}

#[inline(always)]
pub(super) fn exp2<F: Float>(alu: &mut Alu, a: F) -> F {
    in_double_precision(
        alu,
        a,
        #[inline(always)]
        |a| elementary::exp2(a),
    )
}

#[inline(always)]
pub(super) fn log2<F: Float>(alu: &mut Alu, a: F) -> F {
    in_double_precision(
        alu,
        a,
        #[inline(always)]
        |a| elementary::log2(a),
    )
}

#[inline(always)]
pub(super) fn sqrt<F: Float>(alu: &mut Alu, a: F) -> F {
    in_double_precision(alu, a, f64::sqrt)
}

#[inline(always)]
pub(super) fn reciprocal<F: Float>(alu: &mut Alu, a: F) -> F {
    in_double_precision(alu, a, f64::recip)
}

#[inline(always)]
pub(super) fn rsqrt<F: Float>(alu: &mut Alu, a: F) -> F {
    in_double_precision(alu, a, |a| a.sqrt().recip())
}

#[inline(always)]
pub(super) fn integer_reciprocal(alu: &mut Alu, a: f32) -> f32 {
    let a = a.flushed();
    alu.fpu
        .raise(Exceptions::INTEGER_DIVISION_BY_ZERO.when(a.is_zero()));
    a.recip().flushed()
}

/// Stays below one, even where rounding would reach it.
#[inline(always)]
pub(super) fn fraction<F: Float>(alu: &mut Alu, a: F) -> F {
    let below_one = F::from_raw(F::nearest(1.0).raw() - 1).widen();
    in_double_precision(alu, a, |a| (a - a.floor()).clamp(0.0, below_one))
}

#[inline(always)]
pub(super) fn sine<F: Float>(alu: &mut Alu, a: F) -> F {
    in_double_precision(
        alu,
        a,
        #[inline(always)]
        |turns| sine_of_turns(turns),
    )
}

#[inline(always)]
pub(super) fn cosine<F: Float>(alu: &mut Alu, a: F) -> F {
    in_double_precision(
        alu,
        a,
        #[inline(always)]
        |turns| sine_of_turns(0.25 - (turns - turns.round()).abs()),
    )
}

/// The power of two that leaves a [`mantissa`] from a half up to one.
#[inline(always)]
pub(super) fn exponent<F: Float>(alu: &mut Alu, a: F) -> i32 {
    let a = alu.fpu.input(a);
    if a.is_zero() || !a.is_finite() {
        0
    } else {
        a.leading_exponent() + 1
    }
}

#[inline(always)]
pub(super) fn mantissa<F: Float>(alu: &mut Alu, a: F) -> F {
    let power = exponent(alu, a);
    alu.fpu.scale(a, -power)
}

pub(super) fn tanh<F: Float>(alu: &mut Alu, a: F) -> F {
    in_double_precision(alu, a, f64::tanh)
}

#[inline(always)]
pub(super) fn fma_to_bf16(alu: &mut Alu, a: f32, b: f32, c: f32) -> Bf16 {
    let sum = fma(alu, a, b, c);
    alu.fpu.convert(sum)
}
