//! `hwreg(...)`, `sendmsg(...)`, `gpr_idx(...)` and the operand of `s_version`.

use wavetrap_isa::Target;
use wavetrap_isa::internal::text::hardware::{WHOLE_REGISTER, version_names};
use wavetrap_isa::internal::text::numbers::get;
use wavetrap_isa::registers::{GPR_IDX, Layout, Message, hwreg, sendmsg};

use super::{Reader, check_range, with};
use crate::expression::{self, Bar};
use crate::{Diagnostic, Span};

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
