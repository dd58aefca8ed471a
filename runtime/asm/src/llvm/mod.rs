//! The assembler for LLVM's syntax.
//!
//! An instruction's size never depends on a later line, because a value that is not known yet is
//! always the literal. So most sources are read once, and what is left at the end is filling in.
//! Only data whose size depends on later labels makes it read a source again.

mod arguments;
mod conditions;
mod data;
mod directives;
mod dwarf;
mod export;
mod files;
mod functions;
mod kernel;
mod layout;
mod link;
mod macros;
mod resolve;
mod sections;
mod source;
mod symbols;
mod target;

use std::collections::BTreeMap;
use wavetrap_isa::Element;
use wavetrap_isa::{Arg, InstructionClass, Request};
use wavetrap_isa::{Instruction, Isa, Operand, RegisterFile};
use wavetrap_object::write::{Object, Section};

use crate::cursor::Cursor;
use crate::limits::{self, Budget};
use crate::recent::{Recent, Spelled};
use crate::scope::Slot;
use crate::{Assembler, Assembly, Diagnostic, Severity, Span, Statement, parse};
use conditions::Conditional;
use dwarf::{Frames, LineTable};
use files::Files;
use kernel::Kernel;
use layout::Guesses;
use link::{ExplicitRelocation, Fixup, FixupKind};
use macros::Macros;
use sections::Sections;
use source::Source;
use symbols::{Location, SymbolId, Symbols};
pub(crate) use target::target_named_in;

pub(crate) fn assemble(settings: &Assembler, text: &str) -> Result<Assembly, Vec<Diagnostic>> {
    let mut files = Files::new(settings.includes.as_ref(), text);
    let mut guesses = Guesses::default();
    loop {
        let mut pass = Pass::new(settings, text, files, guesses);
        pass.predefine(settings);
        pass.read(&Source::file(text, 0, None));
        if pass.leaving != Some(Leaving::ToCountRegisters) && pass.finish_reading() {
            return pass.link();
        }
        (files, guesses) = (pass.files, pass.guesses);
    }
}

/// Why the rest of a text is not read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Leaving {
    /// `.exitm` ends a macro or a loop.
    Expansion,
    /// `.end` ends the source.
    Source,
    /// What follows an error would only give more of them.
    AfterError,
    /// An included file asks which registers were used, and so far nothing counted them.
    ToCountRegisters,
}

/// The state of an assembler in the middle of a source.
struct Pass<'a> {
    isa: Isa,
    object: Object,
    section: usize,
    /// The bytes in all the other sections.
    size_elsewhere: usize,
    sections: Sections,
    symbols: Symbols,
    /// What `.addrsig_sym` has named.
    address_significant: Vec<SymbolId>,
    fixups: Vec<Fixup>,
    explicit_relocations: Vec<ExplicitRelocation>,
    guesses: Guesses,
    kernels: Vec<Kernel>,
    lines: LineTable,
    frames: Frames,
    files: Files<'a>,
    macros: Macros,
    conditionals: Vec<Conditional>,
    depth: usize,
    budget: Budget,
    leaving: Option<Leaving>,
    /// By the number of their section.
    statements: Option<BTreeMap<usize, Vec<Statement>>>,
    recent: Recent,
    errors: Vec<Diagnostic>,
    remarks: Vec<Diagnostic>,
}

impl<'a> Pass<'a> {
    fn new(settings: &Assembler, text: &str, mut files: Files<'a>, mut guesses: Guesses) -> Self {
        files.start_pass();
        guesses.start_pass();
        Self {
            isa: settings.isa,
            object: Object::new(settings.target_id),
            section: 0,
            size_elsewhere: 0,
            sections: Sections::default(),
            symbols: Symbols::new(settings.isa.target(), text),
            address_significant: Vec::new(),
            fixups: Vec::new(),
            explicit_relocations: Vec::new(),
            guesses,
            kernels: Vec::new(),
            lines: LineTable::default(),
            frames: Frames::default(),
            files,
            macros: Macros::default(),
            conditionals: Vec::new(),
            depth: 0,
            budget: Budget::for_source(text),
            leaving: None,
            statements: settings.keeps_statements.then(BTreeMap::new),
            recent: Recent::new(text.len() / 64),
            errors: Vec::new(),
            remarks: Vec::new(),
        }
    }

    fn read(&mut self, source: &Source) {
        let mut cursor = source.start();
        while !cursor.rest().is_empty() && self.leaving.is_none() {
            if let Err(error) = self.statement(&mut cursor, source) {
                self.report(source.blame(error));
            }
            cursor.next_line();
        }
    }

    /// Reads an expansion or an included file, which the statement at `span` asks for.
    fn read_nested(&mut self, source: &Source, span: Span) -> Result<(), Diagnostic> {
        if self.depth == limits::NESTING {
            return Err(self.fatal(limits::too_deep(span)));
        }
        let open = self.conditionals.len();
        self.depth += 1;
        self.read(source);
        self.depth -= 1;
        if self.leaving.is_some() || self.is_skipping() {
            self.close_conditions(open);
        }
        Ok(())
    }

    /// Says whether this reading stands, or sizes that it guessed were wrong.
    fn finish_reading(&mut self) -> bool {
        self.close_conditions(0);
        self.symbols.complete();
        self.leaving == Some(Leaving::AfterError) || self.check_guesses()
    }

    fn report(&mut self, error: Diagnostic) {
        if self.errors.len() < limits::ERRORS {
            self.errors.push(error);
        }
        if self.errors.len() == limits::ERRORS || self.budget.is_spent() || self.symbols.is_full() {
            self.leaving = Some(Leaving::AfterError);
        }
    }

    /// Makes `error` the last.
    fn fatal(&mut self, error: Diagnostic) -> Diagnostic {
        self.leaving = Some(Leaving::AfterError);
        error
    }

    fn remark(&mut self, severity: Severity, remark: Diagnostic) {
        let remark = match self.remarks.len() {
            0..limits::ERRORS => remark,
            limits::ERRORS => {
                let message = "further warnings and notes are left out, from this one on";
                Diagnostic::new(remark.span(), message)
            }
            _ => return,
        };
        self.remarks.push(remark.with_severity(severity));
    }

    fn warn(&mut self, source: &Source, span: Span, message: &str) {
        let warning = source.blame(Diagnostic::new(span, message));
        self.remark(Severity::Warning, warning);
    }

    #[inline]
    fn statement(&mut self, cursor: &mut Cursor, source: &Source) -> Result<(), Diagnostic> {
        if self.is_skipping() {
            return self.skipped_statement(cursor, source);
        }
        let here = self.here();
        self.symbols.here = here;
        while !cursor.at_end() && cursor.peek() != b'#' {
            let (before, start) = (*cursor, cursor.mark());
            let name = match cursor.peek() {
                b'"' => cursor.quoted()?,
                _ => cursor
                    .word()
                    .ok_or_else(|| cursor.expected("an instruction"))?,
            };
            let span = cursor.span_from(start);
            if cursor.eat(b':') {
                self.symbols.define_label(name, span, source.locate(span))?;
                continue;
            }
            if cursor.eat(b'=') {
                self.assign(name, span, cursor, source)?;
            } else if let Some(called) = self.macros.named(name) {
                return self.call(&called, cursor, source, span);
            } else if name.starts_with('.') {
                let expands = self.directive(name, span, cursor, source)?;
                cursor.expect_end()?;
                if expands {
                    return Ok(());
                }
            } else if before.peek() == b'"' {
                *cursor = before;
                return Err(cursor.expected("an instruction"));
            } else {
                self.instruction(name, before, cursor, source)?;
            }
            if let Some(statements) = &mut self.statements {
                let statements = statements.entry(here.section).or_default();
                let bytes = here.offset..self.object.sections[here.section].bytes.len();
                statements.extend((!bytes.is_empty()).then(|| Statement {
                    bytes,
                    file: None,
                    span: source.locate(cursor.span_from(start)),
                }));
            }
        }
        Ok(())
    }

    /// The cursor is past the instruction's first `word`, and was at `before`.
    #[inline]
    fn instruction<'t>(
        &mut self,
        word: &str,
        before: Cursor<'t>,
        cursor: &mut Cursor<'t>,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        self.lines.place_row(self.here());
        let start = before.mark();
        let line = match self.recent.is_worth_asking() {
            true => before.short_rest_of_line(2 * Spelled::LONGEST_TEXT),
            false => None,
        };
        if let Some(line) = line
            && let known = *self.recent.by_text(line)
            && known.has_text(line)
        {
            self.recent.note_hit();
            *cursor = before;
            cursor.advance(line.len());
            known.append_bytes(self.reserve(0, cursor.span_from(start))?);
            return Ok(());
        }
        self.symbols.promised.clear();
        self.symbols.consulted = false;
        let name = parse::Name::new(self.isa.target(), word, cursor.span_from(start))?;
        let mut instruction = parse::after_name(name, self.isa, cursor, &mut self.symbols)?;
        if self.files.ask_for_register_counts() {
            self.count_registers(&instruction);
        } else if let Some(text) = line
            && text == cursor.text(cursor.span_from(start)).as_bytes()
            && !self.symbols.consulted
        {
            self.recent.by_text(text).set(instruction.words(), text);
        }
        if !self.symbols.promised.is_empty() {
            instruction = with_wide_literal(&instruction).unwrap_or(instruction);
            self.note_fixups(&instruction, source)?;
        }
        let bytes = self.reserve(0, cursor.span_from(start))?;
        for word in instruction.words() {
            bytes.extend_from_slice(&word.to_le_bytes());
        }
        Ok(())
    }

    fn note_fixups(
        &mut self,
        instruction: &Instruction,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        let (slot, value, span) = self.symbols.promised[0];
        let is_wide = |it: &Operand| matches!(it.value, wavetrap_isa::Value::Literal64(_));
        let is_literal =
            |it: &Operand| is_wide(it) || matches!(it.value, wavetrap_isa::Value::Literal(_));
        if operands(instruction).filter(is_literal).count() > 1 {
            let error =
                Diagnostic::new(span, "a value that comes later needs the literal to itself");
            return Err(error.with_help("define it before this line, or use a register"));
        }
        let (kind, distance) = match slot {
            Slot::Literal => {
                let size = if operands(instruction).any(|it| is_wide(&it)) {
                    8
                } else {
                    4
                };
                (FixupKind::Literal(size), instruction.size() - size)
            }
            Slot::Branch => (FixupKind::Branch, 0),
        };
        let mut at = self.here();
        at.offset += distance;
        let span = source.locate(span);
        self.fixups.push(Fixup {
            at,
            kind,
            value,
            span,
        });
        Ok(())
    }

    fn count_registers(&mut self, instruction: &Instruction) {
        for register in operands(instruction).filter_map(|it| it.register()) {
            let name = match register.file {
                RegisterFile::Vgpr => target::NEXT_FREE_VGPR,
                RegisterFile::Sgpr => target::NEXT_FREE_SGPR,
                _ => continue,
            };
            let end = i64::from(register.index) + i64::from(register.words);
            self.symbols.raise(name, end);
        }
    }

    fn current(&mut self) -> &mut Section {
        &mut self.object.sections[self.section]
    }

    #[inline]
    fn here(&self) -> Location {
        Location {
            section: self.section,
            offset: self.object.sections[self.section].bytes.len(),
        }
    }

    /// The current section's bytes, if `more` stay within the limit.
    #[inline]
    fn reserve(&mut self, more: usize, span: Span) -> Result<&mut Vec<u8>, Diagnostic> {
        let total = (self.size_elsewhere + self.here().offset).saturating_add(more);
        if total > limits::OUTPUT {
            return Err(self.fatal(limits::too_much_output(span)));
        }
        Ok(&mut self.current().bytes)
    }
}

/// A scalar instruction with its literal made 64 bits wide, where it can be. A value that comes later may need them all.
fn with_wide_literal(instruction: &Instruction) -> Option<Instruction> {
    let widen = |it: Operand| match it.value {
        wavetrap_isa::Value::Literal(0)
            if matches!(it.ty.element(), Element::Int64 | Element::Signed64) =>
        {
            Arg::from(0).literal64()
        }
        _ => it.into(),
    };
    let arguments: Vec<Arg> = instruction.operands().map(widen).collect();
    let wide = Request::new(instruction.mnemonic(), &arguments).encode(instruction.isa());
    (wide.ok()).filter(|it| it.is(InstructionClass::Salu) && it.size() > instruction.size())
}

/// The operands of an instruction, or of both halves of a pair.
fn operands(instruction: &Instruction) -> impl Iterator<Item = Operand> {
    let halves = [Some(*instruction), instruction.second()];
    let halves = halves.into_iter().flatten();
    halves.flat_map(|half| half.operands().collect::<Vec<_>>())
}
