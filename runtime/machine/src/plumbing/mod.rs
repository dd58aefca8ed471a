//! Carries operands to behaviours, and results back.

mod access;
mod address;
mod alu;
mod batch;
mod careful;
mod dpp;
mod fill;
mod lane;
mod lds;
mod pass;
mod scalar;
mod source;
mod vector;
mod window;

pub(crate) use access::{AccessPlan, plan_access};
pub(crate) use address::{LDS_ADDRESS, PRIVATE_APERTURE, SHARED_APERTURE};
pub(crate) use alu::{AluPlan, plan_alu};
pub(crate) use batch::{Batch, Space};
pub(crate) use careful::{INDEX, INDEXED_OPERANDS, carefully, split_index};
pub(crate) use lane::{Alu, Function, Lane, LaneFunction, Loop};
pub(crate) use vector::pair_up;
