//! What an ELF object tells a linker, apart from the order of its tables.

use std::collections::BTreeMap;

use anyhow::Result;
use object::read::elf::{ElfFile64, ElfSection64, SectionHeader};
use object::{
    LittleEndian, Object, ObjectComdat, ObjectSection, ObjectSymbol, RelocationTarget,
    SectionIndex, SectionKind, SymbolIndex, SymbolKind,
};

use crate::conformance::tally::hex;

type File<'a> = ElfFile64<'a, LittleEndian>;

/// The lines that describe each part of an object, by the part's name.
pub(super) type Description = BTreeMap<String, Vec<String>>;

pub(super) fn describe(bytes: &[u8]) -> Result<Description> {
    let file = File::parse(bytes)?;
    let mut description = Description::new();
    let mut add = |part: String, line: String| description.entry(part).or_default().push(line);

    add("the header".into(), format!("{:?}", file.flags()));
    for section in file.sections().filter(|it| !holds_indices(it)) {
        let name = section.name()?;
        let header = section.elf_section_header();
        let entry_size = header.sh_entsize(LittleEndian);
        let shape = (section.flags(), section.align(), section.size(), entry_size);
        add(format!("the header of {name}"), format!("{shape:?}"));
        add(format!("the bytes of {name}"), hex(section.data()?));
        for (offset, relocation) in section.relocations() {
            let base = match relocation.target() {
                RelocationTarget::Symbol(index) => symbol(&file, index)?,
                other => format!("{other:?}"),
            };
            let (kind, addend) = (relocation.flags(), relocation.addend());
            let line = format!("{offset:#x}: {kind:?} of {base} + {addend}");
            add(format!("the relocations of {name}"), line);
        }
    }
    let is_named = |kind| !matches!(kind, SymbolKind::Section | SymbolKind::File);
    for named in file.symbols().filter(|it| is_named(it.kind())) {
        add("the symbols".into(), symbol(&file, named.index())?);
    }
    for group in file.comdats() {
        for member in group.sections() {
            let line = format!("{} in {}", section_name(&file, member)?, group.name()?);
            add("the groups".into(), line);
        }
    }
    description.values_mut().for_each(|lines| lines.sort());
    Ok(description)
}

/// Whether a section's bytes depend on the order of symbols or sections.
fn holds_indices(section: &ElfSection64<LittleEndian>) -> bool {
    section.kind() == SectionKind::Metadata || section.name() == Ok(".llvm_addrsig")
}

fn section_name<'a>(file: &File<'a>, index: SectionIndex) -> Result<&'a str> {
    Ok(file.section_by_index(index)?.name()?)
}

fn symbol(file: &File, index: SymbolIndex) -> Result<String> {
    let symbol = file.symbol_by_index(index)?;
    let section = match symbol.section_index() {
        Some(index) => section_name(file, index)?.to_owned(),
        None => format!("{:?}", symbol.section()),
    };
    let (name, offset, size) = (symbol.name()?, symbol.address(), symbol.size());
    let flags = symbol.flags();
    Ok(format!(
        "`{name}` at {section} + {offset}, {size} bytes, {flags:?}"
    ))
}
