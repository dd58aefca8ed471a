//! Atomics whose order shows in a kernel's results: those that return a value, or add floats.
//!
//! A gang keeps them in the order that they have when one wave runs at a time.

use rustc_hash::FxHashSet;
use wavetrap_isa::{InstructionClass, Isa, VgprMsb};

use crate::plumbing::op::Op;
use crate::plumbing::shape::{Condition, Shape};
use crate::{Code, behaviour};

/// The most instructions that a search looks at.
const LONGEST_SEARCH: usize = 1 << 12;

pub(super) fn order_matters(op: &Op) -> bool {
    let commutes = matches!(op.shape(), Shape::Commutes);
    let returns = op.spans.iter().any(|it| it.written);
    op.instruction.is(InstructionClass::Atomic) && (returns || !commutes)
}

/// Whether a wave at `start` may yet come to an atomic whose order matters.
pub(super) fn may_reach_atomic(code: &[Code], isa: Isa, start: u64) -> bool {
    let (mut seen, mut open) = (FxHashSet::default(), vec![start]);
    while let Some(pc) = open.pop() {
        if !seen.insert(pc) {
            continue;
        }
        // `Code` would list what it has decoded as having run.
        let holder = code.iter().find(|it| it.contains(pc));
        let bytes = holder.map(|it| &it.bytes()[(pc - it.base()) as usize..]);
        let Some(Ok(op)) = bytes.map(|it| Op::decode(isa, VgprMsb::ZERO, it)) else {
            continue;
        };
        if order_matters(&op) || seen.len() > LONGEST_SEARCH {
            return true;
        }
        let next = pc.wrapping_add(op.size);
        match op.shape() {
            Shape::Jump | Shape::AnyScalarsAndJump => return true,
            Shape::End => {}
            Shape::Branch(Condition::Always) => open.push(behaviour::branch_target(&op, next)),
            Shape::Branch(_) => open.extend([next, behaviour::branch_target(&op, next)]),
            _ => open.push(next),
        }
    }
    false
}
