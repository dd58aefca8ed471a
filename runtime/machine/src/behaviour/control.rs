//! Branches, calls, traps and the end of a wave.

use wavetrap_isa::Role;

use crate::context::{Context, Step, Stop};
use crate::plumbing::op::Op;
use crate::{FaultKind, State, TrapCause};

/// Lets the other waves run, in case this one waits for them.
pub(super) fn sleep(_: &mut Context, _: &Op) -> Step {
    Err(Stop::Yield)
}

pub(super) fn illegal(context: &mut Context, _: &Op) -> Step {
    context.fail(FaultKind::Illegal)
}

pub(super) fn end(context: &mut Context, _: &Op) -> Step {
    context.wave.state = State::Ended;
    Err(Stop::Yield)
}

pub(super) fn kill(context: &mut Context, op: &Op) -> Step {
    if op.immediate() & 1 == 1 {
        end(context, op)
    } else {
        Ok(())
    }
}

/// Where a branch goes if it is taken. `next` is the address after it.
pub(crate) fn branch_target(op: &Op, next: u64) -> u64 {
    next.wrapping_add_signed(4 * i64::from(op.immediate() as i16))
}

fn branch_if(context: &mut Context, op: &Op, is_taken: bool) -> Step {
    if is_taken {
        context.wave.pc = branch_target(op, context.wave.pc);
    }
    Ok(())
}

pub(super) fn branch(context: &mut Context, op: &Op) -> Step {
    branch_if(context, op, true)
}

pub(super) fn branch_on_scc<const SET: bool>(context: &mut Context, op: &Op) -> Step {
    branch_if(context, op, context.wave.scc == SET)
}

pub(super) fn branch_on_vcc<const ANY: bool>(context: &mut Context, op: &Op) -> Step {
    branch_if(context, op, (context.wave.vcc() != 0) == ANY)
}

pub(super) fn branch_on_exec<const ANY: bool>(context: &mut Context, op: &Op) -> Step {
    branch_if(context, op, (context.wave.active() != 0) == ANY)
}

/// The system's flag and the user's.
fn debug_flags(context: &Context) -> [bool; 2] {
    let facts = context.wave.facts;
    [facts.system_debug, facts.user_debug].map(|flag| context.wave.is(flag))
}

pub(super) fn branch_on_system_debug(context: &mut Context, op: &Op) -> Step {
    branch_if(context, op, debug_flags(context)[0])
}

pub(super) fn branch_on_user_debug(context: &mut Context, op: &Op) -> Step {
    branch_if(context, op, debug_flags(context)[1])
}

pub(super) fn branch_on_either_debug(context: &mut Context, op: &Op) -> Step {
    branch_if(context, op, debug_flags(context).contains(&true))
}

pub(super) fn branch_on_both_debug(context: &mut Context, op: &Op) -> Step {
    branch_if(context, op, debug_flags(context) == [true; 2])
}

pub(super) fn get_pc(context: &mut Context, op: &Op) -> Step {
    context.write(op.storage(Role::Dst), context.wave.pc);
    Ok(())
}

/// The PC is an aligned address, whatever else the operand holds.
fn destination(context: &Context, op: &Op) -> u64 {
    context
        .wave
        .facts
        .canonical(context.scalar(op, Role::Src0) & !3)
}

pub(super) fn jump(context: &mut Context, op: &Op) -> Step {
    context.wave.pc = destination(context, op);
    // A handler may leave this way, and its driver must see that.
    if context.wave.is_privileged() {
        Err(Stop::Yield)
    } else {
        Ok(())
    }
}

pub(super) fn jump_by(context: &mut Context, op: &Op) -> Step {
    let destination = context.wave.pc.wrapping_add(context.scalar(op, Role::Src0));
    context.wave.pc = context.wave.facts.canonical(destination & !3);
    Ok(())
}

pub(super) fn call(context: &mut Context, op: &Op) -> Step {
    get_pc(context, op)?;
    branch(context, op)
}

pub(super) fn call_indirect(context: &mut Context, op: &Op) -> Step {
    let destination = destination(context, op);
    get_pc(context, op)?;
    context.wave.pc = destination;
    Ok(())
}

pub(super) fn trap(context: &mut Context, op: &Op) -> Step {
    let id = op.immediate() as u8;
    if context.wave.is_privileged() {
        return Ok(());
    }
    if !context.wave.can_trap() {
        return context.fail(FaultKind::Trap(id));
    }
    context.stay(op);
    context.wave.enter_trap(TrapCause::Instruction(id));
    Err(Stop::Yield)
}

pub(super) fn leave_trap(context: &mut Context, op: &Op) -> Step {
    context.wave.pc = destination(context, op);
    context.wave.put(context.wave.facts.privileged, 0);
    Err(Stop::Yield)
}
