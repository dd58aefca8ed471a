//! Waits, hints and cache control. Every access completes at once, so they change nothing.

use crate::context::{Context, Step};
use crate::plumbing::op::Op;

pub(super) fn nothing(_: &mut Context, _: &Op) -> Step {
    Ok(())
}
