//! The directives for symbols, sections and the target.

use wavetrap_object::TargetId;
use wavetrap_object::write::{Binding, Section, SectionKind, SymbolKind, Visibility};

use super::symbols::Symbol;
use super::{Leaving, Pass, Source};
use crate::cursor::Cursor;
use crate::expression::{self, Bar};
use crate::scope::Value;
use crate::symbolic::check_range;
use crate::{Assembler, Diagnostic, Span};

/// Those that are suggested for a misspelling.
const COMMON: &str = ".text .section .rodata .globl .protected .type .size .set .long .short .byte \
    .quad .ascii .fill .zero .p2align .balign .macro .endm .rept .endr .irp .if .ifdef .else \
    .elseif .endif .error .amdgcn_target .amdhsa_kernel .amdgpu_metadata";

/// The most sections, which is what ELF numbers plainly.
const MOST_SECTIONS: usize = 60_000;

impl Pass {
    /// Defines the processor's version, and the names from outside.
    pub(super) fn predefine(&mut self, settings: &Assembler) {
        let names = [
            [
                ".amdgcn.gfx_generation_number",
                ".option.machine_version_major",
            ],
            [
                ".amdgcn.gfx_generation_minor",
                ".option.machine_version_minor",
            ],
            [
                ".amdgcn.gfx_generation_stepping",
                ".option.machine_version_stepping",
            ],
            [".amdgcn.next_free_vgpr", ".amdgcn.next_free_sgpr"],
        ];
        let [major, minor, stepping] = self.isa.target().version();
        for (names, value) in names.into_iter().zip([major, minor, stepping, 0]) {
            for name in names {
                self.symbols.predefine(name, Value::Known(value.into()));
            }
        }
        for define in &settings.defines {
            let mut cursor = Cursor::new(&define.value);
            let value = expression::constant(&mut cursor, &mut self.symbols);
            match value.and_then(|value| cursor.expect_end().map(|()| value)) {
                Ok(value) => self.symbols.predefine(&define.name, Value::Known(value)),
                Err(error) => {
                    let message = format!("in the definition `{define}`: {error}");
                    self.report(Diagnostic::new(Span::default(), message));
                }
            }
        }
    }

    /// Handles a directive, and says whether it expanded into statements of its own.
    pub(super) fn directive(
        &mut self,
        name: &str,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<bool, Diagnostic> {
        let name = &*name.to_ascii_lowercase();
        if self.data(name, span, cursor, source)? || self.condition(name, span, cursor, source)? {
            return Ok(false);
        }
        match name {
            ".rept" | ".rep" | ".irp" | ".irpc" => {
                return self.repeat(name, span, cursor, source).map(|()| true);
            }
            ".macro" => self.define_macro(span, cursor, source)?,
            ".purgem" => drop(self.macros.remove(symbol_name(cursor)?)),
            ".exitm" if source.call.is_some() => self.leaving = Some(Leaving::Macro),
            ".end" => self.leaving = Some(Leaving::Everything),
            ".set" | ".equ" | ".equiv" => {
                let span = cursor.next_span();
                let symbol = symbol_name(cursor)?;
                cursor.expect(b',')?;
                self.assign(symbol, span, cursor)?;
            }
            ".globl" | ".global" => self.mark(cursor, |it| it.binding = Binding::Global)?,
            ".weak" => self.mark(cursor, |it| it.binding = Binding::Weak)?,
            ".local" => self.mark(cursor, |it| it.binding = Binding::Local)?,
            ".hidden" => self.mark(cursor, |it| it.visibility = Visibility::Hidden)?,
            ".protected" => self.mark(cursor, |it| it.visibility = Visibility::Protected)?,
            ".type" => self.set_type(cursor)?,
            ".size" => {
                let symbol = symbol_name(cursor)?;
                cursor.expect(b',')?;
                let size = expression::value(cursor, &mut self.symbols, Bar::Or)?;
                self.symbols.named(symbol).size = Some((size, source.locate(span)));
            }
            ".text" | ".data" | ".rodata" | ".bss" => self.enter_section(name, None, span)?,
            ".section" => self.section(span, cursor)?,
            ".amdgcn_target" => self.set_target(span, cursor)?,
            ".amdhsa_code_object_version" => {
                let version = expression::constant(cursor, &mut self.symbols)?;
                self.object.version = check_range("the version", version, 4, 6, span)? as u8;
            }
            ".amdhsa_kernel" => self.kernel(span, cursor, source)?,
            ".amdgpu_metadata" => self.metadata(span, cursor)?,
            ".error" | ".err" => {
                let message = cursor.rest_of_line().trim_matches('"');
                return Err(Diagnostic::new(
                    span,
                    format!("the source gives up: {message}"),
                ));
            }
            // These change no code and no data.
            ".ident" | ".file" | ".loc" | ".addrsig" | ".addrsig_sym" | ".warning" | ".print" => {
                cursor.rest_of_line();
            }
            _ if name.starts_with(".cfi_") => drop(cursor.rest_of_line()),
            ".endm" | ".endmacro" | ".endr" | ".exitm" => {
                return Err(Diagnostic::new(span, format!("`{name}` is in no block")));
            }
            _ => {
                let error = Diagnostic::new(span, format!("unknown directive `{name}`"));
                return Err(error.suggesting(name, COMMON.split(' ')));
            }
        }
        Ok(false)
    }

    pub(super) fn assign(
        &mut self,
        name: &str,
        span: Span,
        cursor: &mut Cursor,
    ) -> Result<(), Diagnostic> {
        let value = expression::value(cursor, &mut self.symbols, Bar::Or)?;
        cursor.expect_end()?;
        self.symbols.assign(name, value, span)
    }

    fn mark(&mut self, cursor: &mut Cursor, change: fn(&mut Symbol)) -> Result<(), Diagnostic> {
        loop {
            change(self.symbols.named(symbol_name(cursor)?));
            if !cursor.eat(b',') {
                return Ok(());
            }
        }
    }

    fn set_type(&mut self, cursor: &mut Cursor) -> Result<(), Diagnostic> {
        let symbol = self.symbols.named(symbol_name(cursor)?);
        cursor.eat(b',');
        let error = cursor.expected("`@function`, `@object` or `@notype`");
        symbol.kind = match cursor.rest_of_line().trim_matches(['@', '%', '"']) {
            "function" | "STT_FUNC" => SymbolKind::Function,
            "object" | "STT_OBJECT" => SymbolKind::Object,
            "notype" | "STT_NOTYPE" => SymbolKind::Label,
            _ => return Err(error),
        };
        Ok(())
    }

    fn section(&mut self, span: Span, cursor: &mut Cursor) -> Result<(), Diagnostic> {
        let error = cursor.expected("the section's name");
        let mut parts = cursor
            .rest_of_line()
            .split(',')
            .map(|it| it.trim().trim_matches('"'));
        let name = parts.next().filter(|name| !name.is_empty()).ok_or(error)?;
        let flags = parts.next().filter(|flags| !flags.starts_with('#'));
        let kind = flags.map(|flags| match parts.next() {
            _ if !flags.contains('a') => SectionKind::Other,
            _ if flags.contains('x') => SectionKind::Code,
            Some("@nobits") => SectionKind::Zeroed,
            _ if flags.contains('w') => SectionKind::Data,
            _ => SectionKind::ReadOnly,
        });
        self.enter_section(name, kind, span)
    }

    fn enter_section(
        &mut self,
        name: &str,
        kind: Option<SectionKind>,
        span: Span,
    ) -> Result<(), Diagnostic> {
        let total = self.size_elsewhere + self.here().offset;
        let sections = &mut self.object.sections;
        self.section = sections
            .iter()
            .rposition(|it| it.name == name)
            .unwrap_or(sections.len());
        if self.section == MOST_SECTIONS {
            self.section = 0;
            self.budget.exhaust();
            return Err(Diagnostic::new(
                span,
                format!("there are over {MOST_SECTIONS} sections"),
            ));
        }
        if self.section == sections.len() {
            let usual = match name.split('.').nth(1) {
                Some("text") => SectionKind::Code,
                Some("rodata") => SectionKind::ReadOnly,
                Some("data") => SectionKind::Data,
                Some("bss") => SectionKind::Zeroed,
                _ => SectionKind::Other,
            };
            sections.push(Section {
                name: name.to_owned(),
                kind: kind.unwrap_or(usual),
                alignment: 1,
                bytes: Vec::new(),
                relocations: Vec::new(),
            });
        }
        self.size_elsewhere = total - self.here().offset;
        Ok(())
    }

    fn set_target(&mut self, span: Span, cursor: &mut Cursor) -> Result<(), Diagnostic> {
        let named = cursor.quoted()?.parse::<TargetId>();
        let named = named.map_err(|error| Diagnostic::new(span, error.to_string()))?;
        let target = self.isa.target();
        if named.target != target {
            let message = format!("this source is for {}, not for {target}", named.target);
            return Err(Diagnostic::new(span, message));
        }
        self.object.target_id = named;
        Ok(())
    }
}

pub(super) fn symbol_name<'a>(cursor: &mut Cursor<'a>) -> Result<&'a str, Diagnostic> {
    match cursor.peek() {
        b'"' => cursor.quoted(),
        _ => cursor.identifier().ok_or_else(|| cursor.expected("a name")),
    }
}
