//! What only LDS instructions do: two addresses at once, counters, and moves between lanes.

use wavetrap_isa::Role;
use wavetrap_isa::registers::Swizzle;

use super::lanes::{Inactive, NO_LANE, gather};
use crate::context::{Context, Step};
use crate::plumbing::op::Op;
use crate::simd::{BLOCK, lanes_in};
use crate::wave::vectors::{Vgpr, row};

/// Loads, stores or exchanges two elements, whose offsets count `STRIDE` elements each.
pub(super) fn read2_write2<const STRIDE: u32>(context: &mut Context, op: &Op) -> Step {
    context.simd.run(
        #[inline(always)]
        move |_| move_two::<STRIDE>(context, op),
    )
}

#[inline(always)]
fn move_two<const STRIDE: u32>(context: &mut Context, op: &Op) -> Step {
    let (loaded, stored) = (op.words(Role::Dst), op.words(Role::Data0));
    let words = stored.max(loaded / 2);
    let (dst, active) = (op.row(Role::Dst), context.wave.active());
    // The first element must not replace what the second still needs.
    let is_delayed = stored > 0 || (dst..dst + words).contains(&op.row(Role::Addr));
    let first = if is_delayed { row::SOURCES } else { dst };
    let offsets = op.access_plan().offsets;
    let offsets = offsets.map(|it| it * STRIDE * 4 * words as u32);
    let located = context.lds_addresses(op, offsets[0].min(offsets[1]));
    for (index, &offset) in offsets.iter().enumerate() {
        let data = [Role::Data0, Role::Data1][index];
        if loaded > 0 {
            context.load_lds(op, located, offset, first + index * words, words)?;
        }
        if stored > 0 {
            context.store_lds(op, located, offset, op.row(data), words)?;
        }
    }
    if is_delayed {
        for word in 0..loaded {
            let (spare, registers) = context.wave.rows.split_at_mut(dst);
            registers[word].blend(&spare[first + word], active);
        }
    }
    Ok(())
}

/// Adds `STEP` to a counter for each active lane, and gives them all its old value.
pub(super) fn count<const STEP: i32>(context: &mut Context, op: &Op) -> Step {
    let active = context.wave.active();
    let address = u64::from(op.access_plan().offset & !3);
    let lane = active.trailing_zeros() as usize % 64;
    context.lds_word(address, 4, lane, false);
    let old = context
        .lds_word(address, 4, lane, true)
        .map_or(0, |counter| {
            std::mem::replace(
                counter,
                counter.wrapping_add_signed(STEP * active.count_ones() as i32),
            )
        });
    context.wave.rows[op.row(Role::Dst)].blend(&Vgpr([old; 64]), active);
    Ok(())
}

pub(super) fn swizzle(context: &mut Context, op: &Op) -> Step {
    let pattern = op.access_plan().offset as usize;
    let kind = Swizzle::of(context.wave.target(), pattern as u16);
    let [low, middle, high] = [0, 5, 10].map(|shift| (pattern >> shift) % BLOCK);
    let within = |lane: usize| match kind {
        Some(Swizzle::BitmaskPerm) => (lane & low | middle) ^ high,
        Some(Swizzle::Fft) => {
            usize::from((lane as u8).reverse_bits() >> 3) >> low.count_ones() | lane & low
        }
        Some(Swizzle::Rotate) => {
            let steps = if high & 1 == 1 {
                BLOCK - middle
            } else {
                middle
            };
            (lane & low | (lane + steps) & !low) % BLOCK
        }
        _ => lane & !3 | pattern >> (2 * (lane % 4)) & 3,
    };
    gather(context, op, Role::Addr, Inactive::Zero, |lane| {
        lane & BLOCK | within(lane % BLOCK)
    })
}

/// Takes a lane to the one that its address names.
#[inline(always)]
fn addressed_lane(context: &Context, op: &Op) -> impl Fn(usize) -> usize + use<> {
    let (wave, offset) = (&*context.wave, op.access_plan().offset);
    let within = match wave.facts.permutes_within_halves {
        true => BLOCK - 1,
        false => wave.lanes() - 1,
    };
    let addresses = wave.rows[op.row(Role::Addr)];
    move |lane| lane & !within | (addresses.0[lane % 64].wrapping_add(offset) as usize / 4) & within
}

pub(super) fn bpermute<const FETCHES_INACTIVE: bool>(context: &mut Context, op: &Op) -> Step {
    let inactive = match FETCHES_INACTIVE {
        true => Inactive::Fetched,
        false => Inactive::Zero,
    };
    let source = addressed_lane(context, op);
    gather(context, op, Role::Data0, inactive, source)
}

/// Of several lanes that push to one, the last wins.
pub(super) fn permute(context: &mut Context, op: &Op) -> Step {
    let destination = addressed_lane(context, op);
    let mut sources = [NO_LANE; 64];
    for lane in lanes_in(context.wave.active()) {
        sources[destination(lane)] = lane;
    }
    gather(context, op, Role::Data0, Inactive::Zero, |lane| {
        sources[lane]
    })
}
