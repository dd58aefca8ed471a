//! Where the lanes of one access point.

use crate::facts::HwBits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Space {
    Memory,
    Lds,
}

/// The addresses of some lanes in one space.
#[derive(Clone, Debug)]
pub(crate) struct LaneAddresses {
    pub(crate) space: Space,
    pub(crate) lanes: u64,
    /// How many bytes are in range for every lane. What is not reads zero and is not written.
    least_room: u32,
    /// How many bytes are in range for each lane, once [`Self::limit`] has narrowed them.
    room: [u32; 64],
    /// What an access that is out of range sets.
    pub(crate) out_of_range_flag: HwBits,
    /// The bytes from one word of a lane to its next.
    pub(crate) interleave: u64,
    pub(crate) addresses: [u64; 64],
}

impl Default for LaneAddresses {
    fn default() -> Self {
        Self {
            space: Space::Memory,
            lanes: 0,
            least_room: u32::MAX,
            room: [0; 64],
            out_of_range_flag: HwBits::NONE,
            interleave: 4,
            addresses: [0; 64],
        }
    }
}

impl LaneAddresses {
    pub(crate) fn reset(&mut self, lanes: u64) {
        (self.space, self.lanes, self.interleave) = (Space::Memory, lanes, 4);
        (self.least_room, self.out_of_range_flag) = (u32::MAX, HwBits::NONE);
    }

    /// Whether the first `bytes` bytes of every lane are in range.
    pub(crate) fn all_in_range(&self, bytes: u32) -> bool {
        bytes <= self.least_room
    }

    /// Whether the first `bytes` bytes of one lane are in range.
    #[inline]
    pub(crate) fn is_in_range(&self, lane: usize, bytes: u32) -> bool {
        self.all_in_range(bytes) || bytes <= self.room[lane]
    }

    /// Gives each of a wave's `count` lanes as many bytes as `room` says for it and its address.
    #[inline]
    pub(crate) fn limit(&mut self, count: usize, room: impl Fn(usize, u64) -> u32) {
        let mut least = u32::MAX;
        for (lane, own) in self.room[..count].iter_mut().enumerate() {
            *own = room(lane, self.addresses[lane]);
            let inactive = (!self.lanes >> lane & 1) as u32;
            least = least.min(*own | inactive.wrapping_neg());
        }
        self.least_room = least;
    }

    /// The address of a lane's `byte`th byte.
    #[inline]
    pub(crate) fn byte_address(&self, lane: usize, byte: u64) -> u64 {
        let first = self.addresses[lane];
        let within = first % 4 + byte;
        (first & !3).wrapping_add(within / 4 * self.interleave + within % 4)
    }

    /// The one or two parts of an access that each lie within a word: the bytes before it, its address
    /// and its size.
    #[inline]
    pub(crate) fn pieces(
        &self,
        lane: usize,
        word: usize,
        size: u32,
    ) -> impl Iterator<Item = (u32, u64, u32)> + use<> {
        let address = |byte: u32| self.byte_address(lane, 4 * word as u64 + u64::from(byte));
        let first = size.min(4 - address(0) as u32 % 4);
        let pieces = [
            (0, address(0), first),
            (first, address(first), size - first),
        ];
        pieces.into_iter().filter(|piece| piece.2 > 0)
    }

    /// What the addresses of its lanes have in common.
    #[inline]
    pub(crate) fn survey(&self, count: usize) -> Survey {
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

pub(crate) struct Survey {
    pub(crate) least: u64,
    /// From the least address to the greatest.
    pub(crate) spread: u64,
    /// The greatest of one, two and four that divides every address.
    pub(crate) alignment: usize,
    /// Whether every lane is active, and has the word after the previous lane's.
    pub(crate) is_run: bool,
}

/// The mask of a word's first `count` bytes, of which there are one to four.
#[inline]
pub(crate) const fn low_bytes(count: u32) -> u32 {
    u32::MAX >> (32 - 8 * count)
}
