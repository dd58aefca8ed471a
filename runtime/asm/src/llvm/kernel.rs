//! The blocks that describe kernels.

use wavetrap_isa::registers::KernelDescriptor;
use wavetrap_object::write::{
    self, DescriptorBuilder, ENTRY_OFFSET, Relocation, RelocationKind, SymbolKind, Visibility,
};

use super::directives::symbol_name;
use super::symbols::Location;
use super::{Pass, Source};
use crate::cursor::Cursor;
use crate::expression::{self, Bar};
use crate::scope::Value;
use crate::{Diagnostic, Span};

const PREFIX: &str = ".amdhsa_";

/// An `.amdhsa_kernel` block. Its values may depend on later lines, so it is built at the end.
pub(super) struct Kernel {
    name: String,
    at: Location,
    span: Span,
    settings: Vec<(String, Value, Span)>,
}

impl Pass {
    pub(super) fn kernel(
        &mut self,
        span: Span,
        cursor: &mut Cursor,
        source: &Source,
    ) -> Result<(), Diagnostic> {
        let mut kernel = Kernel {
            name: symbol_name(cursor)?.to_owned(),
            at: self.here(),
            span: source.locate(span),
            settings: Vec::new(),
        };
        cursor.expect_end()?;
        while !cursor.eat_word(".end_amdhsa_kernel") {
            if cursor.rest().is_empty() {
                return Err(Diagnostic::new(span, "this has no `.end_amdhsa_kernel`"));
            }
            if !cursor.at_end() {
                match self.kernel_setting(cursor, source) {
                    Ok(setting) => kernel.settings.push(setting),
                    Err(error) => self.report(source.blame(error)),
                }
            }
            cursor.next_line();
        }
        self.symbols
            .define_label(&kernel.symbol(), span, kernel.span)?;
        self.reserve(KernelDescriptor::SIZE, span)?
            .extend([0; KernelDescriptor::SIZE]);
        self.kernels.push(kernel);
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
            let value = self.symbols.resolve(*value, *span)?;
            let set = builder.set(name, self.symbols.plain(value, *span)?);
            set.map_err(|error| {
                let others = builder.directives().filter(|known| known != name);
                Diagnostic::new(*span, error.to_string()).suggesting(name, others)
            })?;
        }
        let descriptor = builder.build();
        let descriptor = descriptor.map_err(|it| Diagnostic::new(kernel.span, it.to_string()))?;
        let section = &mut self.object.sections[kernel.at.section];
        section.bytes[kernel.at.offset..][..KernelDescriptor::SIZE]
            .copy_from_slice(&descriptor.to_bytes());
        section.relocations.push(Relocation {
            offset: kernel.at.offset as u64 + ENTRY_OFFSET,
            kind: RelocationKind::Rel64,
            symbol: kernel.name.clone(),
            addend: ENTRY_OFFSET as i64,
        });

        // The distance is fixed when linking, so the runtime must not replace the code.
        let code = self.symbols.named(&kernel.name);
        let (binding, visibility) = (code.binding, code.visibility);
        if visibility == Visibility::Default {
            code.visibility = Visibility::Protected;
        }
        let own = self.symbols.named(&kernel.symbol());
        (own.binding, own.visibility, own.kind) = (binding, visibility, SymbolKind::Object);
        own.size = Some((Value::Known(KernelDescriptor::SIZE as i64), kernel.span));
        Ok(())
    }

    pub(super) fn metadata(&mut self, span: Span, cursor: &mut Cursor) -> Result<(), Diagnostic> {
        const END: &str = ".end_amdgpu_metadata";
        let start = cursor.offset();
        let length = memchr::memmem::find(cursor.rest(), END.as_bytes());
        cursor.advance(length.map_or(cursor.rest().len(), |length| length + END.len()));
        let length = length.ok_or_else(|| Diagnostic::new(span, format!("this has no `{END}`")))?;
        let yaml = cursor.text(Span::new(start, start + length)).trim_end();
        let note = write::metadata(yaml).map_err(|error| {
            let line = error
                .line()
                .and_then(|line| yaml.lines().nth(line.saturating_sub(1)));
            let place = line.map(|line| {
                let offset = start + line.as_ptr().addr() - yaml.as_ptr().addr();
                Span::new(offset, offset + line.len())
            });
            Diagnostic::new(place.unwrap_or(span), error.to_string())
        })?;
        self.object.metadata = Some(note);
        Ok(())
    }
}

impl Kernel {
    fn symbol(&self) -> String {
        format!("{}.kd", self.name)
    }
}
