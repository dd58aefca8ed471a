use wavetrap::typed::{Asm, operands::*, s, targets::*};

fn main() {
    let mut asm = Asm::<Gfx900>::new();
    asm.s_mov_b64(s![0:1], TBA);
}
