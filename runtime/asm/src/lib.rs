//! AMD GPU assembly text: the printer, and the LLVM-syntax and SP3 assemblers.

pub mod c_array;
pub mod dump;
pub mod print;

mod cursor;
mod define;
mod diagnostic;
mod expression;
mod limits;
mod literal;
mod operator;
mod parse;
mod recipe;
mod scope;
mod symbolic;

pub use define::{Define, InvalidDefine};
pub use diagnostic::{Diagnostic, Span};
pub use parse::assemble_line;
pub use recipe::{InvalidRecipe, Recipe, Recipes};
