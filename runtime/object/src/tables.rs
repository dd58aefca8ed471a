//! Finds symbols, relocations and notes: through the section table, or else as a loader does.

use object::elf::{self, Dyn64, DynamicTag, NoteType, ProgramHeader64, Rela64, Sym64};
use object::read::StringTable;
use object::read::elf::{
    Dyn, FileHeader, GnuHashTable, HashTable, ProgramHeader, SectionHeader, Sym,
};
use object::{LittleEndian as LE, Pod, SectionIndex, SymbolIndex};

use crate::CodeObject;
use crate::error::{Result, damaged};
use crate::header::{self, Header};

/// Parts that share their bytes would make work grow faster than the file.
pub(crate) fn refuse_overlaps(file: &[u8], ranges: impl Iterator<Item = (u64, u64)>) -> Result<()> {
    let total = ranges.fold(0, |total: u64, (_, size)| total.saturating_add(size));
    if total > file.len() as u64 {
        return Err(damaged("the sections or segments are larger than the file"));
    }
    Ok(())
}

/// The segments of one type.
pub(crate) fn segments(file: &[u8], kind: elf::ProgramType) -> Result<Vec<&ProgramHeader64<LE>>> {
    let all = header::parse(file)?.program_headers(LE, file);
    let all = all.map_err(damaged)?.iter();
    let segments: Vec<_> = all.filter(|it| it.p_type(LE) == kind).collect();
    refuse_overlaps(file, segments.iter().map(|it| it.file_range(LE)))?;
    Ok(segments)
}

/// A record in a section of notes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note<'a> {
    /// Who has defined its type, such as `AMDGPU`.
    pub owner: &'a [u8],
    /// Its type among that owner's.
    pub kind: u32,
    /// What it holds.
    pub contents: &'a [u8],
}

/// The contents of the notes of one owner and type.
pub(crate) fn notes<'a>(file: &'a [u8], owner: &[u8], kind: NoteType) -> Result<Vec<&'a [u8]>> {
    let all = all_notes(file)?.into_iter();
    let wanted = all.filter(|it| it.owner == owner && it.kind == kind.0);
    Ok(wanted.map(|it| it.contents).collect())
}

fn all_notes(file: &[u8]) -> Result<Vec<Note<'_>>> {
    let sections = header::parse(file)?.section_headers(LE, file);
    let sections = sections.map_err(damaged)?;
    refuse_overlaps(file, sections.iter().filter_map(|it| it.file_range(LE)))?;
    let mut lists: Vec<_> = sections.iter().map(|it| it.notes(LE, file)).collect();
    if sections.is_empty() {
        let segments = segments(file, elf::PT_NOTE)?;
        lists.extend(segments.iter().map(|it| it.notes(LE, file)));
    }
    let mut found = Vec::new();
    for list in lists {
        for note in list.map_err(damaged)?.into_iter().flatten() {
            let note = note.map_err(damaged)?;
            found.push(Note {
                owner: note.name(),
                kind: note.n_type(LE).0,
                contents: note.desc(),
            });
        }
    }
    Ok(found)
}

/// Symbols with their names.
#[derive(Default)]
pub(crate) struct SymbolTable<'a> {
    symbols: &'a [Sym64<LE>],
    strings: StringTable<'a>,
    /// The section that they are in, which knows the numbers of sections that do not fit a symbol.
    section: object::read::elf::SymbolTable<'a, Header>,
}

impl<'a> SymbolTable<'a> {
    /// The symbols, without the null one.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (SymbolIndex, &'a Sym64<LE>)> + use<'a> {
        (0..).map(SymbolIndex).zip(self.symbols).skip(1)
    }

    pub(crate) fn symbol(&self, index: SymbolIndex) -> Result<&'a Sym64<LE>> {
        let symbol = self.symbols.get(index.0);
        symbol.ok_or_else(|| damaged("a relocation names no symbol"))
    }

    pub(crate) fn name(&self, symbol: &Sym64<LE>) -> object::Result<&'a [u8]> {
        symbol.name(LE, self.strings)
    }

    pub(crate) fn section_of(&self, index: SymbolIndex) -> Result<Option<SectionIndex>> {
        let section = self.section.symbol_section(LE, self.symbol(index)?, index);
        section.map_err(damaged)
    }
}

impl<'a> CodeObject<'a> {
    /// Its notes as they are in the file. Those of metadata hold MessagePack.
    ///
    /// # Errors
    ///
    /// If a note is damaged.
    pub fn notes(&self) -> Result<Vec<Note<'a>>> {
        all_notes(self.file)
    }

    /// The table of one type, which is empty if there is none.
    pub(crate) fn symbol_table(&self, kind: elf::SectionType) -> Result<SymbolTable<'a>> {
        if self.table.is_empty() && kind == elf::SHT_DYNSYM {
            return Dynamic::read(self)?.symbols();
        }
        let section = self.table.symbols(LE, self.file, kind).map_err(damaged)?;
        Ok(SymbolTable {
            symbols: section.symbols(),
            strings: section.strings(),
            section,
        })
    }
}

/// The dynamic segment, through which a loader finds the other tables.
pub(crate) struct Dynamic<'o, 'a> {
    object: &'o CodeObject<'a>,
    entries: &'a [Dyn64<LE>],
}

impl<'o, 'a> Dynamic<'o, 'a> {
    pub(crate) fn read(object: &'o CodeObject<'a>) -> Result<Self> {
        let entries = match segments(object.file, elf::PT_DYNAMIC)?.first() {
            Some(segment) => segment.dynamic(LE, object.file).map_err(damaged)?,
            None => None,
        };
        let entries = entries.unwrap_or(&[]);
        Ok(Self { object, entries })
    }

    fn value(&self, tag: DynamicTag) -> Option<u64> {
        let entries = self.entries.iter();
        let mut entries = entries.take_while(|it| it.d_tag(LE) != elf::DT_NULL);
        Some(entries.find(|it| it.d_tag(LE) == tag)?.d_val(LE))
    }

    /// The bytes from the address that `tag` gives to the end of its segment.
    fn bytes_at(&self, tag: DynamicTag) -> Result<Option<&'a [u8]>> {
        let bytes = self.value(tag).map(|at| self.object.bytes_from(at));
        let bytes = bytes.map(|it| it.ok_or_else(|| damaged("a table is in no segment")));
        bytes.transpose()
    }

    fn table<T: Pod>(&self, tag: DynamicTag, size: Option<u64>) -> Result<&'a [T]> {
        let Some(bytes) = self.bytes_at(tag)? else {
            return Ok(&[]);
        };
        let bytes = size.and_then(|size| bytes.get(..usize::try_from(size).ok()?));
        let table = bytes.and_then(|bytes| object::slice_from_all_bytes(bytes).ok());
        table.ok_or_else(|| damaged("a dynamic table has a wrong size"))
    }

    /// Only a hash table says how many symbols there are.
    fn symbol_count(&self) -> Result<Option<u32>> {
        if let Some(bytes) = self.bytes_at(elf::DT_HASH)? {
            let table = HashTable::<Header>::parse(LE, bytes).map_err(damaged)?;
            return Ok(Some(table.symbol_table_length()));
        }
        let Some(bytes) = self.bytes_at(elf::DT_GNU_HASH)? else {
            return Ok(None);
        };
        let table = GnuHashTable::<Header>::parse(LE, bytes).map_err(damaged)?;
        Ok(Some(
            table.symbol_table_length(LE).unwrap_or(table.symbol_base()),
        ))
    }

    fn symbols(&self) -> Result<SymbolTable<'a>> {
        let size = |count| u64::from(count) * size_of::<Sym64<LE>>() as u64;
        Ok(SymbolTable {
            symbols: self.table(elf::DT_SYMTAB, self.symbol_count()?.map(size))?,
            strings: StringTable::new(self.table(elf::DT_STRTAB, self.value(elf::DT_STRSZ))?),
            ..SymbolTable::default()
        })
    }

    pub(crate) fn relocations(&self) -> Result<&'a [Rela64<LE>]> {
        self.table(elf::DT_RELA, self.value(elf::DT_RELASZ))
    }

    /// Whether there are relocations besides those with an addend.
    pub(crate) fn has_short_relocations(&self) -> bool {
        let tags = [elf::DT_REL, elf::DT_RELR, elf::DT_JMPREL];
        tags.into_iter().any(|tag| self.value(tag).is_some())
    }
}
