//! Barriers. [`crate::Workgroup::settle`] and [`crate::Cluster::settle`] complete them.

use wavetrap_isa::{RegisterFile, Role};

use crate::barriers::{Barrier, BarrierState};
use crate::context::{Context, Step, Stop};
use crate::plumbing::op::Op;
use crate::wave::{State, Wave};

pub(super) fn barrier(context: &mut Context, op: &Op) -> Step {
    context.stay(op);
    context.wave.state = State::AtBarrier;
    Err(Stop::Yield)
}

/// The split barrier with an id, if the wave can use it. On any other an instruction does nothing.
fn with_id(context: &Context, id: u32) -> Option<Barrier> {
    let (wave, facts) = (&*context.wave, context.wave.facts);
    let ids = [
        (facts.group_barrier_id, Barrier::Group),
        (facts.trap_barrier_id, Barrier::Trap),
        (facts.cluster_barrier_id, Barrier::Cluster),
        (facts.cluster_trap_barrier_id, Barrier::ClusterTrap),
    ];
    let id = u32::from(id as u16);
    let is_named = (1..=context.common.barriers.named() as u32).contains(&id);
    let barrier = match ids.into_iter().find(|it| it.0 == Some(id)) {
        Some((_, barrier)) => barrier,
        None => is_named.then_some(Barrier::Named(id as u8))?,
    };
    let exists = match barrier.is_of_cluster() {
        true => wave.is(facts.cluster_id),
        false => wave.is(facts.in_group) || facts.lone_waves_have_barriers,
    };
    let is_for_traps = matches!(barrier, Barrier::Trap | Barrier::ClusterTrap);
    (exists && (wave.is_privileged() || !is_for_traps)).then_some(barrier)
}

/// M0, if that is the operand and holds the id of a named barrier.
fn m0_operand(wave: &Wave, op: &Op) -> Option<u32> {
    let register = op.instruction.operand(Role::Src0)?.register()?;
    (register.file == RegisterFile::M0 && wave.facts.m0_barrier_id.0 != 0).then(|| wave.m0())
}

fn operand(context: &Context, op: &Op) -> Option<Barrier> {
    match m0_operand(context.wave, op) {
        Some(m0) => with_id(context, context.wave.facts.m0_barrier_id.get(m0)),
        None => with_id(context, context.scalar(op, Role::Src0) as u32),
    }
}

/// Changes a barrier, after giving it the number of members that M0 has, if it has one.
fn update(context: &mut Context, op: &Op, barrier: Barrier, change: fn(&mut BarrierState)) {
    let bits = context.wave.facts.m0_barrier_members;
    let members = m0_operand(context.wave, op).map(|m0| bits.get(m0));
    context.common.barriers.change(barrier, |state| {
        state.members = members.filter(|&it| it > 0).unwrap_or(state.members);
        change(state);
    });
}

pub(super) fn signal(context: &mut Context, op: &Op) -> Step {
    if let Some(barrier) = operand(context, op) {
        update(context, op, barrier, |state| state.signals += 1);
    }
    Err(Stop::Yield)
}

pub(super) fn signal_and_test_first(context: &mut Context, op: &Op) -> Step {
    let is_first = |barrier| context.common.barriers.get(barrier).signals == 0;
    let (facts, old) = (context.wave.facts, context.wave.scc);
    let id = context.scalar(op, Role::Src0) as u16;
    let is_trap_barrier = context.wave.is_privileged() && facts.trap_barrier_id == Some(id.into());
    context.wave.scc = match operand(context, op) {
        Some(Barrier::ClusterTrap) if facts.cluster_trap_barrier_keeps_scc => {
            old || is_first(Barrier::ClusterTrap)
        }
        Some(barrier) => is_first(barrier),
        None => old && !(facts.lone_waves_are_never_first && is_trap_barrier),
    };
    signal(context, op)
}

/// Any id that is not negative stands for the named barrier that the wave has joined.
pub(super) fn wait(context: &mut Context, op: &Op) -> Step {
    let id = match op.immediate() as i16 {
        1.. => context.wave.get(context.wave.facts.named_barrier_id),
        _ => op.immediate(),
    };
    let Some(barrier) = with_id(context, id) else {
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

pub(super) fn init(context: &mut Context, op: &Op) -> Step {
    if let Some(barrier @ Barrier::Named(_)) = operand(context, op) {
        update(context, op, barrier, |state| state.signals = 0);
    }
    Ok(())
}

/// To join barrier 0 is to listen to none (CDNA5 5.6.5.5).
pub(super) fn join(context: &mut Context, op: &Op) -> Step {
    let facts = context.wave.facts;
    let given = m0_operand(context.wave, op).map(|m0| facts.m0_barrier_id.get(m0).into());
    match (
        operand(context, op),
        given.unwrap_or(context.scalar(op, Role::Src0)),
    ) {
        (Some(Barrier::Named(id)), _) => context.wave.put(facts.named_barrier_id, id.into()),
        (_, 0) => context.wave.put(facts.named_barrier_id, 0),
        _ => {}
    }
    Ok(())
}

pub(super) fn leave(context: &mut Context, _: &Op) -> Step {
    let joined = context.wave.facts.named_barrier_id;
    context.wave.scc = false;
    if let Some(barrier) = with_id(context, context.wave.get(joined)) {
        context.wave.put(joined, 0);
        let barriers = &mut context.common.barriers;
        barriers.change(barrier, |it| it.members = it.members.saturating_sub(1));
        context.wave.scc = barriers.get(barrier).members == 0;
    }
    Err(Stop::Yield)
}

/// The word in which a wave reads how far a barrier has got.
pub(super) fn state_word(context: &Context, barrier: Barrier) -> u32 {
    let facts = context.wave.facts;
    let BarrierState { members, signals } = context.common.barriers.get(barrier);
    let counts = facts.barrier_members.place(members) | facts.barrier_signals.place(signals);
    counts
        | if members > 0 {
            facts.barrier_valid.0
        } else {
            0
        }
}

pub(super) fn state(context: &mut Context, op: &Op) -> Step {
    let facts = context.wave.facts;
    let blocks = context.common.barriers.named() as u32 / facts.named_barrier_granule.unwrap_or(1);
    let own = operand(context, op).map_or(0, |barrier| state_word(context, barrier));
    let word = own | facts.barrier_named_blocks.place(blocks);
    context.write(op.storage(Role::Dst), word.into());
    Ok(())
}
