//! The floats of eight bits and fewer.

use crate::fpu::F16;
use crate::fpu::{Float, Format};
use crate::plumbing::Alu;

/// A float format that registers hold packed.
pub(super) trait Element {
    /// `unsigned_zero` says whether floats of eight bits have their earlier form.
    fn format(unsigned_zero: bool) -> Format;
}

impl<F: Float> Element for F {
    fn format(_: bool) -> Format {
        F::FORMAT
    }
}

macro_rules! small_floats {
    ($($name:ident: $format:ident),*) => {$(
        pub(super) enum $name {}

        impl Element for $name {
            fn format(unsigned_zero: bool) -> Format {
                if unsigned_zero { Format::$format.with_unsigned_zero() } else { Format::$format }
            }
        }
    )*};
}

small_floats!(Fp8: FP8, Bf8: BF8, Fp6: FP6, Bf6: BF6, Fp4: FP4);

#[inline(always)]
pub(super) fn widen<E: Element>(alu: &mut Alu, byte: u8) -> f32 {
    f32::nearest(E::format(alu.unsigned_zero).decode(byte.into()))
}

#[inline(always)]
pub(super) fn widen_pair<E: Element>(alu: &mut Alu, bytes: u16) -> u64 {
    let [low, high] = bytes.to_le_bytes().map(|byte| widen::<E>(alu, byte).raw());
    high << 32 | low
}

pub(super) fn widen_to_half<E: Element>(alu: &mut Alu, byte: u8) -> F16 {
    F16::nearest(widen::<E>(alu, byte).into())
}

pub(super) fn widen_pair_to_halves<E: Element>(alu: &mut Alu, bytes: u16) -> u32 {
    let [low, high] = bytes
        .to_le_bytes()
        .map(|byte| widen_to_half::<E>(alu, byte).raw());
    (high << 16 | low) as u32
}
