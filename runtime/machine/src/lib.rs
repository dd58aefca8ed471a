//! An interpreter for AMD GPU waves.
//!
//! A [`Workgroup`] of [`Wave`]s runs [`Code`] on a [`Memory`]. [`kernel`] launches compiled kernels.
//!
//! ```
//! use wavetrap::isa::Target;
//! use wavetrap::machine::{Allocation, Code, Memory, NoHost, Surroundings, Workgroup};
//!
//! // s_mov_b32 s0, 7; s_endpgm
//! let program = [0xbe80_0087u32, 0xbf81_0000].map(u32::to_le_bytes);
//! let code = Code::new(Target::Gfx900, 0x1000, program.as_flattened());
//! let mut group = Workgroup::new(Allocation::smallest(Target::Gfx900.into()), 1);
//! group.waves[0].pc = 0x1000;
//! let mut surroundings = Surroundings { code: &[&code], memory: &Memory::default(), host: &mut NoHost };
//! group.run(&mut surroundings, 100)?;
//! assert_eq!(group.waves[0].sgprs()[0], 7);
//! # Ok::<(), wavetrap::machine::Fault>(())
//! ```

// Each module imports only from the groups above its own.
mod choices;
mod facts;
mod fault;
mod footprint;
mod simd;

mod fpu;
mod lane_addresses;
mod memory;

mod wave;

mod journal;

mod buffer;
mod common;
mod host;
mod polling;
mod storage;

mod context;

mod plumbing;

mod behaviour;

mod barriers;
mod basic_block;
mod cluster;
mod prepare;

mod code;

mod reach;
mod workgroup;

mod run;

mod gang;
mod shadow;

pub mod kernel;

pub mod sanitizer;

pub use barriers::{Barrier, BarrierState};
pub use cluster::Cluster;
pub use code::{Code, Support};
pub use facts::{Basis, Evidence};
pub use fault::{Fault, FaultKind};
pub use host::{Access, Action, Host, NoHost, WaveView};
pub use memory::{MapError, Memory, Unmapped};
pub use wave::{Allocation, AllocationError, State, TrapCause, Wave};
pub use workgroup::{Pause, Surroundings, Workgroup};

/// What wavetrap's other crates need of the interpreter. It changes without notice.
#[doc(hidden)]
pub mod internal {
    pub use crate::facts::{Facts, HwBits, Mask, basis, uniform};
    pub use crate::shadow::{Event, Region, Reliance, Shadow, Tags, Transfer};
    pub use crate::simd::Simd;
}
