//! Where a form of an instruction keeps its operands and modifiers.

use core::ops::RangeInclusive;

use crate::bits::{Bit, Field, Flag, ShiftedRun, Words};
use crate::screen::Screen;
use crate::selector::{AGPR_DISTANCE, Class, FIRST_VGPR, Kind};
use crate::sizing::Sizing;
use crate::tables::{FORM_BITS, FORM_NAMES, LAYOUTS, TYPES, Trait};
use crate::{
    Access, Element, Encoding, Flow, Mnemonic, Modifier, Opcode, RegisterFile, Role, Suffix,
    Target, TargetSet, Type, WaveSize,
};

/// One way to encode one instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Form(pub(crate) u32);

impl Form {
    #[inline]
    fn number(self) -> usize {
        usize::from(self.0 as u16)
    }

    /// It holds its layout's number too, which spares the decoder a dependent load.
    #[inline]
    pub fn layout(self) -> &'static Layout {
        &LAYOUTS[self.0 as usize >> 16]
    }

    /// Its fixed bits with the opcode, and what the assembler puts in the ignored ones.
    #[inline]
    pub fn bits(self) -> u128 {
        self.layout().bits | u128::from(FORM_BITS[self.number()])
    }

    #[inline]
    pub fn opcode(self) -> Opcode {
        Opcode::ALL[usize::from(FORM_NAMES[self.number()] as u16)]
    }

    #[inline]
    pub fn mnemonic(self) -> Mnemonic {
        Mnemonic((FORM_NAMES[self.number()] >> 16) as u16)
    }
}

/// A set of modifiers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Modifiers(pub(crate) u64);

const _: () = assert!(Modifier::ALL.len() <= 64 && Trait::ALL.len() <= 64);

impl Modifiers {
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
pub struct Layout {
    /// The bits that identify the form.
    pub fixed: u128,
    /// Those among them that hardware ignores, although LLVM does not.
    pub(crate) strict: u128,
    pub(crate) bits: u128,
    /// The bits that mean nothing.
    pub ignored: u128,
    /// The bits of all the modifiers.
    pub setting_bits: u128,
    /// Their values when none is given.
    pub defaults: u128,
    /// The operands, in text order.
    pub slots: &'static [Slot],
    /// The modifiers, in text order.
    pub settings: &'static [Setting],
    pub(crate) modifiers: Modifiers,
    pub(crate) required: Modifiers,
    pub(crate) traits: u64,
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
    pub(crate) judged: u32,
    pub(crate) screen: Screen,
}

impl Layout {
    #[inline]
    pub fn has(&self, wanted: Trait) -> bool {
        self.traits >> wanted as u8 & 1 == 1
    }

    #[inline]
    pub fn setting(&self, modifier: Modifier) -> Option<&'static Setting> {
        if !self.modifiers.contains(modifier) {
            return None;
        }
        self.settings.iter().find(|it| it.modifier == modifier)
    }

    /// Whether the form exists only with `modifier` given.
    pub fn requires(&self, modifier: Modifier) -> bool {
        self.required.contains(modifier)
    }

    /// Whether it reads `file` without naming it.
    pub fn reads(&self, file: RegisterFile) -> bool {
        self.reads.contains(Kind::of(file))
    }

    /// Whether it writes `file` without naming it.
    pub fn writes(&self, file: RegisterFile) -> bool {
        self.writes.contains(Kind::of(file))
    }

    /// The type that `number` has as a constant in `slot`.
    ///
    /// A mixed-precision source is a half wherever the number fits in one.
    #[inline]
    pub fn type_of_integer(&self, slot: &Slot, number: i64) -> Type {
        let fits_half = (i16::MIN.into()..=u16::MAX.into()).contains(&number);
        match self.has(Trait::Mixed) && fits_half {
            true => Type::F16,
            false => slot.ty,
        }
    }

    /// A modifier's bits, or zero if the form lacks it.
    pub(crate) fn raw(&self, modifier: Modifier, words: &Words) -> u32 {
        self.setting(modifier).map_or(0, |it| it.raw(words))
    }
}

/// Where an operand's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The field holds a selector.
    Selector,
    /// The field holds a VGPR's number.
    VectorIndex,
    /// The field holds a number.
    Immediate,
    /// It is always the literal.
    Literal,
    /// It is always VCC.
    Vcc,
    /// It is always `off`.
    Off,
}

/// One operand of a layout. `docs/editing-the-spec.md` explains the flags.
#[derive(Debug)]
pub struct Slot {
    pub role: Role,
    pub ty: Type,
    pub access: Access,
    pub origin: Origin,
    pub optional: bool,
    /// Which part of a listed address it is.
    pub part: u8,
    /// How many parts there is room for. It is zero for other operands.
    pub parts: u8,
    pub(crate) field: Field,
    pub(crate) shift: u8,
    /// The field and the shift together.
    pub(crate) number: ShiftedRun,
    pub(crate) base: u16,
    pub(crate) takes: Class,
    /// What the decoder takes, which can be more.
    pub(crate) decodes: Class,
    /// Whether it is a float to source modifiers, whatever its type.
    pub(crate) is_float: bool,
    pub(crate) words: [u8; 2],
    pub(crate) plus: [Bit; 2],
    pub(crate) neg: Flag,
    pub(crate) abs: Flag,
    pub(crate) sext: Flag,
    pub(crate) high: Flag,
    /// Whether `high` is the top bit of a VGPR's number, and so no bit of a scalar's.
    pub(crate) half_in_field: bool,
    pub(crate) acc: Bit,
    pub(crate) scalar: Bit,
    pub(crate) enable: Bit,
    pub(crate) opposite: Bit,
    /// Whether it is a selector of fixed size that no other bit changes, as most are.
    pub(crate) plain: bool,
}

/// The bit of a selector that chooses the upper half, where that is in the field.
pub(crate) const HIGH_HALF: u16 = 0x80;

impl Slot {
    /// Its size in registers, where other fields have no say.
    #[inline]
    pub fn size(&self, wave_size: WaveSize) -> u8 {
        self.words[wave_size as usize]
    }

    /// Whether it can name a half of a VGPR.
    #[inline]
    pub fn has_halves(&self) -> bool {
        self.high.exists()
    }

    /// Whether it can be a register of `file`.
    pub fn takes(&self, file: RegisterFile) -> bool {
        self.takes.contains(Kind::of(file))
    }

    /// Whether it can be an inline constant.
    pub fn takes_inline(&self) -> bool {
        self.takes.contains(Kind::INLINE)
    }

    /// Whether it can be the literal.
    pub fn takes_literal(&self) -> bool {
        self.takes.contains(Kind::LITERAL)
    }

    #[inline]
    pub(crate) fn plain_selector(&self, words: &Words) -> u16 {
        self.number.get(words) + self.base
    }

    /// The selector, and whether the upper half is meant.
    pub(crate) fn selector(&self, words: &Words) -> (u16, bool) {
        let mut selector = self.plain_selector(words);
        if self.opposite.exists() && !self.opposite.is_set(words) {
            selector |= 1;
        }
        if self.scalar.is_set(words) {
            selector -= FIRST_VGPR;
        }
        let high = self.high.is_set(words);
        if selector < FIRST_VGPR {
            return (selector, high && !self.half_in_field);
        }
        if self.half_in_field {
            selector &= !HIGH_HALF;
        }
        let only_agprs = self.base == 0 && self.takes == Class::only(Kind::of(RegisterFile::Agpr));
        if only_agprs || self.acc.is_set(words) {
            selector += AGPR_DISTANCE;
        }
        (selector, high)
    }
}

/// One modifier of a layout.
#[derive(Debug)]
pub struct Setting {
    pub modifier: Modifier,
    /// Its name in assembly.
    pub text: &'static str,
    pub ty: Type,
    /// The bits of its value that the form has.
    pub present: u32,
    /// The bits of its value that a list in text has, which may be more.
    pub listed: u32,
    pub default: u32,
    pub always_shown: bool,
    pub(crate) field: Field,
}

impl Setting {
    #[inline]
    pub(crate) fn raw(&self, words: &Words) -> u32 {
        self.field.get(words) & self.present
    }

    #[inline]
    pub(crate) fn get(&self, words: &Words) -> i32 {
        self.ty.extend(self.raw(words), self.field.width())
    }
}

/// How a number in an instruction is written and read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Unsigned,
    Signed,
    SignedOrRaw,
    RawOrSigned,
}

/// The name of a value.
#[derive(Debug)]
pub struct Choice {
    pub value: u8,
    pub name: &'static str,
    /// A bit for each value of `scope` that the name goes with.
    pub scopes: u8,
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
    pub(crate) const PLAIN: Self = Self {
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

    /// The number that `width` bits stand for.
    #[inline]
    pub(crate) fn extend(self, raw: u32, width: u8) -> i32 {
        match self.facts().sign {
            Sign::Signed | Sign::SignedOrRaw => (raw << (32 - width)) as i32 >> (32 - width),
            Sign::Unsigned | Sign::RawOrSigned => raw as i32,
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
