//! What the tests share.

mod command;
mod patch;
mod random;
mod trace;
mod typed;

pub use command::{Folder, Run, command, wavetrap};
pub use patch::{Edit, listing, patched};
pub use random::random_instructions;
pub use trace::{global_words, visits};
pub use typed::{assert_writes, fault_of};

use wavetrap::asm::Assembler;
use wavetrap::isa::Isa;

/// The machine code of a source in LLVM's syntax, which must be right.
pub fn assemble(isa: impl Into<Isa>, source: &str) -> Vec<u8> {
    match Assembler::new(isa).assemble(source) {
        Ok(assembly) => assembly.code().unwrap().to_vec(),
        Err(errors) => panic!("{} at `{}`", errors[0], &source[errors[0].span().range()]),
    }
}

/// Words as they lie in memory.
pub fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// The same text as people and their editors save it: with CRLF, a byte order mark, tabs, blank
/// lines, a comment that is not ASCII, or no final newline.
pub fn as_people_save(text: &str, comment: &str) -> [String; 6] {
    [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        text.replace(' ', "\t"),
        text.replace('\n', "\n\n"),
        format!("{comment} größer – 波\n{text}"),
        text.trim_end().into(),
    ]
}

/// The manual's examples, as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/library.md")]
#[doc = include_str!("../../docs/rewriting.md")]
struct Manual;

/// The examples that have been released, which must keep working.
#[cfg(doctest)]
#[doc = include_str!("../data/released.md")]
struct Released;
