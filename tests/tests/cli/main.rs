//! The `wavetrap` command, end to end.

mod asm;
mod check;
mod code;
mod header;
mod limits;
mod manual;
mod reports;
mod run;
