//! `check` and `replay`.

use wavetrap::asm::c_array;
use wavetrap::isa::Target;
use wavetrap::trap::Handler;
use wavetrap_tests::{Edit, Folder, as_people_save, listing, patched, wavetrap};

pub const QUICK: &str = "--scenarios ordinary --cases 12";
pub const LOSES_LDS: Edit = ("ds_write_b32 v1, v0", 0, "");
const LOSES_M0: Edit = ("s_mov_b32 ttmp5, m0", 0, "s_mov_b32 ttmp5, 0");

pub fn gfx900(edits: &[Edit]) -> Handler {
    patched(&Handler::built_in(Target::Gfx900), edits)
}

pub fn header(edits: &[Edit]) -> String {
    let gfx11 = Handler::built_in(Target::Gfx1100);
    c_array::write("cwsr_trap_gfx9_hex", gfx900(edits).bytes()).unwrap()
        + &c_array::write("cwsr_trap_gfx11_hex", gfx11.bytes()).unwrap()
}

fn header_of(name: &str) -> String {
    c_array::write(&format!("cwsr_trap_{name}_hex"), gfx900(&[]).bytes()).unwrap()
}

#[test]
fn an_unknown_array_is_named_and_the_rest_are_checked() {
    let text = header(&[]) + &header_of("gfx19");
    let run = wavetrap(&format!("check - {QUICK} --json"), &text);
    let report = run.exits(2).says("gfx19 is not checked").json();
    assert_eq!(report["verdict"], "incomplete");
    assert_eq!(report["not_checked"][0]["name"], "gfx19");
    assert_eq!(report["handlers"][1]["verdict"], "pass");

    wavetrap(&format!("check - {QUICK} --skip gfx19"), &text).exits(0);
    let run = wavetrap(&format!("check - {QUICK} --target gfx906"), &text);
    assert!(!run.exits(0).stdout.contains("gfx19"));
    wavetrap(
        &format!("check - {QUICK}"),
        header(&[LOSES_LDS]) + &header_of("gfx19"),
    )
    .exits(1);
    wavetrap("disasm -", &text)
        .exits(2)
        .prints("for gfx1100")
        .says("gfx19 is left out");
}

#[test]
fn with_no_file_the_built_in_handlers_pass() {
    let report = wavetrap(&format!("check {QUICK} --json"), "")
        .exits(0)
        .json();
    let handlers = report["handlers"].as_array().unwrap();
    assert_eq!((handlers.len(), &report["schema"]), (13, &1.into()));
    assert!(
        handlers
            .iter()
            .all(|it| it["verdict"] == "pass" && it["cases"] == 12 && it["assurance"] == "sampled")
    );
}

#[test]
fn with_no_flag_a_check_is_a_proof() {
    let report = wavetrap("check --target gfx803 --json", "").exits(0).json();
    assert_eq!(report["handlers"][0]["assurance"], "proved");
}

#[test]
fn a_finding_can_be_replayed_as_it_says() {
    let folder = Folder::with(&[("h.h", &header(&[LOSES_LDS]))]);
    let run = folder.wavetrap(&format!("check h.h {QUICK}")).exits(1);
    let run = run
        .prints("gfx9  lost:lds")
        .prints("expected 0x")
        .prints("nothing ran on a GPU");
    let command = run
        .stdout
        .split("wavetrap ")
        .nth(1)
        .unwrap()
        .lines()
        .next()
        .unwrap();
    assert!(
        command.contains("lds=512"),
        "the case is not shrunk: {command}"
    );
    folder
        .wavetrap(command)
        .exits(1)
        .prints("restore w0")
        .prints("lost:lds");
}

#[test]
fn a_finding_cites_its_rule_and_names_the_allocated_sizes() {
    let advances = ("s_and_b32 ttmp2, ttmp1, 0x1000000", 0, "s_cmp_lg_u32 0, 0");
    let folder = Folder::with(&[("h.h", &header(&[advances]))]);
    let args = "check h.h --array gfx9 --scenarios traps --shard 1/3";
    let report = folder.wavetrap(&format!("{args} --json")).exits(1).json();
    let finding = &report["handlers"][0]["findings"][0];
    let text = |key: &str| finding[key].as_str().unwrap();
    assert!(text("rule").starts_with("With no second level, a wave that is not halted"));
    assert!(text("rule_source").contains("L_NO_NEXT_TRAP"));
    assert!(text("case").contains("vgprs=4,") && text("configuration").contains(" 4 VGPRs"));
    folder
        .wavetrap(args)
        .prints("source  Linux, L_NO_NEXT_TRAP");
}

#[test]
fn a_finding_in_source_names_its_line() {
    let source = listing(&gfx900(&[LOSES_M0]));
    let folder = Folder::with(&[("h.s", &source)]);
    let report = folder
        .wavetrap(&format!("check h.s --mcpu GFX900 {QUICK} --json"))
        .exits(1)
        .json();
    let site = &report["handlers"][0]["findings"][0]["sites"][0];
    let line = source
        .lines()
        .nth(site["source"]["line"].as_u64().unwrap() as usize - 1);
    assert_eq!(line.unwrap().trim(), site["instruction"]);
}

#[test]
fn results_do_not_depend_on_threads_or_on_how_the_file_is_saved() {
    let clean = header(&[LOSES_LDS]);
    let check = |text: &str, threads| {
        wavetrap(&format!("check - {QUICK} --threads {threads}"), text)
            .exits(1)
            .stdout
    };
    let expected = check(&clean, 1);
    for variant in as_people_save(&clean, "//") {
        assert_eq!(check(&variant, 3), expected);
    }
}

#[test]
fn a_baseline_excuses_only_what_it_has() {
    let moved = ("s_endpgm_saved", 0, "s_nop 0 ; s_endpgm_saved");
    let folder = Folder::with(&[
        ("old.h", &header(&[LOSES_LDS])),
        ("edited.h", &header(&[LOSES_LDS, moved])),
        ("worse.h", &header(&[LOSES_LDS, LOSES_M0])),
    ]);
    let check = |args: &str| folder.wavetrap(&format!("check {args} {QUICK}"));
    check("old.h --write-baseline known").exits(0);
    assert!(
        folder
            .text("known")
            .starts_with("wavetrap baseline 2\ngfx9 lost:lds from=launch lds=0-")
    );
    check("worse.h --baseline known").exits(1).prints("1 known");
    for variant in as_people_save(&folder.text("known"), "#") {
        folder.write("saved", variant);
        check("edited.h --array gfx9 --baseline saved")
            .exits(0)
            .prints("1 known");
    }
}

#[test]
fn a_baseline_of_version_1_opens() {
    let stored = "wavetrap baseline 1\ngfx9 lost:lds  # LDS at 0x0 is lost\n";
    let folder = Folder::with(&[("h.h", &header(&[LOSES_LDS])), ("known", &stored)]);
    folder
        .wavetrap(&format!("check h.h --baseline known {QUICK}"))
        .exits(0)
        .says("--write-baseline known");
    assert_eq!(folder.text("known"), stored);
}

#[test]
fn another_second_level_is_run() {
    let folder = Folder::with(&[("second.s", &"s_branch -1")]);
    let run = folder
        .wavetrap("check --target gfx1100 --scenarios traps --shard 1/40 --second-level second.s");
    run.exits(1).prints("hang:").prints("second.s:1");
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let whole = header(&[]);
    let cut = format!(
        "{}}};",
        &whole[..whole.match_indices('\n').nth(20).unwrap().0]
    );
    for (args, input, reason) in [
        ("absent.h", "", "cannot read absent.h"),
        ("-", "", "empty"),
        ("-", &whole.replace('\n', "\r"), "CR alone"),
        ("-", &whole[..500], "line 20"),
        ("-", &whole[..495], "cwsr_trap_gfx9_hex"),
        ("-", &cut, "cut short"),
        ("-", &whole.replace("gfx", "mine"), "--target"),
        ("- --target gfx1030", &whole, "there are gfx9, gfx11"),
        ("- --target gfx908", &whole, "no array is for gfx908"),
        ("- --skip gfx12", &whole, "among gfx9, gfx11"),
        (
            "- --target gfx900 --array mine",
            "s_endpgm",
            "among gfx8, gfx9",
        ),
        (
            "- --target gfx1200",
            &header_of("gfx12_1_0"),
            "no array is for",
        ),
        (
            "- --target gfx950",
            &header_of("gfx9_4_3"),
            "no array is for",
        ),
        (
            "--target gfx900 --second-level -",
            &whole.replace("cwsr_trap_", "my_"),
            "any of",
        ),
        ("- --array gfx09", &whole, "did you mean `gfx9`"),
        (
            "- --target gfx900",
            "bf820000 ffffffff",
            "offset 0x4 is no instruction",
        ),
        ("--target gfx090", "", "did you mean `gfx900`"),
        ("--scenarios ordinery", "", "ordinary"),
        ("--shard 3/2", "", "I/N"),
        ("--baseline -", "wavetrap baseline 3", "version 3"),
        (
            "--baseline -",
            "wavetrap baseline 2\ngfx9 lost:m0 m0=3-1",
            "line 2",
        ),
        ("--baseline -", "wavetrap baseline 1\n\nrubbish", "line 3"),
    ] {
        wavetrap(&format!("check {args}"), input).refuses(reason);
    }
    wavetrap("replay --target gfx900 --case vgprs=999,seed=1", "").refuses("256");
}
