//! The text of one operand.

use wavetrap_isa::internal::{OperandField, Origin, Shape, Trait, inline_for_integer};
use wavetrap_isa::{
    Element, Feature, InlineConstant, Instruction, Operand, Register, RegisterFile, Role, Type,
    Value,
};

use super::text::Text;
use crate::symbolic;

#[inline(always)]
pub(super) fn write(
    instruction: &Instruction,
    field: &OperandField,
    operand: &Operand,
    out: &mut Vec<u8>,
) {
    match operand.value {
        Value::Register(register)
            if !(operand.neg | operand.abs | operand.sext | field.has_halves()) =>
        {
            write_register(register, out);
        }
        _ => write_modified(instruction, field, operand, out),
    }
}

fn write_modified(
    instruction: &Instruction,
    field: &OperandField,
    operand: &Operand,
    out: &mut Vec<u8>,
) {
    let (open, close) = match (operand.neg, operand.abs) {
        (false, false) if operand.sext => ("sext(", ")"),
        (false, false) => return write_value(instruction, field, operand, out),
        (false, true) => ("|", "|"),
        (true, true) => ("-|", "|"),
        (true, false) if operand.register().is_some() => ("-", ""),
        // A minus sign would be read as a part of the number.
        (true, false) => ("neg(", ")"),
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
            write_register(register, out);
            if field.has_halves() && register.file.is_vector() && names_halves(instruction) {
                out.put(if operand.high { ".h" } else { ".l" });
            }
        }
        Value::Inline(constant) => write_inline(constant, operand.ty, out),
        Value::Literal(word) => write_literal(word, instruction, field, out),
        Value::Immediate(number) => {
            symbolic::write_number(instruction.isa().target(), operand.ty, number, out);
        }
        _ => out.put("off"),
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

/// The first letter of each file's name, which for the commonest files is all of it.
const INITIALS: [u8; RegisterFile::ALL.len()] = {
    let (mut initials, mut index) = ([0; RegisterFile::ALL.len()], 0);
    while index < initials.len() {
        initials[index] = RegisterFile::ALL[index].text().as_bytes()[0];
        index += 1;
    }
    initials
};

#[inline(always)]
fn write_register(register: Register, out: &mut Vec<u8>) {
    let Register { file, index, words } = register;
    match file {
        RegisterFile::Vgpr | RegisterFile::Sgpr | RegisterFile::Agpr => {
            out.push(INITIALS[file as usize]);
        }
        _ => {
            out.put(file.text());
            match (file.shape(), index, words) {
                (Shape::Numbered, ..) => {}
                (Shape::Pair, 0, 1) => return out.put("_lo"),
                (Shape::Pair, 1, _) => return out.put("_hi"),
                _ => return,
            }
        }
    }
    if words == 1 {
        return out.put_decimal(index.into());
    }
    out.put("[");
    out.put_decimal(index.into());
    out.put(":");
    out.put_decimal(i32::from(index) + i32::from(words) - 1);
    out.put("]");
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
    let inline = match field.origin {
        Origin::Literal if field.role != Role::Src0 => None,
        _ => {
            let ty = instruction.format().type_of_integer(field, shown.into());
            inline_for_integer(shown.into(), ty)
        }
    };
    let double = InlineConstant::from_bits(element.widen_literal(word) as i64, element);
    match (inline, element) {
        (_, Element::F64) if let Some(constant) = double => write_inline(constant, field.ty, out),
        (None, _) | (_, Element::F64) => out.put_hex(shown),
        (Some(constant), _) if field.origin == Origin::Literal => {
            write_inline(constant, field.ty, out)
        }
        (Some(_), _) => {
            out.put("lit(");
            out.put_hex(shown);
            out.put(")");
        }
    }
}
