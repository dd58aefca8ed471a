//! Each construct and each error of SP3.

use wavetrap::asm::{Assembler, Assembly, Diagnostic, Syntax};
use wavetrap::isa::Target::{self, Gfx803, Gfx900, Gfx908, Gfx942, Gfx1030, Gfx1200};
use wavetrap_tests::{as_people_save, assemble, bytes_of};

/// `main` is the shader's body, and ` / ` parts lines.
fn source(outside: &str, main: &str) -> String {
    format!("{outside}\nshader main\n{main}\nend\n").replace(" / ", "\n")
}

fn build(target: Target, source: &str) -> Result<Assembly, Vec<Diagnostic>> {
    let assembler = Assembler::new(target).syntax(Syntax::Sp3);
    assembler
        .define("FAMILY=TWO".parse().unwrap())
        .assemble(source)
}

#[track_caller]
fn assert_means(target: Target, outside: &str, main: &str, llvm: &str) {
    let built =
        build(target, &source(outside, main)).unwrap_or_else(|it| panic!("{main}: {}", it[0]));
    let mut expected = assemble(target, &llvm.replace(" / ", "\n"));
    expected.resize(expected.len().next_multiple_of(8), 0);
    assert_eq!(built.code().unwrap(), expected, "{main}");
}

#[test]
fn statements() {
    let clear =
        "function clear(first, n) / for var i = 0; i < n; i++ / s_mov_b32 first[i], 0 / end / end";
    let spin = "function spin / AGAIN: / s_cbranch_scc1 AGAIN / end";
    for (outside, main, llvm) in [
        (
            "var n = 1 + 2 * 3 << 1",
            "asic(VI) / type(CS) / s_nop n",
            "s_nop 14",
        ),
        ("", "s_nop 1 < 2 ? ~0 & 5 : 7", "s_nop 5"),
        (
            clear,
            "clear(ttmp4[2], 2)",
            "s_mov_b32 ttmp6, 0 / s_mov_b32 ttmp7, 0",
        ),
        (
            "function twice(n) / return 2 * n / end",
            "s_nop twice(twice(1)) + 1",
            "s_nop 5",
        ),
        (
            spin,
            "spin() / spin()",
            "s_cbranch_scc1 -1 / s_cbranch_scc1 -1",
        ),
        ("", "if 0 / s_nop 1 / else / s_nop 2 / end", "s_nop 2"),
        (
            "",
            "var n = 2 / while n / s_nop n / n -= 1 / end",
            "s_nop 2 / s_nop 1",
        ),
        (
            "",
            "s_branch OUT / s_nop 0 / OUT: / S_ENDPGM /* done */",
            "s_branch 1 / s_nop 0 / s_endpgm",
        ),
        (
            "function f(s) / s_mov_b32 s, 0 / end",
            "f(m0)",
            "s_mov_b32 m0, 0",
        ),
    ] {
        assert_means(Gfx803, outside, main, llvm);
    }
}

#[test]
fn operands_and_modifiers() {
    for (target, main, llvm) in [
        (
            Gfx900,
            "s_mov_b64 s4, [exec_lo, exec_hi]",
            "s_mov_b64 s[4:5], exec",
        ),
        (
            Gfx900,
            "s_mov_b64 vcc[0:1], s[2 + 2:5]",
            "s_mov_b64 vcc, s[4:5]",
        ),
        (Gfx900, "s_mov_b32 s0, 0xffffffff", "s_mov_b32 s0, -1"),
        (Gfx900, "v_and_b32 v0, v1, s2", "v_and_b32_e64 v0, v1, s2"),
        (
            Gfx900,
            "s_waitcnt vmcnt(0) & lgkmcnt(1)",
            "s_waitcnt vmcnt(0) lgkmcnt(1)",
        ),
        (
            Gfx900,
            "s_getreg_b32 s0, hwreg(HW_REG_MODE, 4, 2)",
            "s_getreg_b32 s0, hwreg(1, 4, 2)",
        ),
        (Gfx900, "s_sendmsg sendmsg(MSG_SAVEWAVE)", "s_sendmsg 4"),
        (
            Gfx900,
            "buffer_store_dword v1, v0, s4, s8 slc:1 glc:0 offset:8*4",
            "buffer_store_dword v1, off, s[4:7], s8 offset:32 slc",
        ),
        (
            Gfx900,
            "buffer_load_dword v0, v0, s4, s8 lds:1",
            "buffer_load_dword off, s[4:7], s8 lds",
        ),
        (
            Gfx942,
            "buffer_load_dword v1, v2, s4, 0 offen:1 glc:1 slc:1",
            "buffer_load_dword v1, v2, s[4:7], 0 offen sc0 nt",
        ),
        (
            Gfx908,
            "v_accvgpr_read v0, acc[2]",
            "v_accvgpr_read_b32 v0, a2",
        ),
    ] {
        assert_means(target, "", main, llvm);
    }
}

#[test]
fn the_preprocessor() {
    for (outside, llvm) in [
        (
            "#define TWO 2 / #if FAMILY >= TWO && !defined(X) / #define IT s_nop 1 / #endif",
            "s_nop 1",
        ),
        (
            "#ifdef X / #error no / #elif 1 / #define IT s_nop \\ / 2 / #else / #error no / #endif",
            "s_nop 2",
        ),
        (
            "#define IT s_nop N / #define N 1 / #undef N / #ifndef N / #define N 3 / #endif",
            "s_nop 3",
        ),
    ] {
        assert_means(Gfx900, outside, "IT", llvm);
    }
}

#[test]
fn it_adds_what_amds_assembler_adds() {
    let words = |target, main| {
        build(target, &source("", main))
            .unwrap()
            .code()
            .unwrap()
            .to_vec()
    };
    let end = 0xbf9f_0000;
    assert_eq!(
        words(Gfx1030, "s_branch L / L: / s_endpgm"),
        bytes_of(&[
            0xbf82_0000,
            0xb080_4004,
            0xbf81_0000,
            end,
            end,
            end,
            end,
            end
        ])
    );
    assert_eq!(words(Gfx1200, "s_endpgm")[..4], bytes_of(&[0xb080_4009]));
    assert_eq!(
        words(Gfx900, "s_setreg_imm32_b32 hwreg(7), 0"),
        bytes_of(&[0xba7f_f807, 0])
    );
}

#[test]
fn the_way_a_source_is_saved_does_not_matter() {
    let clean = source("#define N \\ / 3 / var n = N", "s_nop n // three");
    let code = |text: &str| build(Gfx900, text).unwrap().code().unwrap().to_vec();
    let unjoined = clean.replace("\\\n", "");
    assert_eq!(code(&clean.replace('\n', "\r\n")), code(&unjoined));
    for variant in as_people_save(&unjoined, "//") {
        assert_eq!(code(&variant), code(&clean));
    }
}

#[test]
fn errors_name_their_cause_and_place() {
    let doubling: String = (0..40)
        .map(|n| format!("#define M{n} M{0} M{0} / ", n + 1))
        .collect();
    let deep = format!("s_nop {}", "(".repeat(10_000));
    for (outside, main, place, reason) in [
        (
            "var count = 1",
            "s_nop cuont",
            "cuont",
            "did you mean `count`",
        ),
        (
            "#define CHIP_TWO 2 / #if FAMILY < 3 / #endif",
            "",
            "FAMILY",
            "`TWO` is not defined",
        ),
        ("", "s_nopp 0", "s_nopp", "unknown instruction"),
        ("", "s_nop 1 glc:1", "glc", "glc"),
        ("", "s_nop 1 shiny:1", "shiny", "has no modifier"),
        ("", "s_mov_b64 s1, 0", "s1", "multiple of 2"),
        ("", "s_mov_b64 [s0, s2], 0", "s2", "does not follow"),
        ("", "s_nop s0 + 1", "s0", "expected an integer"),
        ("", "s_mov_b32 1[2], 0", "1", "expected a register"),
        ("", "s_nop f(1)", "f(1)", "there is no function"),
        (
            "function f(a) / end",
            "f(1, 2)",
            "f(1, 2)",
            "takes 1 argument",
        ),
        ("function f / end", "s_nop f()", "f()", "returns no value"),
        (
            "function f / end / function f / end",
            "",
            "function",
            "defined twice",
        ),
        ("", "L: / L:", "L", "defined twice"),
        ("", "L: / s_mov_b32 s0, L", "L", "only a branch"),
        ("", "s_branch L / if 0 / L: / end", "s_branch L", "left out"),
        ("", "n = 1", "n", "not defined"),
        ("", "s0 = 1", "s0", "no variable"),
        ("", "asic(GFX10)", "GFX10", "does not suit gfx900"),
        ("", "if 1", "shader", "has no `end`"),
        ("", "s_nop hwreg(1, 2)", "hwreg(1, 2)", "`hwreg` takes"),
        ("", "s_waitcnt lgkmcnt(99)", "lgkmcnt(99)", "0 to 15"),
        ("", "/* open", "/*", "no `*/`"),
        ("#if 1", "", "if", "no `#endif`"),
        ("#endif", "", "endif", "no `#if`"),
        ("#error too old", "", "error", "too old"),
        ("#include x", "", "include", "not supported"),
        ("#define F(x) x", "", "F", "cannot have parameters"),
        ("function f / f() / end", "f()", "f()", "calls are nested"),
        ("", "while 1 / end", "", "limit"),
        (&doubling, "M0", "M0", "limit of 64 MiB"),
        ("", &deep, "(", "nested more than"),
    ] {
        let text = source(outside, main);
        let error = &build(Gfx900, &text).expect_err(main)[0];
        let message = format!("{} {}", error.message(), error.help().unwrap_or_default());
        assert!(message.contains(reason), "{main}: {message}");
        assert!(
            text[error.span().range()].contains(place),
            "{main}: `{}`",
            &text[error.span().range()]
        );
    }
    assert_eq!(
        build(Gfx900, "var n = 1").unwrap_err()[0].message(),
        "there is no shader"
    );
}
