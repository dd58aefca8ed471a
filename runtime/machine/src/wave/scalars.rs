//! A wave's scalar registers.

use wavetrap_isa::internal::Shape;
use wavetrap_isa::{Register, RegisterFile, Target};

use super::Wave;
use crate::facts::uniform::{VCC_BELOW_END, VCC_END, XNACK_MASK_BELOW_END};

/// Where the files are in a wave's storage. The SGPRs come first.
pub(crate) mod slot {
    pub(crate) const TTMP: u8 = 112;
    pub(crate) const EXEC: u8 = 128;
    pub(crate) const TBA: u8 = 130;
    pub(crate) const TMA: u8 = 132;
    pub(crate) const M0: u8 = 134;
    /// Sixteen words that stay zero.
    pub(crate) const ZERO: u8 = 160;
    /// Sixteen words that nothing reads.
    pub(crate) const SINK: u8 = 192;
}

/// A scalar register, as an instruction finds it in any wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scalar {
    index: u8,
    /// All ones for a register that moves down with the top of the allocation.
    moves: u8,
}

impl Scalar {
    pub(crate) const EXEC: Self = Self::fixed(slot::EXEC);
    pub(crate) const ZERO: Self = Self::fixed(slot::ZERO);
    pub(crate) const VCC: Self = Self::below_top(VCC_BELOW_END);

    pub(crate) fn flat_scratch(target: Target) -> Self {
        let depth = RegisterFile::FlatScratch.below_end_of_vcc(target);
        depth.map_or(Self::ZERO, |depth| Self::below_top(depth.into()))
    }

    pub(crate) const fn fixed(index: u8) -> Self {
        Self { index, moves: 0 }
    }

    const fn below_top(distance: u32) -> Self {
        Self {
            index: (VCC_END - distance) as u8,
            moves: u8::MAX,
        }
    }

    /// The storage of a register that has some.
    pub(crate) fn of(register: Register, target: Target) -> Option<Self> {
        let first = match register.file {
            RegisterFile::Sgpr => Self::fixed(0),
            RegisterFile::Ttmp => Self::fixed(slot::TTMP),
            RegisterFile::Exec => Self::EXEC,
            RegisterFile::Tba => Self::fixed(slot::TBA),
            RegisterFile::Tma => Self::fixed(slot::TMA),
            RegisterFile::M0 => Self::fixed(slot::M0),
            RegisterFile::Vcc => Self::VCC,
            RegisterFile::XnackMask => Self::below_top(XNACK_MASK_BELOW_END),
            RegisterFile::FlatScratch => Self::flat_scratch(target),
            _ => return None,
        };
        Some(first.plus(register.index))
    }

    pub(crate) const fn plus(self, words: u8) -> Self {
        Self {
            index: self.index.wrapping_add(words),
            ..self
        }
    }

    /// Its number, if it is named as an SGPR.
    pub(crate) fn sgpr(self) -> Option<u8> {
        (self.moves == 0 && self.index < slot::TTMP).then_some(self.index)
    }
}

/// Any `u8` is an index, and so is the one after it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scalars {
    pub(crate) words: [u32; 257],
    /// How far below the largest allocation's the top is.
    drop: u8,
}

impl Scalars {
    pub(super) fn new(sgprs: u32) -> Self {
        Self {
            words: [0; 257],
            drop: VCC_END.saturating_sub(sgprs) as u8,
        }
    }

    #[inline]
    pub(crate) fn index(&self, scalar: Scalar) -> usize {
        scalar.index.wrapping_sub(self.drop & scalar.moves).into()
    }

    #[inline]
    pub(crate) fn word(&self, scalar: Scalar) -> u32 {
        self.words[self.index(scalar)]
    }

    #[inline]
    pub(crate) fn pair(&self, scalar: Scalar) -> u64 {
        let index = self.index(scalar);
        u64::from(self.words[index + 1]) << 32 | u64::from(self.words[index])
    }

    #[inline]
    pub(crate) fn set_word(&mut self, scalar: Scalar, value: u32) {
        self.words[self.index(scalar)] = value;
    }

    #[inline]
    pub(crate) fn set_pair(&mut self, scalar: Scalar, value: u64) {
        let index = self.index(scalar);
        self.words[index] = value as u32;
        self.words[index + 1] = (value >> 32) as u32;
    }
}

impl Wave {
    /// Its allocated scalar registers. VCC, and where they exist XNACK_MASK and FLAT_SCRATCH,
    /// are among the last.
    pub fn sgprs(&self) -> &[u32] {
        &self.scalars.words[..self.allocation.sgprs() as usize]
    }

    /// Its allocated scalar registers, to change.
    pub fn sgprs_mut(&mut self) -> &mut [u32] {
        &mut self.scalars.words[..self.allocation.sgprs() as usize]
    }

    fn scalar_range(&self, register: Register) -> Option<std::ops::Range<usize>> {
        register.selector(self.target()).ok()?;
        let first = self.scalars.index(Scalar::of(register, self.target())?);
        Some(first..first + usize::from(register.words))
    }

    /// The words of a scalar register, if the target has it and it can be written.
    pub fn scalar(&self, register: Register) -> Option<&[u32]> {
        Some(&self.scalars.words[self.scalar_range(register)?])
    }

    /// The words of a scalar register, to change.
    pub fn scalar_mut(&mut self, register: Register) -> Option<&mut [u32]> {
        let range = self.scalar_range(register)?;
        Some(&mut self.scalars.words[range])
    }

    /// The words of a whole file other than the SGPRs, such as the TTMPs. One that the target lacks has none.
    pub fn file(&self, file: RegisterFile) -> &[u32] {
        self.scalar(self.whole(file)).unwrap_or_default()
    }

    /// The words of a whole file other than the SGPRs, to change.
    pub fn file_mut(&mut self, file: RegisterFile) -> &mut [u32] {
        self.scalar_mut(self.whole(file)).unwrap_or_default()
    }

    fn whole(&self, file: RegisterFile) -> Register {
        let words = match file.shape() {
            Shape::Source => 1,
            _ => file.count(self.target()) as u8,
        };
        Register::new(file, 0, words)
    }

    /// Both words of EXEC, though in wave32 the upper selects no lanes.
    #[inline]
    pub fn exec(&self) -> u64 {
        self.scalars.pair(Scalar::EXEC)
    }

    /// Sets both words of EXEC.
    pub fn set_exec(&mut self, exec: u64) {
        self.scalars.set_pair(Scalar::EXEC, exec);
    }

    /// The lanes that run.
    #[inline]
    pub(crate) fn active(&self) -> u64 {
        self.exec() & self.all_lanes
    }

    /// VCC, with a bit for each lane.
    #[inline]
    pub fn vcc(&self) -> u64 {
        self.scalars.pair(Scalar::VCC) & self.all_lanes
    }

    /// M0.
    #[inline]
    pub fn m0(&self) -> u32 {
        self.scalars.word(Scalar::fixed(slot::M0))
    }

    /// Sets M0.
    pub fn set_m0(&mut self, value: u32) {
        self.scalars.set_word(Scalar::fixed(slot::M0), value);
    }
}
