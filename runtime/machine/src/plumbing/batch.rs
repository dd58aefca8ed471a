//! Where the lanes of one access point.

use crate::simd::lanes_in;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Space {
    Memory,
    Lds,
}

/// The most words that one lane moves with their own range checks.
const WORDS: usize = 4;

/// The addresses of some lanes in one space.
#[derive(Clone, Debug)]
pub(crate) struct Batch {
    pub(crate) space: Space,
    pub(crate) lanes: u64,
    /// For each word, the lanes that are in range. The others read zero and write nothing.
    pub(crate) in_range: [u64; WORDS],
    /// The bytes from one word of a lane to its next.
    pub(crate) interleave: u64,
    pub(crate) addresses: [u64; 64],
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            space: Space::Memory,
            lanes: 0,
            in_range: [0; WORDS],
            interleave: 4,
            addresses: [0; 64],
        }
    }
}

impl Batch {
    pub(crate) fn reset(&mut self, lanes: u64) {
        (self.space, self.lanes, self.interleave) = (Space::Memory, lanes, 4);
        self.in_range = [lanes; WORDS];
    }

    /// Whether all its lanes have `words` words in range.
    pub(super) fn is_in_range(&self, words: usize) -> bool {
        self.in_range[(words - 1).min(WORDS - 1)] == self.lanes
    }

    /// Narrows the lanes by a test of an address, a lane and a word.
    pub(super) fn keep_in_range(&mut self, test: impl Fn(u64, usize, u64) -> bool) {
        for lane in lanes_in(self.lanes) {
            // A later word is never in range where an earlier one is not.
            for word in (0..WORDS)
                .rev()
                .take_while(|&it| !test(self.addresses[lane], lane, it as u64))
            {
                self.in_range[word] &= !(1 << lane);
            }
        }
    }

    /// The address of a lane's `byte`th byte.
    #[inline(always)]
    pub(crate) fn byte_address(&self, lane: usize, byte: u64) -> u64 {
        let first = self.addresses[lane];
        let within = first % 4 + byte;
        (first & !3).wrapping_add(within / 4 * self.interleave + within % 4)
    }

    /// The one or two parts of an access that each lie within a word: the bytes before it, its address
    /// and its size. An access that is out of range has none.
    #[inline(always)]
    pub(super) fn pieces(
        &self,
        lane: usize,
        word: usize,
        size: u32,
    ) -> impl Iterator<Item = (u32, u64, u32)> + use<> {
        let size = if self.in_range[word.min(WORDS - 1)] >> lane & 1 == 1 {
            size
        } else {
            0
        };
        let address = |byte: u32| self.byte_address(lane, 4 * word as u64 + u64::from(byte));
        let first = size.min(4 - address(0) as u32 % 4);
        let pieces = [
            (0, address(0), first),
            (first, address(first), size - first),
        ];
        pieces.into_iter().filter(|piece| piece.2 > 0)
    }

    /// What the addresses of its lanes have in common.
    #[inline(always)]
    pub(super) fn survey(&self, count: usize) -> Survey {
        let lanes = self.lanes;
        let first = self.addresses[lanes.trailing_zeros() as usize % 64];
        let addresses = self.addresses[..count].iter().zip(0..);
        let scatter = addresses.clone().fold(0, |all, (address, lane)| {
            all | address.wrapping_sub(first) ^ (4 * lane)
        });
        if scatter == 0 && lanes.count_ones() as usize == count {
            return Survey {
                least: first,
                spread: 4 * (count as u64 - 1),
                alignment: 1 << first.trailing_zeros().min(2),
                is_run: true,
            };
        }
        // Distances of 32 bits are far quicker to compare, and `beyond` shows any that has more.
        let (mut least, mut most, mut bits, mut beyond) = (0, 0, 0, 0);
        for (address, lane) in addresses {
            let distance = address.wrapping_sub(first) & (lanes >> lane & 1).wrapping_neg();
            let short = distance as i32;
            (least, most, bits) = (least.min(short), most.max(short), bits | short);
            beyond |= distance.wrapping_add(1 << 31) >> 32;
        }
        Survey {
            least: first.wrapping_add_signed(least.into()),
            spread: if beyond == 0 {
                most.abs_diff(least).into()
            } else {
                u64::MAX
            },
            alignment: 1 << (first | bits as u64).trailing_zeros().min(2),
            is_run: false,
        }
    }
}

pub(super) struct Survey {
    pub(super) least: u64,
    /// From the least address to the greatest.
    pub(super) spread: u64,
    /// The greatest of one, two and four that divides every address.
    pub(super) alignment: usize,
    /// Whether every lane is active, and has the word after the previous lane's.
    pub(super) is_run: bool,
}

/// The mask of a word's first `count` bytes, of which there are one to four.
#[inline(always)]
pub(super) const fn low_bytes(count: u32) -> u32 {
    u32::MAX >> (32 - 8 * count)
}
