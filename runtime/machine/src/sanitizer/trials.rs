//! Finds which bits of an instruction's results depend on undefined bits.
//!
//! The instruction is run again with other values in those bits, and the bits of its results that
//! then change are undefined. So no rule says a second time what an instruction does.

use wavetrap_isa::{InstructionClass, Modifier, Role};

use super::undefined::{Origin, Registers, Word};
use crate::context::Context;
use crate::plumbing::op::Op;
use crate::simd::lanes_in;
use crate::storage::Storage;

/// Each bit takes both values. As integers or floats of any size they are zero, -1 or NaN, and far out on either side.
const FILLS: [u32; 4] = [0, u32::MAX, 0x7b7b_7b7b, 0xfbfb_fbfb];

/// The most registers that are also changed one at a time, in case their changes cancel out.
const MOST_SOURCES: usize = 4;

/// A word with undefined bits that an instruction may read.
#[derive(Clone, Copy)]
pub(super) struct Input {
    pub(super) word: Word,
    pub(super) bits: u32,
    pub(super) origin: Origin,
}

/// A word that an instruction may write.
#[derive(Clone, Copy)]
pub(super) struct Output {
    pub(super) word: Word,
    before: u32,
    after: u32,
    /// Its undefined bits.
    pub(super) bits: u32,
}

/// Its lists keep their memory from one instruction to the next.
#[derive(Default)]
pub(super) struct Trials {
    pub(super) inputs: Vec<Input>,
    pub(super) outputs: Vec<Output>,
    /// What each input holds.
    values: Vec<u32>,
}

#[inline]
fn get(context: &Context, word: Word) -> u32 {
    match word {
        Word::Scalar(index) => context.wave.scalars.words[usize::from(index)],
        Word::Scc => context.wave.scc.into(),
        Word::Lane { row, lane } => context.wave.rows[usize::from(row)].0[usize::from(lane)],
        Word::Memory(space, address) => context.peek(space, address),
        Word::Pc => context.wave.pc as u32 ^ (context.wave.pc >> 32) as u32,
    }
}

#[inline]
fn set(context: &mut Context, word: Word, value: u32) {
    match word {
        Word::Scalar(index) => context.wave.scalars.words[usize::from(index)] = value,
        Word::Scc => context.wave.scc = value & 1 == 1,
        Word::Lane { row, lane } => {
            context.wave.rows[usize::from(row)].0[usize::from(lane)] = value
        }
        Word::Memory(space, address) => context.poke(space, address, value),
        Word::Pc => {}
    }
}

/// Whether two words are in one register, or both in memory.
fn is_one_source(a: &Input, b: &Input) -> bool {
    match (a.word, b.word) {
        (Word::Lane { row: a, .. }, Word::Lane { row: b, .. }) => a == b,
        (Word::Memory(..), Word::Memory(..)) => true,
        (a, b) => a == b,
    }
}

impl Trials {
    pub(super) fn clear(&mut self) {
        self.inputs.clear();
        self.outputs.clear();
    }

    /// Adds a word that the instruction has yet to write.
    pub(super) fn add_output(&mut self, context: &Context, word: Word) {
        self.add_written(word, get(context, word));
    }

    /// Adds a word that held `before` until the instruction ran.
    pub(super) fn add_written(&mut self, word: Word, before: u32) {
        self.outputs.push(Output {
            word,
            before,
            after: 0,
            bits: 0,
        });
    }

    /// Sets the undefined bits of the outputs of `op`, which has just run at `pc`, and gives their origin.
    pub(super) fn run(&mut self, context: &mut Context, op: &Op, pc: u64) -> Option<Origin> {
        let (next, clock) = (context.wave.pc, context.wave.clock);
        let watches = std::mem::replace(&mut context.watches_memory, false);
        for output in &mut self.outputs {
            output.after = get(context, output.word);
        }
        self.undo(context);
        self.values.clear();
        (self.values).extend(self.inputs.iter().map(|it| get(context, it.word)));

        let mut cause = None;
        let sources = Vec::from_iter(self.inputs.chunk_by(is_one_source).map(<[Input]>::len));
        if sources.len() > 1 {
            let mut start = 0;
            for count in sources.into_iter().take(MOST_SOURCES) {
                let own = start..start + count;
                let flipped = |index, value: u32| if own.contains(&index) { !value } else { value };
                if self.try_with(context, op, pc, flipped) {
                    cause.get_or_insert(start);
                }
                start += count;
            }
        }
        for fill in FILLS {
            self.try_with(context, op, pc, |_, _| fill);
        }

        for output in &self.outputs {
            set(context, output.word, output.after);
        }
        (context.wave.pc, context.wave.clock) = (next, clock);
        context.watches_memory = watches;
        self.inputs.get(cause.unwrap_or(0)).map(|it| it.origin)
    }

    fn undo(&self, context: &mut Context) {
        for output in self.outputs.iter().rev() {
            set(context, output.word, output.before);
        }
    }

    /// Runs the instruction with what `fill` gives for each input's place and value. Says whether a result changes.
    fn try_with(
        &mut self,
        context: &mut Context,
        op: &Op,
        pc: u64,
        fill: impl Fn(usize, u32) -> u32,
    ) -> bool {
        let mut is_changed = false;
        for (index, (input, &value)) in self.inputs.iter().zip(&self.values).enumerate() {
            let changed = value & !input.bits | fill(index, value) & input.bits;
            is_changed |= changed != value;
            set(context, input.word, changed);
        }
        if !is_changed {
            return false;
        }
        context.wave.pc = pc;
        let _same_accesses_as_before = context.step(op);
        let mut changes = 0;
        for output in &mut self.outputs {
            let bits = get(context, output.word) ^ output.after;
            output.bits |= bits;
            changes |= bits;
        }
        self.undo(context);
        for (input, &value) in self.inputs.iter().zip(&self.values) {
            set(context, input.word, value);
        }
        changes != 0
    }

    /// Makes the result of a comparison undefined wherever a source is, since few values make it come out equal.
    pub(super) fn widen_comparison(
        &mut self,
        context: &Context,
        op: &Op,
        registers: &Registers,
        active: u64,
    ) {
        let selects = op.modifier(Modifier::OpSel) != 0
            || op.instruction.modifier(Modifier::Src0Sel).is_some();
        if !op.instruction.is(InstructionClass::Comparison) || selects {
            return;
        }
        let is_undefined = |role: Role, lane: usize| {
            let word = |offset: usize| match op.storage(role) {
                Storage::Rows(row) => Some(Word::Lane {
                    row: row + offset as u16,
                    lane: lane as u8,
                }),
                place => Some(Word::Scalar(
                    (context.wave.scalars.index(place.scalar()?) + offset) as u8,
                )),
            };
            let mut words = (0..op.words(role)).filter_map(word);
            words.any(|it| registers.get(it).0 & op.bits(role).0 != 0)
        };
        let lanes = if op.is_vector() { active } else { 1 };
        let lanes = lanes_in(lanes)
            .filter(|&it| is_undefined(Role::Src0, it) || is_undefined(Role::Src1, it));
        let lanes: u64 = lanes.map(|lane| 1 << lane).sum();
        for output in &mut self.outputs {
            output.bits |= match output.word {
                Word::Scalar(index) if context.wave.lanes() == 64 => {
                    (lanes >> (32 * (index % 2))) as u32
                }
                Word::Scalar(_) | Word::Scc => lanes as u32,
                _ => 0,
            };
        }
    }
}
