use wavetrap::typed::{Asm, operands::*, targets::*, v};

fn main() {
    let mut asm = Asm::<Gfx1200>::new();
    asm.global_load_b32(v![0], v![0:1], OFF).scope(3);
}
