//! Transfers between memory and LDS, in which each lane has an address in both.

use crate::simd::lanes_in;
use wavetrap_isa::Role;

use crate::context::{Context, Step};
use crate::lane_addresses::LaneAddresses;
use crate::plumbing::op::Op;
use crate::wave::vectors::row;

/// Does `work` with each active lane, the number of each of its words, and that word's bytes.
fn for_each_word<const BYTES: u32>(
    access: &LaneAddresses,
    mut work: impl FnMut(usize, usize, u32) -> Step,
) -> Step {
    for lane in lanes_in(access.lanes) {
        for word in 0..BYTES.div_ceil(4) as usize {
            work(lane, word, BYTES.min(4))?;
        }
    }
    Ok(())
}

fn load_to_spare_rows<const BYTES: u32>(context: &mut Context, access: &LaneAddresses) -> Step {
    for_each_word::<BYTES>(access, |lane, word, size| {
        let value = context.load_bytes(access, lane, word, size)?;
        context.wave.rows[row::SOURCES + word].0[lane] = value;
        Ok(())
    })
}

fn store_from_spare_rows<const BYTES: u32>(context: &mut Context, access: &LaneAddresses) -> Step {
    for_each_word::<BYTES>(access, |lane, word, size| {
        let value = context.wave.rows[row::SOURCES + word].0[lane];
        context.store_bytes(access, lane, word, size, value)
    })
}

fn in_lds(
    context: &mut Context,
    op: &Op,
    lanes: u64,
    work: fn(&mut Context, &LaneAddresses) -> Step,
) -> Step {
    context.with_addresses(|context, access| {
        access.reset(lanes);
        context.address_lds_by(op.row(Role::LdsAddress), op.access_plan().offset, access);
        work(context, access)
    })
}

/// A lane whose place lies beyond LDS loads nothing. Triton masks lanes in that way.
pub(super) fn to_lds<const BYTES: u32>(context: &mut Context, op: &Op) -> Step {
    let (size, offset) = (
        context.wave.allocation().lds_bytes(),
        op.access_plan().offset,
    );
    let places = context.wave.rows[op.row(Role::LdsAddress)].0;
    context.for_each_space(op, |context, access| {
        for_each_word::<BYTES>(access, |lane, word, bytes| {
            if places[lane].wrapping_add(offset) < size {
                let value = context.load_bytes(access, lane, word, bytes)?;
                context.wave.rows[row::SOURCES + word].0[lane] = value;
            }
            Ok(())
        })
    })?;
    let is_unmasked = |&lane: &usize| places[lane].wrapping_add(offset) < size;
    let lanes = lanes_in(context.wave.active()).filter(is_unmasked);
    let lanes = lanes.map(|lane| 1 << lane).sum();
    in_lds(context, op, lanes, store_from_spare_rows::<BYTES>)
}

pub(super) fn from_lds<const BYTES: u32>(context: &mut Context, op: &Op) -> Step {
    in_lds(
        context,
        op,
        context.wave.active(),
        load_to_spare_rows::<BYTES>,
    )?;
    context.for_each_space(op, store_from_spare_rows::<BYTES>)
}
