//! Binary floating-point formats, and their conversion to and from `f64`, which holds them all.

/// How a format encodes what is not a finite number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Specials {
    /// The highest exponent holds infinity and the NaNs.
    Ieee,
    /// No infinity; the highest magnitude is NaN.
    NanAtTop,
    /// No infinity; the pattern of negative zero is NaN.
    NanAtNegativeZero,
    /// Every pattern is a finite number.
    Absent,
}

/// A sign bit, an exponent and a fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Format {
    pub(crate) exponent_bits: u32,
    pub(crate) fraction_bits: u32,
    pub(crate) bias: i32,
    pub(super) specials: Specials,
}

/// Two to a power from -1022 to 1023.
#[inline(always)]
pub(crate) const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + Format::F64.bias) as u64) << Format::F64.fraction_bits)
}

impl Format {
    pub(crate) const F64: Self = Self::ieee(11, 52);
    pub(crate) const F32: Self = Self::ieee(8, 23);
    pub(crate) const F16: Self = Self::ieee(5, 10);
    pub(crate) const BF16: Self = Self::ieee(8, 7);

    pub(super) const fn ieee(exponent_bits: u32, fraction_bits: u32) -> Self {
        Self {
            exponent_bits,
            fraction_bits,
            bias: (1 << (exponent_bits - 1)) - 1,
            specials: Specials::Ieee,
        }
    }

    pub(crate) const fn width(self) -> u32 {
        1 + self.exponent_bits + self.fraction_bits
    }

    pub(crate) const fn sign_bit(self) -> u64 {
        1 << (self.width() - 1)
    }

    /// The sign bit if `negative`, and otherwise zero.
    pub(crate) const fn sign(self, negative: bool) -> u64 {
        if negative { self.sign_bit() } else { 0 }
    }

    /// The bit that tells a quiet NaN from a signalling one.
    pub(crate) const fn quiet_bit(self) -> u64 {
        1 << (self.fraction_bits - 1)
    }

    pub(crate) const fn smallest_normal(self) -> u64 {
        1 << self.fraction_bits
    }

    /// The pattern with the highest exponent and no fraction.
    pub(crate) const fn infinity(self) -> u64 {
        self.sign_bit() - self.smallest_normal()
    }

    /// The pattern of the largest finite number.
    pub(crate) const fn largest(self) -> u64 {
        match self.specials {
            Specials::Ieee => self.infinity() - 1,
            Specials::NanAtTop => self.sign_bit() - 2,
            Specials::NanAtNegativeZero | Specials::Absent => self.sign_bit() - 1,
        }
    }

    /// The exponent of the smallest normal number.
    pub(crate) const fn min_exponent(self) -> i32 {
        1 - self.bias
    }

    /// A finite magnitude as an integer, and the power of two that scales it.
    #[inline(always)]
    pub(super) const fn split(self, magnitude: u64) -> (u64, i32) {
        let field = magnitude >> self.fraction_bits;
        let above_denormals = field.saturating_sub(1);
        let significand = magnitude - (above_denormals << self.fraction_bits);
        let exponent = self.min_exponent() + above_denormals as i32;
        (significand, exponent - self.fraction_bits as i32)
    }

    /// The exponent that this format would give the value, which stops falling at the denormals.
    #[inline(always)]
    pub(super) fn exponent_of(self, value: f64) -> i32 {
        let field = value.abs().to_bits() >> Self::F64.fraction_bits;
        (field as i32 - Self::F64.bias).max(self.min_exponent())
    }

    /// The value of the low bits of a pattern, for a format narrower than `f32`. NaNs become quiet.
    #[inline(always)]
    pub(crate) fn decode(self, bits: u64) -> f64 {
        let negative = bits & self.sign_bit() != 0;
        let magnitude = bits & (self.sign_bit() - 1);
        let (significand, exponent) = self.split(magnitude);
        let finite = f64::from(significand as i32) * power_of_two(exponent);
        let value = match self.specials {
            Specials::Ieee if magnitude == self.infinity() => f64::INFINITY,
            Specials::Ieee if magnitude > self.infinity() => {
                let payload = magnitude << (Self::F64.fraction_bits - self.fraction_bits);
                let nan = Self::F64.infinity() | Self::F64.quiet_bit();
                f64::from_bits(nan | payload)
            }
            Specials::NanAtTop if magnitude > self.largest() => f64::NAN,
            Specials::NanAtNegativeZero if negative && magnitude == 0 => f64::NAN,
            _ => finite,
        };
        value.copysign(if negative { -1.0 } else { 1.0 })
    }

    /// As [`Self::decode`], for an IEEE format of 16 bits. A vector has twice as many of these lanes.
    #[inline(always)]
    pub(super) fn decode_to_single(self, bits: u32) -> f32 {
        let (single, sign) = (Self::F32, self.sign_bit() as u32);
        let magnitude = bits & (sign - 1);
        let moved = magnitude << (single.fraction_bits - self.fraction_bits);
        let rebias = ((single.bias - self.bias) as u32) << single.fraction_bits;
        let least = power_of_two(self.min_exponent() - self.fraction_bits as i32) as f32;
        let is_nan = magnitude > self.infinity() as u32;
        let pattern = if magnitude >= self.infinity() as u32 {
            moved | single.infinity() as u32 | (u32::from(is_nan) * single.quiet_bit() as u32)
        } else if magnitude < self.smallest_normal() as u32 && rebias != 0 {
            (magnitude.cast_signed() as f32 * least).to_bits()
        } else {
            moved + rebias
        };
        f32::from_bits((bits & sign) << (single.width() - self.width()) | pattern)
    }

    /// The pattern nearest to the value's magnitude. It exceeds [`Self::largest`] on overflow.
    #[inline(always)]
    pub(super) fn nearest_magnitude(self, value: f64) -> u64 {
        let overflowing = power_of_two(self.bias + 3);
        let value = value.abs().min(overflowing);
        let exponent = self.exponent_of(value);
        // A sum with this number has the format's spacing, so the host's addition does the rounding.
        let extra_bits = Self::F64.fraction_bits - self.fraction_bits;
        let anchor = power_of_two(exponent + extra_bits as i32);
        let steps = (anchor + value).to_bits() - anchor.to_bits();
        (((exponent - self.min_exponent()) as u64) << self.fraction_bits) + steps
    }

    /// The nearest pattern of an IEEE format narrower than `f64`. A NaN keeps its leading payload.
    #[inline(always)]
    pub(super) fn nearest(self, value: f64) -> u64 {
        let magnitude = if value.is_nan() {
            let payload = value.to_bits() >> (Self::F64.fraction_bits - self.fraction_bits);
            self.infinity() | self.quiet_bit() | payload & (self.quiet_bit() - 1)
        } else {
            self.nearest_magnitude(value).min(self.infinity())
        };
        self.sign(value.is_sign_negative()) | magnitude
    }
}
