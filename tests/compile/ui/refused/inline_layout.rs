use wavetrap::amdgpu_asm;

fn main() {
    amdgpu_asm! { asm, Gfx9Plus; s_nop 0 }
    amdgpu_asm! { asm, Wave64<Gfx1250>; s_nop 0 }
    amdgpu_asm! { asm, Gfx900; s_nop 0; s_endpgm }
    amdgpu_asm! { asm, Gfx900;
        twice: s_nop 0
        twice: s_nop 0
    }
}
