//! Seeded random numbers.

use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub(crate) type Random = Xoshiro256PlusPlus;

/// What a stream of random numbers is for. Each has its own, so that a change to one size of a
/// case leaves the other values alone.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Cases,
    Group,
    Schedule,
    Garbage,
    Cluster,
    Wave(usize),
}

impl Stream {
    pub(crate) fn of(self, seed: u64) -> Random {
        let number = match self {
            Self::Cases => 0,
            Self::Group => 1,
            Self::Schedule => 2,
            Self::Garbage => 3,
            Self::Wave(index) => 4 + index as u64,
            Self::Cluster => u8::MAX.into(),
        };
        Random::seed_from_u64(seed ^ number.rotate_right(8))
    }
}

/// Fills `words` with values that all differ, far faster than one draw each.
pub(crate) fn scatter(words: &mut [u32], random: &mut Random) {
    let (start, stride) = (random.next_u32(), random.next_u32() | 1);
    for (index, word) in words.iter_mut().enumerate() {
        *word = start.wrapping_add(stride.wrapping_mul(index as u32));
    }
}
