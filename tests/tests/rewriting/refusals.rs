//! Code that cannot be moved, and patches that cannot be applied.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use wavetrap::isa::{Opcode, Register, RegisterFile, Target, decode};
use wavetrap::object::CodeObject;
use wavetrap::rewrite::{Error, Obstacle, Patch, Program, Rewriter};
use wavetrap_tests::assemble;

use crate::count_blocks::count_blocks;
use crate::{TABLES, find, kernel, linked, program_of, unlinked};

const SUM: &str =
    "s_getpc_b64 s[0:1]; s_add_u32 s0, s0, there@rel32@lo+4; s_addc_u32 s1, s1, there@rel32@hi+12";

#[test]
fn code_that_cannot_move_is_refused_with_its_place() {
    for (statements, message) in [
        (
            "s_nop 0; s_getpc_b64 s[0:1]; s_endpgm",
            "(k+0x4): this uses the PC",
        ),
        (
            "s_getpc_b64 s[0:1]; s_add_u32 s0, s0, s4; s_addc_u32 s1, s1, 0; s_endpgm",
            "(k+0x0): this uses the PC",
        ),
        (
            "SUM; s_add_u32 s0, s0, s4; s_setpc_b64 s[0:1]; there: s_endpgm",
            "(k+0x14): this computes",
        ),
        (
            "SUM; s_load_dword s2, s[0:1], 0; s_branch there; there: s_endpgm",
            "(k+0x14): this computes",
        ),
        (
            "s_call_b64 s[0:1], f; s_nop 0; s_endpgm; f: s_add_u32 s0, s0, 4; s_branch g; g: s_setpc_b64 s[0:1]",
            "(f+0x0): this computes",
        ),
        (
            "SUM; s_cselect_b64 s[0:1], s[0:1], s[2:3]; s_setpc_b64 s[0:1]; there: s_endpgm",
            "may be code or data",
        ),
        (
            "s_cbranch_scc0 1; s_mov_b32 s0, 0xbf810000; s_endpgm",
            "(k+0x8): a branch, a symbol",
        ),
        (
            "s_nop 0; .long 0xffffffff; s_endpgm",
            "(k+0x4): a wave can get here",
        ),
        (
            "s_call_b64 s[0:1], f; f: s_load_dword s2, s[0:1], 8; s_endpgm",
            "(f+0x0): this computes",
        ),
        ("s_branch -100", "(k+0x0): this leads to"),
    ] {
        let file = linked(Target::Gfx900, &kernel(&statements.replace("SUM", SUM)), "");
        let error = Program::new(&CodeObject::parse(&file).unwrap())
            .map(drop)
            .unwrap_err();
        assert!(error.to_string().contains(message), "{statements}: {error}");
    }
}

#[test]
fn code_that_no_symbol_covers_is_not_taken_for_data() {
    let pointer = ".data\n.quad .Lafter";
    for (statements, message) in [
        (
            "s_load_dwordx2 s[0:1], s[0:1], 0; s_setpc_b64 s[0:1]",
            "may be code or data",
        ),
        ("s_sleep 1", "(k+0x4): a wave can get here"),
    ] {
        let source = format!("{}\n.Lafter: s_branch k\n{pointer}", kernel(statements));
        let file = linked(Target::Gfx900, &source, "");
        let error = Program::new(&CodeObject::parse(&file).unwrap()).unwrap_err();
        assert!(error.to_string().contains(message), "{statements}: {error}");
    }
}

#[test]
fn an_unlinked_object_is_refused_but_the_example_links_it() {
    let file = unlinked(Target::Gfx900, TABLES, "");
    let error = Program::new(&CodeObject::parse(&file).unwrap()).map(drop);
    assert_eq!(error, Err(Error::Unlinked));
    crate::dispatch(&count_blocks(&file).unwrap().bytes)
        .run()
        .unwrap();
}

#[track_caller]
fn obstacle<T>(outcome: Result<T, Error>) -> Obstacle {
    match outcome.map(drop) {
        Err(Error::At { obstacle, .. }) => obstacle,
        other => panic!("{other:?}"),
    }
}

#[test]
fn bad_edits_are_refused() {
    let target = Target::Gfx900;
    let source =
        "s_set_gpr_idx_on s2, gpr_idx(DST); v_mov_b32 v0, 0; s_set_gpr_idx_off; there: s_endpgm";
    let program = program_of(
        target,
        &format!("{SUM}; s_setpc_b64 s[0:1]; .type f,@function; f: {source}"),
    );
    let (copy, end) = (find(&program, "v_mov"), find(&program, "s_endpgm"));
    let code = |text| Patch::from(assemble(target, text));
    let foreign = decode(Target::Gfx1100, &assemble(Target::Gfx1100, "s_nop 0")).unwrap();
    let pair = Register::new(RegisterFile::Sgpr, 4, 2);
    let mut rewriter = Rewriter::new(&program);
    for (address, patch, expected) in [
        (end + 2, code("s_nop 0"), Obstacle::NoInstruction),
        (copy, code("v_mov_b32 v1, 0"), Obstacle::NoVgprs),
        (end, code("s_nop 0\n s_branch 1"), Obstacle::PatchUsesPc(4)),
        (end, code("s_getpc_b64 s[0:1]"), Obstacle::PatchUsesPc(0)),
        (end, foreign.into(), Obstacle::OtherIsa),
        (
            end,
            Patch::new().branch(Opcode::SBranch, copy),
            Obstacle::BadTarget(copy),
        ),
        (
            end,
            Patch::new().address(pair, 1 << 40),
            Obstacle::BadTarget(1 << 40),
        ),
    ] {
        assert_eq!(obstacle(rewriter.insert_before(address, patch)), expected);
    }
    let cut_short = obstacle(rewriter.insert_before(end, vec![0; 3]));
    assert!(matches!(cut_short, Obstacle::InvalidPatch(0, _)));
    assert_eq!(
        obstacle(rewriter.insert_after(end, code("s_nop 0"))),
        Obstacle::NeverGoesOn
    );
    assert!(rewriter.add_global("k", 4, 4).is_err() && rewriter.add_global("g", 4, 3).is_err());

    let add = find(&program, "s_addc");
    rewriter.remove(add).unwrap();
    assert_eq!(obstacle(rewriter.remove(add)), Obstacle::ReplacedTwice);
    assert_eq!(obstacle(rewriter.finish()), Obstacle::PartOfAddress);
}

#[test]
fn a_patch_that_no_wait_mends_is_refused() {
    let program = program_of(Target::Gfx1010, "s_endpgm");
    let mut rewriter = Rewriter::new(&program);
    let patch = assemble(Target::Gfx1010, "s_inst_prefetch 1");
    rewriter
        .insert_before(find(&program, "s_endpgm"), patch)
        .unwrap();
    assert!(matches!(
        obstacle(rewriter.finish()),
        Obstacle::Incurable(_)
    ));
}

#[test]
fn damaged_objects_are_refused_or_rewritten_soundly() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let (mut refused, mut rewritten) = (0, 0);
    for sound in [
        linked(Target::Gfx90a, TABLES, ""),
        unlinked(Target::Gfx1201, TABLES, ""),
    ] {
        let places = Vec::from_iter(
            (0..sound.len()).filter(|&it| sound[it & !7..].iter().take(8).any(|&it| it != 0)),
        );
        for _ in 0..1500 {
            let mut file = sound.clone();
            file[places[random.random_range(0..places.len())]] ^= 1 << random.random_range(0..8);
            match count_blocks(&file) {
                Ok(new) => {
                    CodeObject::parse(&new.bytes).unwrap().kernels().unwrap();
                    rewritten += 1;
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(
        refused > 100 && rewritten > 100,
        "{refused} and {rewritten}"
    );
}

#[test]
fn a_kernel_that_only_the_dynamic_symbols_name_must_be_whole() {
    let mut file = linked(Target::Gfx900, &kernel("s_endpgm"), "");
    let descriptor = CodeObject::parse(&file).unwrap().kernels().unwrap()[0].descriptor_address;
    // The dynamic tables come first in the file. Their descriptor gets another name, and an address in no section.
    let symbol = [descriptor.to_le_bytes(), 64u64.to_le_bytes()].concat();
    let find = |file: &[u8], bytes: &[u8]| file.windows(bytes.len()).position(|it| it == bytes);
    let (value, name) = (find(&file, &symbol), find(&file, b"k.kd\0"));
    file[value.unwrap() + 4] = 1;
    file[name.unwrap()] = b'q';

    let error = Program::new(&CodeObject::parse(&file).unwrap()).err();
    assert!(error.unwrap().to_string().contains("`q.kd` is cut short"));
}
