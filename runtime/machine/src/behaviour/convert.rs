//! Conversions between integers and floats, and packing of two results in a word.

use super::integer::Integer;
use super::word::Word;
use crate::fpu::elementary::INTEGER_ANCHOR;
use crate::fpu::{F16, Float, Rounding};
use crate::plumbing::{Alu, Lane};

#[inline(always)]
pub(super) fn resize<From: Float, To: Float>(alu: &mut Alu, a: From) -> To {
    alu.fpu.convert(a)
}

#[inline(always)]
pub(super) fn widen_high_half(alu: &mut Alu, a: u32) -> f32 {
    resize(alu, F16::from_lane((a >> 16).into()))
}

/// It only moves the bits, so it flushes no denormal and quiets no NaN.
pub(super) fn widen_bf16(a: u16) -> f32 {
    f32::from_bits(u32::from(a) << 16)
}

#[inline(always)]
pub(super) fn from_integer<I: Integer, F: Float>(alu: &mut Alu, a: I) -> F {
    alu.fpu.round(a.exact() as i64 as f64)
}

pub(super) fn from_byte<const INDEX: usize>(a: u32) -> f32 {
    a.to_le_bytes()[INDEX].into()
}

pub(super) fn sixteenths(a: i32) -> f32 {
    a.low_bits(4) as f32 / 16.0
}

/// Drops the fraction and saturates, for an integer of at most 32 bits. NaN gives zero.
#[inline(always)]
fn truncate<I: Integer>(value: f64) -> I {
    // Unlike a cast, which saturates by itself, this is vectorised.
    let (least, most) = (I::min_value().exact() as f64, I::max_value().exact() as f64);
    let number = if value.is_nan() { 0.0 } else { value };
    I::from_lane((number.clamp(least, most).trunc() + INTEGER_ANCHOR).to_bits())
}

#[inline(always)]
pub(super) fn to_integer<F: Float, I: Integer>(alu: &mut Alu, a: F) -> I {
    truncate(alu.fpu.input(a).widen())
}

pub(super) fn floor_integer(alu: &mut Alu, a: f32) -> i32 {
    alu.fpu.input(a).floor() as i32
}

/// Ties go upwards.
pub(super) fn nearest_integer(alu: &mut Alu, a: f32) -> i32 {
    (alu.fpu.input(a).widen() + 0.5).floor() as i32
}

/// Maps one to the largest integer.
#[inline(always)]
pub(super) fn normalize<F: Float, I: Integer>(alu: &mut Alu, a: F) -> I {
    let unit = alu.fpu.input(a).widen().clamp(-1.0, 1.0);
    truncate((unit * I::max_value().exact() as f64).round_ties_even())
}

/// The manuals name no rounding. Reports from hardware agree on nearest even.
pub(super) fn insert_byte(alu: &mut Alu, a: f32, index: u32, word: u32) -> u32 {
    let mut bytes = word.to_le_bytes();
    bytes[index as usize % 4] = truncate(alu.fpu.input(a).widen().round_ties_even());
    u32::from_le_bytes(bytes)
}

#[inline(always)]
fn side_by_side<T: Lane>([low, high]: [T; 2]) -> u32 {
    (high.to_lane() << (8 * size_of::<T>()) | low.to_lane()) as u32
}

#[inline(always)]
fn pack_rounded<F: Float + Lane>(alu: &mut Alu, [a, b]: [f32; 2], rounding: Rounding) -> u32 {
    let mode = alu.fpu.mode().rounding(rounding);
    side_by_side::<F>(alu.fpu.under(
        mode,
        #[inline(always)]
        |fpu| [fpu.convert(a), fpu.convert(b)],
    ))
}

/// Rounds to nearest even, whatever the mode says.
#[inline(always)]
pub(super) fn pack<F: Float + Lane>(alu: &mut Alu, a: f32, b: f32) -> u32 {
    pack_rounded::<F>(alu, [a, b], Rounding::NearestEven)
}

#[inline(always)]
pub(super) fn pack_toward_zero(alu: &mut Alu, a: f32, b: f32) -> u32 {
    pack_rounded::<F16>(alu, [a, b], Rounding::TowardZero)
}

/// The mode flushes its sources, but it quiets no NaN.
#[inline(always)]
pub(super) fn pack_halves(alu: &mut Alu, a: F16, b: F16) -> u32 {
    side_by_side([alu.fpu.input(a), alu.fpu.input(b)])
}

pub(super) fn pack_integers<I: Integer>(alu: &mut Alu, a: f32, b: f32) -> u32 {
    side_by_side::<I>([a, b].map(|it| to_integer(alu, it)))
}

pub(super) fn pack_normalized<F: Float, I: Integer>(alu: &mut Alu, a: F, b: F) -> u32 {
    side_by_side::<I>([a, b].map(|it| normalize(alu, it)))
}

pub(super) fn pack_saturated<From: Integer, To: Integer>(a: From, b: From) -> u32 {
    side_by_side([a, b].map(|it| To::saturated(it.exact())))
}

pub(super) fn saturate_to_bytes(halves: u32) -> u32 {
    pack_saturated::<i16, u8>(halves as i16, (halves >> 16) as i16)
}

pub(super) fn shift_and_pack<To: Integer>(a: i32, b: i32, count: u32) -> u32 {
    pack_saturated::<i32, To>(a.wrapping_shr(count), b.wrapping_shr(count))
}

pub(super) fn saturate_to_nibbles<const SIGNED: bool>(bytes: u32) -> u16 {
    let nibbles = bytes.to_le_bytes().map(|byte| match SIGNED {
        true => byte.cast_signed().clamp(-8, 7).cast_unsigned() & 0xf,
        false => byte.min(0xf),
    });
    nibbles.iter().rfold(0, |all, &it| all << 4 | u16::from(it))
}
