use wavetrap::typed::{Asm, targets::*, v};

fn main() {
    let mut asm = Asm::<Gfx900>::new();
    asm.v_fma_f32(v![0], 1.5, v![1], v![2]);
}
