//! The bits of one operand, and those of one modifier.

use crate::bits::{Bit, Bits, Flag, ShiftedRun, ShortNumber, Words};
use crate::operand::Access;
use crate::register::RegisterFile;
use crate::selector::{AGPR_DISTANCE, Class, Escape, FIRST_VGPR, SelectorKind};
use crate::target::{Target, WaveSize};
use crate::values::Lookup;
use crate::vocabulary::{Modifier, Origin, Role, Sizing, Type};

/// One operand of a format. `docs/editing-the-spec.md` explains the flags.
#[derive(Debug)]
pub struct OperandField {
    pub role: Role,
    pub ty: Type,
    pub access: Access,
    pub origin: Origin,
    pub optional: bool,
    /// The role whose top bits in MODE a VGPR gets here.
    pub(crate) msb: Option<Role>,
    /// Which part of a listed address it is.
    pub part: u8,
    /// How many parts there is room for. It is zero for other operands.
    pub parts: u8,
    pub(crate) bits: Bits,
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
    /// The bits of the first two words that must be clear for it to be read as a plain one is.
    pub(crate) plain_unless: Option<u64>,
    pub(crate) lookup: Lookup,
    /// Where it is an immediate that is quick to read.
    pub(crate) immediate: Option<ShortNumber>,
}

/// The bit of a selector that chooses the upper half, where that is in the field.
pub(crate) const HIGH_HALF: u16 = 0x80;

impl OperandField {
    /// Its size in registers, where other fields have no say.
    #[inline]
    pub fn size(&self, wave_size: WaveSize) -> u8 {
        self.words[wave_size as usize]
    }

    /// Its size in registers, unless other fields have a say.
    pub fn fixed_size(&self, wave_size: WaveSize) -> Option<u8> {
        let grows = self.plus.iter().any(|bit| bit.exists());
        (self.ty.facts().sizing == Sizing::Fixed && !grows).then(|| self.size(wave_size))
    }

    /// Whether it can be `off` with some modifiers.
    pub fn takes_off(&self) -> bool {
        self.origin == Origin::Off || self.enable.exists() || self.words[0] == 0
    }

    /// Whether it can name a half of a VGPR.
    #[inline]
    pub fn has_halves(&self) -> bool {
        self.high.exists()
    }

    /// Whether it can be a register of `file`.
    #[inline]
    pub fn takes(&self, file: RegisterFile) -> bool {
        self.takes.contains(SelectorKind::of(file))
    }

    /// Whether it can be an inline constant.
    pub fn takes_inline(&self) -> bool {
        self.takes.contains(SelectorKind::INLINE)
    }

    /// Whether it can be the literal.
    pub fn takes_literal(&self) -> bool {
        self.takes.contains(SelectorKind::LITERAL)
    }

    /// Whether it can be a literal of 64 bits on `target`.
    pub fn takes_literal64(&self, target: Target) -> bool {
        self.takes.contains(SelectorKind::LITERAL64) && Escape::Literal64.selector(target).is_some()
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
        let only_agprs =
            self.base == 0 && self.takes == Class::only(SelectorKind::of(RegisterFile::Agpr));
        if only_agprs || self.acc.is_set(words) {
            selector += AGPR_DISTANCE;
        }
        (selector, high)
    }
}

/// One modifier of a format.
#[derive(Debug)]
pub struct ModifierField {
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
    pub(crate) bits: Bits,
}

impl ModifierField {
    #[inline]
    pub(crate) fn raw(&self, words: &Words) -> u32 {
        self.bits.get(words) & self.present
    }

    #[inline]
    pub(crate) fn get(&self, words: &Words) -> i32 {
        self.ty.extend(self.raw(words), self.bits.width())
    }
}
