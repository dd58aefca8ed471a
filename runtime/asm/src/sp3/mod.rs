//! The SP3 dialect that Linux's trap handlers are written in.
//!
//! Tokens keep their place in the source through the preprocessor, so that every message and every
//! instruction can name its line.

mod builtins;
mod evaluate;
mod expression;
mod instruction;
mod output;
mod preprocess;
mod statement;
mod token;

use crate::limits::Budget;
use crate::{Assembler, Assembly, Diagnostic};

pub(crate) fn assemble(options: &Assembler, source: &str) -> Result<Assembly, Vec<Diagnostic>> {
    let mut budget = Budget::for_source(source);
    let (tokens, macros) =
        preprocess::run(source, &options.defines, &mut budget).map_err(|error| vec![error])?;
    let file = statement::parse(&tokens).map_err(|error| vec![error])?;
    evaluate::run(options.isa, &file, &macros, budget)
}
