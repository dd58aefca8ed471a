//! A record of the bytes that one instruction reads and writes.

use crate::lane_addresses::{Space, low_bytes};

/// Whether an address of LDS is the greatest `i32` and an instruction's offset. Triton gives that
/// to the lanes that are to do nothing.
pub(crate) fn is_masked(address: u64) -> bool {
    address.wrapping_sub(i32::MAX as u64) <= u16::MAX.into()
}

/// Accesses of one size that lie equally far apart. None of them crosses the end of a word.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stride {
    pub(crate) address: u64,
    /// From each to the next.
    pub(crate) step: i32,
    pub(crate) count: u8,
    pub(crate) size: u8,
    /// The lane of the first, unless they are scalar. Each further one is the next lane's.
    pub(crate) lane: Option<u8>,
    pub(crate) space: Space,
    pub(crate) is_write: bool,
}

impl Stride {
    pub(crate) fn address_at(&self, index: usize) -> u64 {
        (self.address).wrapping_add_signed(i64::from(self.step) * index as i64)
    }

    pub(crate) fn addresses(&self) -> impl Iterator<Item = u64> + Clone + use<> {
        let stride = *self;
        (0..self.count.into()).map(move |index| stride.address_at(index))
    }

    /// The addresses of its first access and of its last.
    pub(crate) fn ends(&self) -> [u64; 2] {
        [self.address, self.address_at(usize::from(self.count) - 1)]
    }

    /// How many different addresses it has.
    pub(crate) fn distinct(&self) -> usize {
        match self.step {
            0 => 1,
            _ => self.count.into(),
        }
    }

    /// The bits of its word that the access at `address` has.
    pub(crate) fn bits_at(&self, address: u64) -> u32 {
        low_bytes(self.size.into()) << (8 * (address % 4))
    }

    /// The lane of the first access to the word that has `address`, if there is one.
    pub(crate) fn lane_at(&self, address: u64) -> Option<Option<usize>> {
        let index = self.addresses().position(|it| it / 4 == address / 4)?;
        Some(self.lane.map(|first| usize::from(first) + index))
    }

    /// Takes in the first access of `next` if that goes on in the same way.
    pub(crate) fn extend(&mut self, next: &Self) -> bool {
        let kind = |it: &Self| (it.size, it.space, it.is_write);
        if kind(self) != kind(next) || self.lane.map(|it| it + self.count) != next.lane {
            return false;
        }
        if self.count == 1
            && let Ok(step) = i32::try_from(next.address.wrapping_sub(self.address).cast_signed())
        {
            self.step = step;
        }
        let fits = self.address_at(self.count.into()) == next.address;
        self.count += u8::from(fits);
        fits
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Journal {
    /// In the order of the accesses.
    pub(crate) strides: Vec<Stride>,
    /// For each access that writes, what its word held before.
    pub(crate) replaced: Vec<u32>,
    /// The first lane whose access to LDS was out of range, with its last byte.
    pub(crate) dropped: Option<(usize, u64)>,
}

impl Journal {
    pub(crate) fn clear(&mut self) {
        self.strides.clear();
        self.replaced.clear();
        self.dropped = None;
    }

    /// Adds a stride of one access.
    pub(crate) fn push(&mut self, access: Stride) {
        if !(self.strides.last_mut()).is_some_and(|last| last.extend(&access)) {
            self.strides.push(access);
        }
    }

    /// Each address that it reads or writes, with its stride.
    pub(crate) fn accesses(&self, is_write: bool) -> impl Iterator<Item = (&Stride, u64)> + Clone {
        let strides = self
            .strides
            .iter()
            .filter(move |it| it.is_write == is_write);
        strides.flat_map(|stride| stride.addresses().map(move |address| (stride, address)))
    }
}
