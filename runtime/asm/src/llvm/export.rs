//! Tells the linker of symbols.

use std::mem;

use wavetrap_object::write::{self, Binding, Group, Place, SymbolKind};

use super::Pass;
use super::symbols::{Definition, Location, SymbolId, Symbols};
use crate::scope::Value;
use crate::{Diagnostic, Span};

/// The position that each symbol has among the object's, if it is there.
pub(super) struct Exports(Vec<Option<usize>>);

impl Exports {
    pub(super) fn for_symbols(symbols: &Symbols) -> Self {
        Self(vec![None; symbols.ids().len()])
    }
}

impl From<Location> for Place {
    fn from(location: Location) -> Self {
        Self::Section {
            index: location.section,
            offset: location.offset as u64,
        }
    }
}

impl Pass<'_> {
    /// Exports a symbol that is not only for the assembler's use.
    pub(super) fn export_if_public(
        &mut self,
        id: SymbolId,
        exports: &mut Exports,
    ) -> Result<(), Diagnostic> {
        let symbol = &self.symbols[id];
        let is_wanted = symbol.is_defined() || symbol.is_used;
        if !is_wanted || symbol.is_temporary && symbol.is_local() {
            return Ok(());
        }
        // A value that cannot be worked out is an error only where it is used.
        if symbol.is_local() && self.place(id).is_none() {
            return Ok(());
        }
        self.export(id, Span::default(), exports).map(drop)
    }

    /// The position in the object of a symbol that `span` needs there.
    pub(super) fn export(
        &mut self,
        id: SymbolId,
        span: Span,
        exports: &mut Exports,
    ) -> Result<usize, Diagnostic> {
        if let Some(position) = exports.0[id.index()] {
            return Ok(position);
        }
        let Some(place) = self.place(id) else {
            let name = &self.symbols[id].name;
            let message = format!("`{name}` is neither a number nor a place in this source");
            return Err(Diagnostic::new(span, message));
        };
        let symbol = &self.symbols[id];
        if place == Place::Undefined && symbol.is_temporary && symbol.is_local() {
            return Err(self.symbols.undefined(id, span));
        }
        // An alias has the type and the size of its label, unless it has its own.
        let label = symbol.alias.map_or(symbol, |it| &self.symbols[it.0]);
        let size = symbol.size.or(label.size);
        let mut exported = write::Symbol {
            name: symbol.name.to_string(),
            place,
            size: 0,
            kind: match symbol.kind {
                SymbolKind::Label => label.kind,
                own => own,
            },
            binding: symbol.binding.unwrap_or(match place {
                Place::Undefined => Binding::Global,
                _ => Binding::Local,
            }),
            visibility: symbol.visibility,
        };
        if let Some((size, span)) = size {
            exported.size = self.symbols.number(size, span)?.cast_unsigned();
        }
        exports.0[id.index()] = Some(self.object.symbols.len());
        self.object.symbols.push(exported);
        Ok(self.object.symbols.len() - 1)
    }

    /// What a symbol stands for, if ELF can say that.
    fn place(&mut self, id: SymbolId) -> Option<Place> {
        match self.symbols[id].definition {
            Definition::None => Some(Place::Undefined),
            Definition::Label(location, _) => Some(location.into()),
            Definition::Allocated(place) => Some(place),
            Definition::Value(value) => self.place_of_value(id, value),
        }
    }

    fn place_of_value(&mut self, id: SymbolId, value: Value) -> Option<Place> {
        let value = self.symbols.try_resolve(value).ok()?;
        self.symbols[id].alias = self.symbols.alias(value);
        match self.symbols[id].alias {
            Some((_, location)) => Some(location.into()),
            None => Some(Place::Absolute(self.symbols.plain(value).ok()? as u64)),
        }
    }

    /// Completes what names symbols but is no relocation.
    pub(super) fn export_tables(&mut self, exports: &mut Exports) -> Result<(), Diagnostic> {
        for group in mem::take(&mut self.sections.groups) {
            let origin = self.sections.origins[group.first_section];
            let signature = &mut self.symbols[group.signature];
            // A name that only the group has must not be left for the linker to find.
            if !signature.is_defined() && !signature.is_used {
                let start = Location {
                    section: group.first_section,
                    offset: 0,
                };
                signature.definition = Definition::Label(start, origin);
            }
            let signature = self.export(group.signature, origin, exports)?;
            self.object.groups.push(Group {
                signature,
                is_comdat: group.is_comdat,
            });
        }
        for (section, id, span) in mem::take(&mut self.sections.links) {
            let location = self.symbols.location(id);
            let location = location.ok_or_else(|| self.symbols.undefined(id, span))?;
            self.object.sections[section].linked_to = Some(location.section);
        }
        if let Some(significant) = &mut self.object.address_significant {
            let named = self.address_significant.iter();
            significant.extend(named.filter_map(|id| exports.0[id.index()]));
        }
        Ok(())
    }
}
