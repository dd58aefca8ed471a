//! Hands each directive to what handles it, and handles those that describe symbols.

use std::borrow::Cow;

use wavetrap_object::write::{Binding, Place, Section, SectionFlags, SymbolKind, Visibility};

use super::data::string;
use super::symbols::{Definition, Symbol};
use super::{Leaving, Pass, Source, kernel, layout, target};
use crate::cursor::Cursor;
use crate::expression::{self, Bar};
use crate::scope::Value;
use crate::symbolic::check_range;
use crate::{Diagnostic, Severity, Span};

/// Those that are suggested for a misspelling.
const COMMON: &str = ".text .section .rodata .globl .protected .type .size .set .long .short .byte \
    .quad .ascii .fill .zero .p2align .balign .macro .endm .altmacro .include .rept .endr .irp .if \
    .ifdef .ifndef .else .elseif .endif .error .amdgcn_target .amdhsa_kernel .amdgpu_metadata";

/// Those of code object version 2, and of the PAL and Mesa runtimes.
const FOREIGN: &str = ".amd_kernel_code_t .amd_amdgpu_isa .amd_amdgpu_hsa_metadata \
    .amd_amdgpu_pal_metadata .amdgpu_pal_metadata .amdgpu_hsa_kernel .hsa_code_object_version \
    .hsa_code_object_isa";

impl Pass<'_> {
    /// Handles a directive, and says whether it expanded into statements of its own.
    pub(super) fn directive(
        &mut self,
        written: &str,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<bool, Diagnostic> {
        let name = &*lower_case(written);
        match name {
            ".rept" | ".rep" => self.repeat(span, cursor, source)?,
            ".irp" | ".irpc" => self.iterate(name == ".irpc", span, cursor, source)?,
            ".include" => self.include(cursor, source)?,
            _ => {
                let is_known = self.condition(name, span, cursor, source)?
                    || self.symbol_directive(name, span, cursor, source)?
                    || self.data(name, cursor, source)?
                    || self.layout(name, span, cursor, source)?
                    || self.section_directive(name, span, cursor, source)?
                    || self.debug_directive(name, span, cursor, source)?
                    || self.other_directive(name, span, cursor, source)?;
                return match is_known {
                    true => Ok(false),
                    false => Err(self.unknown_directive(written, span)),
                };
            }
        }
        Ok(true)
    }

    #[cold]
    fn unknown_directive(&mut self, name: &str, span: Span) -> Diagnostic {
        if FOREIGN.split(' ').any(|it| it == name) {
            let message = format!("`{name}` is not for HSA code objects of versions 4 to 6");
            let help = "describe kernels with `.amdhsa_kernel` and `.amdgpu_metadata`";
            return self.fatal(Diagnostic::new(span, message).with_help(help));
        }
        let known = COMMON.split(' ').chain(self.macros.names());
        Diagnostic::new(span, format!("unknown directive `{name}`")).suggesting(name, known)
    }

    fn other_directive(
        &mut self,
        name: &str,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<bool, Diagnostic> {
        match name {
            ".macro" => self.define_macro(span, cursor, source)?,
            ".purgem" => self.purge_macro(cursor)?,
            ".exitm" => self.exit_expansion(span)?,
            ".altmacro" | ".noaltmacro" => self.macros.is_alternate = name == ".altmacro",
            ".endm" | ".endmacro" | ".endr" => {
                return Err(Diagnostic::new(span, format!("`{name}` is in no block")));
            }
            ".end" if self.errors.is_empty() => self.leaving = Some(Leaving::Source),
            ".end" => self.leaving = Some(Leaving::AfterError),
            ".error" | ".err" | ".abort" => {
                let message = match cursor.rest_of_line().trim_matches('"') {
                    "" => "the source gives up".to_owned(),
                    reason => format!("the source gives up: {reason}"),
                };
                return Err(Diagnostic::new(span, message));
            }
            ".warning" if cursor.at_end() => self.warn(source, span, "the source warns"),
            ".warning" => self.warn(source, span, cursor.quoted()?),
            ".print" => {
                let note = Diagnostic::new(source.locate(span), cursor.quoted()?);
                self.remark(Severity::Note, note);
            }
            ".ident" => self.identify(span, cursor)?,
            target::DIRECTIVE => self.set_target(span, cursor)?,
            ".amdhsa_code_object_version" => {
                let version = expression::constant(cursor, &mut self.symbols)?;
                self.object.version = check_range("the version", version, 4, 6, span)? as u8;
            }
            ".amdhsa_kernel" => self.kernel(span, cursor, source)?,
            kernel::METADATA => self.metadata(span, cursor)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Handles `.ident`, whose strings follow an empty one in `.comment`.
    fn identify(&mut self, span: Span, cursor: &mut Cursor) -> Result<(), Diagnostic> {
        let text = string(cursor)?;
        let mut comment = Section::new(".comment");
        comment.flags = SectionFlags::MERGE | SectionFlags::STRINGS;
        comment.entry_size = 1;
        self.within(comment, |pass| {
            let lead = vec![0; usize::from(pass.here().offset == 0)];
            pass.append(&[lead, text, vec![0]].concat(), span)
        })
    }

    fn symbol_directive(
        &mut self,
        name: &str,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<bool, Diagnostic> {
        match name {
            ".set" | ".equ" | ".equiv" => {
                let span = cursor.next_span();
                let symbol = symbol_name(cursor)?;
                cursor.expect(b',')?;
                if name == ".equiv" && self.symbols.is_defined(symbol) {
                    let message = format!("`{symbol}` is defined twice");
                    return Err(Diagnostic::new(span, message));
                }
                self.assign(symbol, span, cursor, source)?;
            }
            ".globl" | ".global" => self.mark(cursor, |it| it.binding = Some(Binding::Global))?,
            ".weak" => self.mark(cursor, |it| it.binding = Some(Binding::Weak))?,
            ".local" => self.mark(cursor, |it| it.binding = Some(Binding::Local))?,
            ".hidden" => self.mark(cursor, |it| it.visibility = Visibility::Hidden)?,
            ".internal" => self.mark(cursor, |it| it.visibility = Visibility::Internal)?,
            ".protected" => self.mark(cursor, |it| it.visibility = Visibility::Protected)?,
            // In ELF, neither says more than that the symbol exists.
            ".no_dead_strip" => self.mark(cursor, |_| {})?,
            ".extern" => drop(symbol_names(cursor)?),
            ".type" => self.set_type(cursor)?,
            ".size" => {
                let id = self.symbols.id(symbol_name(cursor)?);
                cursor.expect(b',')?;
                let size = expression::value(cursor, &mut self.symbols, Bar::Or)?;
                self.symbols[id].size = Some((size, source.locate(span)));
            }
            ".comm" | ".common" | ".lcomm" | ".amdgpu_lds" => {
                self.allocate(name, span, cursor, source)?;
            }
            ".addrsig" => self.object.address_significant = Some(Vec::new()),
            ".addrsig_sym" => {
                let id = self.symbols.id(symbol_name(cursor)?);
                self.address_significant.push(id);
            }
            ".reloc" => self.explicit_relocation(span, cursor, source)?,
            _ => return Ok(false),
        }
        self.symbols.check_room(span).map(|()| true)
    }

    pub(super) fn assign(
        &mut self,
        name: &str,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        let value = expression::value(cursor, &mut self.symbols, Bar::Or)?;
        cursor.expect_end()?;
        match name {
            "." => self.move_to(value, 0, span, source),
            _ => self.symbols.define(name, Definition::Value(value), span),
        }
    }

    fn mark(&mut self, cursor: &mut Cursor, change: fn(&mut Symbol)) -> Result<(), Diagnostic> {
        for name in symbol_names(cursor)? {
            change(self.symbols.described(name));
        }
        Ok(())
    }

    fn set_type(&mut self, cursor: &mut Cursor) -> Result<(), Diagnostic> {
        let symbol = self.symbols.described(symbol_name(cursor)?);
        cursor.eat(b',');
        let before = *cursor;
        symbol.kind = match cursor.rest_of_line().trim_matches(['@', '%', '#', '"']) {
            "function" | "STT_FUNC" => SymbolKind::Function,
            "object" | "STT_OBJECT" => SymbolKind::Object,
            "notype" | "STT_NOTYPE" => SymbolKind::Label,
            _ => return Err(before.expected("`@function`, `@object` or `@notype`")),
        };
        Ok(())
    }

    /// Handles the directives that give a name, a size and perhaps an alignment.
    fn allocate(
        &mut self,
        directive: &str,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        let name = symbol_name(cursor)?;
        let [size, alignment] = self.further_numbers(cursor)?;
        let size = size.ok_or_else(|| cursor.expected("`,` and a size"))?;
        let size = check_range("the size", size, 0, u32::MAX, span)?;
        let is_lds = directive == ".amdgpu_lds";
        let alignment = match is_lds {
            true => layout::alignment_in_bytes(alignment.unwrap_or(4), span)?,
            false => layout::alignment_as_power(alignment.unwrap_or(0), span)?,
        };

        let symbol = self.symbols.described(name);
        symbol.kind = SymbolKind::Object;
        symbol.size = Some((Value::Known(size.into()), source.locate(span)));
        let binding = match directive {
            ".lcomm" => symbol.binding.insert(Binding::Local),
            _ => symbol.binding.get_or_insert(Binding::Global),
        };
        let place = match binding {
            _ if is_lds => Place::Lds { alignment },
            Binding::Global | Binding::Weak => Place::Common { alignment },
            Binding::Local => {
                return self.within(Section::new(".bss"), |pass| {
                    pass.pad(alignment, &[0], None, span)?;
                    let label = Definition::Label(pass.here(), source.locate(span));
                    pass.symbols.define(name, label, span)?;
                    pass.fill(size.into(), &[0], span)
                });
            }
        };
        self.symbols
            .define(name, Definition::Allocated(place), span)
    }
}

pub(super) fn lower_case(word: &str) -> Cow<'_, str> {
    match word.bytes().any(|byte| byte.is_ascii_uppercase()) {
        true => word.to_ascii_lowercase().into(),
        false => word.into(),
    }
}

pub(super) fn symbol_name<'a>(cursor: &mut Cursor<'a>) -> Result<&'a str, Diagnostic> {
    match cursor.peek() {
        b'"' => cursor.quoted(),
        _ => cursor.identifier().ok_or_else(|| cursor.expected("a name")),
    }
}

fn symbol_names<'a>(cursor: &mut Cursor<'a>) -> Result<Vec<&'a str>, Diagnostic> {
    let mut names = vec![symbol_name(cursor)?];
    while cursor.eat(b',') {
        names.push(symbol_name(cursor)?);
    }
    Ok(names)
}
