//! The HSA structures that a kernel can read.

use super::Grid;
use crate::facts::Facts;

/// The type of a kernel dispatch packet.
const KERNEL_DISPATCH: u16 = 2;

/// Where a queue has the upper words of the two apertures.
const APERTURES: usize = 0x40;
const QUEUE_SIZE: usize = 0x100;

pub(super) struct Packet {
    pub(super) grid: Grid,
    pub(super) scratch_bytes: u32,
    pub(super) lds_bytes: u32,
    pub(super) descriptor: u64,
    pub(super) arguments: u64,
}

impl Packet {
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let [x, y, z] = self.grid.block.map(|size| size as u16);
        let halves = [KERNEL_DISPATCH, self.grid.dimensions(), x, y, z, 0].into_iter();
        let words = self
            .grid
            .items
            .into_iter()
            .chain([self.scratch_bytes, self.lds_bytes]);
        let pointers = [self.descriptor, self.arguments, 0, 0].into_iter();
        let bytes = halves
            .flat_map(u16::to_le_bytes)
            .chain(words.flat_map(u32::to_le_bytes));
        bytes.chain(pointers.flat_map(u64::to_le_bytes)).collect()
    }
}

pub(super) fn queue(facts: &Facts) -> Vec<u8> {
    let mut bytes = vec![0; QUEUE_SIZE];
    let apertures = [facts.shared_aperture, facts.private_aperture].map(u32::to_le_bytes);
    bytes[APERTURES..][..8].copy_from_slice(apertures.as_flattened());
    bytes
}
