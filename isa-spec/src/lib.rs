//! The AMD GPU instruction set as YAML, with its model and its validator.
//!
//! Each topic loads on its own, so that a macro parses only the files that it expands. Loading
//! validates, and gives either a resolved model or every problem found.
//!
//! This crate serves wavetrap's own macros and tasks. It is not a stable interface.

mod bits;
mod mirror;
mod per_target;
mod problem;
mod source;

pub mod facts;
pub mod instructions;
pub mod registers;
pub mod targets;

pub use bits::BitRange;
pub use mirror::Mirrored;
pub use per_target::{Pairs, PerTarget};
pub use problem::{Place, Problem, Problems};
pub use source::Source;
