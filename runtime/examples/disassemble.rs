//! Lists some words, with what each instruction writes and where it branches.

use wavetrap::asm::print;
use wavetrap::isa::{Decoder, Target};

fn main() {
    let words = [
        0xbe80_0083u32,
        0x8080_8100,
        0xbf84_fffe,
        0xffff_ffff,
        0xbf81_0000,
    ];
    let code = words.map(u32::to_le_bytes);
    for (offset, decoded) in Decoder::new(Target::Gfx900, code.as_flattened()) {
        let instruction = match decoded {
            Ok(instruction) => instruction,
            Err(invalid) => {
                println!("{offset:04x}  ; {invalid}");
                continue;
            }
        };
        let writes: Vec<_> = instruction.writes().collect();
        let branch = instruction.branch_target(offset as u64);
        println!(
            "{offset:04x}  {:28} writes {writes:?}, branches to {branch:x?}",
            print::text(&instruction)
        );
    }
}
