//! A source is assembled, or refused with places that lie in it.

#![no_main]

mod source;

libfuzzer_sys::fuzz_target!(|text: &str| source::assemble(wavetrap::asm::Syntax::Sp3, text));
