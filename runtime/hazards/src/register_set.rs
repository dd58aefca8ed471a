//! Sets of the registers through which instructions depend on each other.

use core::array;
use core::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use wavetrap_isa::{Register, RegisterFile, Target};

/// Where each kind of register starts among the bits. Scalar registers are at their selectors.
const HWREGS: usize = 256;
const VGPRS: usize = HWREGS + 64;
const AGPRS: usize = VGPRS + 256;
const WORDS: usize = (AGPRS + 256) / 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct RegisterSet([u64; WORDS]);

impl RegisterSet {
    pub(crate) const EMPTY: Self = Self([0; WORDS]);
    pub(crate) const ALL: Self = Self([u64::MAX; WORDS]);

    pub(crate) fn of(target: Target, registers: impl IntoIterator<Item = Register>) -> Self {
        let mut set = Self::EMPTY;
        for register in registers {
            set.insert(target, register);
        }
        set
    }

    /// Adds a register, unless it is `null` or the target lacks its file.
    pub(crate) fn insert(&mut self, target: Target, register: Register) {
        let file = register.file;
        let start = match (file, Register::new(file, 0, 1).selector(target)) {
            (RegisterFile::Null, _) | (_, Err(_)) => return,
            (RegisterFile::Vgpr, _) => VGPRS,
            (RegisterFile::Agpr, _) => AGPRS,
            (_, Ok(selector)) => selector.into(),
        };
        let first = usize::from(register.index);
        let end = (first + usize::from(register.words)).min(file.count(target).into());
        for index in first..end {
            self.set(start + index);
        }
    }

    pub(crate) fn insert_hwreg(&mut self, id: u8) {
        self.set(HWREGS + usize::from(id));
    }

    fn set(&mut self, bit: usize) {
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::EMPTY
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        !(*self & *other).is_empty()
    }

    /// The even-aligned pairs that it has a part of.
    pub(crate) fn whole_pairs(self) -> Self {
        const EVEN: u64 = u64::MAX / 3;
        Self(self.0.map(|word| ((word | word >> 1) & EVEN) * 3))
    }
}

impl BitAnd for RegisterSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|at| self.0[at] & other.0[at]))
    }
}

impl BitOr for RegisterSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|at| self.0[at] | other.0[at]))
    }
}

impl BitOrAssign for RegisterSet {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Sub for RegisterSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|at| self.0[at] & !other.0[at]))
    }
}
