//! AMD GPU assembly text: the printer, and the LLVM-syntax and SP3 assemblers.

pub mod c_array;
pub mod diff;
pub mod dump;
pub mod print;

mod assembly;
mod cursor;
mod define;
mod diagnostic;
mod expression;
mod include;
mod limits;
mod literal;
mod llvm;
mod operator;
mod parse;
mod recent;
mod recipe;
mod scope;
mod sp3;
mod symbolic;

pub use assembly::{Assembler, Assembly, Label, Statement, Syntax};
pub use define::{Define, InvalidDefine};
pub use diagnostic::{Diagnostic, Severity, Span};
pub use include::{FileReader, IncludedFile, Includes};
pub use parse::assemble_line;
#[doc(hidden)]
pub use parse::template;
pub use recipe::{InvalidRecipe, Recipe, Recipes};

/// Where a line ends with CR alone, which would let a comment swallow the lines after it.
#[doc(hidden)]
pub fn lone_carriage_return(text: &str) -> Option<usize> {
    let ends_line = |at: &usize| !matches!(text.as_bytes().get(at + 1), None | Some(b'\n' | b'\r'));
    memchr::memchr_iter(b'\r', text.as_bytes()).find(ends_line)
}
