//! The `wavetrap` command, end to end.

mod asm;
mod check;
mod code;
mod containers;
mod diff;
mod header;
mod limits;
mod manual;
mod outputs;
mod reports;
mod run;
mod status;
