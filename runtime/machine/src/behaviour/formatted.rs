//! Buffer accesses that convert between a stored format and registers.

use wavetrap_isa::internal::Trait;
use wavetrap_isa::registers::{Channel, Field, buffer_word3, tbuffer_format};
use wavetrap_isa::{Modifier, Role};

use super::access::deliver_to_lds;
use super::integer::Integer;
use crate::FaultKind;
use crate::context::{Context, Step, Stop};
use crate::facts::Mask;
use crate::fpu::{F16, Float, Format, Overflow};
use crate::op::Op;
use crate::simd::lanes_in;

/// How a channel's bits stand for a number.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Normalized,
    Scaled,
    Integer,
    Float,
}

struct Texel {
    /// The bits of each channel, from the lowest. Absent channels have none.
    widths: [u32; 4],
    kind: Kind,
    signed: bool,
    /// What each register gets.
    channels: [Option<Channel>; 4],
}

impl Texel {
    /// The format that the instruction or else its descriptor names. The names spell the formats out.
    fn of(context: &Context, op: &Op) -> Option<Self> {
        use buffer_word3::{
            DATA_FORMAT, DST_SEL_W, DST_SEL_X, DST_SEL_Y, DST_SEL_Z, FORMAT, NUM_FORMAT,
        };
        let (target, buffer) = (context.wave.target(), context.descriptor(op));
        let (fields, word, channels): ([&Field; 3], _, _) =
            match op.instruction.modifier(Modifier::Format) {
                Some(format) => {
                    let fields = [
                        &tbuffer_format::DFMT,
                        &tbuffer_format::NFMT,
                        &tbuffer_format::FORMAT,
                    ];
                    (
                        fields,
                        format as u32,
                        [Channel::X, Channel::Y, Channel::Z, Channel::W].map(Some),
                    )
                }
                None => {
                    let selects = [&DST_SEL_X, &DST_SEL_Y, &DST_SEL_Z, &DST_SEL_W];
                    let channels = selects.map(|field| Channel::from_value(buffer.get(field)?));
                    (
                        [&DATA_FORMAT, &NUM_FORMAT, &FORMAT],
                        buffer.words()[3],
                        channels,
                    )
                }
            };
        let names = fields
            .into_iter()
            .filter_map(|field| field.value_name(target, field.get(target, word)?));
        let mut parts = names.flat_map(|name| name.split('_')).rev();
        let (kind, signed) = match parts.next()? {
            name @ ("UNORM" | "SNORM") => (Kind::Normalized, name == "SNORM"),
            name @ ("USCALED" | "SSCALED") => (Kind::Scaled, name == "SSCALED"),
            name @ ("UINT" | "SINT") => (Kind::Integer, name == "SINT"),
            "FLOAT" => (Kind::Float, true),
            _ => return None,
        };
        let widths = [(); 4].map(|()| parts.next().map_or(Some(0), |width| width.parse().ok()));
        let widths = [widths[0]?, widths[1]?, widths[2]?, widths[3]?];
        let is_sound = widths[0] > 0 && (kind != Kind::Float || widths[0] > 8);
        is_sound.then_some(Self {
            widths,
            kind,
            signed,
            channels,
        })
    }

    /// Each of its words, with how many bytes it has there.
    fn words(&self) -> impl Iterator<Item = (usize, u32)> + use<> {
        let bytes = self.widths.iter().sum::<u32>() / 8;
        (0..bytes.div_ceil(4)).map(move |word| (word as usize, (bytes - 4 * word).min(4)))
    }

    fn shift(&self, channel: usize) -> u32 {
        self.widths[..channel].iter().sum()
    }

    fn largest(&self, width: u32) -> f64 {
        (u32::MAX >> (32 - width + u32::from(self.signed))).into()
    }

    fn decode(&self, texel: u128, channel: usize) -> f64 {
        let width = self.widths[channel];
        let bits = ((texel >> self.shift(channel)) as u32).low_bits(width);
        let number = if self.signed {
            f64::from(bits.cast_signed().low_bits(width))
        } else {
            bits.into()
        };
        match (self.kind, width) {
            (_, 0) => u8::from(channel == 3).into(),
            (Kind::Normalized, _) => (number / self.largest(width)).max(-1.0),
            (Kind::Scaled | Kind::Integer, _) => number,
            (Kind::Float, 32) => f32::from_bits(bits).widen(),
            // The narrower floats are halves with no sign and a shorter fraction.
            (Kind::Float, _) => Format::F16.decode((bits << 15u32.saturating_sub(width)).into()),
        }
    }

    fn encode(&self, value: f64, channel: usize) -> u128 {
        let width = self.widths[channel];
        let bits = match (self.kind, width) {
            (_, 0) => 0,
            (Kind::Float, 32) => f32::nearest(value).raw(),
            (Kind::Float, 16) => F16::nearest(value).raw(),
            (Kind::Float, _) => {
                Format::F16.encode(value.max(0.0), Overflow::Saturate) >> (15 - width)
            }
            (kind, _) => {
                let most = self.largest(width);
                let (scale, beyond) = if kind == Kind::Normalized {
                    (most, 0.0)
                } else {
                    (1.0, 1.0)
                };
                let least = if self.signed { -most - beyond } else { 0.0 };
                (value * scale).round_ties_even().clamp(least, most) as i64 as u64
            }
        };
        u128::from(bits.low_bits(width)) << self.shift(channel)
    }

    fn to_register(&self, value: f64, width: u32) -> u32 {
        match (self.kind, width) {
            (Kind::Integer, _) => value as i64 as u32,
            (_, 16) => F16::nearest(value).raw() as u32,
            _ => f32::nearest(value).to_bits(),
        }
    }

    fn read_register(&self, bits: u32, width: u32) -> f64 {
        match (self.kind, width) {
            (Kind::Integer, _) if self.signed => bits.cast_signed().low_bits(width).into(),
            (Kind::Integer, _) => bits.low_bits(width).into(),
            (_, 16) => F16::from_raw(bits.low_bits(16).into()).widen(),
            _ => f32::from_bits(bits).widen(),
        }
    }
}

fn texel(context: &mut Context, op: &Op) -> Result<Texel, Stop> {
    Texel::of(context, op).map_or_else(|| context.fail(FaultKind::Unsupported), Ok)
}

/// The row and the bits of the `index`th of `count` values of `width` bits.
fn position(op: &Op, role: Role, index: usize, count: usize, width: u32) -> (usize, Mask) {
    let (word, is_upper) = match width == 16 && op.words(role) < count {
        true => (index / 2, index % 2 == 1),
        false => (index, op.has(Trait::UpperDst)),
    };
    (
        op.row(role) + word,
        Mask(u32::MAX >> (32 - width) << (16 * u32::from(is_upper))),
    )
}

pub(super) fn load<const COUNT: usize, const WIDTH: u32>(context: &mut Context, op: &Op) -> Step {
    let texel = texel(context, op)?;
    context.for_each_batch(op, |context, batch| {
        for lane in lanes_in(batch.lanes) {
            let mut bits = 0;
            for (word, size) in texel.words() {
                bits |= u128::from(context.load_bytes(batch, lane, word, size)?) << (32 * word);
            }
            for (index, channel) in texel.channels.into_iter().enumerate().take(COUNT) {
                let value = match channel {
                    Some(Channel::One) => 1.0,
                    Some(Channel::Zero) | None => 0.0,
                    Some(channel) => texel.decode(bits, channel as usize - Channel::X as usize),
                };
                let (row, mask) = position(op, Role::Dst, index, COUNT, WIDTH);
                let register = &mut context.wave.rows[row].0[lane];
                *register = mask.replace(*register, texel.to_register(value, WIDTH));
            }
        }
        Ok(())
    })?;
    if op.access_plan().to_lds {
        deliver_to_lds(context, op, 1);
    }
    Ok(())
}

pub(super) fn store<const COUNT: usize, const WIDTH: u32>(context: &mut Context, op: &Op) -> Step {
    let texel = texel(context, op)?;
    context.for_each_batch(op, |context, batch| {
        for lane in lanes_in(batch.lanes) {
            let encode = |index| {
                let (row, mask) = position(op, Role::Data0, index, COUNT, WIDTH);
                texel.encode(
                    texel.read_register(mask.get(context.wave.rows[row].0[lane]), WIDTH),
                    index,
                )
            };
            let bits: u128 = (0..COUNT).map(encode).sum();
            for (word, size) in texel.words() {
                context.store_bytes(batch, lane, word, size, (bits >> (32 * word)) as u32)?;
            }
        }
        Ok(())
    })
}
