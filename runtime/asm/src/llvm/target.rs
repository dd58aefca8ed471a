//! What a source is told of its target, and what it says of it.

use wavetrap_object::TargetId;

use super::Pass;
use super::symbols::Definition;
use crate::cursor::Cursor;
use crate::scope::Value;
use crate::{Assembler, Assembly, Diagnostic, Span, expression};

pub(super) const NEXT_FREE_VGPR: &str = ".amdgcn.next_free_vgpr";
pub(super) const NEXT_FREE_SGPR: &str = ".amdgcn.next_free_sgpr";
pub(super) const DIRECTIVE: &str = ".amdgcn_target";

pub(super) fn asks_for_register_counts(text: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), b".next_free_").is_some()
}

pub(crate) fn target_named_in(source: &str) -> Option<TargetId> {
    let starts_line = |&at: &usize| {
        let before = source[..at].trim_end_matches([' ', '\t', '\u{feff}']);
        before.is_empty() || before.ends_with('\n')
    };
    let read = |at: usize| {
        let line = source[at + DIRECTIVE.len()..].lines().next()?;
        target_id(&mut Cursor::new(line)).ok()
    };
    let places = memchr::memmem::find_iter(source.as_bytes(), DIRECTIVE);
    let mut named = places.filter(starts_line).map(read);
    let first = named.next()??;
    named.all(|other| other == Some(first)).then_some(first)
}

/// Takes a target id in quotes. The triple before it may or may not name an environment.
fn target_id(cursor: &mut Cursor) -> Result<TargetId, Diagnostic> {
    let start = cursor.mark();
    let text = cursor.quoted()?;
    let id = text[text.find("gfx").unwrap_or(0)..].parse::<TargetId>();
    id.map_err(|error| Diagnostic::new(cursor.span_from(start), error.to_string()))
}

impl Pass<'_> {
    /// Makes `.text`, and defines the processor's version and the names from outside.
    pub(super) fn predefine(&mut self, settings: &Assembler) {
        let [major, minor, stepping] = self.isa.target().version();
        for (name, value) in [
            (".amdgcn.gfx_generation_number", major),
            (".amdgcn.gfx_generation_minor", minor),
            (".amdgcn.gfx_generation_stepping", stepping),
            (NEXT_FREE_VGPR, 0),
            (NEXT_FREE_SGPR, 0),
        ] {
            let value = Definition::Value(Value::Known(value.into()));
            self.symbols.predefine(name, value);
        }
        self.own_section(Assembly::text_section(Vec::new()));
        for define in &settings.defines {
            let mut cursor = Cursor::new(&define.value);
            let value = expression::constant(&mut cursor, &mut self.symbols);
            let defined = value.and_then(|value| {
                cursor.expect_end()?;
                let value = Definition::Value(Value::Known(value));
                self.symbols.define(&define.name, value, Span::default())
            });
            if let Err(error) = defined {
                let message = format!("in the definition `{define}`: {error}");
                self.report(Diagnostic::new(Span::default(), message));
            }
        }
    }

    /// Handles `.amdgcn_target`, which may narrow a setting that was left open.
    pub(super) fn set_target(&mut self, span: Span, cursor: &mut Cursor) -> Result<(), Diagnostic> {
        let named = target_id(cursor)?;
        let chosen = self.object.target_id;
        if named.target != chosen.target || !named.runs_on(chosen) {
            let message = format!("this source is for {named}, not for {chosen}");
            return Err(self.fatal(Diagnostic::new(span, message)));
        }
        self.object.target_id = chosen.narrowed_by(named);
        Ok(())
    }
}
