//! Where a dispatch has put what its kernel may use.

use std::ops::Range;

use wavetrap_isa::registers::KernelDescriptor;

use super::{Dispatch, Nearest};
use crate::Wave;

/// The sizes are those that the kernel asks for, and not the whole blocks that it gets.
#[derive(Debug)]
pub(crate) struct Layout {
    pub(super) base: u64,
    pub(crate) arguments: Range<u64>,
    pub(crate) lds_bytes: u32,
    /// For each work-item.
    pub(crate) scratch_bytes: u32,
    /// A bit for each SGPR that a wave starts with, and how many VGPRs it does.
    pub(crate) given_registers: (u128, usize),
    /// Whether the code is built to run with XNACK on.
    pub(crate) may_replay: bool,
}

impl Dispatch {
    pub(crate) fn descriptor(&self) -> &KernelDescriptor {
        &self.launch.descriptor
    }

    /// The number and the address of each argument that is a buffer.
    pub(crate) fn buffer_addresses(&self) -> impl Iterator<Item = (usize, u64)> {
        let buffers = self.buffers.iter().enumerate();
        buffers.filter_map(|(index, buffer)| Some((index, (*buffer)?.0)))
    }

    /// Where the first thread's scratch memory is.
    pub(crate) fn scratch_address(&self) -> u64 {
        self.scratch[0].start
    }

    /// Where a wave's part of scratch memory starts.
    pub(crate) fn scratch_of(&self, wave: &Wave) -> u64 {
        wave.scratch_origin + u64::from(self.launch.wave_scratch_bytes()) * wave.index() as u64
    }

    pub(crate) fn group_scratch_bytes(&self) -> u64 {
        self.launch.group_scratch_bytes(self.grid.block)
    }

    pub(crate) fn nearest(&self, address: u64) -> Option<Nearest> {
        self.regions.nearest(address)
    }
}
