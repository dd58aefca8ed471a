//! Finds missing waits and wait states in a stream of instructions, by the rules of the spec.
//!
//! An [`Engine`] holds the rules of one target. It works out a [`Profile`] of each instruction
//! once, and a [`Tracker`] takes those in the order that a wave runs them. The module `analysis`
//! does so on every path through some code.
//!
//! ```
//! # use wavetrap::hazards::{Assumptions, Engine, Tracker};
//! # use wavetrap::isa::{Target, decode};
//! let engine = Engine::new(Target::Gfx900, Assumptions::for_target(Target::Gfx900));
//! let write_m0 = decode(Target::Gfx900, &0xbefc_0080_u32.to_le_bytes())?;
//! let send = decode(Target::Gfx900, &0xbf90_0001_u32.to_le_bytes())?;
//!
//! let mut tracker = Tracker::default();
//! assert!(tracker.execute(&engine.profile(write_m0), 0).is_empty());
//! let violations = tracker.execute(&engine.profile(send), 1);
//! assert_eq!(violations[0].rule.name, "message-after-m0");
//! assert_eq!(violations[0].mend(send.isa()).unwrap().mnemonic().name(), "s_nop");
//! # Ok::<(), wavetrap::isa::Invalid>(())
//! ```

#![no_std]

extern crate alloc;

mod counters;
mod engine;

mod profile;
mod register_set;
mod rules;
mod sequences;
mod tracker;
mod violation;

pub use engine::{Assumptions, Engine, LdsOverlap};
pub use profile::Profile;
pub use rules::Rule;
pub use tracker::{Given, Tracker};
pub use violation::{Violation, ViolationKind};
