//! How much the assemblers take on before they refuse.

use crate::{Diagnostic, Span};

/// How deeply expressions, blocks, macros, calls and included files may nest.
pub(crate) const NESTING: usize = 64;

#[cold]
pub(crate) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("this is nested more than {NESTING} deep"))
}
