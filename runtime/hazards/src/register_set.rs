//! Sets of the registers through which instructions depend on each other.

use core::array;
use core::ops::Range;
use core::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use wavetrap_isa::internal::{Operands, Selection};
use wavetrap_isa::{Feature, Instruction, Register, RegisterFile, Target, VgprMsb};

/// Where each kind of register starts among the bits. Scalar registers are at their selectors.
const HWREGS: usize = 256;
const VGPRS: usize = HWREGS + 64;
/// No target has both AGPRs and VGPRs above v255.
const AGPRS: usize = VGPRS + 256;
const BITS: usize = VGPRS + 1024;
const WORDS: usize = BITS / 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct RegisterSet([u64; WORDS]);

impl RegisterSet {
    pub(crate) const EMPTY: Self = Self([0; WORDS]);
    pub(crate) const ALL: Self = Self([u64::MAX; WORDS]);

    pub(crate) fn of(target: Target, registers: impl IntoIterator<Item = Register>) -> Self {
        let mut set = Self::EMPTY;
        for register in registers {
            set.insert(target, register, 0);
        }
        set
    }

    /// Some of the registers of an instruction.
    pub(crate) fn selected(instruction: &Instruction, msb: VgprMsb, selection: &Selection) -> Self {
        let (mut set, target) = (Self::EMPTY, instruction.isa().target());
        selection.for_each_in_bank(instruction, msb, |register, bank| {
            set.insert(target, register, bank);
        });
        set
    }

    /// The registers of the operands of both halves that `operands` picks.
    pub(crate) fn of_operands(instruction: &Instruction, msb: VgprMsb, operands: Operands) -> Self {
        let selection = Selection {
            operands,
            files: &[],
        };
        let halves = instruction.halves();
        halves.fold(Self::EMPTY, |all, half| {
            all | Self::selected(&half, msb, &selection)
        })
    }

    /// Adds a register, unless it is `null` or the target lacks its file. `bank` is added to its number.
    fn insert(&mut self, target: Target, register: Register, bank: u16) {
        let bits = bits_of(target, register.file);
        let first = bits.start + usize::from(register.index) + usize::from(bank);
        for bit in first..bits.end.min(first + usize::from(register.words)) {
            self.set(bit);
        }
    }

    pub(crate) fn insert_hwreg(&mut self, id: u8) {
        self.set(HWREGS + usize::from(id));
    }

    fn set(&mut self, bit: usize) {
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    /// The number after that of its highest register in a numbered file, or zero.
    pub(crate) fn end(&self, target: Target, file: RegisterFile) -> u32 {
        let bits = bits_of(target, file);
        let words = (bits.start / 64..bits.end.div_ceil(64)).rev();
        let mut ends = words.filter_map(|word| {
            let above = (64 * (word + 1)).saturating_sub(bits.end);
            let highest = (self.0[word] & u64::MAX >> above).checked_ilog2()?;
            (64 * word + highest as usize + 1).checked_sub(bits.start)
        });
        ends.next().unwrap_or(0) as u32
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        (self.0.iter().zip(&other.0)).fold(0, |all, (a, b)| all | a & b) != 0
    }

    /// The even-aligned pairs that it has a part of.
    pub(crate) fn whole_pairs(self) -> Self {
        const EVEN: u64 = u64::MAX / 3;
        Self(self.0.map(|word| ((word | word >> 1) & EVEN) * 3))
    }
}

/// Where the registers of a file are in a set.
fn bits_of(target: Target, file: RegisterFile) -> Range<usize> {
    let start = match (file, Register::new(file, 0, 1).selector(target)) {
        (RegisterFile::Null, _) | (_, Err(_)) => return 0..0,
        (RegisterFile::Vgpr, _) if target.has(Feature::VgprMsb) => return VGPRS..BITS,
        (RegisterFile::Vgpr, _) => VGPRS,
        (RegisterFile::Agpr, _) => AGPRS,
        (_, Ok(selector)) => selector.into(),
    };
    start..start + usize::from(file.count(target))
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
