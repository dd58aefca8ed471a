//! Waits, hints and cache control. Every access completes at once, so they matter only to a host
//! that watches.

use wavetrap_isa::Role;
use wavetrap_isa::registers::{Counter, waitcnt};

use crate::context::{Context, Step};
use crate::op::Op;

pub(super) const VM: usize = Counter::Vm as usize;
pub(super) const VS: usize = Counter::Vs as usize;
pub(super) const EXP: usize = Counter::Exp as usize;
pub(super) const LGKM: usize = Counter::Lgkm as usize;
pub(super) const LOAD: usize = Counter::Load as usize;
pub(super) const STORE: usize = Counter::Store as usize;
pub(super) const SAMPLE: usize = Counter::Sample as usize;
pub(super) const BVH: usize = Counter::Bvh as usize;
pub(super) const DS: usize = Counter::Ds as usize;
pub(super) const KM: usize = Counter::Km as usize;

pub(super) fn nothing(_: &mut Context, _: &Op) -> Step {
    Ok(())
}

fn wait_for(context: &mut Context, counter: Counter, count: u32) {
    if let Some(limit) = counter.limit(context.wave.target()) {
        context.host.waiting(context.wave, counter, count & limit);
    }
}

pub(super) fn counter<const COUNTER: usize>(context: &mut Context, op: &Op) -> Step {
    if context.watches_memory {
        let count = (context.scalar(op, Role::Src0) as u32).wrapping_add(op.immediate());
        wait_for(context, Counter::ALL[COUNTER], count);
    }
    Ok(())
}

pub(super) fn counter_and_lds<const COUNTER: usize>(context: &mut Context, op: &Op) -> Step {
    if context.watches_memory {
        let (facts, counts) = (context.wave.facts, op.immediate());
        wait_for(
            context,
            Counter::ALL[COUNTER],
            facts.paired_memory_count.get(counts),
        );
        wait_for(context, Counter::Ds, facts.paired_lds_count.get(counts));
    }
    Ok(())
}

pub(super) fn counters(context: &mut Context, op: &Op) -> Step {
    if !context.watches_memory {
        return Ok(());
    }
    let target = context.wave.target();
    // Where the counters are split further, it waits for them all.
    if Counter::Vm.limit(target).is_none() {
        return idle(context, op);
    }
    for (counter, field) in [
        (Counter::Vm, &waitcnt::VMCNT),
        (Counter::Exp, &waitcnt::EXPCNT),
        (Counter::Lgkm, &waitcnt::LGKMCNT),
    ] {
        wait_for(
            context,
            counter,
            field.get(target, op.immediate()).unwrap_or(0),
        );
    }
    Ok(())
}

pub(super) fn idle(context: &mut Context, _: &Op) -> Step {
    if context.watches_memory {
        for &counter in Counter::ALL {
            wait_for(context, counter, 0);
        }
    }
    Ok(())
}
