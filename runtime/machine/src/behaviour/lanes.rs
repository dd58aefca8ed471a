//! Moves between lanes and between registers.

use wavetrap_isa::{Modifier, Role};

use super::dot::distance;
use super::integer::Integer;
use crate::context::{Context, Step};
use crate::plumbing::Alu;
use crate::plumbing::op::Op;
use crate::simd::{BLOCK, block_of, lanes_in};
use crate::wave::vectors::Vgpr;

/// How many lanes a row of the permutes has.
const ROW: usize = 16;

/// A source that is no lane.
pub(super) const NO_LANE: usize = 64;

/// What a lane gets whose source is not active.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Inactive {
    Fetched,
    Zero,
    Unwritten,
}

/// Gives each active lane the operand's value in the lane that `source` names.
#[inline(always)]
pub(super) fn gather(
    context: &mut Context,
    op: &Op,
    role: Role,
    inactive: Inactive,
    source: impl Fn(usize) -> usize,
) -> Step {
    let wave = &mut *context.wave;
    context.simd.run(
        #[inline(always)]
        |simd| {
            let (values, active) = (wave.rows[op.row(role)], wave.active());
            let readable = if inactive == Inactive::Fetched {
                u64::MAX
            } else {
                active
            };
            let flags = [
                simd.flags_of(readable as u32),
                simd.flags_of((readable >> BLOCK) as u32),
            ];
            for half in 0..wave.lanes() / BLOCK {
                let from = block_of(
                    #[inline(always)]
                    |lane| source(BLOCK * half + lane) as u32,
                );
                let has = |bit: usize| block_of(|lane| from[lane] & bit as u32);
                let (in_upper, nowhere) = (simd.mask_of(&has(BLOCK)), simd.mask_of(&has(NO_LANE)));
                let (mut moved, mut is_readable) = (
                    simd.permute(values.block(0), &from),
                    simd.permute(&flags[0], &from),
                );
                simd.blend(&mut moved, &simd.permute(values.block(1), &from), in_upper);
                simd.blend(&mut is_readable, &simd.permute(&flags[1], &from), in_upper);
                let sourced = simd.mask_of(&is_readable) & !nowhere;
                simd.blend(&mut moved, &[0; BLOCK], !sourced);
                let written = if inactive == Inactive::Unwritten {
                    sourced
                } else {
                    u32::MAX
                };
                let register = wave.rows[op.row(Role::Dst)].block_mut(half);
                simd.blend(
                    register,
                    &moved,
                    written & (active >> (BLOCK * half)) as u32,
                );
            }
        },
    );
    Ok(())
}

fn read_lane(context: &mut Context, op: &Op, lane: usize) -> Step {
    let value = context.lane_word(op.storage(Role::Src0), 0, lane % context.wave.lanes());
    context.write(op.storage(Role::Dst), value.into());
    Ok(())
}

pub(super) fn read(context: &mut Context, op: &Op) -> Step {
    read_lane(context, op, context.scalar(op, Role::Src1) as usize)
}

/// With no lane active, it reads the first.
pub(super) fn read_first(context: &mut Context, op: &Op) -> Step {
    read_lane(context, op, context.wave.active().trailing_zeros() as usize)
}

pub(super) fn write(context: &mut Context, op: &Op) -> Step {
    let lane = context.scalar(op, Role::Src1) as usize % context.wave.lanes();
    context.wave.rows[op.row(Role::Dst)].0[lane] = context.scalar(op, Role::Src0) as u32;
    Ok(())
}

pub(super) fn swap(context: &mut Context, op: &Op) -> Step {
    let [(first, first_bits), (second, second_bits)] =
        [Role::Dst, Role::Src0].map(|role| (op.row(role), op.bits(role)));
    for lane in lanes_in(context.wave.active()) {
        let rows = &mut context.wave.rows;
        let (a, b) = (
            first_bits.get(rows[first].0[lane]),
            second_bits.get(rows[second].0[lane]),
        );
        rows[first].0[lane] = first_bits.replace(rows[first].0[lane], b);
        rows[second].0[lane] = second_bits.replace(rows[second].0[lane], a);
    }
    Ok(())
}

/// In wave32 it does nothing.
pub(super) fn swap_halves(context: &mut Context, op: &Op) -> Step {
    match context.wave.lanes() {
        BLOCK => Ok(()),
        _ => gather(context, op, Role::Src0, Inactive::Fetched, |lane| {
            lane ^ BLOCK
        }),
    }
}

/// Swaps the destination's odd rows of `WIDTH` lanes with the source's even rows.
pub(super) fn swap_rows<const WIDTH: usize>(context: &mut Context, op: &Op) -> Step {
    let (dst, source) = (op.row(Role::Dst), op.row(Role::Src0));
    let old = [dst, source].map(|row| context.wave.rows[row]);
    for lane in lanes_in(context.wave.active()) {
        let (row, other) = if lane & WIDTH != 0 {
            (dst, &old[1])
        } else {
            (source, &old[0])
        };
        context.wave.rows[row].0[lane] = other.0[lane ^ WIDTH];
    }
    Ok(())
}

/// Each lane picks from its own row, or from the one `ACROSS`.
pub(super) fn permute_rows<const ACROSS: bool>(context: &mut Context, op: &Op) -> Step {
    let controls = op.modifier(Modifier::OpSel);
    let inactive = match (controls & 1 != 0, controls & 2 != 0) {
        (true, _) => Inactive::Fetched,
        (false, true) => Inactive::Zero,
        (false, false) => Inactive::Unwritten,
    };
    let selects =
        context.scalar(op, Role::Src2) << 32 | u64::from(context.scalar(op, Role::Src1) as u32);
    let own_selects = match op.storage(Role::Src1).row() {
        Some(row) => context.wave.rows[row],
        None => {
            let in_row: [u32; ROW] = std::array::from_fn(|lane| (selects >> (4 * lane)) as u32);
            bytemuck::cast([in_row; 4])
        }
    };
    gather(context, op, Role::Src0, inactive, |lane| {
        ((lane / ROW) ^ usize::from(ACROSS)) * ROW + own_selects.0[lane % 64] as usize % ROW
    })
}

/// Writes the rows of the destination after all of them have been computed.
pub(super) fn fill<const WORDS: usize>(
    context: &mut Context,
    op: &Op,
    value: impl Fn(&Context, usize, usize) -> u32,
) -> Step {
    let rows: [Vgpr; WORDS] =
        std::array::from_fn(|word| Vgpr(std::array::from_fn(|lane| value(context, word, lane))));
    let active = context.wave.active();
    for (register, row) in context.wave.rows[op.row(Role::Dst)..].iter_mut().zip(&rows) {
        register.blend(row, active);
    }
    Ok(())
}

/// One word of each source, as `op_sel` chooses.
pub(super) fn move_pair(context: &mut Context, op: &Op) -> Step {
    let choices = op.modifier(Modifier::OpSel) as usize;
    fill::<2>(context, op, |context, word, lane| {
        context.lane_word(
            op.storage([Role::Src0, Role::Src1][word]),
            choices >> word & 1,
            lane,
        )
    })
}

pub(super) fn four_wide_differences(context: &mut Context, op: &Op) -> Step {
    let alu = Alu {
        clamp: op.modifier(Modifier::Clamp) != 0,
        ..Alu::PLAIN
    };
    fill::<4>(context, op, |context, word, lane| {
        let bytes = context.lane_value(op.storage(Role::Src0), 2, lane) >> (8 * word);
        let distance = distance::<8>(
            bytes as u32,
            context.lane_word(op.storage(Role::Src1), 0, lane),
            true,
        );
        u32::fitted(
            &alu,
            distance
                + context
                    .lane_word(op.storage(Role::Src2), word, lane)
                    .exact(),
        )
    })
}

/// Moves values within groups of lanes. `source` takes a lane's place in its group, the second source
/// and the group's width to the place that it reads. A lane whose source is outside the group keeps its own.
fn within_groups(context: &mut Context, op: &Op, source: fn(u64, u64, u64) -> u64) -> Step {
    let [control, width] =
        [Role::Src1, Role::Src2].map(|role| context.scalar(op, role) & 0xffff_ffff);
    // The result is undefined unless the width is a power of two.
    let width = width
        .clamp(1, context.wave.lanes() as u64)
        .next_power_of_two();
    let values = context.wave.rows[op.row(Role::Src0)];
    for lane in lanes_in(context.wave.active()) {
        let own = lane as u64 % width;
        let chosen = Some(source(own, control, width)).filter(|&it| it < width);
        let from = lane - own as usize + chosen.unwrap_or(own) as usize;
        context.wave.rows[op.row(Role::Dst)].0[lane] = values.0[from];
    }
    Ok(())
}

pub(super) fn broadcast(context: &mut Context, op: &Op) -> Step {
    within_groups(context, op, |_, index, width| index % width)
}

pub(super) fn shift_up(context: &mut Context, op: &Op) -> Step {
    within_groups(context, op, |own, distance, _| own.wrapping_sub(distance))
}

pub(super) fn shift_down(context: &mut Context, op: &Op) -> Step {
    within_groups(context, op, |own, distance, _| own + distance)
}

pub(super) fn exchange_by_xor(context: &mut Context, op: &Op) -> Step {
    within_groups(context, op, |own, mask, _| own ^ mask)
}

/// Looks 16 numbers up in a table of 16 entries of `WIDTH` bits, whose low part is the second source.
pub(super) fn look_up<const WIDTH: u32>(context: &mut Context, op: &Op) -> Step {
    let low_words = if WIDTH == 4 { 1 } else { 2 };
    for lane in lanes_in(context.wave.active()) {
        let read = |role, words| u128::from(context.lane_value(op.storage(role), words, lane));
        let table = read(Role::Src0, 2) << (32 * low_words) | read(Role::Src1, low_words);
        let indices = read(Role::Src2, 2);
        for item in 0..16 {
            let entry = table >> (u128::from(WIDTH) * (indices >> (4 * item) & 0xf));
            context.set_lane_element(op.row(Role::Dst), lane, item, WIDTH, entry as u64);
        }
    }
    Ok(())
}
