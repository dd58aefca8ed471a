//! The text of one operand.

use alloc::format;
use alloc::vec::Vec;

use super::buffer::{SMALL_NUMBERS, Short, Text};
use super::{numbers, register};
use crate::constant::{Element, InlineConstant};
use crate::encode::inline_for_integer;
use crate::fields::OperandField;
use crate::instruction::Instruction;
use crate::operand::{Operand, Value};
use crate::selector::Selector;
use crate::target::Feature;
use crate::vocabulary::{Origin, Role, Trait, Type};

const OFF: &str = "off";

/// A comma, a blank and the text of one of the commonest operands, in two parts.
#[inline(always)]
pub(super) fn after_comma(instruction: &Instruction, field: &OperandField) -> Option<[Short; 2]> {
    if field.has_halves() | (field.parts > 0) {
        return None;
    }
    match *instruction.unmodified_value_in(field)? {
        Value::Register(register) => register::after_comma(register),
        Value::Inline(constant) => {
            let number = usize::try_from(constant.integer()?).ok()?;
            Some([Short::COMMA, *SMALL_NUMBERS.get(number)?])
        }
        Value::Off => Some([Short::COMMA, const { Short::new(OFF) }]),
        _ => None,
    }
}

pub(super) fn write(
    instruction: &Instruction,
    field: &OperandField,
    operand: &Operand,
    out: &mut Vec<u8>,
) {
    let Some((open, close)) = operand.source_modifier_text() else {
        return write_value(instruction, field, operand, out);
    };
    out.put(open);
    write_value(instruction, field, operand, out);
    out.put(close);
}

#[inline]
fn write_value(
    instruction: &Instruction,
    field: &OperandField,
    operand: &Operand,
    out: &mut Vec<u8>,
) {
    match operand.value {
        Value::Register(register) => {
            register::write(register, out);
            if field.has_halves() && register.file.is_vector() && names_halves(instruction) {
                out.put(if operand.high { ".h" } else { ".l" });
            }
        }
        Value::Inline(constant) => write_inline(constant, operand.ty, out),
        Value::Literal(word) => write_literal(word, instruction, field, out),
        Value::Literal64(words) => write_literal64(words, instruction, field, out),
        Value::Immediate(number) => {
            numbers::write_number(instruction.isa().target(), operand.ty, number, out);
        }
        _ => out.put(OFF),
    }
}

/// Whether the text names the half of each 16-bit VGPR, as in LLVM's `real-true16` mode.
///
/// Where that is not LLVM's default, it is kept for what the default has no text for.
fn names_halves(instruction: &Instruction) -> bool {
    let format = instruction.format();
    instruction.isa().target().has(Feature::True16Text)
        || format.has(Trait::True16Only)
        || (!format.has(Trait::HalvesByOpSel) && instruction.operands().any(|it| it.high))
}

#[inline]
fn write_inline(constant: InlineConstant, ty: Type, out: &mut Vec<u8>) {
    match (constant.integer(), ty.written_as()) {
        (Some(integer), _) => out.put_decimal(integer.into()),
        // A float in text would be the lower half alone.
        (None, _) if ty == Type::F16Splat => {
            let half = constant.bits(Element::F16) as u32;
            out.put_hex(half << 16 | half);
        }
        (None, Element::Int16) => out.put_hex(constant.bits(Element::F16) as u32),
        (None, element) => out.put(constant.float_text(element).unwrap_or_default()),
    }
}

/// A literal that an assembler would turn into an inline constant says that it is one.
fn write_literal(word: u32, instruction: &Instruction, field: &OperandField, out: &mut Vec<u8>) {
    let element = field.ty.written_as();
    let shown = if field.ty.is_half() {
        word & 0xffff
    } else {
        word
    };
    let target = instruction.isa().target();
    let inline = match field.origin {
        Origin::Literal if field.role != Role::Src0 => None,
        _ => {
            let ty = instruction.format().type_of_integer(field, shown.into());
            inline_for_integer(target, shown.into(), ty)
        }
    };
    // Written plainly, it would get another size: 64 bits, or the field of a shorter form.
    let is_ambiguous = match element {
        Element::Int64 | Element::Signed64 => word >> 31 == 1 && field.takes_literal64(target),
        _ => field.role == Role::Soffset && u8::try_from(word).is_ok(),
    };
    let double = InlineConstant::from_bits(element.widen_literal(word) as i64, element);
    let double = double.filter(|&it| Selector::Inline(it).number(target).is_some());
    match (inline, element) {
        _ if is_ambiguous => write_wrapped("lit(", word.into(), out),
        (_, Element::F64) if let Some(constant) = double => write_inline(constant, field.ty, out),
        (None, _) | (_, Element::F64) => out.put_hex(shown),
        (Some(constant), _) if field.origin == Origin::Literal => {
            write_inline(constant, field.ty, out)
        }
        (Some(_), _) => write_wrapped("lit(", shown.into(), out),
    }
}

/// A literal of 64 bits says that it is one where an assembler would otherwise shorten it.
fn write_literal64(words: u64, instruction: &Instruction, field: &OperandField, out: &mut Vec<u8>) {
    let (low, high) = (words as u32, (words >> 32) as u32);
    let element = field.ty.element();
    let is_always_wide = instruction.format().has(Trait::WideLiteral);
    let inline = InlineConstant::from_bits(words as i64, element);
    let is_plain = match element {
        Element::F64 if is_always_wide && low == 0 => {
            return write_literal(high, instruction, field, out);
        }
        Element::F64 => low != 0 && high != 0 && i32::try_from(words as i64).is_err(),
        Element::Int64 | Element::Signed64 => high != 0,
        _ => false,
    };
    match is_plain && inline.is_none() {
        true => out.put(&format!("{words:#x}")),
        false => write_wrapped("lit64(", words, out),
    }
}

fn write_wrapped(opening: &str, number: u64, out: &mut Vec<u8>) {
    out.put(&format!("{opening}{number:#x})"));
}
