use wavetrap::typed::{Asm, s, targets::*, v};

fn main() {
    let mut asm = Asm::<Gfx900>::new();
    asm.s_mov_b32(s![0], v![0]);
}
