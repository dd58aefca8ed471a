//! Lays an [`Object`] out as an ELF file.

use std::collections::HashSet;

use object::write::elf::{FileHeader, Rel, SectionHeader, SinglePhaseWriter, Sym, SymbolIndex};
use object::{Endianness, elf};

use super::{
    Base, Binding, Error, Group, Object, Place, Section, SectionFlags, SectionType, Symbol,
    SymbolKind, Visibility,
};
use crate::header;

/// The indices above this are reserved.
const MOST_HEADERS: usize = 0xff00 - 1;
/// The null section, two tables of strings, the symbols, and those whose addresses matter.
const OWN_HEADERS: usize = 5;
/// The linker honours larger alignments in memory. The file need not.
const FILE_ALIGNMENT_LIMIT: u64 = 256;
pub(crate) const SHN_AMDGPU_LDS: elf::SymbolSection = elf::SymbolSection(0xff00);
pub(crate) const SHT_LLVM_ADDRSIG: elf::SectionType = elf::SectionType(0x6fff_4c03);

pub(super) fn write(object: &Object) -> Result<Vec<u8>, Error> {
    check(object)?;
    if let Some(section) = object.sections.iter().find(|it| it.address.is_some()) {
        return Err(Error::new(format!(
            "the section {:?} has been linked already; write the object with `link`",
            section.name
        )));
    }
    let sections = object.sections.iter();
    let relocation_names: Vec<_> = sections.map(|s| format!(".rela{}", s.name)).collect();

    let mut bytes = Vec::new();
    let mut file = File {
        object,
        writer: SinglePhaseWriter::new_single_phase(Endianness::Little, true, &mut bytes),
        section_symbols: vec![None; object.sections.len()],
        symbols: vec![SymbolIndex(0); object.symbols.len()],
    };
    let start = file.write(&relocation_names).map_err(Error::new)?;
    bytes[..start.len()].copy_from_slice(&start);
    Ok(bytes)
}

/// Refuses an object that contradicts itself.
pub(super) fn check(object: &Object) -> Result<(), Error> {
    check_version(object)?;
    check_sections(object)?;
    check_symbols(object)
}

fn check_version(object: &Object) -> Result<(), Error> {
    let (target, version) = (object.target_id.target, object.version);
    if !header::VERSIONS.contains(&version) {
        return Err(Error::new(header::unsupported_version(version)));
    }
    if target.is_generic() && version < 6 {
        return Err(Error::new(format!("{target} needs code object version 6")));
    }
    Ok(())
}

fn check_sections(object: &Object) -> Result<(), Error> {
    let sections = &object.sections;
    let relocated = sections.iter().filter(|it| !it.relocations.is_empty());
    if OWN_HEADERS + object.groups.len() + sections.len() + relocated.count() > MOST_HEADERS {
        return Err(Error::new(format!(
            "an object holds at most {MOST_HEADERS} sections, groups and tables of relocations"
        )));
    }
    let is_missing = |base| match base {
        Base::Absolute => false,
        Base::Symbol(index) => index >= object.symbols.len(),
        Base::Section(index) => index >= sections.len(),
    };
    for section in sections {
        let is_blank = || section.relocations.is_empty() && section.bytes.iter().all(|&b| b == 0);
        let size = section.bytes.len() as u64;
        let mut bases = section.relocations.iter().map(|it| it.base);
        let fault = if section.name.contains('\0') {
            "has a zero byte in its name"
        } else if !section.alignment.is_power_of_two() {
            "has an alignment that is no power of two"
        } else if section.section_type == SectionType::NOBITS && !is_blank() {
            "can hold only zeros"
        } else if section.relocations.iter().any(|r| r.offset > size) {
            "has a relocation past its end"
        } else if bases.any(is_missing)
            || section.linked_to.is_some_and(|it| it >= sections.len())
            || section.group.is_some_and(|it| it >= object.groups.len())
        {
            "refers to something that the object lacks"
        } else {
            continue;
        };
        return Err(Error::new(format!(
            "the section {:?} {fault}",
            section.name
        )));
    }
    Ok(())
}

fn check_symbols(object: &Object) -> Result<(), Error> {
    let mut seen_outside = HashSet::new();
    for symbol in &object.symbols {
        let fault = match symbol.place {
            _ if symbol.name.contains('\0') => "has a zero byte in its name",
            _ if symbol.binding != Binding::Local && !seen_outside.insert(&symbol.name) => {
                "is defined twice"
            }
            Place::Section { index, .. } if index >= object.sections.len() => "is in no section",
            _ => continue,
        };
        return Err(Error::new(format!("the symbol {:?} {fault}", symbol.name)));
    }
    let signatures = object.groups.iter().map(|group| &group.signature);
    let mut named = signatures.chain(object.address_significant.iter().flatten());
    match named.find(|&&index| index >= object.symbols.len()) {
        Some(index) => Err(Error::new(format!("there is no symbol {index}"))),
        None => Ok(()),
    }
}

pub(super) fn file_header(object: &Object) -> FileHeader {
    FileHeader {
        os_abi: header::HSA,
        abi_version: object.version - header::FIRST_VERSION,
        e_type: elf::ET_REL,
        e_machine: elf::EM_AMDGPU,
        e_entry: 0,
        e_flags: header::flags(object.target_id),
    }
}

/// A symbol's entry, still without its name and its section.
pub(super) fn symbol_entry(symbol: &Symbol, binding: Binding) -> Sym {
    let binding = match binding {
        Binding::Local => elf::STB_LOCAL,
        Binding::Global => elf::STB_GLOBAL,
        Binding::Weak => elf::STB_WEAK,
    };
    let kind = match symbol.kind {
        SymbolKind::Label => elf::STT_NOTYPE,
        SymbolKind::Function => elf::STT_FUNC,
        SymbolKind::Object => elf::STT_OBJECT,
    };
    let visibility = match symbol.visibility {
        Visibility::Default => elf::STV_DEFAULT,
        Visibility::Internal => elf::STV_INTERNAL,
        Visibility::Hidden => elf::STV_HIDDEN,
        Visibility::Protected => elf::STV_PROTECTED,
    };
    let (st_shndx, st_value) = match symbol.place {
        Place::Undefined => (elf::SHN_UNDEF, 0),
        Place::Absolute(value) => (elf::SHN_ABS, value),
        Place::Common { alignment } => (elf::SHN_COMMON, alignment),
        Place::Lds { alignment } => (SHN_AMDGPU_LDS, alignment),
        Place::Section { offset, .. } => (elf::SHN_UNDEF, offset),
    };
    Sym {
        section: None,
        st_name: 0,
        st_info: elf::SymbolInfo::new(binding, kind),
        st_other: elf::SymbolOther(0).with_visibility(visibility),
        st_shndx,
        st_value,
        st_size: symbol.size,
    }
}

/// A file being written. Its section headers are the null one, the groups, the object's sections,
/// the strings, the symbols, the relocations, and the rest.
struct File<'a> {
    object: &'a Object,
    writer: SinglePhaseWriter<'a>,
    /// The symbol of each section that a relocation starts from.
    section_symbols: Vec<Option<SymbolIndex>>,
    symbols: Vec<SymbolIndex>,
}

impl<'a> File<'a> {
    /// Returns the file's header, which is known only at the end.
    fn write(&mut self, relocation_names: &'a [String]) -> object::write::Result<Vec<u8>> {
        let object = self.object;
        self.writer.write_file_header(&file_header(object))?;
        let sections = object.sections.iter();
        let sections: Vec<_> = sections.map(|it| self.write_section(it)).collect();
        let locals = self.write_symbols();

        let mut members = vec![Vec::new(); object.groups.len()];
        let mut tables = Vec::new();
        for (position, section) in object.sections.iter().enumerate() {
            let mut indices = vec![self.section_index(position)];
            if !section.relocations.is_empty() {
                tables.push(self.write_relocations(position, &relocation_names[position]));
                indices.push(self.symtab_index() + tables.len() as u32);
            }
            if let Some(group) = section.group {
                members[group].extend(indices);
            }
        }
        if let Some(symbols) = &object.address_significant {
            tables.push(self.write_address_significance(symbols));
        }
        let groups = object.groups.iter().zip(&members);
        let groups: Vec<_> = groups
            .map(|(group, members)| self.write_group(group, members))
            .collect();
        self.writer.write_strtab()?;
        self.writer.write_shstrtab()?;

        self.writer.write_null_section_header();
        for header in groups.iter().chain(&sections) {
            self.writer.write_section_header(header);
        }
        self.writer.write_strtab_section_header();
        self.writer.write_symtab_section_header(locals);
        for header in &tables {
            self.writer.write_section_header(header);
        }
        self.writer.write_shstrtab_section_header();
        let mut start = Vec::new();
        self.writer.write_file_header_to(&mut start)?;
        Ok(start)
    }

    fn section_index(&self, position: usize) -> u32 {
        (1 + self.object.groups.len() + position) as u32
    }

    fn symtab_index(&self) -> u32 {
        self.section_index(self.object.sections.len() + 1)
    }

    /// Writes a section's contents, and gives the start of its header.
    fn write_bytes(&mut self, name: &'a str, alignment: u64, bytes: &[u8]) -> SectionHeader {
        let name = self.writer.add_section_name(name.as_bytes());
        let sh_offset = self.writer.write_align(alignment.min(FILE_ALIGNMENT_LIMIT));
        self.writer.write(bytes);
        SectionHeader {
            sh_name: self.writer.section_name_offset(Some(name)),
            sh_offset,
            sh_size: bytes.len() as u64,
            sh_addralign: alignment,
            ..SectionHeader::default()
        }
    }

    fn write_section(&mut self, section: &'a Section) -> SectionHeader {
        let bytes = match section.section_type {
            SectionType::NOBITS => &[],
            _ => &section.bytes[..],
        };
        let mut flags = section.flags;
        if section.group.is_some() {
            flags |= SectionFlags::GROUP;
        }
        SectionHeader {
            sh_type: elf::SectionType(section.section_type.0),
            sh_flags: elf::SectionFlags(flags.0),
            sh_size: section.bytes.len() as u64,
            sh_link: section.linked_to.map_or(0, |it| self.section_index(it)),
            sh_entsize: section.entry_size,
            ..self.write_bytes(&section.name, section.alignment, bytes)
        }
    }

    /// Returns how many are local, which come first.
    fn write_symbols(&mut self) -> u32 {
        let object = self.object;
        self.writer.write_null_symbol();
        let mut last_local = SymbolIndex(0);
        for relocation in object.sections.iter().flat_map(|it| &it.relocations) {
            if let Base::Section(position) = relocation.base
                && self.section_symbols[position].is_none()
            {
                last_local = self.writer.write_symbol(&Sym {
                    section: Some(self.section_index(position)),
                    st_name: 0,
                    st_info: elf::SymbolInfo::new(elf::STB_LOCAL, elf::STT_SECTION),
                    st_other: elf::SymbolOther(0),
                    st_shndx: elf::SHN_UNDEF,
                    st_value: 0,
                    st_size: 0,
                });
                self.section_symbols[position] = Some(last_local);
            }
        }
        let is_local = |&position: &usize| object.symbols[position].binding == Binding::Local;
        let (locals, others): (Vec<_>, Vec<_>) = (0..object.symbols.len()).partition(is_local);
        for &position in locals.iter().chain(&others) {
            self.symbols[position] = self.write_symbol(&object.symbols[position]);
        }
        last_local.0 + 1 + locals.len() as u32
    }

    fn write_symbol(&mut self, symbol: &'a Symbol) -> SymbolIndex {
        let section = match symbol.place {
            Place::Section { index, .. } => Some(self.section_index(index)),
            _ => None,
        };
        let name = self.writer.add_string(symbol.name.as_bytes());
        let st_name = self.writer.string_offset(Some(name));
        self.writer.write_symbol(&Sym {
            section,
            st_name,
            ..symbol_entry(symbol, symbol.binding)
        })
    }

    fn write_relocations(&mut self, position: usize, name: &'a str) -> SectionHeader {
        let section = &self.object.sections[position];
        let header = self.write_bytes(name, 8, &[]);
        for relocation in &section.relocations {
            let symbol = match relocation.base {
                Base::Absolute => None,
                Base::Symbol(position) => Some(self.symbols[position]),
                Base::Section(position) => self.section_symbols[position],
            };
            let entry = Rel {
                r_offset: relocation.offset,
                r_sym: symbol.map_or(0, |it| it.0),
                r_type: elf::RelocationType(relocation.kind as u32),
                r_addend: relocation.addend,
            };
            self.writer.write_relocation(true, &entry);
        }
        SectionHeader {
            sh_type: elf::SHT_RELA,
            sh_flags: match section.group {
                Some(_) => elf::SHF_GROUP,
                None => elf::SHF_INFO_LINK,
            },
            sh_size: self.writer.offset() - header.sh_offset,
            sh_link: self.symtab_index(),
            sh_info: self.section_index(position),
            sh_entsize: size_of::<elf::Rela64<Endianness>>() as u64,
            ..header
        }
    }

    fn write_address_significance(&mut self, symbols: &[usize]) -> SectionHeader {
        let mut bytes = Vec::new();
        for &position in symbols {
            let index = self.symbols[position].0;
            leb128::write::unsigned(&mut bytes, index.into()).expect("a vector takes any bytes");
        }
        SectionHeader {
            sh_type: SHT_LLVM_ADDRSIG,
            sh_flags: elf::SHF_EXCLUDE,
            sh_link: self.symtab_index(),
            ..self.write_bytes(".llvm_addrsig", 1, &bytes)
        }
    }

    fn write_group(&mut self, group: &Group, members: &[u32]) -> SectionHeader {
        let flags = if group.is_comdat {
            elf::GRP_COMDAT.0
        } else {
            0
        };
        let words = [flags].into_iter().chain(members.iter().copied());
        let bytes: Vec<_> = words.flat_map(u32::to_le_bytes).collect();
        SectionHeader {
            sh_type: elf::SHT_GROUP,
            sh_link: self.symtab_index(),
            sh_info: self.symbols[group.signature].0,
            sh_entsize: 4,
            ..self.write_bytes(".group", 4, &bytes)
        }
    }
}
