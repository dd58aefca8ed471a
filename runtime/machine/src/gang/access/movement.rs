//! Moves the registers of one wave after another, by the quickest pattern that serves.

use super::addresses::{Addresses, Half, Operands, Spaces, Target};
use super::patterns::{Extent, Octets, Offsets, Pattern, Scattered, Window, Words};
use crate::gang::registers::Layout;
use crate::gang::waves::{Waves, each_of};
use crate::plumbing::shape::Element;
use crate::simd::{BLOCK, Block, Simd, block_of};

/// One register of an access.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    /// How many words past a lane's address it is.
    pub(super) distance: usize,
    /// The first block of its row.
    pub(super) row: usize,
}

/// How a small element gets into its register, or out of it.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// The bits of a word above the element.
    unused: u32,
    /// The bits of the extended element that count, and how far up in the register they are.
    counted: u32,
    shift: u32,
    /// The bits of the register that stay.
    kept: u32,
}

impl Placement {
    pub(super) fn new(element: Element, clears_other_half: bool) -> Self {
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
pub(super) struct Movement {
    pub(super) is_store: bool,
    pub(super) extent: Extent,
    pub(super) pieces: Vec<Piece>,
    pub(super) small: Option<Placement>,
}

/// A copy of a [`Movement`] that no store can reach, so that it stays in the host's registers.
#[derive(Clone, Copy)]
struct Mover<'a, const STORES: bool> {
    extent: Extent,
    pieces: &'a [Piece],
    small: Option<Placement>,
}

impl<const STORES: bool> Mover<'_, STORES> {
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
        let (offsets, pieces) = (&half.offsets, self.pieces);
        match (self.small, STORES) {
            (None, false) if offsets.lanes == u32::MAX => {
                let offsets = Offsets {
                    lanes: u32::MAX,
                    ..*offsets
                };
                for piece in pieces {
                    pattern.load(
                        simd,
                        &offsets,
                        words,
                        piece.distance,
                        &mut registers[piece.row],
                    );
                }
            }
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
    /// Moves `waves` in order, by the quickest patterns that serve, and gives those from the first that has none on.
    pub(super) fn move_some(
        &mut self,
        addresses: &impl Addresses,
        movement: &Movement,
        mut waves: u32,
    ) -> u32 {
        if movement.is_store {
            waves = self.move_by::<Octets, true>(addresses, movement, waves);
            return self.move_by::<Scattered, true>(addresses, movement, waves);
        }
        waves = self.move_by::<Window, false>(addresses, movement, waves);
        waves = self.move_by::<Octets, false>(addresses, movement, waves);
        self.move_by::<Scattered, false>(addresses, movement, waves)
    }

    #[inline(always)]
    fn move_by<P: Pattern, const STORES: bool>(
        &mut self,
        addresses: &impl Addresses,
        movement: &Movement,
        waves: u32,
    ) -> u32 {
        match self.registers.layout.halves {
            _ if waves == 0 => 0,
            1 => self.move_while::<P, STORES, 1>(addresses, movement, waves),
            _ => self.move_while::<P, STORES, 2>(addresses, movement, waves),
        }
    }

    /// Each pattern has a loop of its own, which keeps all that it needs in the host's registers.
    fn move_while<P: Pattern, const STORES: bool, const HALVES: usize>(
        &mut self,
        addresses: &impl Addresses,
        movement: &Movement,
        waves: u32,
    ) -> u32 {
        self.fresh.simd.run(
            #[inline(always)]
            move |simd| {
                let addresses = *addresses;
                let mover = Mover::<STORES> {
                    extent: movement.extent,
                    pieces: &movement.pieces,
                    small: movement.small,
                };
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
                    let target = addresses.target(simd, &own, &mut spaces, mover.extent, STORES);
                    let Some(mut target) = target else {
                        break;
                    };
                    let registers = &mut blocks[wave..];
                    let Some(()) =
                        mover.move_wave::<P, HALVES>(simd, &mut target, layout, registers)
                    else {
                        break;
                    };
                    left &= left - 1;
                }
                left
            },
        )
    }
}
