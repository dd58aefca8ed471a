//! Links one [`Object`] into a shared object, which is what a runtime loads.

mod file;
mod layout;
mod symbols;

use std::collections::HashMap;

use object::Endianness;
use object::elf;
use object::write::elf::{Encoder, Rel};

use super::elf::{check, file_header};
use super::{Base, Error, Object, Place, Relocation, RelocationKind, SectionFlags, SectionType};
use layout::{Layout, Output, OutputId};
use symbols::{SymbolTable, is_exported, is_preemptible};

pub use layout::PAGE;

const ADDRESS_SIZE: u64 = 8;

fn encoder() -> Encoder<Endianness> {
    Encoder::new(Endianness::Little, true, elf::EM_AMDGPU)
}

/// A relocation that is left to the loader.
struct Deferred {
    output: OutputId,
    relocation: Relocation,
}

struct Linker<'a> {
    object: &'a Object,
    layout: Layout,
    /// The table of addresses, with the offset of each entry.
    got: Option<OutputId>,
    got_offsets: HashMap<Base, u64>,
    deferred: Vec<Deferred>,
}

/// The sections through which a loader finds symbols and relocations.
struct DynamicTables {
    symbols: OutputId,
    hash: OutputId,
    strings: OutputId,
    relocations: Option<OutputId>,
    dynamic: OutputId,
}

pub(super) fn link(object: &Object) -> Result<Vec<u8>, Error> {
    check(object)?;
    let mut linker = Linker {
        object,
        layout: Layout::of(&object.sections)?,
        got: None,
        got_offsets: HashMap::new(),
        deferred: Vec::new(),
    };
    linker.scan_relocations();

    // The sizes of the tables do not depend on the addresses in them.
    let tables = linker.add_dynamic_tables();
    linker.fill_dynamic_tables(&tables)?;
    linker.layout.assign_addresses()?;
    linker.fill_dynamic_tables(&tables)?;
    linker.relocate()?;
    linker.add_symbol_table()?;
    let header = object::write::elf::FileHeader {
        e_type: elf::ET_DYN,
        ..file_header(object)
    };
    file::write(&header, linker.layout)
}

impl Linker<'_> {
    /// The relocations, each with its section and an offset in that.
    fn relocations(&self) -> Vec<(OutputId, Relocation)> {
        let mut all = Vec::new();
        for (index, section) in self.object.sections.iter().enumerate() {
            let Some((output, start)) = self.layout.place_of(index) else {
                continue;
            };
            for relocation in &section.relocations {
                let offset = start + relocation.offset;
                let moved = Relocation {
                    offset,
                    ..*relocation
                };
                all.push((output, moved));
            }
        }
        all
    }

    /// Whether a relocation's value depends on where the object is loaded.
    fn is_deferred(&self, output: OutputId, relocation: &Relocation) -> bool {
        let is_number = match relocation.base {
            Base::Absolute => true,
            Base::Symbol(index) => matches!(self.object.symbols[index].place, Place::Absolute(_)),
            Base::Section(_) => false,
        };
        relocation.kind.is_absolute() && !is_number && self.layout[output].is_loaded()
    }

    /// Finds what the loader must fill in, and what needs an entry in the table of addresses.
    fn scan_relocations(&mut self) {
        for (output, relocation) in self.relocations() {
            if self.is_deferred(output, &relocation) {
                self.deferred.push(Deferred { output, relocation });
            } else if relocation.kind.through_got().is_some() {
                self.add_got_entry(relocation.base);
            }
        }
    }

    fn add_got_entry(&mut self, base: Base) {
        if self.got_offsets.contains_key(&base) {
            return;
        }
        let flags = SectionFlags::ALLOC | SectionFlags::WRITE;
        let new = || Output::new(".got", SectionType::PROGBITS, flags, ADDRESS_SIZE);
        let output = *self.got.get_or_insert_with(|| self.layout.add(new()));
        let offset = self.layout[output].append(&[0; ADDRESS_SIZE as usize]);
        self.got_offsets.insert(base, offset);
        let relocation = Relocation {
            offset,
            kind: RelocationKind::Abs64,
            base,
            addend: 0,
        };
        self.deferred.push(Deferred { output, relocation });
    }

    fn add_dynamic_tables(&mut self) -> DynamicTables {
        let has_relocations = !self.deferred.is_empty();
        let mut add = |name, kind: elf::SectionType, entry_size, link| {
            let flags = match kind {
                elf::SHT_DYNAMIC => SectionFlags::ALLOC | SectionFlags::WRITE,
                _ => SectionFlags::ALLOC,
            };
            self.layout.add(Output {
                entry_size,
                link,
                ..Output::new(name, SectionType(kind.0), flags, ADDRESS_SIZE)
            })
        };
        let (symbol_size, relocation_size) = (encoder().sym_size(), encoder().rel_size(true));
        let strings = add(".dynstr", elf::SHT_STRTAB, 0, None);
        let symbols = add(".dynsym", elf::SHT_DYNSYM, symbol_size, Some(strings));
        DynamicTables {
            symbols,
            strings,
            hash: add(".hash", elf::SHT_HASH, 4, Some(symbols)),
            relocations: has_relocations
                .then(|| add(".rela.dyn", elf::SHT_RELA, relocation_size, Some(symbols))),
            dynamic: add(
                ".dynamic",
                elf::SHT_DYNAMIC,
                encoder().dyn_size(),
                Some(strings),
            ),
        }
    }

    fn fill_dynamic_tables(&mut self, tables: &DynamicTables) -> Result<(), Error> {
        let symbols = SymbolTable::new(self.object, &self.layout, is_exported)?;
        if let Some(output) = tables.relocations {
            let mut bytes = Vec::new();
            for deferred in &self.deferred {
                let entry = self.dynamic_relocation(deferred, &symbols)?;
                encoder().relocation(&mut bytes, true, &entry);
            }
            self.layout[output].set(bytes);
        }
        self.layout[tables.hash].set(symbols.hash_table());
        symbols.store(&mut self.layout, tables.symbols, tables.strings);
        let entries = self.dynamic_entries(tables).into_iter();
        let words = entries.flat_map(|(tag, value)| [tag.0 as u64, value].map(u64::to_le_bytes));
        self.layout[tables.dynamic].set(words.flatten().collect());
        Ok(())
    }

    fn dynamic_entries(&self, tables: &DynamicTables) -> Vec<(elf::DynamicTag, u64)> {
        let layout = &self.layout;
        let mut entries = vec![
            (elf::DT_SYMTAB, layout[tables.symbols].start()),
            (elf::DT_SYMENT, encoder().sym_size()),
            (elf::DT_STRTAB, layout[tables.strings].start()),
            (elf::DT_STRSZ, layout[tables.strings].size),
            (elf::DT_HASH, layout[tables.hash].start()),
        ];
        for output in layout.outputs() {
            let (start, size) = match elf::SectionType(output.section_type.0) {
                elf::SHT_RELA => (elf::DT_RELA, elf::DT_RELASZ),
                elf::SHT_INIT_ARRAY => (elf::DT_INIT_ARRAY, elf::DT_INIT_ARRAYSZ),
                elf::SHT_FINI_ARRAY => (elf::DT_FINI_ARRAY, elf::DT_FINI_ARRAYSZ),
                _ => continue,
            };
            entries.extend([(start, output.start()), (size, output.size)]);
        }
        if tables.relocations.is_some() {
            entries.push((elf::DT_RELAENT, encoder().rel_size(true)));
        }
        entries.push((elf::DT_NULL, 0));
        entries
    }

    fn dynamic_relocation(&self, deferred: &Deferred, symbols: &SymbolTable) -> Result<Rel, Error> {
        let Deferred { output, relocation } = deferred;
        let is_whole = relocation.kind == RelocationKind::Abs64;
        let symbol = match relocation.base {
            Base::Symbol(index) if !is_whole || is_preemptible(&self.object.symbols[index]) => {
                symbols.index_of(index)
            }
            _ => None,
        };
        let (kind, addend) = match symbol {
            Some(_) => (relocation.kind, relocation.addend),
            None if is_whole => {
                let base = self.address_of(*output, relocation)?.cast_signed();
                let addend = base.wrapping_add(relocation.addend);
                (RelocationKind::Relative64, addend)
            }
            None => {
                let cause = "needs half of a local symbol's address; use `@rel32`";
                return Err(self.fault(*output, relocation, cause));
            }
        };
        if relocation.offset + relocation.kind.size() > self.layout[*output].size {
            return Err(self.fault(*output, relocation, "lies past the section's end"));
        }
        Ok(Rel {
            r_offset: self.layout[*output].start() + relocation.offset,
            r_sym: symbol.unwrap_or(0),
            r_type: elf::RelocationType(kind as u32),
            r_addend: addend,
        })
    }

    /// The address that a relocation starts from.
    fn address_of(&self, output: OutputId, relocation: &Relocation) -> Result<u64, Error> {
        let place = match relocation.base {
            Base::Absolute => Place::Absolute(0),
            Base::Section(index) => Place::Section { index, offset: 0 },
            Base::Symbol(index) => self.object.symbols[index].place,
        };
        let address = match place {
            Place::Absolute(value) => Some(value),
            Place::Section { index, offset } => self.layout.address_of(index, offset),
            _ => None,
        };
        address.ok_or_else(|| {
            let name = match relocation.base {
                Base::Symbol(index) => &self.object.symbols[index].name,
                _ => "a section",
            };
            let cause = format!("refers to `{name}`, which is not in the object; define it");
            self.fault(output, relocation, &cause)
        })
    }

    /// Fills in all that does not depend on where the object is loaded.
    fn relocate(&mut self) -> Result<(), Error> {
        for (output, relocation) in self.relocations() {
            if relocation.kind == RelocationKind::None || self.is_deferred(output, &relocation) {
                continue;
            }
            let (kind, base) = match relocation.kind.through_got().zip(self.got) {
                Some((kind, got)) => {
                    let entry = self.layout[got].start() + self.got_offsets[&relocation.base];
                    (kind, entry)
                }
                None => (relocation.kind, self.address_of(output, &relocation)?),
            };
            let place = self.layout[output].start() + relocation.offset;
            let patch = kind.patch(place, base.wrapping_add_signed(relocation.addend));
            let patch = patch.filter(|_| kind != RelocationKind::Relative64);
            let patch = patch.ok_or_else(|| self.fault(output, &relocation, "is out of reach"))?;
            let start = relocation.offset as usize;
            match self.layout[output].bytes.get_mut(start..start + patch.size) {
                Some(bytes) => bytes.copy_from_slice(&patch.value.to_le_bytes()[..patch.size]),
                None => return Err(self.fault(output, &relocation, "lies past the section's end")),
            }
        }
        Ok(())
    }

    fn add_symbol_table(&mut self) -> Result<(), Error> {
        let unloaded = |name, kind: elf::SectionType| {
            let flags = SectionFlags::default();
            Output::new(name, SectionType(kind.0), flags, ADDRESS_SIZE)
        };
        let strings = self.layout.add(unloaded(".strtab", elf::SHT_STRTAB));
        let table = self.layout.add(Output {
            entry_size: encoder().sym_size(),
            link: Some(strings),
            ..unloaded(".symtab", elf::SHT_SYMTAB)
        });
        let symbols = SymbolTable::new(self.object, &self.layout, |_| true)?;
        symbols.store(&mut self.layout, table, strings);
        Ok(())
    }

    fn fault(&self, output: OutputId, relocation: &Relocation, cause: &str) -> Error {
        let (section, offset) = (&self.layout[output].name, relocation.offset);
        Error::new(format!("the relocation at {section}+{offset:#x} {cause}"))
    }
}
