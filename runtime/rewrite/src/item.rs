//! Code that has no addresses yet: instructions and data, with labels for what they refer to.

use std::ops::Range;

use wavetrap_isa::{Instruction, Role};

/// A place among the items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Label(pub(crate) usize);

/// Hands out labels. The first ones stand for the starts of a program's pieces.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Labels {
    pub(crate) count: usize,
}

impl Labels {
    pub(crate) fn fresh(&mut self) -> Label {
        self.count += 1;
        Label(self.count - 1)
    }
}

/// What an address stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Destination {
    /// This many bytes after a label.
    Code(Label, u64),
    /// An address outside the code's section, which does not change.
    Data(u64),
}

impl From<Label> for Destination {
    fn from(label: Label) -> Self {
        Self::Code(label, 0)
    }
}

/// Which bits of a distance an operand holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bits {
    Low,
    High,
    All,
}

/// An operand that holds the distance from the PC to some address.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Addend {
    pub(crate) role: Role,
    pub(crate) bits: Bits,
    pub(crate) is_subtracted: bool,
}

/// Room that puts the next item `offset` bytes after a multiple of `alignment`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Padding {
    pub(crate) alignment: u64,
    pub(crate) offset: u64,
    /// What it takes beyond that. It is a multiple of the alignment.
    pub(crate) extra: u64,
    pub(crate) filler: u32,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Label(Label),
    /// An instruction that is the same wherever it lies.
    Plain(Instruction),
    Branch(Instruction, Destination),
    /// An instruction that adds the distance from `pc` to `destination`.
    Relative {
        instruction: Instruction,
        addend: Addend,
        pc: Label,
        destination: Destination,
    },
    /// Bytes of the original section, by their offsets.
    Data(Range<usize>),
    Padding(Padding),
    /// Where an instruction was.
    Removed,
}

/// Who has asked for an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Original,
    Patch,
    /// The rewriter, to mend a hazard or to extend a branch.
    Rewriter,
}

#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub(crate) kind: Kind,
    pub(crate) source: Source,
    /// The address in the original that errors name.
    pub(crate) origin: u64,
}

impl Item {
    pub(crate) fn instruction(&self) -> Option<&Instruction> {
        match &self.kind {
            Kind::Plain(instruction)
            | Kind::Branch(instruction, _)
            | Kind::Relative { instruction, .. } => Some(instruction),
            _ => None,
        }
    }

    /// Its size if it lies at `address`.
    pub(crate) fn size(&self, address: u64) -> u64 {
        match &self.kind {
            Kind::Data(range) => range.len() as u64,
            Kind::Padding(it) => it.extra + it.offset.wrapping_sub(address) % it.alignment,
            _ => self.instruction().map_or(0, |it| it.size() as u64),
        }
    }

    /// An item that the rewriter puts next to this one.
    pub(crate) fn neighbour(&self, kind: Kind) -> Self {
        Self {
            kind,
            source: Source::Rewriter,
            origin: self.origin,
        }
    }
}
