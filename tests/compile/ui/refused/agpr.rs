use wavetrap::typed::{Asm, a, operands::*, targets::*, v};

fn main() {
    let mut asm = Asm::<Gfx1030>::new();
    asm.global_load_dword(a![0], v![0:1], OFF);
}
