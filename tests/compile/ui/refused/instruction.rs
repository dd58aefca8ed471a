use wavetrap::typed::{Asm, s, targets::*};

fn main() {
    let mut asm = Asm::<Gfx803>::new();
    asm.s_mul_hi_u32(s![0], s![1], s![2]);
}
