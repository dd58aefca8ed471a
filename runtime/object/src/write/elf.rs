//! Lays an [`Object`] out as an ELF file.

use std::collections::{HashMap, HashSet};

use object::write::elf::{
    FileHeader, Rel, SectionHeader, SectionIndex, SinglePhaseWriter, Sym, SymbolIndex,
};
use object::{Endianness, elf};

use super::{Binding, Error, Object, Place, Section, SectionKind, Symbol, SymbolKind, Visibility};
use crate::header;

const SECTION_LIMIT: usize = 30_000;
/// The linker honours larger alignments in memory. The file need not.
const FILE_ALIGNMENT_LIMIT: u64 = 256;

pub(super) fn write(object: &Object) -> Result<Vec<u8>, Error> {
    check_version(object)?;
    check_sections(&object.sections)?;
    let symbols = symbol_table(object)?;
    let note = object.metadata.as_deref().map(super::note::record);
    let note = note.transpose()?;
    let sections = object.sections.iter();
    let relocation_names: Vec<_> = sections.map(|s| format!(".rela{}", s.name)).collect();

    let mut file = Vec::new();
    let mut writer = SinglePhaseWriter::new_single_phase(Endianness::Little, true, &mut file);
    let file_header = file_header(object);
    writer.write_file_header(&file_header).map_err(Error::new)?;
    let sections = object.sections.iter();
    let mut headers: Vec<_> = sections.map(|s| write_section(&mut writer, s)).collect();
    headers.extend(note.map(|note| write_note(&mut writer, &note)));
    let indices = write_symbols(&mut writer, &symbols);
    let mut relocation_tables = Vec::new();
    for (index, section) in object.sections.iter().enumerate() {
        if !section.relocations.is_empty() {
            let name = writer.add_section_name(relocation_names[index].as_bytes());
            let offset = write_relocations(&mut writer, section, &indices);
            relocation_tables.push((name, index, offset, section.relocations.len()));
        }
    }
    writer.write_strtab().map_err(Error::new)?;
    writer.write_shstrtab().map_err(Error::new)?;

    writer.write_null_section_header();
    for header in &headers {
        writer.write_section_header(header);
    }
    writer.write_strtab_section_header();
    let locals = symbols.partition_point(|symbol| symbol.binding == Binding::Local);
    writer.write_symtab_section_header(1 + locals as u32);
    // The string table's header lies between the sections' and the symbols'.
    let symtab = section_index(headers.len() + 1);
    for (name, index, offset, count) in relocation_tables {
        let section = section_index(index);
        writer.write_relocation_section_header(name, section, symtab, offset, count, true);
    }
    writer.write_shstrtab_section_header();

    // Only now is it known where the section headers lie.
    let mut start = Vec::new();
    writer
        .write_file_header_to(&mut start)
        .map_err(Error::new)?;
    file[..start.len()].copy_from_slice(&start);
    Ok(file)
}

fn check_version(object: &Object) -> Result<(), Error> {
    let (target, version) = (object.target_id.target, object.version);
    if !header::VERSIONS.contains(&version) {
        return Err(Error::new(header::unsupported_version(version)));
    }
    if header::is_generic(target) && version < 6 {
        return Err(Error::new(format!("{target} needs code object version 6")));
    }
    Ok(())
}

fn check_sections(sections: &[Section]) -> Result<(), Error> {
    if sections.len() > SECTION_LIMIT {
        let message = format!("an object holds at most {SECTION_LIMIT} sections");
        return Err(Error::new(message));
    }
    for section in sections {
        let is_blank = || section.relocations.is_empty() && section.bytes.iter().all(|&b| b == 0);
        let size = section.bytes.len() as u64;
        let fault = if section.name.contains('\0') {
            "has a zero byte in its name"
        } else if !section.alignment.is_power_of_two() {
            "has an alignment that is no power of two"
        } else if section.kind == SectionKind::Zeroed && !is_blank() {
            "can hold only zeros"
        } else if section.relocations.iter().any(|r| r.offset >= size) {
            "has a relocation past its end"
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

/// The object's symbols and those that only relocations name, local ones first.
fn symbol_table(object: &Object) -> Result<Vec<Symbol>, Error> {
    let mut names = HashSet::new();
    let mut table = object.symbols.clone();
    if let Some(twin) = object.symbols.iter().find(|s| !names.insert(&s.name)) {
        let message = format!("the symbol {:?} is defined twice", twin.name);
        return Err(Error::new(message));
    }
    let relocations = object.sections.iter().flat_map(|s| &s.relocations);
    let undefined = relocations.filter(|relocation| names.insert(&relocation.symbol));
    table.extend(undefined.map(|relocation| Symbol {
        name: relocation.symbol.clone(),
        place: Place::Undefined,
        size: 0,
        kind: SymbolKind::Label,
        binding: Binding::Global,
        visibility: Visibility::Default,
    }));
    for symbol in &table {
        let fault = match symbol.place {
            _ if symbol.name.contains('\0') => "has a zero byte in its name",
            Place::Section { index, .. } if index >= object.sections.len() => "is in no section",
            _ => continue,
        };
        return Err(Error::new(format!("the symbol {:?} {fault}", symbol.name)));
    }
    table.sort_by_key(|symbol| symbol.binding != Binding::Local);
    Ok(table)
}

fn file_header(object: &Object) -> FileHeader {
    FileHeader {
        os_abi: header::HSA,
        abi_version: object.version - header::FIRST_VERSION,
        e_type: elf::ET_REL,
        e_machine: elf::EM_AMDGPU,
        e_entry: 0,
        e_flags: header::flags(object.target_id),
    }
}

/// The object's sections come right after the null section.
fn section_index(position: usize) -> SectionIndex {
    SectionIndex(1 + position as u32)
}

fn write_section<'a>(writer: &mut SinglePhaseWriter<'a>, section: &'a Section) -> SectionHeader {
    let (sh_type, sh_flags) = match section.kind {
        SectionKind::Code => (elf::SHT_PROGBITS, elf::SHF_ALLOC | elf::SHF_EXECINSTR),
        SectionKind::ReadOnly => (elf::SHT_PROGBITS, elf::SHF_ALLOC),
        SectionKind::Data => (elf::SHT_PROGBITS, elf::SHF_ALLOC | elf::SHF_WRITE),
        SectionKind::Zeroed => (elf::SHT_NOBITS, elf::SHF_ALLOC | elf::SHF_WRITE),
        SectionKind::Other => (elf::SHT_PROGBITS, elf::SectionFlags(0)),
    };
    let name = writer.add_section_name(section.name.as_bytes());
    let sh_offset = writer.write_align(section.alignment.min(FILE_ALIGNMENT_LIMIT));
    if sh_type != elf::SHT_NOBITS {
        writer.write(&section.bytes);
    }
    SectionHeader {
        sh_name: writer.section_name_offset(Some(name)),
        sh_type,
        sh_flags,
        sh_offset,
        sh_size: section.bytes.len() as u64,
        sh_addralign: section.alignment,
        ..SectionHeader::default()
    }
}

fn write_note(writer: &mut SinglePhaseWriter<'_>, record: &[u8]) -> SectionHeader {
    let name = writer.add_section_name(b".note");
    let sh_offset = writer.write_align(4);
    writer.write(record);
    SectionHeader {
        sh_name: writer.section_name_offset(Some(name)),
        sh_type: elf::SHT_NOTE,
        sh_flags: elf::SHF_ALLOC,
        sh_offset,
        sh_size: record.len() as u64,
        sh_addralign: 4,
        ..SectionHeader::default()
    }
}

fn write_symbols<'a>(
    writer: &mut SinglePhaseWriter<'a>,
    symbols: &'a [Symbol],
) -> HashMap<&'a str, SymbolIndex> {
    writer.write_null_symbol();
    let written = symbols.iter().map(|symbol| {
        let name = writer.add_string(symbol.name.as_bytes());
        let entry = symbol_entry(symbol, writer.string_offset(Some(name)));
        (symbol.name.as_str(), writer.write_symbol(&entry))
    });
    written.collect()
}

fn symbol_entry(symbol: &Symbol, st_name: u32) -> Sym {
    let binding = match symbol.binding {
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
        Visibility::Hidden => elf::STV_HIDDEN,
        Visibility::Protected => elf::STV_PROTECTED,
    };
    let (section, st_shndx, st_value) = match symbol.place {
        Place::Undefined => (None, elf::SHN_UNDEF, 0),
        Place::Absolute(value) => (None, elf::SHN_ABS, value),
        Place::Section { index, offset } => (Some(section_index(index).0), elf::SHN_UNDEF, offset),
    };
    Sym {
        section,
        st_name,
        st_info: elf::SymbolInfo::new(binding, kind),
        st_other: elf::SymbolOther(0).with_visibility(visibility),
        st_shndx,
        st_value,
        st_size: symbol.size,
    }
}

/// Returns where in the file they start.
fn write_relocations(
    writer: &mut SinglePhaseWriter<'_>,
    section: &Section,
    symbols: &HashMap<&str, SymbolIndex>,
) -> u64 {
    let start = writer.write_align_relocation();
    for relocation in &section.relocations {
        let entry = Rel {
            r_offset: relocation.offset,
            r_sym: symbols[relocation.symbol.as_str()].0,
            r_type: elf::RelocationType(relocation.kind as u32),
            r_addend: relocation.addend,
        };
        writer.write_relocation(true, &entry);
    }
    start
}
