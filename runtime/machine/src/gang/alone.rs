//! Runs an instruction one wave at a time, at each wave's home, with the registers that it uses.

use std::sync::Arc;

use super::registers::{EXEC, STATE_SLOTS};
use super::step::Position;
use super::stretch::Translator;
use super::waves::{Waves, each_of, own_rows};
use crate::context::Stop;
use crate::plumbing::op::Op;
use crate::plumbing::shape::Shape;
use crate::plumbing::slow_path::indexed;
use crate::simd::{BLOCK, Simd, block_of};
use crate::wave::scalars::{Scalar, slot};
use crate::{Host, NoHost, Wave};

/// The gang cannot go on. These of the selected waves have run the instruction, and the others have not.
pub(super) struct Done(pub(super) u32);

/// Some registers of a wave.
#[derive(Default)]
struct Used {
    slots: Vec<usize>,
    rows: Vec<usize>,
}

pub(super) struct Alone {
    op: Arc<Op>,
    /// The scalar registers that it names.
    read_slots: Vec<usize>,
    written_slots: Vec<usize>,
    /// What goes to a wave's home, and what comes back.
    there: Used,
    back: Used,
    /// If not, the rows that it uses depend on the wave.
    is_as_named: bool,
}

/// The rows that an instruction names, either all or those that it writes.
fn rows_of(op: &Op, only_written: bool) -> Vec<usize> {
    let spans = op.all_spans().filter(|it| it.written || !only_written);
    let mut rows: Vec<_> = spans.flat_map(|span| span.rows()).collect();
    rows.sort_unstable();
    rows.dedup();
    rows
}

impl Translator<'_> {
    /// Notes what an instruction may write, however it is run.
    pub(super) fn note_written(&mut self, op: &Arc<Op>) {
        let Alone {
            mut back,
            is_as_named,
            ..
        } = self.alone(op);
        if !is_as_named {
            back.rows = own_rows(self.wave).into_iter().flatten().collect();
        }
        self.registers.note_written(&back.slots, &back.rows);
    }

    pub(super) fn alone(&self, op: &Arc<Op>) -> Alone {
        let is_as_named = self.is_as_named(op);
        let read_slots: Vec<_> = self.slots(op, false).collect();
        let written_slots: Vec<_> = self.slots(op, true).collect();
        let (mut there, mut back) = (Used::default(), Used::default());
        if matches!(op.shape(), Shape::AnyScalars | Shape::AnyScalarsAndJump) || !is_as_named {
            there.slots = (0..STATE_SLOTS).collect();
            back.slots = there.slots.clone();
        } else {
            let pairs = [Scalar::VCC, Scalar::flat_scratch(self.wave.target())];
            let pairs = pairs.map(|it| self.wave.scalars.index(it));
            let unnamed = [EXEC, EXEC + 1, slot::M0.into(), pairs[0], pairs[0] + 1];
            back.slots = [&unnamed[..], &written_slots].concat();
            there.slots = [&back.slots[..], &read_slots, &[pairs[1], pairs[1] + 1]].concat();
        }
        if is_as_named {
            (there.rows, back.rows) = (rows_of(op, false), rows_of(op, true));
        }
        Alone {
            op: op.clone(),
            read_slots,
            written_slots,
            there,
            back,
            is_as_named,
        }
    }
}

impl Waves<'_> {
    /// A wave's home, to change.
    #[inline(always)]
    pub(super) fn home(&mut self, wave: usize) -> &mut Wave {
        let (group, index) = self.places[wave];
        self.touched |= 1 << wave;
        &mut self.homes[usize::from(group)].waves[usize::from(index)]
    }

    /// Runs an instruction for `waves`, which are among the selected.
    #[inline(never)]
    pub(super) fn run_alone(
        &mut self,
        alone: &Alone,
        waves: u32,
        at: Position,
    ) -> Result<(), Done> {
        self.fresh.simd.run(
            #[inline(always)]
            |_| {
                for wave in each_of(waves) {
                    if self.run_at_home(alone, wave, at).is_none() {
                        return Err(Done(self.selected.waves & !(waves >> wave << wave)));
                    }
                }
                Ok(())
            },
        )
    }

    /// Gives nothing, and leaves the gang's registers as they were, if the wave cannot run it.
    #[inline(always)]
    fn run_at_home(&mut self, alone: &Alone, wave: usize, at: Position) -> Option<()> {
        let (group, index) = self.places[wave];
        let (group, index) = (usize::from(group), usize::from(index));
        self.touched |= 1 << wave;
        let home = &mut self.homes[group].waves[index];
        let (there, back) = (&alone.there, &alone.back);
        let (slots, rows) = (there.slots.iter().copied(), there.rows.iter().copied());
        self.registers.copy_to(home, wave, slots, rows);
        let indexed_rows = match alone.is_as_named {
            true => Vec::new(),
            false => rows_in(home, &alone.op)?,
        };
        (self.registers).copy_to(home, wave, 0..0, indexed_rows.iter().copied());
        home.scc = self.scc >> wave & 1 == 1;
        home.pc = at.pc;
        home.clock = self.clocks[wave] + self.selected.ran + at.index as u64;

        let host: &mut dyn Host = match self.probes.get_mut(group) {
            Some(probe) => probe,
            None => &mut NoHost,
        };
        let mut context = self.homes[group].context(index, self.memory, host);
        context.shares_memory = self.shares_memory;
        if context.step(&alone.op) == Err(Stop::Fault) {
            return None;
        }

        let rows = back.rows.iter().chain(&indexed_rows).copied();
        (self.registers).copy_from(context.wave, wave, back.slots.iter().copied(), rows);
        self.scc = self.scc & !(1 << wave) | u32::from(context.wave.scc) << wave;
        Some(())
    }

    /// Loads once for all the waves that have the same address.
    #[inline(always)]
    pub(super) fn run_scalar_load(
        &mut self,
        simd: Simd,
        alone: &Alone,
        at: Position,
    ) -> Result<(), Done> {
        let mut left = self.selected.waves;
        if !self.probes.is_empty() {
            return self.run_alone(alone, left, at);
        }
        while let Some(first) = each_of(left).next() {
            let mut alike = left;
            for &slot in &alone.read_slots {
                let words = &self.registers.blocks()[slot];
                alike &= !simd.mask_of(&block_of(|wave| words[wave] ^ words[first]));
            }
            if self.run_alone(alone, 1 << first, at).is_err() {
                return Err(Done(self.selected.waves & !left));
            }
            for &slot in &alone.written_slots {
                let word = self.registers.blocks()[slot][first];
                self.set_scalar(simd, slot, &[word; BLOCK], alike);
            }
            left &= !alike;
        }
        Ok(())
    }
}

/// The rows that an instruction uses in a wave, if all are that wave's own.
#[cold]
fn rows_in(wave: &Wave, op: &Op) -> Option<Vec<usize>> {
    let rows = rows_of(indexed(wave, op).as_ref().unwrap_or(op), false);
    let is_own = |row| own_rows(wave).iter().any(|own| own.contains(row));
    rows.iter().all(is_own).then_some(rows.clone())
}
