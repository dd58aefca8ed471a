//! Instructions as LLVM prints them.
//!
//! ```
//! # use wavetrap_isa::{Target, decode};
//! let instruction = decode(Target::Gfx900, &[0x70, 0x0f, 0x8c, 0xbf])?;
//! assert_eq!(wavetrap_asm::print::text(&instruction), "s_waitcnt vmcnt(0)");
//! # Ok::<(), wavetrap_isa::Invalid>(())
//! ```

mod listing;
mod operand;
pub(crate) mod text;

pub use listing::{Labels, Listing};

use wavetrap_isa::internal::{Format, Trait};
use wavetrap_isa::{Instruction, Type, Value};

use crate::symbolic;
use text::Text;

/// The text of an instruction.
pub fn text(instruction: &Instruction) -> String {
    let mut out = Vec::new();
    write(instruction, &mut out);
    String::from_utf8_lossy(&out).into_owned()
}

/// Appends the text of an instruction, which is ASCII, to `out`.
#[inline]
pub fn write(instruction: &Instruction, out: &mut Vec<u8>) {
    write_half(instruction, out);
    if let Some(second) = instruction.second() {
        out.put(" :: ");
        write_half(&second, out);
    }
}

fn write_half(instruction: &Instruction, out: &mut Vec<u8>) {
    let format = instruction.format();
    out.put(instruction.mnemonic().name());
    if !format.has(Trait::Bare) {
        out.put(format.suffix.text());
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
                symbolic::write_modifier(instruction, field, value, out);
            }
        }
    }
}

#[inline]
fn write_operands(instruction: &Instruction, format: &Format, out: &mut Vec<u8>) {
    let mut comma = false;
    for (index, field) in format.operands.iter().enumerate() {
        let Some(operand) = instruction.operand_in(field) else {
            continue;
        };
        if operand.ty == Type::EndCode && operand.value == Value::Immediate(0) {
            continue;
        }
        if comma {
            out.put(", ");
        } else {
            out.put(" ");
        }
        comma = operand.ty != Type::ExportTarget;
        if field.parts == 0 {
            operand::write(instruction, field, &operand, out);
            continue;
        }
        // An address of several parts is in brackets.
        let next = format.operands.get(index + 1).filter(|next| next.parts > 0);
        let is_last = next.is_none_or(|next| instruction.operand_in(next).is_none());
        out.put(if field.part == 0 && !is_last { "[" } else { "" });
        operand::write(instruction, field, &operand, out);
        out.put(if field.part > 0 && is_last { "]" } else { "" });
    }
}
