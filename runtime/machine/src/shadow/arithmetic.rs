//! Follows arithmetic, by calling its behaviour on terms.

use wavetrap_isa::Role;
use wavetrap_symbolic::{Bit, Tag, U64, remember};

use super::tags::{key_of, pair};
use super::{Reliance, Shadow};
use crate::Wave;
use crate::plumbing::op::Op;
use crate::plumbing::{ARGS, Argument, Formula};
use crate::simd::lanes_in;
use crate::storage::Storage;
use crate::wave::scalars::Scalar;

const CONCRETE: [Tag; 2] = [Tag::CONCRETE; 2];

/// The most lanes that one run computes terms for. Handlers only move the unknown words of vector registers.
const MOST_LANES_COMPUTED: u32 = 4096;

impl Shadow {
    fn argument(&self, wave: &Wave, argument: &Argument, lane: usize) -> ([Tag; 2], u64) {
        match argument {
            Argument::Word(storage) => self.tags.word(wave, *storage, lane),
            Argument::Pair(storage) => self.tags.operand(wave, *storage, lane),
            Argument::Mask(storage) => {
                let (tags, value) = self.tags.operand(wave, *storage, 0);
                let bit = pair(tags, value).right_by(lane) & U64::constant(1);
                (bit.words().map(Tag::of), value >> lane & 1)
            }
        }
    }

    /// The tags of the value in one lane, and its flag. Without a flag of its own, that says whether the value is not zero.
    fn evaluate(&self, wave: &Wave, formula: &Formula, lane: usize) -> ([Tag; 2], Bit) {
        let mut arguments = [(CONCRETE, 0); ARGS];
        for (own, argument) in arguments.iter_mut().zip(&formula.arguments) {
            *own = self.argument(wave, argument, lane);
        }
        let mut key = [formula.identity; 7];
        for (key, (tags, value)) in key.chunks_exact_mut(2).zip(arguments) {
            key[0] = key_of(tags[0], value as u32);
            key[1] = key_of(tags[1], (value >> 32) as u32);
        }
        remember(key, || {
            let terms = arguments.map(|(tags, value)| pair(tags, value));
            let outcome = (formula.call)(&mut { formula.alu }, &terms);
            let flag = outcome.flag.unwrap_or_else(|| !outcome.value.is_zero());
            (outcome.value.words().map(Tag::of), flag)
        })
    }

    fn is_concrete(&self, wave: &Wave, formula: &Formula) -> bool {
        formula.arguments.iter().all(|argument| {
            let (storage, words) = match *argument {
                Argument::Word(storage) => (storage, 1),
                Argument::Pair(storage) | Argument::Mask(storage) => (storage, 2),
            };
            match storage.row() {
                Some(row) => (row..row + words).all(|it| self.tags.is_row_concrete(wave, it)),
                None => self.tags.operand(wave, storage, 0).0[..words] == CONCRETE[..words],
            }
        })
    }

    pub(super) fn compute(&mut self, wave: &Wave, formula: &Formula) {
        let (tags, flag) = match self.is_concrete(wave, formula) {
            true => (CONCRETE, Bit::FALSE),
            false => self.evaluate(wave, formula, 0),
        };
        self.tags.set_scalar(wave, formula.dst, tags);
        if formula.writes_scc {
            self.tags.set_scc(wave, flag);
        }
    }

    pub(super) fn compute_lanes(&mut self, wave: &Wave, formula: &Formula) {
        self.concretise_exec(wave);
        let rows = formula
            .dst
            .row()
            .map_or(0..0, |row| row..row + formula.dst_words);
        let mut flags = U64::constant(0);
        let is_concrete = self.is_concrete(wave, formula);
        self.lanes_computed += wave.active().count_ones() * u32::from(!is_concrete);
        if is_concrete || self.lanes_computed > MOST_LANES_COMPUTED {
            if !is_concrete {
                self.note(wave, Reliance::Unfollowed);
            }
            rows.for_each(|row| self.tags.clear_lanes(wave, row, wave.active()));
        } else {
            for lane in lanes_in(wave.active()) {
                let (tags, flag) = self.evaluate(wave, formula, lane);
                flags.0[lane] = flag;
                for (row, tag) in rows.clone().zip(tags) {
                    self.tags.set_lane(wave, row, lane, tag);
                }
            }
        }
        let exec = match wave.lanes() {
            32 => Storage::Word(Scalar::EXEC),
            _ => Storage::Pair(Scalar::EXEC),
        };
        let masks = [Some(formula.flags), formula.writes_exec.then_some(exec)];
        for mask in masks
            .into_iter()
            .flatten()
            .filter(|it| *it != Storage::None)
        {
            self.tags.set_scalar(wave, mask, flags.words().map(Tag::of));
        }
    }

    pub(super) fn write_lane(&mut self, wave: &Wave, op: &Op) {
        let ([selector, _], lane) = self.tags.word(wave, op.storage(Role::Src1), 0);
        self.concretise(wave, selector, lane as u32);
        let ([tag, _], _) = self.tags.word(wave, op.storage(Role::Src0), 0);
        self.tags
            .set_lane(wave, op.row(Role::Dst), lane as usize % wave.lanes(), tag);
    }
}
