//! Carries operands to behaviours, and results back.

mod access;
mod address;
mod alu;
mod batch;
mod buffer;
mod dpp;
mod fill;
mod lane;
mod lds;
mod pass;
mod scalar;
mod slow_path;
mod source;
mod vector;
mod window;

pub(crate) use access::{AccessPlan, plan_access};
pub(crate) use address::{PRIVATE_APERTURE, SHARED_APERTURE};
pub(crate) use alu::{AluPlan, plan_alu};
pub(crate) use batch::{Batch, Space};
pub(crate) use buffer::is_unbound;
pub(crate) use lane::{Alu, Function, Lane, LaneFunction, Loop};
pub(crate) use slow_path::{slow_path, split_index};
pub(crate) use vector::pair_up;
