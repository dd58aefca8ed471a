//! AMD GPU targets, registers, decoders and encoders, expanded from the spec.

#![no_std]

extern crate alloc;

mod target;

pub mod registers;
pub mod typed;

pub use target::{Feature, Generation, Isa, Target, TargetSet, UnknownTarget, WaveSize};
