//! `hwreg(...)`, `sendmsg(...)`, `gpr_idx(...)` and the operand of `s_version`.

use wavetrap_isa::Target;
use wavetrap_isa::registers::{
    GPR_IDX, Layout, Message, SENDMSG, VERSION, hwreg, sendmsg, version,
};

use super::{Reader, check_range, get, value_names, with};
use crate::expression::{self, Bar};
use crate::print::text::Text;
use crate::{Diagnostic, Span};

const WHOLE_REGISTER: u32 = 32;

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

pub(super) fn read_hwreg(reader: &mut Reader) -> Result<u32, Diagnostic> {
    let (target, start) = (reader.target, reader.cursor.mark());
    let names = Layout::all().flat_map(move |register| {
        let id = i64::from(register.hwreg(target).unwrap_or_default());
        let names = register.assembly_names(target).iter();
        names.map(move |&name| (name, id))
    });
    let id = match reader.try_name(names.clone()) {
        Some(id) => id,
        None if reader.cursor.peek_word().starts_with("HW_REG_") => {
            let unknown = reader.unknown_name(names.map(|(name, _)| name));
            reader.constant().map_err(|_| unknown)?
        }
        None => reader.constant()?,
    };
    let mut bits = None;
    if reader.cursor.eat(b',') {
        let offset = reader.constant()?;
        reader.cursor.expect(b',')?;
        bits = Some((offset, reader.constant()?));
    }
    let span = reader.cursor.span_from(start);
    reader.cursor.expect(b')')?;
    pack_hwreg(target, id, bits, span)
}

/// Reads `id: 1, offset: 2, size: 3}`, whose fields may be left out or come in any order.
pub(super) fn read_hwreg_fields(reader: &mut Reader) -> Result<u32, Diagnostic> {
    const NAMES: [&str; 3] = ["id", "offset", "size"];
    let (start, mut values) = (reader.cursor.mark(), [None; NAMES.len()]);
    let mut is_first = true;
    while !reader.cursor.eat(b'}') {
        if !std::mem::take(&mut is_first) {
            reader.cursor.expect(b',')?;
        }
        let left = NAMES.into_iter().zip(0_usize..);
        let index = reader.name(left.filter(|&(_, index)| values[index].is_none()))?;
        reader.cursor.expect(b':')?;
        values[index] = Some(reader.constant()?);
    }
    let [id, offset, size] = values;
    let bits = (offset.unwrap_or(0), size.unwrap_or(WHOLE_REGISTER.into()));
    let span = reader.cursor.span_from(start);
    pack_hwreg(reader.target, id.unwrap_or(0), Some(bits), span)
}

/// The operand that names a register, or some of its bits by their offset and number.
pub(crate) fn pack_hwreg(
    target: Target,
    id: i64,
    bits: Option<(i64, i64)>,
    span: Span,
) -> Result<u32, Diagnostic> {
    let (offset, size) = bits.unwrap_or((0, WHOLE_REGISTER.into()));
    let id = check_range("the register's id", id, 0, hwreg::ID.max(target), span)?;
    let offset = check_range("the lowest bit", offset, 0, WHOLE_REGISTER - 1, span)?;
    let size = check_range("the number of bits", size, 1, WHOLE_REGISTER, span)?;
    let packed = with(&hwreg::OFFSET, target, id, offset);
    Ok(with(&hwreg::SIZE, target, packed, size - 1))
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

pub(super) fn read_message(reader: &mut Reader) -> Result<u32, Diagnostic> {
    let target = reader.target;
    let known = Message::ALL.iter().filter(|it| it.id(target).is_some());
    let names = known.map(|&message| (message.text(), message));
    let named = reader.try_name(names.clone());
    let mut packed = match named.and_then(|message| message.id(target)) {
        Some(id) => id.into(),
        None if reader.cursor.peek_word().starts_with("MSG_") => {
            let unknown = reader.unknown_name(names.map(|(name, _)| name));
            reader.field(&sendmsg::ID, 0).map_err(|_| unknown)?
        }
        None => reader.field(&sendmsg::ID, 0)?,
    };
    let message = Message::from_id(target, packed as u8);
    let operations = message.into_iter().flat_map(|it| it.operations(target));

    // A message that is given by name must have just the parts that it takes.
    let mut takes_stream = true;
    if named.is_some() && operations.clone().next().is_none() {
        return reader.cursor.expect(b')').map(|()| packed);
    }
    if named.is_some() || reader.cursor.peek() == b',' {
        reader.cursor.expect(b',')?;
        let unknown = reader.unknown_name(operations.clone().map(|it| it.name));
        packed = match reader.try_name(operations.clone().map(|it| (it.name, it.id))) {
            Some(op) => with(&sendmsg::OP, target, packed, op.into()),
            None => reader.field(&sendmsg::OP, packed)?,
        };
        if named.is_some() {
            let op = get(&sendmsg::OP, target, packed);
            let operation = operations.clone().find(|it| u32::from(it.id) == op);
            takes_stream = operation.ok_or(unknown)?.stream;
        }
    }
    if takes_stream && reader.cursor.eat(b',') {
        packed = reader.field(&sendmsg::STREAM, packed)?;
    }
    reader.cursor.expect(b')').map(|()| packed)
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

pub(super) fn read_indexed_operands(reader: &mut Reader) -> Result<u32, Diagnostic> {
    let target = reader.target;
    let mut mask = 0;
    while !reader.cursor.eat(b')') {
        if mask != 0 {
            reader.cursor.expect(b',')?;
        }
        let left = GPR_IDX
            .fields(target)
            .filter(|it| it.mask(target) & mask == 0);
        mask |= reader.name(left.map(|it| (it.name(target), it.mask(target))))?;
    }
    Ok(mask)
}

/// The names of the versions, then those of the flags.
fn version_names(target: Target) -> impl Iterator<Item = (String, u32)> + Clone {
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

pub(super) fn read_version(reader: &mut Reader) -> Result<i64, Diagnostic> {
    let (mut packed, mut open) = (0, 0);
    while reader.cursor.eat(b'(') {
        open += 1;
    }
    loop {
        packed |= match reader.try_name(version_names(reader.target)) {
            Some(value) => value.into(),
            None => expression::constant_before(reader.cursor, reader.scope, Bar::Closes)?,
        };
        while open > 0 && reader.cursor.eat(b')') {
            open -= 1;
        }
        if open > 0 {
            reader.cursor.expect(b'|')?;
        } else if !reader.cursor.eat(b'|') {
            return Ok(packed);
        }
    }
}
