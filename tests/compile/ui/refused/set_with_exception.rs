use wavetrap::typed::{Asm, targets::*, v};

fn main() {
    let mut asm = Asm::<Gfx90a>::new();
    asm.ds_add_src2_u32(v![0]);
}
