//! What follows an instruction's operands.

use wavetrap_isa::{Modifier, Suffix};

use crate::Assembler;

/// Adds modifiers to the instruction that has just been written, as in `.offset(16).glc()`.
#[derive(Debug)]
pub struct Modifiers<'a>(pub(crate) &'a mut Assembler);

impl Modifiers<'_> {
    /// Gives a modifier that is chosen at run time. A flag's value is 1.
    pub fn with(self, modifier: Modifier, value: impl Into<i64>) -> Self {
        self.0.add_modifier(modifier, value.into());
        self
    }

    /// Asks for one kind of form, in place of the shortest that fits.
    pub fn suffix(self, suffix: Suffix) -> Self {
        self.0.set_suffix(suffix);
        self
    }

    /// Asks for the long form.
    pub fn e64(self) -> Self {
        self.suffix(Suffix::E64)
    }
}
