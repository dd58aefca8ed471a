//! `asm`, `disasm`, `reg` and `targets`.

use std::io::Read;
use std::process::Stdio;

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
fn a_closed_pipe_ends_a_listing_quietly() {
    let folder = Folder::with(&[("long", &bytes_of(&[0xbf81_0000; 1 << 18]))]);
    let mut disasm = command();
    disasm
        .args(["disasm", "--target", "gfx900"])
        .arg(folder.path().join("long"));
    let mut child = disasm
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 16])
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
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

/// An offload bundle with `TEXT` for two targets.
fn bundle() -> Vec<u8> {
    const SPACING: usize = 4096;
    let mut table = [&b"__CLANG_OFFLOAD_BUNDLE__"[..], &2u64.to_le_bytes()].concat();
    let mut objects = Vec::new();
    for target in ["gfx900", "gfx1030"] {
        let object = wavetrap(&format!("asm - --target {target} --emit obj"), TEXT).bytes;
        let id = format!("hipv4-amdgcn-amd-amdhsa--{target}");
        let numbers = [SPACING + objects.len(), object.len(), id.len()];
        table.extend(numbers.map(|it| (it as u64).to_le_bytes()).as_flattened());
        table.extend(id.bytes());
        objects.extend(object);
        objects.resize(objects.len().next_multiple_of(SPACING), 0);
    }
    table.resize(SPACING, 0);
    [table, objects].concat()
}

#[test]
fn disasm_opens_plain_and_compressed_bundles() {
    let plain = bundle();
    let mut packed = Vec::new();
    let mut encoder = flate2::read::ZlibEncoder::new(&plain[..], Default::default());
    encoder.read_to_end(&mut packed).unwrap();
    let sizes = bytes_of(&[24 + packed.len() as u32, plain.len() as u32, 0, 0]);
    let compressed = [&b"CCOB\x02\0\0\0"[..], &sizes, &packed].concat();
    for file in [&plain, &compressed] {
        assert_eq!(
            wavetrap("disasm -", file)
                .exits(0)
                .stdout
                .matches(TEXT)
                .count(),
            2
        );
        wavetrap("disasm - --target gfx1030", file).prints("for gfx1030");
        wavetrap("disasm - --target gfx906", file).refuses("gfx1030, gfx900");
        wavetrap("disasm -", &file[..file.len() / 2]).exits(2);
    }
}
