//! `.file` and `.loc`, and the line table that they make (DWARF 5, section 6.2).

use std::collections::BTreeMap;
use std::mem;

use foldhash::HashMap;
use gimli::constants as dw;
use wavetrap_object::write::{RelocationKind, Section};

use super::{ADDRESS_SIZE, CODE_UNIT, refer, sleb128, uleb128, with_length, words_between};
use crate::cursor::Cursor;
use crate::llvm::data::{string, wide_integer};
use crate::llvm::symbols::Location;
use crate::llvm::{Pass, Source};
use crate::symbolic::check_range;
use crate::{Diagnostic, Severity, Span, expression};

// How one byte advances both the line and the address. These are LLVM's choices.
const LINE_BASE: i8 = -5;
const LINE_RANGE: u8 = 14;
const OPCODE_BASE: u8 = 13;
/// The words that `DW_LNS_const_add_pc` adds.
const CONSTANT_ADVANCE: u64 = ((u8::MAX - OPCODE_BASE) / LINE_RANGE) as u64;
/// How many operands each standard opcode has.
const OPERAND_COUNTS: [u8; OPCODE_BASE as usize - 1] = [0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1];

#[derive(Default)]
pub(in crate::llvm) struct LineTable {
    files: BTreeMap<u32, File>,
    /// The last `.loc`.
    last: Row,
    /// Whether that still waits for its code.
    is_pending: bool,
    rows: Vec<(Location, Row)>,
}

#[derive(Clone, Default, PartialEq, Eq)]
struct File {
    folder: Vec<u8>,
    name: Vec<u8>,
    md5: Option<u128>,
    source: Option<Vec<u8>>,
    span: Span,
}

#[derive(Clone, Copy)]
struct Row {
    file: u32,
    line: u32,
    column: u32,
    isa: u32,
    discriminator: u32,
    is_statement: bool,
    starts_block: bool,
    ends_prologue: bool,
    starts_epilogue: bool,
}

/// The state at the start of a sequence.
impl Default for Row {
    fn default() -> Self {
        Self {
            file: 1,
            line: 1,
            column: 0,
            isa: 0,
            discriminator: 0,
            is_statement: true,
            starts_block: false,
            ends_prologue: false,
            starts_epilogue: false,
        }
    }
}

impl LineTable {
    /// Gives a `.loc` that waits for its code this place.
    #[inline]
    pub(in crate::llvm) fn place_row(&mut self, here: Location) {
        if self.is_pending {
            self.is_pending = false;
            self.rows.push((here, self.last));
        }
    }

    /// Only version 5 has a file 0.
    fn version(&self) -> u16 {
        if self.files.contains_key(&0) { 5 } else { 4 }
    }
}

fn number(what: &str, cursor: &mut Cursor) -> Result<u32, Diagnostic> {
    let span = cursor.next_span();
    check_range(what, cursor.integer()?, 0, u32::MAX, span)
}

/// Takes a string that DWARF can hold.
fn terminable_string(cursor: &mut Cursor) -> Result<Vec<u8>, Diagnostic> {
    let start = cursor.mark();
    let bytes = string(cursor)?;
    match bytes.contains(&0) {
        true => Err(Diagnostic::new(
            cursor.span_from(start),
            "this holds a zero",
        )),
        false => Ok(bytes),
    }
}

impl Pass<'_> {
    /// Handles `.file number "folder" "name" md5 sum source "text"`.
    pub(super) fn declare_file(
        &mut self,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        // Without a number it names the source for people, and AMD GPU objects have no place for it.
        if cursor.peek() == b'"' {
            return string(cursor).map(drop);
        }
        let number = number("the file's number", cursor)?;
        let mut file = File {
            name: terminable_string(cursor)?,
            span: source.locate(span),
            ..File::default()
        };
        if cursor.peek() == b'"' {
            file.folder = mem::replace(&mut file.name, terminable_string(cursor)?);
        }
        if file.name.is_empty() {
            file.name = b"<stdin>".into();
        }
        while !cursor.at_end() {
            if cursor.eat_word("md5") {
                file.md5 = Some(wide_integer(cursor)?);
            } else if cursor.eat_word("source") {
                file.source = Some(terminable_string(cursor)?);
            } else {
                return Err(cursor.expected("`md5` or `source`"));
            }
        }
        let first = self.lines.files.entry(number).or_insert(file.clone());
        file.span = first.span;
        if *first != file {
            let error = Diagnostic::new(span, format!("file {number} is declared twice"));
            return Err(error.with_note(first.span, "first here"));
        }
        Ok(())
    }

    /// Handles `.loc file line column options`, which describes the next instruction.
    pub(super) fn locate_next(&mut self, cursor: &mut Cursor) -> Result<(), Diagnostic> {
        let span = cursor.next_span();
        let file = number("the file's number", cursor)?;
        if !self.lines.files.contains_key(&file) {
            return Err(Diagnostic::new(span, format!("no `.file` declares {file}")));
        }
        let mut optional = |what| match cursor.peek().is_ascii_digit() {
            true => number(what, cursor),
            false => Ok(0),
        };
        let mut row = Row {
            file,
            line: optional("the line")?,
            column: optional("the column")?,
            is_statement: self.lines.last.is_statement,
            ..Row::default()
        };
        while !cursor.at_end() {
            let (before, option) = (*cursor, cursor.word().unwrap_or_default());
            let mut value = |most| {
                let value = expression::constant(cursor, &mut self.symbols)?;
                check_range("its value", value, 0, most, before.next_span())
            };
            match option {
                "basic_block" => row.starts_block = true,
                "prologue_end" => row.ends_prologue = true,
                "epilogue_begin" => row.starts_epilogue = true,
                "is_stmt" => row.is_statement = value(1)? == 1,
                "isa" => row.isa = value(u32::MAX)?,
                "discriminator" => row.discriminator = value(u32::MAX)?,
                _ => return Err(before.expected("an option of `.loc`, such as `is_stmt`")),
            }
        }
        self.lines.place_row(self.here());
        self.lines.last = row;
        self.lines.is_pending = true;
        Ok(())
    }

    pub(super) fn write_line_table(&mut self) -> Result<(), Diagnostic> {
        let table = mem::take(&mut self.lines);
        if table.files.is_empty() {
            return Ok(());
        }
        let mut numbered = (1..).zip(table.files.range(1..));
        if let Some((missing, (_, file))) = numbered.find(|(wanted, file)| wanted != file.0) {
            let message = format!("no `.file` declares {missing}, which comes before this one");
            return Err(Diagnostic::new(file.span, message));
        }
        let header = Header::of(&table);
        if let Some(file) = table.files.values().find(|it| header.leaves_out_of(it)) {
            let help = "`md5` needs a `.file 0` and a sum for every file, and `source` a `.file 0`";
            let warning = Diagnostic::new(file.span, "the line table has no room for all of this");
            self.remark(Severity::Warning, warning.with_help(help));
        }

        let position = self.own_section(Section::new(".debug_line"));
        let mut strings = (header.version >= 5).then(|| {
            let section = self.own_section(Section::new(".debug_line_str"));
            Strings {
                section,
                bytes: mem::take(&mut self.object.sections[section].bytes),
                offsets: HashMap::default(),
            }
        });
        let sequences = self.sequences(&table.rows);
        with_length(&mut self.object.sections[position], |section| {
            header.write(section, strings.as_mut());
            for (end, rows) in &sequences {
                write_sequence(section, rows, *end);
            }
        });
        if let Some(strings) = strings {
            self.object.sections[strings.section].bytes = strings.bytes;
        }
        Ok(())
    }

    /// The size and the rows of each section, in the order of their first rows.
    fn sequences(&self, rows: &[(Location, Row)]) -> Vec<(usize, Vec<(Location, Row)>)> {
        let (mut sequences, mut positions) = (Vec::new(), HashMap::default());
        for &(place, row) in rows {
            let position = *positions.entry(place.section).or_insert_with(|| {
                sequences.push((self.object.sections[place.section].bytes.len(), Vec::new()));
                sequences.len() - 1
            });
            sequences[position].1.push((place, row));
        }
        sequences
    }
}

/// The contents of `.debug_line_str`.
struct Strings<'a> {
    section: usize,
    bytes: Vec<u8>,
    offsets: HashMap<&'a [u8], usize>,
}

impl<'a> Strings<'a> {
    fn refer_to(&mut self, text: &'a [u8], from: &mut Section) {
        let offset = *self.offsets.entry(text).or_insert_with(|| {
            let offset = self.bytes.len();
            self.bytes.extend(text.iter().chain([&0]));
            offset
        });
        let section = self.section;
        refer(from, RelocationKind::Abs32, Location { section, offset });
    }
}

struct Header<'a> {
    version: u16,
    /// The first is the one that the compiler ran in.
    folders: Vec<&'a [u8]>,
    /// Each with its folder's position and its name there.
    files: Vec<(usize, &'a [u8], &'a File)>,
    has_md5: bool,
    has_source: bool,
}

impl<'a> Header<'a> {
    fn of(table: &'a LineTable) -> Self {
        let home = table.files.get(&0).map_or(&[][..], |root| &root.folder);
        let (mut folders, mut positions) = (vec![home], HashMap::default());
        let mut files = Vec::new();
        for (&number, file) in &table.files {
            let (mut folder, mut name) = (&*file.folder, &*file.name);
            if folder == home {
                folder = &[];
            }
            if let Some(slash) = name.iter().rposition(|&byte| byte == b'/')
                && folder.is_empty()
                && number != 0
                && slash + 1 < name.len()
            {
                (folder, name) = (&name[..slash.max(1)], &name[slash + 1..]);
            }
            let position = match folder {
                [] => 0,
                _ => *positions.entry(folder).or_insert_with(|| {
                    folders.push(folder);
                    folders.len() - 1
                }),
            };
            files.push((position, name, file));
        }
        let version = table.version();
        Self {
            version,
            folders,
            has_md5: version >= 5 && table.files.values().all(|it| it.md5.is_some()),
            has_source: version >= 5 && table.files.values().any(|it| it.source.is_some()),
            files,
        }
    }

    fn leaves_out_of(&self, file: &File) -> bool {
        file.md5.is_some() && !self.has_md5 || file.source.is_some() && !self.has_source
    }

    /// Version 5 has `strings`, and version 4 holds its names itself.
    fn write(&self, section: &mut Section, strings: Option<&mut Strings<'a>>) {
        section.bytes.extend(self.version.to_le_bytes());
        if strings.is_some() {
            let segment_selector_size = 0;
            section.bytes.extend([ADDRESS_SIZE, segment_selector_size]);
        }
        with_length(section, |section| {
            let operations_per_instruction = 1;
            let is_statement = Row::default().is_statement.into();
            let bytes = &mut section.bytes;
            bytes.extend([CODE_UNIT, operations_per_instruction, is_statement]);
            bytes.extend([LINE_BASE.cast_unsigned(), LINE_RANGE, OPCODE_BASE]);
            bytes.extend(OPERAND_COUNTS);
            match strings {
                Some(strings) => self.write_entries(section, strings),
                None => self.write_names(bytes),
            }
        });
    }

    fn write_names(&self, bytes: &mut Vec<u8>) {
        for folder in &self.folders[1..] {
            bytes.extend(folder.iter().chain([&0]));
        }
        bytes.push(0);
        for &(folder, name, _) in &self.files {
            bytes.extend(name.iter().chain([&0]));
            uleb128(bytes, folder as u64);
            let (unknown_time, unknown_size) = (0, 0);
            bytes.extend([unknown_time, unknown_size]);
        }
        bytes.push(0);
    }

    fn write_entries(&self, section: &mut Section, strings: &mut Strings<'a>) {
        let write_format = |bytes: &mut Vec<u8>, fields: &[(dw::DwLnct, dw::DwForm)], count| {
            bytes.push(fields.len() as u8);
            for (content, form) in fields {
                uleb128(bytes, content.0.into());
                uleb128(bytes, form.0.into());
            }
            uleb128(bytes, count as u64);
        };
        let mut fields = vec![(dw::DW_LNCT_path, dw::DW_FORM_line_strp)];
        write_format(&mut section.bytes, &fields, self.folders.len());
        for folder in &self.folders {
            strings.refer_to(folder, section);
        }

        fields.push((dw::DW_LNCT_directory_index, dw::DW_FORM_udata));
        if self.has_md5 {
            fields.push((dw::DW_LNCT_MD5, dw::DW_FORM_data16));
        }
        if self.has_source {
            fields.push((dw::DW_LNCT_LLVM_source, dw::DW_FORM_line_strp));
        }
        write_format(&mut section.bytes, &fields, self.files.len());
        for &(folder, name, file) in &self.files {
            strings.refer_to(name, section);
            uleb128(&mut section.bytes, folder as u64);
            if let Some(md5) = file.md5.filter(|_| self.has_md5) {
                section.bytes.extend(md5.to_be_bytes());
            }
            if self.has_source {
                strings.refer_to(file.source.as_deref().unwrap_or_default(), section);
            }
        }
    }
}

/// Writes the rows of a section of `end` bytes.
fn write_sequence(section: &mut Section, rows: &[(Location, Row)], end: usize) {
    let (mut last, mut last_offset) = (Row::default(), None);
    for &(place, row) in rows {
        write_changes(&mut section.bytes, &last, &row);
        if last_offset.is_none() {
            start_extended(&mut section.bytes, dw::DW_LNE_set_address, ADDRESS_SIZE);
            refer(section, RelocationKind::Abs64, place);
        }
        let words = words_between(last_offset.unwrap_or(place.offset), place.offset);
        let lines = i64::from(row.line) - i64::from(last.line);
        write_row(&mut section.bytes, lines, words);
        (last, last_offset) = (row, Some(place.offset));
    }
    let bytes = &mut section.bytes;
    match words_between(last_offset.unwrap_or(end), end) {
        0 => {}
        CONSTANT_ADVANCE => bytes.push(dw::DW_LNS_const_add_pc.0),
        words => write_operation(bytes, dw::DW_LNS_advance_pc, words),
    }
    start_extended(bytes, dw::DW_LNE_end_sequence, 0);
}

fn write_operation(bytes: &mut Vec<u8>, opcode: dw::DwLns, operand: u64) {
    bytes.push(opcode.0);
    uleb128(bytes, operand);
}

fn start_extended(bytes: &mut Vec<u8>, opcode: dw::DwLne, operand_size: u8) {
    bytes.extend([0, 1 + operand_size, opcode.0]);
}

/// Sets all that is new in `row` but its line and its address.
fn write_changes(bytes: &mut Vec<u8>, last: &Row, row: &Row) {
    if row.file != last.file {
        write_operation(bytes, dw::DW_LNS_set_file, row.file.into());
    }
    if row.column != last.column {
        write_operation(bytes, dw::DW_LNS_set_column, row.column.into());
    }
    if row.discriminator != 0 {
        let mut operand = Vec::new();
        uleb128(&mut operand, row.discriminator.into());
        start_extended(bytes, dw::DW_LNE_set_discriminator, operand.len() as u8);
        bytes.extend(operand);
    }
    if row.isa != last.isa {
        write_operation(bytes, dw::DW_LNS_set_isa, row.isa.into());
    }
    let flags = [
        (
            row.is_statement != last.is_statement,
            dw::DW_LNS_negate_stmt,
        ),
        (row.starts_block, dw::DW_LNS_set_basic_block),
        (row.ends_prologue, dw::DW_LNS_set_prologue_end),
        (row.starts_epilogue, dw::DW_LNS_set_epilogue_begin),
    ];
    bytes.extend(flags.iter().filter(|it| it.0).map(|it| it.1.0));
}

/// Adds a row that is so many lines and words after the last, in as few bytes as LLVM does.
fn write_row(bytes: &mut Vec<u8>, lines: i64, words: u64) {
    let base = i64::from(LINE_BASE);
    let is_near = (base..base + i64::from(LINE_RANGE)).contains(&lines);
    if !is_near {
        bytes.push(dw::DW_LNS_advance_line.0);
        sleb128(bytes, lines);
    }
    let lines = if is_near { lines } else { 0 };
    let special = |words: u64| {
        let opcode = (lines - base) as u64 + u64::from(OPCODE_BASE) + words * u64::from(LINE_RANGE);
        u8::try_from(opcode).ok()
    };
    if lines == 0 && words == 0 {
        bytes.push(dw::DW_LNS_copy.0);
    } else if let Some(opcode) = special(words) {
        bytes.push(opcode);
    } else if let Some(opcode) = special(words - CONSTANT_ADVANCE) {
        bytes.extend([dw::DW_LNS_const_add_pc.0, opcode]);
    } else {
        write_operation(bytes, dw::DW_LNS_advance_pc, words);
        bytes.push(special(0).filter(|_| is_near).unwrap_or(dw::DW_LNS_copy.0));
    }
}
