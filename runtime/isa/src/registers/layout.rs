//! A register as a whole.

use core::{fmt, ptr};

use super::{Field, LAYOUTS};
use crate::target::{ByTarget, Target, TargetSet};

/// A register, a word of a descriptor or a packed operand.
pub struct Layout {
    pub(super) name: &'static str,
    pub(super) doc: &'static str,
    pub(super) aliases: &'static [&'static str],
    pub(super) targets: TargetSet,
    pub(super) size: u8,
    pub(super) hwreg: ByTarget<u8>,
    pub(super) text: ByTarget<&'static [&'static str]>,
    pub(super) address: ByTarget<u32>,
    pub(super) fields: &'static [&'static Field],
}

impl Layout {
    /// Every register of every target.
    pub fn all() -> impl Iterator<Item = &'static Self> + Clone {
        LAYOUTS.iter().copied()
    }

    /// The registers of `target`.
    pub fn on(target: Target) -> impl Iterator<Item = &'static Self> + Clone {
        Self::all().filter(move |layout| layout.targets.contains(target))
    }

    /// The register of `target` that has this name, in any letter case. The names that assemblers
    /// and AMD's headers use will do too, such as `HW_REG_STATUS` and `SQ_WAVE_STATUS`.
    pub fn from_name(target: Target, name: &str) -> Option<&'static Self> {
        const PREFIXES: [&str; 5] = ["", "HW_REG_", "HW_REG_WAVE_", "SQ_WAVE_", "SQ_"];
        let mut stems = PREFIXES.iter().filter_map(|prefix| {
            let (start, stem) = name.split_at_checked(prefix.len())?;
            start.eq_ignore_ascii_case(prefix).then_some(stem)
        });
        stems.find_map(|stem| Self::on(target).find(|layout| layout.is_called(target, stem)))
    }

    fn is_called(&self, target: Target, name: &str) -> bool {
        let texts = self.assembly_names(target).iter();
        let stems = texts.map(|text| {
            text.trim_start_matches("HW_REG_")
                .trim_start_matches("WAVE_")
        });
        let mut names = stems.chain([self.name]).chain(self.aliases.iter().copied());
        names.any(|known| known.eq_ignore_ascii_case(name))
    }

    /// The register that `s_getreg_b32` reads by this id.
    pub fn from_hwreg(target: Target, id: u8) -> Option<&'static Self> {
        Self::all().find(|layout| layout.hwreg(target) == Some(id))
    }

    /// The register at this byte address of the command processor.
    pub fn from_address(target: Target, address: u32) -> Option<&'static Self> {
        Self::all().find(|layout| layout.address(target) == Some(address))
    }

    /// Its name, in upper case.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Its other names.
    pub const fn aliases(&self) -> &'static [&'static str] {
        self.aliases
    }

    /// What it is for.
    pub const fn doc(&self) -> &'static str {
        self.doc
    }

    /// The targets that have it.
    pub const fn targets(&self) -> TargetSet {
        self.targets
    }

    /// How many bits it has.
    pub const fn size(&self) -> u32 {
        self.size as u32
    }

    /// Its id for `s_getreg_b32`, if it is a hwreg of `target`.
    #[inline]
    pub const fn hwreg(&self, target: Target) -> Option<u8> {
        self.hwreg.get(target)
    }

    /// What LLVM's syntax calls the hwreg. The first name is the one printed.
    pub fn assembly_names(&self, target: Target) -> &'static [&'static str] {
        self.text.get(target).unwrap_or_default()
    }

    /// Its byte address for the command processor, if it has one.
    pub const fn address(&self, target: Target) -> Option<u32> {
        self.address.get(target)
    }

    /// Its fields on `target`. One with [parts](Field::is_part) is followed by them.
    pub fn fields(&self, target: Target) -> impl Iterator<Item = &'static Field> + Clone + use<> {
        let all = self.fields.iter().copied();
        all.filter(move |field| field.mask(target) != 0)
    }

    /// The field with this name, in any letter case.
    pub fn field(&self, target: Target, name: &str) -> Option<&'static Field> {
        self.fields(target).find(|field| {
            field.name(target).eq_ignore_ascii_case(name) || field.name.eq_ignore_ascii_case(name)
        })
    }

    /// The bits that belong to a field on `target`. The others are reserved.
    pub fn defined_bits(&self, target: Target) -> u32 {
        let masks = self.fields.iter().map(|field| field.mask(target));
        masks.fold(0, |all, mask| all | mask)
    }
}

impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Eq for Layout {}

impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}
