//! `lint` and `run --sanitize`.

use wavetrap_tests::{Folder, as_people_save, wavetrap};

use crate::run::{RUN, folder};

const SOURCE: &str = include_str!("../../data/reverse.s");

/// The source without its first wait, and the number of the line that then comes too early.
fn without_wait() -> (String, usize) {
    let wait = SOURCE
        .lines()
        .position(|it| it.contains("s_waitcnt"))
        .unwrap();
    let lines = SOURCE
        .lines()
        .enumerate()
        .filter(|(index, _)| *index != wait);
    (
        lines.map(|(_, line)| format!("{line}\n")).collect(),
        wait + 1,
    )
}

#[test]
fn every_form_of_the_code_gives_the_same_findings() {
    let folder = Folder::with(&[("k.s", &without_wait().0)]);
    let rules = |file: &str| {
        let report = folder
            .wavetrap(&format!("lint {file} --target gfx900 --json"))
            .exits(1)
            .json();
        let findings = report["findings"].as_array().unwrap().iter();
        Vec::from_iter(
            findings.map(|it| (it["rule"]["name"].clone(), it["consumer"]["offset"].clone())),
        )
    };
    let expected = rules("k.s");
    for form in ["obj", "bin", "c"] {
        folder
            .wavetrap(&format!("asm k.s --target gfx900 --emit {form} -o {form}"))
            .exits(0);
        assert_eq!(rules(form), expected, "{form}");
    }
    for text in as_people_save(&without_wait().0, "//") {
        // YAML has no tabs.
        folder.write("saved.s", text.split(".amdgpu_metadata").next().unwrap());
        assert_eq!(rules("saved.s"), expected);
    }
}

#[test]
fn a_finding_has_its_line_its_path_and_its_mend() {
    let (source, line) = without_wait();
    let report = wavetrap("lint - --target gfx900 --json", source)
        .exits(1)
        .json();
    let finding = &report["findings"][0];
    assert_eq!(finding["kind"], "unwaited");
    assert!(finding["consumer"]["line"].as_u64().unwrap() >= line as u64);
    assert_eq!(finding["path"][0]["start"], finding["producer"]["address"]);
    assert_eq!(finding["mend"][0], "s_waitcnt lgkmcnt(0)");
}

#[test]
fn code_in_any_section_has_lines() {
    let source = ".section .text.f,\"ax\",@progbits\ns_mov_b32 m0, 0\ns_ttracedata\ns_endpgm";
    wavetrap("lint - --target gfx900", source)
        .exits(1)
        .prints("-:3, .text.f+0x4");
}

#[test]
fn registers_past_the_descriptor_and_a_missing_end_are_findings() {
    let lint = |source: String| wavetrap("lint - --target gfx900", source).exits(1);
    lint(SOURCE.replace("s_endpgm", "v_mov_b32 v99, 0\ns_endpgm")).prints("uses v99");
    lint(SOURCE.replace("s_endpgm", "s_mov_b32 s99, 0\ns_endpgm")).prints("uses s99");
    lint(SOURCE.replace("s_endpgm", "")).prints("runs-off");
}

#[test]
fn a_lost_jump_is_named_and_input_with_no_code_is_refused() {
    wavetrap("lint - --target gfx900", "s_setpc_b64 s[0:1]")
        .exits(0)
        .prints("not followed");
    wavetrap("lint - --target gfx900", "// nothing").refuses("no instruction");
    wavetrap("lint - --target gfx900", "ffffffff bf810000").exits(2);
}

#[test]
fn a_jump_in_a_function_is_no_return_unless_a_call_has_set_its_register() {
    let lint = |address: &str| {
        let source = format!(
            ".type k,@function; k: s_call_b64 s[4:5], f; s_endpgm; f: s_setpc_b64 {address}; \
             s_mov_b32 m0, 0; s_ttracedata; s_endpgm"
        );
        wavetrap("lint - --target gfx900", source.replace(';', "\n"))
    };
    lint("s[4:5]").exits(0).prints("no findings");
    lint("s[6:7]")
        .exits(1)
        .prints("not followed")
        .prints("gds-after-m0");
}

#[test]
fn one_place_with_one_mend_is_one_finding() {
    let source = "s_load_dword s4, s[0:1], 4\ns_load_dword s0, s[0:1], 0\ns_endpgm";
    wavetrap("lint - --target gfx900", source)
        .exits(1)
        .prints("1 finding");
}

#[test]
fn damaged_text_is_not_taken_for_machine_code() {
    let source = "s_mov_b32 m0, 0\ns_ttracedata\ns_endpgm\n";
    let utf16 = source.replace("", "\0")[1..].to_owned();
    let damaged = [
        source.replace("m0,", "m0\0,"),
        format!("{source}\x1a"),
        format!("{source}{}", "\0".repeat(100)),
        utf16,
    ];
    for text in damaged {
        wavetrap("lint - --target gfx900", &text).refuses("<stdin>:");
        wavetrap("disasm - --target gfx900", &text).refuses("wavetrap asm");
    }
}

#[test]
fn the_sanitizer_passes_a_right_kernel_and_writes_its_results() {
    let folder = folder();
    folder.wavetrap("lint k.o").exits(0).prints("no findings");
    let report = folder
        .wavetrap(&format!("{RUN} --sanitize --json"))
        .exits(0)
        .json();
    assert_eq!(report["findings"], serde_json::json!([]));
    assert_eq!(folder.bytes("count"), [128, 0, 0, 0]);
}

#[test]
fn a_finding_of_the_sanitizer_exits_1_and_writes_nothing() {
    let folder = folder();
    let run = RUN.replace("inout:in:result", "in:in");
    let report = folder
        .wavetrap(&format!("{run} --sanitize --json"))
        .exits(1)
        .json();
    let finding = &report["findings"][0];
    assert_eq!(
        (&finding["kind"], &finding["count"]),
        (&"read-only".into(), &2.into())
    );
    assert_eq!(finding["consumer"]["lane"], 0);
    assert!(!folder.path().join("count").exists());
}
