//! The debugging sections that directives describe, and that the assembler writes.
//!
//! `gimli` names the constants. Its writer is of no use here: it renumbers the files that the
//! source's own `.debug_info` refers to, and takes no `.cfi_escape`.

mod frames;
mod lines;

use wavetrap_object::write::{Base, Relocation, RelocationKind, Section};

use super::symbols::Location;
use super::{Pass, Source};
use crate::cursor::Cursor;
use crate::{Diagnostic, Span};
pub(super) use frames::Frames;
pub(super) use lines::LineTable;

/// Both tables count addresses in words.
const CODE_UNIT: u8 = 4;
const ADDRESS_SIZE: u8 = 8;

pub(super) fn uleb128(bytes: &mut Vec<u8>, number: u64) {
    leb128::write::unsigned(bytes, number).expect("a vector takes any bytes");
}

pub(super) fn sleb128(bytes: &mut Vec<u8>, number: i64) {
    leb128::write::signed(bytes, number).expect("a vector takes any bytes");
}

/// The words from one offset in the code to a later one.
fn words_between(from: usize, to: usize) -> u64 {
    let unit = usize::from(CODE_UNIT);
    (to / unit - from / unit) as u64
}

/// Adds a field that the linker fills in with the address of `place`.
fn refer(section: &mut Section, kind: RelocationKind, place: Location) {
    let size = if kind == RelocationKind::Abs64 { 8 } else { 4 };
    section.relocations.push(Relocation {
        offset: section.bytes.len() as u64,
        kind,
        base: Base::Section(place.section),
        addend: place.offset as i64,
    });
    section.bytes.resize(section.bytes.len() + size, 0);
}

/// Adds what `write` does, after a word that holds its length.
fn with_length(section: &mut Section, write: impl FnOnce(&mut Section)) {
    section.bytes.extend([0; 4]);
    let start = section.bytes.len();
    write(section);
    let length = (section.bytes.len() - start) as u32;
    section.bytes[start - 4..start].copy_from_slice(&length.to_le_bytes());
}

impl Pass<'_> {
    /// Handles a directive of this kind, and says whether it was one.
    pub(super) fn debug_directive(
        &mut self,
        name: &str,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<bool, Diagnostic> {
        match name {
            ".file" => self.declare_file(span, cursor, source)?,
            ".loc" => self.locate_next(cursor)?,
            _ => {
                let Some(name) = name.strip_prefix(".cfi_") else {
                    return Ok(false);
                };
                return self.frame_directive(name, span, cursor, source);
            }
        }
        Ok(true)
    }

    pub(super) fn write_debug_sections(&mut self) -> Result<(), Diagnostic> {
        self.write_line_table()?;
        self.write_frames()
    }
}
