//! What a behaviour may do with an integer, so that it also runs on unknown values.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use wavetrap_symbolic::{Bit, Term, U32};

/// A value with the operators of logic.
pub(crate) trait Logic:
    Copy + Not<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
}

impl<T> Logic for T where
    T: Copy + Not<Output = T> + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T>
{
}

/// A number that can be compared. A NaN is neither less than, equal to nor greater than anything.
pub(crate) trait Order: Copy {
    type Flag: Logic + From<bool>;

    fn is_equal(self, other: Self) -> Self::Flag;
    fn is_less(self, other: Self) -> Self::Flag;
    fn is_at_most(self, other: Self) -> Self::Flag;
}

/// A machine integer, or a term that stands for one. Its arithmetic wraps.
pub(crate) trait Word: Logic + Order {
    /// The `u32` that counts its bits.
    type Count: Word<Flag = Self::Flag>;

    const BITS: u32;
    const IS_SIGNED: bool;

    fn constant(bits: u64) -> Self;
    fn select(condition: Self::Flag, yes: Self, no: Self) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;

    /// Shifts by `count` modulo its width.
    fn shifted_left(self, count: Self::Count) -> Self;

    /// Shifts by `count` modulo its width, and keeps its sign if it has one.
    fn shifted_right(self, count: Self::Count) -> Self;

    fn is_negative(self) -> Self::Flag {
        self.is_less(Self::constant(0))
    }

    /// Its low `width` bits, extended as its type says.
    #[inline(always)]
    fn low_bits(self, width: Self::Count) -> Self {
        let [none, all] = [0, Self::BITS.into()].map(Self::Count::constant);
        let unused = Self::Count::select(width.is_less(all), all.minus(width), none);
        let kept = self.shifted_left(unused).shifted_right(unused);
        Self::select(width.is_equal(none), Self::constant(0), kept)
    }
}

macro_rules! ordered {
    ($($number:ty),*) => {$(
        impl Order for $number {
            type Flag = bool;

            fn is_equal(self, other: Self) -> bool {
                self == other
            }

            fn is_less(self, other: Self) -> bool {
                self < other
            }

            fn is_at_most(self, other: Self) -> bool {
                self <= other
            }
        }
    )*};
}
ordered!(u8, i8, u16, i16, u32, i32, u64, i64, f32, f64);

macro_rules! words {
    ($($integer:ty),*) => {$(
        impl Word for $integer {
            type Count = u32;

            const BITS: u32 = <$integer>::BITS;
            const IS_SIGNED: bool = <$integer>::MIN != 0;

            fn constant(bits: u64) -> Self {
                bits as Self
            }

            fn select(condition: bool, yes: Self, no: Self) -> Self {
                if condition { yes } else { no }
            }

            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }

            fn shifted_left(self, count: u32) -> Self {
                self.wrapping_shl(count)
            }

            fn shifted_right(self, count: u32) -> Self {
                self.wrapping_shr(count)
            }
        }
    )*};
}
words!(u8, i8, u16, i16, u32, i32, u64, i64);

impl<const N: usize, const SIGNED: bool> Order for Term<N, SIGNED> {
    type Flag = Bit;

    fn is_equal(self, other: Self) -> Bit {
        self.is_equal(other)
    }

    fn is_less(self, other: Self) -> Bit {
        self.is_less(other)
    }

    fn is_at_most(self, other: Self) -> Bit {
        !other.is_less(self)
    }
}

impl<const N: usize, const SIGNED: bool> Word for Term<N, SIGNED> {
    type Count = U32;

    const BITS: u32 = N as u32;
    const IS_SIGNED: bool = SIGNED;

    fn constant(bits: u64) -> Self {
        Self::constant(bits)
    }

    fn select(condition: Bit, yes: Self, no: Self) -> Self {
        Self::select(condition, yes, no)
    }

    fn plus(self, other: Self) -> Self {
        self.plus(other)
    }

    fn minus(self, other: Self) -> Self {
        self.minus(other)
    }

    fn times(self, other: Self) -> Self {
        self.times(other)
    }

    fn shifted_left(self, count: U32) -> Self {
        self.shifted_left(count)
    }

    fn shifted_right(self, count: U32) -> Self {
        self.shifted_right(count)
    }
}
