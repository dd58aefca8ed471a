//! How much the assemblers take on before they refuse.

use crate::{Diagnostic, Span};

/// How deeply expressions, blocks, macros, calls and included files may nest.
pub(crate) const NESTING: usize = 64;

#[cold]
pub(crate) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("this is nested more than {NESTING} deep"))
}

/// The longest source, in bytes.
pub(crate) const SOURCE: usize = 1 << 30;

/// The most code and data, in bytes.
pub(crate) const OUTPUT: usize = 1 << 29;

/// How many errors are reported before the rest of a source is given up.
pub(crate) const ERRORS: usize = 100;

/// How often a source is read while sizes that depend on later labels settle.
pub(crate) const PASSES: usize = 10;

/// How many symbols, and operations that wait for them, a source may have beyond one for each of
/// its bytes.
pub(crate) const SYMBOLS: usize = 2_000_000;

/// How much work macros, loops and calls may add to a source: one for each byte of text that they
/// expand to, and [`STEP`] for each turn or call.
const EXPANSION: usize = 64 << 20;
pub(crate) const STEP: usize = 16;
/// How much of that work each byte of a long source earns.
const PROPORTION: usize = 16;

/// What is left of [`EXPANSION`].
pub(crate) struct Budget(usize);

impl Budget {
    /// A long source may expand in proportion.
    pub(crate) fn for_source(source: &str) -> Self {
        Self(EXPANSION.max(source.len().saturating_mul(PROPORTION)))
    }

    /// Adds the share of an included file.
    pub(crate) fn allow_for(&mut self, text: &str) {
        self.0 = self.0.saturating_add(text.len().saturating_mul(PROPORTION));
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.0 == 0
    }

    /// Ends all further expansion.
    pub(crate) fn exhaust(&mut self) {
        self.0 = 0;
    }

    pub(crate) fn spend(&mut self, work: usize, span: Span) -> Result<(), Diagnostic> {
        self.0 = self.0.saturating_sub(work);
        if !self.is_spent() {
            return Ok(());
        }
        let message = format!("this expands past the limit of {} MiB", EXPANSION >> 20);
        Err(Diagnostic::new(span, message).with_help("look for a loop or a macro that never ends"))
    }
}

#[cold]
pub(crate) fn too_much_output(span: Span) -> Diagnostic {
    let message = format!("the output passes the limit of {} MiB", OUTPUT >> 20);
    Diagnostic::new(span, message)
}
