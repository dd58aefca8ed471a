//! The two tables of symbols that a linked object has.

use object::elf;
use object::write::elf::Sym;

use super::encoder;
use super::layout::{Layout, OutputId};
use crate::write::elf::symbol_entry;
use crate::write::{Binding, Error, Object, Place, Symbol, Visibility};

/// Whether the runtime can look it up, or must supply it.
pub(super) fn is_exported(symbol: &Symbol) -> bool {
    let is_visible = matches!(
        symbol.visibility,
        Visibility::Default | Visibility::Protected
    );
    symbol.binding != Binding::Local && is_visible
}

/// Whether the runtime decides what it stands for.
pub(super) fn is_preemptible(symbol: &Symbol) -> bool {
    let is_open = symbol.visibility == Visibility::Default || symbol.place == Place::Undefined;
    is_exported(symbol) && is_open
}

/// Adds a string to a table of them, and gives its offset.
pub(super) fn add_string(table: &mut Vec<u8>, text: &str) -> u32 {
    let offset = table.len() as u32;
    table.extend(text.bytes().chain([0]));
    offset
}

pub(super) struct SymbolTable {
    entries: Vec<u8>,
    strings: Vec<u8>,
    /// The hash of each entry's name, with none for the null entry.
    hashes: Vec<Option<u32>>,
    locals: u32,
    /// The entry of each of the object's symbols.
    indices: Vec<Option<u32>>,
}

impl SymbolTable {
    pub(super) fn new(
        object: &Object,
        layout: &Layout,
        is_wanted: fn(&Symbol) -> bool,
    ) -> Result<Self, Error> {
        let mut table = Self {
            entries: Vec::new(),
            strings: vec![0],
            hashes: vec![None],
            locals: 1,
            indices: vec![None; object.symbols.len()],
        };
        encoder().null_symbol(&mut table.entries);
        let symbols = object.symbols.iter().enumerate();
        let mut symbols = Vec::from_iter(symbols.filter(|(_, it)| is_wanted(it)));
        symbols.sort_by_key(|(_, it)| is_exported(it));
        for (position, symbol) in symbols {
            let Some(mut entry) = entry(symbol, layout)? else {
                continue;
            };
            entry.st_name = add_string(&mut table.strings, &symbol.name);
            encoder().symbol(&mut table.entries, &entry);
            table.indices[position] = Some(table.hashes.len() as u32);
            table.hashes.push(Some(elf::hash(symbol.name.as_bytes())));
            table.locals += u32::from(!is_exported(symbol));
        }
        Ok(table)
    }

    pub(super) fn index_of(&self, symbol: usize) -> Option<u32> {
        self.indices[symbol]
    }

    pub(super) fn hash_table(&self) -> Vec<u8> {
        let (mut bytes, count) = (Vec::new(), self.hashes.len() as u32);
        encoder().hash_table(&mut bytes, count, count, |it| self.hashes[it as usize]);
        bytes
    }

    pub(super) fn store(self, layout: &mut Layout, entries: OutputId, strings: OutputId) {
        layout[entries].set(self.entries);
        layout[entries].info = self.locals;
        layout[strings].set(self.strings);
    }
}

/// There is none for a symbol whose section is left out.
fn entry(symbol: &Symbol, layout: &Layout) -> Result<Option<Sym>, Error> {
    let binding = match is_exported(symbol) {
        true => symbol.binding,
        false => Binding::Local,
    };
    let entry = symbol_entry(symbol, binding);
    match symbol.place {
        Place::Undefined | Place::Absolute(_) => Ok(Some(entry)),
        Place::Section { index, offset } => {
            let place = layout.place_of(index).zip(layout.address_of(index, offset));
            Ok(place.map(|((output, _), st_value)| Sym {
                section: Some(layout.header_index(output)),
                st_value,
                ..entry
            }))
        }
        Place::Common { .. } | Place::Lds { .. } => Err(Error::new(format!(
            "the symbol {:?} has no place yet; define it in a section, or give LDS a fixed offset",
            symbol.name
        ))),
    }
}
