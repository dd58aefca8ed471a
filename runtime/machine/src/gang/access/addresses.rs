//! Where the lanes of a wave in a gang point.

use std::sync::atomic::AtomicU32;

use wavetrap_isa::registers::BufferDescriptor;
use wavetrap_isa::{Encoding, Role};

use super::patterns::{Extent, Offsets, Words};
use crate::facts::Facts;
use crate::gang::registers::ZERO;
use crate::gang::stretch::Translator;
use crate::memory::Region;
use crate::plumbing::Input;
use crate::plumbing::op::Op;
use crate::simd::{BLOCK, Block, Simd, block_of};
use crate::wave::scalars::slot;
use crate::{Memory, Workgroup};

pub(super) enum Addressing {
    Lds(Lds),
    Global(Global),
    Buffer(Buffer),
}

#[derive(Clone, Copy)]
pub(super) struct Lds {
    pub(super) addresses: Input,
    pub(super) offset: u32,
    m0_bounds: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Global {
    /// The first of a pair of scalar registers.
    base: usize,
    addresses: Input,
    has_high_words: bool,
    offset: i64,
    /// What an offset in a register is shifted by, and the bits that it must not have for that.
    shift: u32,
    too_large: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Buffer {
    descriptor: usize,
    soffset: usize,
    offsets: Input,
    offset: u32,
    target: wavetrap_isa::Target,
    facts: &'static Facts,
}

impl Addressing {
    pub(super) fn new(translator: &mut Translator, op: &Op, offset: u32) -> Option<Self> {
        let (plan, facts) = (op.access_plan(), translator.wave.facts);
        let addresses = match op.storage(Role::Addr).row() {
            Some(row) => translator.registers.layout.rows(row),
            None => Input::shared(ZERO, ZERO),
        };
        let has_high_words = op.words(Role::Addr) > 1;
        Some(match op.instruction.encoding() {
            Encoding::Ds => Self::Lds(Lds {
                addresses,
                offset,
                m0_bounds: facts.m0_bounds_lds,
            }),
            // An address in an aperture is in no region.
            Encoding::Global | Encoding::Flat if plan.scale.is_power_of_two() => {
                let is_signed = facts.signed_vgpr_offsets && op.words(Role::Addr) == 1;
                let shift = if is_signed { plan.scale.ilog2() } else { 0 };
                Self::Global(Global {
                    base: translator.scalar_word(op.storage(Role::Saddr))?,
                    addresses,
                    has_high_words,
                    offset: offset.cast_signed().into(),
                    shift,
                    too_large: if is_signed {
                        !(u32::MAX >> 1 >> shift)
                    } else {
                        0
                    },
                })
            }
            Encoding::Mubuf if !plan.indexed && !plan.addr64 => Self::Buffer(Buffer {
                descriptor: translator.slot(op.storage(Role::Rsrc))?,
                soffset: translator.scalar_word(op.storage(Role::Soffset))?,
                offsets: addresses,
                offset,
                target: translator.wave.target(),
                facts,
            }),
            _ => return None,
        })
    }
}

/// The registers of one wave.
pub(super) struct Operands<'a, const HALVES: usize> {
    pub(super) blocks: &'a [Block],
    pub(super) wave: usize,
    /// How far into a row each half is, and its active lanes.
    pub(super) halves: [(usize, u32); HALVES],
}

impl<const HALVES: usize> Operands<'_, HALVES> {
    #[inline(always)]
    fn scalar(&self, slot: usize) -> u32 {
        self.blocks[slot][self.wave]
    }

    /// The low words of an address in the active lanes of one half, each taken through `change`.
    #[inline(always)]
    fn half(&self, index: usize, addresses: Input, change: impl Fn(u32) -> u32) -> Half {
        let (block, lanes) = self.halves[index];
        let own = &self.blocks[addresses.index(0, block)];
        let offsets = Offsets {
            bytes: block_of(|lane| change(own[lane])),
            lanes,
            sample: change(own[first_of(lanes)]),
        };
        Half {
            offsets,
            out_of_range: 0,
        }
    }
}

#[inline(always)]
fn first_of(lanes: u32) -> usize {
    lanes.trailing_zeros() as usize % BLOCK
}

#[inline(always)]
fn joined(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// What the waves of a gang can address.
pub(super) struct Spaces<'a> {
    pub(super) homes: &'a mut [Workgroup],
    pub(super) places: &'a [(u8, u8); BLOCK],
    pub(super) touched: &'a mut u32,
    pub(super) memory: &'a Memory,
    /// The region that the previous wave has used.
    pub(super) region: Option<&'a Region>,
}

#[derive(Clone, Copy)]
pub(super) struct Half {
    pub(super) offsets: Offsets,
    /// The active lanes that take no part, being out of a buffer's range.
    pub(super) out_of_range: u32,
}

impl Half {
    const NONE: Self = Self {
        offsets: Offsets::NONE,
        out_of_range: 0,
    };
}

/// Where a wave's lanes point, within words that have `size` bytes.
pub(super) struct Target<W, const HALVES: usize> {
    pub(super) words: W,
    pub(super) size: u32,
    pub(super) halves: [Half; HALVES],
}

pub(super) trait Addresses: Copy {
    type Words<'a>: Words;

    /// Gives nothing unless the lanes can all be in one place.
    fn target<'a, const HALVES: usize>(
        &self,
        simd: Simd,
        own: &Operands<HALVES>,
        spaces: &'a mut Spaces,
        extent: Extent,
        is_store: bool,
    ) -> Option<Target<Self::Words<'a>, HALVES>>;
}

impl Addresses for Lds {
    type Words<'a> = &'a mut [u32];

    #[inline(always)]
    fn target<'a, const HALVES: usize>(
        &self,
        _: Simd,
        own: &Operands<HALVES>,
        spaces: &'a mut Spaces,
        _: Extent,
        _: bool,
    ) -> Option<Target<&'a mut [u32], HALVES>> {
        let words = spaces.homes[usize::from(spaces.places[own.wave].0)].lds_mut();
        let mut size = size_of_val(words) as u32;
        if self.m0_bounds {
            size = size.min(own.scalar(slot::M0.into()) & !3);
        }
        let mut halves = [Half::NONE; HALVES];
        for (index, half) in halves.iter_mut().enumerate() {
            *half = own.half(index, self.addresses, |it| it.wrapping_add(self.offset));
        }
        Some(Target {
            words,
            size,
            halves,
        })
    }
}

impl Addresses for Global {
    type Words<'a> = &'a [AtomicU32];

    #[inline(always)]
    fn target<'a, const HALVES: usize>(
        &self,
        simd: Simd,
        own: &Operands<HALVES>,
        spaces: &'a mut Spaces,
        _: Extent,
        is_store: bool,
    ) -> Option<Target<&'a [AtomicU32], HALVES>> {
        let (mut halves, mut highs) = ([Half::NONE; HALVES], [&[0; BLOCK]; HALVES]);
        for index in 0..HALVES {
            if self.too_large != 0 {
                let excess = own
                    .half(index, self.addresses, |it| it & self.too_large)
                    .offsets;
                if simd.mask_of(&excess.bytes) & excess.lanes != 0 {
                    return None;
                }
            }
            halves[index] = own.half(index, self.addresses, |it| it.wrapping_shl(self.shift));
            if self.has_high_words {
                highs[index] = &own.blocks[self.addresses.index(1, own.halves[index].0)];
            }
        }
        let base = joined(own.scalar(self.base), own.scalar(self.base + 1));
        spaces.in_memory(
            simd,
            base.wrapping_add_signed(self.offset),
            halves,
            highs,
            is_store,
        )
    }
}

impl Addresses for Buffer {
    type Words<'a> = &'a [AtomicU32];

    #[inline(always)]
    fn target<'a, const HALVES: usize>(
        &self,
        simd: Simd,
        own: &Operands<HALVES>,
        spaces: &'a mut Spaces,
        extent: Extent,
        is_store: bool,
    ) -> Option<Target<&'a [AtomicU32], HALVES>> {
        let (group, index) = spaces.places[own.wave];
        let Workgroup { waves, common, .. } = &mut spaces.homes[usize::from(group)];
        let home = &mut waves[usize::from(index)];
        let word = |word: usize| own.scalar(self.descriptor + word);
        let descriptor = BufferDescriptor::new(self.target, [word(0), word(1), word(2), word(3)]);
        let buffer = common.last_buffer.get(descriptor, self.facts, false);
        if buffer.has_other_type
            || buffer.is_unbound
            || buffer.adds_lane
            || buffer.swizzle.is_some()
        {
            return None;
        }
        let soffset = own.scalar(self.soffset);
        let check = buffer.range_check(self.facts, false, soffset);
        let mut halves = [Half::NONE; HALVES];
        for (index, half) in halves.iter_mut().enumerate() {
            *half = own.half(index, self.offsets, |it| it.wrapping_add(self.offset));
            let Offsets { bytes, lanes, .. } = half.offsets;
            let room = block_of(
                #[inline(always)]
                |lane| check.room(0, bytes[lane]),
            );
            let lacks = |wanted: u32| block_of(|lane| wanted.saturating_sub(room[lane]));
            half.out_of_range = simd.mask_of(&lacks(extent.unit)) & lanes;
            if simd.mask_of(&lacks(extent.bytes)) & lanes != half.out_of_range {
                return None;
            }
            if half.out_of_range != 0 {
                half.offsets.lanes &= !half.out_of_range;
                half.offsets.sample = bytes[first_of(half.offsets.lanes)];
                // The wave gets this flag as well if it goes on to run the instruction alone.
                let flag = self.facts.buffer_out_of_range;
                if flag.exists() && !home.is(flag) {
                    home.put(flag, 1);
                    *spaces.touched |= 1 << own.wave;
                }
            }
        }
        let base = buffer.base.wrapping_add(soffset.into());
        spaces.in_memory(simd, base, halves, [&[0; BLOCK]; HALVES], is_store)
    }
}

impl Spaces<'_> {
    /// The region of the first lane. Each lane adds its offset and its word of `highs` to `base`.
    #[inline(always)]
    fn in_memory<const HALVES: usize>(
        &mut self,
        simd: Simd,
        base: u64,
        mut halves: [Half; HALVES],
        highs: [&Block; HALVES],
        is_store: bool,
    ) -> Option<Target<&[AtomicU32], HALVES>> {
        let address_in = |index: usize| {
            let Offsets { lanes, sample, .. } = halves[index].offsets;
            (lanes != 0).then(|| base.wrapping_add(joined(sample, highs[index][first_of(lanes)])))
        };
        let Some(address) = address_in(0).or(address_in(HALVES - 1)) else {
            return Some(Target {
                words: &[],
                size: 0,
                halves,
            });
        };
        if !self.region.is_some_and(|it| it.holds(address, 1)) {
            self.region = self.memory.region(address);
        }
        let region = self.region.filter(|it| it.writable || !is_store)?;
        let start = base.wrapping_sub(region.base);
        let (start_low, start_high) = (start as u32, (start >> 32) as u32);
        for (Half { offsets, .. }, high) in halves.iter_mut().zip(highs) {
            offsets.bytes = block_of(|lane| offsets.bytes[lane].wrapping_add(start_low));
            offsets.sample = offsets.sample.wrapping_add(start_low);
            let carry = |lane: usize| u32::from(offsets.bytes[lane] < start_low);
            let beyond = block_of(|lane| {
                high[lane]
                    .wrapping_add(start_high)
                    .wrapping_add(carry(lane))
            });
            if simd.mask_of(&beyond) & offsets.lanes != 0 {
                return None;
            }
        }
        Some(Target {
            words: &region.words,
            size: region.size.min(u32::MAX.into()) as u32,
            halves,
        })
    }
}
