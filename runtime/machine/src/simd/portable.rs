//! The methods of [`Simd`] for any host.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::{BLOCK, Block, Level, OCTET, Simd, block_of};

#[inline]
pub(super) fn run<T>(work: impl FnOnce(Simd) -> T) -> T {
    work(Simd(Level::Portable))
}

/// Each lane's bit. Were they seen as constants, the optimiser would treat some lanes one by one.
#[inline]
fn lane_bits() -> &'static Block {
    static BITS: Block = {
        let (mut bits, mut lane) = ([0; BLOCK], 0);
        while lane < BLOCK {
            bits[lane] = 1 << lane;
            lane += 1;
        }
        bits
    };
    std::hint::black_box(&BITS)
}

#[inline]
pub(super) fn mask_of(words: &Block) -> u32 {
    let bits = words.iter().zip(lane_bits());
    bits.fold(0, |mask, (&word, bit)| {
        mask | bit & u32::from(word != 0).wrapping_neg()
    })
}

/// All ones in the lanes of `mask`, and zero in the others.
#[inline]
pub(crate) fn flags_of(mask: u32) -> Block {
    let bits = lane_bits();
    block_of(|lane| u32::from(mask & bits[lane] != 0).wrapping_neg())
}

/// Takes the lanes of `mask` from `other`.
#[inline(always)]
pub(crate) fn blend(own: &mut Block, other: &Block, mask: u32) {
    if mask != 0 {
        Simd(Level::Portable).blend(own, other, mask);
    }
}

#[inline]
pub(super) fn permute(table: &Block, indices: &Block) -> Block {
    block_of(|lane| table[indices[lane] as usize % BLOCK])
}

#[inline]
pub(super) fn load(words: &[AtomicU32; OCTET]) -> [u32; OCTET] {
    words.each_ref().map(|word| word.load(Relaxed))
}

#[inline]
pub(super) fn store(words: &[AtomicU32; OCTET], values: [u32; OCTET]) {
    for (word, value) in words.iter().zip(values) {
        word.store(value, Relaxed);
    }
}
