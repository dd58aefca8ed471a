//! Bits and words as functions of unknown inputs, with a SAT solver for them.
//!
//! A [`Bit`] is a gate of one circuit, a [`Term`] is an integer of such bits, and a [`Tag`] names a
//! 32-bit term in the room of a register. Each thread has its own circuit, so none of them may
//! pass to another thread. Answers depend only on a question's structure, and so not on the thread.
//!
//! This crate serves wavetrap's own crates. It is not a stable interface.

mod circuit;
mod solver;
mod tag;
mod term;

pub use circuit::{Bit, Input};
pub use solver::{Answer, Assignment, size, solve};
pub use tag::{Tag, remember};
pub use term::{Term, U32, U64};

/// Frees this thread's circuit if it has grown large. No earlier [`Bit`] or [`Tag`] may be used afterwards.
pub fn trim() {
    /// About 100 MB.
    const MOST_GATES: usize = 1 << 21;
    if circuit::size() > MOST_GATES {
        circuit::clear();
        solver::clear();
        tag::clear();
    }
}
