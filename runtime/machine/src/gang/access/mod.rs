//! Plain loads and stores for a gang. A wave whose lanes are not all aligned and within one
//! region, or within LDS, runs the instruction [alone](super::alone).

mod addresses;

use std::sync::Arc;

use wavetrap_isa::Role;

use super::alone::{Alone, Done};
use super::patterns::{Extent, Located, Words};
use super::step::Position;
use super::stretch::Translator;
use super::waves::{Waves, each_of};
use crate::plumbing::op::Op;
use crate::plumbing::shape::{Element, Shape};
use crate::simd::{BLOCK, Block, Simd, block_of};
use addresses::Addressing;

/// One register of an access.
#[derive(Clone, Copy)]
struct Piece {
    /// How many words past a lane's address it is.
    distance: usize,
    /// The first block of its row.
    row: usize,
}

/// How a small element gets into its register.
#[derive(Clone, Copy)]
struct Placement {
    element: Element,
    /// The bits of the register that stay.
    kept: u32,
}

impl Placement {
    #[inline(always)]
    fn shift(self) -> u32 {
        16 * self.element.half.unwrap_or(0)
    }

    /// A register's new value, given the element in the low bits of `loaded`.
    #[inline(always)]
    fn apply(self, old: u32, loaded: u32) -> u32 {
        let unused = 32 - 8 * self.element.bytes;
        let extended = (loaded.wrapping_shl(unused).cast_signed()).wrapping_shr(unused);
        let sign = if self.element.is_signed { 0 } else { unused };
        let width = if self.element.half.is_some() { 16 } else { 0 };
        let element = extended.cast_unsigned() & u32::MAX.wrapping_shr(sign.max(width));
        old & self.kept | element.wrapping_shl(self.shift())
    }
}

pub(super) struct Access {
    addressing: Addressing,
    extent: Extent,
    pieces: Vec<Piece>,
    small: Option<Placement>,
    alone: Alone,
}

impl Access {
    pub(super) fn new(translator: &mut Translator, op: &Arc<Op>) -> Option<Self> {
        let plan = op.access_plan();
        if plan.to_lds || plan.by_lane || translator.mode.drops_stores {
            return None;
        }
        let run = |role: Role, first: usize, words: usize, distance: usize| {
            let row = op.storage(role).row()? + first;
            let piece = |word: usize| Piece {
                distance: distance + word,
                row: translator.row(row + word),
            };
            Some(Vec::from_iter((0..words).map(piece)))
        };
        let whole = |role| run(role, 0, op.words(role), 0);
        let (loaded, stored) = (op.words(Role::Dst), op.words(Role::Data0));
        let mut offset = plan.offset;
        let (pieces, element) = match op.shape() {
            Shape::LoadWords => (whole(Role::Dst)?, None),
            Shape::StoreWords => (whole(Role::Data0)?, None),
            Shape::LoadSmall(element) => (whole(Role::Dst)?, Some(element)),
            Shape::StoreSmall(element) => (whole(Role::Data0)?, Some(element)),
            Shape::TwoElements(stride) if loaded == 0 || stored == 0 => {
                let words = stored.max(loaded / 2);
                let [first, second] = plan.offsets.map(|it| (it * stride) as usize * words);
                let least = first.min(second);
                offset = 4 * least as u32;
                let (one, other) = match stored {
                    0 => ((Role::Dst, 0), (Role::Dst, words)),
                    _ => ((Role::Data0, 0), (Role::Data1, 0)),
                };
                let one = run(one.0, one.1, words, first - least)?;
                let other = run(other.0, other.1, words, second - least)?;
                ([one, other].concat(), None)
            }
            _ => return None,
        };
        let unit = element.map_or(4, |it| it.bytes);
        let furthest = pieces.iter().map(|it| it.distance).max()?;
        let small = element.map(|element| Placement {
            element,
            kept: match element.half {
                Some(half) if !translator.wave.d16_clears() => !(0xffff << (16 * half)),
                _ => 0,
            },
        });
        Some(Self {
            addressing: Addressing::new(translator, op, offset)?,
            extent: Extent {
                unit,
                bytes: 4 * furthest as u32 + unit,
                is_store: stored > 0,
            },
            pieces,
            small,
            alone: translator.alone(op),
        })
    }

    /// Moves one block. Those of the `active` lanes that are not located are out of a buffer's range.
    #[inline(always)]
    fn move_block(
        &self,
        simd: Simd,
        words: &mut impl Words,
        located: &Located,
        [active, out_of_range]: [u32; 2],
        registers: &mut [Block],
    ) {
        for piece in &self.pieces {
            let register = &mut registers[piece.row];
            match (self.small, self.extent.is_store) {
                (None, false) => {
                    located.load(simd, words, piece.distance, register);
                    if out_of_range != 0 {
                        simd.blend(register, &[0; BLOCK], out_of_range);
                    }
                }
                (None, true) => located.store(simd, words, piece.distance, register),
                (Some(small), false) => {
                    let loaded = located.load_small(simd, words);
                    let placed = block_of(|lane| small.apply(register[lane], loaded[lane]));
                    simd.blend(register, &placed, active);
                }
                (Some(small), true) => {
                    let values = block_of(|lane| register[lane].wrapping_shr(small.shift()));
                    located.store_small(words, small.element.bytes, &values);
                }
            }
        }
    }
}

impl Waves<'_> {
    #[inline(never)]
    pub(super) fn run_access(&mut self, access: &Access, at: Position) -> Result<(), Done> {
        let is_in_memory = !matches!(access.addressing, Addressing::Lds(_));
        if is_in_memory && !self.probes.is_empty() {
            return self.run_alone(&access.alone, self.selected.waves, at);
        }
        let left = self.fresh.simd.run(
            #[inline(always)]
            |simd| match self.registers.layout.halves {
                1 => self.move_all::<1>(simd, access),
                _ => self.move_all::<2>(simd, access),
            },
        );
        match left {
            0 => Ok(()),
            _ => self.run_alone(&access.alone, left, at),
        }
    }

    /// Gives the waves that it has left out.
    #[inline(always)]
    fn move_all<const HALVES: usize>(&mut self, simd: Simd, access: &Access) -> u32 {
        let upper = (self.chosen >> self.registers.layout.waves) as u32;
        let waves = (self.chosen as u32 | upper) & self.selected.waves;
        let mut left = 0;
        macro_rules! for_each_wave {
            ($wave:ident => $moved:expr) => {
                for $wave in each_of(waves) {
                    left |= u32::from($moved.is_none()) << $wave;
                }
            };
        }
        let mut region = None;
        match &access.addressing {
            Addressing::Lds(lds) => {
                for_each_wave!(wave => self.move_in_lds::<HALVES>(simd, access, lds, wave));
            }
            Addressing::Global(global) => {
                for_each_wave!(wave => self.move_globally::<HALVES>(simd, access, global, wave, &mut region));
            }
            Addressing::Buffer(buffer) => {
                for_each_wave!(wave => self.move_in_buffer::<HALVES>(simd, access, buffer, wave, &mut region));
            }
        }
        left
    }
}
