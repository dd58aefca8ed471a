//! The float types that registers hold.

use std::fmt::Debug;

use super::format::Format;

/// A number in an IEEE format. The arithmetic here rounds to nearest and keeps denormals.
pub(crate) trait Float: Copy + Debug {
    const FORMAT: Format;
    /// Whether MODE's single-precision fields govern the type.
    const SINGLE: bool = Self::FORMAT.exponent_bits == Format::F32.exponent_bits;

    /// The number whose pattern is the low bits of `bits`.
    fn from_raw(bits: u64) -> Self;
    fn raw(self) -> u64;
    /// Its value in double precision. A NaN may become quiet.
    fn widen(self) -> f64;
    fn nearest(value: f64) -> Self;
    /// Whether it is below another number, counting -0 as below +0.
    fn precedes(self, other: Self) -> bool;

    // The defaults serve f16, whose results `f64` holds closely enough to round twice.
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self::nearest(self.widen() + other.widen())
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self::nearest(self.widen() * other.widen())
    }

    #[inline(always)]
    fn times_plus(self, factor: Self, addend: Self) -> Self {
        Self::nearest(self.widen() * factor.widen() + addend.widen())
    }

    #[inline(always)]
    fn zero(negative: bool) -> Self {
        Self::from_raw(Self::FORMAT.sign(negative))
    }

    #[inline(always)]
    fn infinity(negative: bool) -> Self {
        Self::from_raw(Self::FORMAT.infinity()).with_sign(negative)
    }

    /// The NaN that an invalid operation returns.
    #[inline(always)]
    fn invalid() -> Self {
        Self::infinity(true).quieted()
    }

    /// The pattern without its sign, which orders as the absolute value does.
    #[inline(always)]
    fn magnitude(self) -> u64 {
        self.raw() & !Self::FORMAT.sign_bit()
    }

    #[inline(always)]
    fn is_negative(self) -> bool {
        self.raw() & Self::FORMAT.sign_bit() != 0
    }

    #[inline(always)]
    fn with_sign(self, negative: bool) -> Self {
        Self::from_raw(self.magnitude() | Self::FORMAT.sign(negative))
    }

    #[inline(always)]
    fn neg(self) -> Self {
        Self::from_raw(self.raw() ^ Self::FORMAT.sign_bit())
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.magnitude() == 0
    }

    #[inline(always)]
    fn is_denormal(self) -> bool {
        !self.is_zero() && self.magnitude() < Self::FORMAT.smallest_normal()
    }

    #[inline(always)]
    fn is_finite(self) -> bool {
        self.magnitude() < Self::FORMAT.infinity()
    }

    #[inline(always)]
    fn is_infinite(self) -> bool {
        self.magnitude() == Self::FORMAT.infinity()
    }

    #[inline(always)]
    fn is_nan(self) -> bool {
        self.magnitude() > Self::FORMAT.infinity()
    }

    #[inline(always)]
    fn is_signalling(self) -> bool {
        self.is_nan() && self.raw() & Self::FORMAT.quiet_bit() == 0
    }

    /// The quiet form of a NaN.
    #[inline(always)]
    fn quieted(self) -> Self {
        Self::from_raw(self.raw() | Self::FORMAT.quiet_bit())
    }

    /// Zero in place of a denormal.
    #[inline(always)]
    fn flushed(self) -> Self {
        if self.exponent_field() == 0 {
            Self::zero(self.is_negative())
        } else {
            self
        }
    }

    /// The biased exponent as it is stored.
    #[inline(always)]
    fn exponent_field(self) -> i32 {
        (self.magnitude() >> Self::FORMAT.fraction_bits) as i32
    }

    /// The power of two of the leading one, also for denormals.
    #[inline(always)]
    fn leading_exponent(self) -> i32 {
        let (significand, exponent) = Self::FORMAT.split(self.magnitude());
        exponent + 63 - significand.leading_zeros() as i32
    }
}

macro_rules! host_float {
    ($type:ty, $format:expr) => {
        impl Float for $type {
            const FORMAT: Format = $format;

            #[inline(always)]
            fn from_raw(bits: u64) -> Self {
                Self::from_bits(bits as _)
            }

            #[inline(always)]
            fn raw(self) -> u64 {
                self.to_bits().into()
            }

            #[inline(always)]
            fn widen(self) -> f64 {
                self.into()
            }

            #[inline(always)]
            fn nearest(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn precedes(self, other: Self) -> bool {
                self.total_cmp(&other).is_lt()
            }

            #[inline(always)]
            fn is_nan(self) -> bool {
                self.is_nan()
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self + other
            }

            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self * other
            }

            #[inline(always)]
            fn times_plus(self, factor: Self, addend: Self) -> Self {
                self.mul_add(factor, addend)
            }
        }
    };
}

host_float!(f32, Format::F32);
host_float!(f64, Format::F64);

macro_rules! half_float {
    ($(#[$doc:meta])* $name:ident, $format:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub(crate) struct $name(u16);

        impl $name {
            #[inline(always)]
            pub(crate) const fn from_bits(bits: u16) -> Self {
                Self(bits)
            }

            #[inline(always)]
            pub(crate) const fn to_bits(self) -> u16 {
                self.0
            }
        }

        impl Float for $name {
            const FORMAT: Format = $format;

            #[inline(always)]
            fn from_raw(bits: u64) -> Self {
                Self::from_bits(bits as u16)
            }

            #[inline(always)]
            fn raw(self) -> u64 {
                self.to_bits().into()
            }

            #[inline(always)]
            fn widen(self) -> f64 {
                Self::FORMAT.decode_to_single(self.0.into()).into()
            }

            #[inline(always)]
            fn nearest(value: f64) -> Self {
                Self::from_raw(Self::FORMAT.nearest(value))
            }

            #[inline(always)]
            fn precedes(self, other: Self) -> bool {
                // The patterns order as they do in the upper half of an `f32`.
                let moved = |it: Self| f32::from_bits(u32::from(it.0) << 16);
                moved(self).precedes(moved(other))
            }
        }
    };
}

half_float!(
    /// IEEE half precision. Equality compares patterns.
    F16,
    Format::F16
);
half_float!(
    /// The upper half of an `f32`. Equality compares patterns.
    Bf16,
    Format::BF16
);
