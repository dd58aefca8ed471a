//! Conversions between packed float formats, with scales and stochastic rounding.

use wavetrap_isa::internal::Trait;
use wavetrap_isa::{Feature, Modifier, Role};

use super::small::Element;
use crate::context::{Context, Step};
use crate::fpu::{Float, Format, Overflow, power_of_two};
use crate::plumbing::op::Op;
use crate::simd::lanes_in;

const SOURCES: [Role; 3] = [Role::Src0, Role::Src1, Role::Src2];

/// The value of a scale's eight bits of exponent.
pub(super) fn scale_factor(exponent: u8) -> f64 {
    if exponent == u8::MAX {
        f64::NAN
    } else {
        power_of_two(i32::from(exponent) - Format::F32.bias)
    }
}

/// What both directions share. The sources are the data, then any random bits, then any scale.
struct Conversion {
    from: Format,
    to: Format,
    /// How many sources are data. Their elements alternate.
    inputs: usize,
    scale: Option<Role>,
    random: Option<Role>,
}

impl Conversion {
    fn new<From: Element, To: Element>(context: &Context, op: &Op) -> Self {
        let unsigned_zero = context.wave.target().has(Feature::UnsignedZeroFp8);
        let mut sources = SOURCES
            .into_iter()
            .filter(|&role| op.instruction.operand(role).is_some())
            .rev();
        let [scale, random] = [Trait::Scaled, Trait::Stochastic]
            .map(|it| if op.has(it) { sources.next() } else { None });
        Self {
            from: From::format(unsigned_zero),
            to: To::format(unsigned_zero),
            inputs: sources.count(),
            scale,
            random,
        }
    }

    /// `change` gets each value and the scale. Data that fills less than a word is placed by `op_sel`.
    fn run<const COUNT: usize>(
        &self,
        context: &mut Context,
        op: &Op,
        change: impl Fn(f64, f64) -> f64,
    ) -> Step {
        let (from, to) = (self.from.width(), self.to.width());
        let selects = op.modifier(Modifier::OpSel) as usize;
        let part = |width: u32| 32 / (width as usize * COUNT).min(32);
        let first_read = COUNT * (selects % part(from));
        let selected = op
            .instruction
            .modifier(Modifier::ByteSel)
            .map(|byte| byte as usize);
        let first_written = COUNT * selected.unwrap_or(selects % 16 * part(to) / 16);
        let overflow = context.wave.fpu.narrow_overflow();
        let includes_infinity = match self.scale {
            Some(_) => context.wave.facts.scaled_fp8_saturates_infinity,
            None => context.wave.facts.fp8_saturates_infinity,
        };
        let saturates_infinity = overflow == Overflow::Saturate && to == 8 && includes_infinity;
        // The scaled conversions from `f32` obey MODE's denormal field (CDNA4 manual, 7.3).
        let flushes = self.scale.is_some()
            && self.from == Format::F32
            && !context.wave.fpu.mode().denormals_single.keep_inputs;
        // Looking an operand's modifiers up costs more than a conversion.
        let signs = SOURCES.map(|role| [1.0, -1.0].map(|sign| op.with_signs(role, sign)));
        for lane in lanes_in(context.wave.active()) {
            let word = |role| context.lane_word(op.storage(role), 0, lane);
            let scale = self.scale.map_or(1.0, |role| {
                scale_factor(f32::from_bits(word(role)).exponent_field() as u8)
            });
            let mut random = self.random.map(word);
            let results: [u64; COUNT] = std::array::from_fn(|index| {
                let role = SOURCES[index % self.inputs];
                let bits = context.lane_element(
                    op.storage(role),
                    lane,
                    first_read + index / self.inputs,
                    from,
                );
                let source = match flushes {
                    true => f32::from_raw(bits).flushed().widen(),
                    false => self.from.decode(bits),
                };
                let sign = signs[index % self.inputs][usize::from(source.is_sign_negative())];
                let value = change(source.copysign(sign), scale);
                let rounded =
                    random.map_or(value, |random| self.to.round_stochastically(value, random));
                random = random.map(super::bits::next_random);
                if to == 32 {
                    f32::nearest(rounded).raw()
                } else if saturates_infinity {
                    let finite = rounded.clamp(f32::MIN.into(), f32::MAX.into());
                    self.to.encode(finite, overflow)
                } else {
                    self.to.encode(rounded, overflow)
                }
            });
            for (index, bits) in results.into_iter().enumerate() {
                context.set_lane_element(op.row(Role::Dst), lane, first_written + index, to, bits);
            }
        }
        Ok(())
    }
}

pub(super) fn narrow<From: Element, To: Element, const COUNT: usize>(
    context: &mut Context,
    op: &Op,
) -> Step {
    Conversion::new::<From, To>(context, op).run::<COUNT>(context, op, |value, scale| value / scale)
}

pub(super) fn widen<From: Element, To: Element, const COUNT: usize>(
    context: &mut Context,
    op: &Op,
) -> Step {
    Conversion::new::<From, To>(context, op).run::<COUNT>(context, op, |value, scale| value * scale)
}
