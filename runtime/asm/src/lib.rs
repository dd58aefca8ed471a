//! AMD GPU assembly text: the printer, and the LLVM-syntax and SP3 assemblers.

pub mod c_array;
pub mod dump;

mod cursor;
mod define;
mod diagnostic;
mod expression;
mod limits;
mod literal;
mod operator;
mod recipe;
mod scope;

pub use define::{Define, InvalidDefine};
pub use diagnostic::{Diagnostic, Span};
pub use recipe::{InvalidRecipe, Recipe, Recipes};
