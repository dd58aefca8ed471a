//! Runs arithmetic on every active lane. Each path leaves to the next what it cannot do.

use wavetrap_isa::Role;

use super::alu::AluPlan;
use super::lane::{Alu, Lanes};
use super::op::{Op, Plan};
use super::pass::Pass;
use super::source::Merge;
use crate::context::{Context, Step};
use crate::simd::{lanes_in, widest};
use crate::storage::Storage;
use crate::wave::scalars::Scalar;
use crate::wave::vectors::{BLOCK, Vgpr, blend, block_of, row};

/// From whole registers straight to whole registers, in every lane.
pub(super) fn direct<const BLOCKS: usize>(context: &mut Context, op: &Op) -> Step {
    let (plan, wave) = (op.alu_plan(), &mut *context.wave);
    let is_usual = wave.active() == wave.all_lanes && plan.suits(&wave.fpu);
    let (Some(all), Some(wide), true) = (plan.function.all, context.avx2, is_usual) else {
        return prepared::<BLOCKS>(context, op);
    };
    all(wide, wave, &plan.pass.lanes);
    Ok(())
}

/// Runs vector arithmetic that has scalar sources or flags.
pub(super) fn shared<const BLOCKS: usize>(context: &mut Context, op: &Op) -> Step {
    let Some(wide) = context.avx2 else {
        return general::<BLOCKS>(context, op);
    };
    wide.run(
        #[inline(always)]
        move || {
            let (plan, wave) = (op.alu_plan(), &mut *context.wave);
            let is_usual = wave.active() == wave.all_lanes && plan.suits(&wave.fpu);
            let (Some(all), true) = (plan.function.all, is_usual) else {
                return prepared::<BLOCKS>(context, op);
            };
            for fill in &plan.pass.fills {
                fill.share::<BLOCKS>(wave);
            }
            let flags = all(wide, wave, &plan.pass.lanes);
            store_flags(context, plan, flags);
            Ok(())
        },
    )
}

/// With masks, source modifiers, parts of registers or inactive lanes.
#[inline(never)]
pub(super) fn prepared<const BLOCKS: usize>(context: &mut Context, op: &Op) -> Step {
    let Some(wide) = context.avx2 else {
        return general::<BLOCKS>(context, op);
    };
    wide.run(
        #[inline(always)]
        move || {
            let plan = op.alu_plan();
            let (Some(all), true) = (plan.function.all, plan.suits(&context.wave.fpu)) else {
                return general::<BLOCKS>(context, op);
            };
            for fill in &plan.pass.fills {
                fill.run::<BLOCKS>(context);
            }
            let active = context.wave.active();
            let flags = if active == context.wave.all_lanes && plan.merge == Merge::WHOLE {
                all(wide, context.wave, &plan.pass.lanes)
            } else {
                let lanes = Lanes {
                    output: row::RESULT as u16,
                    ..plan.pass.lanes
                };
                let flags = all(wide, context.wave, &lanes);
                store_value::<BLOCKS>(context, plan, active);
                flags
            };
            store_flags(context, plan, flags & active);
            Ok(())
        },
    )
}

/// With DPP, packed halves, output modifiers or any float mode.
#[inline(never)]
pub(super) fn general<const BLOCKS: usize>(context: &mut Context, op: &Op) -> Step {
    widest(
        context.avx2,
        #[inline(always)]
        move || {
            let plan = op.alu_plan();
            let extras = plan.extras.as_deref();
            let mut active = context.wave.active();
            if let Some(dpp) = extras.and_then(|extras| extras.dpp.as_ref()) {
                active &= dpp.move_lanes::<BLOCKS>(context.wave, op);
            }
            let mut alu = plan.unit(context.wave.fpu);
            let flags = compute::<BLOCKS>(context, plan, None, &mut alu, active);
            if let Some(upper) = extras.and_then(|extras| extras.upper.as_ref()) {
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
    let all = plan.function.all.filter(|_| plan.suits(&context.wave.fpu));
    let (Some(all), Some(wide)) = (all, context.avx2) else {
        return lane_by_lane(context, plan, pass, output, alu, active);
    };
    let lanes = Lanes {
        output: output as u16,
        ..pass.lanes
    };
    let flags = all(wide, context.wave, &lanes);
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
            let words = 1 + usize::from(pass.sources[index].wide);
            context.lane_value(Storage::Rows(pass.lanes.inputs[index]), words, lane)
        });
        alu.lane = lane as u32;
        let outcome = (plan.function.one)(alu, &args);
        let value = plan.finish(alu, outcome.value);
        context.set_lane_value(output, plan.function.words, lane, value);
        flags |= u64::from(outcome.flag == Some(true)) << lane;
    }
    flags
}

#[inline]
fn join_halves<const BLOCKS: usize>(rows: &mut [Vgpr]) {
    for block in 0..BLOCKS {
        let (lower, upper) = (
            rows[row::RESULT].block(block),
            rows[row::RESULT + 1].block(block),
        );
        let joined = block_of(|lane| upper[lane] << 16 | lower[lane] & 0xffff);
        *rows[row::RESULT].block_mut(block) = joined;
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
