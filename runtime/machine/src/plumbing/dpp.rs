//! DPP: each lane reads its first source from another lane.

use wavetrap_isa::internal::Trait;
use wavetrap_isa::registers::{LaneControl, LanePattern};
use wavetrap_isa::{Modifier, Role};

use super::op::Op;
use crate::Wave;
use crate::simd::{BLOCK, Block, Simd};
use crate::wave::vectors::{Vgpr, row};

const ROW: usize = 16;
const BANK: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct Dpp {
    /// Which of the behaviour's arguments the first source is.
    pub(crate) argument: usize,
    /// The lane that each lane reads, if it is one of `sourced`.
    from: Vgpr,
    /// The lanes that read the other half of a wave64.
    crossing: u64,
    sourced: u64,
    /// The lanes that may be written.
    enabled: u64,
    /// Whether a lane with no source reads zero. Otherwise it is not written.
    reads_zero: bool,
    reads_inactive: bool,
}

impl Dpp {
    pub(super) fn of(op: &Op) -> Option<Self> {
        let instruction = &op.instruction;
        if let Some(selects) = instruction.modifier(Modifier::Dpp8) {
            let from = |lane: usize| Some(lane & !7 | (selects >> (3 * (lane % 8))) as usize & 7);
            return Some(Self::reading(op, from));
        }
        let value = instruction.modifier(Modifier::DppCtrl)?;
        let pattern = LanePattern::from_value(instruction.isa().target(), value as u16)?;
        let (rows, banks) = (
            op.modifier(Modifier::RowMask),
            op.modifier(Modifier::BankMask),
        );
        let is_enabled = |lane| (rows >> (lane / ROW)) & (banks >> (lane % ROW / BANK)) & 1 == 1;
        Some(Self {
            enabled: lanes_where(is_enabled),
            reads_zero: op.modifier(Modifier::BoundCtrl) != 0,
            ..Self::reading(op, |lane| source_lane(pattern, lane))
        })
    }

    /// One that writes every lane.
    fn reading(op: &Op, from: impl Fn(usize) -> Option<usize>) -> Self {
        let lanes = op.instruction.isa().wave_size().lanes();
        Self {
            argument: op.has(Trait::Reversed).into(),
            from: Vgpr(std::array::from_fn(|lane| {
                from(lane).unwrap_or(lane) as u32
            })),
            crossing: lanes_where(|lane| from(lane).is_some_and(|it| it / BLOCK != lane / BLOCK)),
            sourced: lanes_where(|lane| from(lane).is_some_and(|it| it < lanes)),
            enabled: u64::MAX,
            reads_zero: true,
            reads_inactive: op.modifier(Modifier::Fi) != 0,
        }
    }

    /// What one half of a wave reads, given that half's own words and the other's.
    #[inline(always)]
    fn permute(&self, simd: Simd, half: usize, own: &Block, other: &Block) -> Block {
        let from = self.from.block(half);
        let mut moved = simd.permute(own, from);
        let crossing = half_of(self.crossing, half);
        if crossing != 0 {
            simd.blend(&mut moved, &simd.permute(other, from), crossing);
        }
        moved
    }

    /// The lanes of one half that have a source, while those of `active` run.
    #[inline(always)]
    pub(crate) fn sourced(&self, simd: Simd, half: usize, active: u64) -> u32 {
        let (own, other) = (half_of(active, half), half_of(active, half ^ 1));
        let mut sourced = half_of(self.sourced, half);
        let all_are_active = own == u32::MAX && (other == u32::MAX || self.crossing == 0);
        if !self.reads_inactive && !all_are_active {
            let (own, other) = (simd.flags_of(own), simd.flags_of(other));
            sourced &= simd.mask_of(&self.permute(simd, half, &own, &other));
        }
        sourced
    }

    /// One word of the source as one half sees it, with zeros in the lanes that are not `sourced`.
    #[inline(always)]
    pub(crate) fn moved(
        &self,
        simd: Simd,
        half: usize,
        [own, other]: [&Block; 2],
        sourced: u32,
    ) -> Block {
        let mut moved = [0; BLOCK];
        simd.blend(&mut moved, &self.permute(simd, half, own, other), sourced);
        moved
    }

    /// The lanes of one half that may be written.
    #[inline(always)]
    pub(crate) fn written(&self, half: usize, sourced: u32) -> u32 {
        half_of(self.enabled, half) & if self.reads_zero { u32::MAX } else { sourced }
    }

    /// Puts the moved source in its spare rows, and gives the lanes to write.
    #[inline(always)]
    pub(super) fn move_lanes<const BLOCKS: usize>(
        &self,
        simd: Simd,
        wave: &mut Wave,
        op: &Op,
    ) -> u64 {
        let mut written = 0;
        for half in 0..BLOCKS {
            let sourced = self.sourced(simd, half, wave.active());
            for word in 0..op.words(Role::Src0) {
                let source = &wave.rows[op.row(Role::Src0) + word];
                let halves = [source.block(half), source.block(half ^ 1)];
                *wave.rows[row::MOVED + word].block_mut(half) =
                    self.moved(simd, half, halves, sourced);
            }
            written |= u64::from(self.written(half, sourced)) << (BLOCK * half);
        }
        written
    }
}

#[inline(always)]
fn half_of(lanes: u64, half: usize) -> u32 {
    (lanes >> (BLOCK * half)) as u32
}

fn lanes_where(holds: impl Fn(usize) -> bool) -> u64 {
    (0..64).map(|lane| u64::from(holds(lane)) << lane).sum()
}

fn source_lane(pattern: LanePattern, lane: usize) -> Option<usize> {
    let (control, count) = match pattern {
        LanePattern::Control(control, count) => (control, usize::from(count)),
        LanePattern::QuadPerm(selects) => {
            return Some(lane & !3 | usize::from(selects >> (2 * (lane % 4)) & 3));
        }
        _ => return None,
    };
    let (first, place) = (lane / ROW * ROW, lane % ROW);
    match control {
        LaneControl::RowShl => (place + count < ROW).then_some(lane + count),
        LaneControl::RowShr => (place >= count).then(|| lane - count),
        LaneControl::RowRor => Some(first + (place + ROW - count) % ROW),
        LaneControl::WaveShl => (lane < 63).then_some(lane + 1),
        LaneControl::WaveRol => Some((lane + 1) % 64),
        LaneControl::WaveShr => lane.checked_sub(1),
        LaneControl::WaveRor => Some((lane + 63) % 64),
        LaneControl::RowMirror => Some(lane ^ (ROW - 1)),
        LaneControl::RowHalfMirror => Some(lane ^ (ROW / 2 - 1)),
        LaneControl::RowBcast15 => first.checked_sub(1),
        LaneControl::RowBcast31 => (lane > 31).then_some(31),
        LaneControl::RowShare => Some(first + count),
        LaneControl::RowXmask => Some(lane ^ count),
        _ => None,
    }
}
