//! Machine code held in C arrays, as in Linux's `cwsr_trap_handler.h`.
//!
//! ```
//! use wavetrap::asm::c_array;
//!
//! let arrays = c_array::read("static const uint32_t cwsr_trap_gfx9_hex[] = { 0xbf810000 };")?;
//! assert_eq!(arrays[0].short_name(), "gfx9");
//! assert_eq!(arrays[0].bytes, [0x00, 0x00, 0x81, 0xbf]);
//! # Ok::<(), c_array::ReadError>(())
//! ```

mod reader;
#[cfg(test)]
mod tests;
mod tokens;

use std::ops::Range;

pub use crate::dump::ReadError;
pub use reader::{is_present, read};

/// An array of integers, and where its definition lies in the text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CArray {
    /// The C identifier.
    pub name: String,
    /// The elements, as little-endian memory holds them.
    pub bytes: Vec<u8>,
    /// The whole definition, from its first keyword to its semicolon.
    pub span: Range<usize>,
    /// What lies between the braces.
    pub body: Range<usize>,
}

impl CArray {
    /// `gfx9` for `cwsr_trap_gfx9_hex`.
    pub fn short_name(&self) -> &str {
        let name = self.name.strip_prefix("cwsr_trap_").unwrap_or(&self.name);
        name.strip_suffix("_hex").unwrap_or(name)
    }

    /// Whether `name` is the full or the short name, in any letter case.
    pub fn is_called(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name) || self.short_name().eq_ignore_ascii_case(name)
    }
}

/// A name that C would not take for an array.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` cannot name a C array; use letters, digits and `_`, with no digit first")]
pub struct BadName(String);

/// What goes between an array's braces: two words a line, as in the kernel.
///
/// Zeros fill up a last word that is incomplete.
pub fn body(bytes: &[u8]) -> String {
    let mut text = String::from("\n");
    for line in bytes.chunks(8) {
        let words: Vec<_> = line.chunks(4).map(element).collect();
        text += &format!("\t{}\n", words.join(" "));
    }
    text
}

/// The definition of an array, with a final newline.
///
/// # Errors
/// If C would not take `name` for an array.
pub fn write(name: &str, bytes: &[u8]) -> Result<String, BadName> {
    let starts_well = name.starts_with(|c: char| !c.is_ascii_digit());
    if !starts_well || !name.chars().all(tokens::is_word_character) {
        return Err(BadName(name.into()));
    }
    let body = body(bytes);
    Ok(format!("static const uint32_t {name}[] = {{{body}}};\n"))
}

fn element(bytes: &[u8]) -> String {
    let mut word = [0; 4];
    word[..bytes.len()].copy_from_slice(bytes);
    format!("{:#010x},", u32::from_le_bytes(word))
}
