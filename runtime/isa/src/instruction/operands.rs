//! Goes through the operands of an instruction.

use core::slice;

use super::Instruction;
use crate::fields::OperandField;
use crate::operand::{Operand, Value};
use crate::target::WaveSize;
use crate::values::Values;

/// Makes an instruction's operands from [`Values`] where it can.
#[derive(Clone, Copy)]
pub(super) struct OperandReader<'a> {
    instruction: &'a Instruction,
    /// Its first two words.
    words: u64,
    values: &'static Values,
    wave_size: WaveSize,
}

impl<'a> OperandReader<'a> {
    #[inline]
    pub(super) fn new(instruction: &'a Instruction) -> Self {
        Self {
            instruction,
            words: instruction.words.head() as u64,
            values: Values::of(instruction.isa.target()),
            wave_size: instruction.isa.wave_size(),
        }
    }

    /// The value of an operand that has no source modifier. To find none proves nothing.
    #[inline(always)]
    pub(super) fn look_up(self, field: &OperandField) -> Option<&'static Value> {
        field.lookup.value(self.values, self.wave_size, self.words)
    }

    #[inline(always)]
    pub(super) fn read(self, field: &OperandField) -> Option<Operand> {
        let lookup = &field.lookup;
        let (immediate, general);
        // The paths meet as references. As values they would be copied piece by piece.
        let (value, rest) = match self.look_up(field) {
            Some(value) => (value, &lookup.blank),
            None if let Some(number) = &field.immediate => {
                immediate = Value::Immediate(number.get(self.words));
                (&immediate, &lookup.blank)
            }
            None => {
                general = self.instruction.work_out(field);
                let operand = general.as_ref()?;
                (&operand.value, operand)
            }
        };
        Some(Operand {
            value: *value,
            ..*rest
        })
    }
}

/// The iterator of [`Instruction::operands`].
#[derive(Clone)]
pub(super) struct Operands<'a> {
    reader: OperandReader<'a>,
    fields: slice::Iter<'static, OperandField>,
}

impl<'a> Operands<'a> {
    #[inline]
    pub(super) fn new(instruction: &'a Instruction) -> Self {
        Self {
            reader: OperandReader::new(instruction),
            fields: instruction.format().operands.iter(),
        }
    }
}

impl Iterator for Operands<'_> {
    type Item = Operand;

    #[inline(always)]
    fn next(&mut self) -> Option<Operand> {
        loop {
            let operand = self.reader.read(self.fields.next()?);
            if operand.is_some() {
                return operand;
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.fields.len()))
    }

    /// Each path calls `step` itself, which spares the copy where they would meet.
    #[inline(always)]
    fn fold<T, F: FnMut(T, Operand) -> T>(self, mut state: T, mut step: F) -> T {
        let Self { reader, fields } = self;
        let instruction = reader.instruction;
        for field in fields {
            let lookup = &field.lookup;
            if let Some(value) = reader.look_up(field) {
                state = step(state, lookup.operand(value));
            } else if let Some(number) = &field.immediate {
                let value = Value::Immediate(number.get(reader.words));
                state = step(state, lookup.operand(&value));
            } else if let Some(operand) = &instruction.work_out(field) {
                let value = operand.value;
                state = step(state, Operand { value, ..*operand });
            }
        }
        state
    }
}
