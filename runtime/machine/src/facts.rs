//! What the spec says about waves.

use wavetrap_isa::Target;

use crate::choices::{
    AtomicDenormals, LaunchValue, MinMaxDenormals, NanPair, NumberFormat, UserSgpr,
};

/// Bits of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask(pub u32);

impl Mask {
    /// Its lowest bit.
    pub const fn shift(self) -> u32 {
        self.0.trailing_zeros() % 32
    }

    /// The number that these bits of `word` hold.
    #[inline]
    pub const fn get(self, word: u32) -> u32 {
        (word & self.0) >> self.shift()
    }

    /// As much of `value` as fits, in place.
    #[inline]
    pub const fn place(self, value: u32) -> u32 {
        value << self.shift() & self.0
    }

    /// `word` with `value` in these bits.
    #[inline]
    pub const fn replace(self, word: u32, value: u32) -> u32 {
        word & !self.0 | self.place(value)
    }
}

/// Fields of hwregs, each with its register's id. There are none where a target lacks them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HwBits(pub &'static [(u8, Mask)]);

impl HwBits {
    /// No field.
    pub const NONE: Self = Self(&[]);

    /// Whether the target has any of the fields.
    pub const fn exists(self) -> bool {
        !self.0.is_empty()
    }

    /// The bits that are in one register.
    pub fn within(self, register: u8) -> u32 {
        let own = self.0.iter().filter(|(id, _)| *id == register);
        own.fold(0, |all, (_, mask)| all | mask.0)
    }
}

/// How well founded a rule of the model is. This project has checked none on a GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Evidence {
    /// Linux's handlers work with it, and fail with a plausible alternative.
    Needed,
    /// Linux's handlers work with it.
    Sufficient,
    /// It is in AMD's manuals, driver, compiler or debugger.
    Documented,
    /// Others report it from hardware.
    Measured,
    /// It follows from those, but nothing states it.
    Inferred,
}

impl Evidence {
    /// Its name in the spec.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Needed => "needed",
            Self::Sufficient => "sufficient",
            Self::Documented => "documented",
            Self::Measured => "measured",
            Self::Inferred => "inferred",
        }
    }
}

/// A rule of the model, and what it rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Basis {
    /// How well founded it is.
    pub evidence: Evidence,
    /// The rule in words.
    pub rule: &'static str,
    /// Where to read of it: a manual and its section, or a file and its symbol.
    pub source: Option<&'static str>,
}

impl Basis {
    #[doc(hidden)]
    pub const fn new(evidence: Evidence, rule: &'static str, source: Option<&'static str>) -> Self {
        Self {
            evidence,
            rule,
            source,
        }
    }
}

wavetrap_codegen::machine_facts!();

impl Facts {
    /// The bits of an address, without the copies of its highest.
    #[inline]
    pub const fn address_mask(&self) -> u64 {
        u64::MAX >> (u64::BITS - self.address_bits)
    }

    /// An address with its highest bit copied upwards, as a pointer must be.
    #[inline]
    pub const fn canonical(&self, address: u64) -> u64 {
        let unused = u64::BITS - self.address_bits;
        ((address << unused).cast_signed() >> unused).cast_unsigned()
    }
}
