//! Each refused program, after the smallest change that makes it right.

use wavetrap::typed::{inline, modifiers::Scope, registers::Status, waits::depctr_va_vdst};
use wavetrap::typed::{Asm, Modifiers, a, operands::*, s, targets::*, ttmp, v};

fn twin<T: OneTarget>(write: impl FnOnce(&mut Asm<T>) -> Modifiers<'_>) {
    let mut asm = Asm::new();
    write(&mut asm);
    asm.finish().unwrap();
}

/// gfx1250 has no `s_waitcnt`, and so is not in this family.
fn wait<T: wavetrap::typed::family::Gfx9Plus>(asm: &mut Asm<T>) -> Modifiers<'_> {
    asm.s_waitcnt(0)
}

fn main() {
    twin::<Gfx1200>(wait);
    // instruction
    twin::<Gfx900>(|asm| asm.s_mul_hi_u32(s![0], s![1], s![2]));
    // tba
    twin::<Gfx803>(|asm| asm.s_mov_b64(s![0:1], TBA));
    // tma
    twin::<Gfx803>(|asm| asm.s_mov_b64(s![0:1], TMA));
    // ttmp12
    twin::<Gfx900>(|asm| asm.s_mov_b32(ttmp![12], 0));
    // agpr
    twin::<Gfx90a>(|asm| asm.global_load_dword(a![0], v![0:1], OFF));
    // hwreg
    twin::<Gfx1100>(|asm| asm.s_getreg_b32(s![0], hw::TRAPSTS));
    // class
    twin::<Gfx900>(|asm| asm.v_mov_b32(v![0], s![0]));
    // width
    twin::<Gfx900>(|asm| asm.s_mov_b32(s![0], 0));
    // lane_mask
    twin::<Wave64<Gfx1030>>(|asm| asm.v_cmp_eq_u32(s![0:1], v![0], v![1]));
    // misaligned
    twin::<Gfx900>(|asm| asm.s_mov_b64(s![2:3], 0));
    // out_of_range
    twin::<Gfx900>(|asm| asm.s_mov_b64(ttmp![14:15], 0));
    // constant_destination
    twin::<Gfx900>(|asm| asm.s_mov_b32(s![0], 1));
    // literal
    twin::<Gfx1030>(|asm| asm.v_fma_f32(v![0], 1.5, v![1], v![2]));
    // irregular_set
    twin::<Gfx900>(|asm| asm.v_mad_mix_f32(v![0], v![1], v![2], v![3]));
    // set_with_exception
    twin::<Gfx900>(|asm| asm.ds_add_src2_u32(v![0]));
    // computed_index
    const INDEX: u8 = 3;
    assert_eq!(Ok(v![INDEX]), Tuple::new(3));
    // bare_number
    twin::<Gfx1200>(|asm| asm.global_load_b32(v![0], v![0:1], OFF).scope(Scope::Sys));
    // wait
    twin::<Gfx1100>(|asm| asm.s_waitcnt_depctr(depctr_va_vdst(0)));
    // inline_types
    let mut asm = Asm::<Gfx900>::new();
    wavetrap::amdgpu_asm! { asm, Gfx900;
        v_mov_b32 v1, {v![0]}
        s_mov_b32 {s![0]}, 0
        v_fma_f32 v0, {inline!(0.5)}, v1, v2
    }
    asm.finish().unwrap();
    // field_value
    assert_eq!(Status::<Gfx900>::from_raw(0).with_user_prio::<3>().raw(), 0x18);
    // field
    assert!(!Status::<Gfx1100>::from_raw(0).no_vgprs());
}
