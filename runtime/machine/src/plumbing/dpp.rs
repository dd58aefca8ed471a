//! DPP: each lane reads its first source from another lane.

use wavetrap_isa::Modifier;
use wavetrap_isa::registers::{LaneControl, LanePattern};

use crate::context::Context;
use crate::op::{Op, Place};
use crate::wave::vectors::{Row, row};

const ROW: usize = 16;
const BANK: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Dpp {
    /// The lane that each lane reads, if there is one.
    from: [Option<u8>; 64],
    /// The lanes that may be written.
    enabled: u64,
    /// Whether a lane with no source reads zero. Otherwise it is not written.
    reads_zero: bool,
    reads_inactive: bool,
}

impl Dpp {
    pub(super) fn of(op: &Op) -> Option<Self> {
        let (instruction, isa) = (&op.instruction, op.instruction.isa());
        let reads_inactive = op.modifier(Modifier::Fi) != 0;
        if let Some(selects) = instruction.modifier(Modifier::Dpp8) {
            let from =
                |lane: usize| Some((lane & !7) as u8 | (selects >> (3 * (lane % 8))) as u8 & 7);
            return Some(Self {
                from: std::array::from_fn(from),
                enabled: u64::MAX,
                reads_zero: true,
                reads_inactive,
            });
        }
        let value = instruction.modifier(Modifier::DppCtrl)?;
        let pattern = LanePattern::from_value(isa.target(), value as u16)?;
        let (rows, banks) = (
            op.modifier(Modifier::RowMask),
            op.modifier(Modifier::BankMask),
        );
        let is_enabled =
            |lane: &usize| (rows >> (lane / ROW)) & (banks >> (lane % ROW / BANK)) & 1 == 1;
        Some(Self {
            from: std::array::from_fn(|lane| source_lane(pattern, lane).map(|it| it as u8)),
            enabled: (0..64).filter(is_enabled).map(|lane| 1 << lane).sum(),
            reads_zero: op.modifier(Modifier::BoundCtrl) != 0,
            reads_inactive,
        })
    }

    /// Puts the moved source in the spare rows of argument `index`, and gives the lanes to write.
    pub(super) fn move_lanes(
        &self,
        context: &mut Context,
        place: Place,
        words: usize,
        index: usize,
    ) -> u64 {
        let wave = &mut *context.wave;
        let readable = if self.reads_inactive {
            wave.all_lanes
        } else {
            wave.active()
        };
        let from = self
            .from
            .map(|from| from.filter(|from| readable >> from & 1 == 1));
        for word in 0..words {
            let source = &wave.rows[place.row().unwrap_or_default() + word];
            let moved = from.map(|from| from.map_or(0, |from| source.0[usize::from(from)]));
            wave.rows[row::SOURCES + 2 * index + word] = Row(moved);
        }
        let written = (0..64).filter(|&lane| self.reads_zero || from[lane].is_some());
        self.enabled & written.map(|lane| 1 << lane).sum::<u64>()
    }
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
