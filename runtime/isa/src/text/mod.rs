//! Instructions as LLVM prints them. The assembler reads text by the same tables.

pub mod buffer;
pub mod format;
pub mod hardware;
pub mod lanes;
pub mod numbers;
mod operand;
mod register;
pub mod waits;

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::format::{Format, Suffix};
use crate::instruction::Instruction;
use crate::operand::Value;
use crate::vocabulary::{Trait, Type};
use buffer::{Room, Short, Text};

/// Its text in LLVM's syntax.
impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        write(self, &mut text);
        f.pad(&String::from_utf8_lossy(&text))
    }
}

const SUFFIXES: [Short; Suffix::ALL.len()] = {
    let (mut texts, mut index) = ([Short::EMPTY; _], 0);
    while index < texts.len() {
        let suffix = Suffix::ALL[index];
        texts[suffix as usize] = Short::new(suffix.text());
        index += 1;
    }
    texts
};

/// Appends the text of an instruction, which is ASCII, to `out`.
#[inline(always)]
pub fn write(instruction: &Instruction, out: &mut Vec<u8>) {
    write_half(instruction, out);
    if let Some(second) = instruction.second() {
        write_second(&second, out);
    }
}

#[inline(never)]
fn write_second(second: &Instruction, out: &mut Vec<u8>) {
    out.put(" :: ");
    write_half(second, out);
}

#[inline(always)]
fn write_half(instruction: &Instruction, out: &mut Vec<u8>) {
    let format = instruction.format();
    out.put(instruction.mnemonic().name());
    if !format.has(Trait::Bare) {
        out.put_short(SUFFIXES[format.suffix as usize]);
    }
    let is_alone = || format.operands.is_empty() && instruction.hides_modifiers(format);
    if format.has(Trait::TwoBlanks) && !is_alone() {
        out.put(" ");
    }
    write_operands(instruction, format, out);
    if !instruction.hides_modifiers(format) {
        for field in format.modifiers {
            let value = instruction.value_of(field);
            if value != field.default as i32 || field.always_shown {
                out.put(" ");
                numbers::write_modifier(instruction, field, value, out);
            }
        }
    }
}

#[inline(always)]
fn write_operands(instruction: &Instruction, format: &Format, out: &mut Vec<u8>) {
    let mut comma = false;
    let mut index = 0;
    while index < format.operands.len() {
        Room::after(out, |room| {
            while let Some(field) = format.operands.get(index)
                && let Some([start, end]) = operand::after_comma(instruction, field)
                && room.put([start.skip_first(!comma), end])
            {
                (index, comma) = (index + 1, true);
            }
        });
        if let Some(field) = format.operands.get(index)
            && write_operand(instruction, format, index, comma, out)
        {
            comma = field.ty != Type::ExportTarget;
        }
        index += 1;
    }
}

/// Says whether the operand has any text.
#[inline(never)]
fn write_operand(
    instruction: &Instruction,
    format: &Format,
    index: usize,
    comma: bool,
    out: &mut Vec<u8>,
) -> bool {
    let field = &format.operands[index];
    let Some(operand) = instruction.operand_in(field) else {
        return false;
    };
    if operand.ty == Type::EndCode && operand.value == Value::Immediate(0) {
        return false;
    }
    out.put_short(Short::COMMA.skip_first(!comma));
    if field.parts == 0 {
        operand::write(instruction, field, &operand, out);
        return true;
    }
    // An address of several parts is in brackets.
    let next = format.operands.get(index + 1).filter(|next| next.parts > 0);
    let is_last = next.is_none_or(|next| instruction.operand_in(next).is_none());
    out.put(if field.part == 0 && !is_last { "[" } else { "" });
    operand::write(instruction, field, &operand, out);
    out.put(if field.part > 0 && is_last { "]" } else { "" });
    true
}
