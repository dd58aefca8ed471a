//! A gang's registers, laid out so that one register of all its waves is in one place.
//!
//! A scalar register is a block with a lane for each wave. A row has a block for each wave, and
//! in wave64 then another for each upper half. Constants follow the rows.

use rustc_hash::FxHashMap;

use crate::Wave;
use crate::plumbing::Input;
use crate::simd::{BLOCK, Block};
use crate::wave::scalars::slot;
use crate::wave::vectors::Vgpr;

/// The scalar slots that hold a wave's state. Those after them are constant, or never read.
pub(super) const STATE_SLOTS: usize = slot::M0 as usize + 1;
/// The block that holds SCC while an instruction takes it as an argument.
pub(super) const SCC_ARGUMENT: usize = 258;
/// Two blocks for a scalar result that cannot go straight to its register.
pub(super) const SCALAR_RESULT: usize = 259;
const FIRST_ROW: usize = 262;

pub(super) const ZERO: usize = slot::ZERO as usize;
pub(super) const EXEC: usize = slot::EXEC as usize;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) waves: usize,
    /// The blocks of one wave: one, or two in wave64.
    pub(super) halves: usize,
}

impl Layout {
    /// The first block of a row.
    #[inline(always)]
    pub(super) const fn row(self, row: usize) -> usize {
        FIRST_ROW + row * self.waves * self.halves
    }

    /// A row and the next.
    pub(super) const fn rows(self, row: usize) -> Input {
        Input::rows(self.row(row), self.row(row + 1))
    }

    /// How far into a row one half of a wave is.
    #[inline(always)]
    pub(super) const fn block(self, wave: usize, half: usize) -> usize {
        half * self.waves + wave
    }

    /// The block and the place in it of a wave's lane, whose number wraps around.
    #[inline(always)]
    pub(super) const fn lane(self, wave: usize, lane: u32) -> (usize, usize) {
        let half = (lane as usize / BLOCK) & (self.halves - 1);
        (self.block(wave, half), lane as usize % BLOCK)
    }

    /// The wave and the half that are so far into a row.
    #[inline(always)]
    pub(super) const fn wave_and_half(self, block: usize) -> (usize, usize) {
        let half = (block >= self.waves) as usize;
        ((block - half * self.waves) % BLOCK, half)
    }
}

pub(super) struct Registers {
    pub(super) layout: Layout,
    /// Pairs of blocks, for the sake of their alignment.
    storage: Vec<Vgpr>,
    constants: FxHashMap<u64, Input>,
    /// The scalar slots and the rows that any instruction so far may write. The others stay as they are launched.
    pub(super) written_slots: Vec<usize>,
    pub(super) written_rows: Vec<usize>,
}

impl Registers {
    pub(super) fn new(layout: Layout, rows: usize) -> Self {
        Self {
            layout,
            storage: vec![Vgpr::ZERO; layout.row(rows).div_ceil(2)],
            constants: FxHashMap::default(),
            written_slots: Vec::new(),
            written_rows: Vec::new(),
        }
    }

    pub(super) fn note_written(&mut self, slots: &[usize], rows: &[usize]) {
        for (known, more) in [
            (&mut self.written_slots, slots),
            (&mut self.written_rows, rows),
        ] {
            for &index in more {
                if let Err(place) = known.binary_search(&index) {
                    known.insert(place, index);
                }
            }
        }
    }

    /// Puts back what may have been written. Beyond `fresh`, that is zeros.
    #[inline(always)]
    pub(super) fn reset_to(&mut self, fresh: &[Block]) {
        let (layout, blocks): (_, &mut [Block]) =
            (self.layout, bytemuck::cast_slice_mut(&mut self.storage));
        for &slot in &self.written_slots {
            blocks[slot] = fresh[slot];
        }
        for &row in &self.written_rows {
            let own = layout.row(row)..layout.row(row + 1);
            match fresh.get(own.clone()) {
                Some(fresh) => blocks[own].copy_from_slice(fresh),
                None => blocks[own].as_flattened_mut().fill(0),
            }
        }
    }

    #[inline(always)]
    pub(super) fn blocks(&self) -> &[Block] {
        bytemuck::cast_slice(&self.storage)
    }

    #[inline(always)]
    pub(super) fn blocks_mut(&mut self) -> &mut [Block] {
        bytemuck::cast_slice_mut(&mut self.storage)
    }

    /// The blocks that have `value` in every lane.
    pub(super) fn constant(&mut self, value: u64) -> Input {
        *self.constants.entry(value).or_insert_with(|| {
            let first = 2 * self.storage.len();
            let word = |lane: usize| (value >> (lane / BLOCK * 32)) as u32;
            self.storage.push(Vgpr(std::array::from_fn(word)));
            Input::shared(first, first + 1)
        })
    }

    /// Copies some scalar slots and rows of one wave to its home.
    #[inline(always)]
    pub(super) fn copy_to(
        &self,
        home: &mut Wave,
        wave: usize,
        slots: impl Iterator<Item = usize>,
        rows: impl Iterator<Item = usize>,
    ) {
        let (layout, blocks) = (self.layout, self.blocks());
        for slot in slots {
            home.scalars.words[slot] = blocks[slot][wave];
        }
        for row in rows {
            for half in 0..layout.halves {
                *home.rows[row].block_mut(half) =
                    blocks[layout.row(row) + layout.block(wave, half)];
            }
        }
    }

    /// Copies some scalar slots and rows of one wave from its home.
    #[inline(always)]
    pub(super) fn copy_from(
        &mut self,
        home: &Wave,
        wave: usize,
        slots: impl Iterator<Item = usize>,
        rows: impl Iterator<Item = usize>,
    ) {
        let (layout, blocks) = (self.layout, self.blocks_mut());
        for slot in slots {
            blocks[slot][wave] = home.scalars.words[slot];
        }
        for row in rows {
            for half in 0..layout.halves {
                blocks[layout.row(row) + layout.block(wave, half)] = *home.rows[row].block(half);
            }
        }
    }
}
