//! What `s_waitcnt` and `s_waitcnt_depctr` wait for, with the names that assembly has.
//!
//! A count says how many instructions of one kind may still be outstanding. Join several with `&`.
//! A wait suits any target, so generic code can use it. A count that is too large for the target is
//! an error of `finish`.
//!
//! ```
//! use wavetrap::isa::{Target, decode};
//! use wavetrap::typed::waits::{lgkmcnt, vmcnt};
//! use wavetrap::typed::{Asm, targets::Gfx900};
//!
//! let mut asm = Asm::<Gfx900>::new();
//! asm.s_waitcnt(vmcnt(2) & lgkmcnt(0));
//! let wait = decode(Target::Gfx900, &asm.finish()?)?;
//! assert_eq!(wait.to_string(), "s_waitcnt vmcnt(2) lgkmcnt(0)");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::BitAnd;

use wavetrap_isa::registers::{Field, Layout};

use crate::Input;
use crate::checks::{Operand, Takes};
pub use crate::generated::waits::*;
use crate::input::Value;
use crate::registers::{Depctr, Waitcnt};

/// Some counts to wait for. It waits for none of the others.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Wait<For> {
    layout: &'static Layout,
    counts: Vec<(&'static Field, u32)>,
    kind: PhantomData<For>,
}

/// Marks the operand of `s_waitcnt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counters {}

/// Marks the operand of `s_waitcnt_depctr`, which gfx12 calls `s_wait_alu`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dependencies {}

impl<For> Wait<For> {
    pub(crate) fn new(field: &'static Field, count: u32) -> Self {
        Self {
            layout: field.layout(),
            counts: vec![(field, count)],
            kind: PhantomData,
        }
    }
}

/// Waits for both.
impl<For> BitAnd for Wait<For> {
    type Output = Self;

    fn bitand(mut self, other: Self) -> Self {
        self.counts.extend(other.counts);
        self
    }
}

impl<For> From<Wait<For>> for Input {
    fn from(wait: Wait<For>) -> Self {
        Self(Value::Wait(wait.layout, wait.counts.into()))
    }
}

impl<T, Kind: Takes<Waitcnt<T>>, Width> Operand<T, Kind, Width> for Wait<Counters> {}
impl<T, Kind: Takes<Depctr<T>>, Width> Operand<T, Kind, Width> for Wait<Dependencies> {}
