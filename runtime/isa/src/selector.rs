//! What the number in an operand field selects.

use core::fmt;

use crate::constant::InlineConstant;
use crate::register::{Register, RegisterFile};
use crate::target::{ByTarget, Target, TargetSet};

wavetrap_codegen::selectors!();

/// The selector of `v0`. A field that reaches only VGPRs counts from here.
pub(crate) const FIRST_VGPR: u16 = 256;

/// How far the AGPRs' selectors are from the VGPRs'.
pub(crate) const AGPR_DISTANCE: u16 = 256;

/// A register file, the inline constants, an escape, or none of those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SelectorKind(u8);

impl SelectorKind {
    pub(crate) const INLINE: Self = Self(RegisterFile::ALL.len() as u8);
    pub(crate) const LITERAL: Self = Self(Self::INLINE.0 + 1 + Escape::Literal as u8);
    pub(crate) const LITERAL64: Self = Self(Self::INLINE.0 + 1 + Escape::Literal64 as u8);

    /// How many words of literal it announces.
    #[inline]
    pub(crate) fn literal_words(self) -> u8 {
        u8::from(self == Self::LITERAL) + 2 * u8::from(self == Self::LITERAL64)
    }

    pub(crate) const fn of(file: RegisterFile) -> Self {
        Self(file as u8)
    }

    #[inline]
    pub(crate) const fn file(self) -> Option<RegisterFile> {
        match self.0 < Self::INLINE.0 {
            true => Some(RegisterFile::ALL[self.0 as usize]),
            false => None,
        }
    }

    fn escape(self) -> Option<Escape> {
        let index = self.0.checked_sub(Self::INLINE.0 + 1)?;
        Escape::ALL.get(usize::from(index)).copied()
    }
}

/// A set of [`SelectorKind`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Class(pub(crate) u32);

impl Class {
    pub(crate) const fn only(kind: SelectorKind) -> Self {
        Self(1u32.wrapping_shl(kind.0 as u32))
    }

    #[inline]
    pub(crate) fn contains(self, kind: SelectorKind) -> bool {
        self.0.wrapping_shr(kind.0.into()) & 1 == 1
    }

    pub(crate) fn files(self) -> impl Iterator<Item = RegisterFile> + Clone {
        let all = RegisterFile::ALL.iter().copied();
        all.filter(move |&file| self.contains(SelectorKind::of(file)))
    }
}

/// A set of [`SelectorKind`]s, and above it a set of sizes. A selector is valid in a field, and
/// announces no literal, if their two masks have no bit in common.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ValidationMask(pub(crate) u64);

impl ValidationMask {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(u64::MAX);

    /// A selector's own kind, and the sizes that are more than its `room`.
    const fn of_selector(kind: SelectorKind, room: u32) -> Self {
        Self::new(Class::only(kind).0, u32::MAX.unbounded_shl(room))
    }

    /// The literal and the kinds outside a field's class, and its size in either size of wave.
    pub(crate) const fn of_field(class: Class, [wave32, wave64]: [u8; 2]) -> Self {
        let literals =
            Class::only(SelectorKind::LITERAL).0 | Class::only(SelectorKind::LITERAL64).0;
        let kinds = !class.0 | literals;
        Self::new(kinds, 1 << (wave32 - 1) | 1 << (wave64 - 1))
    }

    const fn new(kinds: u32, sizes: u32) -> Self {
        Self((sizes as u64) << 32 | kinds as u64)
    }
}

/// What one selector means on one target.
#[derive(Clone, Copy, Debug)]
#[repr(align(4))]
pub(crate) struct Meaning {
    pub(crate) kind: SelectorKind,
    index: u8,
    /// How many registers a tuple may have from this one on.
    room: u8,
    /// The low bits of the index that hardware ignores in a long tuple.
    unaligned: u8,
}

/// Tables by selector, padded to a power of two so that a masked one needs no bounds check.
pub(crate) struct Meanings {
    all: [Meaning; 1024],
    pub(crate) masks: [ValidationMask; 1024],
}

impl Meanings {
    const fn new(packed: [u32; 768]) -> Self {
        let padding = Meaning::unpack(u32::MAX);
        let mut tables = Self {
            all: [padding; 1024],
            masks: [padding.mask(); 1024],
        };
        let mut selector = 0;
        while selector < packed.len() {
            let meaning = Meaning::unpack(packed[selector]);
            tables.all[selector] = meaning;
            tables.masks[selector] = meaning.mask();
            selector += 1;
        }
        tables
    }

    #[inline]
    pub(crate) const fn of(&self, selector: u16) -> Meaning {
        self.all[selector as usize % 1024]
    }
}

impl Meaning {
    const fn mask(self) -> ValidationMask {
        ValidationMask::of_selector(self.kind, self.room as u32)
    }

    const fn unpack(packed: u32) -> Self {
        let [kind, index, room, unaligned] = packed.to_le_bytes();
        Self {
            kind: SelectorKind(kind),
            index,
            room,
            unaligned,
        }
    }

    #[inline]
    pub(crate) fn of(target: Target, selector: u16) -> Self {
        MEANINGS[target as usize].of(selector)
    }

    /// The first of `words` registers.
    #[inline]
    pub(crate) const fn first(self, words: u8) -> u8 {
        let ignored = if words > 2 { u8::MAX } else { words / 2 };
        self.index & !(self.unaligned & ignored)
    }

    #[inline]
    pub(crate) fn has_room_for(self, words: u8) -> bool {
        u16::from(self.first(words)) + u16::from(words)
            <= u16::from(self.index) + u16::from(self.room)
    }
}

/// What a nine-bit source field selects on a target.
///
/// ```
/// use wavetrap::isa::{Selector, Target};
///
/// assert_eq!(Selector::new(Target::Gfx803, 108).to_string(), "tba_lo");
/// assert_eq!(Selector::new(Target::Gfx900, 108).to_string(), "ttmp0");
/// let m0 = Selector::new(Target::Gfx1030, 124);
/// assert_eq!(m0.number(Target::Gfx1100), Some(125));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Selector {
    /// One register.
    Register(Register),
    /// A constant.
    Inline(InlineConstant),
    /// A further word.
    Escape(Escape),
    /// A number with no meaning.
    Reserved(u16),
}

impl Selector {
    /// How many numbers a source field holds.
    pub const COUNT: u16 = 512;

    /// The meaning of `number`.
    pub fn new(target: Target, number: u16) -> Self {
        let Meaning { kind, index, .. } = Meaning::of(target, number);
        match (kind.file(), kind.escape()) {
            _ if number >= Self::COUNT => Self::Reserved(number),
            (Some(file), _) => Self::Register(Register::new(file, index, 1)),
            (_, Some(escape)) => Self::Escape(escape),
            _ if kind == SelectorKind::INLINE => Self::Inline(InlineConstant(number as u8)),
            _ => Self::Reserved(number),
        }
    }

    /// The number with this meaning, if `target` has one.
    pub fn number(self, target: Target) -> Option<u16> {
        let number = match self {
            Self::Register(register) => register.selector(target).ok()?,
            Self::Inline(constant) => constant.selector().into(),
            Self::Escape(escape) => escape.selector(target)?,
            Self::Reserved(number) => number,
        };
        (number < Self::COUNT && Self::new(target, number) == self).then_some(number)
    }

    /// The register, if it is one.
    pub const fn register(self) -> Option<Register> {
        match self {
            Self::Register(register) => Some(register),
            _ => None,
        }
    }

    /// Whether it is a register of `file`.
    pub fn is_in(self, file: RegisterFile) -> bool {
        self.register().is_some_and(|it| it.file == file)
    }

    /// Whether it is a register that all lanes share.
    pub fn is_scalar_register(self) -> bool {
        self.register().is_some_and(|it| !it.file.is_vector())
    }

    /// Whether it is a VGPR.
    pub fn is_vector_register(self) -> bool {
        self.register().is_some_and(|it| it.file.is_vector())
    }

    /// Whether it is an inline constant or the literal.
    pub const fn is_constant(self) -> bool {
        matches!(
            self,
            Self::Inline(_) | Self::Escape(Escape::Literal | Escape::Literal64)
        )
    }
}

impl Escape {
    /// The number that announces it.
    #[inline]
    pub const fn selector(self, target: Target) -> Option<u16> {
        ESCAPES[self as usize].get(target)
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Register(register) => register.fmt(f),
            Self::Inline(constant) => constant.fmt(f),
            Self::Escape(escape) => f.pad(escape.name()),
            Self::Reserved(number) => write!(f, "reserved selector {number}"),
        }
    }
}
