//! Integers whose bits are gates.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::circuit::{Bit, none_of};

/// An integer of `N` bits, from the lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term<const N: usize, const SIGNED: bool>(pub [Bit; N]);

/// The term of one register.
pub type U32 = Term<32, false>;

/// The term of a pair of registers.
pub type U64 = Term<64, false>;

impl<const N: usize, const SIGNED: bool> Term<N, SIGNED> {
    /// The low bits of `value`.
    pub fn constant(value: u64) -> Self {
        Self(from_fn(|bit| (value >> bit & 1 == 1).into()))
    }

    /// Its value, if that depends on no input.
    pub fn value(&self) -> Option<u64> {
        let mut bits = self.0.iter().rev();
        bits.try_fold(0, |value, bit| {
            Some(value << 1 | u64::from(bit.constant()?))
        })
    }

    /// The mask of the bits that depend on an input.
    pub fn unknown_bits(&self) -> u64 {
        let bits = self.0.iter().rev();
        bits.fold(0, |mask, bit| {
            mask << 1 | u64::from(bit.constant().is_none())
        })
    }

    /// Its low bits, or all of them and then zeros.
    pub fn resized<const M: usize, const OTHER: bool>(&self) -> Term<M, OTHER> {
        Term(from_fn(|bit| *self.0.get(bit).unwrap_or(&Bit::FALSE)))
    }

    /// Its bits, with those of `mask` taken from `other`.
    #[must_use]
    pub fn replaced(self, mask: u64, other: Self) -> Self {
        Self(from_fn(|bit| {
            [&self, &other][(mask >> bit & 1) as usize].0[bit]
        }))
    }

    /// `yes` where `condition` holds, and otherwise `no`.
    pub fn select(condition: Bit, yes: Self, no: Self) -> Self {
        yes.zip(no, |yes, no| condition.select(yes, no))
    }

    /// The sum, which wraps.
    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        self.add_carrying(other, Bit::FALSE).0
    }

    /// The difference, which wraps.
    #[must_use]
    pub fn minus(self, other: Self) -> Self {
        self.add_carrying(!other, Bit::TRUE).0
    }

    /// The low bits of the product.
    #[must_use]
    pub fn times(self, other: Self) -> Self {
        let (factor, bits) = match self.value() {
            Some(_) => (other, self.0),
            None => (self, other.0),
        };
        let zero = Self::constant(0);
        let rows = (0..N).map(|at| Self::select(bits[at], factor.left_by(at), zero));
        rows.fold(zero, Self::plus)
    }

    /// Shifts left by `count` modulo its width.
    #[must_use]
    pub fn shifted_left(self, count: U32) -> Self {
        self.shifted(count, Self::left_by)
    }

    /// Shifts right by `count` modulo its width, and keeps its sign if it has one.
    #[must_use]
    pub fn shifted_right(self, count: U32) -> Self {
        self.shifted(count, Self::right_by)
    }

    /// Shifts left by a known count.
    #[must_use]
    pub fn left_by(self, count: usize) -> Self {
        Self(from_fn(|bit| {
            bit.checked_sub(count).map_or(Bit::FALSE, |it| self.0[it])
        }))
    }

    /// Shifts right by a known count, and keeps its sign if it has one.
    #[must_use]
    pub fn right_by(self, count: usize) -> Self {
        let fill = self.0[N - 1] & SIGNED.into();
        Self(from_fn(|bit| *self.0.get(bit + count).unwrap_or(&fill)))
    }

    /// Whether the two are equal.
    pub fn is_equal(self, other: Self) -> Bit {
        (self ^ other).is_zero()
    }

    /// Whether no bit is set.
    pub fn is_zero(self) -> Bit {
        none_of(&self.0)
    }

    /// Whether it is less than `other`.
    pub fn is_less(self, other: Self) -> Bit {
        let signs = Self::constant(u64::from(SIGNED) << (N - 1));
        !(self ^ signs).add_carrying(!(other ^ signs), Bit::TRUE).1
    }

    fn add_carrying(self, other: Self, mut carry: Bit) -> (Self, Bit) {
        let sum = from_fn(|bit| {
            let (one, other) = (self.0[bit], other.0[bit]);
            let sum = one ^ other ^ carry;
            carry = match other.constant() {
                Some(true) => one | carry,
                Some(false) => one & carry,
                None => one & other | (one ^ other) & carry,
            };
            sum
        });
        (Self(sum), carry)
    }

    fn shifted(self, count: U32, by: fn(Self, usize) -> Self) -> Self {
        let stages = 0..N.ilog2() as usize;
        stages.fold(self, |term, stage| {
            Self::select(count.0[stage], by(term, 1 << stage), term)
        })
    }

    fn zip(self, other: Self, gate: impl Fn(Bit, Bit) -> Bit) -> Self {
        Self(from_fn(|bit| gate(self.0[bit], other.0[bit])))
    }
}

impl U64 {
    /// The pair of a low and a high word.
    pub fn from_words(words: [U32; 2]) -> Self {
        Self(from_fn(|bit| words[bit / 32].0[bit % 32]))
    }

    /// Its low and its high word.
    pub fn words(self) -> [U32; 2] {
        [self.resized(), self.right_by(32).resized()]
    }
}

impl<const N: usize, const SIGNED: bool> Not for Term<N, SIGNED> {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(Bit::not))
    }
}

macro_rules! bitwise {
    ($($operator:ident::$method:ident),*) => {$(
        impl<const N: usize, const SIGNED: bool> $operator for Term<N, SIGNED> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.zip(other, Bit::$method)
            }
        }
    )*};
}
bitwise!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);
