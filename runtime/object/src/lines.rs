//! Finds the source line of an address in a code object's DWARF.

use std::fmt;

use gimli::{Dwarf, EndianSlice, LittleEndian, SectionId};
use object::LittleEndian as LE;
use object::read::elf::{FileHeader, SectionHeader};

use crate::CodeObject;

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

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

fn find(dwarf: &Dwarf<Reader>, address: u64) -> gimli::Result<Option<SourceLine>> {
    let mut units = dwarf.units();
    while let Some(header) = units.next()? {
        let unit = dwarf.unit(header)?;
        let Some(program) = unit.line_program.clone() else {
            continue;
        };
        let mut rows = program.rows();
        let mut previous: Option<gimli::LineRow> = None;
        while let Some((header, &row)) = rows.next_row()? {
            let covering = previous.filter(|it| (it.address()..row.address()).contains(&address));
            if let Some((file, line)) = covering.and_then(|it| it.file(header).zip(it.line())) {
                let file = dwarf.attr_string(&unit, file.path_name())?;
                let file = String::from_utf8_lossy(file.slice()).into_owned();
                return Ok(Some(SourceLine {
                    file,
                    line: line.get(),
                }));
            }
            previous = Some(row).filter(|it| !it.end_sequence());
        }
    }
    Ok(None)
}

impl CodeObject<'_> {
    /// The source line of the instruction at `address`, if the object is linked and has a line table that gives one.
    pub fn source_line(&self, address: u64) -> Option<SourceLine> {
        let sections = self
            .header
            .sections(LE, self.file)
            .ok()
            .filter(|_| self.is_linked())?;
        let load = |id: SectionId| -> Result<_, object::Error> {
            let section = sections.section_by_name(LE, id.name().as_bytes());
            let bytes = section.map_or(Ok(&[][..]), |(_, it)| it.data(LE, self.file))?;
            Ok(EndianSlice::new(bytes, LittleEndian))
        };
        find(&Dwarf::load(load).ok()?, address).ok()?
    }
}
