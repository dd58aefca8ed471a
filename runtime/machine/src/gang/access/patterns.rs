//! Moves one block of lanes to or from words of LDS or memory, by the pattern that its addresses have.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use crate::lane_addresses::low_bytes;
use crate::memory::put_bits;
use crate::simd::{BLOCK, Block, OCTET, Simd, block_of, lanes_in};

const WINDOW_BYTES: u32 = 4 * BLOCK as u32;

/// What lanes can address: LDS, or a region of memory.
pub(super) trait Words {
    fn word(&self, index: usize) -> u32;
    fn octet(&self, simd: Simd, index: usize) -> [u32; OCTET];
    /// Writes the bits of a word that `mask` has.
    fn put(&mut self, index: usize, mask: u32, bits: u32);
    fn put_octet(&mut self, simd: Simd, index: usize, words: [u32; OCTET]);

    #[inline(always)]
    fn window(&self, simd: Simd, index: usize) -> Block {
        self.octets(simd, |lane| index + lane)
    }

    /// `index` takes the first lane of each octet to its word.
    #[inline(always)]
    fn octets(&self, simd: Simd, index: impl Fn(usize) -> usize) -> Block {
        bytemuck::cast([
            self.octet(simd, index(0)),
            self.octet(simd, index(OCTET)),
            self.octet(simd, index(2 * OCTET)),
            self.octet(simd, index(3 * OCTET)),
        ])
    }
}

#[inline(always)]
fn run_at<const LENGTH: usize, T>(words: &[T], index: usize) -> &[T; LENGTH] {
    &words[index..index + LENGTH].as_chunks().0[0]
}

impl Words for &mut [u32] {
    #[inline(always)]
    fn word(&self, index: usize) -> u32 {
        self[index]
    }

    #[inline(always)]
    fn octet(&self, _: Simd, index: usize) -> [u32; OCTET] {
        *run_at(self, index)
    }

    #[inline(always)]
    fn window(&self, _: Simd, index: usize) -> Block {
        *run_at(self, index)
    }

    #[inline(always)]
    fn put(&mut self, index: usize, mask: u32, bits: u32) {
        self[index] = self[index] & !mask | bits & mask;
    }

    #[inline(always)]
    fn put_octet(&mut self, _: Simd, index: usize, words: [u32; OCTET]) {
        self[index..index + OCTET].copy_from_slice(&words);
    }
}

impl Words for &[AtomicU32] {
    #[inline(always)]
    fn word(&self, index: usize) -> u32 {
        self[index].load(Relaxed)
    }

    #[inline(always)]
    fn octet(&self, simd: Simd, index: usize) -> [u32; OCTET] {
        simd.load(run_at(self, index))
    }

    #[inline(always)]
    fn put(&mut self, index: usize, mask: u32, bits: u32) {
        put_bits(&self[index], mask, bits);
    }

    #[inline(always)]
    fn put_octet(&mut self, simd: Simd, index: usize, words: [u32; OCTET]) {
        simd.store(run_at(self, index), words);
    }
}

/// What an access needs of each lane's address.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// The bytes of one piece, which its address must be a multiple of.
    pub(super) unit: u32,
    /// From the address to the end of its last piece.
    pub(super) bytes: u32,
}

/// Where the lanes of one block point.
#[derive(Clone, Copy)]
pub(super) struct Offsets {
    /// How many bytes into the words each does.
    pub(super) bytes: Block,
    /// The lanes that take part, and the offset of any one of them.
    pub(super) lanes: u32,
    pub(super) sample: u32,
}

impl Offsets {
    pub(super) const NONE: Self = Self {
        bytes: [0; BLOCK],
        lanes: 0,
        sample: 0,
    };

    #[inline(always)]
    fn index(&self, lane: usize) -> usize {
        self.bytes[lane % BLOCK] as usize / 4
    }

    /// How many bits into its word a lane's element is.
    #[inline(always)]
    pub(super) fn shift(&self, lane: usize) -> u32 {
        8 * (self.bytes[lane] % 4)
    }

    /// Neighbours in one word are stored together, since a part of a word of memory takes an atomic.
    #[inline(always)]
    pub(super) fn store_small(&self, words: &mut impl Words, bytes: u32, values: &Block) {
        let masks = block_of(|lane| low_bytes(bytes) << self.shift(lane));
        let values = block_of(|lane| values[lane] << self.shift(lane) & masks[lane]);
        let mut lanes = lanes_in(self.lanes.into()).map(|lane| lane % BLOCK);
        let Some(first) = lanes.next() else {
            return;
        };
        let (mut index, mut mask, mut bits) = (self.index(first), masks[first], values[first]);
        for lane in lanes {
            if self.index(lane) != index {
                words.put(index, mask, bits);
                (index, mask, bits) = (self.index(lane), 0, 0);
            }
            (mask, bits) = (mask | masks[lane], bits & !masks[lane] | values[lane]);
        }
        words.put(index, mask, bits);
    }
}

/// A way in which the lanes of a block may lie. `distance` counts words past each lane's own.
pub(super) trait Pattern: Copy + Default {
    /// Gives nothing unless the lanes lie so, are aligned, and end within `size` bytes.
    fn of(simd: Simd, offsets: &Offsets, size: u32, extent: Extent) -> Option<Self>;

    fn load(
        self,
        simd: Simd,
        offsets: &Offsets,
        words: &impl Words,
        distance: usize,
        register: &mut Block,
    );

    #[inline(always)]
    fn store(
        self,
        _: Simd,
        offsets: &Offsets,
        words: &mut impl Words,
        distance: usize,
        values: &Block,
    ) {
        for lane in lanes_in(offsets.lanes.into()) {
            words.put(
                offsets.index(lane) + distance,
                u32::MAX,
                values[lane % BLOCK],
            );
        }
    }
}

/// Every lane is within the 32 words from this one on, so a load is one load and a permute.
#[derive(Clone, Copy, Default)]
pub(super) struct Window(u32);

impl Pattern for Window {
    #[inline(always)]
    fn of(simd: Simd, offsets: &Offsets, size: u32, extent: Extent) -> Option<Self> {
        let last = (size & !3).checked_sub(WINDOW_BYTES + extent.bytes - extent.unit)?;
        let start = offsets.sample.min(last) & !3;
        let beyond = !(WINDOW_BYTES - 1) | (extent.unit - 1);
        let outside = block_of(|lane| offsets.bytes[lane].wrapping_sub(start) & beyond);
        (simd.mask_of(&outside) & offsets.lanes == 0).then_some(Self(start))
    }

    #[inline(always)]
    fn load(
        self,
        simd: Simd,
        offsets: &Offsets,
        words: &impl Words,
        distance: usize,
        register: &mut Block,
    ) {
        let window = words.window(simd, self.0 as usize / 4 + distance);
        let places = block_of(|lane| offsets.bytes[lane].wrapping_sub(self.0) / 4);
        simd.blend(register, &simd.permute(&window, &places), offsets.lanes);
    }
}

/// Every lane takes part, and each eight have adjacent words from these on. One long run is such.
#[derive(Clone, Copy, Default)]
pub(super) struct Octets([u32; BLOCK / OCTET]);

impl Pattern for Octets {
    #[inline(always)]
    fn of(simd: Simd, offsets: &Offsets, size: u32, extent: Extent) -> Option<Self> {
        let last = size.checked_sub(4 * (OCTET as u32 - 1) + extent.bytes)?;
        let firsts = simd.permute(
            &offsets.bytes,
            &block_of(|lane| (lane - lane % OCTET) as u32),
        );
        let wrong = block_of(|lane| {
            let stray =
                offsets.bytes[lane].wrapping_sub(firsts[lane]) ^ (4 * (lane % OCTET)) as u32;
            stray | firsts[lane].saturating_sub(last) | firsts[lane] & (extent.unit - 1)
        });
        let index = |octet: usize| offsets.bytes[OCTET * octet] / 4;
        let pattern = Self([index(0), index(1), index(2), index(3)]);
        (simd.mask_of(&wrong) | !offsets.lanes == 0).then_some(pattern)
    }

    #[inline(always)]
    fn load(
        self,
        simd: Simd,
        _: &Offsets,
        words: &impl Words,
        distance: usize,
        register: &mut Block,
    ) {
        *register = words.octets(simd, |lane| self.0[lane / OCTET] as usize + distance);
    }

    #[inline(always)]
    fn store(
        self,
        simd: Simd,
        _: &Offsets,
        words: &mut impl Words,
        distance: usize,
        values: &Block,
    ) {
        for (first, octet) in self.0.into_iter().zip(values.as_chunks().0) {
            words.put_octet(simd, first as usize + distance, *octet);
        }
    }
}

/// The lanes are anywhere.
#[derive(Clone, Copy, Default)]
pub(super) struct Scattered;

impl Pattern for Scattered {
    #[inline(always)]
    fn of(simd: Simd, offsets: &Offsets, size: u32, extent: Extent) -> Option<Self> {
        let (bytes, last) = (&offsets.bytes, size.checked_sub(extent.bytes)?);
        let wrong =
            block_of(|lane| bytes[lane].saturating_sub(last) | bytes[lane] & (extent.unit - 1));
        (simd.mask_of(&wrong) & offsets.lanes == 0).then_some(Self)
    }

    #[inline(always)]
    fn load(
        self,
        _: Simd,
        offsets: &Offsets,
        words: &impl Words,
        distance: usize,
        register: &mut Block,
    ) {
        if offsets.lanes == u32::MAX {
            for (lane, own) in register.iter_mut().enumerate() {
                *own = words.word(offsets.index(lane) + distance);
            }
            return;
        }
        for lane in lanes_in(offsets.lanes.into()) {
            register[lane % BLOCK] = words.word(offsets.index(lane) + distance);
        }
    }
}
