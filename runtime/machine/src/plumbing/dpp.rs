//! DPP: each lane reads its first source from another lane.

use wavetrap_isa::internal::Trait;
use wavetrap_isa::registers::{LaneControl, LanePattern};
use wavetrap_isa::{Modifier, Role};

use super::op::Op;
use crate::Wave;
use crate::simd::lanes_in;
use crate::wave::vectors::{BLOCK, block_of, flags_of, row};

const ROW: usize = 16;
const BANK: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Dpp {
    /// Which of the behaviour's arguments the first source is.
    pub(super) argument: usize,
    /// The lane that each lane reads, if it is one of `sourced`.
    from: [u8; 64],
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
            from: std::array::from_fn(|lane| from(lane).unwrap_or(lane) as u8),
            sourced: lanes_where(|lane| from(lane).is_some_and(|it| it < lanes)),
            enabled: u64::MAX,
            reads_zero: true,
            reads_inactive: op.modifier(Modifier::Fi) != 0,
        }
    }

    /// Puts the moved source in its spare rows, and gives the lanes to write.
    #[inline]
    pub(super) fn move_lanes<const BLOCKS: usize>(&self, wave: &mut Wave, op: &Op) -> u64 {
        let (active, mut sourced) = (wave.active(), self.sourced);
        if !self.reads_inactive && active != wave.all_lanes {
            for lane in lanes_in(active) {
                sourced &= !((!active >> self.from[lane] & 1) << lane);
            }
        }
        for word in 0..op.words(Role::Src0) {
            for block in 0..BLOCKS {
                let source = &wave.rows[op.row(Role::Src0) + word].0;
                let kept = flags_of((sourced >> (BLOCK * block)) as u32);
                let from = &self.from[BLOCK * block..];
                let moved = block_of(|lane| source[usize::from(from[lane]) % 64] & kept[lane]);
                *wave.rows[row::MOVED + word].block_mut(block) = moved;
            }
        }
        if self.reads_zero {
            self.enabled
        } else {
            self.enabled & sourced
        }
    }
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
