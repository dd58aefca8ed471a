//! A circuit of AND and XOR gates, in which equal gates are one.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// An unknown word. Its number is the caller's choice, below 2³¹.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Input(pub u32);

/// The output of a gate, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bit(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Gate {
    False,
    /// One bit of an input.
    Input(Input, u8),
    And(Bit, Bit),
    Xor(Bit, Bit),
}

/// Each gate, with a hash of its structure.
type Gates = IndexMap<Gate, u64, FxBuildHasher>;

thread_local! {
    static GATES: RefCell<Gates> = RefCell::new(Gates::from_iter([(Gate::False, 0)]));
    static ZERO_TESTS: RefCell<FxHashMap<Box<[Bit]>, Bit>> = RefCell::default();
}

pub(crate) fn size() -> usize {
    GATES.with_borrow(Gates::len)
}

pub(crate) fn clear() {
    GATES.with_borrow_mut(|gates| gates.truncate(1));
    ZERO_TESTS.take();
}

/// Whether none of `bits` is set. Loops test the same words again and again, so it remembers them.
pub(crate) fn none_of(bits: &[Bit]) -> Bit {
    if bits.contains(&Bit::TRUE) {
        return Bit::FALSE;
    }
    ZERO_TESTS.with_borrow_mut(|known| {
        known.get(bits).copied().unwrap_or_else(|| {
            let result = bits.iter().fold(Bit::TRUE, |all, &bit| all & !bit);
            known.insert(bits.into(), result);
            result
        })
    })
}

impl Bit {
    /// The constant 0.
    pub const FALSE: Self = Self(0);

    /// The constant 1.
    pub const TRUE: Self = Self(1);

    /// One bit of an input.
    pub fn input(input: Input, bit: u8) -> Self {
        let hash = FxBuildHasher.hash_one((input, bit));
        GATES.with_borrow_mut(|gates| Self::of(gates, Gate::Input(input, bit), hash))
    }

    /// Its value, if that depends on no input.
    pub const fn constant(self) -> Option<bool> {
        match self {
            Self::FALSE => Some(false),
            Self::TRUE => Some(true),
            _ => None,
        }
    }

    /// Whether it equals `value`.
    #[must_use]
    pub fn is(self, value: bool) -> Self {
        if value { self } else { !self }
    }

    /// `yes` where it holds, and otherwise `no`.
    #[must_use]
    pub fn select(self, yes: Self, no: Self) -> Self {
        if yes == no {
            yes
        } else {
            self & yes | !self & no
        }
    }

    /// A hash of its structure, which is the same on every thread.
    pub fn fingerprint(self) -> u64 {
        GATES.with_borrow(|gates| self.hash_in(gates))
    }

    pub(crate) fn gate(self) -> Gate {
        GATES.with_borrow(|gates| {
            *gates
                .get_index(self.index())
                .expect("no bit outlives its circuit")
                .0
        })
    }

    pub(crate) const fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub(crate) const fn index(self) -> usize {
        (self.0 >> 1) as usize
    }

    const fn positive(self) -> Self {
        Self(self.0 & !1)
    }

    fn hash_in(self, gates: &Gates) -> u64 {
        gates[self.index()] ^ u64::from(self.is_negated())
    }

    #[inline]
    fn of(gates: &mut Gates, gate: Gate, hash: u64) -> Self {
        let (index, _) = gates.insert_full(gate, hash);
        Self((index as u32) << 1)
    }

    /// Orders the operands by their structure, so that a circuit does not depend on what was built before it.
    fn join(self, other: Self, gate: fn(Self, Self) -> Gate) -> Self {
        GATES.with_borrow_mut(|gates| {
            let mut operands = [self, other].map(|it| (it.hash_in(gates), it));
            if operands[0].0 > operands[1].0 {
                operands.swap(0, 1);
            }
            let [(first_hash, first), (second_hash, second)] = operands;
            let gate = gate(first, second);
            let kind = matches!(gate, Gate::Xor(..));
            Self::of(
                gates,
                gate,
                FxBuildHasher.hash_one((kind, first_hash, second_hash)),
            )
        })
    }
}

impl From<bool> for Bit {
    #[inline]
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

impl Not for Bit {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl BitAnd for Bit {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        match (self, other) {
            (Self::FALSE, _) | (_, Self::FALSE) => Self::FALSE,
            (Self::TRUE, only) | (only, Self::TRUE) => only,
            _ if self == other => self,
            _ if self == !other => Self::FALSE,
            _ => self.join(other, Gate::And),
        }
    }
}

impl BitOr for Bit {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        !(!self & !other)
    }
}

impl BitXor for Bit {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        let plain = match (self.positive(), other.positive()) {
            (Self::FALSE, only) | (only, Self::FALSE) => only,
            (one, other) if one == other => Self::FALSE,
            (one, other) => one.join(other, Gate::Xor),
        };
        plain.is(self.is_negated() == other.is_negated())
    }
}
