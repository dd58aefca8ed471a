//! Where the lanes of a wave in a gang point. Each move gives nothing if it has left the wave out.

use wavetrap_isa::registers::BufferDescriptor;
use wavetrap_isa::{Encoding, Role};

use super::Access;
use crate::buffer::LastBuffer;
use crate::gang::patterns::Located;
use crate::gang::registers::ZERO;
use crate::gang::stretch::Translator;
use crate::gang::waves::Waves;
use crate::memory::Region;
use crate::plumbing::Input;
use crate::plumbing::op::Op;
use crate::simd::{BLOCK, Block, Simd, block_of};
use crate::wave::scalars::slot;

pub(super) enum Addressing {
    Lds(Lds),
    Global(Global),
    Buffer(Buffer),
}

pub(super) struct Lds {
    addresses: Input,
    offset: u32,
    m0_bounds: bool,
}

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

pub(super) struct Buffer {
    descriptor: usize,
    soffset: usize,
    offsets: Input,
    offset: u32,
    last: std::cell::RefCell<LastBuffer>,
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
                last: Default::default(),
            }),
            _ => return None,
        })
    }
}

/// The lanes of one half of a wave, and what each adds to a base address.
#[derive(Clone, Copy)]
struct Half {
    low: Block,
    high: Block,
    lanes: u32,
    /// The low word of the first of those lanes, and its high word.
    first: [u32; 2],
    out_of_range: u32,
}

impl Half {
    const NONE: Self = Self {
        low: [0; BLOCK],
        high: [0; BLOCK],
        lanes: 0,
        first: [0; 2],
        out_of_range: 0,
    };
}

#[inline(always)]
fn first_of(lanes: u32) -> usize {
    lanes.trailing_zeros() as usize % BLOCK
}

impl<'a> Waves<'a> {
    #[inline(always)]
    pub(super) fn move_in_lds<const HALVES: usize>(
        &mut self,
        simd: Simd,
        access: &Access,
        lds: &Lds,
        wave: usize,
    ) -> Option<()> {
        let (layout, blocks) = (self.registers.layout, self.registers.blocks_mut());
        let mut words = self.homes[usize::from(self.places[wave].0)].lds_mut();
        let mut size = size_of_val(words) as u32;
        if lds.m0_bounds {
            size = size.min(blocks[usize::from(slot::M0)][wave] & !3);
        }
        let mut located = [Located::NONE; HALVES];
        for (half, located) in located.iter_mut().enumerate() {
            let block = layout.block(wave, half);
            let (own, lanes) = (
                &blocks[lds.addresses.index(0, block)],
                self.active.0[block % 64],
            );
            let offsets = block_of(|lane| own[lane].wrapping_add(lds.offset));
            let first = own[first_of(lanes)].wrapping_add(lds.offset);
            *located = Located::new(simd, offsets, first, lanes, size, access.extent)?;
        }
        for (half, located) in located.iter().enumerate() {
            let block = layout.block(wave, half);
            let lanes = [self.active.0[block % 64], 0];
            access.move_block(simd, &mut words, located, lanes, &mut blocks[block..]);
        }
        Some(())
    }

    #[inline(always)]
    pub(super) fn move_globally<const HALVES: usize>(
        &mut self,
        simd: Simd,
        access: &Access,
        global: &Global,
        wave: usize,
        region: &mut Option<&'a Region>,
    ) -> Option<()> {
        let (layout, blocks) = (self.registers.layout, self.registers.blocks());
        let mut halves = [Half::NONE; HALVES];
        for (index, half) in halves.iter_mut().enumerate() {
            let block = layout.block(wave, index);
            let low = &blocks[global.addresses.index(0, block)];
            let high = match global.has_high_words {
                true => &blocks[global.addresses.index(1, block)],
                false => &blocks[ZERO],
            };
            let lanes = self.active.0[block % 64];
            if global.too_large != 0
                && simd.mask_of(&block_of(|lane| low[lane] & global.too_large)) & lanes != 0
            {
                return None;
            }
            *half = Half {
                low: block_of(|lane| low[lane].wrapping_shl(global.shift)),
                high: *high,
                lanes,
                first: [
                    low[first_of(lanes)].wrapping_shl(global.shift),
                    high[first_of(lanes)],
                ],
                out_of_range: 0,
            };
        }
        let base = joined([blocks[global.base][wave], blocks[global.base + 1][wave]]);
        let base = base.wrapping_add_signed(global.offset);
        self.move_in_memory(simd, access, wave, base, &halves, region)
    }

    #[inline(always)]
    pub(super) fn move_in_buffer<const HALVES: usize>(
        &mut self,
        simd: Simd,
        access: &Access,
        buffer: &Buffer,
        wave: usize,
        region: &mut Option<&'a Region>,
    ) -> Option<()> {
        let (layout, blocks) = (self.registers.layout, self.registers.blocks());
        let (facts, target) = (self.fresh.waves[0].facts, self.fresh.waves[0].target());
        let words = std::array::from_fn(|word| blocks[buffer.descriptor + word][wave]);
        let mut last = buffer.last.borrow_mut();
        let own = last.get(BufferDescriptor::new(target, words), facts, false);
        if own.has_other_type || own.is_unbound || own.adds_lane || own.swizzle.is_some() {
            return None;
        }
        let soffset = blocks[buffer.soffset][wave];
        let check = own.range_check(facts, false, soffset);
        let mut halves = [Half::NONE; HALVES];
        for (index, half) in halves.iter_mut().enumerate() {
            let block = layout.block(wave, index);
            let (offsets, active) = (
                &blocks[buffer.offsets.index(0, block)],
                self.active.0[block % 64],
            );
            let low = block_of(|lane| offsets[lane].wrapping_add(buffer.offset));
            let room = block_of(
                #[inline(always)]
                |lane| check.room(0, low[lane]),
            );
            let lacks = |bytes: u32| block_of(|lane| bytes.saturating_sub(room[lane]));
            let out_of_range = simd.mask_of(&lacks(access.extent.unit)) & active;
            if simd.mask_of(&lacks(access.extent.bytes)) & active != out_of_range {
                return None;
            }
            let lanes = active & !out_of_range;
            *half = Half {
                low,
                lanes,
                first: [offsets[first_of(lanes)].wrapping_add(buffer.offset), 0],
                out_of_range,
                ..Half::NONE
            };
        }
        let base = own.base.wrapping_add(soffset.into());
        self.move_in_memory(simd, access, wave, base, &halves, region)?;
        let flag = facts.buffer_out_of_range;
        if flag.exists()
            && halves.iter().any(|it| it.out_of_range != 0)
            && !self.home(wave).is(flag)
        {
            self.home(wave).put(flag, 1);
        }
        Some(())
    }

    /// `last` is the region that the previous wave has used.
    #[inline(always)]
    fn move_in_memory<const HALVES: usize>(
        &mut self,
        simd: Simd,
        access: &Access,
        wave: usize,
        base: u64,
        halves: &[Half; HALVES],
        last: &mut Option<&'a Region>,
    ) -> Option<()> {
        let (mut words, mut located) = (&[][..], [Located::NONE; HALVES]);
        let leader = &halves[if halves[0].lanes == 0 { HALVES - 1 } else { 0 }];
        if leader.lanes != 0 {
            let address = base.wrapping_add(joined(leader.first));
            if !last.is_some_and(|it| it.holds(address, 1)) {
                *last = self.memory.region(address);
            }
            let region = last.filter(|it| it.writable || !access.extent.is_store)?;
            let size = region.size.min(u32::MAX.into()) as u32;
            let start = base.wrapping_sub(region.base);
            let (start_low, start_high) = (start as u32, (start >> 32) as u32);
            words = &region.words;
            for (half, located) in halves.iter().zip(&mut located) {
                let offsets = block_of(|lane| half.low[lane].wrapping_add(start_low));
                let carry = |lane: usize| u32::from(offsets[lane] < start_low);
                let beyond = block_of(|lane| {
                    half.high[lane]
                        .wrapping_add(start_high)
                        .wrapping_add(carry(lane))
                });
                if simd.mask_of(&beyond) & half.lanes != 0 {
                    return None;
                }
                let first = half.first[0].wrapping_add(start_low);
                *located = Located::new(simd, offsets, first, half.lanes, size, access.extent)?;
            }
        }
        let (layout, blocks) = (self.registers.layout, self.registers.blocks_mut());
        for index in 0..HALVES {
            let (half, block) = (&halves[index], layout.block(wave, index));
            let lanes = [half.lanes | half.out_of_range, half.out_of_range];
            access.move_block(
                simd,
                &mut words,
                &located[index],
                lanes,
                &mut blocks[block..],
            );
        }
        Some(())
    }
}

#[inline(always)]
fn joined([low, high]: [u32; 2]) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}
