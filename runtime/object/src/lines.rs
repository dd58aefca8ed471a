//! Finds the source line of an address in a code object's DWARF.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::ops::Range;

use gimli::{Dwarf, DwarfSections, EndianSlice, LittleEndian, SectionId};
use object::read::elf::{Rela, SectionHeader, Sym};
use object::{LittleEndian as LE, elf};

use crate::CodeObject;
use crate::relocation::RelocationKind;

type Reader<'a> = EndianSlice<'a, LittleEndian>;

/// A line of a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceLine {
    /// The file, as the compiler named it.
    pub file: String,
    /// The line, counted from 1.
    pub line: u64,
}

impl SourceLine {
    /// The line with this number in `file`.
    pub fn new(file: &str, line: u64) -> Self {
        let file = file.into();
        Self { file, line }
    }
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// The source lines of a code object's instructions.
#[derive(Clone, Debug, Default)]
pub struct LineTable {
    files: Vec<String>,
    /// Addresses with their file and line, by rising start.
    rows: Vec<(Range<u64>, usize, u64)>,
}

impl LineTable {
    /// The line of the instruction at `address`, if the table gives one.
    pub fn at(&self, address: u64) -> Option<SourceLine> {
        let after = self.rows.partition_point(|it| it.0.start <= address);
        let (_, file, line) = self.rows[..after]
            .last()
            .filter(|it| it.0.contains(&address))?;
        Some(SourceLine {
            file: self.files[*file].clone(),
            line: *line,
        })
    }

    fn read(&mut self, dwarf: &Dwarf<Reader>) -> gimli::Result<()> {
        let (mut units, mut programs) = (dwarf.units(), HashSet::new());
        while let Some(header) = units.next()? {
            let unit = dwarf.unit(header)?;
            let program = unit.line_program.clone();
            let Some(program) = program.filter(|it| programs.insert(it.header().offset().0)) else {
                continue;
            };
            let (mut rows, mut files) = (program.rows(), HashMap::new());
            let mut previous: Option<gimli::LineRow> = None;
            while let Some((header, &row)) = rows.next_row()? {
                if let Some(own) = previous.filter(|it| it.address() < row.address())
                    && let Some((file, line)) = own.file(header).zip(own.line())
                {
                    let name = dwarf.attr_string(&unit, file.path_name())?;
                    let file = *files.entry(own.file_index()).or_insert_with(|| {
                        self.files
                            .push(String::from_utf8_lossy(name.slice()).into());
                        self.files.len() - 1
                    });
                    self.rows
                        .push((own.address()..row.address(), file, line.get()));
                }
                previous = Some(row).filter(|it| !it.end_sequence());
            }
        }
        Ok(())
    }
}

impl<'a> CodeObject<'a> {
    /// The source line of the instruction at `address`, if the object has a line table that gives one.
    pub fn source_line(&self, address: u64) -> Option<SourceLine> {
        self.line_table().at(address)
    }

    /// The source lines of all instructions. Of a table that is damaged, it has those before the damage.
    pub fn line_table(&self) -> LineTable {
        let Ok(sections) = DwarfSections::load(|id| self.debug_section(id).ok_or(())) else {
            return LineTable::default();
        };
        let mut table = LineTable::default();
        let _keeps_the_rest = table.read(&sections.borrow(|it| EndianSlice::new(it, LittleEndian)));
        table.rows.sort_by_key(|it| it.0.start);
        table
    }

    /// The bytes of a section of DWARF, with the addresses and offsets that a linker would fill in.
    fn debug_section(&self, id: SectionId) -> Option<Cow<'a, [u8]>> {
        let Some((index, section)) = self.table.section_by_name(LE, id.name().as_bytes()) else {
            return Some(Cow::default());
        };
        let mut bytes = Cow::from(section.data(LE, self.file).ok()?);
        let symbols = self.symbol_table(elf::SHT_SYMTAB).ok()?;
        let tables = self
            .table
            .iter()
            .filter(|it| !self.is_linked() && it.info_link(LE) == index);
        let tables = tables.filter_map(|it| it.rela(LE, self.file).ok()?);
        for entry in tables.flat_map(|(entries, _)| entries) {
            let symbol = entry.symbol(LE, false)?;
            let offset = symbols.symbol(symbol).ok()?.st_value(LE);
            let origin = self.address_of(&symbols, symbol).ok()?.unwrap_or(offset);
            let value = origin.wrapping_add_signed(entry.r_addend(LE)).to_le_bytes();
            let is_wide = entry.r_type(LE, false).0 == RelocationKind::Abs64 as u32;
            let value = &value[..if is_wide { 8 } else { 4 }];
            let place = bytes
                .to_mut()
                .get_mut(usize::try_from(entry.r_offset(LE)).ok()?..)?;
            place.get_mut(..value.len())?.copy_from_slice(value);
        }
        Some(bytes)
    }
}
