//! Fills in what had to wait for the end of the source, or leaves it to the linker.

use std::mem;

use wavetrap_object::write::{Base, Relocation, RelocationKind, SectionFlags};

use super::data::sized;
use super::export::Exports;
use super::resolve::Resolved;
use super::symbols::{Location, SymbolId};
use super::{Leaving, Pass, Source};
use crate::assembly::RawCode;
use crate::cursor::Cursor;
use crate::expression::{self, Bar};
use crate::scope::{Late, Value};
use crate::{Assembly, Diagnostic, Label, Span};

/// A place whose value comes at the end.
pub(super) struct Fixup {
    pub(super) at: Location,
    pub(super) kind: FixupKind,
    pub(super) value: Late,
    pub(super) span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FixupKind {
    /// A literal, with its size in bytes.
    Literal(usize),
    Branch,
    /// Data, with its size in bytes.
    Data(usize),
}

impl FixupKind {
    fn size(self) -> usize {
        match self {
            Self::Branch => 2,
            Self::Literal(size) | Self::Data(size) => size,
        }
    }
}

/// A `.reloc`.
pub(super) struct ExplicitRelocation {
    section: usize,
    place: Value,
    kind: RelocationKind,
    value: Value,
    span: Span,
}

const RELOCATION_NAMES: [(&str, RelocationKind); 17] = [
    ("R_AMDGPU_NONE", RelocationKind::None),
    ("R_AMDGPU_ABS32_LO", RelocationKind::Abs32Lo),
    ("R_AMDGPU_ABS32_HI", RelocationKind::Abs32Hi),
    ("R_AMDGPU_ABS64", RelocationKind::Abs64),
    ("R_AMDGPU_REL32", RelocationKind::Rel32),
    ("R_AMDGPU_REL64", RelocationKind::Rel64),
    ("R_AMDGPU_ABS32", RelocationKind::Abs32),
    ("R_AMDGPU_GOTPCREL", RelocationKind::GotPcRel),
    ("R_AMDGPU_GOTPCREL32_LO", RelocationKind::GotPcRel32Lo),
    ("R_AMDGPU_GOTPCREL32_HI", RelocationKind::GotPcRel32Hi),
    ("R_AMDGPU_REL32_LO", RelocationKind::Rel32Lo),
    ("R_AMDGPU_REL32_HI", RelocationKind::Rel32Hi),
    ("R_AMDGPU_RELATIVE64", RelocationKind::Relative64),
    ("R_AMDGPU_REL16", RelocationKind::Rel16),
    ("BFD_RELOC_NONE", RelocationKind::None),
    ("BFD_RELOC_32", RelocationKind::Abs32),
    ("BFD_RELOC_64", RelocationKind::Abs64),
];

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

/// What has been found while linking.
struct Linking {
    exports: Exports,
    /// What raw code holds where the object has a relocation: offsets and bytes.
    patches: Vec<(usize, Vec<u8>)>,
    /// Why there can be no raw code.
    needs_linker: Option<Diagnostic>,
}

impl Pass<'_> {
    pub(super) fn link(mut self) -> Result<Assembly, Vec<Diagnostic>> {
        let mut linking = Linking {
            exports: Exports::for_symbols(&self.symbols),
            patches: Vec::new(),
            needs_linker: self.code_elsewhere(),
        };
        self.each(self.symbols.ids(), |pass, id| {
            pass.export_if_public(id, &mut linking.exports)
        });
        let symbols = self.object.symbols.iter();
        let mut labels: Vec<_> = symbols
            .filter_map(|symbol| Label::in_code(&symbol.name, symbol.place))
            .collect();
        labels.sort_by_key(|label| label.offset);

        let kernels = mem::take(&mut self.kernels);
        self.each(kernels, |pass, kernel| pass.build_descriptor(&kernel));
        let fixups = mem::take(&mut self.fixups);
        self.each(fixups, |pass, fixup| pass.apply(&fixup, &mut linking));
        let explicit = mem::take(&mut self.explicit_relocations);
        self.each(explicit, |pass, it| pass.apply_explicit(&it, &mut linking));
        self.each([()], |pass, ()| {
            pass.export_tables(&mut linking.exports)?;
            pass.write_debug_sections()
        });

        let find = |span| self.files.split(span);
        let all = self.errors.iter_mut().chain(&mut self.remarks);
        for diagnostic in all.chain(&mut linking.needs_linker) {
            diagnostic.assign_files(&find);
        }
        if !self.errors.is_empty() {
            return Err(self.errors);
        }
        let mut statements = self.statements.unwrap_or_default();
        for statement in statements.values_mut().flatten() {
            (statement.file, statement.span) = find(statement.span);
        }
        Ok(Assembly {
            isa: self.isa,
            raw_code: linking.raw_code(&self.object.sections[0].bytes),
            object: self.object,
            statements,
            labels,
            remarks: self.remarks,
        })
    }

    /// Does `work` for each item and reports its errors, until there have been too many.
    fn each<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut work: impl FnMut(&mut Self, T) -> Result<(), Diagnostic>,
    ) {
        for item in items {
            if self.leaving == Some(Leaving::AfterError) {
                return;
            }
            if let Err(error) = work(self, item) {
                self.report(error);
            }
        }
    }

    fn code_elsewhere(&self) -> Option<Diagnostic> {
        let sections = self.object.sections.iter().zip(&self.sections.origins);
        let (other, origin) = sections
            .skip(1)
            .find(|(it, _)| it.flags.contains(SectionFlags::EXECUTE) && !it.bytes.is_empty())?;
        let message = format!("there is code in the section `{}`", other.name);
        let error = Diagnostic::new(*origin, message);
        Some(error.with_help("write a code object, or put all the code in `.text`"))
    }

    fn apply(&mut self, fixup: &Fixup, linking: &mut Linking) -> Result<(), Diagnostic> {
        let Fixup { at, kind, span, .. } = *fixup;
        let mut value = self.symbols.resolve(Value::Late(fixup.value), span)?;
        let mut is_relative = match kind {
            FixupKind::Branch => true,
            FixupKind::Literal(_) => self.symbols.is_relative(fixup.value),
            FixupKind::Data(_) => false,
        };
        // To subtract a label of this section is to ask for the distance from this place.
        let minus = value.minus.and_then(|id| self.symbols.location(id));
        if let Some(minus) = minus.filter(|it| it.section == at.section && !is_relative) {
            let gap = (at.offset as i64).wrapping_sub(minus.offset as i64);
            value.number = value.number.wrapping_add(gap);
            value.minus = value.minus.filter(|_| value.base.is_none());
            is_relative = true;
        }
        let Some(id) = value.base.filter(|_| value.minus.is_none()) else {
            let number = self.symbols.plain(value);
            let number = number.map_err(|fault| self.symbols.explain(fault, span))?;
            return self.write_at(fixup, number);
        };
        if kind == FixupKind::Branch && !self.symbols[id].is_defined() {
            return Err(self.symbols.undefined(id, span));
        }

        let relocation = relocation_kind(kind, value.specifier, is_relative)
            .ok_or_else(|| Diagnostic::new(span, "an address does not fit here"))?;
        let distance = self.distance(fixup, relocation, id, value.number)?;
        if let Some(distance) = distance
            && value.specifier.is_none()
            && self.symbols[id].is_local()
        {
            return self.write_at(fixup, distance);
        }
        match distance {
            _ if at.section != 0 => {}
            Some(distance) => {
                let bytes = distance.to_le_bytes()[..kind.size()].to_vec();
                linking.patches.push((at.offset, bytes));
            }
            None => self.note_need_for_linker(Some(id), span, linking),
        }
        self.relocate(at, relocation, value, span, &mut linking.exports)?;
        // Until it is linked, a branch goes to itself.
        self.write_at(fixup, if kind == FixupKind::Branch { -1 } else { 0 })
    }

    fn write_at(&mut self, fixup: &Fixup, number: i64) -> Result<(), Diagnostic> {
        let (at, size) = (fixup.at, fixup.kind.size());
        let bytes = &mut self.object.sections[at.section].bytes;
        bytes[at.offset..][..size].copy_from_slice(&sized(number, size, fixup.span)?);
        Ok(())
    }

    /// What a relocation would write, if that is a distance within one section.
    fn distance(
        &self,
        fixup: &Fixup,
        kind: RelocationKind,
        id: SymbolId,
        addend: i64,
    ) -> Result<Option<i64>, Diagnostic> {
        let location = self.symbols.location(id);
        let Some(location) = location.filter(|it| it.section == fixup.at.section) else {
            return Ok(None);
        };
        let to = addend.wrapping_add(location.offset as i64);
        let distance = to.wrapping_sub(fixup.at.offset as i64);
        Ok(match kind {
            RelocationKind::Rel16 => Some(branch_distance(fixup.at.offset, to, fixup.span)?.into()),
            RelocationKind::Rel32 | RelocationKind::Rel32Lo | RelocationKind::Rel64 => {
                Some(distance)
            }
            RelocationKind::Rel32Hi => Some(distance >> 32),
            _ => None,
        })
    }

    fn note_need_for_linker(&self, base: Option<SymbolId>, span: Span, linking: &mut Linking) {
        let undefined = base.filter(|&id| !self.symbols[id].is_defined());
        linking.needs_linker.get_or_insert_with(|| match undefined {
            Some(id) => self.symbols.undefined(id, span),
            None => Diagnostic::new(span, "only a linker knows this address")
                .with_help("write a code object, or subtract a label from it"),
        });
    }

    fn relocate(
        &mut self,
        at: Location,
        kind: RelocationKind,
        value: Resolved,
        span: Span,
        exports: &mut Exports,
    ) -> Result<(), Diagnostic> {
        let (base, offset) = match value.base {
            None => (Base::Absolute, 0),
            Some(id) => match self.section_relative(id, kind, value.number) {
                Some(place) => (Base::Section(place.section), place.offset),
                None => (Base::Symbol(self.export(id, span, exports)?), 0),
            },
        };
        let relocations = &mut self.object.sections[at.section].relocations;
        relocations.push(Relocation {
            offset: at.offset as u64,
            kind,
            base,
            addend: value.number.wrapping_add(offset as i64),
        });
        Ok(())
    }

    /// A local symbol's place, where a relocation can start from its section instead. It cannot
    /// if the symbol needs an entry in the linker's table of addresses, or if the addend would
    /// then pick another of the entries that the linker merges.
    fn section_relative(
        &self,
        id: SymbolId,
        kind: RelocationKind,
        addend: i64,
    ) -> Option<Location> {
        use RelocationKind::{GotPcRel, GotPcRel32Hi, GotPcRel32Lo};
        let place = self.symbols.location(id)?;
        let flags = self.object.sections[place.section].flags;
        let needs_symbol = !self.symbols[id].is_local()
            || matches!(kind, GotPcRel | GotPcRel32Lo | GotPcRel32Hi)
            || flags.contains(SectionFlags::MERGE) && addend != 0;
        (!needs_symbol).then_some(place)
    }

    /// Handles `.reloc place, kind, value`.
    pub(super) fn explicit_relocation(
        &mut self,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        let place = expression::value(cursor, &mut self.symbols, Bar::Or)?;
        cursor.expect(b',')?;
        let Some(&(_, kind)) = RELOCATION_NAMES.iter().find(|it| cursor.eat_word(it.0)) else {
            let error = cursor.expected("a type of relocation");
            return Err(error.suggesting(cursor.peek_word(), RELOCATION_NAMES.map(|it| it.0)));
        };
        let value = match cursor.eat(b',') {
            true => expression::value(cursor, &mut self.symbols, Bar::Or)?,
            false => Value::Known(0),
        };
        self.explicit_relocations.push(ExplicitRelocation {
            section: self.section,
            place,
            kind,
            value,
            span: source.locate(span),
        });
        Ok(())
    }

    fn apply_explicit(
        &mut self,
        relocation: &ExplicitRelocation,
        linking: &mut Linking,
    ) -> Result<(), Diagnostic> {
        let ExplicitRelocation { kind, span, .. } = *relocation;
        let place = self.symbols.resolve(relocation.place, span)?;
        let at = match self.symbols.alias(place) {
            Some((_, at)) => at,
            None => Location {
                section: relocation.section,
                offset: self.symbols.number(relocation.place, span)? as usize,
            },
        };
        if at.offset > self.object.sections[at.section].bytes.len() {
            return Err(Diagnostic::new(span, "this place is outside its section"));
        }
        let value = self.symbols.resolve(relocation.value, span)?;
        if value.minus.is_some() {
            return Err(Diagnostic::new(span, "a relocation cannot subtract"));
        }
        if at.section == 0 && kind != RelocationKind::None {
            self.note_need_for_linker(value.base, span, linking);
        }
        self.relocate(at, kind, value, span, &mut linking.exports)
    }
}

/// The relocation that puts an address in a place of this kind, if any does.
fn relocation_kind(
    place: FixupKind,
    specifier: Option<RelocationKind>,
    is_relative: bool,
) -> Option<RelocationKind> {
    use RelocationKind::{Abs32, Abs64, Rel16, Rel32, Rel64};
    match (place.size(), specifier, is_relative) {
        (_, None, _) if place == FixupKind::Branch => Some(Rel16),
        (4, None, true) => Some(Rel32),
        (4, None, false) => Some(Abs32),
        (8, None, true) => Some(Rel64),
        (8, None, false) => Some(Abs64),
        (8, Some(Rel64 | Abs64), _) => specifier,
        // Compilers put `@gotpcrel` here, and the linker fills in the low word.
        (8, Some(RelocationKind::GotPcRel), _) if place == FixupKind::Literal(8) => specifier,
        (4, Some(kind), _) if !matches!(kind, Rel64 | Abs64) => specifier,
        _ => None,
    }
}

impl Linking {
    fn raw_code(self, code: &[u8]) -> RawCode {
        if let Some(reason) = self.needs_linker {
            return RawCode::NeedsLinker(reason);
        }
        if self.patches.is_empty() {
            return RawCode::Same;
        }
        let mut code = code.to_vec();
        for (offset, bytes) in self.patches {
            code[offset..][..bytes.len()].copy_from_slice(&bytes);
        }
        RawCode::Filled(code)
    }
}
