//! A wave's vector registers.

use wavetrap_isa::{Register, RegisterFile};

use super::{Allocation, Wave};
use crate::simd::{BLOCK, Block, blend};

/// One register of all lanes.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Vgpr(pub(crate) [u32; 64]);

impl Vgpr {
    pub(crate) const ZERO: Self = Self([0; 64]);

    #[inline]
    pub(crate) fn block(&self, index: usize) -> &Block {
        &self.0.as_chunks().0[index % 2]
    }

    #[inline]
    pub(crate) fn block_mut(&mut self, index: usize) -> &mut Block {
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
