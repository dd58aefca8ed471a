//! Everything that a code object holds, in a form that can be compared.

use std::borrow::Cow;

use object::elf::{self, Rela64, SectionHeader64};
use object::read::elf::{FileHeader, ProgramHeader, Rela, SectionHeader, Sym};
use object::{LittleEndian as LE, SectionIndex, SymbolIndex};

use crate::CodeObject;
use crate::code_object::Names;
use crate::error::{Result, damaged};
use crate::tables::SymbolTable;

/// A section or a table. Objects with equal parts differ at most in how the file is laid out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part<'a> {
    /// A section's name, or words such as `symbols`.
    pub name: Cow<'a, str>,
    /// What it is to the program.
    pub kind: PartKind,
    /// What it holds.
    pub contents: Contents<'a>,
}

/// What a [`Part`] is to the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PartKind {
    /// An executable section.
    Code,
    /// Another section of the program that is loaded.
    Data,
    /// The relocations of code or data.
    Relocations,
    /// The symbols that no other object can name.
    LocalSymbols,
    /// Anything else, such as the header, notes and debug information.
    Other,
}

/// What a [`Part`] holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contents<'a> {
    /// The bytes in the file.
    Bytes(&'a [u8]),
    /// A table, with a line for each entry. Names stand in place of indices.
    Lines(Vec<String>),
}

impl<'a> CodeObject<'a> {
    /// All that it holds.
    ///
    /// # Errors
    /// If the header, a section, or a table of symbols or relocations is damaged.
    pub fn parts(&self) -> Result<Vec<Part<'a>>> {
        let mut reader = Reader {
            object: self,
            names: Names::for_file(self.file),
            symbols: self.symbol_table(elf::SHT_SYMTAB)?,
            dynamic_symbols: self.symbol_table(elf::SHT_DYNSYM)?,
        };
        let mut parts = vec![reader.header()?];
        if self.table.is_empty() {
            parts.extend(self.sections().iter().map(|segment| Part {
                name: segment.name.clone(),
                kind: if segment.executable {
                    PartKind::Code
                } else {
                    PartKind::Data
                },
                contents: Contents::Bytes(segment.bytes),
            }));
            return Ok(parts);
        }
        let mut attributes = Vec::new();
        for section in self.table.iter().skip(1) {
            if let Some(part) = reader.section(section)? {
                attributes.push(format!(
                    "{}: type {:#x}, flags {:#x}, address {:#x}, alignment {}",
                    part.name.escape_debug(),
                    section.sh_type(LE).0,
                    section.sh_flags(LE).0,
                    section.sh_addr(LE),
                    section.sh_addralign(LE).max(1),
                ));
                parts.push(part);
            }
        }
        attributes.sort();
        parts.push(table("sections", PartKind::Other, attributes));
        parts.extend(reader.symbols()?);
        Ok(parts)
    }
}

fn table<'a>(name: impl Into<Cow<'a, str>>, kind: PartKind, lines: Vec<String>) -> Part<'a> {
    Part {
        name: name.into(),
        kind,
        contents: Contents::Lines(lines),
    }
}

struct Reader<'o, 'a> {
    object: &'o CodeObject<'a>,
    names: Names,
    symbols: SymbolTable<'a>,
    dynamic_symbols: SymbolTable<'a>,
}

impl<'a> Reader<'_, 'a> {
    fn header(&self) -> Result<Part<'a>> {
        let CodeObject { header, file, .. } = *self.object;
        let mut lines = vec![
            format!(
                "target {}, flags {:#x}",
                self.object.target_id(),
                header.e_flags(LE).0
            ),
            format!(
                "OS ABI {}, version {}",
                header.e_ident().os_abi.0,
                header.e_ident().abi_version
            ),
            format!(
                "type {}, entry {:#x}",
                header.e_type(LE).0,
                header.e_entry(LE)
            ),
        ];
        for segment in header.program_headers(LE, file).map_err(damaged)? {
            lines.push(format!(
                "segment of type {:#x}, flags {:#x}, address {:#x}, size {:#x}",
                segment.p_type(LE).0,
                segment.p_flags(LE).0,
                segment.p_vaddr(LE),
                segment.p_memsz(LE),
            ));
        }
        Ok(table("header", PartKind::Other, lines))
    }

    fn section_name(&mut self, index: SectionIndex) -> Result<Cow<'a, str>> {
        let table = &self.object.table;
        let name = table
            .section(index)
            .and_then(|it| table.section_name(LE, it));
        self.names.read(name)
    }

    /// `None` for the tables of symbols and names, which show in the other parts.
    fn section(&mut self, section: &'a SectionHeader64<LE>) -> Result<Option<Part<'a>>> {
        let file = self.object.file;
        let name = self
            .names
            .read(self.object.table.section_name(LE, section))?;
        let flags = section.sh_flags(LE);
        let loaded = if flags.contains(elf::SHF_ALLOC) {
            PartKind::Data
        } else {
            PartKind::Other
        };
        let kind = match section.sh_type(LE) {
            elf::SHT_SYMTAB | elf::SHT_DYNSYM | elf::SHT_SYMTAB_SHNDX => return Ok(None),
            elf::SHT_STRTAB if matches!(&*name, ".strtab" | ".shstrtab" | ".dynstr") => {
                return Ok(None);
            }
            elf::SHT_REL | elf::SHT_RELA => return self.relocations(name, section).map(Some),
            elf::SHT_NOBITS => {
                let size = format!("{} bytes of zeros", section.sh_size(LE));
                return Ok(Some(table(name, loaded, vec![size])));
            }
            _ if flags.contains(elf::SHF_ALLOC | elf::SHF_EXECINSTR) => PartKind::Code,
            elf::SHT_PROGBITS => loaded,
            elf::SHT_CREL | elf::SHT_RELR => PartKind::Relocations,
            _ => PartKind::Other,
        };
        let contents = Contents::Bytes(section.data(LE, file).map_err(damaged)?);
        Ok(Some(Part {
            name,
            kind,
            contents,
        }))
    }

    fn relocations(
        &mut self,
        name: Cow<'a, str>,
        section: &SectionHeader64<LE>,
    ) -> Result<Part<'a>> {
        let file = self.object.file;
        let short = section.rel(LE, file).map_err(damaged)?;
        let short = short.iter().flat_map(|(entries, _)| *entries);
        let long = section.rela(LE, file).map_err(damaged)?;
        let long = long.iter().flat_map(|(entries, _)| *entries);
        let is_dynamic = section.sh_flags(LE).contains(elf::SHF_ALLOC);
        let mut lines = Vec::new();
        for entry in short.map(|it| Rela64::from(*it)).chain(long.copied()) {
            let symbol = match entry.symbol(LE, false) {
                Some(index) => self.symbol_name(is_dynamic, index)?,
                None => "".into(),
            };
            lines.push(format!(
                "at {:#x}: type {}, {}{:+}",
                entry.r_offset(LE),
                entry.r_type(LE, false).0,
                symbol.escape_debug(),
                entry.r_addend(LE),
            ));
        }
        let is_loaded = is_dynamic || self.object.section(section.info_link(LE)).is_some();
        let kind = if is_loaded {
            PartKind::Relocations
        } else {
            PartKind::Other
        };
        Ok(table(name, kind, lines))
    }

    fn table(&self, is_dynamic: bool) -> &SymbolTable<'a> {
        if is_dynamic {
            &self.dynamic_symbols
        } else {
            &self.symbols
        }
    }

    /// A local symbol goes by its place, since its name means nothing and need not be unique.
    fn symbol_name(&mut self, is_dynamic: bool, index: SymbolIndex) -> Result<Cow<'a, str>> {
        let symbol = self.table(is_dynamic).symbol(index)?;
        match self.table(is_dynamic).section_of(index)? {
            Some(section) if symbol.is_local() => {
                Ok(format!("{}+{:#x}", self.section_name(section)?, symbol.st_value(LE)).into())
            }
            _ => {
                let name = self.table(is_dynamic).name(symbol);
                self.names.read(name)
            }
        }
    }

    fn symbols(&mut self) -> Result<[Part<'a>; 3]> {
        let [mut global, mut local, mut dynamic] = [const { Vec::new() }; 3];
        for is_dynamic in [false, true] {
            for (index, symbol) in self.table(is_dynamic).iter() {
                if symbol.st_type() == elf::STT_SECTION {
                    continue;
                }
                let name = self.table(is_dynamic).name(symbol);
                let name = self.names.read(name)?;
                let section = match self.table(is_dynamic).section_of(index)? {
                    Some(section) => self.section_name(section)?,
                    None if symbol.is_undefined(LE) => "undefined".into(),
                    None => format!("section {:#x}", symbol.st_shndx(LE).0).into(),
                };
                let lines = match (is_dynamic, symbol.is_local()) {
                    (true, _) => &mut dynamic,
                    (false, true) => &mut local,
                    (false, false) => &mut global,
                };
                lines.push(format!(
                    "{}: {} {:#x}, size {}, type {}, binding {}, visibility {}",
                    name.escape_debug(),
                    section.escape_debug(),
                    symbol.st_value(LE),
                    symbol.st_size(LE),
                    symbol.st_type().0,
                    symbol.st_bind().0,
                    symbol.st_other().0,
                ));
            }
        }
        for lines in [&mut global, &mut local, &mut dynamic] {
            lines.sort();
        }
        Ok([
            table("symbols", PartKind::Other, global),
            table("local symbols", PartKind::LocalSymbols, local),
            table("dynamic symbols", PartKind::Other, dynamic),
        ])
    }
}
