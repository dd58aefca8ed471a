//! Where a form of an instruction keeps its operands and modifiers.

use crate::bits::Words;
use crate::fields::{ModifierField, OperandField};
use crate::register::RegisterFile;
use crate::selector::{Class, SelectorKind};
use crate::vocabulary::{Encoding, Flow, Modifier, Trait, Type};

/// What follows a mnemonic to choose among its forms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Suffix {
    /// Nothing: the first form that fits, which is the shortest.
    #[default]
    None,
    /// `_e32`
    E32,
    /// `_e64`
    E64,
    /// `_sdwa`
    Sdwa,
    /// `_dpp`
    Dpp,
    /// `_e64_dpp`
    E64Dpp,
}

impl Suffix {
    #[doc(hidden)]
    pub const ALL: &'static [Self] = &[
        Self::None,
        Self::E32,
        Self::E64,
        Self::Sdwa,
        Self::Dpp,
        Self::E64Dpp,
    ];

    /// Its text, with the underscore.
    pub const fn text(self) -> &'static str {
        match self {
            Self::None => "",
            Self::E32 => "_e32",
            Self::E64 => "_e64",
            Self::Sdwa => "_sdwa",
            Self::Dpp => "_dpp",
            Self::E64Dpp => "_e64_dpp",
        }
    }

    /// Whether text with this suffix may mean a form of that format.
    #[inline]
    pub(crate) fn admits(self, format: &Format) -> bool {
        match (self, format.suffix) {
            (Self::None, _) => !format.has(Trait::NeedsSuffix),
            (Self::E32, Self::None) => true,
            (_, own) => self == own,
        }
    }
}

/// A set of modifiers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ModifierSet(pub(crate) u128);

const _: () = assert!(Modifier::ALL.len() <= 128 && Trait::ALL.len() <= 128);

impl ModifierSet {
    #[inline]
    pub(crate) fn contains(self, modifier: Modifier) -> bool {
        self.0 >> modifier as u8 & 1 == 1
    }

    /// A member that `other` lacks.
    #[inline]
    pub(crate) fn first_outside(self, other: Self) -> Option<Modifier> {
        let index = (self.0 & !other.0).trailing_zeros();
        Modifier::ALL.get(index as usize).copied()
    }
}

/// All that the forms of several instructions have in common.
#[derive(Debug)]
#[repr(align(128))]
pub struct Format {
    /// The bits that identify the form.
    pub fixed: u128,
    /// Those among them that hardware ignores, although LLVM does not.
    pub(crate) strict: u128,
    pub(crate) bits: u128,
    /// The bits that mean nothing.
    pub ignored: u128,
    /// The bits of all the modifiers.
    pub modifier_bits: u128,
    /// Their values when none is given.
    pub defaults: u128,
    /// The operands, in text order.
    pub operands: &'static [OperandField],
    /// The modifiers, in text order.
    pub modifiers: &'static [ModifierField],
    pub(crate) modifier_set: ModifierSet,
    pub(crate) required: ModifierSet,
    pub(crate) traits: u128,
    pub(crate) reads: Class,
    pub(crate) writes: Class,
    pub encoding: Encoding,
    pub suffix: Suffix,
    pub flow: Flow,
    /// The size without a literal.
    pub words: u8,
    /// Whether a modifier is printed even at its default.
    pub always_shown: bool,
    /// Whether a modifier has reserved values.
    pub(crate) has_choices: bool,
    /// A bit for each operand that can be invalid, or the literal.
    pub(crate) validated: u32,
}

impl Format {
    #[inline]
    pub fn has(&self, wanted: Trait) -> bool {
        self.traits >> wanted as u8 & 1 == 1
    }

    #[inline]
    pub fn modifier(&self, modifier: Modifier) -> Option<&'static ModifierField> {
        if !self.modifier_set.contains(modifier) {
            return None;
        }
        self.modifiers.iter().find(|it| it.modifier == modifier)
    }

    /// Whether the form exists only with `modifier` given.
    pub fn requires(&self, modifier: Modifier) -> bool {
        self.required.contains(modifier)
    }

    /// Whether it reads `file` without naming it.
    pub fn reads(&self, file: RegisterFile) -> bool {
        self.reads.contains(SelectorKind::of(file))
    }

    /// Whether it writes `file` without naming it.
    pub fn writes(&self, file: RegisterFile) -> bool {
        self.writes.contains(SelectorKind::of(file))
    }

    /// The type that `number` has as a constant in `field`.
    ///
    /// A mixed-precision source is a half wherever the number fits in one.
    #[inline]
    pub fn type_of_integer(&self, field: &OperandField, number: i64) -> Type {
        let fits_half = (i16::MIN.into()..=u16::MAX.into()).contains(&number);
        match self.has(Trait::Mixed) && fits_half {
            true if field.ty == Type::Bf16x2 => Type::Bf16,
            true => Type::F16,
            false => field.ty,
        }
    }

    /// A modifier's bits, or zero if the form lacks it.
    pub(crate) fn raw(&self, modifier: Modifier, words: &Words) -> u32 {
        self.modifier(modifier).map_or(0, |it| it.raw(words))
    }
}
