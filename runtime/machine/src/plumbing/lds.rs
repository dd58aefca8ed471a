//! Moves whole words between the lanes and LDS.

use wavetrap_isa::Role;

use super::op::Op;
use crate::context::{Context, Step};
use crate::lane_addresses::LaneAddresses;
use crate::simd::{BLOCK, block_of, flags_of, lanes_in};
use crate::wave::vectors::row;

/// The lanes that the host moves at once.
const OCTET: usize = 8;

/// Where an instruction's lanes point.
#[derive(Clone, Copy)]
pub(crate) struct LdsAddresses {
    /// What was added to each lane's address.
    offset: u32,
    /// How many words every lane has from its address on. Unaligned addresses have none.
    room: usize,
    pattern: Pattern,
}

/// How each octet of lanes lies in LDS.
#[derive(Clone, Copy)]
enum Pattern {
    /// On one word.
    Same,
    /// On adjacent words.
    Run,
    /// Anywhere, or some lanes are inactive.
    Scattered,
}

impl LdsAddresses {
    /// The words from the lanes' addresses to `offset`, if `words` more are in range for all.
    #[inline]
    fn distance(self, offset: u32, words: usize) -> Option<usize> {
        let distance = offset.checked_sub(self.offset)? as usize / 4;
        (distance + words <= self.room).then_some(distance)
    }
}

impl Context<'_> {
    /// Loads an instruction's destination.
    pub(crate) fn load_from_lds(&mut self, op: &Op) -> Step {
        self.simd.run(
            #[inline(always)]
            move |_| {
                let offset = op.access_plan().offset;
                let located = self.lds_addresses(op, offset);
                self.load_lds(op, located, offset, op.row(Role::Dst), op.words(Role::Dst))
            },
        )
    }

    /// Stores an instruction's data.
    pub(crate) fn store_to_lds(&mut self, op: &Op) -> Step {
        self.simd.run(
            #[inline(always)]
            move |_| {
                let offset = op.access_plan().offset;
                let located = self.lds_addresses(op, offset);
                self.store_lds(
                    op,
                    located,
                    offset,
                    op.row(Role::Data0),
                    op.words(Role::Data0),
                )
            },
        )
    }

    /// Prepares for accesses at `offset`, or at whole words beyond it.
    #[inline(always)]
    pub(crate) fn lds_addresses(&mut self, op: &Op, offset: u32) -> LdsAddresses {
        let wave = &mut *self.wave;
        let (source, active) = (op.storage(Role::Addr).row(), wave.active());
        let is_whole = active == wave.all_lanes;
        let (mut most, mut bits, mut not_same, mut not_run) = (0, 0, 0, 0);
        for block in 0..wave.lanes() / BLOCK {
            let own = wave.rows[source.unwrap_or(row::INDICES)].block(block);
            let mut addresses = block_of(|lane| own[lane].wrapping_add(offset));
            if !is_whole {
                let kept = flags_of((active >> (BLOCK * block)) as u32);
                addresses = block_of(|lane| addresses[lane] & kept[lane]);
            }
            for (lane, &address) in addresses.iter().enumerate() {
                let step = address.wrapping_sub(addresses[lane - lane % OCTET]);
                (most, bits) = (most.max(address), bits | address);
                not_same |= step;
                not_run |= step ^ (4 * (lane % OCTET)) as u32;
            }
            *wave.rows[row::INDICES].block_mut(block) = block_of(|lane| addresses[lane] / 4);
        }
        let mut size = self.common.lds.len();
        if wave.facts.m0_bounds_lds {
            size = size.min(wave.m0() as usize / 4);
        }
        LdsAddresses {
            offset,
            room: match source.is_some() && bits.is_multiple_of(4) {
                true => size.saturating_sub(most as usize / 4),
                false => 0,
            },
            pattern: match (is_whole, not_same, not_run) {
                (true, 0, _) => Pattern::Same,
                (true, _, 0) => Pattern::Run,
                _ => Pattern::Scattered,
            },
        }
    }

    /// Loads `words` words from each lane's address plus `offset`, into the rows from `row` on.
    #[inline(always)]
    pub(crate) fn load_lds(
        &mut self,
        op: &Op,
        located: LdsAddresses,
        offset: u32,
        row: usize,
        words: usize,
    ) -> Step {
        let Some(distance) = located.distance(offset, words) else {
            return self.with_lds_batch(op, offset, |context, access| {
                context.load_words(access, row, words)
            });
        };
        if self.common.journal.is_some() {
            self.note_lds_rows(distance..distance + words, false);
        }
        for word in 0..words {
            self.load_row(located.pattern, distance + word, row + word);
        }
        Ok(())
    }

    #[inline(always)]
    fn load_row(&mut self, pattern: Pattern, distance: usize, row: usize) {
        let (lds, active) = (&self.common.lds[distance..], self.wave.active());
        let blocks = self.wave.lanes() / BLOCK;
        let Ok([indices, values]) = self.wave.rows.get_disjoint_mut([row::INDICES, row]) else {
            unreachable!("a destination is a register or a source's row");
        };
        for block in 0..blocks {
            let (indices, values) = (indices.block(block), values.block_mut(block));
            let firsts = indices.as_chunks::<OCTET>().0.iter();
            let firsts = firsts.map(|octet| octet[0] as usize);
            let octets = values.as_chunks_mut::<OCTET>().0.iter_mut().zip(firsts);
            match (pattern, (active >> (BLOCK * block)) as u32) {
                (Pattern::Same, _) => octets.for_each(|(to, first)| to.fill(lds[first])),
                (Pattern::Run, _) => {
                    octets.for_each(|(to, first)| to.copy_from_slice(&lds[first..first + OCTET]))
                }
                (_, u32::MAX) => *values = block_of(|lane| lds[indices[lane] as usize]),
                (_, lanes) => lanes_in(lanes.into())
                    .for_each(|lane| values[lane] = lds[indices[lane] as usize]),
            }
        }
    }

    #[inline(always)]
    pub(crate) fn store_lds(
        &mut self,
        op: &Op,
        located: LdsAddresses,
        offset: u32,
        row: usize,
        words: usize,
    ) -> Step {
        let Some(distance) = located.distance(offset, words) else {
            return self.with_lds_batch(op, offset, |context, access| {
                context.store_words(access, row, words)
            });
        };
        if self.common.journal.is_some() {
            self.note_lds_rows(distance..distance + words, true);
        }
        for word in 0..words {
            self.store_row(located.pattern, distance + word, row + word);
        }
        Ok(())
    }

    #[inline(always)]
    fn store_row(&mut self, pattern: Pattern, distance: usize, row: usize) {
        let (lds, wave) = (&mut self.common.lds[distance..], &*self.wave);
        let (indices, values) = (&wave.rows[row::INDICES].0, &wave.rows[row].0);
        if let Pattern::Run = pattern {
            for (octet, from) in values[..wave.lanes()].chunks_exact(OCTET).enumerate() {
                let first = indices[OCTET * octet] as usize;
                lds[first..first + OCTET].copy_from_slice(from);
            }
        } else {
            lanes_in(wave.active()).for_each(|lane| lds[indices[lane] as usize] = values[lane]);
        }
    }

    #[inline(never)]
    fn with_lds_batch(
        &mut self,
        op: &Op,
        offset: u32,
        work: impl FnOnce(&mut Self, &LaneAddresses) -> Step,
    ) -> Step {
        self.with_addresses(|context, access| {
            access.reset(context.wave.active());
            context.address_lds(op, offset, access);
            work(context, access)
        })
    }
}
