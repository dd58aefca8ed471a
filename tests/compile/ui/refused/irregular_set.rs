use wavetrap::typed::{Asm, targets::*, v};

fn main() {
    let mut asm = Asm::<Gfx90a>::new();
    asm.v_mad_mix_f32(v![0], v![1], v![2], v![3]);
}
