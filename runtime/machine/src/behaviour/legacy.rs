//! Float arithmetic that only gfx6 and gfx7 have.

use super::{compare, float};
use crate::fpu::Float;
use crate::plumbing::Alu;

/// The second source unless the first is less, and so wherever either is a NaN.
pub(super) fn min(alu: &mut Alu, a: f32, b: f32) -> f32 {
    if compare::less(alu, a, b) { a } else { b }
}

/// The second source unless the first is at least as great.
pub(super) fn max(alu: &mut Alu, a: f32, b: f32) -> f32 {
    if compare::at_least(alu, a, b) { a } else { b }
}

/// The largest finite number in place of an infinity.
fn clamped<F: Float>(value: F) -> F {
    F::from_raw(value.raw() - u64::from(value.widen().is_infinite()))
}

/// A zero in place of an infinity.
fn zeroed(value: f32) -> f32 {
    if value.is_infinite() {
        0f32.copysign(value)
    } else {
        value
    }
}

pub(super) fn log2_clamped(alu: &mut Alu, a: f32) -> f32 {
    clamped(float::log2(alu, a))
}

pub(super) fn reciprocal_clamped<F: Float>(alu: &mut Alu, a: F) -> F {
    clamped(float::reciprocal(alu, a))
}

pub(super) fn rsqrt_clamped<F: Float>(alu: &mut Alu, a: F) -> F {
    clamped(float::rsqrt(alu, a))
}

pub(super) fn reciprocal_zeroed(alu: &mut Alu, a: f32) -> f32 {
    zeroed(float::reciprocal(alu, a))
}

pub(super) fn rsqrt_zeroed(alu: &mut Alu, a: f32) -> f32 {
    zeroed(float::rsqrt(alu, a))
}
