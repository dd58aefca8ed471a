//! Plain loads and stores for a gang. A wave whose lanes are not all aligned and within one
//! region, or within LDS, runs the instruction [alone](super::alone).

mod addresses;

use std::sync::Arc;

use wavetrap_isa::Role;

use super::alone::{Alone, Done};
use super::patterns::{Extent, Octets, Pattern, Scattered, Window, Words};
use super::registers::Layout;
use super::step::Position;
use super::stretch::Translator;
use super::waves::{Waves, each_of};
use crate::plumbing::op::Op;
use crate::plumbing::shape::{Element, Shape};
use crate::simd::{BLOCK, Block, Simd, block_of};
use addresses::{Addresses, Addressing, Half, Operands, Spaces, Target};

/// One register of an access.
#[derive(Clone, Copy)]
struct Piece {
    /// How many words past a lane's address it is.
    distance: usize,
    /// The first block of its row.
    row: usize,
}

/// The most registers that an access has.
const MOST_PIECES: usize = 4;

/// How a small element gets into its register, or out of it.
#[derive(Clone, Copy)]
struct Placement {
    /// The bits of a word above the element.
    unused: u32,
    /// The bits of the extended element that count, and how far up in the register they are.
    counted: u32,
    shift: u32,
    /// The bits of the register that stay.
    kept: u32,
}

impl Placement {
    fn new(element: Element, clears_other_half: bool) -> Self {
        let (unused, shift) = (32 - 8 * element.bytes, 16 * element.half.unwrap_or(0));
        let extended = if element.is_signed {
            u32::MAX
        } else {
            u32::MAX >> unused
        };
        let own = element.half.map_or(u32::MAX, |_| 0xffff);
        Self {
            unused,
            counted: extended & own,
            shift,
            kept: if clears_other_half {
                0
            } else {
                !(own << shift)
            },
        }
    }

    /// A register's new value, given the element in the low bits of `loaded`.
    #[inline(always)]
    fn apply(self, old: u32, loaded: u32) -> u32 {
        let extended = (loaded.wrapping_shl(self.unused).cast_signed()).wrapping_shr(self.unused);
        old & self.kept | (extended.cast_unsigned() & self.counted).wrapping_shl(self.shift)
    }
}

/// What an access moves, wherever its lanes point.
#[derive(Clone, Copy)]
struct Movement {
    is_store: bool,
    extent: Extent,
    pieces: [Piece; MOST_PIECES],
    count: usize,
    small: Option<Placement>,
}

pub(super) struct Access {
    addressing: Addressing,
    movement: Movement,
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
        let mut movement = Movement {
            is_store: stored > 0,
            extent: Extent {
                unit,
                bytes: 4 * furthest as u32 + unit,
            },
            pieces: [pieces[0]; MOST_PIECES],
            count: pieces.len(),
            small: element.map(|it| Placement::new(it, translator.wave.d16_clears())),
        };
        movement
            .pieces
            .get_mut(..pieces.len())?
            .copy_from_slice(&pieces);
        Some(Self {
            addressing: Addressing::new(translator, op, offset)?,
            movement,
            alone: translator.alone(op),
        })
    }
}

impl Movement {
    /// Moves one block, whose registers are in `registers` from the start of each row on.
    #[inline(always)]
    fn move_block(
        &self,
        simd: Simd,
        pattern: impl Pattern,
        half: &Half,
        words: &mut impl Words,
        registers: &mut [Block],
    ) {
        let (offsets, pieces) = (&half.offsets, &self.pieces[..self.count.min(MOST_PIECES)]);
        match (self.small, self.is_store) {
            (None, false) => {
                for piece in pieces {
                    let register = &mut registers[piece.row];
                    if offsets.lanes != 0 {
                        pattern.load(simd, offsets, words, piece.distance, register);
                    }
                    if half.out_of_range != 0 {
                        simd.blend(register, &[0; BLOCK], half.out_of_range);
                    }
                }
            }
            (Some(small), false) => {
                let (register, mut loaded) = (&mut registers[self.pieces[0].row], [0; BLOCK]);
                if offsets.lanes != 0 {
                    pattern.load(simd, offsets, words, 0, &mut loaded);
                }
                let placed = block_of(|lane| {
                    small.apply(register[lane], loaded[lane] >> offsets.shift(lane))
                });
                simd.blend(register, &placed, offsets.lanes | half.out_of_range);
            }
            _ if offsets.lanes == 0 => {}
            (None, true) => {
                for piece in pieces {
                    pattern.store(simd, offsets, words, piece.distance, &registers[piece.row]);
                }
            }
            (Some(small), true) => {
                let register = &registers[self.pieces[0].row];
                let values = block_of(|lane| register[lane].wrapping_shr(small.shift));
                offsets.store_small(words, self.extent.unit, &values);
            }
        }
    }

    /// Moves one wave, unless some half of it has another pattern.
    #[inline(always)]
    fn move_wave<P: Pattern, const HALVES: usize>(
        &self,
        simd: Simd,
        target: &mut Target<impl Words, HALVES>,
        layout: Layout,
        registers: &mut [Block],
    ) -> Option<()> {
        let mut patterns = [P::default(); HALVES];
        for (pattern, half) in patterns.iter_mut().zip(&target.halves) {
            if half.offsets.lanes != 0 {
                *pattern = P::of(simd, &half.offsets, target.size, self.extent)?;
            }
        }
        for (index, (pattern, half)) in patterns.into_iter().zip(&target.halves).enumerate() {
            let registers = &mut registers[layout.block(0, index)..];
            self.move_block(simd, pattern, half, &mut target.words, registers);
        }
        Some(())
    }
}

impl Waves<'_> {
    #[inline(never)]
    pub(super) fn run_access(&mut self, access: &Access, at: Position) -> Result<(), Done> {
        let upper = (self.chosen >> self.registers.layout.waves) as u32;
        let mut left = (self.chosen as u32 | upper) & self.selected.waves;
        let movement = &access.movement;
        while left != 0 {
            left = match &access.addressing {
                Addressing::Lds(lds) => self.move_some(lds, movement, left),
                _ if !self.probes.is_empty() => left,
                Addressing::Global(global) => self.move_some(global, movement, left),
                Addressing::Buffer(buffer) => self.move_some(buffer, movement, left),
            };
            let first = left & left.wrapping_neg();
            left &= !first;
            if first != 0 {
                self.run_alone(&access.alone, first, at)?;
            }
        }
        Ok(())
    }

    /// Moves `waves` in order, by the quickest patterns that serve, and gives those from the first that has none on.
    fn move_some(
        &mut self,
        addresses: &impl Addresses,
        movement: &Movement,
        mut waves: u32,
    ) -> u32 {
        if !movement.is_store {
            waves = self.move_by::<Window>(addresses, movement, waves);
        }
        waves = self.move_by::<Octets>(addresses, movement, waves);
        self.move_by::<Scattered>(addresses, movement, waves)
    }

    #[inline(always)]
    fn move_by<P: Pattern>(
        &mut self,
        addresses: &impl Addresses,
        movement: &Movement,
        waves: u32,
    ) -> u32 {
        match self.registers.layout.halves {
            _ if waves == 0 => 0,
            1 => self.move_while::<P, 1>(addresses, movement, waves),
            _ => self.move_while::<P, 2>(addresses, movement, waves),
        }
    }

    /// Each pattern has a loop of its own, which keeps all that it needs in the host's registers.
    fn move_while<P: Pattern, const HALVES: usize>(
        &mut self,
        addresses: &impl Addresses,
        movement: &Movement,
        waves: u32,
    ) -> u32 {
        self.fresh.simd.run(
            #[inline(always)]
            move |simd| {
                let (addresses, movement) = (*addresses, *movement);
                let (layout, blocks) = (self.registers.layout, self.registers.blocks_mut());
                let mut spaces = Spaces {
                    homes: &mut self.homes,
                    places: &self.places,
                    touched: &mut self.touched,
                    memory: self.memory,
                    region: None,
                };
                let mut left = waves;
                while let Some(wave) = each_of(left).next() {
                    let mut own = Operands {
                        blocks,
                        wave,
                        halves: [(0, 0); HALVES],
                    };
                    for (index, half) in own.halves.iter_mut().enumerate() {
                        let block = layout.block(wave, index);
                        *half = (block, self.active.0[block % (2 * BLOCK)]);
                    }
                    let Some(mut target) = addresses.target(
                        simd,
                        &own,
                        &mut spaces,
                        movement.extent,
                        movement.is_store,
                    ) else {
                        break;
                    };
                    if movement
                        .move_wave::<P, HALVES>(simd, &mut target, layout, &mut blocks[wave..])
                        .is_none()
                    {
                        break;
                    }
                    left &= left - 1;
                }
                left
            },
        )
    }
}
