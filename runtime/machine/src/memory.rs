//! A sparse address space that threads can share.

use crate::facts::Facts;
use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::{Mutex, PoisonError};
use wavetrap_isa::Target;

/// The most bits that any target's addresses have.
fn widest_address() -> u32 {
    let all = Target::ALL.iter().map(|&it| Facts::of(it).address_bits);
    all.max().unwrap_or(u64::BITS)
}

/// An address that has no memory behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no memory at {0:#x}")]
pub struct Unmapped(pub u64);

/// Why a region cannot be mapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MapError {
    /// Its base is not a multiple of four, or it does not lie within one half of the widest address space.
    #[error("a region must start on a word, and lie within one half of the address space")]
    Misplaced,
    /// It overlaps another.
    #[error("the region overlaps another")]
    Overlap,
    /// The host has not that much memory.
    #[error("there is not enough memory for the region")]
    TooLarge,
}

/// Adjacent bytes.
#[derive(Debug)]
pub(crate) struct Region {
    pub(crate) base: u64,
    pub(crate) size: u64,
    pub(crate) writable: bool,
    pub(crate) words: Box<[AtomicU32]>,
}

impl Region {
    /// Whether it has all `size` bytes from `address` on.
    #[inline]
    pub(crate) fn holds(&self, address: u64, size: u64) -> bool {
        let offset = address.wrapping_sub(self.base);
        offset < self.size && size <= self.size - offset
    }

    /// The words from `address` on.
    #[inline]
    pub(crate) fn words_from(&self, address: u64) -> &[AtomicU32] {
        &self.words[(address - self.base) as usize / 4..]
    }
}

/// Regions of a 48-bit address space. Any other address faults.
///
/// ```
/// let mut memory = wavetrap::machine::Memory::default();
/// memory.map(0x1000, 8)?;
/// memory.write(0x1001, &[1, 2, 3, 4])?;
/// assert_eq!(memory.read(0x1000, 6)?, [0, 1, 2, 3, 4, 0]);
/// assert!(memory.read(0x1004, 8).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Memory {
    /// By rising base.
    regions: Vec<Region>,
    /// Held during an atomic of two words.
    wide_atomics: Mutex<()>,
}

impl Clone for Memory {
    /// A copy that shares nothing with this.
    fn clone(&self) -> Self {
        let copy = |word: &AtomicU32| AtomicU32::new(word.load(Relaxed));
        let regions = self.regions.iter().map(|region| Region {
            words: region.words.iter().map(copy).collect(),
            ..*region
        });
        Self {
            regions: regions.collect(),
            wide_atomics: Mutex::default(),
        }
    }
}

impl Memory {
    /// Adds `size` bytes of zeros at `base`.
    ///
    /// # Errors
    /// If `base` is no multiple of four, the region leaves its half of the address space or
    /// overlaps another, or the host has too little memory.
    pub fn map(&mut self, base: u64, size: u64) -> Result<(), MapError> {
        let last = base
            .checked_add(size.saturating_sub(1))
            .ok_or(MapError::Misplaced)?;
        // Handlers use some addresses of the upper half without the copies of their highest bit.
        let half = |address: u64| address.cast_signed() >> (widest_address() - 1);
        if !base.is_multiple_of(4)
            || !matches!((half(base), half(last)), (0, 0) | (-1, -1) | (1, 1))
        {
            return Err(MapError::Misplaced);
        }
        if self
            .regions
            .iter()
            .any(|it| it.holds(base, 1) || (base..=last).contains(&it.base))
        {
            return Err(MapError::Overlap);
        }
        // The host provides pages of zeros only as they are touched.
        let words = bytemuck::try_zeroed_slice_box(size.div_ceil(4) as usize);
        let region = Region {
            base,
            size,
            writable: true,
            words: words.map_err(|()| MapError::TooLarge)?,
        };
        self.regions
            .insert(self.regions.partition_point(|it| it.base < base), region);
        Ok(())
    }

    /// Keeps waves from writing the region at `base`.
    pub fn protect(&mut self, base: u64) {
        for region in self.regions.iter_mut().filter(|it| it.base == base) {
            region.writable = false;
        }
    }

    /// The addresses of each region.
    pub fn regions(&self) -> impl Iterator<Item = Range<u64>> {
        self.regions
            .iter()
            .map(|it| it.base..it.base.saturating_add(it.size))
    }

    #[inline]
    pub(crate) fn region(&self, address: u64) -> Option<&Region> {
        let after = self.regions.partition_point(|it| it.base <= address);
        self.regions[..after]
            .last()
            .filter(|it| it.holds(address, 1))
    }

    fn span(&self, address: u64, size: usize) -> Result<&[AtomicU32], Unmapped> {
        match self.region(address) {
            _ if size == 0 => Ok(&[]),
            Some(region) if region.holds(address, size as u64) => Ok(region.words_from(address)),
            Some(region) => Err(Unmapped(region.base.wrapping_add(region.size))),
            None => Err(Unmapped(address)),
        }
    }

    /// Copies bytes out of one region.
    ///
    /// # Errors
    /// If the bytes do not all lie in one region.
    pub fn read(&self, address: u64, size: usize) -> Result<Vec<u8>, Unmapped> {
        let skipped = address as usize % 4;
        let words = self
            .span(address, size)?
            .iter()
            .take((skipped + size).div_ceil(4));
        let words: Vec<_> = words.map(|word| word.load(Relaxed).to_le_bytes()).collect();
        let mut bytes = words.into_flattened();
        bytes.drain(..skipped.min(bytes.len()));
        bytes.truncate(size);
        Ok(bytes)
    }

    /// Copies bytes into one region, even a protected one.
    ///
    /// # Errors
    /// If the bytes do not all lie in one region. None is written then.
    pub fn write(&self, address: u64, bytes: &[u8]) -> Result<(), Unmapped> {
        let words = self.span(address, bytes.len())?;
        let skipped = address as usize % 4;
        let (whole, _) = if skipped == 0 {
            bytes.as_chunks()
        } else {
            (&[][..], bytes)
        };
        for (word, value) in words.iter().zip(whole) {
            word.store(u32::from_le_bytes(*value), Relaxed);
        }
        for (index, &byte) in bytes.iter().enumerate().skip(4 * whole.len()) {
            let (word, shift) = ((skipped + index) / 4, 8 * ((skipped + index) % 4));
            put_bits(&words[word], 0xff << shift, u32::from(byte) << shift);
        }
        Ok(())
    }

    /// The `count` words from an aligned address on.
    #[doc(hidden)]
    pub fn words(&self, address: u64, count: usize) -> Result<&[AtomicU32], Unmapped> {
        Ok(&self.span(address, 4 * count)?[..count])
    }

    /// Changes a value of one or two words at once, and gives the old one.
    pub(crate) fn update(&self, words: &[AtomicU32], mut change: impl FnMut(u64) -> u64) -> u64 {
        let [low, high] = words else {
            let update =
                words[0].fetch_update(SeqCst, SeqCst, |old| Some(change(old.into()) as u32));
            return update.unwrap_or_else(|old| old).into();
        };
        let _held = self
            .wide_atomics
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let old = u64::from(high.load(SeqCst)) << 32 | u64::from(low.load(SeqCst));
        let new = change(old);
        low.store(new as u32, SeqCst);
        high.store((new >> 32) as u32, SeqCst);
        old
    }
}

/// Writes the bits of `word` that `mask` has, and leaves the others to other threads.
#[inline]
pub(crate) fn put_bits(word: &AtomicU32, mask: u32, bits: u32) {
    if mask == u32::MAX {
        return word.store(bits, Relaxed);
    }
    let _always_changes =
        word.fetch_update(Relaxed, Relaxed, |old| Some(old & !mask | bits & mask));
}
