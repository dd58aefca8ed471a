//! What a buffer's descriptor says about addresses and their range.

use wavetrap_isa::registers::{BoundsCheck, BufferDescriptor, buffer_word1, buffer_word3};

use crate::facts::Facts;
use crate::simd::BLOCK;

/// How many bits STRIDE has. DATA_FORMAT can supply those above them.
const STRIDE_BITS: u32 = 14;

/// How a swizzled buffer interleaves its records.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Swizzle {
    /// How many records have their elements side by side. It is a power of two.
    records: u64,
    /// The bytes of an element, also a power of two.
    element: u64,
}

impl Swizzle {
    fn of(descriptor: BufferDescriptor, facts: &Facts) -> Option<Self> {
        let enable = descriptor.get(&buffer_word1::SWIZZLE_ENABLE);
        let enable = enable.or(descriptor.get(&buffer_word3::SWIZZLE_ENABLE))?;
        if enable == 0 {
            return None;
        }
        let size = descriptor
            .get(&buffer_word3::ELEMENT_SIZE)
            .unwrap_or(enable);
        Some(Self {
            records: descriptor
                .get(&buffer_word3::INDEX_STRIDE)
                .map_or(BLOCK as u64, |it| 8 << it),
            element: facts.swizzle_elements[size as usize].into(),
        })
    }

    #[inline]
    pub(crate) fn apply(self, stride: u64, index: u64, offset: u64) -> u64 {
        let (member, byte) = (index & (self.records - 1), offset & (self.element - 1));
        (index - member) * stride + (offset - byte) * self.records + member * self.element + byte
    }

    /// The bytes from one word of an access to its next. A larger element holds all of them.
    pub(crate) fn word_distance(self) -> u64 {
        if self.element > 4 {
            4
        } else {
            4 * self.records
        }
    }
}

/// Which accesses are in range. The default lets all through.
#[derive(Clone, Copy, Default)]
pub(crate) struct RangeCheck {
    /// What the index must be below.
    pub(crate) records: Option<u32>,
    /// How many bytes the offset may reach into.
    pub(crate) bytes: Option<u32>,
    /// How many bytes of its record the offset may reach into, besides.
    record_bytes: Option<u32>,
    /// What each step of the index adds to the offset that is checked.
    stride: u32,
    /// Whether the last byte of a word must be in range, and not just its first.
    counts_payload: bool,
}

impl RangeCheck {
    /// How many bytes are in range from an index and an offset on.
    #[inline(always)]
    pub(crate) fn room(self, index: u32, offset: u32) -> u32 {
        let in_record = self
            .record_bytes
            .map_or(u32::MAX, |it| it.saturating_sub(offset));
        let offset = offset.saturating_add(index.wrapping_mul(self.stride));
        let left = self
            .bytes
            .map_or(u32::MAX, |bytes| bytes.saturating_sub(offset))
            .min(in_record);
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
#[derive(Clone, Copy, Debug)]
pub(crate) struct Buffer {
    descriptor: BufferDescriptor,
    is_formatted: bool,
    /// Whether its TYPE is that of an image, so that an access does nothing.
    pub(crate) has_other_type: bool,
    pub(crate) is_unbound: bool,
    pub(crate) base: u64,
    pub(crate) stride: u32,
    pub(crate) adds_lane: bool,
    pub(crate) swizzle: Option<Swizzle>,
    records: u32,
    bounds_check: Option<BoundsCheck>,
}

impl Buffer {
    pub(crate) fn new(descriptor: BufferDescriptor, facts: &Facts, is_formatted: bool) -> Self {
        let adds_lane = descriptor.get(&buffer_word3::ADD_TID_ENABLE) == Some(1);
        let mut stride = descriptor.stride();
        if adds_lane
            && !is_formatted
            && let Some(high) = descriptor.get(&buffer_word3::DATA_FORMAT)
        {
            stride |= high << STRIDE_BITS;
        }
        if let Some(scale) = descriptor.get(&buffer_word3::STRIDE_SCALE) {
            stride *= facts.stride_scales[scale as usize];
        }

        let select = descriptor.get(&buffer_word3::OOB_SELECT);
        Self {
            descriptor,
            is_formatted,
            has_other_type: facts.checks_buffer_type
                && descriptor.get(&buffer_word3::TYPE) != Some(0),
            is_unbound: is_unbound(descriptor, facts, is_formatted),
            base: facts.canonical(descriptor.base()),
            stride,
            adds_lane,
            swizzle: Swizzle::of(descriptor, facts),
            // No offset reaches further than this.
            records: descriptor.num_records().try_into().unwrap_or(u32::MAX),
            bounds_check: select.and_then(BoundsCheck::from_value),
        }
    }

    #[inline]
    pub(crate) fn range_check(&self, facts: &Facts, is_indexed: bool, soffset: u32) -> RangeCheck {
        let records = self.records;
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
        match self.bounds_check {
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
            None if let Some(checks) = self.descriptor.get(&buffer_word3::CHECKS_STRIDE) => {
                RangeCheck {
                    stride: self.stride,
                    record_bytes: (checks == 1).then_some(self.stride),
                    ..raw
                }
            }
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

/// The buffer of the latest access, since a descriptor is slow to take apart and serves many.
#[derive(Clone, Debug, Default)]
pub(crate) struct LastBuffer(Option<Buffer>);

impl LastBuffer {
    #[inline]
    pub(crate) fn get(
        &mut self,
        descriptor: BufferDescriptor,
        facts: &Facts,
        is_formatted: bool,
    ) -> &Buffer {
        let last = &mut self.0;
        last.take_if(|it| (it.descriptor, it.is_formatted) != (descriptor, is_formatted));
        last.get_or_insert_with(|| Buffer::new(descriptor, facts, is_formatted))
    }
}

/// Whether a vector access finds no buffer behind a descriptor.
pub(crate) fn is_unbound(descriptor: BufferDescriptor, facts: &Facts, is_formatted: bool) -> bool {
    let formats = [&buffer_word3::DATA_FORMAT, &buffer_word3::FORMAT];
    facts.unbound_buffers
        && formats.iter().any(|field| descriptor.get(field) == Some(0))
        && (is_formatted || descriptor.get(&buffer_word3::ADD_TID_ENABLE) == Some(0))
}
