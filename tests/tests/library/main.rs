//! The library, as a dependent sees it.

mod analysis;
mod assembler;
mod behaviour;
mod broken_handlers;
mod built_in;
mod effects;
mod encodings;
mod gangs;
mod hazards;
mod hooks;
mod instructions;
mod kernels;
mod lane_loops;
mod launch;
mod lds;
mod memory;
mod object_files;
mod proofs;
mod registers;
mod sanitizer;
mod scheduling;
mod sp3;
mod typed;
mod wave_state;
