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
    pub(super) is_store: bool,
}

#[derive(Clone, Copy)]
enum Pattern {
    /// Every lane is within the 32 words from this one on.
    Window(u32),
    /// Each eight lanes have adjacent words, as they do in one long run.
    Octets,
    Scattered,
}

/// The lanes of one block, all of them in range and aligned.
#[derive(Clone, Copy)]
pub(super) struct Located {
    /// How many bytes into the words each lane points.
    offsets: Block,
    lanes: u32,
    pattern: Pattern,
}

impl Located {
    pub(super) const NONE: Self = Self {
        offsets: [0; BLOCK],
        lanes: 0,
        pattern: Pattern::Scattered,
    };

    /// Gives nothing unless all of `lanes` are aligned, and end within `size` bytes.
    /// `first` is the offset of any of them.
    #[inline(always)]
    pub(super) fn new(
        simd: Simd,
        offsets: Block,
        first: u32,
        lanes: u32,
        size: u32,
        extent: Extent,
    ) -> Option<Self> {
        let located = |pattern| {
            Some(Self {
                offsets,
                lanes,
                pattern,
            })
        };
        let misaligned = extent.unit - 1;
        let last_window = (size & !3).checked_sub(WINDOW_BYTES + extent.bytes - extent.unit);
        if let (Some(last), false) = (last_window, extent.is_store) {
            let start = first.min(last) & !3;
            let beyond = !(WINDOW_BYTES - 1) | misaligned;
            let outside = block_of(|lane| offsets[lane].wrapping_sub(start) & beyond);
            if simd.mask_of(&outside) & lanes == 0 {
                return located(Pattern::Window(start / 4));
            }
        }
        let last = size.checked_sub(extent.bytes)?;
        let wrong =
            block_of(|lane| offsets[lane].saturating_sub(last) | offsets[lane] & misaligned);
        if simd.mask_of(&wrong) & lanes != 0 {
            return None;
        }
        let firsts = simd.permute(&offsets, &block_of(|lane| (lane - lane % OCTET) as u32));
        let strays =
            block_of(|lane| offsets[lane].wrapping_sub(firsts[lane]) ^ (4 * (lane % OCTET)) as u32);
        match simd.mask_of(&strays) | !lanes {
            0 => located(Pattern::Octets),
            _ => located(Pattern::Scattered),
        }
    }

    #[inline(always)]
    fn index(&self, lane: usize) -> usize {
        self.offsets[lane % BLOCK] as usize / 4
    }

    /// Loads the word that is `distance` words past each lane's into `register`.
    #[inline(always)]
    pub(super) fn load(
        &self,
        simd: Simd,
        words: &impl Words,
        distance: usize,
        register: &mut Block,
    ) {
        match self.pattern {
            Pattern::Window(first) => {
                let window = words.window(simd, first as usize + distance);
                let places = block_of(|lane| (self.offsets[lane] / 4).wrapping_sub(first));
                simd.blend(register, &simd.permute(&window, &places), self.lanes);
            }
            Pattern::Octets => *register = words.octets(simd, |lane| self.index(lane) + distance),
            Pattern::Scattered if self.lanes == u32::MAX => {
                for (lane, own) in register.iter_mut().enumerate() {
                    *own = words.word(self.index(lane) + distance);
                }
            }
            Pattern::Scattered => {
                for lane in lanes_in(self.lanes.into()) {
                    register[lane % BLOCK] = words.word(self.index(lane) + distance);
                }
            }
        }
    }

    /// Each lane's word, with the byte that it points to lowest. Other lanes get zero.
    #[inline(always)]
    pub(super) fn load_small(&self, simd: Simd, words: &impl Words) -> Block {
        let mut loaded = [0; BLOCK];
        self.load(simd, words, 0, &mut loaded);
        block_of(|lane| loaded[lane] >> (8 * (self.offsets[lane] % 4)))
    }

    #[inline(always)]
    pub(super) fn store(
        &self,
        simd: Simd,
        words: &mut impl Words,
        distance: usize,
        values: &Block,
    ) {
        if let Pattern::Octets = self.pattern {
            for (index, octet) in values.as_chunks().0.iter().enumerate() {
                words.put_octet(simd, self.index(OCTET * index) + distance, *octet);
            }
            return;
        }
        for lane in lanes_in(self.lanes.into()) {
            words.put(self.index(lane) + distance, u32::MAX, values[lane % BLOCK]);
        }
    }

    /// Neighbours in one word are stored together, since a part of a word of memory takes an atomic.
    #[inline(always)]
    pub(super) fn store_small(&self, words: &mut impl Words, bytes: u32, values: &Block) {
        let shift = |lane: usize| 8 * (self.offsets[lane] % 4);
        let masks = block_of(|lane| low_bytes(bytes) << shift(lane));
        let values = block_of(|lane| values[lane] << shift(lane) & masks[lane]);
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
