//! Comparisons. A NaN is neither less than, equal to nor greater than anything.

use super::word::{Logic, Order, Word};
use crate::fpu::{Exceptions, F16, Float};
use crate::plumbing::Alu;

pub(super) trait Comparable: Copy {
    type Flag: Logic;
    type Key: Order<Flag = Self::Flag>;

    fn key(self, alu: &mut Alu) -> Self::Key;
}

impl<T: Word> Comparable for T {
    type Flag = T::Flag;
    type Key = Self;

    fn key(self, _: &mut Alu) -> Self {
        self
    }
}

macro_rules! comparable {
    ($($type:ty),* => $key:ty, |$value:ident, $alu:pat_param| $body:expr) => {$(
        impl Comparable for $type {
            type Flag = bool;
            type Key = $key;

            #[inline(always)]
            fn key(self, $alu: &mut Alu) -> $key {
                let $value = self;
                $body
            }
        }
    )*};
}

comparable!(f32, f64 => Self, |value, alu| compared(alu, value));
comparable!(F16 => f64, |value, alu| compared(alu, value).widen());

/// With `clamp` a comparison signals: a quiet NaN is invalid too.
#[inline(always)]
fn compared<F: Float>(alu: &mut Alu, value: F) -> F {
    alu.fpu
        .raise(Exceptions::INVALID.when(alu.clamp && value.is_nan()));
    alu.fpu.input(value)
}

pub(super) fn never() -> bool {
    false
}

pub(super) fn always() -> bool {
    true
}

#[inline(always)]
pub(super) fn equal<T: Comparable>(alu: &mut Alu, a: T, b: T) -> T::Flag {
    a.key(alu).is_equal(b.key(alu))
}

#[inline(always)]
pub(super) fn less<T: Comparable>(alu: &mut Alu, a: T, b: T) -> T::Flag {
    a.key(alu).is_less(b.key(alu))
}

#[inline(always)]
pub(super) fn at_most<T: Comparable>(alu: &mut Alu, a: T, b: T) -> T::Flag {
    a.key(alu).is_at_most(b.key(alu))
}

#[inline(always)]
pub(super) fn greater<T: Comparable>(alu: &mut Alu, a: T, b: T) -> T::Flag {
    less(alu, b, a)
}

#[inline(always)]
pub(super) fn at_least<T: Comparable>(alu: &mut Alu, a: T, b: T) -> T::Flag {
    at_most(alu, b, a)
}

#[inline(always)]
pub(super) fn less_or_greater<T: Comparable>(alu: &mut Alu, a: T, b: T) -> T::Flag {
    less(alu, a, b) | less(alu, b, a)
}

#[inline(always)]
pub(super) fn ordered<T: Comparable>(alu: &mut Alu, a: T, b: T) -> T::Flag {
    less(alu, a, b) | at_most(alu, b, a)
}

#[inline(always)]
pub(super) fn unordered<T: Comparable>(alu: &mut Alu, a: T, b: T) -> T::Flag {
    !ordered(alu, a, b)
}

#[inline(always)]
pub(super) fn not_equal<T: Comparable>(alu: &mut Alu, a: T, b: T) -> T::Flag {
    !equal(alu, a, b)
}

#[inline(always)]
pub(super) fn not_less<T: Comparable>(alu: &mut Alu, a: T, b: T) -> T::Flag {
    !less(alu, a, b)
}

#[inline(always)]
pub(super) fn not_at_most<T: Comparable>(alu: &mut Alu, a: T, b: T) -> T::Flag {
    !at_most(alu, a, b)
}

#[inline(always)]
pub(super) fn not_greater<T: Comparable>(alu: &mut Alu, a: T, b: T) -> T::Flag {
    !greater(alu, a, b)
}

#[inline(always)]
pub(super) fn not_at_least<T: Comparable>(alu: &mut Alu, a: T, b: T) -> T::Flag {
    !at_least(alu, a, b)
}

#[inline(always)]
pub(super) fn not_less_or_greater<T: Comparable>(alu: &mut Alu, a: T, b: T) -> T::Flag {
    !less_or_greater(alu, a, b)
}

pub(super) fn swap_if_equal<T: Comparable<Flag = bool>>(
    alu: &mut Alu,
    old: T,
    new: T,
    expected: T,
) -> T {
    if equal(alu, old, expected) { new } else { old }
}

/// Whether `mask` has the bit of the value's class. They run from the NaNs, then from minus to plus infinity.
#[inline(always)]
pub(super) fn class<F: Float>(value: F, mask: u32) -> bool {
    let from_zero = match value {
        _ if value.is_zero() => 0,
        _ if value.is_denormal() => 1,
        _ if value.is_finite() => 2,
        _ => 3,
    };
    let bit = match value {
        _ if value.is_nan() => u32::from(!value.is_signalling()),
        _ if value.is_negative() => 5 - from_zero,
        _ => 6 + from_zero,
    };
    mask >> bit & 1 == 1
}
