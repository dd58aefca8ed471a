//! Encode, decode, assemble and run AMD GPU code without LLVM.
//!
//! | Module | Feature | What it does |
//! |---|---|---|
//! | `isa` | always | Targets, registers, the decoder and the untyped encoder. It is `no_std`. |
//! | `typed` | `typed` | Encoders and registers that are checked at compile time. It is `no_std`. |
//! | `hazards` | `hazards` | The rules about waits and wait states, applied to any code. It is `no_std`. |
//! | `analysis` | `analysis` | Control flow, liveness, outstanding counters, and the linter. |
//! | `asm` | `asm` | Text: the printer, and the LLVM-syntax and SP3 assemblers. |
//! | `object` | `object` | Code objects and offload bundles. |
//! | `rewrite` | `rewrite` | Inserts, removes and changes instructions in a code object. |
//! | `machine` | `machine` | The interpreter, and the dispatch of kernels. |
//! | `trap` | `trap` | Trap handlers, and the checks that find their faults. |
//!
//! All features are on by default.
//!
//! ```
//! use wavetrap::isa::{Target, decode};
//!
//! let instruction = decode(Target::Gfx900, &[0x87, 0x00, 0x80, 0xbe])?;
//! assert_eq!(instruction.mnemonic().name(), "s_mov_b32");
//! # Ok::<(), wavetrap::isa::Invalid>(())
//! ```

#![no_std]

#[cfg(feature = "analysis")]
pub use wavetrap_analysis as analysis;
#[cfg(feature = "asm")]
pub use wavetrap_asm as asm;
#[cfg(feature = "hazards")]
pub use wavetrap_hazards as hazards;
pub use wavetrap_isa as isa;
#[cfg(feature = "machine")]
pub use wavetrap_machine as machine;
#[cfg(feature = "object")]
pub use wavetrap_object as object;
#[cfg(feature = "rewrite")]
pub use wavetrap_rewrite as rewrite;
#[cfg(feature = "trap")]
pub use wavetrap_trap as trap;
#[cfg(feature = "typed")]
pub use wavetrap_typed as typed;
