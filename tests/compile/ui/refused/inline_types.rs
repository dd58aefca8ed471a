use wavetrap::amdgpu_asm;
use wavetrap::typed::{Asm, s, targets::*, v};

fn main() {
    let mut asm = Asm::<Gfx900>::new();
    amdgpu_asm! { asm, Gfx900;
        s_mov_b32 s0, {v![0]}
        s_mov_b32 {s![0:1]}, 0
        v_fma_f32 v0, {1.5}, v1, v2
    }
    amdgpu_asm! { asm, Gfx1100; s_nop 0 }
}
