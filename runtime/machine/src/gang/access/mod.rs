//! Plain loads and stores for a gang. A wave whose lanes are not all aligned and within one
//! region, or within LDS, runs the instruction [alone](super::alone).

mod addresses;
mod movement;
mod patterns;

use std::sync::Arc;

use wavetrap_isa::Role;

use super::alone::{Alone, Done};
use super::step::Position;
use super::stretch::Translator;
use super::waves::Waves;
use crate::plumbing::op::Op;
use crate::plumbing::shape::Shape;
use addresses::Addressing;
use movement::{Movement, Piece, Placement};
use patterns::Extent;

pub(super) struct Access {
    addressing: Addressing,
    movement: Movement,
    /// The instructions that it stands for.
    instructions: Vec<Alone>,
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
        let movement = Movement {
            is_store: stored > 0,
            extent: Extent {
                unit,
                bytes: 4 * furthest as u32 + unit,
            },
            pieces,
            small: element.map(|it| Placement::new(it, translator.wave.d16_clears())),
        };
        Some(Self {
            addressing: Addressing::new(translator, op, offset)?,
            movement,
            instructions: vec![translator.alone(op)],
        })
    }

    /// Whether the next instruction loads further words of LDS from the same addresses, so that
    /// the two can be one. Such loads never fault, and are none the worse for being run again.
    pub(super) fn can_absorb(&self, next: &Self) -> bool {
        let (Addressing::Lds(own), Addressing::Lds(other)) = (&self.addressing, &next.addressing)
        else {
            return false;
        };
        let is_plain_load = |Self { movement, .. }: &Self| {
            let keeps_addresses =
                (movement.pieces.iter()).all(|it| it.row != own.addresses.index(0, 0));
            !movement.is_store && movement.small.is_none() && keeps_addresses
        };
        own.addresses.first == other.addresses.first
            && (other.offset.checked_sub(own.offset)).is_some_and(|it| it.is_multiple_of(4))
            && is_plain_load(self)
            && is_plain_load(next)
    }

    pub(super) fn absorb(&mut self, next: Self) {
        let (Addressing::Lds(own), Addressing::Lds(other)) = (&self.addressing, &next.addressing)
        else {
            unreachable!("only loads from LDS are absorbed");
        };
        let (movement, gap) = (&mut self.movement, other.offset - own.offset);
        movement.extent.bytes = movement.extent.bytes.max(gap + next.movement.extent.bytes);
        movement
            .pieces
            .extend(next.movement.pieces.iter().map(|piece| Piece {
                distance: piece.distance + gap as usize / 4,
                ..*piece
            }));
        self.instructions.extend(next.instructions);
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
            for alone in access.instructions.iter().filter(|_| first != 0) {
                self.run_alone(alone, first, at)?;
            }
        }
        Ok(())
    }
}
