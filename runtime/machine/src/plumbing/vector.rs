//! Runs arithmetic on every active lane. Each path leaves to the next what it cannot do.

use wavetrap_isa::Role;

use super::alu::AluPlan;
use super::lane::Alu;
use super::op::{Op, Plan};
use super::pass::Pass;
use super::source::Merge;
use super::sweep::{Input, Lanes, Sweep};
use crate::Wave;
use crate::context::{Context, Step};
use crate::simd::{BLOCK, Block, Simd, blend, block_of, lanes_in};
use crate::storage::Storage;
use crate::wave::scalars::Scalar;
use crate::wave::vectors::{Vgpr, row};

/// Computes the `active` lanes of a wave by a behaviour's loop, and gives their flags.
#[inline(always)]
fn sweep<const BLOCKS: usize>(
    simd: Simd,
    wave: &mut Wave,
    plan: &AluPlan,
    lanes: &Lanes,
    active: u64,
) -> u64 {
    let mut flags = [0; 2];
    let mut sweep = Sweep {
        blocks: bytemuck::cast_slice_mut(&mut wave.rows),
        chosen: (1 << BLOCKS) - 1,
        upper_halves: 1,
        active: &[active as u32, (active >> BLOCK) as u32],
        flags: &mut flags,
        shared: 0,
        mode: wave.fpu.mode(),
    };
    plan.function.sweep(simd, &mut sweep, lanes);
    u64::from(flags[1]) << BLOCK | u64::from(flags[0])
}

/// From whole registers straight to whole registers.
pub(super) fn direct<const BLOCKS: usize>(context: &mut Context, op: &Op) -> Step {
    let (plan, active) = (op.alu_plan(), context.wave.active());
    if !plan.has_loop_for(&context.wave.fpu) {
        return general::<BLOCKS>(context, op);
    }
    sweep::<BLOCKS>(context.simd, context.wave, plan, &plan.pass.lanes, active);
    Ok(())
}

/// With scalar sources, masks, source modifiers, parts of registers or flags.
pub(super) fn prepared<const BLOCKS: usize>(context: &mut Context, op: &Op) -> Step {
    context.simd.run(
        #[inline(always)]
        move |simd| {
            let (plan, active) = (op.alu_plan(), context.wave.active());
            if !plan.has_loop_for(&context.wave.fpu) {
                return general::<BLOCKS>(context, op);
            }
            for fill in &plan.pass.fills {
                fill.run::<BLOCKS>(context);
            }
            let flags = if plan.merge == Merge::WHOLE {
                sweep::<BLOCKS>(simd, context.wave, plan, &plan.pass.lanes, active)
            } else {
                let lanes = plan.pass.lanes.with_output(Input::of_wave(row::RESULT));
                let flags = sweep::<BLOCKS>(simd, context.wave, plan, &lanes, active);
                store_value::<BLOCKS>(context, plan, active);
                flags
            };
            store_flags(context, plan, flags);
            Ok(())
        },
    )
}

/// With DPP, packed halves, output modifiers or any float mode.
#[inline(never)]
pub(super) fn general<const BLOCKS: usize>(context: &mut Context, op: &Op) -> Step {
    context.simd.run(
        #[inline(always)]
        move |simd| {
            let plan = op.alu_plan();
            let mut active = context.wave.active();
            if let Some(dpp) = plan.dpp() {
                active &= dpp.move_lanes::<BLOCKS>(simd, context.wave, op);
            }
            let mut alu = plan.unit(context.wave.fpu);
            let flags = compute::<BLOCKS>(context, plan, None, &mut alu, active);
            if let Some(upper) = plan.upper() {
                compute::<BLOCKS>(context, plan, Some(upper), &mut alu, active);
                if plan.dst_words == 1 {
                    join_halves::<BLOCKS>(&mut context.wave.rows);
                }
            }
            store_value::<BLOCKS>(context, plan, active);
            store_flags(context, plan, flags & active);
            context.raise(&alu)
        },
    )
}

/// Puts the result in the first spare row, or that of the `upper` pass in the second. Gives the flags.
#[inline(always)]
fn compute<const BLOCKS: usize>(
    context: &mut Context,
    plan: &AluPlan,
    upper: Option<&Pass>,
    alu: &mut Alu,
    active: u64,
) -> u64 {
    let pass = upper.unwrap_or(&plan.pass);
    let output = row::RESULT + usize::from(upper.is_some());
    for fill in &pass.fills {
        fill.run::<BLOCKS>(context);
    }
    if !plan.has_loop_for(&context.wave.fpu) {
        return lane_by_lane(context, plan, pass, output, alu, active);
    }
    let lanes = pass.lanes.with_output(Input::of_wave(output));
    let flags = sweep::<BLOCKS>(context.simd, context.wave, plan, &lanes, active);
    if alu.clamp {
        for word in &mut context.wave.rows[output].0[..BLOCKS * BLOCK] {
            *word = alu.fpu.clamp(f32::from_bits(*word)).to_bits();
        }
    }
    flags
}

#[inline(never)]
fn lane_by_lane(
    context: &mut Context,
    plan: &AluPlan,
    pass: &Pass,
    output: usize,
    alu: &mut Alu,
    active: u64,
) -> u64 {
    let mut flags = 0;
    for lane in lanes_in(active) {
        let args = std::array::from_fn(|index| {
            let blocks = bytemuck::cast_slice(&context.wave.rows);
            match pass.lanes.inputs[index].value(blocks, lane / BLOCK, lane % BLOCK) {
                value if pass.sources[index].wide => value,
                value => (value as u32).into(),
            }
        });
        alu.lane = lane as u32;
        let outcome = (plan.function.one)(alu, &args);
        let value = plan.finish(alu, outcome.value);
        context.set_lane_value(output, plan.function.words, lane, value);
        flags |= u64::from(outcome.flag == Some(true)) << lane;
    }
    flags
}

/// The results of a packed instruction's two passes, as the halves of one register.
#[inline(always)]
pub(crate) fn side_by_side(lower: &Block, upper: &Block) -> Block {
    block_of(|lane| upper[lane] << 16 | lower[lane] & 0xffff)
}

#[inline]
fn join_halves<const BLOCKS: usize>(rows: &mut [Vgpr]) {
    for block in 0..BLOCKS {
        let (lower, upper) = (
            rows[row::RESULT].block(block),
            rows[row::RESULT + 1].block(block),
        );
        *rows[row::RESULT].block_mut(block) = side_by_side(lower, upper);
    }
}

#[inline(always)]
fn store_value<const BLOCKS: usize>(context: &mut Context, plan: &AluPlan, active: u64) {
    let Some(dst) = plan.dst.row() else {
        return;
    };
    let (spare, registers) = context.wave.rows.split_at_mut(dst);
    for block in 0..BLOCKS {
        let lanes = (active >> (BLOCK * block)) as u32;
        let (old, new) = (registers[0].block(block), spare[row::RESULT].block(block));
        let merged = block_of(|lane| plan.merge.apply(old[lane], new[lane]));
        blend(registers[0].block_mut(block), &merged, lanes);
        if plan.dst_words == 2 {
            blend(
                registers[1].block_mut(block),
                spare[row::RESULT + 1].block(block),
                lanes,
            );
        }
    }
}

#[inline]
fn store_flags(context: &mut Context, plan: &AluPlan, flags: u64) {
    context.write(plan.flags, flags);
    if plan.writes_exec {
        let upper = context.wave.exec() & !context.wave.all_lanes;
        context.wave.scalars.set_pair(Scalar::EXEC, upper | flags);
    }
}

/// Makes `first` run `second` too, which must see the old value of the first's destination.
pub(crate) fn pair_up(first: &mut Op, mut second: Op) {
    let (written, mut is_read) = (first.storage(Role::Dst), false);
    if let Plan::Alu(plan) = &mut second.plan {
        for source in plan
            .pass
            .sources
            .iter_mut()
            .filter(|it| it.place == written)
        {
            source.place = Storage::Rows(row::KEPT as u16);
            is_read = true;
        }
        plan.connect();
    }
    first.execute = if is_read { pair::<true> } else { pair::<false> };
    first.second = Some(Box::new(second));
}

fn pair<const KEEPS: bool>(context: &mut Context, op: &Op) -> Step {
    if KEEPS {
        context.wave.rows[row::KEPT] = context.wave.rows[op.row(Role::Dst)];
    }
    let first = (op.alu_plan().path)(context, op);
    let second = op.second.as_ref();
    first.and(second.map_or(Ok(()), |it| (it.execute)(context, it)))
}
