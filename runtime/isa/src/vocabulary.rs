//! The words that describe instructions: roles, types, modifiers, traits and encodings.

use core::ops::RangeInclusive;

use crate::constant::Element;
use crate::target::{Target, TargetSet};

wavetrap_codegen::vocabulary!();

impl Encoding {
    /// The unit that executes it.
    pub const fn unit(self) -> Unit {
        UNITS[self as usize]
    }

    /// Whether it runs once for the whole wave, whatever EXEC holds.
    pub const fn is_scalar(self) -> bool {
        SCALAR_UNITS[self.unit() as usize]
    }
}

/// What decides the size of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sizing {
    Fixed,
    Cbsz,
    Blgp,
    MatrixAFmt,
    MatrixBFmt,
    Texels,
    Address,
    Ray,
}

/// The shape of an image.
#[derive(Debug)]
pub struct Dimension {
    /// Its name in assembly, without a prefix.
    pub name: &'static str,
    pub(crate) coordinates: u8,
    pub(crate) gradients: u8,
    pub(crate) multisampled: bool,
}

/// The name of a value.
#[derive(Debug)]
pub struct Choice {
    /// The number in the instruction.
    pub value: u8,
    /// Its name in assembly.
    pub name: &'static str,
    /// A bit for each value of `scope` that the name goes with.
    pub scopes: u8,
    /// The targets that have the name.
    pub targets: TargetSet,
}

pub(crate) struct TypeFacts {
    pub(crate) element: Element,
    pub(crate) written_as: Element,
    pub(crate) half: bool,
    pub(crate) sizing: Sizing,
    pub(crate) sizes: &'static [u8],
    pub(crate) sign: Sign,
    pub(crate) choices: &'static [Choice],
    pub(crate) by_number: bool,
}

impl TypeFacts {
    const PLAIN: Self = Self {
        element: Element::Int32,
        written_as: Element::Int32,
        half: false,
        sizing: Sizing::Fixed,
        sizes: &[],
        sign: Sign::Unsigned,
        choices: &[],
        by_number: false,
    };
}

impl Type {
    /// How an operand of this type reads a constant.
    #[inline]
    pub const fn element(self) -> Element {
        self.facts().element
    }

    /// Whether a value of this type fills only half of a register.
    #[inline]
    pub const fn is_half(self) -> bool {
        self.facts().half
    }

    #[inline]
    pub(crate) const fn facts(self) -> &'static TypeFacts {
        &TYPES[self as usize]
    }

    /// How text has its constants.
    #[doc(hidden)]
    #[inline]
    pub const fn written_as(self) -> Element {
        self.facts().written_as
    }

    /// Its named values on `target`.
    #[doc(hidden)]
    pub fn choices(self, target: Target) -> impl Iterator<Item = &'static Choice> + Clone {
        let all = self.facts().choices.iter();
        all.filter(move |choice| choice.targets.contains(target))
    }

    /// Whether text may give one of its named values as a number.
    #[doc(hidden)]
    pub const fn takes_numbers(self) -> bool {
        self.facts().by_number
    }

    /// Whether the type names some values, but not this one.
    #[inline]
    pub(crate) fn is_reserved(self, target: Target, value: u32) -> bool {
        let is_it = |choice: &Choice| u32::from(choice.value) == value;
        !self.facts().choices.is_empty() && !self.choices(target).any(is_it)
    }

    /// Whether the top bit of its field is a sign.
    #[inline]
    pub(crate) const fn is_signed(self) -> bool {
        matches!(self.facts().sign, Sign::Signed | Sign::SignedOrRaw)
    }

    /// The number that `width` bits stand for.
    #[inline]
    pub(crate) fn extend(self, raw: u32, width: u8) -> i32 {
        match self.is_signed() {
            true => (raw << (32 - width)) as i32 >> (32 - width),
            false => raw as i32,
        }
    }

    /// The numbers that may be written for `width` bits.
    #[inline]
    pub(crate) fn range(self, width: u8) -> RangeInclusive<i32> {
        let half = 1 << (width - 1);
        match self.facts().sign {
            Sign::Unsigned => 0..=2 * half - 1,
            Sign::Signed => -half..=half - 1,
            Sign::SignedOrRaw | Sign::RawOrSigned => -half..=2 * half - 1,
        }
    }
}
