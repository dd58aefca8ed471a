use wavetrap::typed::{Asm, s, targets::*};

fn main() {
    let mut asm = Asm::<Gfx900>::new();
    asm.s_mov_b64(s![0], 0);
}
