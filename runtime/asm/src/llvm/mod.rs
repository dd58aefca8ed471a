//! The assembler for LLVM's syntax.
//!
//! It reads a source once. An instruction's size never depends on a later line, because a value
//! that is not known yet is always the literal, so what is left at the end is filling in.

mod blocks;
mod data;
mod directives;
mod kernel;
mod link;
mod source;
mod symbols;

use std::collections::HashMap;
use std::rc::Rc;

use wavetrap_isa::{Instruction, Isa, RegisterFile};
use wavetrap_object::write::{Object, Section};

use crate::cursor::Cursor;
use crate::limits::{self, Budget};
use crate::recent::{Recent, Spelled};
use crate::scope::{Late, Slot, Value};
use crate::{Assembler, Assembly, Diagnostic, Span, Statement, parse};
use blocks::{Conditional, Macro};
use kernel::Kernel;
use source::Source;
use symbols::{Location, Symbols};

pub(crate) fn assemble(settings: &Assembler, text: &str) -> Result<Assembly, Vec<Diagnostic>> {
    let mut object = Object::new(settings.isa.target().into());
    object.sections.push(Assembly::text_section());
    let mut pass = Pass {
        isa: settings.isa,
        object,
        section: 0,
        size_elsewhere: 0,
        symbols: Symbols::default(),
        fixups: Vec::new(),
        kernels: Vec::new(),
        macros: HashMap::new(),
        conditionals: Vec::new(),
        expansions: 0,
        depth: 0,
        budget: Budget::for_source(text),
        leaving: None,
        counts_registers: memchr::memmem::find(text.as_bytes(), b".next_free_").is_some(),
        statements: settings.keeps_statements.then(Vec::new),
        recent: Recent::new(text.len() / 64),
        errors: Vec::new(),
    };
    pass.predefine(settings);
    pass.read(&Source::whole(text));
    pass.link()
}

/// A place whose value comes at the end.
struct Fixup {
    at: Location,
    kind: FixupKind,
    value: Late,
    span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FixupKind {
    Literal,
    Branch,
    /// That many bytes of data.
    Data(usize),
}

/// Why the rest of a text is not read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Leaving {
    Macro,
    Everything,
}

/// The state of an assembler in the middle of a source.
struct Pass {
    isa: Isa,
    object: Object,
    section: usize,
    /// The bytes in all the other sections.
    size_elsewhere: usize,
    symbols: Symbols,
    fixups: Vec<Fixup>,
    kernels: Vec<Kernel>,
    macros: HashMap<String, Rc<Macro>>,
    conditionals: Vec<Conditional>,
    /// How many macros have been called.
    expansions: usize,
    depth: usize,
    budget: Budget,
    leaving: Option<Leaving>,
    /// Whether the source asks which registers it has used.
    counts_registers: bool,
    statements: Option<Vec<Statement>>,
    recent: Recent,
    errors: Vec<Diagnostic>,
}

impl Pass {
    fn read(&mut self, source: &Source) {
        let open = self.conditionals.len();
        let mut cursor = source.start();
        while !cursor.rest().is_empty() && self.leaving.is_none() {
            if let Err(error) = self.statement(&mut cursor, source) {
                self.report(source.blame(error));
            }
            cursor.next_line();
        }
        let unclosed = self
            .conditionals
            .split_off(open.min(self.conditionals.len()));
        if let Some(first) = unclosed.first().filter(|_| self.leaving.is_none()) {
            self.report(Diagnostic::new(first.span, "this has no `.endif`"));
        }
    }

    fn report(&mut self, error: Diagnostic) {
        if self.errors.len() < limits::ERRORS {
            self.errors.push(error);
        }
        if self.errors.len() == limits::ERRORS || self.budget.is_spent() {
            self.leaving = Some(Leaving::Everything);
        }
    }

    #[inline]
    fn statement(&mut self, cursor: &mut Cursor, source: &Source) -> Result<(), Diagnostic> {
        if self.is_skipping() {
            return self.skipped_statement(cursor, source);
        }
        self.symbols.here = self.here();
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
                return self.assign(name, span, cursor);
            }
            if !self.macros.is_empty()
                && let Some(called) = self.macros.get(name)
            {
                return self.call(&Rc::clone(called), cursor, source, span);
            }
            let here = self.symbols.here;
            if name.starts_with('.') {
                let expands = self.directive(name, span, cursor, source)?;
                cursor.expect_end()?;
                if expands {
                    return Ok(());
                }
            } else {
                *cursor = before;
                self.instruction(cursor, source)?;
            }
            if let Some(statements) = self.statements.as_mut().filter(|_| here.section == 0) {
                let bytes = here.offset..self.object.sections[0].bytes.len();
                let span = source.locate(cursor.span_from(start));
                statements.extend((!bytes.is_empty()).then_some(Statement { bytes, span }));
            }
        }
        Ok(())
    }

    #[inline]
    fn instruction(&mut self, cursor: &mut Cursor, source: &Source) -> Result<(), Diagnostic> {
        let start = cursor.mark();
        let line = cursor.short_rest_of_line(2 * Spelled::LONGEST_TEXT);
        if let Some(line) = line
            && let known = *self.recent.by_text(line)
            && known.has_text(line)
        {
            cursor.advance(line.len());
            known.append_bytes(self.reserve(0, cursor.span_from(start))?);
            return Ok(());
        }
        self.symbols.promised.clear();
        self.symbols.consulted = false;
        let instruction = parse::instruction(self.isa, cursor, &mut self.symbols)?;
        let text = cursor.text(cursor.span_from(start)).as_bytes();
        if line == Some(text) && !self.symbols.consulted && !self.counts_registers {
            self.recent.by_text(text).set(instruction.words(), text);
        }
        if !self.symbols.promised.is_empty() {
            self.note_fixups(&instruction, source)?;
        }
        if self.counts_registers {
            self.count_registers(&instruction);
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
        let halves = [Some(*instruction), instruction.second()];
        let operands = halves.iter().flatten().flat_map(Instruction::operands);
        let literals = operands.filter(|it| matches!(it.value, wavetrap_isa::Value::Literal(_)));
        if literals.count() > 1 {
            let error =
                Diagnostic::new(span, "a value that comes later needs the literal to itself");
            return Err(error.with_help("define it before this line, or use a register"));
        }
        let (kind, distance) = match slot {
            Slot::Literal => (FixupKind::Literal, instruction.size() - 4),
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
        for register in instruction.reads().chain(instruction.writes()) {
            let name = match register.file {
                RegisterFile::Vgpr => ".amdgcn.next_free_vgpr",
                RegisterFile::Sgpr => ".amdgcn.next_free_sgpr",
                _ => continue,
            };
            let end = i64::from(register.index) + i64::from(register.words);
            if self.symbols.number(name).is_none_or(|count| count < end) {
                self.symbols.predefine(name, Value::Known(end));
            }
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
            self.budget.exhaust();
            return Err(limits::too_much_output(span));
        }
        Ok(&mut self.current().bytes)
    }
}
