//! The sections and symbols of a code object.

use std::borrow::Cow;

use object::read::elf::{FileHeader, SectionHeader, SectionTable, Sym, SymbolTable};
use object::{LittleEndian as LE, SectionIndex, SymbolIndex, elf};
use wavetrap_isa::Target;

use crate::TargetId;
use crate::error::{Result, damaged};
use crate::header::{self, Header};

/// The sections of an unlinked object are laid out on pages of their own.
const PAGE: u64 = 4096;

/// One ELF file of GPU code, linked or not.
///
/// Addresses are those of its [image](Self::load) at base 0.
#[derive(Debug)]
pub struct CodeObject<'a> {
    pub(crate) file: &'a [u8],
    pub(crate) header: &'a Header,
    pub(crate) table: SectionTable<'a, Header>,
    target_id: TargetId,
    version: Option<u8>,
    sections: Vec<Section<'a>>,
    symbols: Vec<Symbol<'a>>,
}

/// A section that is loaded into memory.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Section<'a> {
    /// Its name, such as `.text`.
    pub name: Cow<'a, str>,
    /// Where it starts.
    pub address: u64,
    /// How much memory it takes. Zeros fill what `bytes` leave.
    pub size: u64,
    /// Its contents, before relocation.
    pub bytes: &'a [u8],
    /// Whether it holds code.
    pub executable: bool,
    /// Whether kernels may write to it.
    pub writable: bool,
    pub(crate) index: SectionIndex,
}

/// A name for a place in a [`Section`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol<'a> {
    /// The name as the linker sees it.
    pub name: Cow<'a, str>,
    /// The place.
    pub address: u64,
    /// The size in bytes, or 0 if unknown.
    pub size: u64,
    /// What is there.
    pub kind: SymbolKind,
}

/// What a symbol names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SymbolKind {
    /// Just a place.
    #[default]
    Label,
    /// A kernel's or a function's code.
    Function,
    /// Data.
    Object,
}

impl<'a> CodeObject<'a> {
    /// Reads an object of code object version 4, 5 or 6, or one that is for no runtime.
    pub fn parse(file: &'a [u8]) -> Result<Self> {
        let header = header::parse(file)?;
        let mut object = Self {
            file,
            header,
            target_id: header::target_id(header)?,
            version: header::version(header)?,
            table: header.sections(LE, file).map_err(damaged)?,
            sections: Vec::new(),
            symbols: Vec::new(),
        };
        object.refuse_overlaps()?;
        let mut names = Names::for_file(file);
        object.sections = object.read_sections(&mut names)?;
        object.symbols = object.read_symbols(&mut names)?;
        Ok(object)
    }

    /// The processor.
    pub fn target(&self) -> Target {
        self.target_id.target
    }

    /// The processor with its settings.
    pub fn target_id(&self) -> TargetId {
        self.target_id
    }

    /// The code object version, unless the object is not for the HSA runtime.
    pub fn version(&self) -> Option<u8> {
        self.version
    }

    /// Whether it has been through the linker.
    pub fn is_linked(&self) -> bool {
        self.header.e_type(LE) != elf::ET_REL
    }

    /// The sections that are loaded, in the file's order.
    pub fn sections(&self) -> &[Section<'a>] {
        &self.sections
    }

    /// The symbols in those sections, by address.
    pub fn symbols(&self) -> &[Symbol<'a>] {
        &self.symbols
    }

    /// The symbols in `section`, by address.
    pub fn symbols_in(&self, section: &Section<'_>) -> &[Symbol<'a>] {
        let first_from = |address| self.symbols.partition_point(|s| s.address < address);
        let end = section.address.saturating_add(section.size);
        &self.symbols[first_from(section.address)..first_from(end)]
    }

    pub(crate) fn section(&self, index: SectionIndex) -> Option<&Section<'a>> {
        let found = self.sections.binary_search_by_key(&index.0, |s| s.index.0);
        found.ok().map(|position| &self.sections[position])
    }

    /// `None` for a symbol that is in no loaded section.
    pub(crate) fn address_of(
        &self,
        table: &SymbolTable<'a, Header>,
        index: SymbolIndex,
    ) -> Result<Option<u64>> {
        let symbol = table.symbol(index).map_err(damaged)?;
        let section = table.symbol_section(LE, symbol, index).map_err(damaged)?;
        let section = section.and_then(|index| self.section(index));
        Ok(section.map(|section| self.address_in(section, symbol.st_value(LE))))
    }

    /// Symbols and relocations give an address if linked, and else an offset in their section.
    pub(crate) fn address_in(&self, section: &Section<'_>, value: u64) -> u64 {
        match self.is_linked() {
            true => value,
            false => section.address.wrapping_add(value),
        }
    }

    /// Sections that share their bytes would make work grow faster than the file.
    fn refuse_overlaps(&self) -> Result<()> {
        let ranges = self.table.iter().filter_map(|s| s.file_range(LE));
        let total = ranges.fold(0, |total: u64, (_, size)| total.saturating_add(size));
        if total > self.file.len() as u64 {
            return Err(damaged("the sections are larger than the file"));
        }
        Ok(())
    }

    fn read_sections(&self, names: &mut Names) -> Result<Vec<Section<'a>>> {
        let mut sections = Vec::new();
        let mut free = 0;
        for (index, section) in self.table.enumerate() {
            let flags = section.sh_flags(LE);
            if !flags.contains(elf::SHF_ALLOC) {
                continue;
            }
            let address = match self.is_linked() {
                true => Some(section.sh_addr(LE)),
                false => u64::checked_next_multiple_of(free, section.sh_addralign(LE).max(PAGE)),
            };
            let size = section.sh_size(LE);
            let end = address.and_then(|address| address.checked_add(size));
            free = end.ok_or_else(|| damaged("a section lies beyond the address space"))?;
            sections.push(Section {
                name: names.read(self.table.section_name(LE, section))?,
                address: free - size,
                size,
                bytes: section.data(LE, self.file).map_err(damaged)?,
                executable: flags.contains(elf::SHF_EXECINSTR),
                writable: flags.contains(elf::SHF_WRITE),
                index,
            });
        }
        Ok(sections)
    }

    fn read_symbols(&self, names: &mut Names) -> Result<Vec<Symbol<'a>>> {
        let read = |kind| self.table.symbols(LE, self.file, kind).map_err(damaged);
        let mut table = read(elf::SHT_SYMTAB)?;
        if table.is_empty() {
            table = read(elf::SHT_DYNSYM)?;
        }
        let mut symbols = Vec::new();
        for (index, symbol) in table.enumerate().skip(1) {
            let kind = match symbol.st_type() {
                elf::STT_NOTYPE => SymbolKind::Label,
                elf::STT_FUNC => SymbolKind::Function,
                elf::STT_OBJECT => SymbolKind::Object,
                _ => continue,
            };
            let name = names.read(table.symbol_name(LE, symbol))?;
            if let Some(address) = self.address_of(&table, index)?.filter(|_| !name.is_empty()) {
                let size = symbol.st_size(LE);
                symbols.push(Symbol {
                    name,
                    address,
                    size,
                    kind,
                });
            }
        }
        symbols.sort_by_key(|symbol| symbol.address);
        Ok(symbols)
    }
}

/// Reads names, up to a total length. Sound names share their bytes only a few times over.
struct Names {
    allowance: usize,
}

impl Names {
    fn for_file(file: &[u8]) -> Self {
        let allowance = file.len().saturating_mul(16);
        Self { allowance }
    }

    fn read<'a>(&mut self, name: object::Result<&'a [u8]>) -> Result<Cow<'a, str>> {
        let name = name.map_err(damaged)?;
        let left = self.allowance.checked_sub(name.len());
        self.allowance = left.ok_or_else(|| damaged("the names are far longer than the file"))?;
        Ok(String::from_utf8_lossy(name))
    }
}
