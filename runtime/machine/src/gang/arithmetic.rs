//! Translates arithmetic into steps. Each method gives nothing for what it cannot translate.

use wavetrap_isa::internal::Trait;
use wavetrap_isa::{RegisterFile, Role};

use super::registers::{EXEC, SCALAR_RESULT, SCC_ARGUMENT, ZERO};
use super::step::{SccFrom, Step};
use super::stretch::Translator;
use crate::plumbing::op::{Op, Plan};
use crate::plumbing::shape::Shape;
use crate::plumbing::{AluPlan, Input, Lanes, Merge, Pass, Source, Word};
use crate::storage::Storage;
use crate::wave::scalars::slot;
use crate::wave::vectors::row;

impl Translator<'_> {
    pub(super) fn scalar(&mut self, op: &Op) -> Option<()> {
        let plan = op.alu_plan();
        let (function, words) = (plan.function, usize::from(plan.dst_words));
        let dst = self.slot(plan.dst);
        if !plan.is_bare() || function.all.is_none() || dst.is_some() && function.words != words {
            return None;
        }
        let mut lanes = plan.pass.lanes;
        for (input, source) in lanes.inputs.iter_mut().zip(&plan.pass.sources) {
            *input = self.scalar_input(source.place)?;
        }
        let changes_exec = op.has(Trait::SavesExec);
        let output = dst.filter(|_| !changes_exec).unwrap_or(SCALAR_RESULT);
        let scc = match (plan.writes_scc || changes_exec, function.has_flag) {
            (false, _) => SccFrom::Nothing,
            (true, true) if !changes_exec => SccFrom::Flag,
            (true, _) => SccFrom::Value,
        };
        let lanes = lanes.with_output(Input::rows(output, output + 1));
        self.steps.push(Step::Scalar(function, lanes, scc));
        if changes_exec {
            let saved = match op.has(Trait::CopiesExec) {
                true => SCALAR_RESULT,
                false => EXEC,
            };
            for (from, to) in [(saved, dst?), (SCALAR_RESULT, EXEC)] {
                self.steps.push(Step::CopyScalar { from, to, words });
            }
        }
        Some(())
    }

    fn scalar_input(&mut self, place: Storage) -> Option<Input> {
        Some(match place {
            Storage::None => Input::rows(ZERO, ZERO),
            Storage::Constant(value) => self.registers.constant(value),
            Storage::Word(_) => Input::rows(self.slot(place)?, ZERO),
            Storage::Pair(_) => Input::rows(self.slot(place)?, self.slot(place)? + 1),
            Storage::Computed(RegisterFile::Scc, _) => {
                self.steps.push(Step::ExpandScc);
                Input::rows(SCC_ARGUMENT, ZERO)
            }
            Storage::Computed(..) | Storage::Rows(_) => return None,
        })
    }

    pub(super) fn one_lane(&mut self, op: &Op) -> Option<()> {
        let (dst, source) = (op.storage(Role::Dst), op.storage(Role::Src0));
        let lane = self.scalar_word(op.storage(Role::Src1))?;
        let step = match op.shape() {
            Shape::WriteLane => Step::WriteLane {
                from: self.scalar_word(source)?,
                lane,
                to: self.row(dst.row()?),
            },
            shape => Step::ReadLane {
                from: self.row(source.row()?),
                lane: matches!(shape, Shape::ReadLane).then_some(lane),
                to: self.slot(dst)?,
            },
        };
        self.steps.push(step);
        Some(())
    }

    pub(super) fn vector(&mut self, op: &Op) -> Option<()> {
        let Some(second) = &op.second else {
            return self.half_of_pair(op);
        };
        let Plan::Alu(plan) = &second.plan else {
            return None;
        };
        if (plan.pass.arguments().iter()).any(|it| it.place.row() == Some(row::KEPT)) {
            self.copy(op.row(Role::Dst), row::KEPT);
        }
        self.half_of_pair(op)?;
        self.half_of_pair(second)
    }

    fn half_of_pair(&mut self, op: &Op) -> Option<()> {
        let plan = op.alu_plan();
        if !plan.has_loop_for(&self.mode.fpu) {
            return None;
        }
        if let Some(dpp) = plan.dpp() {
            self.steps.push(Step::MoveLanes {
                dpp: Box::new(*dpp),
                from: op.storage(Role::Src0).row()?,
                words: op.words(Role::Src0),
            });
        }
        match (plan.upper(), op.shape()) {
            (Some(upper), _) => self.packed(plan, upper)?,
            (None, Shape::Copy) if plan.merge != Merge::WHOLE && plan.extras.is_none() => {
                self.move_part(plan)?;
            }
            (None, _) => self.single(plan)?,
        }
        self.keep_flags(plan)?;
        if plan.dpp().is_some() {
            self.steps.push(Step::NoteExec);
        }
        Some(())
    }

    fn single(&mut self, plan: &AluPlan) -> Option<()> {
        let dst = plan.dst.row();
        if dst.is_some() && plan.function.words != usize::from(plan.dst_words) {
            return None;
        }
        match dst {
            Some(dst) if plan.merge != Merge::WHOLE => {
                self.compute(plan, &plan.pass, row::RESULT)?;
                self.merge(self.rows(row::RESULT), Word::SAME, plan.merge, dst);
                Some(())
            }
            _ => self.compute(plan, &plan.pass, dst.unwrap_or(row::RESULT)),
        }
    }

    /// A move to a part of a register needs no call of its behaviour.
    fn move_part(&mut self, plan: &AluPlan) -> Option<()> {
        let source = plan.pass.sources[0];
        let (from, word) = match (source.place.row(), source.word(false)) {
            (Some(row), Some(word)) => (self.rows(row), word),
            _ => (self.input(source, None)?, Word::SAME),
        };
        self.merge(from, word, plan.merge, plan.dst.row()?);
        Some(())
    }

    fn packed(&mut self, plan: &AluPlan, upper: &Pass) -> Option<()> {
        let dst = plan.dst.row()?;
        if plan.merge != Merge::WHOLE || plan.function.words != 1 {
            return None;
        }
        let is_read_again = (upper.arguments().iter()).any(|it| it.place.row() == Some(dst));
        let outputs = match plan.dst_words {
            1 => [row::RESULT, row::RESULT + 1],
            _ if is_read_again || plan.dpp().is_some() => [row::RESULT, dst + 1],
            _ => [dst, dst + 1],
        };
        self.compute(plan, &plan.pass, outputs[0])?;
        self.compute(plan, upper, outputs[1])?;
        if plan.dst_words == 1 {
            self.steps.push(Step::JoinHalves { to: self.row(dst) });
        } else if outputs[0] != dst {
            self.copy(outputs[0], dst);
        }
        Some(())
    }

    fn compute(&mut self, plan: &AluPlan, pass: &Pass, output: usize) -> Option<()> {
        let mut lanes = Lanes {
            inputs: [Input::shared(ZERO, ZERO); _],
            ..pass.lanes.with_output(self.rows(output))
        };
        for (index, mut source) in pass.arguments().iter().copied().enumerate() {
            if plan.dpp().is_some_and(|it| it.argument == index) {
                source.place = Storage::Rows(row::MOVED as u16);
            }
            lanes.inputs[index] = self.input(source, Some(index))?;
        }
        self.steps.push(Step::Vector(plan.function, lanes));
        if lanes.alu.clamp {
            self.steps.push(Step::Clamp(self.row(output)));
        }
        Some(())
    }

    /// Where a source is once it is prepared, as an argument of a behaviour or for a move.
    fn input(&mut self, source: Source, argument: Option<usize>) -> Option<Input> {
        let spare = row::SOURCES + 2 * argument.unwrap_or(0);
        if let Some(row) = source.whole_row() {
            return Some(self.rows(row));
        }
        if source.is_mask {
            let (from, to) = (self.slot(source.place)?, self.row(spare));
            self.steps.push(Step::ExpandMask { from, to });
            return Some(self.rows(spare));
        }
        match source.place {
            _ if source.flushes_half() => return None,
            Storage::Constant(value) => return Some(self.registers.constant(source.apply(value))),
            Storage::Word(_) if source.wide => return None,
            _ => {}
        }
        let words = 1 + usize::from(source.wide);
        if let Some(from) = self.slot(source.place) {
            self.steps.push(Step::Share {
                from,
                words,
                to: self.rows(spare),
                argument: argument.filter(|_| source.is_plain()),
            });
        }
        for word in 0..words {
            let to = self.row(spare + word);
            let from = match source.place.row() {
                Some(row) => self.row(row + word),
                None => source.place.scalar().and(Some(to))?,
            };
            match source.word(word == 1) {
                Some(Word::SAME) if from == to => {}
                Some(word) => self.steps.push(Step::Change { from, to, word }),
                None => self.steps.push(Step::Select { from, to, source }),
            }
        }
        Some(self.rows(spare))
    }

    fn keep_flags(&mut self, plan: &AluPlan) -> Option<()> {
        let named = match plan.flags {
            Storage::None => None,
            _ if self.slot(plan.flags)? == usize::from(slot::SINK) => None,
            Storage::Word(_) => Some((self.slot(plan.flags)?, 1)),
            _ => Some((self.slot(plan.flags)?, 2)),
        };
        let exec = (plan.writes_exec).then_some((EXEC, self.registers.layout.halves));
        for (to, words) in named.into_iter().chain(exec) {
            if !plan.function.has_flag {
                return None;
            }
            self.steps.push(Step::KeepFlags { to, words });
        }
        Some(())
    }

    fn copy(&mut self, from: usize, to: usize) {
        let (from, to) = (self.row(from), self.row(to));
        self.steps.push(Step::Copy { from, to });
    }

    fn merge(&mut self, from: Input, word: Word, merge: Merge, to: usize) {
        self.steps.push(Step::Merge {
            from,
            word,
            merge,
            to: self.row(to),
        });
    }

    /// The first block of a row.
    pub(super) fn row(&self, row: usize) -> usize {
        self.registers.layout.row(row)
    }

    fn rows(&self, row: usize) -> Input {
        self.registers.layout.rows(row)
    }
}
