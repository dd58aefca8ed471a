//! The usual access to memory, which is checked once for all lanes.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use crate::Wave;
use crate::context::Context;
use crate::lane_addresses::low_bytes;
use crate::lane_addresses::{LaneAddresses, Space};
use crate::memory::put_bits;
use crate::simd::{BLOCK, lanes_in};

/// Words of memory that hold all that a access moves.
pub(crate) struct Window<'a> {
    access: &'a LaneAddresses,
    words: &'a [AtomicU32],
    /// The first word's address.
    start: u64,
    is_run: bool,
}

impl<'a> Context<'a> {
    /// The part of one region that has `size` aligned bytes for every lane, if there is one.
    pub(crate) fn window<'b>(
        &mut self,
        access: &'b LaneAddresses,
        size: usize,
        write: bool,
    ) -> Option<Window<'b>>
    where
        'a: 'b,
    {
        if access.space != Space::Memory
            || !access.all_in_range(size as u32)
            || write && self.wave.drops_stores()
        {
            return None;
        }
        let count = self.wave.lanes();
        let survey = self.simd.run(
            #[inline(always)]
            |_| access.survey(count),
        );
        let (words, unit) = (size.div_ceil(4), size.min(4));
        let extent = survey
            .spread
            .checked_add((words as u64 - 1) * access.interleave + unit as u64)?;
        let region = self.memory.region(survey.least)?;
        if !(survey.alignment >= unit
            && region.holds(survey.least, extent)
            && (region.writable || !write))
        {
            return None;
        }
        if self.watches_memory {
            self.show_batch(access, size, survey.is_run, write);
        }
        if self.common.journal.is_some() {
            self.note_layers(access, size, write);
        }
        Some(Window {
            access,
            words: region.words_from(survey.least),
            start: survey.least & !3,
            is_run: survey.is_run,
        })
    }

    fn show_batch(&mut self, access: &LaneAddresses, size: usize, is_run: bool, write: bool) {
        let (lanes, each) = if is_run && size >= 4 {
            (1, 4 * self.wave.lanes())
        } else {
            (access.lanes, size.min(4))
        };
        for lane in lanes_in(lanes) {
            for byte in (0..size as u64).step_by(4) {
                self.show(access.byte_address(lane, byte), each as u32, write);
            }
        }
    }
}

impl Window<'_> {
    /// The words from the first lane's `word`th on.
    #[inline]
    fn layer(&self, word: usize) -> &[AtomicU32] {
        &self.words[word * self.access.interleave as usize / 4..]
    }

    /// How many words into a layer an address is.
    #[inline]
    fn index(&self, address: u64) -> usize {
        (address - self.start) as usize / 4
    }

    #[inline]
    pub(super) fn load_words(&self, wave: &mut Wave, row: usize, words: usize) {
        let (
            count,
            LaneAddresses {
                lanes, addresses, ..
            },
        ) = (wave.lanes(), self.access);
        for word in 0..words {
            let (from, to) = (self.layer(word), &mut wave.rows[row + word].0[..count]);
            let load = |address| from[self.index(address)].load(Relaxed);
            if self.is_run {
                for (to, from) in to.as_chunks_mut::<BLOCK>().0.iter_mut().zip(blocks(from)) {
                    (0..BLOCK).for_each(|lane| to[lane] = from[lane].load(Relaxed));
                }
            } else if *lanes == wave.all_lanes {
                for (to, &address) in to.iter_mut().zip(addresses) {
                    *to = load(address);
                }
            } else {
                lanes_in(*lanes).for_each(|lane| to[lane] = load(addresses[lane]));
            }
        }
    }

    #[inline]
    pub(super) fn store_words(&self, wave: &Wave, row: usize, words: usize) {
        for word in 0..words {
            let (to, from) = (self.layer(word), &wave.rows[row + word].0[..wave.lanes()]);
            if self.is_run {
                for (to, from) in blocks(to).zip(blocks(from)) {
                    (0..BLOCK).for_each(|lane| to[lane].store(from[lane], Relaxed));
                }
            } else {
                for lane in lanes_in(self.access.lanes) {
                    to[self.index(self.access.addresses[lane])].store(from[lane], Relaxed);
                }
            }
        }
    }

    #[inline]
    pub(super) fn load_small(&self, lane: usize, size: u32) -> u32 {
        let address = self.access.addresses[lane];
        self.words[self.index(address)].load(Relaxed) >> (8 * (address % 4)) & low_bytes(size)
    }

    /// Takes each lane's word through `change`, atomically if other threads share the memory.
    #[inline]
    pub(crate) fn update(
        &self,
        is_shared: bool,
        olds: &mut [u32; 64],
        mut change: impl FnMut(usize, u32) -> u32,
    ) {
        let LaneAddresses { addresses, .. } = self.access;
        let mut left = self.access.lanes;
        while let Some(first) = lanes_in(left).next() {
            let word = &self.words[self.index(addresses[first])];
            if !is_shared {
                olds[first] = word.load(Relaxed);
                word.store(change(first, olds[first]), Relaxed);
                left &= left - 1;
                continue;
            }
            // Neighbours at one address take one turn at it, as the lanes of a reduction do.
            let same = lanes_in(left).take_while(|&lane| addresses[lane] == addresses[first]);
            let same: u64 = same.map(|lane| 1 << lane).sum();
            let _always_changes = word.fetch_update(SeqCst, SeqCst, |mut value| {
                for lane in lanes_in(same) {
                    olds[lane] = value;
                    value = change(lane, value);
                }
                Some(value)
            });
            left &= !same;
        }
    }

    /// Neighbours in one word are stored together, since a part of a word takes an atomic.
    pub(super) fn store_small(&self, values: &[u32; 64], size: u32) {
        let index = |lane: usize| self.index(self.access.addresses[lane]);
        let mut lanes = lanes_in(self.access.lanes).peekable();
        while let Some(word) = lanes.peek().map(|&lane| index(lane)) {
            let (mut mask, mut bits) = (0, 0);
            while let Some(lane) = lanes.next_if(|&lane| index(lane) == word) {
                let shift = 8 * (self.access.addresses[lane] % 4);
                let own = low_bytes(size) << shift;
                (mask, bits) = (mask | own, bits & !own | values[lane] << shift & own);
            }
            put_bits(&self.words[word], mask, bits);
        }
    }
}

/// A loop over a block has a known length, and so is unrolled.
fn blocks<T>(lanes: &[T]) -> impl Iterator<Item = &[T; BLOCK]> {
    lanes.as_chunks().0.iter()
}
