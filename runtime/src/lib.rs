//! Encode, decode, assemble and run AMD GPU code without LLVM.
//!
//! It knows the GCN, CDNA and RDNA processors from gfx600 to gfx1251, and needs no GPU.
//!
//! # A tour
//!
//! **Decode.** An [`isa::Instruction`] is a small `Copy` value. It prints as LLVM prints it, says
//! what it reads and writes, and can be given other operands.
//!
//! ```
//! use wavetrap::isa::{Register, Role, Target, decode};
//!
//! let add = decode(Target::Gfx900, &[0x01, 0x02, 0x00, 0x80])?;
//! assert_eq!(add.to_string(), "s_add_u32 s0, s1, s2");
//! assert!(add.writes().any(|register| register.to_string() == "src_scc"));
//!
//! let moved = add.with_operand(Role::Dst, "s7".parse::<Register>()?)?;
//! assert_eq!(moved.to_string(), "s_add_u32 s7, s1, s2");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! **Encode.** `typed::Asm` has a method for each mnemonic. An instruction or a register that the
//! target lacks does not compile. With the feature `inline-asm`, `amdgpu_asm!` takes the same code
//! in LLVM's syntax.
//!
//! ```
//! # #[cfg(feature = "typed")] {
//! use wavetrap::typed::waits::vmcnt;
//! use wavetrap::typed::{Asm, operands::OFF, targets::Gfx1100, v};
//!
//! let mut asm = Asm::<Gfx1100>::new();
//! asm.global_load_b32(v![2], v![0:1], OFF).offset(16);
//! asm.s_waitcnt(vmcnt(0));
//! asm.v_mul_f32(v![2], 2.0, v![2]);
//! assert_eq!(asm.finish()?.len(), 16);
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! **Assemble and analyse.** `asm` reads whole source files. `analysis` finds the control flow, the
//! live registers, and the waits that are missing.
//!
//! ```
//! # #[cfg(all(feature = "asm", feature = "analysis"))] {
//! use wavetrap::analysis::{Code, lint::Linter};
//! use wavetrap::asm::Assembler;
//! use wavetrap::isa::Target;
//!
//! let source = "s_load_dword s0, s[4:5], 0 \n s_add_u32 s0, s0, 1 \n s_endpgm";
//! let assembly = Assembler::new(Target::Gfx900).assemble(source).unwrap();
//! let code = Code::new(Target::Gfx900, assembly.code().unwrap());
//!
//! // The addition does not wait for the load.
//! let report = Linter::new().code(&code, Target::Gfx900.into());
//! assert_eq!(report.findings.len(), 1);
//! # }
//! ```
//!
//! **Run.** `object` opens the files that compilers write, and `machine::kernel` dispatches their
//! kernels on an interpreter. `trap` uses that interpreter to check a trap handler, which is the
//! code that saves and restores a wave when the driver preempts it.
//!
//! ```
//! # #[cfg(feature = "trap")] {
//! use wavetrap::isa::Target;
//! use wavetrap::trap::{Check, Handler};
//!
//! let handler = Handler::built_in(Target::Gfx900);
//! let report = Check::new(&handler).cases(8).shard(0, 16).run();
//! assert!(report.findings.is_empty());
//! # }
//! ```
//!
//! # Modules and features
//!
//! Each module but `isa` has a feature of its name, and all of those are on by default.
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
//! Two more features are off by default. `inline-asm` adds `amdgpu_asm!`, and builds the assembler
//! a second time for the compiler to run. `serde` makes the values of `isa` serializable.

#![no_std]

#[cfg(feature = "inline-asm")]
mod inline_asm;
#[cfg(feature = "inline-asm")]
#[doc(hidden)]
pub use wavetrap_macros::inline_asm;

#[cfg(feature = "analysis")]
#[doc(inline)]
pub use wavetrap_analysis as analysis;
#[cfg(feature = "asm")]
#[doc(inline)]
pub use wavetrap_asm as asm;
#[cfg(feature = "hazards")]
#[doc(inline)]
pub use wavetrap_hazards as hazards;
#[doc(inline)]
pub use wavetrap_isa as isa;
#[cfg(feature = "machine")]
#[doc(inline)]
pub use wavetrap_machine as machine;
#[cfg(feature = "object")]
#[doc(inline)]
pub use wavetrap_object as object;
#[cfg(feature = "rewrite")]
#[doc(inline)]
pub use wavetrap_rewrite as rewrite;
#[cfg(feature = "trap")]
#[doc(inline)]
pub use wavetrap_trap as trap;
#[cfg(feature = "typed")]
#[doc(inline)]
pub use wavetrap_typed as typed;
