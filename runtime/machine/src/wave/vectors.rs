//! A wave's vector registers.

use wavetrap_isa::{Register, RegisterFile};

use super::{Allocation, Wave};

/// The lanes that a loop takes at a time: all of a wave32, and half of a wave64.
pub(crate) const BLOCK: usize = 32;

/// A word for each lane of a block. Unlike `array::from_fn`, it is always inlined.
#[inline(always)]
pub(crate) fn block_of(word: impl Fn(usize) -> u32) -> [u32; BLOCK] {
    let mut block = [0; BLOCK];
    for (lane, own) in block.iter_mut().enumerate() {
        *own = word(lane);
    }
    block
}

/// Each lane's bit. Were they seen as constants, the optimiser would treat some lanes one by one.
#[inline]
fn lane_bits() -> &'static [u32; BLOCK] {
    static BITS: [u32; BLOCK] = {
        let (mut bits, mut lane) = ([0; BLOCK], 0);
        while lane < BLOCK {
            bits[lane] = 1 << lane;
            lane += 1;
        }
        bits
    };
    std::hint::black_box(&BITS)
}

/// The mask of the lanes that hold all ones. The others must hold zero.
#[inline]
pub(crate) fn mask_of(flags: &[u32; BLOCK]) -> u32 {
    let bits = flags.iter().zip(lane_bits());
    bits.fold(0, |mask, (flag, bit)| mask | flag & bit)
}

/// All ones in the lanes of `mask`, and zero in the others.
#[inline]
pub(crate) fn flags_of(mask: u32) -> [u32; BLOCK] {
    let bits = lane_bits();
    block_of(|lane| u32::from(mask & bits[lane] != 0).wrapping_neg())
}

/// Takes the lanes of `mask` from `other`.
#[inline(always)]
pub(crate) fn blend(own: &mut [u32; BLOCK], other: &[u32; BLOCK], mask: u32) {
    match mask {
        0 => {}
        u32::MAX => *own = *other,
        _ => {
            let taken = flags_of(mask);
            *own = block_of(|lane| other[lane] & taken[lane] | own[lane] & !taken[lane]);
        }
    }
}

/// One register of all lanes.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Vgpr(pub(crate) [u32; 64]);

impl Vgpr {
    pub(crate) const ZERO: Self = Self([0; 64]);

    #[inline]
    pub(crate) fn block(&self, index: usize) -> &[u32; BLOCK] {
        &self.0.as_chunks().0[index % 2]
    }

    #[inline]
    pub(crate) fn block_mut(&mut self, index: usize) -> &mut [u32; BLOCK] {
        &mut self.0.as_chunks_mut().0[index % 2]
    }

    /// Takes the lanes of `mask` from `other`.
    #[inline(always)]
    pub(crate) fn blend(&mut self, other: &Self, mask: u64) {
        for index in 0..2 {
            blend(
                self.block_mut(index),
                other.block(index),
                (mask >> (BLOCK * index)) as u32,
            );
        }
    }
}

/// Where the rows are in a wave's storage.
pub(crate) mod row {
    /// Two rows for each source that has to be prepared.
    pub(crate) const SOURCES: usize = 0;
    /// Two rows for a result that cannot go straight to its register.
    pub(crate) const RESULT: usize = 8;
    /// Two rows for the source whose lanes DPP has moved.
    pub(crate) const MOVED: usize = 10;
    /// The second of those, for the old value of a pair's first destination.
    pub(crate) const KEPT: usize = 11;
    /// The words of LDS that the lanes address. They share the row of [`KEPT`].
    pub(crate) const INDICES: usize = KEPT;
    pub(crate) const VGPRS: usize = 12;
    /// A tuple that is indexed out of range still ends before the AGPRs. A target with more VGPRs has none.
    pub(crate) const AGPRS: usize = VGPRS + 256 + 32;
}

pub(super) fn rows_for(allocation: Allocation) -> usize {
    match allocation.agprs() {
        0 => row::VGPRS + (allocation.vgprs() + allocation.shared_vgprs()) as usize,
        agprs => row::AGPRS + agprs as usize,
    }
}

/// The row of a vector register.
pub(crate) fn row_of(register: Register) -> Option<usize> {
    let first = match register.file {
        RegisterFile::Vgpr => row::VGPRS,
        RegisterFile::Agpr => row::AGPRS,
        _ => return None,
    };
    Some(first + usize::from(register.index))
}

impl Wave {
    fn row_at(&self, file: RegisterFile, index: u32) -> Option<(usize, usize)> {
        let own = match file {
            RegisterFile::Agpr => self.allocation.agprs(),
            _ => self.allocation.vgprs(),
        };
        let shared = if file == RegisterFile::Vgpr {
            self.allocation.shared_vgprs()
        } else {
            0
        };
        let row = row_of(Register::new(file, 0, 1))? + index as usize;
        (index < own + shared).then_some((row, if index < own { self.lanes() } else { BLOCK }))
    }

    /// A VGPR or an AGPR, lane by lane, if the wave has it. A shared VGPR has 32 lanes.
    pub fn vector(&self, file: RegisterFile, index: u32) -> Option<&[u32]> {
        let (row, lanes) = self.row_at(file, index)?;
        Some(&self.rows[row].0[..lanes])
    }

    /// A VGPR or an AGPR, lane by lane, to change.
    pub fn vector_mut(&mut self, file: RegisterFile, index: u32) -> Option<&mut [u32]> {
        let (row, lanes) = self.row_at(file, index)?;
        Some(&mut self.rows[row].0[..lanes])
    }
}
