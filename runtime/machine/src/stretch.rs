//! Instructions that follow each other, and that run with no look at the PC, the clock or the limits.

use std::sync::Arc;

use crate::op::{Op, Pace, Reach};

/// Where a [`Stretch`] has got to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    pub(crate) bytes: u32,
    pub(crate) instructions: u32,
}

#[derive(Default)]
pub(crate) struct Stretch {
    /// The instructions that are not idle, each with the progress once it has run.
    pub(crate) ops: Vec<(Arc<Op>, Progress)>,
    pub(crate) whole: Progress,
    pub(crate) reach: Reach,
}

impl Stretch {
    /// The most instructions that one has.
    pub(crate) const LONGEST: u32 = 64;

    /// `op_at` gives the instruction that is so many bytes from the start.
    pub(crate) fn new<'a>(op_at: impl Fn(u32) -> Option<&'a Arc<Op>>) -> Self {
        let mut stretch = Self::default();
        while stretch.whole.instructions < Self::LONGEST
            && let Some(op) = op_at(stretch.whole.bytes).filter(|op| op.pace != Pace::Alone)
        {
            stretch.whole.bytes += op.size as u32;
            stretch.whole.instructions += 1;
            stretch.reach = stretch.reach.union(op.reach);
            if op.pace == Pace::Straight {
                stretch.ops.push((op.clone(), stretch.whole));
            }
        }
        stretch
    }
}
