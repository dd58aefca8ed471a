//! The AMD GPU instruction set as YAML, with its model and its validator.
//!
//! Each topic loads on its own, so that a macro parses only the files that it expands. Loading
//! validates, and gives either a resolved model or every problem found. A topic's `read` takes any
//! [`Files`], and its `load` those that are compiled in.
//!
//! This crate serves wavetrap's own macros and tasks. It is not a stable interface.

mod bits;
mod files;
mod mirror;
mod per_target;
mod problem;
mod source;
mod validate;

pub mod effects;
pub mod facts;
pub mod hazards;
pub mod instructions;
pub mod registers;
pub mod targets;

pub use bits::BitRange;
pub use files::Files;
pub use mirror::Mirrored;
pub use per_target::{Pairs, PerTarget};
pub use problem::{Problem, Problems, unknown};
pub use source::{Place, Source};
pub use validate::validate;
