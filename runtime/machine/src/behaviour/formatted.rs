//! Buffer accesses that convert between a stored format and registers.

use wavetrap_isa::internal::Trait;
use wavetrap_isa::registers::{Channel, buffer_word3, tbuffer_format};
use wavetrap_isa::{Modifier, Role};

use super::access::deliver_to_lds;
use super::texel::Texel;
use crate::FaultKind;
use crate::buffer::is_unbound;
use crate::context::{Context, Step, Stop};
use crate::facts::Mask;
use crate::plumbing::op::Op;
use crate::simd::lanes_in;

const CHANNELS: [Channel; 4] = [Channel::X, Channel::Y, Channel::Z, Channel::W];

/// How an instruction converts between memory and its registers.
struct Conversion {
    texel: Texel,
    /// What each register stands for.
    selects: [Channel; 4],
}

impl Conversion {
    /// The format that the instruction or else its descriptor names. A reserved one does not run.
    fn of(context: &mut Context, op: &Op) -> Result<Self, Stop> {
        use buffer_word3::{DST_SEL_W, DST_SEL_X, DST_SEL_Y, DST_SEL_Z};
        let (target, buffer) = (context.wave.target(), context.descriptor(op));
        let (texel, selects) = match op.instruction.modifier(Modifier::Format) {
            _ if is_unbound(buffer, context.wave.facts, true) => {
                (Some(Texel::EMPTY), [Channel::Zero; 4])
            }
            Some(format) => {
                use tbuffer_format::{DFMT, FORMAT, NFMT};
                let fields = [&FORMAT, &DFMT, &NFMT].map(|it| it.get(target, format as u32));
                (Texel::of(target, fields), CHANNELS)
            }
            None => {
                use buffer_word3::{DATA_FORMAT, FORMAT, NUM_FORMAT};
                let fields = [&FORMAT, &DATA_FORMAT, &NUM_FORMAT].map(|it| buffer.get(it));
                let selects = [&DST_SEL_X, &DST_SEL_Y, &DST_SEL_Z, &DST_SEL_W]
                    .map(|field| buffer.get(field).and_then(Channel::from_value));
                (
                    Texel::of(target, fields),
                    selects.map(|it| it.unwrap_or(Channel::Zero)),
                )
            }
        };
        match texel {
            Some(texel) => Ok(Self { texel, selects }),
            None => context.fail(FaultKind::Unsupported),
        }
    }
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
    let Conversion { texel, selects } = Conversion::of(context, op)?;
    let (clears, truncates) = (context.wave.d16_clears(), context.wave.facts.d16_truncates);
    context.for_each_space(op, |context, access| {
        for lane in lanes_in(access.lanes) {
            let mut bits = 0;
            if context.check_range(access, lane, texel.bytes()) {
                for (word, size) in texel.words() {
                    bits |=
                        u128::from(context.load_bytes(access, lane, word, size)?) << (32 * word);
                }
            }
            for word in (0..op.words(Role::Dst)).filter(|_| clears) {
                context.wave.rows[op.row(Role::Dst) + word].0[lane] = 0;
            }
            for (index, select) in selects.into_iter().enumerate().take(COUNT) {
                let value = match CHANNELS.iter().position(|it| *it == select) {
                    Some(channel) => texel.read(bits, channel, WIDTH, truncates),
                    None if select == Channel::One => texel.one(WIDTH),
                    None => 0,
                };
                let (row, mask) = position(op, Role::Dst, index, COUNT, WIDTH);
                let register = &mut context.wave.rows[row].0[lane];
                *register = mask.replace(*register, value);
            }
        }
        Ok(())
    })?;
    if op.access_plan().to_lds {
        deliver_to_lds(context, op, 1);
    }
    Ok(())
}

/// Each channel is stored from the register that a load would put it in.
pub(super) fn store<const COUNT: usize, const WIDTH: u32>(context: &mut Context, op: &Op) -> Step {
    let Conversion { texel, selects } = Conversion::of(context, op)?;
    let for_missing = context.wave.facts.format_stores_repeat_x.then_some(0);
    let sources = CHANNELS.map(|channel| {
        let index = selects.iter().position(|it| *it == channel)?;
        let index = if index < COUNT { index } else { for_missing? };
        Some(position(op, Role::Data0, index, COUNT, WIDTH))
    });
    context.for_each_space(op, |context, access| {
        for lane in lanes_in(access.lanes) {
            if !context.check_range(access, lane, texel.bytes()) {
                continue;
            }
            let mut bits = 0;
            for (channel, source) in sources.into_iter().enumerate() {
                if let Some((row, mask)) = source {
                    bits |= texel.write(mask.get(context.wave.rows[row].0[lane]), channel, WIDTH);
                }
            }
            for (word, size) in texel.words() {
                context.store_bytes(access, lane, word, size, (bits >> (32 * word)) as u32)?;
            }
        }
        Ok(())
    })
}
