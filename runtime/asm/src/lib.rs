//! AMD GPU assembly text: the printer, and the LLVM-syntax and SP3 assemblers.

pub mod c_array;
pub mod dump;
