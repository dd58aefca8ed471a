//! Whole sources in LLVM's syntax.

use wavetrap::asm::Assembler;
use wavetrap::isa::Target::{self, Gfx900, Gfx1100};
use wavetrap_tests::{as_people_save, assemble, bytes_of};

const DIRECTIVES: &str = include_str!("../../data/directives.s");
const EXPANSIONS: &str = include_str!("../../data/assembler/expansions.txt");

#[test]
fn directives_expand_to_plain_code() {
    for (source, plain) in [
        (
            ".set n, 1 + 2 * 3\ns_mov_b32 s[n], n << 1",
            "s_mov_b32 s7, 14",
        ),
        (
            "s_branch end\ns_nop 0\nend: s_branch end",
            "s_branch 1\ns_nop 0\ns_branch -1",
        ),
        (".rept 2\ns_nop 1\n.endr", "s_nop 1\ns_nop 1"),
        (
            ".irp r, s1, s2\ns_mov_b32 \\r, 0\n.endr",
            "s_mov_b32 s1, 0\ns_mov_b32 s2, 0",
        ),
        (
            ".macro m a, b=5\ns_mov_b32 \\a, \\b\n.endm\nm s3",
            "s_mov_b32 s3, 5",
        ),
        (
            ".if 0\nrubbish\n.elseif 1\ns_nop 2\n.else\nrubbish\n.endif",
            "s_nop 2",
        ),
        ("s_nop 1\n.p2align 3\ns_nop 2", "s_nop 1\ns_nop 0\ns_nop 2"),
        ("S_MOV_B32 s0, 1 // a comment", "s_mov_b32 s0, 1"),
    ] {
        assert_eq!(
            assemble(Gfx900, source),
            assemble(Gfx900, plain),
            "{source}"
        );
    }
    assert_eq!(
        assemble(Gfx900, ".short 1, -1\n.float 1.0"),
        bytes_of(&[0xffff_0001, 0x3f80_0000])
    );
}

#[test]
fn each_source_gives_the_code_of_its_plain_text() {
    for case in EXPANSIONS.split("\n== ").skip(1) {
        let (title, texts) = case.split_once('\n').unwrap();
        let (source, plain) = texts.split_once("--\n").unwrap();
        let expected = assemble(Gfx900, plain);
        assert_eq!(assemble(Gfx900, source), expected, "{title}");
        let with_crlf = source.replace('\n', "\r\n");
        assert_eq!(assemble(Gfx900, &with_crlf), expected, "{title}");
    }
}

#[test]
fn a_repeated_line_means_what_it_does_where_it_stands() {
    let moves = |numbers: [u8; 2]| numbers.map(|it| format!("s_mov_b32 s0, {it}\n")).concat();
    for (source, numbers) in [
        (
            ".set n, 1\ns_mov_b32 s0, n\n.set n, 2\ns_mov_b32 s0, n\n",
            [1, 2],
        ),
        ("s_mov_b32 s0, ';'\ns_mov_b32 s0, ';' + 1\n", [59, 60]),
        (
            "s_mov_b32 s0, 1 /*\n*/ + 1\ns_mov_b32 s0, 1 /*\n*/ + 2\n",
            [2, 3],
        ),
        ("s_mov_b32 s0, 1 ; one\r\ns_mov_b32 s0, 1 \r\n", [1, 1]),
        (
            "s_mov_b32 s0, 1\n.macro s_mov_b32 a, b\n.long 0xbe800085\n.endm\ns_mov_b32 s0, 1\n",
            [1, 5],
        ),
    ] {
        assert_eq!(
            assemble(Gfx900, source),
            assemble(Gfx900, &moves(numbers)),
            "{source}"
        );
    }
}

#[test]
fn older_names_are_aliases() {
    let [old, new] =
        ["s_load_dwordx2", "s_load_b64"].map(|name| format!("{name} s[0:1], s[2:3], 0"));
    assert_eq!(assemble(Gfx1100, &old), assemble(Gfx1100, &new));
}

#[test]
fn the_way_a_source_is_saved_does_not_matter() {
    for &target in Target::PRINCIPAL {
        for variant in as_people_save(DIRECTIVES, "//") {
            assert_eq!(assemble(target, &variant), assemble(target, DIRECTIVES));
        }
    }
}

#[test]
fn every_error_is_reported_at_its_place() {
    let source = "s_mov_b33 s0, 0\ns_mov_b32 s0, v1\n.byte 256\n";
    let errors = Assembler::new(Gfx900).assemble(source).unwrap_err();
    let places: Vec<_> = errors.iter().map(|it| &source[it.span().range()]).collect();
    assert_eq!(places, ["s_mov_b33", "v1", "256"]);
    assert!(errors[0].help().unwrap().contains("s_mov_b32"));
}

#[test]
fn wrong_and_runaway_sources_are_refused() {
    let parentheses = format!("s_nop {}1", "(".repeat(100_000));
    for (source, reason) in [
        (".macro m\nm\n.endm\nm", "nested more than 64"),
        (&parentheses, "nested more than 64"),
        (".rept 1 << 40\n.endr", "limit of 64 MiB"),
        (".fill 1 << 28, 8, 0", "limit of 512 MiB"),
        (
            "s_branch far\n.fill 32768, 4, 0\nfar:",
            "out of a branch's reach",
        ),
        (".long 1 / 0", "zero"),
        ("// old Mac\rs_nop 0", "CR alone"),
        ("s_branch nowhere", "`nowhere`"),
        (".include \"other.s\"", "may read no files"),
        (".long 1\n.org 0", "moves back"),
        (".a: .space .b - .a + 1\n.b:", "after 10 passes"),
        ("a = b\nb = a\n.long a", "defined by itself"),
        (".macro m\n.if 0\n.endm\nm", "no `.endif`"),
        (".macro m a:req\n.endm\nm", "needs `a`"),
        (".popsection", "no `.pushsection`"),
        (".text 1", "subsections"),
        (".amd_kernel_code_t", "versions 4 to 6"),
        (".amdgcn_target \"amdgcn-amd-amdhsa--gfx906\"", "for gfx906"),
        (".loc 1 1", "no `.file`"),
        (".cfi_startproc", "no `.cfi_endproc`"),
        (".section .text.f\ns_nop 0", "section `.text.f`"),
    ] {
        let error = match Assembler::new(Gfx900).assemble(source) {
            Ok(assembly) => assembly.code().unwrap_err(),
            Err(errors) => errors[0].clone(),
        };
        assert!(error.message().contains(reason), "{error}");
    }
}
