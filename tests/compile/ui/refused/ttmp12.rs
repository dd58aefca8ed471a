use wavetrap::typed::{Asm, targets::*, ttmp};

fn main() {
    let mut asm = Asm::<Gfx803>::new();
    asm.s_mov_b32(ttmp![12], 0);
}
