//! The instruction set: rows, and the forms that the encodings give them.
//!
//! [`InstructionSet::load`] reads the rows. [`InstructionSet::expand`] crosses each with the forms
//! of its format, which is the slow part and the one that finds faults in encodings.

mod decoding;
mod encodings;
mod field;
mod format;
mod forms;
mod modifiers;
mod operands;
mod rows;
mod selectors;
mod signature;
mod viewpoint;
mod vocabulary;

pub use decoding::{DecodeTable, Group, PREFIX_SHIFT};
pub use encodings::Piece;
pub use field::{Bit, Field, MAX_WORDS, Run, Words};
pub use format::{Format, Pattern};
pub use forms::{Form, Forms};
pub use modifiers::ModifierField;
pub use operands::{OperandField, Origin};
pub use rows::Row;
pub use selectors::{
    Class, ConstantBus, Escape, FloatConstant, IntegerRun, RegisterFile, SelectorRange, Selectors,
    Shape,
};
pub use signature::{Argument, Signature, SourceModifiers};
pub use vocabulary::{
    Choice, Dimension, Flow, ImmediateType, Modifier, Role, Shown, Sign, Trait, Unit, ValueType,
    Vocabulary,
};

use crate::targets::Targets;
use crate::{Files, Problems, Source};
use encodings::Encodings;

/// Every instruction, and the words that describe them.
#[derive(Debug)]
pub struct InstructionSet<'a> {
    /// The processors.
    pub targets: Targets,
    /// What operand fields select.
    pub selectors: Selectors,
    /// Roles, types, modifiers and traits.
    pub vocabulary: Vocabulary,
    /// The rows, with families expanded, and split where their targets differ.
    pub rows: Vec<Row<'a>>,
    encodings: Encodings<'a>,
}

impl<'a> InstructionSet<'a> {
    /// Loads the project's own spec.
    ///
    /// # Errors
    /// As [`Self::read`].
    #[cfg(feature = "embed")]
    pub fn load() -> Result<Self, Problems> {
        Self::read(Files::embedded())
    }

    /// Loads the instruction set of `files`.
    ///
    /// # Errors
    /// As [`Self::read_without_rows`], or the problems of the rows.
    pub fn read(files: &'a Files) -> Result<Self, Problems> {
        let mut set = Self::read_without_rows(files)?;
        let mut problems = Problems::default();
        set.rows = rows::read(&files.sources("instructions/"), &set, &mut problems);
        problems.finish(set)
    }

    /// Loads all but the rows, which is much quicker.
    ///
    /// # Errors
    /// The problems of the targets, selectors, operands and encodings.
    pub fn read_without_rows(files: &'a Files) -> Result<Self, Problems> {
        let targets = Targets::read(files)?;
        let mut problems = Problems::default();
        let selectors = Selectors::read(files.source("selectors.yaml"), &targets, &mut problems);
        let vocabulary = Vocabulary::read(files.source("operands.yaml"), &targets, &mut problems);
        let encodings = Encodings::read(&files.sources("encodings/"), &mut problems);
        let (Some(selectors), Some(vocabulary), Some(encodings)) =
            (selectors, vocabulary, encodings)
        else {
            return Err(problems);
        };
        let set = Self {
            targets,
            selectors,
            vocabulary,
            rows: Vec::new(),
            encodings,
        };
        set.encodings.check_names(&set.vocabulary, &mut problems);
        problems.finish(set)
    }

    /// Lays out every form of every row.
    ///
    /// # Errors
    /// If a row does not fit its format, or two forms cannot be told apart.
    pub fn expand(&self) -> Result<Forms<'_>, Problems> {
        Forms::of(self)
    }

    /// The rows' names, each once, in the spec's order.
    pub fn opcodes(&self) -> Vec<&str> {
        let mut seen = std::collections::HashSet::new();
        let names = self.rows.iter().map(|row| row.name.as_str());
        names.filter(|name| seen.insert(*name)).collect()
    }

    /// Every spelling and alias, each once, in alphabetical order.
    pub fn mnemonics(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.rows.iter().flat_map(Row::mnemonics).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The unit that executes `row`.
    pub fn unit_of(&self, row: &Row) -> Option<&str> {
        let (_, format) = self.encodings.format(&row.signature.format).ok()?;
        let mut names = format.forms.first()?.encoding.iter();
        names.find_map(|name| self.public_encodings().find(|it| it.name() == name)?.unit())
    }

    /// The pieces that are public encodings, each name once.
    pub fn public_encodings(&self) -> impl Iterator<Item = &Piece> {
        self.encodings
            .pieces()
            .filter(|piece| piece.doc().is_some())
    }
}

/// A row of a list in the spec.
trait Named {
    /// What the list's rows are called in messages.
    const KIND: &'static str;

    fn name(&self) -> &str;
}

macro_rules! named {
    ($($row:ty: $kind:literal),*) => {$(
        impl $crate::instructions::Named for $row {
            const KIND: &'static str = $kind;

            fn name(&self) -> &str {
                &self.name
            }
        }
    )*};
}
use named;

/// The row of `list` that is called `name`.
fn find<'a, T: Named>(list: &'a [T], name: &str) -> Result<&'a T, String> {
    let found = list.iter().find(|row| row.name() == name);
    found.ok_or_else(|| crate::problem::unknown(T::KIND, name, list.iter().map(T::name)))
}

/// Reports each row of `list` whose name an earlier one has.
fn check_unique<T: Named>(list: &[T], source: Source<'_>, problems: &mut Problems) {
    for (index, row) in list.iter().enumerate() {
        if list[..index].iter().any(|other| other.name() == row.name()) {
            let message = format!("this {} is defined twice; rename one", T::KIND);
            problems.add(source.row(row.name()).nth(1), message);
        }
    }
}
