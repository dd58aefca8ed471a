//! Runs loops over lanes with the widest vectors that the host has.
//!
//! All of the crate's `unsafe` code is in this module. What it does for x86-64 has a twin in
//! `portable`, which other hosts use and which the tests compare it with.

mod portable;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::sync::atomic::AtomicU32;

pub(crate) use portable::{blend, flags_of};

/// The lanes that a loop takes at a time: all of a wave32, and half of a wave64.
pub(crate) const BLOCK: usize = 32;

/// The words that move to or from shared memory at once.
pub(crate) const OCTET: usize = 8;

/// A word for each lane of a block.
pub(crate) type Block = [u32; BLOCK];

/// Unlike `array::from_fn`, it is always inlined.
#[inline(always)]
pub(crate) fn block_of(word: impl Fn(usize) -> u32) -> Block {
    let mut block = [0; BLOCK];
    for (lane, own) in block.iter_mut().enumerate() {
        *own = word(lane);
    }
    block
}

/// The numbers of the set bits, from the lowest.
#[inline]
pub(crate) fn lanes_in(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % 64)?;
        mask &= mask - 1;
        Some(lane)
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// A set of vector instructions. Having one is proof that the host has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Level);

/// Calls the function of a level's own module, or else the portable one.
macro_rules! by_level {
    ($simd:ident.$name:ident($($argument:expr),*)) => {
        match $simd.0 {
            Level::Portable => portable::$name($($argument),*),
            // SAFETY: a `Simd` has this level only where the host has its features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::avx2::$name($($argument),*) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::avx512::$name($($argument),*) },
        }
    };
}

#[allow(unsafe_code)]
impl Simd {
    /// Those that the host has, from the narrowest.
    pub fn available() -> impl Iterator<Item = Self> {
        let levels = [
            (Level::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx2, x86::has_avx2()),
            #[cfg(target_arch = "x86_64")]
            (Level::Avx512, x86::has_avx512()),
        ];
        let present = levels.into_iter().filter(|&(_, is_present)| is_present);
        present.map(|(level, _)| Self(level))
    }

    pub(crate) fn widest() -> Self {
        Self::available().last().unwrap_or(Self(Level::Portable))
    }

    /// Compiles `work` for each level, and runs it at this one. It must be inlined to gain anything.
    #[inline(always)]
    pub(crate) fn run<T>(self, work: impl FnOnce(Self) -> T) -> T {
        by_level!(self.run(work))
    }

    /// Whether behaviours have loops at this level. Baseline x86-64 has no fused multiply-add, so
    /// there they would gain little and take long to build.
    #[inline]
    pub(crate) fn has_loops(self) -> bool {
        self.0 != Level::Portable || !cfg!(target_arch = "x86_64")
    }

    /// As [`Self::run`], for work that is only compiled for the levels that [have loops](Self::has_loops).
    #[inline(always)]
    pub(crate) fn run_loop(self, work: impl FnOnce(Self)) {
        assert!(self.has_loops());
        self.run(work);
    }

    /// The mask of the lanes whose words are not zero.
    #[inline(always)]
    pub(crate) fn mask_of(self, words: &Block) -> u32 {
        by_level!(self.mask_of(words))
    }

    /// All ones in the lanes of `mask`, and zero in the others.
    #[inline(always)]
    pub(crate) fn flags_of(self, mask: u32) -> Block {
        by_level!(self.flags_of(mask))
    }

    /// Takes the lanes of `mask` from `other`.
    #[inline(always)]
    pub(crate) fn blend(self, own: &mut Block, other: &Block, mask: u32) {
        if mask == u32::MAX {
            *own = *other;
        } else {
            let taken = self.flags_of(mask);
            *own = block_of(|lane| other[lane] & taken[lane] | own[lane] & !taken[lane]);
        }
    }

    /// The word of `table` that the low five bits of each index name.
    #[inline(always)]
    pub(crate) fn permute(self, table: &Block, indices: &Block) -> Block {
        by_level!(self.permute(table, indices))
    }

    /// Loads each word as a relaxed atomic load would.
    #[inline(always)]
    pub(crate) fn load(self, words: &[AtomicU32; OCTET]) -> [u32; OCTET] {
        by_level!(self.load(words))
    }

    /// Stores each word as a relaxed atomic store would.
    #[inline(always)]
    pub(crate) fn store(self, words: &[AtomicU32; OCTET], values: [u32; OCTET]) {
        by_level!(self.store(words, values))
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn every_level_does_what_its_methods_say() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for simd in Simd::available() {
            for _ in 0..100 {
                let (words, others): (Block, Block) = random.random();
                let mask: u32 = random.random();
                let is_set = |lane: usize| mask >> lane & 1 == 1;

                let sparse = block_of(|lane| u32::from(is_set(lane)) << (words[lane] % 32));
                assert_eq!(simd.mask_of(&sparse), mask);

                let mut blended = words;
                simd.blend(&mut blended, &others, mask);
                let chosen = |lane| if is_set(lane) { others } else { words };
                assert_eq!(blended, block_of(|lane| chosen(lane)[lane]));

                let permuted = block_of(|lane| words[others[lane] as usize % BLOCK]);
                assert_eq!(simd.permute(&words, &others), permuted);

                let (shared, values) = (Default::default(), random.random());
                simd.store(&shared, values);
                assert_eq!(simd.load(&shared), values);
                assert_eq!(shared.map(AtomicU32::into_inner), values);
            }
        }
    }
}
