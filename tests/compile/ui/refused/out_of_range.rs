use wavetrap::typed::{Asm, targets::*, ttmp};

fn main() {
    let mut asm = Asm::<Gfx900>::new();
    asm.s_mov_b64(ttmp![16:17], 0);
}
