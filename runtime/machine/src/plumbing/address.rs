//! Works out where each lane of a memory instruction points.

use wavetrap_isa::internal::Trait;
use wavetrap_isa::registers::{
    BoundsCheck, BufferDescriptor, buffer_word1, buffer_word2, buffer_word3,
};
use wavetrap_isa::{Encoding, Role};

use super::batch::{Batch, Space};
use crate::context::Context;
use crate::memory::canonical;
use crate::op::{Op, Place};
use crate::simd::{lanes_in, widest};
use crate::wave::scalars::Scalar;
use crate::wave::vectors::Row;

/// Where LDS and each lane's scratch memory are among flat addresses. No pointer looks like these.
pub(crate) const SHARED_APERTURE: u64 = 1 << 48;
pub(crate) const PRIVATE_APERTURE: u64 = 2 << 48;

/// The bits of M0 that are an address in LDS.
pub(crate) const LDS_ADDRESS: u32 = 0xffff;

impl Context<'_> {
    /// Fills `batch` for the lanes that reach one space, and gives those that reach another.
    pub(super) fn aim(&self, op: &Op, lanes: u64, batch: &mut Batch) -> u64 {
        let plan = op.access_plan();
        batch.reset(lanes);
        match op.instruction.encoding() {
            Encoding::Ds => self.aim_at_lds(op, plan.offset, batch),
            Encoding::Mubuf | Encoding::Mtbuf => self.aim_at_buffer(op, batch),
            Encoding::Scratch => {
                let offset = (self.scalar(op, Role::Saddr) as u32).wrapping_add(plan.offset);
                let own = self.address_row(op, 0);
                self.aim_at_scratch(batch, |lane| own.0[lane].wrapping_add(offset));
            }
            Encoding::Flat => {
                self.aim_at_global(op, batch);
                return self.split_flat(batch);
            }
            _ => self.aim_at_global(op, batch),
        }
        0
    }

    /// One word of each lane's address: zero if there is none, or the lane's own place.
    #[inline(always)]
    fn address_row(&self, op: &Op, word: usize) -> &Row {
        static BY_LANE: Row = {
            let (mut row, mut lane) = (Row::ZERO, 0);
            while lane < row.0.len() {
                row.0[lane] = 4 * lane as u32;
                lane += 1;
            }
            row
        };
        match op.place(Role::Addr).row() {
            Some(row) if word < op.words(Role::Addr) => &self.wave.rows[row + word],
            None if word == 0 && op.access_plan().by_lane => &BY_LANE,
            _ => &Row::ZERO,
        }
    }

    pub(super) fn aim_at_lds(&self, op: &Op, mut offset: u32, batch: &mut Batch) {
        batch.space = Space::Lds;
        if op.access_plan().by_lane {
            offset += self.wave.m0() & LDS_ADDRESS;
        }
        let (own, lanes) = (self.address_row(op, 0), self.wave.lanes());
        widest(
            self.wide,
            #[inline(always)]
            || {
                for (address, own) in batch.addresses[..lanes].iter_mut().zip(&own.0) {
                    *address = own.wrapping_add(offset).into();
                }
            },
        );
        if self.wave.facts.m0_bounds_lds {
            let bound = u64::from(self.wave.m0());
            batch.keep_in_range(|address, _, word| address + 4 * word < bound);
        }
    }

    /// Where a load that goes to LDS puts the first lane's data.
    pub(crate) fn lds_destination(&self, op: &Op) -> u32 {
        let wide_lds = self.wave.facts.lds_size > LDS_ADDRESS + 1;
        let base = if wide_lds {
            self.wave.m0()
        } else {
            self.wave.m0() & LDS_ADDRESS
        };
        base.wrapping_add(op.access_plan().offset)
    }

    fn aim_at_global(&self, op: &Op, batch: &mut Batch) {
        let offset = i64::from(op.access_plan().offset as i32);
        let base = self.scalar(op, Role::Saddr).wrapping_add_signed(offset);
        let (low, high) = (self.address_row(op, 0), self.address_row(op, 1));
        let lanes = self.wave.lanes();
        widest(
            self.wide,
            #[inline(always)]
            || {
                for (lane, address) in batch.addresses[..lanes].iter_mut().enumerate() {
                    *address =
                        base.wrapping_add(u64::from(high.0[lane]) << 32 | u64::from(low.0[lane]));
                }
            },
        );
    }

    /// Keeps the lanes that point into the same space as the first, and gives the others.
    fn split_flat(&self, batch: &mut Batch) -> u64 {
        let addresses = batch.addresses;
        let aperture = |lane: usize| {
            let upper = addresses[lane] >> 32 << 32;
            Some(upper).filter(|it| [SHARED_APERTURE, PRIVATE_APERTURE].contains(it))
        };
        let all = batch.lanes;
        let chosen = lanes_in(all).next().and_then(aperture);
        let same = lanes_in(all).filter(|&lane| aperture(lane) == chosen);
        batch.reset(same.map(|lane| 1 << lane).sum());
        match chosen {
            Some(SHARED_APERTURE) => {
                batch.space = Space::Lds;
                batch.addresses = addresses.map(|address| (address as u32).into());
            }
            Some(_) => self.aim_at_scratch(batch, |lane| addresses[lane] as u32),
            None => {}
        }
        all & !batch.lanes
    }

    /// Scratch memory has the first word of every lane, then the second, and so on.
    fn aim_at_scratch(&self, batch: &mut Batch, offset: impl Fn(usize) -> u32) {
        let wave = &*self.wave;
        let register = wave.scalars.pair(Scalar::FLAT_SCRATCH);
        let base = match wave.facts.scratch_base {
            _ if wave.facts.scratch_in_blocks => wave.scratch_origin + (register >> 32 << 8),
            bits if bits.exists() => wave.get_wide(bits),
            _ => register,
        };
        batch.interleave = 4 * wave.lanes() as u64;
        for lane in 0..wave.lanes() {
            let offset = u64::from(offset(lane));
            let within = offset / 4 * batch.interleave + 4 * lane as u64 + offset % 4;
            batch.addresses[lane] = base.wrapping_add(within);
        }
    }

    pub(crate) fn descriptor(&self, op: &Op) -> BufferDescriptor {
        let first = op.place(Role::Rsrc).scalar();
        let word = |word: usize| first.map_or(0, |it| self.wave.scalars.word(it.plus(word as u8)));
        BufferDescriptor::new(self.wave.target(), std::array::from_fn(word))
    }

    fn aim_at_buffer(&self, op: &Op, batch: &mut Batch) {
        let plan = op.access_plan();
        let buffer = Buffer::new(self.descriptor(op), op.has(Trait::Formatted), plan.indexed);
        let soffset = self.scalar(op, Role::Soffset) as u32;
        let indices = if plan.indexed {
            self.address_row(op, 0)
        } else {
            &Row::ZERO
        };
        let offsets = match op.place(Role::Addr) {
            Place::None => &Row::ZERO,
            _ => self.address_row(op, plan.indexed.into()),
        };
        let index =
            |lane: usize| indices.0[lane].wrapping_add(lane as u32 * u32::from(buffer.adds_lane));
        let offset = |lane: usize| offsets.0[lane].wrapping_add(plan.offset);
        let base = buffer.base.wrapping_add(soffset.into());
        batch.interleave = buffer.interleaved.map_or(4, |records| 4 * records);
        widest(
            self.wide,
            #[inline(always)]
            || {
                let addresses = batch.addresses[..self.wave.lanes()].iter_mut().zip(0..64);
                // Apart, the usual case is a loop of plain multiplications.
                match buffer.interleaved {
                    None => addresses.for_each(|(address, lane)| {
                        let within = u64::from(index(lane)) * u64::from(buffer.stride as u32)
                            + u64::from(offset(lane));
                        *address = base.wrapping_add(within);
                    }),
                    Some(records) => addresses.for_each(|(address, lane)| {
                        *address = base.wrapping_add(buffer.interleave(
                            records,
                            index(lane).into(),
                            offset(lane).into(),
                        ));
                    }),
                }
            },
        );
        let Some(check) = buffer.check else {
            return;
        };
        let (records, stride) = (buffer.records, buffer.stride);
        let is_unindexed = !plan.indexed;
        if check == BoundsCheck::Index && is_unindexed && records >= self.wave.lanes() as u64 {
            return;
        }
        batch.keep_in_range(|_, lane, word| {
            let (index, offset) = (u64::from(index(lane)), u64::from(offset(lane)) + 4 * word);
            match check {
                BoundsCheck::IndexAndOffset => index < records && offset < stride,
                BoundsCheck::Index => index < records,
                BoundsCheck::Empty => records > 0,
                _ => offset < records,
            }
        });
    }
}

/// What a descriptor says about addresses.
struct Buffer {
    base: u64,
    stride: u64,
    records: u64,
    adds_lane: bool,
    /// How many records have their words side by side.
    interleaved: Option<u64>,
    check: Option<BoundsCheck>,
}

impl Buffer {
    fn new(descriptor: BufferDescriptor, is_formatted: bool, is_indexed: bool) -> Self {
        let get = |field| u64::from(descriptor.get(field).unwrap_or_default());
        let adds_lane = get(&buffer_word3::ADD_TID_ENABLE) != 0;
        let mut stride = get(&buffer_word1::STRIDE);
        if adds_lane && !is_formatted {
            stride |= get(&buffer_word3::DATA_FORMAT) << 14;
        }
        let is_interleaved = get(&buffer_word1::SWIZZLE_ENABLE) != 0;
        let check = match descriptor.get(&buffer_word3::OOB_SELECT) {
            Some(select) => BoundsCheck::from_value(select).map(|it| {
                if it == BoundsCheck::Raw && is_interleaved && stride > 0 {
                    BoundsCheck::IndexAndOffset
                } else {
                    it
                }
            }),
            None if adds_lane => None,
            None if is_indexed && stride > 0 => Some(BoundsCheck::Index),
            None => Some(BoundsCheck::Raw),
        };
        Self {
            base: canonical(descriptor.base()),
            stride,
            records: get(&buffer_word2::NUM_RECORDS),
            adds_lane,
            interleaved: is_interleaved.then(|| 8 << get(&buffer_word3::INDEX_STRIDE)),
            check,
        }
    }

    #[inline(always)]
    fn interleave(&self, records: u64, index: u64, offset: u64) -> u64 {
        let (group, member) = (index & !(records - 1), index & (records - 1));
        group * self.stride + (offset & !3) * records + 4 * member + offset % 4
    }
}
