//! Applies a lane's function to a value in memory, all at once.

use wavetrap_isa::Role;
use wavetrap_isa::internal::Trait;

use super::{smem, unsupported};
use crate::context::{Context, Step, Stop};
use crate::op::{Op, Place};
use crate::plumbing::{Alu, Batch, Function, Space};
use crate::simd::lanes_in;

/// The function's arguments after the old value.
fn data(context: &Context, op: &Op, words: usize, lane: usize) -> [u64; 2] {
    let first = op.place(Role::Data0);
    let second = if op.has(Trait::Compares) {
        first.after(words)
    } else {
        op.place(Role::Data1)
    };
    let [first, second] = [first, second].map(|place| context.lane_value(place, words, lane));
    if op.has(Trait::Reversed) {
        [second, first]
    } else {
        [first, second]
    }
}

fn change(context: &Context, function: Function, [a, b]: [u64; 2]) -> impl Fn(u64) -> u64 + use<> {
    let fpu = context.wave.fpu;
    move |old| (function.one)(&mut Alu { fpu, ..Alu::PLAIN }, &[old, a, b, 0]).value
}

/// Where the old value goes: to the destination, or back into the data.
fn returned(op: &Op) -> Place {
    let role = if op.spans[Role::Data0 as usize].written {
        Role::Data0
    } else {
        Role::Dst
    };
    op.place(role)
}

pub(crate) fn scalar(context: &mut Context, op: &Op) -> Step {
    let Some(function) = op.access_plan().function else {
        return unsupported(context, op);
    };
    let (words, _) = smem::reach(context, op, 4 * function.words as u32, true)?;
    let change = change(context, function, data(context, op, function.words, 0));
    let old = if words.len() == function.words {
        context.memory.update(words, change)
    } else {
        0
    };
    match returned(op).scalar() {
        Some(first) if function.words == 1 => context.write(Place::Word(first), old),
        Some(first) => context.write(Place::Pair(first), old),
        None => {}
    }
    Ok(())
}

pub(crate) fn vector(context: &mut Context, op: &Op) -> Step {
    let Some(function) = op.access_plan().function else {
        return unsupported(context, op);
    };
    if op.has(Trait::SourceInLds) {
        return within_lds(context, op, function);
    }
    context.for_each_batch(op, |context, batch| {
        for lane in lanes_in(batch.lanes) {
            let change = change(context, function, data(context, op, function.words, lane));
            let old = update(context, batch, lane, function.words, change)?;
            if let Some(row) = returned(op).row() {
                context.set_lane_value(row, function.words, lane, old);
            }
        }
        Ok(())
    })
}

fn update(
    context: &mut Context,
    batch: &Batch,
    lane: usize,
    words: usize,
    change: impl Fn(u64) -> u64,
) -> Result<u64, Stop> {
    let address = batch.addresses[lane];
    let is_in_range = batch.in_range[words - 1] >> lane & 1 == 1;
    if batch.space == Space::Memory
        && is_in_range
        && batch.interleave == 4
        && address.is_multiple_of(4)
    {
        let shared = context.reach(address, 4 * words as u32, Some(lane), true)?;
        return Ok(context.memory.update(&shared[..words], change));
    }
    // No other thread sees LDS or scratch memory.
    let old = read(context, batch, lane, words)?;
    let new = change(old);
    (0..words).try_for_each(|word| {
        context.store_bytes(batch, lane, word, 4, (new >> (32 * word)) as u32)
    })?;
    Ok(old)
}

fn read(context: &mut Context, batch: &Batch, lane: usize, words: usize) -> Result<u64, Stop> {
    (0..words).try_fold(0, |value, word| {
        Ok(value | u64::from(context.load_bytes(batch, lane, word, 4)?) << (32 * word))
    })
}

/// The second value is in LDS too. Its distance in words is the offset, or if that has its top
/// bit set, the top bits of the address.
fn within_lds(context: &mut Context, op: &Op, function: Function) -> Step {
    let offset = op.access_plan().offset;
    context.with_batch(|context, batch| {
        batch.reset(context.wave.active());
        batch.space = Space::Lds;
        for lane in lanes_in(batch.lanes) {
            let address = context.lane_word(op.place(Role::Addr), 0, lane);
            let (address, packed) = if offset >> 15 == 1 {
                (address & 0x1_ffff, address)
            } else {
                (address, offset << 17)
            };
            batch.addresses[lane] = address
                .wrapping_add_signed(4 * (packed.cast_signed() >> 17))
                .into();
            let source = read(context, batch, lane, function.words)?;
            batch.addresses[lane] = address.into();
            update(
                context,
                batch,
                lane,
                function.words,
                change(context, function, [source, 0]),
            )?;
        }
        Ok(())
    })
}
