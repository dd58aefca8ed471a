//! The blocks that describe kernels.

use wavetrap_isa::registers::KernelDescriptor;
use wavetrap_object::write::{
    self, DescriptorBuilder, ENTRY_OFFSET, RelocationKind, Section, SectionFlags, SymbolKind,
    Visibility,
};

use super::directives::symbol_name;
use super::link::{Fixup, FixupKind};
use super::resolve::Operation;
use super::symbols::Location;
use super::{Pass, Source};
use crate::cursor::{Cursor, in_word};
use crate::expression::{self, Bar};
use crate::operator::Binary;
use crate::scope::{Step, Value};
use crate::{Diagnostic, Span};

const PREFIX: &str = ".amdhsa_";
pub(super) const METADATA: &str = ".amdgpu_metadata";
const END_METADATA: &str = ".end_amdgpu_metadata";

/// An `.amdhsa_kernel` block. Its values may depend on later lines, so it is built at the end.
pub(super) struct Kernel {
    at: Location,
    span: Span,
    settings: Vec<(String, Value, Span)>,
}

impl Pass<'_> {
    pub(super) fn kernel(
        &mut self,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        let name = symbol_name(cursor)?;
        let mut kernel = Kernel {
            at: self.here(),
            span: source.locate(span),
            settings: Vec::new(),
        };
        cursor.expect_end()?;
        while !cursor.eat_word(".end_amdhsa_kernel") {
            if cursor.rest().is_empty() {
                return Err(Diagnostic::new(span, "this has no `.end_amdhsa_kernel`"));
            }
            if !cursor.at_end() && cursor.peek() != b'#' && self.leaving.is_none() {
                match self.kernel_setting(cursor, source) {
                    Ok(setting) => kernel.settings.push(setting),
                    Err(error) => self.report(source.blame(error)),
                }
            }
            cursor.next_line();
        }
        self.name_descriptor(name, span, kernel.span)?;
        self.refer_to_code(name, span, kernel.span)?;
        self.emit(&[0; KernelDescriptor::SIZE], span)?;
        self.kernels.push(kernel);
        Ok(())
    }

    /// Defines `name.kd`, which is as widely seen as the code is by now.
    fn name_descriptor(&mut self, name: &str, span: Span, origin: Span) -> Result<(), Diagnostic> {
        let code = self.symbols.described(name);
        let (binding, visibility) = (code.binding, code.visibility);
        // The distance to the code is fixed when linking, so the runtime must not replace it.
        if visibility == Visibility::Default {
            code.visibility = Visibility::Protected;
        }
        let own_name = format!("{name}.kd");
        self.symbols.define_label(&own_name, span, origin)?;
        let own = self.symbols.described(&own_name);
        own.binding = binding;
        own.visibility = visibility;
        own.kind = SymbolKind::Object;
        own.size = Some((Value::Known(KernelDescriptor::SIZE as i64), origin));
        Ok(())
    }

    /// Has the linker fill in the distance from the descriptor that starts here to its code.
    fn refer_to_code(&mut self, name: &str, span: Span, origin: Span) -> Result<(), Diagnostic> {
        let code = self.symbols.id(name);
        let code = (self.symbols).refer_to(code, Some(RelocationKind::Rel64), span)?;
        let offset = Value::Known(ENTRY_OFFSET as i64);
        let sum = Step::Binary(Binary::Add, Value::Late(code), offset);
        let mut at = self.here();
        at.offset += ENTRY_OFFSET as usize;
        self.fixups.push(Fixup {
            at,
            kind: FixupKind::Data(8),
            value: self.symbols.node(Operation::Step(sum), span)?,
            span: origin,
        });
        Ok(())
    }

    fn kernel_setting(
        &mut self,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<(String, Value, Span), Diagnostic> {
        let (start, word) = (cursor.mark(), cursor.peek_word());
        let name = word.strip_prefix(PREFIX);
        let name = name.ok_or_else(|| cursor.expected("an `.amdhsa_` directive"))?;
        cursor.advance(word.len());
        let value = expression::value(cursor, &mut self.symbols, Bar::Or)?;
        cursor.expect_end()?;
        Ok((
            name.to_owned(),
            value,
            source.locate(cursor.span_from(start)),
        ))
    }

    pub(super) fn build_descriptor(&mut self, kernel: &Kernel) -> Result<(), Diagnostic> {
        let mut builder = DescriptorBuilder::new(self.object.target_id, self.isa.wave_size());
        for (name, value, span) in &kernel.settings {
            let set = builder.set(name, self.symbols.number(*value, *span)?);
            set.map_err(|error| {
                let is_known = builder.directives().any(|known| known == name);
                let others = builder.directives().filter(|_| !is_known);
                Diagnostic::new(*span, error.to_string()).suggesting(name, others)
            })?;
        }
        let descriptor = builder.build();
        let descriptor = descriptor.map_err(|it| Diagnostic::new(kernel.span, it.to_string()))?;
        let section = &mut self.object.sections[kernel.at.section];
        section.bytes[kernel.at.offset..][..KernelDescriptor::SIZE]
            .copy_from_slice(&descriptor.to_bytes());
        Ok(())
    }

    /// Handles an `.amdgpu_metadata` block. Each makes a note of its own.
    pub(super) fn metadata(&mut self, span: Span, cursor: &mut Cursor) -> Result<(), Diagnostic> {
        let (mut yaml, mut lines) = (String::new(), Vec::new());
        while !cursor.eat_word(END_METADATA) {
            if cursor.rest().is_empty() {
                let message = format!("this has no `{END_METADATA}`");
                return Err(Diagnostic::new(span, message));
            }
            if !cursor.at_end() && cursor.peek() != b'#' {
                // A comment before a line's first token is no part of its indentation.
                let indent = cursor.gap().split('/').next().unwrap_or_default();
                let start = cursor.mark();
                yaml.push_str(indent);
                yaml_line(cursor, &mut yaml);
                lines.push(cursor.span_from(start));
            }
            cursor.next_line();
        }
        let note = write::metadata_note(&yaml).map_err(|error| {
            let line = error.line().and_then(|it| lines.get(it.saturating_sub(1)));
            Diagnostic::new(line.copied().unwrap_or(span), error.to_string())
        })?;
        let mut notes = Section::new(".note");
        notes.flags = SectionFlags::ALLOC;
        self.within(notes, |pass| {
            pass.pad(4, &[0], None, span)?;
            pass.append(&note, span)
        })
    }
}

/// Copies the rest of a line without the assembler's comments, none of which starts within quotes.
fn yaml_line(cursor: &mut Cursor, yaml: &mut String) {
    let mut may_open_string = true;
    while !cursor.at_end() && !cursor.is_at_unclosed_comment() {
        let is_string = may_open_string && cursor.peek() == b'\'';
        let line = cursor.rest().iter().take_while(|&&byte| byte != b'\n');
        let length = is_string.then(|| line.skip(1).position(|&byte| byte == b'\''));
        let start = cursor.mark();
        match length.flatten() {
            Some(length) => cursor.advance(length + "''".len()),
            None => _ = cursor.token(),
        }
        let token = cursor.text(cursor.span_from(start));
        may_open_string = !token.bytes().all(in_word);
        yaml.push_str(token);
        match cursor.gap() {
            _ if cursor.at_end() => {}
            gap if gap.contains('/') => yaml.push(' '),
            gap => yaml.push_str(gap),
        }
    }
    yaml.push('\n');
}
