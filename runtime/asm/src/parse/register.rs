//! Reads the names of registers.

use wavetrap_isa::internal::{Shape, named_register};
use wavetrap_isa::{Half, Register, RegisterFile};

use crate::Diagnostic;
use crate::cursor::{END, in_word};
use crate::symbolic::{Reader, check_range};

/// The most registers that an operand has.
const LONGEST: u32 = 32;

/// For each byte, the numbered file whose whole name it is.
static NUMBERED_BY_INITIAL: [Option<RegisterFile>; 256] = {
    let (mut table, mut index) = ([None; 256], 0);
    while index < RegisterFile::ALL.len() {
        let file = RegisterFile::ALL[index];
        if let (Shape::Numbered, &[initial]) = (file.shape(), file.text().as_bytes()) {
            table[initial as usize] = Some(file);
        }
        index += 1;
    }
    table
};

/// Reads a register, with the half that it names, if one is next.
pub(super) fn read(reader: &mut Reader) -> Result<Option<(Register, Option<Half>)>, Diagnostic> {
    match common(reader.cursor.rest()) {
        Some((register, length)) => {
            reader.cursor.advance(length);
            Ok(Some((register, None)))
        }
        None if reader.cursor.peek().is_ascii_lowercase() => uncommon(reader),
        None => Ok(None),
    }
}

/// The lane masks. With their names constant, to compare one needs no call.
const VCC: (RegisterFile, &str) = (RegisterFile::Vcc, RegisterFile::Vcc.text());
const EXEC: (RegisterFile, &str) = (RegisterFile::Exec, RegisterFile::Exec.text());

/// More bytes than a common register and the two after it.
const WINDOW: usize = 16;

/// `v7`, `s[4:5]` or `vcc` with no blanks, as nearly all registers are written, and its length.
#[inline(always)]
pub(super) fn common(text: &[u8]) -> Option<(Register, usize)> {
    let text = match text.first_chunk() {
        Some(window) => window,
        None => &padded(text),
    };
    let file = NUMBERED_BY_INITIAL[usize::from(text[0])];
    if let Some(file) = file
        && let Some((register, end)) = numbered(file, text)
    {
        return (!in_word(*text.get(end)?)).then_some((register, end));
    }
    lane_mask(VCC, text).or_else(|| lane_mask(EXEC, text))
}

#[cold]
fn padded(text: &[u8]) -> [u8; WINDOW] {
    std::array::from_fn(|at| text.get(at).copied().unwrap_or(END))
}

#[inline(always)]
fn numbered(file: RegisterFile, text: &[u8; WINDOW]) -> Option<(Register, usize)> {
    if text[1] != b'[' {
        let (index, end) = index_at(text, 1)?;
        return Some((Register::new(file, index, 1), end));
    }
    let (first, colon) = index_at(text, 2).filter(|&(_, end)| text[end] == b':')?;
    let (last, end) = index_at(text, colon + 1).filter(|&(_, end)| text[end] == b']')?;
    let more = last
        .checked_sub(first)
        .filter(|&it| u32::from(it) < LONGEST)?;
    Some((Register::new(file, first, more + 1), end + 1))
}

/// The whole of a pair or its low word. Before anything but a comma or the end, it could be a modifier's name.
#[inline(always)]
fn lane_mask((file, name): (RegisterFile, &str), text: &[u8; WINDOW]) -> Option<(Register, usize)> {
    match text.strip_prefix(name.as_bytes())? {
        [b',' | END, ..] => Some((Register::new(file, 0, 2), name.len())),
        [b'_', b'l', b'o', b',' | END, ..] => {
            Some((Register::new(file, 0, 1), name.len() + "_lo".len()))
        }
        _ => None,
    }
}

/// A decimal index, and where it ends. The digits are taken at once, since a loop over them mispredicts.
#[inline(always)]
fn index_at(text: &[u8; WINDOW], start: usize) -> Option<(u8, usize)> {
    const EACH: u32 = u32::from_le_bytes([1; 4]);
    let values = u32::from_le_bytes(*text.get(start..)?.first_chunk()?) ^ (EACH * u32::from(b'0'));
    let over_nine = (values | values.wrapping_add(EACH * (0x80 - 10))) & (EACH * 0x80);
    let count = over_nine.trailing_zeros() / 8;
    // After a leading zero, an index in brackets is octal.
    let is_octal = (count > 1) & (values as u8 == 0);
    if !(1..=3).contains(&count) | is_octal {
        return None;
    }
    let digits = (values << (8 * (3 - count))).to_le_bytes();
    let [hundreds, tens, ones, _] = digits.map(u32::from);
    let index = u8::try_from(100 * hundreds + 10 * tens + ones).ok()?;
    Some((index, start + count as usize))
}

fn uncommon(reader: &mut Reader) -> Result<Option<(Register, Option<Half>)>, Diagnostic> {
    let word = reader.cursor.peek_word();
    let (name, mut half) = split_half(word);
    let Some(mut register) = named_register(name) else {
        return too_high(reader, name).map_or(Ok(None), Err);
    };
    let mut after = *reader.cursor;
    after.advance(word.len());
    if register.words == 0 && after.peek() != b'['
        || after.peek() == b':' && after.peek_at(1) != b':'
    {
        return Ok(None);
    }
    *reader.cursor = after;
    if register.words == 0 {
        register = read_range(reader, register.file)?;
        if let ("", Some(named)) = split_half(reader.cursor.peek_word()) {
            half = Some(named);
            reader.cursor.advance(".l".len());
        }
    }
    Ok(Some((register, half)))
}

fn split_half(word: &str) -> (&str, Option<Half>) {
    match word.as_bytes() {
        [name @ .., b'.', b'l'] => (&word[..name.len()], Some(Half::Low)),
        [name @ .., b'.', b'h'] => (&word[..name.len()], Some(Half::High)),
        _ => (word, None),
    }
}

/// The error for a name like `v256`, which is no symbol.
fn too_high(reader: &Reader, name: &str) -> Option<Diagnostic> {
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit());
    if stem.len() == name.len() {
        return None;
    }
    let file = named_register(stem).filter(|it| it.words == 0)?.file;
    let (target, span) = (reader.target, reader.cursor.next_span());
    let last = file.count(target).saturating_sub(1);
    let error = Diagnostic::new(span, format!("`{name}` does not exist on {target}"));
    Some(error.with_help(format!("the last is {stem}{last}")))
}

/// Reads `[first]` or `[first:last]`.
fn read_range(reader: &mut Reader, file: RegisterFile) -> Result<Register, Diagnostic> {
    let start = reader.cursor.mark();
    reader.cursor.expect(b'[')?;
    let first = reader.constant()?;
    let last = if reader.cursor.eat(b':') {
        reader.constant()?
    } else {
        first
    };
    reader.cursor.expect(b']')?;
    let span = reader.cursor.span_from(start);
    let first = check_range("the first register", first, 0, u8::MAX.into(), span)?;
    let last = check_range("the last register", last, first, first + LONGEST - 1, span)?;
    Ok(Register::new(file, first as u8, (last - first + 1) as u8))
}

/// Reads `[s0, s1]`, if a register follows the bracket.
pub(super) fn read_list(reader: &mut Reader) -> Result<Option<Register>, Diagnostic> {
    let before = *reader.cursor;
    let first = if reader.cursor.eat(b'[') {
        read(reader)?
    } else {
        None
    };
    let Some((mut tuple, None)) = first else {
        *reader.cursor = before;
        return Ok(None);
    };
    while reader.cursor.eat(b',') {
        let error = reader.cursor.expected("the next register in order");
        let next = tuple
            .index
            .checked_add(tuple.words)
            .filter(|_| u32::from(tuple.words) < LONGEST);
        let wanted = next.map(|index| (Register::new(tuple.file, index, 1), None));
        if wanted.is_none() || read(reader)? != wanted {
            return Err(error);
        }
        tuple.words += 1;
    }
    reader.cursor.expect(b']').map(|()| Some(tuple))
}
