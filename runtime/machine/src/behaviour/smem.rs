//! Scalar memory accesses.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use wavetrap_isa::Role;
use wavetrap_isa::registers::{buffer_word1, buffer_word2};

use super::integer::{Integer, extend};
use crate::context::{Context, Step, Stop};
use crate::memory::canonical;
use crate::op::{Op, Place};

/// The words that an access reaches, without those beyond a buffer's end, and its first byte in them.
pub(super) fn reach<'a>(
    context: &mut Context<'a>,
    op: &Op,
    size: u32,
    write: bool,
) -> Result<(&'a [AtomicU32], u32), Stop> {
    let constant = i64::from(op.access_plan().offset as i32);
    let offset = context
        .scalar(op, Role::Soffset)
        .wrapping_add_signed(constant);
    let (base, room) = match op.place(Role::Rsrc) {
        Place::None => (context.scalar(op, Role::Saddr), u64::MAX),
        _ => {
            let buffer = context.descriptor(op);
            let get = |field| u64::from(buffer.get(field).unwrap_or(0));
            let length = get(&buffer_word1::STRIDE).max(1) * get(&buffer_word2::NUM_RECORDS);
            (canonical(buffer.base()), length.saturating_sub(offset))
        }
    };
    let unit = size.min(4);
    let address = base.wrapping_add(offset) & !u64::from(unit - 1);
    let size = (room.min(size.into()) as u32).next_multiple_of(unit);
    let words = if size == 0 {
        &[]
    } else {
        context.reach(address, size, None, write)?
    };
    Ok((&words[..size.div_ceil(4) as usize], address as u32 % 4))
}

pub(super) fn load<T: Integer>(context: &mut Context, op: &Op) -> Step {
    let count = op.words(Role::Dst);
    let (words, byte) = reach(context, op, (count * size_of::<T>()) as u32, false)?;
    let Some(first) = op.place(Role::Dst).scalar() else {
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
    let (words, _) = reach(context, op, 4 * op.words(Role::Data0) as u32, true)?;
    for (index, word) in words.iter().enumerate() {
        word.store(context.lane_word(op.place(Role::Data0), index, 0), Relaxed);
    }
    Ok(())
}

pub(super) fn clock(context: &mut Context, op: &Op) -> Step {
    context.write(op.place(Role::Dst), context.wave.clock);
    Ok(())
}

pub(super) fn wave_number(context: &mut Context, op: &Op) -> Step {
    context.write(op.place(Role::Dst), context.wave.index() as u64);
    Ok(())
}
