//! The sections and symbols of a code object.

use std::borrow::Cow;

use object::read::elf::{FileHeader, ProgramHeader, SectionHeader, SectionTable, Sym};
use object::{LittleEndian as LE, SectionIndex, SymbolIndex, elf};
use wavetrap_isa::Target;

use crate::TargetId;
use crate::error::{Result, damaged};
use crate::header::{self, Header};
use crate::tables::{self, SymbolTable};
use crate::v2;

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
    /// The positions in `sections` of those that take memory, by address.
    by_address: Vec<usize>,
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
    /// Whether it is a kernel of code object v2, whose descriptor comes before its code.
    pub(crate) is_v2_kernel: bool,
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
    /// Reads an object of code object version 2 to 6, or one that is for no runtime.
    ///
    /// # Errors
    /// If the file is no AMD GPU code object, is for an unknown processor or a later version, or
    /// has damaged or overlapping tables.
    pub fn parse(file: &'a [u8]) -> Result<Self> {
        let header = header::parse(file)?;
        let mut object = Self {
            file,
            header,
            target_id: header::target_id(file)?,
            version: header::version(header)?,
            table: header.sections(LE, file).map_err(damaged)?,
            sections: Vec::new(),
            by_address: Vec::new(),
            symbols: Vec::new(),
        };
        object.refuse_overlaps()?;
        let mut names = Names::for_file(file);
        object.sections = match object.table.is_empty() {
            true => object.read_segments()?,
            false => object.read_sections(&mut names)?,
        };
        let sections = &object.sections;
        object.by_address = Vec::from_iter((0..sections.len()).filter(|&it| sections[it].size > 0));
        object.by_address.sort_by_key(|&it| sections[it].address);
        object.symbols = object.read_symbols(&mut names)?;
        Ok(object)
    }

    /// The object as `device` runs it: generic code becomes that processor's, and the device decides
    /// the settings that it names. An object that is not for that processor stays as it is.
    #[must_use]
    pub fn on(mut self, device: TargetId) -> Self {
        if self.target().runs_on(device.target) {
            self.target_id = device.narrowed_by(self.target_id);
        }
        self
    }

    /// The whole file.
    pub fn bytes(&self) -> &'a [u8] {
        self.file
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

    /// The sections that are loaded, in the file's order. Without a section table, its segments.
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

    /// The section that starts last at or before `address`.
    pub fn section_at(&self, address: u64) -> Option<&Section<'a>> {
        let section = |position: &usize| &self.sections[*position];
        let after = (self.by_address).partition_point(|it| section(it).address <= address);
        self.by_address[..after].last().map(section)
    }

    /// The bytes from `address` to the end of its section.
    pub(crate) fn bytes_from(&self, address: u64) -> Option<&'a [u8]> {
        let section = self.section_at(address)?;
        section
            .bytes
            .get(usize::try_from(address - section.address).ok()?..)
    }

    /// `None` for a symbol that is in no loaded section.
    pub(crate) fn address_of(
        &self,
        table: &SymbolTable<'a>,
        index: SymbolIndex,
    ) -> Result<Option<u64>> {
        let value = table.symbol(index)?.st_value(LE);
        let Some(section) = table.section_of(index)? else {
            return Ok(None);
        };
        Ok(match self.table.is_empty() {
            true => Some(value),
            false => self.section(section).map(|it| self.address_in(it, value)),
        })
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
        tables::refuse_overlaps(self.file, ranges)
    }

    fn read_segments(&self) -> Result<Vec<Section<'a>>> {
        let segments = tables::segments(self.file, elf::PT_LOAD)?;
        let sections = segments.iter().enumerate().map(|(index, segment)| {
            let (address, size) = (segment.p_vaddr(LE), segment.p_memsz(LE));
            let bytes = segment.data(LE, self.file).ok();
            let bytes =
                bytes.filter(|it| it.len() as u64 <= size && address.checked_add(size).is_some());
            Ok(Section {
                name: format!("segment {index}").into(),
                address,
                size,
                bytes: bytes.ok_or_else(|| damaged("a segment has a wrong size"))?,
                executable: segment.p_flags(LE).contains(elf::PF_X),
                writable: segment.p_flags(LE).contains(elf::PF_W),
                index: SectionIndex(index),
            })
        });
        sections.collect()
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
        let mut table = self.symbol_table(elf::SHT_SYMTAB)?;
        if table.iter().next().is_none() {
            table = self.symbol_table(elf::SHT_DYNSYM)?;
        }
        let mut symbols = Vec::new();
        for (index, symbol) in table.iter() {
            let kind = match symbol.st_type() {
                elf::STT_NOTYPE => SymbolKind::Label,
                elf::STT_FUNC | v2::KERNEL_SYMBOL => SymbolKind::Function,
                elf::STT_OBJECT => SymbolKind::Object,
                _ => continue,
            };
            let name = names.read(table.name(symbol))?;
            if let Some(address) = self.address_of(&table, index)?.filter(|_| !name.is_empty()) {
                let size = symbol.st_size(LE);
                symbols.push(Symbol {
                    name,
                    address,
                    size,
                    kind,
                    is_v2_kernel: symbol.st_type() == v2::KERNEL_SYMBOL,
                });
            }
        }
        symbols.sort_by_key(|symbol| symbol.address);
        Ok(symbols)
    }
}

/// Reads names, up to a total length. Sound names share their bytes only a few times over.
pub(crate) struct Names {
    allowance: usize,
}

impl Names {
    pub(crate) fn for_file(file: &[u8]) -> Self {
        let allowance = file.len().saturating_mul(16);
        Self { allowance }
    }

    pub(crate) fn read<'a>(&mut self, name: object::Result<&'a [u8]>) -> Result<Cow<'a, str>> {
        let name = name.map_err(damaged)?;
        let left = self.allowance.checked_sub(name.len());
        self.allowance = left.ok_or_else(|| damaged("the names are far longer than the file"))?;
        Ok(String::from_utf8_lossy(name))
    }
}
