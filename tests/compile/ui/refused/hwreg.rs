use wavetrap::typed::{Asm, operands::*, s, targets::*};

fn main() {
    let mut asm = Asm::<Gfx1200>::new();
    asm.s_getreg_b32(s![0], hw::TRAPSTS);
}
