//! Floating-point formats, and arithmetic under a wave's MODE register.
//!
//! [`Fpu`] uses the host's instructions where they give the same bits, and otherwise computes
//! the exact result and rounds it.

pub(crate) mod elementary;
mod exact;
mod format;
mod mode;
mod number;
mod small;
mod unit;

pub(crate) use format::{Format, power_of_two};
pub(crate) use mode::{Denormals, Exceptions, FloatMode, Rounding};
pub(crate) use number::{Bf16, F16, Float};
pub(crate) use small::Overflow;
pub(crate) use unit::Fpu;
