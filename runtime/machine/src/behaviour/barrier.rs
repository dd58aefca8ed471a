//! Barriers. [`crate::Workgroup::settle`] completes them.

use wavetrap_isa::Role;

use crate::State;
use crate::common::Barrier;
use crate::context::{Context, Step, Stop};
use crate::plumbing::op::Op;

pub(super) fn barrier(context: &mut Context, op: &Op) -> Step {
    context.stay(op);
    context.wave.state = State::AtBarrier;
    Err(Stop::Yield)
}

/// The split barrier with an id. Other ids, and the handler's barrier outside it, do nothing.
fn named(context: &Context, id: u64) -> Option<Barrier> {
    let (facts, id) = (context.wave.facts, Some(u32::from(id as u16)));
    if id == facts.group_barrier_id {
        return Some(Barrier::Group);
    }
    (id == facts.trap_barrier_id && context.wave.is_privileged()).then_some(Barrier::Trap)
}

fn operand(context: &Context, op: &Op) -> Option<Barrier> {
    named(context, context.scalar(op, Role::Src0))
}

pub(super) fn signal(context: &mut Context, op: &Op) -> Step {
    if let Some(barrier) = operand(context, op) {
        context.common.signals[barrier as usize] += 1;
    }
    Err(Stop::Yield)
}

pub(super) fn signal_and_test_first(context: &mut Context, op: &Op) -> Step {
    context.wave.scc =
        operand(context, op).is_some_and(|it| context.common.signals[it as usize] == 0);
    signal(context, op)
}

pub(super) fn wait(context: &mut Context, op: &Op) -> Step {
    let Some(barrier) = named(context, op.immediate().into()) else {
        return Ok(());
    };
    let completion = barrier.completion(context.wave);
    if context.wave.is(completion) {
        context.wave.put(completion, 0);
        return Ok(());
    }
    context.stay(op);
    context.wave.state = State::Waiting;
    Err(Stop::Yield)
}

pub(super) fn state(context: &mut Context, op: &Op) -> Step {
    let facts = context.wave.facts;
    let state = operand(context, op).map_or(0, |barrier| {
        let members = facts.barrier_members.place(context.common.members);
        facts.barrier_valid.0
            | members
            | facts
                .barrier_signals
                .place(context.common.signals[barrier as usize])
    });
    context.write(op.storage(Role::Dst), state.into());
    Ok(())
}
