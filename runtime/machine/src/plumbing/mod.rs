//! Carries operands to behaviours, and results back.

mod access;
mod address;
mod alu;
mod buffer;
mod dpp;
mod fill;
mod lane;
mod lds;
mod notes;
pub(crate) mod op;
mod pass;
mod scalar;
pub(crate) mod shape;
pub(crate) mod slow_path;
mod source;
mod sweep;
mod terms;
mod vector;
mod window;

pub(crate) use access::{AccessPlan, plan_access};
pub(crate) use alu::{AluPlan, Argument, Formula, plan_alu};
pub(crate) use dpp::Dpp;
pub(crate) use lane::{ARGS, Alu, Function, Lane, LaneFunction};
pub(crate) use pass::Pass;
pub(crate) use slow_path::{slow_path, split_index};
pub(crate) use source::{Merge, Source, Word};
pub(crate) use sweep::{Input, Lanes, Loop, Sweep};
pub(crate) use terms::TermFunction;
pub(crate) use vector::{pair_up, side_by_side};
