//! The `.cfi_` directives, and the call frame information that they make (DWARF 5, section 6.4).

use std::mem;

use gimli::constants as dw;
use wavetrap_isa::{RegisterFile, WaveSize};
use wavetrap_object::write::{RelocationKind, Section};

use super::{ADDRESS_SIZE, CODE_UNIT, refer, sleb128, uleb128, with_length, words_between};
use crate::cursor::Cursor;
use crate::llvm::symbols::Location;
use crate::llvm::{Pass, Source};
use crate::symbolic::check_range;
use crate::{Diagnostic, Span, expression, parse};

/// Offsets in a frame count words, upwards as the stack grows.
const DATA_UNIT: i64 = 4;
/// DWARF's number for the program counter.
const PC: u64 = 16;
/// The registers and the advances that fit in an opcode are below this.
const INLINE_OPERANDS: u64 = 1 << 6;
const DW_CFA_LLVM_DEF_ASPACE_CFA: dw::DwCfa = dw::DwCfa(0x30);

pub(in crate::llvm) struct Frames {
    closed: Vec<Frame>,
    open: Option<Frame>,
    formats: Vec<Format>,
}

impl Default for Frames {
    fn default() -> Self {
        Self {
            closed: Vec::new(),
            open: None,
            formats: vec![Format::Exceptions],
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    /// `.eh_frame`
    Exceptions,
    /// `.debug_frame`
    Debugging,
}

/// What frames that share a common entry have in common.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Common {
    is_signal: bool,
    is_simple: bool,
    return_column: Option<u64>,
}

#[derive(Default)]
struct Frame {
    common: Common,
    start: Location,
    /// The offset that the instructions have reached, and once it is closed its end.
    reached: usize,
    instructions: Vec<u8>,
    cfa_offset: i64,
    remembered_offsets: Vec<i64>,
    span: Span,
}

impl Frame {
    /// Adds an instruction that takes effect at `offset` in the code.
    fn add(&mut self, offset: usize, instruction: &[u8]) {
        let bytes = &mut self.instructions;
        let words = words_between(mem::replace(&mut self.reached, offset), offset);
        let (opcode, size) = match words {
            0 => return bytes.extend(instruction),
            1..INLINE_OPERANDS => (dw::DW_CFA_advance_loc.0 | words as u8, 0),
            INLINE_OPERANDS..=0xff => (dw::DW_CFA_advance_loc1.0, 1),
            0x100..=0xffff => (dw::DW_CFA_advance_loc2.0, 2),
            _ => (dw::DW_CFA_advance_loc4.0, 4),
        };
        bytes.push(opcode);
        bytes.extend(&words.to_le_bytes()[..size]);
        bytes.extend(instruction);
    }
}

fn instruction(opcode: dw::DwCfa, operands: &[u64]) -> Vec<u8> {
    let mut bytes = vec![opcode.0];
    for &operand in operands {
        uleb128(&mut bytes, operand);
    }
    bytes
}

/// An instruction whose first operand is a register, in the `short` form if that holds it.
fn compact(short: dw::DwCfa, long: dw::DwCfa, operands: &[u64]) -> Vec<u8> {
    match operands[0] {
        register @ ..INLINE_OPERANDS => {
            instruction(dw::DwCfa(short.0 | register as u8), &operands[1..])
        }
        _ => instruction(long, operands),
    }
}

/// The rule that a register is saved at an offset in the frame, or that its value is that address.
fn offset_rule(
    is_value: bool,
    register: u64,
    bytes: i64,
    span: Span,
) -> Result<Vec<u8>, Diagnostic> {
    if bytes % DATA_UNIT != 0 {
        let message = format!("the offset must be a multiple of {DATA_UNIT}");
        return Err(Diagnostic::new(span, message));
    }
    let words = bytes / DATA_UNIT;
    let signed = |opcode| {
        let mut bytes = instruction(opcode, &[register]);
        sleb128(&mut bytes, words);
        bytes
    };
    Ok(match (is_value, u64::try_from(words)) {
        (true, Ok(words)) => instruction(dw::DW_CFA_val_offset, &[register, words]),
        (true, Err(_)) => signed(dw::DW_CFA_val_offset_sf),
        (false, Ok(words)) => {
            let operands = [register, words];
            compact(dw::DW_CFA_offset, dw::DW_CFA_offset_extended, &operands)
        }
        (false, Err(_)) => signed(dw::DW_CFA_offset_extended_sf),
    })
}

impl Pass<'_> {
    /// Handles the directive `.cfi_name`, and says whether there is one.
    pub(super) fn frame_directive(
        &mut self,
        name: &str,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<bool, Diagnostic> {
        if name == "sections" {
            self.frames.formats = formats(cursor)?;
            return Ok(true);
        }
        let here = self.here();
        if name == "startproc" {
            let mut frame = Frame {
                start: here,
                reached: here.offset,
                span: source.locate(span),
                ..Frame::default()
            };
            frame.common.is_simple = cursor.eat_word("simple");
            return match self.frames.open.replace(frame) {
                Some(_) => Err(Diagnostic::new(
                    span,
                    "the last frame has no `.cfi_endproc`",
                )),
                None => Ok(true),
            };
        }
        let open = self
            .frames
            .open
            .take_if(|it| it.start.section == here.section);
        let mut frame = open.ok_or_else(|| {
            Diagnostic::new(span, "there is no open `.cfi_startproc` in this section")
        })?;
        if name == "endproc" {
            frame.reached = here.offset;
            self.frames.closed.push(frame);
            return Ok(true);
        }
        let outcome = self.describe_frame(&mut frame, name, span, cursor);
        self.frames.open = Some(frame);
        outcome
    }

    fn describe_frame(
        &mut self,
        frame: &mut Frame,
        name: &str,
        span: Span,
        cursor: &mut Cursor,
    ) -> Result<bool, Diagnostic> {
        let bytes = match name {
            "signal_frame" => {
                frame.common.is_signal = true;
                return Ok(true);
            }
            "return_column" => {
                frame.common.return_column = Some(self.dwarf_register(cursor)?);
                return Ok(true);
            }
            "def_cfa" | "llvm_def_aspace_cfa" => {
                let register = self.dwarf_register(cursor)?;
                frame.cfa_offset = self.after_comma(cursor)?;
                let offset = frame.cfa_offset.cast_unsigned();
                if name == "def_cfa" {
                    instruction(dw::DW_CFA_def_cfa, &[register, offset])
                } else {
                    let space = self.after_comma(cursor)?.cast_unsigned();
                    instruction(DW_CFA_LLVM_DEF_ASPACE_CFA, &[register, offset, space])
                }
            }
            "def_cfa_offset" | "adjust_cfa_offset" => {
                let from = if name == "def_cfa_offset" {
                    0
                } else {
                    frame.cfa_offset
                };
                let change = expression::constant(cursor, &mut self.symbols)?;
                frame.cfa_offset = from.wrapping_add(change);
                instruction(dw::DW_CFA_def_cfa_offset, &[frame.cfa_offset as u64])
            }
            "offset" | "rel_offset" | "val_offset" => {
                let register = self.dwarf_register(cursor)?;
                let from = if name == "rel_offset" {
                    frame.cfa_offset
                } else {
                    0
                };
                let offset = self.after_comma(cursor)?.wrapping_sub(from);
                offset_rule(name == "val_offset", register, offset, span)?
            }
            "register" => {
                let saved = self.dwarf_register(cursor)?;
                cursor.expect(b',')?;
                instruction(dw::DW_CFA_register, &[saved, self.dwarf_register(cursor)?])
            }
            "def_cfa_register" => {
                instruction(dw::DW_CFA_def_cfa_register, &[self.dwarf_register(cursor)?])
            }
            "undefined" => instruction(dw::DW_CFA_undefined, &[self.dwarf_register(cursor)?]),
            "same_value" => instruction(dw::DW_CFA_same_value, &[self.dwarf_register(cursor)?]),
            "restore" => {
                let register = self.dwarf_register(cursor)?;
                compact(dw::DW_CFA_restore, dw::DW_CFA_restore_extended, &[register])
            }
            "remember_state" => {
                frame.remembered_offsets.push(frame.cfa_offset);
                instruction(dw::DW_CFA_remember_state, &[])
            }
            "restore_state" => {
                let none = || Diagnostic::new(span, "there is no `.cfi_remember_state` to undo");
                frame.cfa_offset = frame.remembered_offsets.pop().ok_or_else(none)?;
                instruction(dw::DW_CFA_restore_state, &[])
            }
            "escape" => self.escaped_bytes(cursor)?,
            _ => return Ok(false),
        };
        frame.add(self.here().offset, &bytes);
        Ok(true)
    }

    fn after_comma(&mut self, cursor: &mut Cursor) -> Result<i64, Diagnostic> {
        cursor.expect(b',')?;
        expression::constant(cursor, &mut self.symbols)
    }

    fn escaped_bytes(&mut self, cursor: &mut Cursor) -> Result<Vec<u8>, Diagnostic> {
        let mut bytes = Vec::new();
        while bytes.is_empty() || cursor.eat(b',') {
            let span = cursor.next_span();
            let byte = expression::constant(cursor, &mut self.symbols)?;
            bytes.extend(crate::llvm::data::sized(byte, 1, span)?);
        }
        Ok(bytes)
    }

    /// Takes a register's name or its number, from "DWARF Register Mapping" in LLVM's "AMDGPU Usage".
    fn dwarf_register(&mut self, cursor: &mut Cursor) -> Result<u64, Diagnostic> {
        let span = cursor.next_span();
        if cursor.eat_word("pc") {
            return Ok(PC);
        }
        let Some(register) = parse::named_register(cursor.peek_word()) else {
            let number = expression::constant(cursor, &mut self.symbols)?;
            return Ok(check_range("the register", number, 0, u32::MAX, span)?.into());
        };
        let first = match (register.file, register.words, self.isa.wave_size()) {
            (RegisterFile::Exec, 1, _) if register.index == 0 => 1,
            (RegisterFile::Exec, 2, _) => 17,
            (RegisterFile::Sgpr, 1, _) if register.index < 64 => 32,
            (RegisterFile::Sgpr, 1, _) => 1024,
            (RegisterFile::Vgpr, 1, WaveSize::Wave32) => 1536,
            (RegisterFile::Agpr, 1, WaveSize::Wave32) => 2048,
            (RegisterFile::Vgpr, 1, WaveSize::Wave64) => 2560,
            (RegisterFile::Agpr, 1, WaveSize::Wave64) => 3072,
            _ => return Err(Diagnostic::new(span, "DWARF has no number for this")),
        };
        cursor.word();
        Ok(first + u64::from(register.index))
    }

    pub(super) fn write_frames(&mut self) -> Result<(), Diagnostic> {
        let mut frames = mem::take(&mut self.frames);
        if let Some(frame) = frames.open {
            return Err(Diagnostic::new(frame.span, "this has no `.cfi_endproc`"));
        }
        if frames.closed.is_empty() {
            return Ok(());
        }
        frames.closed.sort_by_key(|frame| frame.common);
        for format in frames.formats {
            let position = self.own_section(Section::new(format.section_name()));
            format.write(
                &frames.closed,
                &mut self.object.sections[position],
                position,
            );
        }
        Ok(())
    }
}

/// Takes the list of `.cfi_sections`.
fn formats(cursor: &mut Cursor) -> Result<Vec<Format>, Diagnostic> {
    let mut formats = Vec::new();
    while !cursor.at_end() {
        let mut all = [Format::Exceptions, Format::Debugging].into_iter();
        let named = all.find(|it| cursor.eat_word(it.section_name()));
        let named = named.ok_or_else(|| cursor.expected("`.eh_frame` or `.debug_frame`"))?;
        if !formats.contains(&named) {
            formats.push(named);
        }
        cursor.eat(b',');
    }
    Ok(formats)
}

fn pad(bytes: &mut Vec<u8>, alignment: u8) {
    let size = bytes.len().next_multiple_of(alignment.into());
    bytes.resize(size, dw::DW_CFA_nop.0);
}

impl Format {
    fn section_name(self) -> &'static str {
        match self {
            Self::Exceptions => ".eh_frame",
            Self::Debugging => ".debug_frame",
        }
    }

    /// The size of an address in an entry, to which entries are aligned.
    fn address_size(self) -> u8 {
        match self {
            Self::Exceptions => 4,
            Self::Debugging => ADDRESS_SIZE,
        }
    }

    /// Writes `frames` to the section at `position`.
    fn write(self, frames: &[Frame], section: &mut Section, position: usize) {
        section.alignment = section.alignment.max(ADDRESS_SIZE.into());
        let mut left = frames.len();
        for alike in frames.chunk_by(|a, b| a.common == b.common) {
            let common = Location {
                section: position,
                offset: section.bytes.len(),
            };
            with_length(section, |section| {
                self.write_common(alike[0].common, &mut section.bytes);
                pad(&mut section.bytes, self.address_size());
            });
            for frame in alike {
                left -= 1;
                // A gap before the next object's entries would read as the end of the table.
                let alignment = if left == 0 {
                    ADDRESS_SIZE
                } else {
                    self.address_size()
                };
                with_length(section, |section| {
                    self.write_frame(frame, common, section);
                    pad(&mut section.bytes, alignment);
                });
            }
        }
    }

    fn write_common(self, common: Common, bytes: &mut Vec<u8>) {
        let (id, version, augmentation): (u32, u8, &[u8]) = match (self, common.is_signal) {
            (Self::Exceptions, false) => (0, 1, b"zR\0"),
            (Self::Exceptions, true) => (0, 1, b"zRS\0"),
            (Self::Debugging, _) => (u32::MAX, 4, b"\0"),
        };
        bytes.extend(id.to_le_bytes());
        bytes.push(version);
        bytes.extend(augmentation);
        if self == Self::Debugging {
            let segment_selector_size = 0;
            bytes.extend([ADDRESS_SIZE, segment_selector_size]);
        }
        uleb128(bytes, CODE_UNIT.into());
        sleb128(bytes, DATA_UNIT);
        uleb128(bytes, common.return_column.unwrap_or(PC));
        if self == Self::Exceptions {
            // What `zR` announces: the size of what follows, and how addresses are written.
            bytes.extend([1, dw::DW_EH_PE_pcrel.0 | dw::DW_EH_PE_sdata4.0]);
        }
    }

    fn write_frame(self, frame: &Frame, common: Location, section: &mut Section) {
        let size = frame.reached - frame.start.offset;
        match self {
            Self::Exceptions => {
                let back = (section.bytes.len() - common.offset) as u32;
                section.bytes.extend(back.to_le_bytes());
                refer(section, RelocationKind::Rel32, frame.start);
                section.bytes.extend((size as u32).to_le_bytes());
                let augmentation_size = 0;
                section.bytes.push(augmentation_size);
            }
            Self::Debugging => {
                refer(section, RelocationKind::Abs32, common);
                refer(section, RelocationKind::Abs64, frame.start);
                section.bytes.extend((size as u64).to_le_bytes());
            }
        }
        section.bytes.extend(&frame.instructions);
    }
}
