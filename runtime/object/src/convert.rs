//! Turns a code object that was read into one that can be changed and written.

use std::collections::HashMap;

use object::elf::{self, Rela64, SectionHeader64};
use object::read::elf::{Rela, SectionHeader, Sym};
use object::{LittleEndian as LE, SectionIndex, SymbolIndex};

use crate::code_object::Names;
use crate::error::{Error, Result, damaged, within_limit};
use crate::image::{SIZE_LIMIT, needs_linking};
use crate::tables::SymbolTable;
use crate::write::{
    Base, Binding, Group, Object, Place, Relocation, RelocationKind, SHN_AMDGPU_LDS,
    SHT_LLVM_ADDRSIG, Section, SectionFlags, SectionType, Symbol, SymbolKind, Visibility,
};
use crate::{CodeObject, header};

impl CodeObject<'_> {
    /// All its sections, symbols and relocations, to change and to write again.
    ///
    /// The code of a linked object holds the distances between its sections, so those keep their
    /// [addresses](Section::address), and only [`Object::link`] can write them.
    ///
    /// # Errors
    ///
    /// If it is damaged, is not of code object version 4 to 6, has no section table, or has
    /// symbols or relocations of a kind that [`Object`] lacks.
    pub fn to_object(&self) -> Result<Object> {
        let Some(version) = self.version().filter(|_| !self.table.is_empty()) else {
            return Err(Error::Unsupported(
                "only an object for the HSA runtime that has its section table can be changed"
                    .into(),
            ));
        };
        if !header::VERSIONS.contains(&version) {
            return Err(Error::Unsupported(header::unsupported_version(version)));
        }
        let mut converter = Converter {
            source: self,
            object: Object {
                version,
                ..Object::new(header::target_id(self.file)?)
            },
            names: Names::for_file(self.file),
            positions: HashMap::new(),
            bases: HashMap::new(),
        };
        converter.read_sections()?;
        converter.read_symbols()?;
        for (_, header) in self.table.enumerate() {
            converter.read_references(header)?;
        }
        Ok(converter.object)
    }
}

struct Converter<'o, 'a> {
    source: &'o CodeObject<'a>,
    object: Object,
    names: Names,
    /// The position of each section that is kept.
    positions: HashMap<SectionIndex, usize>,
    /// What each symbol stands for, in the table that relocations use.
    bases: HashMap<SymbolIndex, Base>,
}

/// Whether a section only describes others, so that it is made anew when an object is written.
fn is_table(kind: elf::SectionType) -> bool {
    matches!(
        kind,
        elf::SHT_NULL
            | elf::SHT_SYMTAB
            | elf::SHT_SYMTAB_SHNDX
            | elf::SHT_DYNSYM
            | elf::SHT_STRTAB
            | elf::SHT_HASH
            | elf::SHT_GNU_HASH
            | elf::SHT_DYNAMIC
            | elf::SHT_RELA
            | elf::SHT_GROUP
            | SHT_LLVM_ADDRSIG
    )
}

impl<'a> Converter<'_, 'a> {
    fn read_sections(&mut self) -> Result<()> {
        let CodeObject { table, file, .. } = self.source;
        let mut total = 0u64;
        for (index, header) in table.enumerate() {
            let kind = header.sh_type(LE);
            match kind {
                elf::SHT_REL | elf::SHT_RELR | elf::SHT_CREL => {
                    return Err(needs_linking("relocations that are not in RELA form"));
                }
                elf::SHT_GNU_VERSYM => return Err(needs_linking("versions of symbols")),
                _ if is_table(kind) => continue,
                _ => total = total.saturating_add(header.sh_size(LE)),
            }
            within_limit("the code object", total, SIZE_LIMIT)?;
            let loaded = self.source.section(index);
            let section = Section {
                section_type: SectionType(kind.0),
                flags: SectionFlags(header.sh_flags(LE).0),
                entry_size: header.sh_entsize(LE),
                alignment: header.sh_addralign(LE).max(1),
                address: loaded
                    .map(|it| it.address)
                    .filter(|_| self.source.is_linked()),
                bytes: match kind {
                    elf::SHT_NOBITS => vec![0; header.sh_size(LE) as usize],
                    _ => header.data(LE, *file).map_err(damaged)?.to_vec(),
                },
                ..Section::new(&self.names.read(table.section_name(LE, header))?)
            };
            self.positions.insert(index, self.object.sections.len());
            self.object.sections.push(section);
        }
        for (index, &position) in &self.positions {
            let header = table.section(*index).map_err(damaged)?;
            self.object.sections[position].linked_to = self.position(header.link(LE));
        }
        Ok(())
    }

    fn position(&self, section: SectionIndex) -> Option<usize> {
        self.positions.get(&section).copied()
    }

    /// A linked object's relocations use its dynamic symbols, which the full table repeats.
    fn read_symbols(&mut self) -> Result<()> {
        let is_linked = self.source.is_linked();
        let table = self.source.symbol_table(elf::SHT_SYMTAB)?;
        for (index, entry) in table.iter() {
            let base = match entry.st_type() {
                elf::STT_SECTION => {
                    let section = table.section_of(index)?.and_then(|it| self.position(it));
                    section.map(Base::Section)
                }
                _ => self.symbol(&table, index)?.map(|it| self.add_symbol(it)),
            };
            if !is_linked {
                self.bases.extend(base.map(|it| (index, it)));
            }
        }
        if !is_linked {
            return Ok(());
        }
        let symbols = self.object.symbols.iter().enumerate();
        let shared = symbols.filter(|(_, it)| it.binding != Binding::Local);
        let known: HashMap<_, _> = shared.map(|(at, it)| (it.name.clone(), at)).collect();
        let table = self.source.symbol_table(elf::SHT_DYNSYM)?;
        for (index, _) in table.iter() {
            if let Some(symbol) = self.symbol(&table, index)? {
                let base = known.get(&symbol.name).map(|&it| Base::Symbol(it));
                let base = base.unwrap_or_else(|| self.add_symbol(symbol));
                self.bases.insert(index, base);
            }
        }
        Ok(())
    }

    fn add_symbol(&mut self, symbol: Symbol) -> Base {
        self.object.symbols.push(symbol);
        Base::Symbol(self.object.symbols.len() - 1)
    }

    /// There is none for the name of a source file, or of a place in a table.
    fn symbol(&mut self, table: &SymbolTable<'a>, index: SymbolIndex) -> Result<Option<Symbol>> {
        let entry = table.symbol(index)?;
        let name = self.names.read(table.name(entry))?.into_owned();
        let unsupported = || Error::Unsupported(format!("the symbol {name:?} is of a rare kind"));
        let value = entry.st_value(LE);
        let place = match entry.st_shndx(LE) {
            elf::SHN_UNDEF => Place::Undefined,
            elf::SHN_ABS => Place::Absolute(value),
            elf::SHN_COMMON => Place::Common { alignment: value },
            SHN_AMDGPU_LDS => Place::Lds { alignment: value },
            _ => {
                let section = table.section_of(index)?.ok_or_else(unsupported)?;
                let Some(index) = self.position(section) else {
                    return Ok(None);
                };
                let start = self.object.sections[index].address.unwrap_or(0);
                let offset = value.wrapping_sub(start);
                Place::Section { index, offset }
            }
        };
        let kind = match entry.st_type() {
            elf::STT_NOTYPE => SymbolKind::Label,
            elf::STT_FUNC => SymbolKind::Function,
            elf::STT_OBJECT => SymbolKind::Object,
            elf::STT_FILE | elf::STT_SECTION => return Ok(None),
            _ => return Err(unsupported()),
        };
        let binding = match entry.st_bind() {
            elf::STB_LOCAL => Binding::Local,
            elf::STB_GLOBAL => Binding::Global,
            elf::STB_WEAK => Binding::Weak,
            _ => return Err(unsupported()),
        };
        let visibility = match entry.st_visibility() {
            elf::STV_INTERNAL => Visibility::Internal,
            elf::STV_HIDDEN => Visibility::Hidden,
            elf::STV_PROTECTED => Visibility::Protected,
            _ => Visibility::Default,
        };
        Ok(Some(Symbol {
            name,
            place,
            size: entry.st_size(LE),
            kind,
            binding,
            visibility,
        }))
    }

    /// Reads a table that refers to sections and symbols.
    fn read_references(&mut self, header: &SectionHeader64<LE>) -> Result<()> {
        let file = self.source.file;
        let is_linked = self.source.is_linked();
        let is_dynamic = header.sh_flags(LE).contains(elf::SHF_ALLOC);
        // What a linker has applied already is only a record.
        if let Some((entries, _)) = header.rela(LE, file).map_err(damaged)?
            && is_dynamic == is_linked
        {
            for entry in entries {
                self.read_relocation(header.info_link(LE), entry)?;
            }
        }
        if is_linked {
            return Ok(());
        }
        if let Some((flags, members)) = header.group(LE, file).map_err(damaged)? {
            let group = Group {
                signature: self.symbol_position(header.sh_info(LE).into())?,
                is_comdat: flags.contains(elf::GRP_COMDAT),
            };
            for member in members {
                if let Some(position) = self.position(SectionIndex(member.get(LE) as usize)) {
                    self.object.sections[position].group = Some(self.object.groups.len());
                }
            }
            self.object.groups.push(group);
        }
        if header.sh_type(LE) == SHT_LLVM_ADDRSIG {
            let (mut bytes, mut symbols) = (header.data(LE, file).map_err(damaged)?, Vec::new());
            while !bytes.is_empty() {
                let index = leb128::read::unsigned(&mut bytes).map_err(damaged)?;
                symbols.extend(self.symbol_position(index).ok());
            }
            self.object.address_significant = Some(symbols);
        }
        Ok(())
    }

    fn symbol_position(&self, index: u64) -> Result<usize> {
        match self.bases.get(&SymbolIndex(index as usize)) {
            Some(&Base::Symbol(position)) => Ok(position),
            _ => Err(damaged("a table names no symbol")),
        }
    }

    fn read_relocation(&mut self, patched: SectionIndex, entry: &Rela64<LE>) -> Result<()> {
        let number = entry.r_type(LE, false).0;
        let unknown = || needs_linking(&format!("a relocation of type {number}"));
        let mut kind = RelocationKind::from_number(number).ok_or_else(unknown)?;
        let place = match self.source.is_linked() {
            true if kind == RelocationKind::None => return Ok(()),
            true => self.locate(entry.r_offset(LE)),
            false => self.position(patched).zip(Some(entry.r_offset(LE))),
        };
        let (section, offset) = place.ok_or_else(|| damaged("a relocation is in no section"))?;
        let mut addend = entry.r_addend(LE);
        let base = match entry.symbol(LE, false) {
            _ if kind == RelocationKind::Relative64 => {
                // Sections keep their distances, so any serves for an address that is in none.
                let position = self
                    .locate(addend.cast_unsigned())
                    .map_or(section, |it| it.0);
                let start = self.object.sections[position].address.unwrap_or(0);
                addend = addend.wrapping_sub_unsigned(start);
                kind = RelocationKind::Abs64;
                Base::Section(position)
            }
            Some(index) => {
                *(self.bases.get(&index)).ok_or_else(|| damaged("a relocation names no symbol"))?
            }
            None => Base::Absolute,
        };
        self.object.sections[section].relocations.push(Relocation {
            offset,
            kind,
            base,
            addend,
        });
        Ok(())
    }

    /// The section that holds an address or ends there, and the offset in it.
    fn locate(&self, address: u64) -> Option<(usize, u64)> {
        let section = self.source.section_at(address)?;
        let offset = Some(address - section.address).filter(|&it| it <= section.size);
        self.position(section.index).zip(offset)
    }
}
