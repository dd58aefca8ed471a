//! Typed waits, modifiers and constants mean what their text does.

use std::collections::HashSet;

use wavetrap::isa::registers::{LaneControl, LanePattern, Layout, Message};
use wavetrap::isa::{Isa, Problem, Target, decode};
use wavetrap::typed::modifiers::*;
use wavetrap::typed::operands::{NULL, OFF, VCC, hw};
use wavetrap::typed::registers::{Sendmsg, Waitcnt};
use wavetrap::typed::targets::*;
use wavetrap::typed::waits::*;
use wavetrap::typed::{Asm, ErrorKind, s, v};
use wavetrap_tests::{assemble, assert_writes, fault_of};

#[test]
fn a_wait_suits_every_target() {
    for &target in Target::ALL {
        let Some(mut asm) = Asm::<Gfx6To12>::for_isa(target) else {
            continue;
        };
        asm.s_waitcnt(vmcnt(3) & lgkmcnt(0));
        asm.s_waitcnt(expcnt(1) & expcnt(2));
        let source = "s_waitcnt vmcnt(3) lgkmcnt(0) \n s_waitcnt expcnt(1)";
        assert_eq!(asm.finish(), Ok(assemble(target, source)), "{target}");
    }
    assert_writes::<Gfx1200>("s_wait_alu depctr_va_vdst(2) depctr_sa_sdst(0)", |asm| {
        asm.s_wait_alu(depctr_va_vdst(2) & depctr_sa_sdst(0));
    });
    let too_many = fault_of::<Gfx803>(|asm| _ = asm.s_waitcnt(vmcnt(16)));
    assert_eq!(
        too_many.to_string(),
        "16 does not fit in WAITCNT.VMCNT; it holds 0 to 15"
    );
}

#[test]
fn a_register_value_is_an_operand() {
    let source =
        "s_waitcnt vmcnt(40) expcnt(0) lgkmcnt(0) \n s_sendmsg sendmsg(MSG_GS, GS_OP_CUT, 3)";
    assert_writes::<Gfx900>(source, |asm| {
        asm.s_waitcnt(Waitcnt::from_raw(0).with_vmcnt::<40>());
        asm.s_sendmsg(
            Sendmsg::from_raw(0)
                .with_id::<2>()
                .with_op::<1>()
                .with_stream::<3>(),
        );
    });
    let bare = fault_of::<Gfx900>(|asm| _ = asm.s_sendmsg(Message::Gs));
    assert_eq!(bare, ErrorKind::NeedsOperation("MSG_GS"));
}

#[test]
fn hints_and_scopes_agree_with_text() {
    let mut refused = Vec::new();
    for &scope in Scope::ALL {
        let mut compare = |line: &str, hint: &'static str, mut asm: Asm<Gfx1200>| {
            let text = format!("{line} th:{hint} scope:{}", scope.text());
            let expected = wavetrap::asm::assemble_line(Target::Gfx1200, &text).ok();
            let code = asm.finish().ok();
            assert_eq!(code, expected.map(|it| it.bytes().collect()), "{text}");
            refused.extend(code.is_none().then_some(hint));
        };
        for &hint in LoadHint::ALL {
            let mut asm = Asm::new();
            asm.global_load_b32(v![0], v![2:3], OFF)
                .th(hint)
                .scope(scope);
            compare("global_load_b32 v0, v[2:3], off", hint.text(), asm);
        }
        for &hint in StoreHint::ALL {
            let mut asm = Asm::new();
            asm.global_store_b32(v![2:3], v![0], OFF)
                .scope(scope)
                .th(hint);
            compare("global_store_b32 v[2:3], v0, off", hint.text(), asm);
        }
    }
    // A bypass is refused at three scopes, and the other name of its value at the fourth.
    assert_eq!(refused.len(), 8, "{refused:?}");

    let source = "global_atomic_add_u32 v1, v[2:3], v0, off th:TH_ATOMIC_NT_RETURN";
    assert_writes::<Gfx1200>(source, |asm| {
        asm.global_atomic_add_u32_rtn(v![1], v![2:3], v![0], OFF)
            .th(AtomicHint::NtReturn);
    });
    let other =
        fault_of::<Gfx1200>(|asm| _ = asm.global_load_b32(v![0], v![2:3], OFF).th(StoreHint::Wb));
    assert_eq!(other, ErrorKind::HintOfOtherAccess("TH_STORE_WB"));
}

#[test]
fn named_modifiers_agree_with_text() {
    let source = "v_add_f32_sdwa v0, v1, v2 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:BYTE_2
        v_add_f32 v0, v1, v2 div:2
        v_mov_b32 v0, v1 quad_perm:[3,2,0,1]
        v_mov_b32 v0, v1 row_shr:15 row_mask:3
        v_mov_b32 v0, v1 row_mirror
        v_mov_b32 v0, v1 dpp8:[7,6,5,4,0,1,2,3]
        image_load v0, v[2:4], s[0:7] dmask:1 dim:2D_ARRAY";
    assert_writes::<Gfx1030>(source, |asm| {
        asm.v_add_f32(v![0], v![1], v![2])
            .dst_sel(SdwaSelect::Word1)
            .dst_unused(SdwaUnused::Pad)
            .src0_sel(SdwaSelect::Byte2);
        asm.v_add_f32(v![0], v![1], v![2]).omod(Omod::Div2);
        asm.v_mov_b32(v![0], v![1]).quad_perm([3, 2, 0, 1]);
        asm.v_mov_b32(v![0], v![1]).row_shr(15).row_mask(3usize);
        asm.v_mov_b32(v![0], v![1]).row_mirror();
        asm.v_mov_b32(v![0], v![1]).dpp8([7, 6, 5, 4, 0, 1, 2, 3]);
        asm.image_load(v![0], v![2:4], s![0:7])
            .dmask(1)
            .dim(Dimension::Img2dArray);
    });
    assert_writes::<Gfx900>("v_mov_b32 v0, v1 row_bcast:31", |asm| {
        asm.v_mov_b32(v![0], v![1]).row_bcast31();
    });
}

#[test]
fn a_lane_that_does_not_exist_is_an_error() {
    let fault = |add: fn(Modifiers) -> Modifiers| {
        fault_of::<Gfx1030>(|asm| _ = add(asm.v_mov_b32(v![0], v![1])))
    };
    assert_eq!(
        fault(|it| it.row_shr(16)).to_string(),
        "`row_shr` cannot take 16; it takes 1 to 15"
    );
    let absent = LanePattern::Control(LaneControl::WaveShl, 1);
    assert_eq!(
        fault(|it| it.wave_shl()),
        ErrorKind::LanePattern(absent, Target::Gfx1030)
    );
    assert_eq!(
        fault(|it| it.quad_perm([0, 1, 2, 4])),
        ErrorKind::LaneOutsideGroup(4)
    );
    assert_eq!(fault(|it| it.dpp8([8; 8])), ErrorKind::LaneOutsideGroup(8));
}

#[test]
fn hwreg_bits_lie_within_the_register() {
    for (offset, size) in [(30, 8), (0, 0), (32, 1), (0, 33), (u32::MAX, 2)] {
        let fault =
            fault_of::<Gfx900>(|asm| _ = asm.s_getreg_b32(s![0], hw::MODE.bits(offset, size)));
        assert_eq!(fault, ErrorKind::BitsOutOfRange { offset, size });
    }
    assert_writes::<Gfx900>("s_getreg_b32 s0, hwreg(HW_REG_MODE, 30, 2)", |asm| {
        asm.s_getreg_b32(s![0], hw::MODE.bits(30, 2));
    });
}

#[test]
fn a_field_names_exactly_its_bits() {
    for &target in Target::ALL {
        let hwregs = Layout::on(target).filter(|it| it.hwreg(target).is_some());
        for field in hwregs.flat_map(|it| it.fields(target)) {
            let mut asm = Asm::<Gfx6To125x>::for_isa(target).unwrap();
            asm.s_getreg_b32(s![0], field);
            let instruction = decode(target, &asm.finish().unwrap()).unwrap();
            let read = instruction.hwreg_reads().next().unwrap();
            assert_eq!(read.mask, field.mask(target), "{field:?} on {target}");
        }
    }
}

#[test]
fn any_integer_is_a_constant_if_it_fits() {
    let source =
        "s_mov_b32 s0, 200 \n s_mov_b32 s0, -3 \n s_mov_b32 s0, 0xffffffff \n s_mov_b64 s[0:1], -1";
    assert_writes::<Gfx900>(source, |asm| {
        asm.s_mov_b32(s![0], 200u8);
        asm.s_mov_b32(s![0], -3isize);
        asm.s_mov_b32(s![0], 0xffff_ffffusize);
        asm.s_mov_b64(s![0:1], u64::MAX);
    });
    assert_writes::<Gfx1250>("s_mov_b64 s[0:1], 0xfedcba9876543210", |asm| {
        asm.s_mov_b64(s![0:1], 0xfedc_ba98_7654_3210u64);
    });

    let narrow = fault_of::<Gfx900>(|asm| _ = asm.s_mov_b32(s![0], u64::MAX));
    assert_eq!(narrow, ErrorKind::InexactConstant(u64::MAX));
    let extended = fault_of::<Gfx900>(|asm| _ = asm.s_mov_b64(s![0:1], 0xffff_ffff_8000_0000u64));
    assert_eq!(extended, ErrorKind::InexactConstant(0xffff_ffff_8000_0000));
    let offset =
        fault_of::<Gfx900>(|asm| _ = asm.global_load_dword(v![0], v![0:1], OFF).offset(u64::MAX));
    assert!(
        matches!(offset, ErrorKind::Encode(it) if matches!(it.problem, Problem::OutOfRange { .. }))
    );
}

#[test]
fn a_lane_mask_follows_the_wave_size() {
    let sizes = [
        (Isa::new(Target::Gfx900), "vcc", "s[2:3]"),
        (Isa::new(Target::Gfx1100), "vcc_lo", "s2"),
        (Isa::wave64(Target::Gfx1100), "vcc", "s[2:3]"),
    ];
    for (isa, vcc, pair) in sizes {
        let mut asm = Asm::<Gfx9Plus>::for_isa(isa).unwrap();
        asm.v_cmp_eq_u32(VCC.lane_mask(), v![0], v![1]);
        asm.v_cndmask_b32(v![0], v![1], v![2], s![2:3].lane_mask());
        let source = format!("v_cmp_eq_u32 {vcc}, v0, v1 \n v_cndmask_b32 v0, v1, v2, {pair}");
        assert_eq!(asm.finish(), Ok(assemble(isa, &source)));
    }
}

#[test]
fn code_for_a_family_is_called_without_a_bound() {
    fn multiply(asm: &mut Asm<Gfx9Plus>) {
        asm.s_mul_hi_u32(s![0], s![1], s![2]);
    }
    assert_writes::<Wave64<Gfx1100>>("s_mul_hi_u32 s0, s1, s2", |asm| asm.as_family(multiply));
}

#[test]
fn operands_are_plain_values() {
    assert_eq!(HashSet::from([v![1], v![2], v![1]]).len(), 2);
    assert_eq!((hw::MODE.bits(0, 32), NULL), (hw::MODE, NULL));
    assert_ne!(hw::MODE.bits(1, 2), hw::MODE);
    assert_eq!(s![4:7].to_string(), "s[4:7]");
}
