//! Loads and stores of each lane's own data.

use wavetrap_isa::Role;

use super::integer::{Integer, extend};
use crate::context::{Context, Step};
use crate::plumbing::op::Op;
use crate::simd::lanes_in;
use crate::wave::vectors::row;

/// Loads as many words as the destination has, or one smaller element, which it extends.
pub(super) fn load<T: Integer>(context: &mut Context, op: &Op) -> Step {
    load_into::<T>(context, op, op.words(Role::Dst).max(1))
}

/// A load of more than two words, which may have no destination to count them by.
pub(super) fn load_wide<const WORDS: usize>(context: &mut Context, op: &Op) -> Step {
    load_into::<u32>(context, op, WORDS)
}

#[inline(always)]
fn load_into<T: Integer>(context: &mut Context, op: &Op, words: usize) -> Step {
    let row = op.row(Role::Dst);
    match T::WIDTH {
        32 if op.access_plan().in_lds => context.load_from_lds(op)?,
        32 => {
            context.for_each_space(op, |context, access| context.load_words(access, row, words))?
        }
        _ => load_elements::<T>(context, op, |_, element| element)?,
    }
    if op.access_plan().to_lds {
        deliver_to_lds(context, op, words);
    }
    Ok(())
}

/// Moves what a load has put in the spare rows to LDS, lane after lane.
pub(super) fn deliver_to_lds(context: &mut Context, op: &Op, words: usize) {
    let first = context.lds_destination(op) as usize / 4;
    for lane in lanes_in(context.wave.active()) {
        for word in 0..words {
            let address = 4 * (first + lane * words.next_power_of_two() + word) as u64;
            let value = context.wave.rows[row::SOURCES + word].0[lane];
            if let Some(slot) = context.lds_word(address, 4, lane, true) {
                *slot = value;
            }
        }
    }
}

/// `merge` makes a register's new value from its old one and the extended element.
fn load_elements<T: Integer>(
    context: &mut Context,
    op: &Op,
    merge: impl Fn(u32, u32) -> u32,
) -> Step {
    context.for_each_space(op, |context, access| {
        context.load_small(access, op.row(Role::Dst), T::WIDTH / 8, |old, bits| {
            merge(old, extend(T::from_lane(bits.into())))
        })
    })
}

pub(super) fn load_half<T: Integer, const HALF: u32>(context: &mut Context, op: &Op) -> Step {
    let mask = 0xffff << (16 * HALF);
    let kept = if context.wave.d16_clears() { 0 } else { !mask };
    load_elements::<T>(context, op, |old, element| {
        old & kept | element << (16 * HALF) & mask
    })
}

pub(super) fn store<T: Integer>(context: &mut Context, op: &Op) -> Step {
    let (row, words) = (op.row(Role::Data0), op.words(Role::Data0));
    match T::WIDTH {
        32 if op.access_plan().in_lds => context.store_to_lds(op),
        32 => context.for_each_space(op, |context, access| {
            context.store_words(access, row, words)
        }),
        _ => store_elements::<T>(context, op, 0),
    }
}

/// Stores each lane's word of LDS, from where a load to LDS would have put it.
pub(super) fn store_from_lds(context: &mut Context, op: &Op) -> Step {
    let first = context.lds_destination(op) as usize / 4;
    for lane in lanes_in(context.wave.active()) {
        let word = context
            .lds_word(4 * (first + lane) as u64, 4, lane, false)
            .copied();
        context.wave.rows[row::SOURCES].0[lane] = word.unwrap_or(0);
    }
    context.for_each_space(op, |context, access| {
        context.store_words(access, row::SOURCES, 1)
    })
}

pub(super) fn store_high<T: Integer>(context: &mut Context, op: &Op) -> Step {
    store_elements::<T>(context, op, 16)
}

fn store_elements<T: Integer>(context: &mut Context, op: &Op, shift: u32) -> Step {
    context.for_each_space(op, |context, access| {
        context.store_small(access, op.row(Role::Data0), T::WIDTH / 8, shift)
    })
}

/// Loads those of 32 registers that M0 has a bit for.
pub(super) fn load_block(context: &mut Context, op: &Op) -> Step {
    context.for_each_space(op, |context, access| {
        for word in lanes_in(context.wave.m0().into()) {
            for lane in lanes_in(access.lanes) {
                context.wave.rows[op.row(Role::Dst) + word].0[lane] =
                    context.load_bytes(access, lane, word, 4)?;
            }
        }
        Ok(())
    })
}

pub(super) fn store_block(context: &mut Context, op: &Op) -> Step {
    context.for_each_space(op, |context, access| {
        for word in lanes_in(context.wave.m0().into()) {
            for lane in lanes_in(access.lanes) {
                let value = context.lane_word(op.storage(Role::Data0), word, lane);
                context.store_bytes(access, lane, word, 4, value)?;
            }
        }
        Ok(())
    })
}
