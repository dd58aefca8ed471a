//! Encode, decode, assemble and run AMD GPU code without LLVM.

pub use wavetrap_asm as asm;
pub use wavetrap_isa as isa;
pub use wavetrap_machine as machine;
pub use wavetrap_object as object;
pub use wavetrap_trap as trap;
