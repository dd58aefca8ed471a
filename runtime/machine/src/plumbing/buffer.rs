//! Address generation and range checks for vector buffer instructions.

use wavetrap_isa::Role;
use wavetrap_isa::internal::Trait;
use wavetrap_isa::registers::{
    BoundsCheck, BufferDescriptor, buffer_word1, buffer_word2, buffer_word3,
};

use super::op::Op;
use crate::context::Context;
use crate::facts::Facts;
use crate::lane_addresses::LaneAddresses;
use crate::memory::canonical;
use crate::simd::widest;
use crate::storage::Storage;
use crate::wave::vectors::Vgpr;

/// How many bits STRIDE has. DATA_FORMAT can supply those above them.
const STRIDE_BITS: u32 = 14;

/// How a swizzled buffer interleaves its records.
#[derive(Clone, Copy)]
struct Swizzle {
    /// How many records have their elements side by side. It is a power of two.
    records: u64,
    /// The bytes of an element, also a power of two.
    element: u64,
}

impl Swizzle {
    fn of(descriptor: BufferDescriptor, facts: &Facts) -> Option<Self> {
        let enable = descriptor.get(&buffer_word1::SWIZZLE_ENABLE)?;
        if enable == 0 {
            return None;
        }
        let size = descriptor
            .get(&buffer_word3::ELEMENT_SIZE)
            .unwrap_or(enable);
        Some(Self {
            records: 8 << descriptor.get(&buffer_word3::INDEX_STRIDE)?,
            element: facts.swizzle_elements[size as usize].into(),
        })
    }

    #[inline]
    fn apply(self, stride: u64, index: u64, offset: u64) -> u64 {
        let (member, byte) = (index & (self.records - 1), offset & (self.element - 1));
        (index - member) * stride + (offset - byte) * self.records + member * self.element + byte
    }

    /// The bytes from one word of an access to its next. A larger element holds all of them.
    fn word_distance(self) -> u64 {
        if self.element > 4 {
            4
        } else {
            4 * self.records
        }
    }
}

/// Which accesses are in range. The default lets all through.
#[derive(Clone, Copy, Default)]
struct RangeCheck {
    /// What the index must be below.
    records: Option<u32>,
    /// How many bytes the offset may reach into.
    bytes: Option<u32>,
    /// What each step of the index adds to the offset that is checked.
    stride: u32,
    /// Whether the last byte of a word must be in range, and not just its first.
    counts_payload: bool,
}

impl RangeCheck {
    /// How many bytes are in range from an index and an offset on.
    #[inline]
    fn room(self, index: u32, offset: u32) -> u32 {
        let offset = offset.saturating_add(index.wrapping_mul(self.stride));
        let left = self
            .bytes
            .map_or(u32::MAX, |bytes| bytes.saturating_sub(offset));
        if self.records.is_some_and(|records| index >= records) {
            0
        } else if self.counts_payload {
            left
        } else {
            left.saturating_add(3) & !3
        }
    }
}

/// What a descriptor says about addresses.
struct Buffer {
    descriptor: BufferDescriptor,
    stride: u32,
    adds_lane: bool,
    swizzle: Option<Swizzle>,
}

pub(crate) const IN_EVERY_BUFFER: &str = "every target's buffers have a stride and a size";

impl Buffer {
    fn new(descriptor: BufferDescriptor, facts: &Facts, is_formatted: bool) -> Self {
        let adds_lane = descriptor.get(&buffer_word3::ADD_TID_ENABLE) == Some(1);
        let mut stride = descriptor
            .get(&buffer_word1::STRIDE)
            .expect(IN_EVERY_BUFFER);
        if adds_lane
            && !is_formatted
            && let Some(high) = descriptor.get(&buffer_word3::DATA_FORMAT)
        {
            stride |= high << STRIDE_BITS;
        }
        if let Some(scale) = descriptor.get(&buffer_word3::STRIDE_SCALE) {
            stride *= facts.stride_scales[scale as usize];
        }
        Self {
            descriptor,
            stride,
            adds_lane,
            swizzle: Swizzle::of(descriptor, facts),
        }
    }

    fn range_check(&self, facts: &Facts, is_indexed: bool, soffset: u32) -> RangeCheck {
        let records = self
            .descriptor
            .get(&buffer_word2::NUM_RECORDS)
            .expect(IN_EVERY_BUFFER);
        let reduced = match facts.raw_range_counts_soffset {
            true => records.saturating_sub(soffset),
            false => records,
        };
        let by_index = RangeCheck {
            records: Some(records),
            ..RangeCheck::default()
        };
        let raw = RangeCheck {
            bytes: Some(reduced),
            counts_payload: facts.raw_range_counts_payload,
            ..RangeCheck::default()
        };
        let select = self.descriptor.get(&buffer_word3::OOB_SELECT);
        match select.and_then(BoundsCheck::from_value) {
            Some(BoundsCheck::IndexAndOffset) => RangeCheck {
                bytes: Some(self.stride),
                counts_payload: facts.stride_range_counts_payload,
                ..by_index
            },
            Some(BoundsCheck::Index) => by_index,
            Some(BoundsCheck::Empty) if records == 0 => by_index,
            Some(BoundsCheck::Empty) => RangeCheck::default(),
            Some(_) if self.swizzle.is_some() && self.stride > 0 => RangeCheck {
                records: Some(reduced),
                bytes: Some(self.stride),
                ..raw
            },
            Some(_) => raw,
            // Without OOB_SELECT, the kind of buffer follows from how it is addressed.
            None if self.adds_lane => RangeCheck::default(),
            None if !is_indexed || self.stride == 0 => raw,
            None if facts.records_are_bytes && self.swizzle.is_none() => RangeCheck {
                stride: self.stride,
                ..raw
            },
            None => by_index,
        }
    }
}

/// Whether a vector access finds no buffer behind a descriptor.
pub(crate) fn is_unbound(descriptor: BufferDescriptor, facts: &Facts, is_formatted: bool) -> bool {
    let formats = [&buffer_word3::DATA_FORMAT, &buffer_word3::FORMAT];
    facts.unbound_buffers
        && formats.iter().any(|field| descriptor.get(field) == Some(0))
        && (is_formatted || descriptor.get(&buffer_word3::ADD_TID_ENABLE) == Some(0))
}

impl Context<'_> {
    pub(crate) fn descriptor(&self, op: &Op) -> BufferDescriptor {
        let first = op.storage(Role::Rsrc).scalar();
        let word = |word: usize| first.map_or(0, |it| self.wave.scalars.word(it.plus(word as u8)));
        BufferDescriptor::new(self.wave.target(), std::array::from_fn(word))
    }

    pub(super) fn address_buffer(&self, op: &Op, access: &mut LaneAddresses) {
        let (plan, facts, lanes) = (op.access_plan(), self.wave.facts, self.wave.lanes());
        let (descriptor, is_formatted) = (self.descriptor(op), op.has(Trait::Formatted));
        if facts.checks_buffer_type && descriptor.get(&buffer_word3::TYPE) != Some(0) {
            return access.reset(0);
        }
        if is_unbound(descriptor, facts, is_formatted) {
            return access.limit(lanes, |_, _| 0);
        }

        let buffer = Buffer::new(descriptor, facts, is_formatted);
        let soffset = self.scalar(op, Role::Soffset) as u32;
        let indices = match plan.indexed {
            true => self.address_row(op, 0),
            false => &Vgpr::ZERO,
        };
        let offsets = match op.storage(Role::Addr) {
            Storage::None => &Vgpr::ZERO,
            _ => self.address_row(op, plan.indexed.into()),
        };
        let index =
            |lane: usize| indices.0[lane].wrapping_add(lane as u32 * u32::from(buffer.adds_lane));
        let offset = |lane: usize| offsets.0[lane].wrapping_add(plan.offset);
        let base = canonical(descriptor.base()).wrapping_add(soffset.into());
        let stride = u64::from(buffer.stride);
        let mut check = buffer.range_check(facts, plan.indexed, soffset);
        // No lane's own number reaches that many records.
        check
            .records
            .take_if(|records| !plan.indexed && *records as usize >= lanes);

        access.interleave = buffer.swizzle.map_or(4, Swizzle::word_distance);
        access.out_of_range_flag = facts.buffer_out_of_range;
        widest(
            self.avx2,
            #[inline(always)]
            || {
                let addresses = access.addresses[..lanes].iter_mut().zip(0..64);
                // Apart, the usual case is a loop of plain multiplications.
                match buffer.swizzle {
                    None => addresses.for_each(|(address, lane)| {
                        let within = u64::from(index(lane)) * stride + u64::from(offset(lane));
                        *address = base.wrapping_add(within);
                    }),
                    Some(swizzle) => addresses.for_each(|(address, lane)| {
                        let within = swizzle.apply(stride, index(lane).into(), offset(lane).into());
                        *address = base.wrapping_add(within);
                    }),
                }
                if check.records.is_some() || check.bytes.is_some() {
                    access.limit(lanes, |lane, _| check.room(index(lane), offset(lane)));
                }
            },
        );
    }
}
