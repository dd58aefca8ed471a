//! Runs arithmetic on every active lane.

use wavetrap_isa::Role;
use wavetrap_isa::internal::Trait;

use super::alu::AluPlan;
use super::lane::{ARGS, Alu, Input, Lanes};
use super::source::{Merge, Source};
use crate::context::{Context, Step};
use crate::op::{Op, Place, Plan};
use crate::simd::{lanes_in, widest};
use crate::wave::scalars::Scalar;
use crate::wave::vectors::{BLOCK, Row, row};

#[inline(always)]
fn input(context: &Context, place: Place) -> Input {
    match place.row() {
        Some(row) => Input::Rows(row),
        None => Input::Uniform(context.read(place)),
    }
}

/// An instruction with no modifier. With every lane active, its result goes straight to its place.
pub(super) fn simple(context: &mut Context, op: &Op) -> Step {
    let plan = op.alu_plan();
    let wave = &*context.wave;
    let (active, is_plain) = (wave.active(), !plan.uses_mode || wave.fpu.is_plain());
    let (Some(all), Some(wide), true) = (plan.function.all, context.wide, is_plain) else {
        return general(context, op);
    };
    let mut inputs = [Input::Uniform(0); ARGS];
    for (slot, source) in inputs.iter_mut().zip(&plan.sources).take(plan.count.into()) {
        *slot = input(context, source.place);
    }
    let direct = plan.dst.row().filter(|_| active == wave.all_lanes);
    let flags = all(&mut Lanes {
        wide,
        inputs: &inputs,
        output: direct.unwrap_or(row::RESULT),
        blocks: wave.lanes() / BLOCK,
        alu: &plan.alu,
        ieee: wave.fpu.mode().ieee,
        rows: &mut context.wave.rows,
    });
    if direct.is_none() {
        store_value(context, plan, Merge::WHOLE, active);
    }
    store_flags(context, plan, flags & active);
    Ok(())
}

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
        sources[first].place = Place::Rows((row::SOURCES + 2 * first) as u16);
        // A packed instruction prepares its sources twice, so it needs the moved lanes kept.
        if let Some(upper) = &mut upper {
            context.wave.rows[row::KEPT] = context.wave.rows[row::SOURCES + 2 * first];
            upper[first].place = Place::Rows(row::KEPT as u16);
        }
    }
    let flags = compute(context, plan, &sources, &mut alu, active);
    if let Some(upper) = upper {
        context.wave.rows[row::LOWER] = context.wave.rows[row::RESULT];
        compute(context, plan, &upper, &mut alu, active);
        join_halves(&mut context.wave.rows, plan.dst_words == 2);
    }
    store_value(
        context,
        plan,
        extras.map_or(Merge::WHOLE, |it| it.merge),
        active,
    );
    store_flags(context, plan, flags & active);
    context.raise(&alu)
}

/// Puts the result in its spare rows, and gives the flags.
fn compute(
    context: &mut Context,
    plan: &AluPlan,
    sources: &[Source; ARGS],
    alu: &mut Alu,
    active: u64,
) -> u64 {
    let mut inputs = [Input::Uniform(0); ARGS];
    for index in 0..plan.count.into() {
        inputs[index] = prepare(context, &sources[index], row::SOURCES + 2 * index);
    }
    let wave = &mut *context.wave;
    if let (Some(all), Some(wide), true) =
        (plan.function.all, context.wide, plan.is_plain(&wave.fpu))
    {
        return all(&mut Lanes {
            wide,
            inputs: &inputs,
            output: row::RESULT,
            blocks: wave.lanes() / BLOCK,
            alu,
            ieee: wave.fpu.mode().ieee,
            rows: &mut wave.rows,
        });
    }
    let mut flags = 0;
    for lane in lanes_in(active) {
        let args = std::array::from_fn(|index| match (inputs[index], &sources[index]) {
            (Input::Uniform(mask), Source { is_mask: true, .. }) => mask >> lane,
            (Input::Uniform(value), _) => value,
            (Input::Rows(row), source) => {
                context.lane_value(Place::Rows(row as u16), 1 + usize::from(source.wide), lane)
            }
        });
        alu.lane = lane as u32;
        let outcome = (plan.function.one)(alu, &args);
        context.set_lane_value(row::RESULT, 2, lane, plan.finish(alu, outcome.value));
        flags |= u64::from(outcome.flag == Some(true)) << lane;
    }
    flags
}

/// Applies a source's modifiers, into the rows at `spare` if it has a value for each lane.
fn prepare(context: &mut Context, source: &Source, spare: usize) -> Input {
    let row = match input(context, source.place) {
        Input::Uniform(value) => return Input::Uniform(source.apply(value)),
        Input::Rows(row) if source.is_plain() => return Input::Rows(row),
        Input::Rows(row) => row,
    };
    let rows = &mut context.wave.rows;
    widest(
        context.wide,
        #[inline(always)]
        || {
            let mut low = rows[row];
            for word in &mut low.0 {
                *word = source.apply((*word).into()) as u32;
            }
            rows[spare] = low;
            if source.wide {
                let signs = |bits: u64| (bits >> 32) as u32;
                let change = |word| word & !signs(source.cleared) ^ signs(source.flipped);
                rows[spare + 1] = Row(rows[row + 1].0.map(change));
            }
        },
    );
    Input::Rows(spare)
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

fn store_value(context: &mut Context, plan: &AluPlan, merge: Merge, active: u64) {
    let Some(dst) = plan.dst.row() else {
        return;
    };
    let (spare, registers) = context.wave.rows.split_at_mut(dst);
    widest(
        context.wide,
        #[inline(always)]
        || {
            if merge != Merge::WHOLE {
                for (result, old) in spare[row::RESULT].0.iter_mut().zip(&registers[0].0) {
                    *result = merge.apply(*old, *result);
                }
            }
            for word in 0..usize::from(plan.dst_words) {
                registers[word].blend(&spare[row::RESULT + word], active);
            }
        },
    );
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
    }
    first.execute = if is_read { pair::<true> } else { pair::<false> };
    first.second = Some(Box::new(second));
}

fn pair<const KEEPS: bool>(context: &mut Context, op: &Op) -> Step {
    if KEEPS {
        context.wave.rows[row::KEPT] = context.wave.rows[op.row(Role::Dst)];
    }
    let first = match op.alu_plan().extras {
        None => simple(context, op),
        Some(_) => general(context, op),
    };
    let second = op
        .second
        .as_ref()
        .map_or(Ok(()), |it| (it.execute)(context, it));
    first.and(second)
}
