//! Decoding, printing and assembling single instructions.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use wavetrap::asm::assemble_line;
use wavetrap::asm::print::{self, Labels, Listing};
use wavetrap::isa::Target::{self, Gfx803, Gfx900, Gfx1030, Gfx1100, Gfx1201};
use wavetrap::isa::{Decoder, Flow, InvalidReason, Isa, Register, decode};
use wavetrap_tests::{assemble, bytes_of};

fn list(isa: impl Into<Isa>, bytes: &[u8], exact: bool) -> String {
    let mut text = Vec::new();
    let listing = Listing::new(isa).exact(exact);
    listing.write(bytes, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn any_bytes_come_back_from_an_exact_listing() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    for &target in Target::ALL {
        for isa in [Isa::new(target), Isa::wave64(target)] {
            // Sparse second words make far more valid instructions than random ones do.
            let mut word = |index: u32| match index % 2 {
                0 => random.random::<u32>(),
                _ => random.random::<u32>() & random.random::<u32>() & random.random::<u32>(),
            };
            let mut bytes = bytes_of(&Vec::from_iter((0..3000).map(&mut word)));
            bytes.truncate(bytes.len() - random.random_range(0..4));
            let text = list(isa, &bytes, true);
            assert!(text.matches(".long").count() < text.lines().count() * 2 / 3);
            assert!(assemble(isa, &text) == bytes, "{isa:?}");
        }
    }
}

#[test]
fn repeated_instructions_are_listed_as_they_are_alone() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut bytes = vec![0; 1 << 12];
    random.fill(&mut bytes[..]);
    for &target in Target::PRINCIPAL {
        let valid = Decoder::new(target, &bytes).filter_map(|(_, it)| it.ok());
        let pool = Vec::from_iter(valid.map(|it| bytes_of(it.words())));
        let chosen = Vec::from_iter((0..2000).map(|_| &pool[random.random_range(0..pool.len())]));
        let code = Vec::from_iter(chosen.iter().copied().flatten().copied());
        let alone = String::from_iter(chosen.iter().map(|it| list(target, it, true)));
        assert_eq!(list(target, &code, true), alone);
        assert_eq!(assemble(target, &alone), code);
    }
}

#[test]
fn equal_branches_name_their_own_targets() {
    let code = assemble(Gfx900, "s_branch 0\ns_branch 0\ns_endpgm");
    let (mut labels, mut text) = (Labels::default(), Vec::new());
    labels.name_branch_targets(Gfx900.into(), &code, "L");
    let listing = Listing::new(Gfx900).labels(&labels).branches_by_name(true);
    listing.write(&code, &mut text).unwrap();
    assert_eq!(
        text,
        b"\ts_branch L4\nL4:\n\ts_branch L8\nL8:\n\ts_endpgm\n"
    );
}

#[test]
fn decoded_instructions_have_their_very_bytes() {
    let mut bytes = vec![0; 1 << 16];
    Xoshiro256PlusPlus::seed_from_u64(1).fill(&mut bytes[..]);
    for &target in Target::PRINCIPAL {
        for (offset, instruction) in Decoder::new(target, &bytes) {
            let own: Vec<_> = instruction.iter().flat_map(|it| it.bytes()).collect();
            assert_eq!(own, bytes[offset..][..own.len()]);
        }
    }
}

#[test]
fn decoding_keeps_step_after_a_load_that_runs_into_vcc() {
    let code = bytes_of(&[0xf408_1a02, 0xfa00_0010, 0xbf81_0000]);
    let offsets: Vec<_> = Decoder::new(Gfx1030, &code).map(|(at, _)| at).collect();
    assert_eq!(offsets, [0, 8]);
    assert!(list(Gfx1030, &code, false).contains("s_load_dwordx4"));
}

#[test]
fn invalid_words_say_why() {
    let reason = |target, words: &[u32]| decode(target, &bytes_of(words)).unwrap_err().reason();
    assert!(matches!(
        reason(Gfx1201, &[0xbe80_4eff, 5]),
        InvalidReason::Operand(..)
    ));
    assert_eq!(reason(Gfx900, &[0xbe80_00ff]), InvalidReason::Truncated);
    assert_eq!(
        list(Gfx900, &bytes_of(&[0x7e02_02f9, 0x0007_0602]), false),
        "\t.long 0x7e0202f9, 0x00070602 ; v_mov_b32 with the reserved src0_sel 7\n"
    );
}

#[test]
fn a_mixed_instruction_shows_its_whole_literal() {
    let code = bytes_of(&[0xcc20_7002, 0x13fd_ff03, 0x4000_3c00]);
    let text = print::text(&decode(Gfx1030, &code).unwrap());
    assert!(text.contains("0x40003c00"), "{text}");
    assert_eq!(assemble(Gfx1030, &text), code);
}

#[test]
fn ignored_bits_get_a_comment_and_survive() {
    let compare = [0xd4d2_0000, 0x0002_0501];
    for (target, words, text) in [
        (
            Gfx900,
            &[0xbf8c_ffff][..],
            "s_waitcnt vmcnt(63) expcnt(7) lgkmcnt(15) ; ignored bits",
        ),
        (
            Gfx900,
            &[0xba7f_f807, 0],
            "s_setreg_imm32_b32 hwreg(HW_REG_IB_STS), 0 ; ignored bits",
        ),
        (Gfx1030, &compare, "v_cmpx_eq_u32_e64 v1, v2\n"),
    ] {
        let code = bytes_of(words);
        assert!(
            list(target, &code, false).contains(text),
            "{}",
            list(target, &code, false)
        );
        assert_eq!(assemble(target, &list(target, &code, true)), code);
    }
}

#[test]
fn nothing_is_truncated_or_let_through() {
    for (target, text, reason) in [
        (
            Gfx900,
            "buffer_load_dword v0, off, s[0:3], 0 offset:4352",
            "4095",
        ),
        (Gfx900, "s_trap 0x10002", "65535"),
        (Gfx900, "s_mov_b64 s[1:2], 0", "multiple of 2"),
        (Gfx900, "s_mov_b64 s[0:1], tba", "does not exist on gfx900"),
        (Gfx803, "s_mov_b32 ttmp12, 0", "does not exist on gfx803"),
        (Gfx900, "v_add_f32_e64 v0, s0, s1", "constant bus"),
        (Gfx900, "v_add_f32_e64 v0, 1.5, v1", "literal"),
        (Gfx1030, "v_fma_f32 v0, 1.5, 2.5, v1", "literal"),
        (Gfx900, "s_mov_b32 s0, 0x100000000", "32 bits"),
        (
            Gfx1100,
            "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v2, v2",
            "odd",
        ),
    ] {
        let error = assemble_line(target, text).unwrap_err();
        let message = format!("{} {}", error.message(), error.help().unwrap_or_default());
        assert!(message.contains(reason), "{text}: {message}");
    }
}

#[test]
fn gfx803_has_an_xnack_mask() {
    let instruction = assemble_line(Gfx803, "s_mov_b32 s0, xnack_mask_lo").unwrap();
    assert_eq!(instruction.words(), [0xbe80_0068]);
}

#[test]
fn unnamed_registers_are_read_and_written_too() {
    let names = |registers: &mut dyn Iterator<Item = Register>| {
        Vec::from_iter(registers.map(|it| it.to_string())).join(" ")
    };
    let save = assemble_line(Gfx900, "s_and_saveexec_b64 s[0:1], vcc").unwrap();
    assert_eq!(names(&mut save.reads()), "vcc exec");
    assert_eq!(names(&mut save.writes()), "s[0:1] exec src_scc");

    let branch = assemble_line(Gfx900, "s_cbranch_vccz -3").unwrap();
    assert_eq!(
        (branch.flow(), branch.branch_target(0x100)),
        (Flow::Conditional, Some(0xf8))
    );
}
