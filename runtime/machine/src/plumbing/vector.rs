//! Runs arithmetic on every active lane. Each path leaves to the next what it cannot do.

use wavetrap_isa::Role;
use wavetrap_isa::internal::Trait;

use super::alu::AluPlan;
use super::fill::Fill;
use super::lane::{ARGS, Alu, Lanes};
use super::source::{Merge, Source};
use crate::context::{Context, Step};
use crate::op::{Op, Place, Plan};
use crate::simd::{lanes_in, widest};
use crate::wave::scalars::Scalar;
use crate::wave::vectors::{BLOCK, Row, blend, block_of, row};

/// From whole registers straight to whole registers, in every lane.
pub(super) fn direct<const BLOCKS: usize>(context: &mut Context, op: &Op) -> Step {
    let (plan, wave) = (op.alu_plan(), &mut *context.wave);
    let is_usual = wave.active() == wave.all_lanes && plan.suits(&wave.fpu);
    let (Some(all), Some(wide), true) = (plan.function.all, context.wide, is_usual) else {
        return prepared::<BLOCKS>(context, op);
    };
    all(wide, wave, &plan.lanes);
    Ok(())
}

/// The same, with scalar sources or flags.
pub(super) fn shared<const BLOCKS: usize>(context: &mut Context, op: &Op) -> Step {
    let Some(wide) = context.wide else {
        return general(context, op);
    };
    wide.run(
        #[inline(always)]
        move || {
            let (plan, wave) = (op.alu_plan(), &mut *context.wave);
            let is_usual = wave.active() == wave.all_lanes && plan.suits(&wave.fpu);
            let (Some(all), true) = (plan.function.all, is_usual) else {
                return prepared::<BLOCKS>(context, op);
            };
            for fill in &plan.fills {
                fill.share::<BLOCKS>(wave);
            }
            let flags = all(wide, wave, &plan.lanes);
            store_flags(context, plan, flags);
            Ok(())
        },
    )
}

/// With masks, source modifiers, parts of registers or inactive lanes.
#[inline(never)]
pub(super) fn prepared<const BLOCKS: usize>(context: &mut Context, op: &Op) -> Step {
    let Some(wide) = context.wide else {
        return general(context, op);
    };
    wide.run(
        #[inline(always)]
        move || {
            let plan = op.alu_plan();
            let (Some(all), true) = (plan.function.all, plan.suits(&context.wave.fpu)) else {
                return general(context, op);
            };
            for fill in &plan.fills {
                fill.run::<BLOCKS>(context);
            }
            let active = context.wave.active();
            let flags = if active == context.wave.all_lanes && plan.merge == Merge::WHOLE {
                all(wide, context.wave, &plan.lanes)
            } else {
                let lanes = Lanes {
                    output: row::RESULT as u16,
                    ..plan.lanes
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
pub(super) fn general(context: &mut Context, op: &Op) -> Step {
    let plan = op.alu_plan();
    let extras = plan.extras.as_deref();
    let mut alu = plan.unit(context.wave.fpu);
    let mut active = context.wave.active();
    let mut sources = plan.sources;
    let mut upper = extras.and_then(|extras| extras.upper);
    if let Some(dpp) = extras.and_then(|extras| extras.dpp) {
        let first = usize::from(op.has(Trait::Reversed));
        active &= dpp.move_lanes(context, sources[first].place, op.words(Role::Src0), first);
        sources[first].place = Place::Rows(spare_row(first) as u16);
        // A packed instruction prepares its sources twice, so it needs the moved lanes kept.
        if let Some(upper) = &mut upper {
            context.wave.rows[row::KEPT] = context.wave.rows[spare_row(first)];
            upper[first].place = Place::Rows(row::KEPT as u16);
        }
    }
    let flags = compute(context, plan, &sources, &mut alu, active);
    if let Some(upper) = upper {
        context.wave.rows[row::LOWER] = context.wave.rows[row::RESULT];
        compute(context, plan, &upper, &mut alu, active);
        join_halves(&mut context.wave.rows, plan.dst_words == 2);
    }
    widest(
        context.wide,
        #[inline(always)]
        || store_value::<2>(context, plan, active),
    );
    store_flags(context, plan, flags & active);
    context.raise(&alu)
}

/// Where the `index`th argument is prepared.
#[inline(always)]
pub(super) fn spare_row(index: usize) -> usize {
    row::SOURCES + 2 * index
}

/// Puts the result in its spare rows, and gives the flags.
fn compute(
    context: &mut Context,
    plan: &AluPlan,
    sources: &[Source; ARGS],
    alu: &mut Alu,
    active: u64,
) -> u64 {
    let mut inputs = [0; ARGS];
    widest(
        context.wide,
        #[inline(always)]
        || {
            for (index, source) in sources.iter().enumerate().take(plan.count.into()) {
                inputs[index] = source.whole_row().unwrap_or(spare_row(index)) as u16;
                if source.whole_row().is_none() {
                    for fill in Fill::all(*source, spare_row(index)) {
                        fill.run::<2>(context);
                    }
                }
            }
        },
    );
    let is_plain = plan.is_plain(&context.wave.fpu);
    if let (Some(all), Some(wide), true) = (plan.function.all, context.wide, is_plain) {
        let lanes = Lanes {
            inputs,
            output: row::RESULT as u16,
            alu: *alu,
        };
        return all(wide, context.wave, &lanes);
    }
    let mut flags = 0;
    for lane in lanes_in(active) {
        let args = std::array::from_fn(|index| {
            let words = 1 + usize::from(sources[index].wide);
            context.lane_value(Place::Rows(inputs[index]), words, lane)
        });
        alu.lane = lane as u32;
        let outcome = (plan.function.one)(alu, &args);
        context.set_lane_value(row::RESULT, 2, lane, plan.finish(alu, outcome.value));
        flags |= u64::from(outcome.flag == Some(true)) << lane;
    }
    flags
}

fn join_halves(rows: &mut [Row], are_words: bool) {
    let (lower, upper) = (rows[row::LOWER], rows[row::RESULT]);
    if are_words {
        (rows[row::RESULT], rows[row::RESULT + 1]) = (lower, upper);
    } else {
        let join = |lane: usize| upper.0[lane] << 16 | lower.0[lane] & 0xffff;
        rows[row::RESULT] = Row(std::array::from_fn(join));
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

#[inline(always)]
fn store_flags(context: &mut Context, plan: &AluPlan, flags: u64) {
    context.write(plan.flags, flags);
    if plan.writes_exec {
        let upper = context.wave.exec() & !context.wave.all_lanes;
        context.wave.scalars.set_pair(Scalar::EXEC, upper | flags);
    }
}

/// Makes `first` run `second` too, which must see the old value of the first's destination.
pub(crate) fn pair_up(first: &mut Op, mut second: Op) {
    let (written, mut is_read) = (first.place(Role::Dst), false);
    if let Plan::Alu(plan) = &mut second.plan {
        for source in plan.sources.iter_mut().filter(|it| it.place == written) {
            source.place = Place::Rows(row::KEPT as u16);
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
