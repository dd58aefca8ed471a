//! Scalar memory accesses.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use wavetrap_isa::Encoding;

use wavetrap_isa::Role;

use super::integer::{Integer, extend};
use crate::context::{Context, Step, Stop};
use crate::facts::uniform::SCALAR_SCRATCH_UNIT;
use crate::plumbing::op::Op;
use crate::storage::Storage;

/// The words that an access reaches, without those beyond a buffer's end, and its first byte in them.
/// The SGPR offset counts blocks of `SCALE` bytes.
pub(super) fn addressed_words<'a, const SCALE: u32>(
    context: &mut Context<'a>,
    op: &Op,
    size: u32,
    write: bool,
) -> Result<(&'a [AtomicU32], u32), Stop> {
    let facts = context.wave.facts;
    let unit = size.min(4);
    let aligned = |part: u64| part & !u64::from(unit - 1);
    let constant = i64::from(op.access_plan().offset as i32);
    let is_constant = matches!(op.storage(Role::Soffset), Storage::Constant(_));
    let scale = match op.instruction.encoding() {
        Encoding::Smrd if is_constant => 4,
        _ if op.access_plan().scale > 1 && !is_constant => op.access_plan().scale,
        _ => SCALE,
    };
    let offsets = [
        context.scalar(op, Role::Soffset).wrapping_mul(scale.into()),
        constant.cast_unsigned(),
    ];
    let each_aligned = aligned(offsets[0]).wrapping_add(aligned(offsets[1]));
    let (base, offset, room) = match op.storage(Role::Rsrc) {
        Storage::None => (context.scalar(op, Role::Saddr), each_aligned, u64::MAX),
        _ => {
            let buffer = context.descriptor(op);
            let stride = if facts.scalar_records_are_bytes {
                1
            } else {
                buffer.stride().max(1)
            };
            let length = u64::from(stride) * buffer.num_records();
            let (offset, length) = match facts.aligns_scalar_buffer_offsets {
                true => (each_aligned, aligned(length)),
                false => (aligned(offsets[0].wrapping_add(offsets[1])), length),
            };
            (
                facts.canonical(buffer.base()),
                offset,
                length.saturating_sub(offset),
            )
        }
    };
    let address = aligned(base).wrapping_add(offset);
    let size = (room.min(size.into()) as u32).next_multiple_of(unit);
    let words = if size == 0 {
        &[]
    } else {
        context.words_at(address, size, None, write)?
    };
    Ok((&words[..size.div_ceil(4) as usize], address as u32 % 4))
}

pub(super) fn load<T: Integer>(context: &mut Context, op: &Op) -> Step {
    load_scaled::<T, 1>(context, op)
}

pub(super) fn load_scratch(context: &mut Context, op: &Op) -> Step {
    load_scaled::<u32, SCALAR_SCRATCH_UNIT>(context, op)
}

fn load_scaled<T: Integer, const SCALE: u32>(context: &mut Context, op: &Op) -> Step {
    let count = op.words(Role::Dst);
    let (words, byte) =
        addressed_words::<SCALE>(context, op, (count * size_of::<T>()) as u32, false)?;
    let Some(first) = op.storage(Role::Dst).scalar() else {
        return Ok(());
    };
    for index in 0..count {
        let word = words.get(index).map_or(0, |word| word.load(Relaxed)) >> (8 * byte);
        context
            .wave
            .scalars
            .set_word(first.plus(index as u8), extend(T::from_lane(word.into())));
    }
    Ok(())
}

pub(super) fn store(context: &mut Context, op: &Op) -> Step {
    store_scaled::<1>(context, op)
}

pub(super) fn store_scratch(context: &mut Context, op: &Op) -> Step {
    store_scaled::<SCALAR_SCRATCH_UNIT>(context, op)
}

fn store_scaled<const SCALE: u32>(context: &mut Context, op: &Op) -> Step {
    let (words, _) = addressed_words::<SCALE>(context, op, 4 * op.words(Role::Data0) as u32, true)?;
    for (index, word) in words.iter().enumerate() {
        word.store(
            context.lane_word(op.storage(Role::Data0), index, 0),
            Relaxed,
        );
    }
    Ok(())
}

pub(super) fn clock(context: &mut Context, op: &Op) -> Step {
    context.write(op.storage(Role::Dst), context.wave.clock);
    Ok(())
}

pub(super) fn wave_number(context: &mut Context, op: &Op) -> Step {
    context.write(op.storage(Role::Dst), context.wave.index() as u64);
    Ok(())
}
