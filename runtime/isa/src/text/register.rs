//! The text of registers.

use alloc::vec::Vec;

use super::buffer::{Short, Text};
use crate::register::{Register, RegisterFile, Shape};

/// How many of the first files are numbered and have one letter. Nearly all operands are in those.
const COMMON: usize = {
    let mut count = 0;
    while matches!(RegisterFile::ALL[count].shape(), Shape::Numbered)
        && RegisterFile::ALL[count].text().len() == 1
    {
        count += 1;
    }
    count
};

/// By file and index: `, v7` for one register, and `, v[7` for several.
static STARTS: [[[Short; 2]; 256]; COMMON] = {
    let (mut table, mut place) = ([[[Short::EMPTY; 2]; 256]; COMMON], 0);
    while place < COMMON * 256 {
        let (file, index) = (place / 256, place % 256);
        let name = Short::COMMA.then(Short::new(RegisterFile::ALL[file].text()));
        let digits = Short::decimal(index as u16);
        table[file][index] = [name.then(digits), name.then(Short::new("[")).then(digits)];
        place += 1;
    }
    table
};

/// By the index after the last of several registers: `:8]`. The first is empty.
static ENDS: [Short; 512] = {
    let (mut table, mut end) = ([Short::EMPTY; 512], 1);
    while end < table.len() {
        let last = Short::decimal(end as u16 - 1);
        table[end] = Short::new(":").then(last).then(Short::new("]"));
        end += 1;
    }
    table
};

/// A comma, a blank and VCC or a register of a common file, in two parts. There is no branch on its size.
#[inline(always)]
pub(super) fn after_comma(register: Register) -> Option<[Short; 2]> {
    let Register { file, index, words } = register;
    let Some(starts) = STARTS.get(file as usize) else {
        const VCC: Short = Short::COMMA.then(Short::new(RegisterFile::Vcc.text()));
        const HALVES: [Short; 2] = [Short::EMPTY, Short::new("_lo")];
        let is_vcc = (file, index) == (RegisterFile::Vcc, 0);
        return is_vcc.then(|| [VCC, HALVES[usize::from(words == 1)]]);
    };
    let (index, is_tuple) = (usize::from(index), usize::from(words > 1));
    let end = is_tuple * (index + usize::from(words));
    Some([starts[index][is_tuple], ENDS[end]])
}

pub(super) fn write(register: Register, out: &mut Vec<u8>) {
    let Register { file, index, words } = register;
    out.put(file.text());
    match (file.shape(), index, words) {
        (Shape::Numbered, _, 1) => out.put_decimal(index.into()),
        (Shape::Numbered, ..) => {
            out.put("[");
            out.put_decimal(index.into());
            out.put_short(ENDS[usize::from(index) + usize::from(words)]);
        }
        (Shape::Pair, 0, 1) => out.put("_lo"),
        (Shape::Pair, 1, _) => out.put("_hi"),
        _ => {}
    }
}
