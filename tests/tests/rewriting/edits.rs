//! Edits, and all that must follow them.

use wavetrap::asm::print;
use wavetrap::isa::{Opcode, Register, RegisterFile, Role, Target, decode};
use wavetrap::object::CodeObject;
use wavetrap::object::write::SectionFlags;
use wavetrap::rewrite::{Mending, Notice, Patch, Rewriter, with_operand};
use wavetrap_tests::{assemble, global_words, visits};

use crate::count_blocks::count_blocks;
use crate::{TABLES, assert_clean, dispatch, find, kernel, linked, listing, program, program_of};

fn sgprs(index: u8, words: u8) -> Register {
    Register::new(RegisterFile::Sgpr, index, words)
}

/// Checks the example's counters against a trace of the original, and gives the new object.
#[track_caller]
fn assert_counts(original: &[u8]) -> Vec<u8> {
    let file = count_blocks(original).unwrap().bytes;
    let (object, counted) = (CodeObject::parse(&file).unwrap(), dispatch(&file));
    counted.run().unwrap();
    let counts = global_words(&object, &counted, "block_counts").unwrap();

    let (trace, program) = (visits(&dispatch(original)).unwrap(), program(original));
    let traced = program
        .blocks()
        .map(|it| *trace.get(&it[0].address).unwrap_or(&0));
    assert_eq!(counts, Vec::from_iter(traced), "{}", object.target());
    assert!(counts.iter().any(|&it| it > 0));
    assert_clean(&file);
    file
}

#[test]
fn counts_agree_with_the_trace_on_every_target() {
    for &target in Target::ALL {
        assert_counts(&linked(target, TABLES, ""));
    }
}

#[test]
fn data_that_starts_where_the_code_ends_stays_data() {
    let source = format!("{TABLES}\n.text\n.p2align 12");
    let file = crate::unlinked(Target::Gfx900, &source, "");
    let mut object = CodeObject::parse(&file).unwrap().to_object().unwrap();
    for section in &mut object.sections {
        section.address = match section.name.as_str() {
            ".text" => Some(0x10000),
            ".data" => Some(0x11000),
            _ => None,
        };
    }
    assert_counts(&object.link().unwrap());
}

#[test]
fn sections_that_have_been_placed_are_never_excluded() {
    let file = linked(Target::Gfx900, TABLES, "");
    let mut object = CodeObject::parse(&file).unwrap().to_object().unwrap();
    for section in object.sections.iter_mut().filter(|it| it.address.is_some()) {
        section.flags |= SectionFlags::EXCLUDE;
    }
    assert_counts(&object.link().unwrap());
}

#[test]
fn counts_need_no_free_sgpr() {
    let each = |format: fn(u32) -> String| String::from_iter((0..102).map(format));
    let set = each(|it| format!("s_mov_b32 s{it}, {it};"));
    let check = each(|it| format!("s_cmp_eq_u32 s{it}, {it}; s_cbranch_scc0 wrong;"));
    let source = kernel(&format!(
        "{set} {check} s_endpgm; wrong: s_trap 2; s_endpgm"
    ));
    for target in [Target::Gfx600, Target::Gfx900, Target::Gfx1201] {
        let file = assert_counts(&linked(target, &source, ".amdhsa_next_free_sgpr 102"));
        assert!(listing(&file).contains("v_writelane_b32"));
    }
}

#[test]
fn preloaded_arguments_keep_their_entry() {
    let source = kernel(
        "s_load_dword s2, s[0:1], 0; s_waitcnt 0; s_branch body; .p2align 8; body: s_endpgm",
    );
    let settings =
        ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_user_sgpr_kernarg_preload_length 1";
    let original = linked(Target::Gfx942, &source, settings);
    assert_counts(&original);

    let program = program(&original);
    let mut rewriter = Rewriter::new(&program);
    let long = assemble(Target::Gfx942, &"s_nop 0\n".repeat(64));
    rewriter
        .insert_before(find(&program, "s_branch"), long)
        .unwrap();
    assert!(
        rewriter
            .finish()
            .unwrap_err()
            .to_string()
            .contains("preloaded")
    );
}

#[test]
fn no_edit_changes_no_byte() {
    for &target in Target::PRINCIPAL {
        let file = linked(target, TABLES, "");
        let copy = Rewriter::new(&program(&file)).finish().unwrap();
        let [old, new] = [&file, &copy.bytes].map(|it| CodeObject::parse(it).unwrap());
        assert_eq!(old.code().unwrap()[0].bytes, new.code().unwrap()[0].bytes);
        assert_eq!(old.symbols(), new.symbols());
        assert_eq!(old.kernels(), new.kernels());
        dispatch(&copy.bytes).run().unwrap();
    }
}

#[test]
fn reserved_bits_stay_as_they_are() {
    // `v_lshlrev_b64 v[0:1], 2, v[0:1]`, with ABS set for sources that have no sign.
    let words = [0xd28f_0300_u32, 0x0002_0082];
    let text = format!(".long {}, {}; s_endpgm", words[0], words[1]);
    let program = program_of(Target::Gfx90a, &text);
    let copy = Rewriter::new(&program).finish().unwrap().bytes;
    let object = CodeObject::parse(&copy).unwrap();
    let code = object.code().unwrap()[0].bytes;
    assert!(code.starts_with(&wavetrap_tests::bytes_of(&words)));
}

#[test]
fn a_rewritten_object_can_be_rewritten() {
    let once = count_blocks(&linked(Target::Gfx1030, TABLES, ""))
        .unwrap()
        .bytes;
    let program = program(&once);
    let mut rewriter = Rewriter::new(&program);
    for placed in program.instructions() {
        let nop = assemble(program.isa(), "s_nop 0");
        rewriter.insert_before(placed.address, nop).unwrap();
    }
    let counts = |file: &[u8]| {
        let dispatch = dispatch(file);
        dispatch.run().unwrap();
        global_words(&CodeObject::parse(file).unwrap(), &dispatch, "block_counts").unwrap()
    };
    assert_eq!(counts(&rewriter.finish().unwrap().bytes), counts(&once));
}

#[test]
fn branches_reach_what_is_inserted_before_but_not_after() {
    let target = Target::Gfx900;
    let program = program_of(
        target,
        "s_cbranch_scc0 end; s_mov_b32 s0, 1; s_mov_b32 s1, 2; end: s_endpgm",
    );
    let (second, end) = (find(&program, "s_mov_b32 s1"), find(&program, "s_endpgm"));
    let mut rewriter = Rewriter::new(&program);
    rewriter.remove(find(&program, "s_mov_b32 s0")).unwrap();
    rewriter
        .insert_before(end, assemble(target, "s_sleep 2"))
        .unwrap();
    rewriter
        .insert_before(end, assemble(target, "s_sleep 3"))
        .unwrap();
    rewriter
        .insert_after(second, assemble(target, "s_sleep 1"))
        .unwrap();
    let old = program.graph().at(second).unwrap().instruction;
    rewriter
        .replace(second, with_operand(&old, Role::Src0, 1000).unwrap())
        .unwrap();
    assert_eq!(
        listing(&rewriter.finish().unwrap().bytes),
        "s_cbranch_scc0 3; s_mov_b32 s1, 0x3e8; s_sleep 1; s_sleep 2; s_sleep 3; s_endpgm"
    );
}

#[test]
fn patches_branch_inside_themselves_and_to_blocks() {
    let target = Target::Gfx900;
    let program = program_of(target, "s_cbranch_scc0 end; s_sleep 1; end: s_endpgm");
    let inner = "s_cbranch_vccz over\n s_load_dword s2, s[0:1], 0\n s_mov_b32 s3, s2\n over:";
    let patch = Patch::new().code(assemble(target, inner));
    let patch = patch.branch(Opcode::SCbranchScc1, find(&program, "s_endpgm"));
    let mut rewriter = Rewriter::new(&program);
    rewriter
        .replace(find(&program, "s_cbranch"), patch)
        .unwrap();
    assert_eq!(
        listing(&rewriter.finish().unwrap().bytes),
        "s_cbranch_vccz 4; s_load_dword s2, s[0:1], 0x0; s_waitcnt lgkmcnt(0); s_mov_b32 s3, s2; \
         s_cbranch_scc1 1; s_sleep 1; s_endpgm"
    );
}

#[test]
fn far_branches_and_calls_arrive() {
    let source = "s_mov_b32 s0, 3; again: s_call_b64 s[30:31], count; s_cmp_eq_u32 s0, 0; \
                  s_cbranch_scc1 end; s_sleep 1; s_branch again; end: s_endpgm; \
                  count: s_sub_u32 s0, s0, 1; s_setpc_b64 s[30:31]";
    for target in [Target::Gfx900, Target::Gfx1010, Target::Gfx1250] {
        for length in [32_765, 32_768, 150_000] {
            let program = program_of(target, source);
            let (mut rewriter, sleep) = (Rewriter::new(&program), find(&program, "s_sleep"));
            let long = assemble(target, "s_mov_b32 s1, 0").repeat(length);
            rewriter.insert_before(sleep, long).unwrap();
            let rewritten = rewriter.finish().unwrap();
            let trace = visits(&dispatch(&rewritten.bytes)).unwrap();
            let count = |text| trace[&rewritten.address_of(find(&program, text)).unwrap()];
            assert_eq!(["s_sub", "s_sleep", "s_endpgm"].map(count), [9, 6, 3]);
            assert_clean(&rewritten.bytes);
        }
    }
}

#[test]
fn short_constants_in_sums_with_the_pc_grow() {
    let sums = [
        (
            Target::Gfx900,
            "s_getpc_b64 s[0:1]; s_add_u32 s0, s0, 16; s_addc_u32 s1, s1, 0; s_setpc_b64 s[0:1]",
        ),
        (
            Target::Gfx900,
            "s_getpc_b64 s[0:1]; s_sub_u32 s0, s0, -16; s_subb_u32 s1, s1, -1; s_setpc_b64 s[0:1]",
        ),
        (
            Target::Gfx1250,
            "s_get_pc_i64 s[0:1]; s_add_nc_u64 s[0:1], s[0:1], 12; s_set_pc_i64 s[0:1]",
        ),
        (Target::Gfx1250, "s_add_pc_i64 4"),
    ];
    for (target, jump) in sums {
        let program = program_of(
            target,
            &format!("s_cbranch_execz wrong; {jump}; wrong: s_trap 2; s_endpgm"),
        );
        let mut rewriter = Rewriter::new(&program);
        let traps = assemble(target, "s_trap 2").repeat(100);
        rewriter
            .insert_before(find(&program, "s_trap"), traps)
            .unwrap();
        dispatch(&rewriter.finish().unwrap().bytes).run().unwrap();
    }
}

#[test]
fn waits_follow_the_edits_unless_they_are_turned_off() {
    let source = "global_load_dword v1, v0, s[0:1]; global_load_dword v2, v0, s[0:1] offset:4; \
                  s_waitcnt vmcnt(1); v_mov_b32 v3, v1; s_endpgm";
    let program = program_of(Target::Gfx1030, source);
    for (mending, has_wait) in [(Mending::IfEdited, true), (Mending::Never, false)] {
        let mut rewriter = Rewriter::new(&program);
        rewriter.set_mending(mending);
        rewriter
            .remove(find(&program, "global_load_dword v2"))
            .unwrap();
        let listing = listing(&rewriter.finish().unwrap().bytes);
        assert_eq!(listing.contains("s_waitcnt vmcnt(0); v_mov"), has_wait);
    }
}

#[test]
fn a_branch_avoids_the_distance_that_rdna1_gets_wrong() {
    let target = Target::Gfx1010;
    let program = program_of(target, "s_cbranch_scc0 end; s_sleep 1; end: s_endpgm");
    let mut rewriter = Rewriter::new(&program);
    let patch = assemble(target, "s_sleep 2").repeat(62);
    rewriter
        .insert_before(find(&program, "s_sleep"), patch)
        .unwrap();
    assert!(listing(&rewriter.finish().unwrap().bytes).starts_with("s_cbranch_scc0 64; s_nop 0"));
}

#[test]
fn a_clause_goes_only_if_it_is_broken() {
    let target = Target::Gfx1030;
    let source = "s_clause 1; s_load_dword s2, s[0:1], 0; s_load_dword s3, s[0:1], 4; s_endpgm";
    let program = program_of(target, source);
    for (place, is_kept) in [("s_load_dword s3", false), ("s_endpgm", true)] {
        let mut rewriter = Rewriter::new(&program);
        rewriter
            .insert_before(find(&program, place), assemble(target, "s_sleep 1"))
            .unwrap();
        assert_eq!(
            listing(&rewriter.finish().unwrap().bytes).contains("s_clause"),
            is_kept
        );
    }
}

#[test]
fn insertions_see_the_first_bank_of_vgprs() {
    let target = Target::Gfx1250;
    let source = kernel("s_set_vgpr_msb 0x40; v_mov_b32 v0, 1; s_endpgm");
    let program = program(&linked(target, &source, ".amdhsa_next_free_vgpr 260"));
    let mut rewriter = Rewriter::new(&program);
    rewriter
        .insert_before(find(&program, "v_mov"), assemble(target, "v_mov_b32 v9, 0"))
        .unwrap();
    let expected =
        "s_set_vgpr_msb 0x40\n s_set_vgpr_msb 0x4000\n v_mov_b32 v9, 0\n s_set_vgpr_msb 0x40";
    let file = rewriter.finish().unwrap().bytes;
    let object = CodeObject::parse(&file).unwrap();
    assert!(
        object.code().unwrap()[0]
            .bytes
            .starts_with(&assemble(target, expected))
    );
}

#[test]
fn free_registers_follow_liveness_and_calls() {
    let source =
        "s_mov_b32 s0, 1; v_mov_b32 v0, s0; s_call_b64 s[2:3], f; s_endpgm; f: s_setpc_b64 s[2:3]";
    let program = program_of(Target::Gfx900, source);
    let rewriter = Rewriter::new(&program);
    let free = |text| rewriter.free_registers(find(&program, text)).unwrap();
    assert!(free("s_mov").contains(sgprs(0, 1)) && !free("v_mov").contains(sgprs(0, 1)));

    let mut in_function = free("s_setpc");
    assert_eq!(in_function.take(RegisterFile::Sgpr, 2), Some(sgprs(4, 2)));
    assert_eq!(in_function.take(RegisterFile::Sgpr, 2), Some(sgprs(6, 2)));
    assert_eq!(in_function.take(RegisterFile::Vgpr, 1).unwrap().index, 1);
    assert_eq!(in_function.take(RegisterFile::Ttmp, 1), None);
    let unused = rewriter.unused_registers(find(&program, "s_mov")).unwrap();
    assert!(!unused.contains(sgprs(0, 1)) && unused.contains(sgprs(1, 1)));
}

#[test]
fn indexed_registers_are_never_free() {
    let program = program_of(Target::Gfx803, "v_movrels_b32 v0, v1; s_endpgm");
    let free = Rewriter::new(&program).free_registers(find(&program, "v_movrels"));
    assert_eq!(free.unwrap().take(RegisterFile::Vgpr, 1).unwrap().index, 4);
}

#[test]
fn debug_information_is_kept_only_with_its_code() {
    let source = format!(".file 1 \"k.c\"\n{}", kernel(".loc 1 7 0; s_endpgm"));
    let program = program(&linked(Target::Gfx900, &source, ""));
    let has_lines = |file: &[u8]| {
        let object = CodeObject::parse(file).unwrap();
        let mut parts = object.parts().unwrap().into_iter();
        parts.any(|it| it.name == ".debug_line")
    };
    assert!(has_lines(&Rewriter::new(&program).finish().unwrap().bytes));

    let mut rewriter = Rewriter::new(&program);
    let nop = assemble(Target::Gfx900, "s_nop 0");
    rewriter
        .insert_before(find(&program, "s_endpgm"), nop)
        .unwrap();
    let rewritten = rewriter.finish().unwrap();
    assert!(!has_lines(&rewritten.bytes));
    assert!(
        matches!(&rewritten.notices[..], [Notice::Dropped(names)] if names.contains(&".debug_line".into()))
    );
}

#[test]
fn an_operand_changes_alone() {
    let vgpr = Register::new(RegisterFile::Vgpr, 40, 1);
    for (target, text) in [
        (Target::Gfx900, "v_add_f32_e64 v7, -v1, |v2| clamp mul:2"),
        (
            Target::Gfx900,
            "v_mov_b32_dpp v7, v1 row_shr:1 row_mask:0x3 bank_mask:0xf",
        ),
        (
            Target::Gfx900,
            "v_pk_add_f16 v7, v1, v2 op_sel:[1,0] neg_hi:[0,1]",
        ),
        (
            Target::Gfx1100,
            "v_dual_mov_b32 v8, v0 :: v_dual_add_f32 v9, v1, v2",
        ),
        (
            Target::Gfx1201,
            "global_load_b32 v7, v1, s[2:3] offset:-8 scope:SCOPE_SYS",
        ),
    ] {
        let old = decode(target, &assemble(target, text)).unwrap();
        let name = old
            .operand(Role::Dst)
            .unwrap()
            .register()
            .unwrap()
            .to_string();
        let new = with_operand(&old, Role::Dst, vgpr).unwrap();
        assert_eq!(print::text(&new), text.replace(&name, "v40"));
        assert!(with_operand(&old, Role::Dst, 1).is_err());
    }
}
