//! Fills in what had to wait for the end of the source.

use std::collections::HashSet;
use std::mem;

use wavetrap_object::write::{self, Binding, Place, Relocation, RelocationKind, SectionKind};

use super::data::sized;
use super::symbols::{Definition, Resolved, SymbolId};
use super::{Fixup, FixupKind, Pass};
use crate::scope::Value;
use crate::{Assembly, Diagnostic, Label, Span, limits};

/// The words that a branch reaches, from the instruction after it.
pub(crate) fn branch_distance(from: usize, to: i64, span: Span) -> Result<i16, Diagnostic> {
    let bytes = to.wrapping_sub(from as i64 + 4);
    if bytes % 4 != 0 {
        return Err(Diagnostic::new(span, "this is not at the start of a word"));
    }
    i16::try_from(bytes / 4).map_err(|_| {
        Diagnostic::new(
            span,
            format!("this is {bytes} bytes away, out of a branch's reach"),
        )
        .with_help("a branch reaches 128 KiB either way; use `s_setpc_b64`")
    })
}

impl Pass {
    pub(super) fn link(mut self) -> Result<Assembly, Vec<Diagnostic>> {
        let mut needs_linker = None;
        let mut relocated = HashSet::new();
        for fixup in mem::take(&mut self.fixups) {
            if self.errors.len() == limits::ERRORS {
                break;
            }
            match self.apply(&fixup) {
                Ok(None) => {}
                Ok(Some(id)) => {
                    relocated.insert(id.0);
                    if fixup.at.section == 0 && needs_linker.is_none() {
                        needs_linker = Some(self.why_linker(id, fixup.span));
                    }
                }
                Err(error) => self.report(error),
            }
        }
        for kernel in mem::take(&mut self.kernels) {
            if let Err(error) = self.build_descriptor(&kernel) {
                self.report(error);
            }
        }
        let mut labels = Vec::new();
        for index in 0..self.symbols.all.len() {
            match self.export(SymbolId(index), relocated.contains(&index)) {
                Ok(Some(symbol)) => {
                    labels.extend(Label::in_code(&symbol.name, symbol.place));
                    self.object.symbols.push(symbol);
                }
                Ok(None) => {}
                Err(error) => self.report(error),
            }
        }
        if !self.errors.is_empty() {
            return Err(self.errors);
        }
        labels.sort_by_key(|label| label.offset);
        Ok(Assembly {
            isa: self.isa,
            needs_linker: needs_linker.or_else(|| self.code_elsewhere()),
            object: self.object,
            statements: self.statements.unwrap_or_default(),
            labels,
        })
    }

    fn why_linker(&self, id: SymbolId, span: Span) -> Diagnostic {
        match self.symbols.location(id) {
            None => self.symbols.undefined(id, span),
            Some(_) => Diagnostic::new(span, "only a linker knows this address")
                .with_help("write a code object, or subtract a label from it"),
        }
    }

    fn code_elsewhere(&self) -> Option<Diagnostic> {
        let mut others = self.object.sections[1..].iter();
        let other = others.find(|it| it.kind == SectionKind::Code && !it.bytes.is_empty())?;
        let message = format!("there is code in the section `{}`", other.name);
        let error = Diagnostic::new(Span::default(), message);
        Some(error.with_help("write a code object, or put all the code in `.text`"))
    }

    /// Fills a place in, or leaves it to the linker and gives the symbol that it needs.
    fn apply(&mut self, fixup: &Fixup) -> Result<Option<SymbolId>, Diagnostic> {
        let Fixup { at, kind, span, .. } = *fixup;
        let value = self.symbols.resolve(Value::Late(fixup.value), span)?;
        let size = match kind {
            FixupKind::Branch => 2,
            FixupKind::Literal => 4,
            FixupKind::Data(size) => size,
        };
        let number = match value.base {
            None => value.number,
            Some(id) => match self.distance(fixup, id, value)? {
                Some(distance) => distance,
                None => return self.relocate(fixup, id, value).map(|()| Some(id)),
            },
        };
        let bytes = &mut self.object.sections[at.section].bytes;
        if let Some(place) = bytes.get_mut(at.offset..at.offset + size) {
            place.copy_from_slice(&sized(number, size, span)?);
        }
        Ok(None)
    }

    /// What an instruction holds of an address in its own section.
    fn distance(
        &self,
        fixup: &Fixup,
        id: SymbolId,
        value: Resolved,
    ) -> Result<Option<i64>, Diagnostic> {
        let location = self.symbols.location(id);
        let Some(location) = location.filter(|it| it.section == fixup.at.section) else {
            return Ok(None);
        };
        let to = value.number.wrapping_add(location.offset as i64);
        let distance = to.wrapping_sub(fixup.at.offset as i64);
        let is_local = self.symbols.all[id.0].binding == Binding::Local;
        Ok(match (fixup.kind, value.relocation) {
            (FixupKind::Branch, None) => {
                Some(branch_distance(fixup.at.offset, to, fixup.span)?.into())
            }
            (FixupKind::Literal, None | Some(RelocationKind::Rel32Lo)) if is_local => {
                Some(distance)
            }
            (FixupKind::Literal, Some(RelocationKind::Rel32Hi)) if is_local => Some(distance >> 32),
            _ => None,
        })
    }

    fn relocate(&mut self, fixup: &Fixup, id: SymbolId, value: Resolved) -> Result<(), Diagnostic> {
        let symbol = &self.symbols.all[id.0];
        if symbol.is_temporary && self.symbols.location(id).is_none() {
            return Err(self.symbols.undefined(id, fixup.span));
        }
        let kind = match (fixup.kind, value.relocation) {
            (FixupKind::Branch, None) => RelocationKind::Rel16,
            (FixupKind::Literal, None) => RelocationKind::Rel32,
            (FixupKind::Data(4), None) => RelocationKind::Abs32,
            (FixupKind::Data(8), None) => RelocationKind::Abs64,
            (FixupKind::Data(8), Some(kind @ RelocationKind::Rel64)) => kind,
            (FixupKind::Literal | FixupKind::Data(4), Some(kind))
                if kind != RelocationKind::Rel64 =>
            {
                kind
            }
            _ => return Err(Diagnostic::new(fixup.span, "an address does not fit here")),
        };
        self.object.sections[fixup.at.section]
            .relocations
            .push(Relocation {
                offset: fixup.at.offset as u64,
                kind,
                symbol: symbol.name.clone(),
                addend: value.number,
            });
        Ok(())
    }

    /// What the linker is told of a symbol, if anything.
    fn export(
        &mut self,
        id: SymbolId,
        is_relocated: bool,
    ) -> Result<Option<write::Symbol>, Diagnostic> {
        let symbol = &self.symbols.all[id.0];
        if symbol.is_temporary && !is_relocated {
            return Ok(None);
        }
        let symbol = symbol.clone();
        let (base, number) = match symbol.definition {
            Definition::None if symbol.binding == Binding::Local => return Ok(None),
            // A value that cannot be worked out is an error only where it is used.
            Definition::Value(value) => match self.symbols.resolve(value, Span::default()) {
                Ok(value) => (value.base, value.number),
                Err(_) => return Ok(None),
            },
            _ => (Some(id), 0),
        };
        let place = match base.map(|base| self.symbols.location(base)) {
            None => Place::Absolute(number as u64),
            Some(None) if base != Some(id) => return Ok(None),
            Some(None) => Place::Undefined,
            Some(Some(location)) => Place::Section {
                index: location.section,
                offset: (location.offset as u64).wrapping_add_signed(number),
            },
        };
        let (size, span) = symbol.size.unwrap_or((Value::Known(0), Span::default()));
        let size = self.symbols.resolve(size, span)?;
        Ok(Some(write::Symbol {
            place,
            size: self.symbols.plain(size, span)? as u64,
            kind: symbol.kind,
            binding: symbol.binding,
            visibility: symbol.visibility,
            name: symbol.name,
        }))
    }
}
