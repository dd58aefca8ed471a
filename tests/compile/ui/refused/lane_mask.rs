use wavetrap::typed::{Asm, s, targets::*, v};

fn main() {
    let mut asm = Asm::<Gfx1030>::new();
    asm.v_cmp_eq_u32(s![0:1], v![0], v![1]);
}
