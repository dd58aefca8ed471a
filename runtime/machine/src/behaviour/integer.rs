//! Integer arithmetic.

use num_traits::{AsPrimitive, PrimInt};

use super::word::Word;
use crate::facts::uniform::LONGEST_ADDRESS_SHIFT;
use crate::plumbing::{Alu, Lane};

/// Results are worked out exactly and then cut down, which the optimiser turns into narrow arithmetic.
pub(super) trait Integer:
    Lane + Word<Flag = bool, Count = u32> + PrimInt + AsPrimitive<i128>
{
    const WIDTH: u32 = 8 * size_of::<Self>() as u32;

    fn exact(self) -> i128 {
        self.as_()
    }

    fn wrapped(exact: i128) -> Self {
        Self::from_lane(exact as u64)
    }

    fn saturated(exact: i128) -> Self {
        Self::wrapped(exact.clamp(Self::min_value().exact(), Self::max_value().exact()))
    }

    /// Saturated if the instruction clamps, and otherwise wrapped.
    fn fitted(alu: &Alu, exact: i128) -> Self {
        if alu.clamp {
            Self::saturated(exact)
        } else {
            Self::wrapped(exact)
        }
    }
}

impl<T: Lane + Word<Flag = bool, Count = u32> + PrimInt + AsPrimitive<i128>> Integer for T {}

#[inline(always)]
pub(super) fn add<T: Word>(alu: &mut Alu, a: T, b: T) -> T {
    let (sum, overflows) = match T::IS_SIGNED {
        true => add_with_overflow(a, b),
        false => (a.plus(b), (!b).is_less(a)),
    };
    T::select(overflows & alu.clamp.into(), limit(!a.is_negative()), sum)
}

/// The largest number or the least.
fn limit<T: Word>(is_largest: T::Flag) -> T {
    let least = T::constant(u64::from(T::IS_SIGNED) << (T::BITS - 1));
    T::select(is_largest, !least, least)
}

#[inline(always)]
pub(super) fn subtract<T: Word>(alu: &mut Alu, a: T, b: T) -> T {
    let (difference, overflows) = match T::IS_SIGNED {
        true => subtract_with_overflow(a, b),
        false => (a.minus(b), a.is_less(b)),
    };
    T::select(
        overflows & alu.clamp.into(),
        limit(b.is_negative()),
        difference,
    )
}

pub(super) fn subtract_from<T: Word>(a: T, b: T) -> T {
    b.minus(a)
}

#[inline(always)]
pub(super) fn add_carrying<T: Word>(alu: &mut Alu, a: T, b: T, carry: T::Flag) -> (T, T::Flag) {
    let sum = a
        .plus(b)
        .plus(T::select(carry, T::constant(1), T::constant(0)));
    let carry = sum.is_less(a) | (carry & sum.is_equal(a));
    (
        T::select(carry & alu.clamp.into(), T::constant(u64::MAX), sum),
        carry,
    )
}

#[inline(always)]
pub(super) fn subtract_borrowing<T: Word>(
    alu: &mut Alu,
    a: T,
    b: T,
    borrow: T::Flag,
) -> (T, T::Flag) {
    let difference = a
        .minus(b)
        .minus(T::select(borrow, T::constant(1), T::constant(0)));
    let borrow = a.is_less(b) | (borrow & a.is_equal(b));
    (
        T::select(borrow & alu.clamp.into(), T::constant(0), difference),
        borrow,
    )
}

#[inline(always)]
pub(super) fn add_with_carry_out<T: Word>(alu: &mut Alu, a: T, b: T) -> (T, T::Flag) {
    (add(alu, a, b), (!b).is_less(a))
}

#[inline(always)]
pub(super) fn subtract_with_borrow_out<T: Word>(alu: &mut Alu, a: T, b: T) -> (T, T::Flag) {
    (subtract(alu, a, b), a.is_less(b))
}

#[inline(always)]
pub(super) fn add_with_overflow<T: Word>(a: T, b: T) -> (T, T::Flag) {
    let sum = a.plus(b);
    (sum, ((sum ^ a) & (sum ^ b)).is_negative())
}

#[inline(always)]
pub(super) fn subtract_with_overflow<T: Word>(a: T, b: T) -> (T, T::Flag) {
    let difference = a.minus(b);
    (difference, ((a ^ b) & (a ^ difference)).is_negative())
}

pub(super) fn add3(a: u32, b: u32, c: u32) -> u32 {
    a.wrapping_add(b).wrapping_add(c)
}

pub(super) fn xor_then_add(a: u32, b: u32, c: u32) -> u32 {
    (a ^ b).wrapping_add(c)
}

pub(super) fn add_then_shift(a: u32, b: u32, count: u32) -> u32 {
    a.wrapping_add(b).wrapping_shl(count)
}

pub(super) fn shift_then_add<T: Integer>(a: T, count: u32, c: T) -> T {
    let count = match (T::WIDTH, count % 8) {
        // The 64-bit form is made for addresses, and has only their shifts.
        (64, short) if short > LONGEST_ADDRESS_SHIFT => 0,
        (64, short) => short,
        _ => count % T::WIDTH,
    };
    T::wrapped((a << count as usize).exact() + c.exact())
}

pub(super) fn scale_and_add<const SHIFT: u32>(a: u32, b: u32) -> (u32, bool) {
    let sum = (u64::from(a) << SHIFT) + u64::from(b);
    (sum as u32, sum >> 32 != 0)
}

pub(super) fn absolute(a: i32) -> i32 {
    a.wrapping_abs()
}

pub(super) fn absolute_difference(a: i32, b: i32) -> i32 {
    a.wrapping_sub(b).wrapping_abs()
}

pub(super) fn extend<T: Integer>(a: T) -> u32 {
    a.exact() as u32
}

pub(super) fn multiply<T: Word>(a: T, b: T) -> T {
    a.times(b)
}

pub(super) fn multiply_high<T: Integer>(a: T, b: T) -> u32 {
    (a.exact() as u64)
        .wrapping_mul(b.exact() as u64)
        .wrapping_shr(32) as u32
}

pub(super) fn multiply_24<T: Integer>(alu: &mut Alu, a: T, b: T) -> T {
    multiply_add_24(alu, a, b, T::zero())
}

pub(super) fn multiply_24_high<T: Integer>(a: T, b: T) -> u32 {
    multiply_high(a.low_bits(24), b.low_bits(24))
}

pub(super) fn multiply_add<T: Integer, Sum: Integer>(alu: &mut Alu, a: T, b: T, c: Sum) -> Sum {
    Sum::fitted(alu, a.exact() * b.exact() + c.exact())
}

pub(super) fn multiply_add_24<T: Integer>(alu: &mut Alu, a: T, b: T, c: T) -> T {
    multiply_add(alu, a.low_bits(24), b.low_bits(24), c)
}

/// The flag is bit 64 of the sum.
pub(super) fn multiply_add_wide<T: Integer, Sum: Integer>(
    alu: &mut Alu,
    a: T,
    b: T,
    c: Sum,
) -> (Sum, bool) {
    let product = Sum::wrapped(a.exact() * b.exact());
    let sum = Sum::wrapped(product.exact() + c.exact());
    let is_signed = Sum::min_value() < Sum::zero();
    let flag = if is_signed {
        product.exact() + c.exact() < 0
    } else {
        sum < c
    };
    (multiply_add(alu, a, b, c), flag)
}

pub(super) fn min<T: Word>(a: T, b: T) -> T {
    T::select(a.is_less(b), a, b)
}

pub(super) fn max<T: Word>(a: T, b: T) -> T {
    T::select(a.is_less(b), b, a)
}

pub(super) fn pick_less<T: Word>(a: T, b: T) -> (T, T::Flag) {
    (min(a, b), a.is_less(b))
}

pub(super) fn pick_greater<T: Word>(a: T, b: T) -> (T, T::Flag) {
    (max(a, b), !a.is_less(b))
}

pub(super) fn min3<T: Integer>(a: T, b: T, c: T) -> T {
    a.min(b).min(c)
}

pub(super) fn max3<T: Integer>(a: T, b: T, c: T) -> T {
    a.max(b).max(c)
}

pub(super) fn median<T: Integer>(a: T, b: T, c: T) -> T {
    a.min(b).max(a.max(b).min(c))
}

pub(super) fn min_then_max<T: Integer>(a: T, b: T, c: T) -> T {
    a.min(b).max(c)
}

pub(super) fn max_then_min<T: Integer>(a: T, b: T, c: T) -> T {
    a.max(b).min(c)
}

pub(super) fn increment<T: Integer>(old: T, limit: T) -> T {
    if old >= limit {
        T::zero()
    } else {
        old + T::one()
    }
}

pub(super) fn decrement<T: Integer>(old: T, limit: T) -> T {
    if old.is_zero() || old > limit {
        limit
    } else {
        old - T::one()
    }
}

pub(super) fn subtract_if_enough(old: u32, amount: u32) -> u32 {
    old.checked_sub(amount).unwrap_or(old)
}

pub(super) fn subtract_to_zero(old: u32, amount: u32) -> u32 {
    old.saturating_sub(amount)
}

pub(super) fn subtract_or_add(old: u32, amount: u32, refill: u32) -> u32 {
    old.checked_sub(amount).unwrap_or(old.wrapping_add(refill))
}

/// The sum saturates whatever `clamp` says, and `clamp` makes a negative result zero.
fn add_then<T: Integer>(alu: &Alu, a: T, b: T, choose: impl Fn(T) -> T) -> T {
    let mut saturating = *alu;
    saturating.clamp = true;
    let chosen = choose(T::fitted(&saturating, a.exact() + b.exact()));
    if alu.clamp {
        chosen.max(T::zero())
    } else {
        chosen
    }
}

pub(super) fn add_then_max<T: Integer>(alu: &mut Alu, a: T, b: T, c: T) -> T {
    add_then(alu, a, b, |sum| sum.max(c))
}

pub(super) fn add_then_min<T: Integer>(alu: &mut Alu, a: T, b: T, c: T) -> T {
    add_then(alu, a, b, |sum| sum.min(c))
}
