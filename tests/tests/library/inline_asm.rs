//! Inline assembly gives the text assembler's bytes. `tests/compile` has what it refuses.

use wavetrap::amdgpu_asm;
use wavetrap::asm::template::{self, Line};
use wavetrap::isa::{Problem, Target};
use wavetrap::typed::modifiers::{LoadHint, Omod, Scope};
use wavetrap::typed::operands::{OFF, Tuple, VCC, files::Vgpr, hw};
use wavetrap::typed::targets::{Gfx900, Gfx1100, Gfx1200, Wave64};
use wavetrap::typed::waits::{lgkmcnt, vmcnt};
use wavetrap::typed::{Asm, ErrorKind, inline, s};
use wavetrap_tests::{assert_writes, random_instructions};

#[test]
fn plain_text_is_read_as_llvm_reads_it() {
    let source = ".L0: top: s_getreg_b32 s0, hwreg(HW_REG_MODE, 2 + 2, 0x4)
        v_add_f16_e64 v0.h, -|v1.l|, -1.5e1 clamp mul:2
        v_dual_mov_b32 v0, v1 :: v_dual_add_nc_u32 v1, -3, v2
        ds_swizzle_b32 v0, v1 offset:swizzle(BITMASK_PERM, \"01pip\")
        image_load v0, [v2, v7], s[0:7] dmask:0x1 dim:2D
        s_waitcnt vmcnt(0) & lgkmcnt(1)
        s_cbranch_execz end
        s_branch .L0
        s_branch top
        end: s_endpgm";
    assert_writes::<Gfx1100>(source, |asm| {
        amdgpu_asm! { asm, Gfx1100;
            .L0: top: s_getreg_b32 s0, hwreg(HW_REG_MODE, 2 + 2, 0x4)
            v_add_f16_e64 v0.h, -|v1.l|, -1.5e1 clamp mul:2 // A comment.
            v_dual_mov_b32 v0, v1 :: v_dual_add_nc_u32 v1, -3, v2;
            ds_swizzle_b32 v0, v1 offset:swizzle(BITMASK_PERM, "01pip")
            image_load v0, [v2, v7], s[0:7] dmask:0x1 dim:2D
            s_waitcnt vmcnt(0) & lgkmcnt(1)
            s_cbranch_execz end
            s_branch .L0
            s_branch top
        end:
            s_endpgm
        }
    });
}

#[test]
fn rust_gives_operands() {
    let source = "v_fma_f16 v9.l, -|v9.l|, neg(2.0), v1.h
        v_add_f32 v9, lit(1.0), -|v9|
        v_cmp_eq_u32 vcc_lo, 1000, v9
        v_cndmask_b32 v9, 7, v2
        v_dual_mov_b32 v9, v1 :: v_dual_mov_b32 v2, v6
        v_dual_mov_b32 v2, v6 :: v_dual_mov_b32 v9, v1
        s_load_b32 s0, s[2:3], 64
        s_getreg_b32 s0, hwreg(HW_REG_MODE)
        s_waitcnt vmcnt(1) lgkmcnt(0)
        global_load_b32 v9, v[0:1], off
        image_load v0, [v9, v7], s[0:7] dmask:1 dim:2D";
    assert_writes::<Gfx1100>(source, |asm| {
        let x = Tuple::<Vgpr, 1>::new(9).unwrap();
        amdgpu_asm! { asm, Gfx1100;
            v_fma_f16 {x.l()}, -|v9.l|, neg(2.0), v1.h
            v_add_f32 {x}, lit(1.0), {-x.abs()}
            v_cmp_eq_u32 {VCC.lane_mask()}, {10 * 100}, {x}
            v_cndmask_b32 {x}, {inline!(7)}, v2
            v_dual_mov_b32 {x}, v1 :: v_dual_mov_b32 v2, v6
            v_dual_mov_b32 v2, v6 :: v_dual_mov_b32 {x}, v1
            s_load_b32 s0, {s![2:3]}, {size_of::<[u32; 16]>()}
            s_getreg_b32 s0, {hw::MODE}
            s_waitcnt {
                vmcnt(1) & lgkmcnt(0)
            }
            global_load_b32 {x}, v[0:1], {OFF}
            image_load v0, [{x}, v7], s[0:7] dmask:1 dim:2D
        }
    });
}

#[test]
fn rust_gives_modifiers() {
    let source = "global_load_b32 v0, v[0:1], off offset:-8 th:TH_LOAD_BYPASS scope:SCOPE_SYS
        global_load_b32 v0, v[0:1], off th:TH_LOAD_NT scope:SCOPE_DEV
        v_mov_b32_dpp v0, v1 row_shr:2 bank_mask:3
        v_mov_b32 v0, v1 quad_perm:[1,0,3,2]
        v_add_f32 v0, v1, v2 mul:4
        v_cmp_eq_u32 vcc, v0, v1";
    assert_writes::<Wave64<Gfx1200>>(source, |asm| {
        amdgpu_asm! { asm, Wave64<Gfx1200>;
            global_load_b32 v0, v[0:1], off offset:{-8} th:{LoadHint::Bypass} scope:{Scope::Sys}
            global_load_b32 v0, v[0:1], off th:TH_LOAD_NT scope:{Scope::Dev}
            v_mov_b32_dpp v0, v1 row_shr:{1 + 1} bank_mask:3
            v_mov_b32 v0, v1 quad_perm:{[1, 0, 3, 2]}
            v_add_f32 v0, v1, v2 omod:{Omod::Mul4}
            v_cmp_eq_u32 {VCC}, v0, v1
        }
    });
}

#[test]
fn labels_are_a_blocks_own_unless_rust_gives_them() {
    macro_rules! skip_if_set {
        ($asm:expr, $to:expr) => {
            amdgpu_asm! { $asm, Gfx900;
                s_cbranch_scc0 stay
                s_branch {$to}
            stay:
            }
        };
    }
    let source =
        "s_cbranch_scc0 1 \n s_branch end \n s_cbranch_scc0 1 \n s_branch end \n end: s_endpgm";
    assert_writes::<Gfx900>(source, |asm| {
        // The macro's own variables are not these.
        let label_0 = asm.label();
        skip_if_set!(asm, label_0);
        skip_if_set!(asm, label_0);
        amdgpu_asm! { asm, Gfx900; {label_0}: s_endpgm }
    });
}

#[test]
fn an_error_of_finish_names_the_line() {
    let mut asm = Asm::<Gfx900>::new();
    let first = line!();
    amdgpu_asm! { asm, Gfx900;
        s_nop 0
        v_add_f32 v0, {s![0]}, s1
    }
    let error = asm.finish().unwrap_err();
    assert!(matches!(error.kind, ErrorKind::Encode(it) if it.problem == Problem::ConstantBus(1)));
    assert_eq!(
        (error.location.file(), error.location.line()),
        (file!(), first + 3)
    );
}

#[test]
fn any_register_of_a_valid_instruction_can_come_from_rust() {
    let mut tried = 0;
    for instruction in random_instructions(600) {
        let text = instruction.to_string();
        let words = Vec::from_iter(text.split(' '));
        for (index, word) in words.iter().enumerate().skip(1) {
            let name = word.trim_end_matches(',');
            if !name.starts_with(['v', 's'])
                || name.parse::<wavetrap::isa::Register>().is_err()
                || name == "scc"
            {
                continue;
            }
            let (mut open, placeholder) = (words.clone(), word.replace(name, "?"));
            open[index] = &placeholder;
            let line = template::read(instruction.isa(), &open.join(" "), &[]);
            assert!(
                matches!(line, Ok(Line::Open(_))),
                "{text}: {:?}",
                line.err()
            );
            tried += 1;
        }
    }
    assert!(tried > 10_000, "{tried}");
}

#[test]
fn only_inline_assembly_has_placeholders() {
    for text in ["s_mov_b32 s0, ?", "ds_read_b32 v0, v1 offset:?"] {
        assert!(wavetrap::asm::assemble_line(Target::Gfx900, text).is_err());
    }
}
