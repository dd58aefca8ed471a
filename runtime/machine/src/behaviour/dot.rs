//! Sums over the elements that are packed in a word.

use super::integer::Integer;
use super::small::Element;
use crate::fpu::{Denormals, Float, FloatMode, Rounding};
use crate::plumbing::Alu;

#[inline(always)]
fn element<const WIDTH: u32>(word: impl Integer, index: u32) -> i64 {
    (word >> (WIDTH * index) as usize).low_bits(WIDTH).exact() as i64
}

/// The elements of `WIDTH` bits, from the lowest.
fn elements<const WIDTH: u32, T: Integer>(word: T) -> impl Iterator<Item = i64> {
    (0..32 / WIDTH).map(move |index| element::<WIDTH>(word, index))
}

#[inline(always)]
fn products<const WIDTH: u32>(a: impl Integer, b: impl Integer) -> i128 {
    let mut sum = 0;
    for index in 0..32 / WIDTH {
        sum += element::<WIDTH>(a, index) * element::<WIDTH>(b, index);
    }
    sum.into()
}

#[inline(always)]
pub(super) fn integers<const WIDTH: u32, T: Integer>(alu: &mut Alu, a: T, b: T, c: T) -> T {
    T::fitted(alu, products::<WIDTH>(a, b) + c.exact())
}

#[inline(always)]
pub(super) fn mixed_signs<const WIDTH: u32>(alu: &mut Alu, a: u32, b: u32, c: i32) -> i32 {
    let sum = match alu.signed.0 {
        [false, false] => products::<WIDTH>(a, b),
        [false, true] => products::<WIDTH>(a, b.cast_signed()),
        [true, false] => products::<WIDTH>(a.cast_signed(), b),
        [true, true] => products::<WIDTH>(a.cast_signed(), b.cast_signed()),
    };
    i32::fitted(alu, sum + c.exact())
}

/// The mode of a float dot product, which ignores the wave's rounding and denormal settings.
#[inline(always)]
fn dot_mode(alu: &Alu) -> FloatMode {
    let denormals = if alu.flushes {
        Denormals::FLUSH
    } else {
        Denormals::KEEP
    };
    alu.fpu
        .mode()
        .rounding(Rounding::NearestEven)
        .denormals(denormals)
}

#[inline(always)]
pub(super) fn floats<F: Float, Sum: Float>(alu: &mut Alu, a: u32, b: u32, c: Sum) -> Sum {
    alu.fpu.under(
        dot_mode(alu),
        #[inline(always)]
        |fpu| {
            let mut sum = fpu.input(c).widen();
            for shift in [0, 16] {
                let half = |word: u32| F::from_raw((word >> shift).into());
                sum += fpu.input(half(a)).widen() * fpu.input(half(b)).widen();
            }
            fpu.round(sum)
        },
    )
}

/// Rounds to nearest even, and raises nothing.
pub(super) fn small_floats<A: Element, B: Element>(alu: &mut Alu, a: u32, b: u32, c: f32) -> f32 {
    let (first, second) = (A::format(alu.unsigned_zero), B::format(alu.unsigned_zero));
    let pairs = elements::<8, _>(a).zip(elements::<8, _>(b));
    let products = pairs.map(|(a, b)| first.decode(a as u64) * second.decode(b as u64));
    f32::nearest(products.sum::<f64>() + c.widen())
}

/// The low bit of each byte of `rounding` says whether a half goes up.
pub(super) fn average_bytes(a: u32, b: u32, rounding: u32) -> u32 {
    let [a, b, rounding] = [a, b, rounding].map(|word| word.to_le_bytes().map(u16::from));
    u32::from_le_bytes(std::array::from_fn(|at| {
        ((a[at] + b[at] + (rounding[at] & 1)) / 2) as u8
    }))
}

/// The sum of absolute differences. `masked` leaves out the elements where `reference` is zero.
#[inline(always)]
pub(super) fn distance<const WIDTH: u32>(a: u32, reference: u32, masked: bool) -> i128 {
    let pairs = elements::<WIDTH, _>(a).zip(elements::<WIDTH, _>(reference));
    let counted = pairs.filter(|&(_, reference)| !masked || reference != 0);
    counted.map(|(a, b)| a.abs_diff(b)).sum::<u64>().into()
}

pub(super) fn differences<const WIDTH: u32>(alu: &mut Alu, a: u32, b: u32, c: u32) -> u32 {
    u32::fitted(alu, distance::<WIDTH>(a, b, false) + c.exact())
}

pub(super) fn differences_high(alu: &mut Alu, a: u32, b: u32, c: u32) -> u32 {
    u32::fitted(alu, (distance::<8>(a, b, false) << 16) + c.exact())
}

pub(super) fn masked_differences(alu: &mut Alu, a: u32, b: u32, c: u32) -> u32 {
    u32::fitted(alu, distance::<8>(a, b, true) + c.exact())
}

/// Compares `reference` with the four bytes at each of four offsets, into four 16-bit sums.
pub(super) fn four_differences<const MASKED: bool>(
    alu: &mut Alu,
    a: u64,
    reference: u32,
    sums: u64,
) -> u64 {
    let sum = |at: u32| {
        let distance = distance::<8>((a >> (8 * at)) as u32, reference, MASKED);
        u16::fitted(alu, distance + ((sums >> (16 * at)) as u16).exact())
    };
    (0..4).map(|at| u64::from(sum(at)) << (16 * at)).sum()
}
