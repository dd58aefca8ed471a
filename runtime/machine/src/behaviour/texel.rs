//! The formats in which a buffer holds its elements.

use wavetrap_isa::Target;

use super::word::Word;
use crate::choices::NumberFormat::{self, Float as Floating, Sint, Snorm, Sscaled, Uint, Unorm};
use crate::facts::{data_formats, number_formats, unified_formats};
use crate::fpu::{F16, Float, FloatMode, Format, Fpu, Overflow, Rounding};

/// The format of one element. Its methods convert to and from register values of `width` bits.
#[derive(Clone, Copy)]
pub(super) struct Texel {
    /// The bits of each channel, from the lowest. Absent channels have none.
    widths: [u32; 4],
    number: NumberFormat,
}

impl Texel {
    /// The format of an unbound buffer.
    pub(super) const EMPTY: Self = Self {
        widths: [0; 4],
        number: Uint,
    };

    /// The format that the unified field names, or else the fields of the data and the number format.
    pub(super) fn of(target: Target, [unified, data, number]: [Option<u32>; 3]) -> Option<Self> {
        let (widths, number) = match unified {
            Some(value) => (*unified_formats(target).get(value as usize)?)?,
            None => (
                (*data_formats(target).get(data? as usize)?)?,
                (*number_formats(target).get(number? as usize)?)?,
            ),
        };
        let is_sound = number != Floating || widths.iter().all(|&it| it == 0 || it > 8);
        is_sound.then_some(Self { widths, number })
    }

    pub(super) fn bytes(&self) -> u32 {
        self.widths.iter().sum::<u32>() / 8
    }

    /// Each of its words, with how many bytes it has there.
    pub(super) fn words(&self) -> impl Iterator<Item = (usize, u32)> + use<> {
        let bytes = self.bytes();
        (0..bytes.div_ceil(4)).map(move |word| (word as usize, (bytes - 4 * word).min(4)))
    }

    pub(super) fn one(&self, width: u32) -> u32 {
        self.register_value(1.0, width)
    }

    /// What a register gets of one channel. `truncates` says how an `f32` becomes a half.
    pub(super) fn read(&self, texel: u128, channel: usize, width: u32, truncates: bool) -> u32 {
        let own = self.widths[channel];
        let bits = ((texel >> self.shift(channel)) as u32).low_bits(own);
        match (self.number, own) {
            (_, 0) => 0,
            (Floating, _) if own == width => bits,
            (Floating, 32) if truncates => {
                let mut fpu = Fpu::new(FloatMode::PLAIN.rounding(Rounding::TowardZero));
                fpu.convert::<_, F16>(f32::from_bits(bits)).raw() as u32
            }
            _ => self.register_value(self.decode(bits, own), width),
        }
    }

    /// The bits, in their place in the element, that a register's value gives one channel.
    pub(super) fn write(&self, register: u32, channel: usize, width: u32) -> u128 {
        let own = self.widths[channel];
        let bits = match (self.number, own) {
            (_, 0) => 0,
            (Floating, _) if own == width => register.into(),
            _ => self.encode(self.number_in_register(register, width), own),
        };
        u128::from(bits.low_bits(own)) << self.shift(channel)
    }

    fn is_signed(&self) -> bool {
        matches!(self.number, Snorm | Sscaled | Sint)
    }

    fn shift(&self, channel: usize) -> u32 {
        self.widths[..channel].iter().sum()
    }

    fn largest(&self, width: u32) -> f64 {
        (u32::MAX >> (32 - width + u32::from(self.is_signed()))).into()
    }

    fn integer(&self, bits: u32, width: u32) -> f64 {
        match self.is_signed() {
            true => bits.cast_signed().low_bits(width).into(),
            false => bits.low_bits(width).into(),
        }
    }

    fn decode(&self, bits: u32, width: u32) -> f64 {
        match (self.number, width) {
            (Unorm | Snorm, _) => (self.integer(bits, width) / self.largest(width)).max(-1.0),
            (Floating, 32) => f32::from_bits(bits).widen(),
            // The narrower floats are halves with no sign and a shorter fraction.
            (Floating, _) => Format::F16.decode((bits << 15u32.saturating_sub(width)).into()),
            _ => self.integer(bits, width),
        }
    }

    fn encode(&self, value: f64, width: u32) -> u64 {
        match (self.number, width) {
            (Floating, 32) => f32::nearest(value).raw(),
            (Floating, 16) => F16::nearest(value).raw(),
            (Floating, _) => {
                let unsigned = if value < 0.0 { 0.0 } else { value.abs() };
                Format::F16.encode(unsigned, Overflow::Saturate) >> (15 - width)
            }
            (number, _) => {
                let most = self.largest(width);
                let (scale, least) = match number {
                    Unorm => (most, 0.0),
                    Snorm => (most, -most),
                    Sscaled | Sint => (1.0, -most - 1.0),
                    _ => (1.0, 0.0),
                };
                (value * scale).round_ties_even().clamp(least, most) as i64 as u64
            }
        }
    }

    fn register_value(&self, value: f64, width: u32) -> u32 {
        match (self.number, width) {
            (Uint | Sint, _) => value as i64 as u32,
            (_, 16) => F16::nearest(value).raw() as u32,
            _ => f32::nearest(value).to_bits(),
        }
    }

    fn number_in_register(&self, bits: u32, width: u32) -> f64 {
        match (self.number, width) {
            (Uint | Sint, _) => self.integer(bits, width),
            (_, 16) => F16::from_raw(bits.low_bits(16).into()).widen(),
            _ => f32::from_bits(bits).widen(),
        }
    }
}
