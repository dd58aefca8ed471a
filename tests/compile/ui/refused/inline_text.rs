use wavetrap::amdgpu_asm;
use wavetrap::typed::{Asm, targets::Gfx900};

fn main() {
    let (_asm, _n) = (Asm::<Gfx900>::new(), 4);
    amdgpu_asm! { _asm, Gfx900;
    again:
        s_mvo_b32 s0, 1
        s_wait_idle
        s_mov_b64 s[0:1], tma
        s_mov_b64 s[1:2], {_n}
        v_add_f32 v0, s0, s1
        ds_read_b32 v0, v1 offset:65536
        ds_read_b32 v0, v1 ofset:{_n}
        s_add_u32 s0, {_n} + 1
        v_add_f32 v0, -{_n}, v1
        image_load v0, v1, s[0:7] dmask:{_n}
        s_mov_b32 s0, _n
        s_branch agian
        s_mov_b32 s0, again
        .p2align 4
    }
}
