//! Instructions that follow each other, and that run with no look at the PC, the clock or the limits.

use std::sync::Arc;

use crate::footprint::Footprint;
use crate::plumbing::op::{Op, OpClass};

/// Where a [`BasicBlock`] has got to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    pub(crate) bytes: u32,
    pub(crate) instructions: u32,
}

#[derive(Default)]
pub(crate) struct BasicBlock {
    /// The instructions that are not idle, each with the progress once it has run.
    pub(crate) ops: Vec<(Arc<Op>, Progress)>,
    pub(crate) whole: Progress,
    pub(crate) footprint: Footprint,
}

impl BasicBlock {
    /// The most instructions that one has.
    pub(crate) const LONGEST: u32 = 64;

    /// `op_at` gives the instruction that is so many bytes from the start.
    pub(crate) fn new<'a>(op_at: impl Fn(u32) -> Option<&'a Arc<Op>>) -> Self {
        let mut block = Self::default();
        while block.whole.instructions < Self::LONGEST
            && let Some(op) = op_at(block.whole.bytes).filter(|op| op.class != OpClass::Control)
        {
            block.whole.bytes += op.size as u32;
            block.whole.instructions += 1;
            block.footprint = block.footprint.union(op.footprint);
            if op.class == OpClass::Data {
                block.ops.push((op.clone(), block.whole));
            }
        }
        block
    }
}
