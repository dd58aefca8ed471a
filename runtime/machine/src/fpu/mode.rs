//! The settings of the MODE register that arithmetic obeys, and the flags that it raises.

use std::ops::{BitOr, BitOrAssign};

use crate::choices::{MinMaxDenormals, NanPair};

/// Where a result that lies between two floats goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    NearestEven,
    Up,
    Down,
    TowardZero,
}

impl Rounding {
    /// Reads the low two bits as one half of MODE.FP_ROUND.
    pub(crate) const fn from_field(field: u32) -> Self {
        match field & 3 {
            0 => Self::NearestEven,
            1 => Self::Up,
            2 => Self::Down,
            _ => Self::TowardZero,
        }
    }
}

/// Whether denormals are kept, or replaced by a zero of their sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Denormals {
    pub(crate) keep_inputs: bool,
    pub(crate) keep_outputs: bool,
}

impl Denormals {
    pub(crate) const FLUSH: Self = Self::from_field(0);
    pub(crate) const KEEP: Self = Self::from_field(3);

    /// Reads the low two bits as one half of MODE.FP_DENORM.
    pub(crate) const fn from_field(field: u32) -> Self {
        Self {
            keep_inputs: field & 1 != 0,
            keep_outputs: field & 2 != 0,
        }
    }
}

/// The float settings of a wave. `single` ones govern f32, and `wide` ones both f64 and f16.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FloatMode {
    pub(crate) round_single: Rounding,
    pub(crate) round_wide: Rounding,
    pub(crate) denormals_single: Denormals,
    pub(crate) denormals_wide: Denormals,
    /// Minimum and maximum pass signalling NaNs on, and output modifiers are ignored.
    pub(crate) ieee: bool,
    /// Clamping turns a NaN into zero.
    pub(crate) dx10_clamp: bool,
    /// A result of 16 bits or fewer that overflows becomes the largest finite number.
    pub(crate) saturate_f16: bool,
    /// The output multiplier acts whatever the other settings are.
    pub(crate) omod_in_every_mode: bool,
    pub(crate) nan_pair: NanPair,
    pub(crate) min_max_denormals: MinMaxDenormals,
}

impl FloatMode {
    /// What the host's own arithmetic does.
    pub(crate) const PLAIN: Self = Self {
        round_single: Rounding::NearestEven,
        round_wide: Rounding::NearestEven,
        denormals_single: Denormals::KEEP,
        denormals_wide: Denormals::KEEP,
        ieee: true,
        dx10_clamp: true,
        saturate_f16: false,
        omod_in_every_mode: false,
        nan_pair: NanPair::First,
        min_max_denormals: MinMaxDenormals::FlushSources,
    };

    /// Whether it is one that compilers ask for: the host's, with `f32` flushed or not.
    #[inline]
    pub(crate) const fn is_usual(self) -> bool {
        use Rounding::NearestEven;
        matches!(
            (self.round_single, self.round_wide),
            (NearestEven, NearestEven)
        ) && matches!(
            (self.denormals_single, self.denormals_wide),
            (Denormals::KEEP | Denormals::FLUSH, Denormals::KEEP)
        ) && !self.saturate_f16
    }

    /// This mode with one rounding for all formats.
    pub(crate) const fn rounding(self, rounding: Rounding) -> Self {
        Self {
            round_single: rounding,
            round_wide: rounding,
            ..self
        }
    }

    /// This mode with one treatment of denormals for all formats.
    pub(crate) const fn denormals(self, denormals: Denormals) -> Self {
        Self {
            denormals_single: denormals,
            denormals_wide: denormals,
            ..self
        }
    }
}

/// A set of arithmetic exceptions, in the order of their flags and enables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Exceptions(u8);

impl Exceptions {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const INVALID: Self = Self(1 << 0);
    pub(crate) const DENORMAL_INPUT: Self = Self(1 << 1);
    pub(crate) const DIVISION_BY_ZERO: Self = Self(1 << 2);
    pub(crate) const OVERFLOW: Self = Self(1 << 3);
    pub(crate) const UNDERFLOW: Self = Self(1 << 4);
    pub(crate) const INEXACT: Self = Self(1 << 5);
    pub(crate) const INTEGER_DIVISION_BY_ZERO: Self = Self(1 << 6);

    pub(crate) const fn bits(self) -> u32 {
        self.0 as u32
    }

    pub(crate) const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// These exceptions if the condition holds, and otherwise none.
    pub(crate) const fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

impl BitOr for Exceptions {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Exceptions {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
