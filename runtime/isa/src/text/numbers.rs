//! The text of modifiers, and of numbers that have a syntax of their own.

use alloc::format;
use alloc::vec::Vec;

use super::buffer::Text;
use super::{format, hardware, lanes, waits};
use crate::constant::InlineConstant;
use crate::fields::ModifierField;
use crate::instruction::Instruction;
use crate::registers::Field;
use crate::target::Target;
use crate::vocabulary::{DIMENSIONS, Modifier, Type};

pub const DIMENSION_PREFIX: &str = "SQ_RSRC_IMG_";
pub const CHANNELS: [&str; 4] = ["x", "y", "z", "w"];
pub const ATTRIBUTES: i32 = 64;

pub(crate) fn write_number(target: Target, ty: Type, number: i32, out: &mut Vec<u8>) {
    let bits = number as u32;
    match ty {
        Type::Hex | Type::Uimm16 | Type::Bits16 => out.put_hex(bits),
        Type::Simm16 => out.put_hex(bits & 0xffff),
        Type::Branch => out.put_decimal(number & 0xffff),
        Type::SignedHex => {
            out.put(if number < 0 { "-" } else { "" });
            out.put_hex(number.unsigned_abs());
        }
        Type::Count if InlineConstant::from_integer(number.into()).is_none() => out.put_hex(bits),
        Type::TruthTable if number > 10 => out.put_hex(bits),
        Type::Hwreg => hardware::write_hwreg(target, bits, out),
        Type::Sendmsg => hardware::write_message(target, bits, out),
        Type::Version => hardware::write_version(target, bits, out),
        Type::GprIdx => hardware::write_indexed_operands(target, bits, out),
        Type::Waitcnt => waits::COUNTERS.write(target, bits, out),
        Type::Depctr => waits::DEPENDENCIES.write(target, bits, out),
        Type::DelayAlu => waits::write_delay(target, bits, out),
        Type::Swizzle => lanes::write_swizzle(target, bits as u16, out),
        Type::Dpp8 => lanes::write_selects(bits, lanes::DPP8, out),
        Type::BufferFormat => format::write(target, bits, out),
        Type::Attribute => {
            let channel = CHANNELS[(number / ATTRIBUTES) as usize % CHANNELS.len()];
            out.put(&format!("attr{}.{channel}", number % ATTRIBUTES));
        }
        Type::Dimension => {
            out.put(DIMENSION_PREFIX);
            out.put(DIMENSIONS.get(bits as usize).map_or("", |it| it.name));
        }
        _ => write_choice(target, ty, number, 0, out),
    }
}

/// The name that a value has at `scope`, or else its number.
fn write_choice(target: Target, ty: Type, number: i32, scope: i32, out: &mut Vec<u8>) {
    let mut choices = ty.choices(target);
    match choices.find(|it| i32::from(it.value) == number && it.scopes >> scope & 1 == 1) {
        Some(choice) => out.put(choice.name),
        None => out.put_decimal(number),
    }
}

pub(crate) fn write_modifier(
    instruction: &Instruction,
    field: &ModifierField,
    value: i32,
    out: &mut Vec<u8>,
) {
    let target = instruction.isa().target();
    match field.ty {
        Type::Flag => return out.put(field.text),
        Type::Omod => return write_choice(target, Type::Omod, value, 0, out),
        Type::DppCtrl => return lanes::write_lane_pattern(target, value as u16, out),
        _ => out.put(field.text),
    }
    out.put(":");
    match field.ty {
        Type::Decimal | Type::SignedDecimal => out.put_decimal(value),
        Type::OperandBits => {
            out.put("[");
            out.put_list(listed_bits(field), ",", |out, bit| {
                out.put_decimal(value >> bit & 1);
            });
            out.put("]");
        }
        ty if field.modifier == Modifier::Th => {
            let scope = instruction.modifier(Modifier::Scope).unwrap_or_default();
            write_choice(target, ty, value, scope, out);
        }
        ty => write_number(target, ty, value, out),
    }
}

pub fn listed_bits(field: &ModifierField) -> impl Iterator<Item = u32> {
    (0..u32::BITS - field.listed.leading_zeros()).filter(|bit| field.listed >> bit & 1 == 1)
}

/// A field's value, which is zero on a target that lacks the field.
pub fn get(field: &Field, target: Target, packed: u32) -> u32 {
    field.get(target, packed).unwrap_or_default()
}

/// A field's named values.
pub fn value_names(
    field: &Field,
    target: Target,
) -> impl Iterator<Item = (&'static str, u32)> + Clone {
    let names = field.value_names(target).iter().copied().zip(0..);
    names.filter(|(name, _)| !name.is_empty())
}
