//! What can be known about AMD GPU code without running it.
//!
//! A [`Graph`] has the basic blocks of some [`Code`]. [`Liveness`] and [`Counters`] say what holds
//! before each instruction, and [`lint`] finds missing waits and wait states on every path.
//!
//! ```
//! use wavetrap::analysis::{Code, Counters, Graph, Liveness};
//! use wavetrap::isa::{Register, RegisterFile, Target, registers::Counter};
//!
//! // s_load_dword s4, s[0:1], 0; s_waitcnt lgkmcnt(0); s_endpgm
//! let words = [0xc002_0100_u32, 0, 0xbf8c_c07f, 0xbf81_0000].map(u32::to_le_bytes);
//! let graph = Graph::new(&Code::new(Target::Gfx900, words.as_flattened()));
//! assert_eq!(graph.blocks().len(), 1);
//!
//! let live = Liveness::new(&graph).before(0).unwrap();
//! assert!(live.contains(Register::new(RegisterFile::Sgpr, 1, 1)));
//! assert_eq!(Counters::new(&graph).before(8).unwrap().get(Counter::Lgkm), 1);
//! ```

mod counters;
mod graph;
pub mod lint;
mod liveness;
mod mend;
mod paths;
mod profiles;
mod values;

pub use counters::{Counters, Counts};
pub use graph::{Block, BlockId, Code, Edge, Graph, Placed};
pub use liveness::{Liveness, Registers};
pub use mend::{MendError, Mends, mended};
pub use paths::Entry;
