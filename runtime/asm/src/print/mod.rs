//! Instructions as LLVM prints them.
//!
//! ```
//! use wavetrap::isa::{Target, decode};
//!
//! let instruction = decode(Target::Gfx900, &[0x70, 0x0f, 0x8c, 0xbf])?;
//! assert_eq!(wavetrap::asm::print::text(&instruction), "s_waitcnt vmcnt(0)");
//! # Ok::<(), wavetrap::isa::Invalid>(())
//! ```

mod listing;

pub use listing::{Labels, Listing};

use wavetrap_isa::Instruction;
use wavetrap_isa::internal::text;

/// The text of an instruction, which its `Display` gives too.
pub fn text(instruction: &Instruction) -> String {
    let mut out = Vec::new();
    write(instruction, &mut out);
    String::from_utf8_lossy(&out).into_owned()
}

/// Appends the text of an instruction, which is ASCII, to `out`.
pub fn write(instruction: &Instruction, out: &mut Vec<u8>) {
    text::write(instruction, out);
}
