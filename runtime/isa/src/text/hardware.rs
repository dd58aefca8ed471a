//! `hwreg(...)`, `sendmsg(...)`, `gpr_idx(...)` and the operand of `s_version`.

use alloc::borrow::ToOwned;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::buffer::Text;
use super::numbers::{get, value_names};
use crate::registers::{GPR_IDX, Layout, Message, SENDMSG, VERSION, hwreg, sendmsg, version};
use crate::target::Target;

pub const WHOLE_REGISTER: u32 = 32;

pub(super) fn write_hwreg(target: Target, packed: u32, out: &mut Vec<u8>) {
    let id = get(&hwreg::ID, target, packed);
    let offset = get(&hwreg::OFFSET, target, packed);
    let size = get(&hwreg::SIZE, target, packed) + 1;
    let register = Layout::from_hwreg(target, id as u8);
    out.put("hwreg(");
    match register.and_then(|it| it.assembly_names(target).first()) {
        Some(name) => out.put(name),
        None => out.put_decimal(id as i32),
    }
    if (offset, size) != (0, WHOLE_REGISTER) {
        out.put(&format!(", {offset}, {size}"));
    }
    out.put(")");
}

pub(super) fn write_message(target: Target, packed: u32, out: &mut Vec<u8>) {
    let fields = [&sendmsg::ID, &sendmsg::OP, &sendmsg::STREAM];
    let [id, op, stream] = fields.map(|field| get(field, target, packed));
    let named = Message::from_id(target, id as u8).and_then(|message| {
        let name = message.text();
        let mut operations = message.operations(target).peekable();
        if operations.peek().is_none() {
            return (op == 0 && stream == 0).then(|| name.to_owned());
        }
        match operations.find(|it| u32::from(it.id) == op)? {
            it if it.stream => Some(format!("{name}, {}, {stream}", it.name)),
            it => (stream == 0).then(|| format!("{name}, {}", it.name)),
        }
    });
    match named {
        Some(named) => out.put(&format!("sendmsg({named})")),
        None if packed & !SENDMSG.defined_bits(target) == 0 => {
            out.put(&format!("sendmsg({id}, {op}, {stream})"));
        }
        None => out.put_decimal(packed as i32),
    }
}

pub(super) fn write_indexed_operands(target: Target, mask: u32, out: &mut Vec<u8>) {
    if mask & !GPR_IDX.defined_bits(target) != 0 {
        return out.put_hex(mask);
    }
    let set = GPR_IDX
        .fields(target)
        .filter(|it| it.mask(target) & mask != 0);
    out.put("gpr_idx(");
    out.put_list(set, ",", |out, field| out.put(field.name(target)));
    out.put(")");
}

/// The names of the versions, then those of the flags.
pub fn version_names(target: Target) -> impl Iterator<Item = (String, u32)> + Clone {
    let codes = value_names(&version::CODE, target);
    let codes = codes.map(|(name, code)| (format!("UC_VERSION_{name}"), code));
    let flags = VERSION.fields(target).filter(move |it| it.max(target) == 1);
    let flags = flags.map(move |it| {
        (
            format!("UC_VERSION_{}_BIT", it.name(target)),
            it.mask(target),
        )
    });
    codes.chain(flags)
}

pub(super) fn write_version(target: Target, packed: u32, out: &mut Vec<u8>) {
    if packed & !VERSION.defined_bits(target) != 0 {
        return out.put_hex(packed);
    }
    let code = get(&version::CODE, target, packed);
    let flags = packed & !version::CODE.mask(target);
    out.put(&"(".repeat(flags.count_ones().saturating_sub(1) as usize));
    match version_names(target).find(|&(_, value)| value == code) {
        Some((name, _)) => out.put(&name),
        None => out.put_decimal(code as i32),
    }
    let flags = version_names(target).filter(|(_, value)| value & flags != 0);
    out.put_list(flags, ")", |out, (name, _)| out.put(&format!("|{name}")));
}
