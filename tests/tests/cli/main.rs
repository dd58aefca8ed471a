//! The `wavetrap` command, end to end.

mod asm;
mod check;
mod code;
mod containers;
mod diff;
mod explain;
mod header;
mod lds_writes;
mod limits;
mod lint;
mod manual;
mod outputs;
mod replay;
mod reports;
mod review;
mod run;
mod run_arguments;
mod status;
