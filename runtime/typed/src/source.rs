//! A program as it has been written, before it has addresses.

use alloc::vec::Vec;
use core::ops::Range;
use core::panic::Location;

use wavetrap_isa::internal::Trait;
use wavetrap_isa::{Arg, Isa, Mnemonic, Modifier, Suffix, Type};

use crate::label::{Distance, Label, Labels};

#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(crate) isa: Isa,
    pub(crate) entries: Vec<Entry>,
    /// A label's place is the entry that it stands before.
    pub(crate) labels: Labels,
    // Entries have ranges of these, which spares each an allocation.
    pub(crate) operands: Vec<Pending>,
    pub(crate) modifiers: Vec<(Modifier, i64)>,
    pub(crate) bytes: Vec<u8>,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) item: Item,
    /// The call that added it.
    pub(crate) location: &'static Location<'static>,
    pub(crate) has_label: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Item {
    Statement(Statement),
    /// An instruction that is encoded already.
    Code(Range<usize>),
    Data(Range<usize>),
    Distance(Distance),
    Align(usize),
}

/// An instruction, or half of a VOPD pair.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub(crate) mnemonic: Mnemonic,
    pub(crate) suffix: Suffix,
    pub(crate) operands: Range<usize>,
    pub(crate) modifiers: Range<usize>,
    pub(crate) hint: Option<NamedValue>,
}

/// An operand that is ready to encode, or that lacks only addresses.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pending {
    Arg(Arg),
    /// A number without a sign, which the operand must read as it is.
    Unsigned(u64),
    Branch(Label),
    Distance(Distance),
}

/// A modifier's value that was given by its name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NamedValue {
    pub(crate) name: &'static str,
    pub(crate) ty: Type,
    pub(crate) value: u8,
}

impl Source {
    pub(crate) fn new(isa: Isa) -> Self {
        Self {
            isa,
            entries: Vec::new(),
            labels: Labels::default(),
            operands: Vec::new(),
            modifiers: Vec::new(),
            bytes: Vec::new(),
        }
    }

    /// The entry at `index`, if it is half of a VOPD pair.
    pub(crate) fn half_at(&self, index: usize) -> Option<&Statement> {
        let Item::Statement(statement) = &self.entries.get(index)?.item else {
            return None;
        };
        let format = statement.mnemonic.forms(self.isa.target()).next()?.format();
        (format.has(Trait::First) || format.has(Trait::Second)).then_some(statement)
    }
}
