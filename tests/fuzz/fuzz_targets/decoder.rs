//! Any bytes come back from an exact listing.

#![no_main]

use wavetrap::asm::Assembler;
use wavetrap::asm::print::Listing;
use wavetrap::isa::{Decoder, Isa, Target};

libfuzzer_sys::fuzz_target!(|input: (u8, bool, &[u8])| {
    let (target, is_wave64, code) = input;
    let target = Target::ALL[usize::from(target) % Target::ALL.len()];
    let isa = if is_wave64 {
        Isa::wave64(target)
    } else {
        Isa::new(target)
    };
    for instruction in Decoder::new(isa, code).filter_map(|(_, it)| it.ok()) {
        std::hint::black_box(instruction.reads().chain(instruction.writes()).count());
    }
    let mut text = Vec::new();
    Listing::new(isa)
        .exact(true)
        .write(code, &mut text)
        .unwrap();
    let again = Assembler::new(isa).assemble(str::from_utf8(&text).unwrap());
    assert_eq!(again.unwrap().code().unwrap(), code);
});
