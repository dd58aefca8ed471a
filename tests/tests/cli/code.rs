//! `asm`, `disasm`, `reg` and `targets`.

use wavetrap_tests::{Folder, Run, bytes_of, command, wavetrap};

const WORDS: [u32; 3] = [0xbe80_00ff, 0x1234_5678, 0xbf81_0000];
const TEXT: &str = "\ts_mov_b32 s0, 0x12345678\n\ts_endpgm\n";

#[test]
fn disasm_tells_formats_apart() {
    let object = wavetrap("asm - --target gfx900 --emit obj", TEXT)
        .exits(0)
        .bytes;
    wavetrap("disasm -", object)
        .exits(0)
        .prints("gfx900")
        .prints(TEXT);
    for input in [
        &bytes_of(&WORDS)[..],
        b"0xff,0x00,0x80,0xbe,0x78,0x56,0x34,0x12\n0x00 0x00 0x81 0xbf # the end",
        b"BE8000FF 12345678\r\nbf810000",
        b"static const uint32_t x[] = { 0xbe8000ff, /* one */ 0x12345678U, 0xbf810000, };",
    ] {
        assert_eq!(
            wavetrap("disasm - --target gfx900", input).exits(0).stdout,
            TEXT
        );
    }
}

#[test]
fn disasm_has_llvms_options() {
    let disasm =
        |options| wavetrap(&format!("disasm - --target fiji {options}"), "bf82ffff").exits(0);
    disasm("--labels").prints(".L_0:\n\ts_branch .L_0");
    disasm("--show-encoding").prints("; encoding: [0xff,0xff,0x82,0xbf]");
    wavetrap("disasm - --target gfx1030 --wave64", "7d840100").prints("v_cmp_eq_u32_e32 vcc, ");
    wavetrap("disasm -", "bf810000").refuses("--target");
}

#[test]
fn asm_emits_each_form() {
    let asm = |options| wavetrap(&format!("asm - --target gfx900 {options}"), TEXT);
    assert_eq!(asm("").bytes, bytes_of(&WORDS));
    asm("--emit c --array x").prints("static const uint32_t x[] = {\n\t0xbe8000ff, 0x12345678,\n");
    asm("--emit listing").prints("000008  bf810000                        2  s_endpgm");
    asm("--emit c --array x[];evil").exits(2);
    assert_eq!(
        wavetrap("asm - --target gfx900 -D N=3", "s_nop N").bytes,
        bytes_of(&[0xbf80_0003])
    );
}

#[test]
fn an_error_shows_its_line_and_leaves_the_output_whole() {
    let folder = Folder::with(&[("h.s", &"s_nop 0\ns_mov_b32 ttmp12, 0\n"), ("out", &"old")]);
    let run = folder.wavetrap("asm h.s --target gfx803 -o out");
    run.refuses("`ttmp12` does not exist on gfx803")
        .says("--> h.s:2:11")
        .says("^^^^^^");
    assert_eq!(folder.text("out"), "old");
}

#[test]
fn reg_explains_and_builds() {
    let reg = |args| wavetrap(&format!("reg {args} --target gfx900"), "");
    let status = reg("status 0x2019 --json").json();
    assert_eq!(
        [&status["fields"]["HALT"], &status["fields"]["USER_PRIO"]],
        [1, 3]
    );
    assert_eq!(
        reg("MODE fp_denorm=15 IEEE=1 --json").json()["value"],
        0x2f0
    );
    reg("0xb848 3")
        .prints("COMPUTE_PGM_RSRC1")
        .prints("16 VGPRs");
    reg("STATSU 0").refuses("did you mean `STATUS`");
    reg("STATUS USER_PRIO=4").refuses("USER_PRIO");
    reg("STATE_PRIV 0").refuses("gfx12");
}

#[test]
fn targets_count_their_instructions() {
    let report = wavetrap("targets --json", "").exits(0).json();
    let targets = report["targets"].as_array().unwrap();
    assert!(targets.iter().any(|it| it["name"] == "gfx1151"));
    wavetrap("targets", "").prints("fiji");
}

#[test]
fn colour_follows_the_terminal_and_no_color() {
    let has_colour = |variables: &[(&str, &str)]| {
        let mut reg = command();
        reg.env_clear().envs(variables.iter().copied());
        Run::of(reg.args(["reg", "MODE", "1", "--target", "gfx900"]), "")
            .stdout
            .contains('\x1b')
    };
    assert!(has_colour(&[("CLICOLOR_FORCE", "1")]));
    assert!(!has_colour(&[]) && !has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn shells_get_completions() {
    wavetrap("completions bash", "")
        .exits(0)
        .prints("--write-baseline");
}

#[test]
fn reg_reads_values_as_dumps_print_them() {
    for (text, value, note) in [
        ("00012461", 0x12461, "read as hexadecimal"),
        ("80000000", 0x8000_0000_u32, "write 0x4c4b400"),
        ("0001A461", 0x1a461, ""),
        ("00000007", 7, ""),
        ("12461", 12461, "read as decimal"),
        ("0x12461", 0x12461, ""),
        ("0b11", 3, "read as binary"),
    ] {
        let run = wavetrap(
            &format!("reg ixSQ_WAVE_STATUS: {text} --target gfx900 --json"),
            "",
        );
        assert_eq!(run.json()["value"], value, "{text}");
        assert_eq!(
            run.exits(0).says(note).stderr.is_empty(),
            note.is_empty(),
            "{text}"
        );
    }
}

#[test]
fn a_dump_may_have_addresses_text_and_colours() {
    let dump = "\x1b[34m0x1000\x1b[m:\t0xbe8000ff\t0x12345678\r\n0x1008:\t0xbf810000\r\n";
    assert_eq!(
        wavetrap("disasm - --target gfx900", dump).exits(0).stdout,
        TEXT
    );
    wavetrap("disasm - --target gfx900", "bf800000; bf810000").refuses("line 1");
    wavetrap("disasm - --target gfx900 --format words", "# none").refuses("no code");
}
