//! Runs arithmetic that computes one value for the whole wave.

use wavetrap_isa::internal::Trait;

use super::alu::AluPlan;
use super::lane::{ARGS, Outcome};
use super::op::Op;
use crate::context::{Context, Step};
use crate::storage::Storage;
use crate::wave::scalars::Scalar;

#[inline]
fn arguments(context: &Context, plan: &AluPlan) -> [u64; ARGS] {
    let read = |index: usize| context.read(plan.pass.sources[index].place);
    [read(0), read(1), read(2), 0]
}

#[inline]
fn store(context: &mut Context, plan: &AluPlan, Outcome { value, flag }: Outcome) {
    context.write(plan.dst, value);
    if plan.writes_scc {
        context.wave.scc = flag.unwrap_or(value != 0);
    }
}

pub(super) fn integer(context: &mut Context, op: &Op) -> Step {
    let plan = op.alu_plan();
    let outcome = (plan.function.one)(&mut { plan.pass.lanes.alu }, &arguments(context, plan));
    store(context, plan, outcome);
    Ok(())
}

pub(super) fn general(context: &mut Context, op: &Op) -> Step {
    let plan = op.alu_plan();
    let mut alu = plan.unit(context.wave.fpu);
    let args = plan
        .pass
        .sources
        .map(|source| source.apply(context.read(source.place)));
    let mut outcome = (plan.function.one)(&mut alu, &args);
    outcome.value = plan.finish(&mut alu, outcome.value);
    store(context, plan, outcome);
    context.raise(&alu)
}

pub(super) fn change_exec(context: &mut Context, op: &Op) -> Step {
    let plan = op.alu_plan();
    let exec = match plan.dst_words {
        1 => Storage::Word(Scalar::EXEC),
        _ => Storage::Pair(Scalar::EXEC),
    };
    let old = context.read(exec);
    let new = (plan.function.one)(&mut { plan.pass.lanes.alu }, &arguments(context, plan)).value;
    context.write(plan.dst, if op.has(Trait::CopiesExec) { new } else { old });
    context.write(exec, new);
    context.wave.scc = new != 0;
    Ok(())
}
