//! Branches that take some lanes one way and then the others another.

use wavetrap_isa::Role;

use super::control::{branch, branch_target};
use crate::context::{Context, Step};
use crate::plumbing::op::Op;

/// The SGPRs of a path that waits: its lanes, then its address.
const ENTRY_WORDS: usize = 4;

/// Runs the path that fewer lanes take, and leaves the other on a stack in the first SGPRs.
fn fork_to(context: &mut Context, op: &Op, target: u64) -> Step {
    let condition = context.scalar(op, Role::Src0);
    let wave = &mut *context.wave;
    let taken = (wave.exec() & condition, target);
    let untaken = (wave.exec() & !condition, wave.pc);
    if untaken.0 == 0 {
        wave.pc = target;
        return Ok(());
    }
    if taken.0 == 0 {
        return Ok(());
    }
    let ((lanes, pc), later) = match untaken.0.count_ones() < taken.0.count_ones() {
        true => (untaken, taken),
        false => (taken, untaken),
    };
    let depth = wave.get(wave.facts.branch_stack_depth);
    let words = [later.0, later.0 >> 32, later.1, later.1 >> 32];
    let entry = wave
        .sgprs_mut()
        .iter_mut()
        .skip(ENTRY_WORDS * depth as usize);
    entry
        .zip(words)
        .for_each(|(sgpr, word)| *sgpr = word as u32);
    wave.put(wave.facts.branch_stack_depth, depth + 1);
    wave.set_exec(lanes);
    wave.pc = pc;
    Ok(())
}

pub(super) fn fork(context: &mut Context, op: &Op) -> Step {
    fork_to(context, op, branch_target(op, context.wave.pc))
}

pub(super) fn fork_indirect(context: &mut Context, op: &Op) -> Step {
    fork_to(
        context,
        op,
        context
            .wave
            .facts
            .canonical(context.scalar(op, Role::Src1) & !3),
    )
}

/// Goes on once the stack is as deep as the operand says, and until then runs the paths that wait.
pub(super) fn join(context: &mut Context, op: &Op) -> Step {
    let depth_at_fork = context.scalar(op, Role::Src0) as u32;
    let wave = &mut *context.wave;
    let field = wave.facts.branch_stack_depth;
    if wave.get(field) == depth_at_fork {
        return Ok(());
    }
    wave.put(field, wave.get(field).wrapping_sub(1));
    let first = ENTRY_WORDS * wave.get(field) as usize;
    let sgpr =
        |index: usize| u64::from(*wave.sgprs().get(first + index).unwrap_or(&wave.sgprs()[0]));
    let [lanes, pc] = [0, 2].map(|low| sgpr(low + 1) << 32 | sgpr(low));
    wave.set_exec(lanes);
    wave.pc = wave.facts.canonical(pc & !3);
    Ok(())
}

fn exec_halves(context: &Context) -> (u64, u64) {
    let exec = context.wave.exec();
    (exec & u64::from(u32::MAX), exec >> 32)
}

/// Starts the first half of the wave that has an active lane. The destination keeps the other's EXEC.
pub(super) fn begin_subvector_loop(context: &mut Context, op: &Op) -> Step {
    match exec_halves(context) {
        (0, 0) => return branch(context, op),
        (0, _) => context.write(op.storage(Role::Dst), 0),
        (low, high) => {
            context.write(op.storage(Role::Dst), high);
            context.wave.set_exec(low);
        }
    }
    Ok(())
}

/// Goes round again for the upper half, if that has yet to run.
pub(super) fn end_subvector_loop(context: &mut Context, op: &Op) -> Step {
    let kept = context.scalar(op, Role::Dst);
    match exec_halves(context) {
        (_, 0) if kept == 0 => {}
        (low, 0) => {
            context.write(op.storage(Role::Dst), low);
            context.wave.set_exec(kept << 32);
            return branch(context, op);
        }
        (_, high) => context.wave.set_exec(high << 32 | kept),
    }
    Ok(())
}
