//! Words of which only some bits are known.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

/// The bits that all of a set of words agree on. The default knows none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct KnownBits {
    ones: u32,
    /// It has no bit of `ones`.
    unknown: u32,
}

impl Default for KnownBits {
    fn default() -> Self {
        Self::new(0, u32::MAX)
    }
}

impl From<u32> for KnownBits {
    fn from(word: u32) -> Self {
        Self::new(word, 0)
    }
}

impl KnownBits {
    pub(super) fn new(word: u32, unknown: u32) -> Self {
        let ones = word & !unknown;
        Self { ones, unknown }
    }

    pub(crate) fn at_most(most: u32) -> Self {
        Self::new(0, u32::MAX.unbounded_shr(most.leading_zeros()))
    }

    pub(crate) fn least(self) -> u32 {
        self.ones
    }

    pub(crate) fn most(self) -> u32 {
        self.ones | self.unknown
    }

    pub(super) fn constant(self) -> Option<u32> {
        (self.unknown == 0).then_some(self.ones)
    }

    /// What is known of a word that is either of two.
    pub(super) fn join(self, other: Self) -> Self {
        let differences = self.ones ^ other.ones;
        Self::new(self.ones, self.unknown | other.unknown | differences)
    }

    /// A join that takes any news for the start of a count, and forgets all the bits above it too.
    pub(super) fn widen(self, later: Self) -> Self {
        let news = self.join(later).unknown & !self.unknown;
        Self::new(self.ones, self.unknown | news | news.wrapping_neg())
    }

    /// The result of an addition or a subtraction. A carry is unknown where its extremes differ.
    fn between(least: u32, most: u32, operands: [Self; 2]) -> Self {
        let carries = least ^ most;
        Self::new(least, carries | operands[0].unknown | operands[1].unknown)
    }

    fn shifted(self, count: Self, shift: fn(u32, u32) -> u32) -> Self {
        let shifted = |count| Self::new(shift(self.ones, count), shift(self.unknown, count));
        count.constant().map(shifted).unwrap_or_default()
    }
}

impl BitAnd for KnownBits {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        let ones = self.ones & other.ones;
        Self::new(ones, self.most() & other.most() & !ones)
    }
}

impl BitOr for KnownBits {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        let ones = self.ones | other.ones;
        Self::new(ones, (self.unknown | other.unknown) & !ones)
    }
}

impl BitXor for KnownBits {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self::new(self.ones ^ other.ones, self.unknown | other.unknown)
    }
}

impl Shl for KnownBits {
    type Output = Self;

    fn shl(self, count: Self) -> Self {
        self.shifted(count, u32::wrapping_shl)
    }
}

impl Shr for KnownBits {
    type Output = Self;

    fn shr(self, count: Self) -> Self {
        self.shifted(count, u32::wrapping_shr)
    }
}

impl Add for KnownBits {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let least = self.least().wrapping_add(other.least());
        let most = self.most().wrapping_add(other.most());
        Self::between(least, most, [self, other])
    }
}

impl Sub for KnownBits {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        let least = self.least().wrapping_sub(other.most());
        let most = self.most().wrapping_sub(other.least());
        Self::between(least, most, [self, other])
    }
}

impl Mul for KnownBits {
    type Output = Self;

    /// Long multiplication, in which an unknown bit may or may not add its row.
    fn mul(self, other: Self) -> Self {
        let mut product = Self::from(0);
        for bit in (0..u32::BITS).filter(|bit| self.most() >> bit & 1 == 1) {
            let with_row = product + (other << bit.into());
            product = match self.ones >> bit & 1 {
                1 => with_row,
                _ => with_row.join(product),
            };
        }
        product
    }
}
