//! `check --against`, the ranking of findings, and the three contracts.

use wavetrap_tests::{Edit, Folder, listing};

use crate::check::{LOSES_LDS, QUICK, gfx900, header};

const NO_OP: Edit = ("s_endpgm_saved", 0, "s_nop 0 ; s_endpgm_saved");
const DEAD_CODE: Edit = ("s_endpgm_saved", 0, "s_endpgm_saved ; s_sleep 7");
const PLAIN_END: Edit = ("s_endpgm_saved", 0, "s_endpgm");
const LOSES_M0: Edit = ("s_mov_b32 ttmp5, m0", 0, "s_mov_b32 ttmp5, 0");
/// Together these take away both signs of the latest interface.
const EARLIER: [Edit; 2] = [
    ("s_ashr_i64", 0, "s_lshr_b64"),
    (
        "s_andn2_b32 ttmp11, ttmp11, 0x800000 ; s_or_b32 ttmp11, ttmp11, ttmp2",
        0,
        "",
    ),
];

fn sources(old: &[Edit], new: &[Edit]) -> Folder {
    Folder::with(&[
        ("old.s", &listing(&gfx900(old))),
        ("new.s", &listing(&gfx900(new))),
    ])
}

fn review(folder: &Folder, options: &str) -> wavetrap_tests::Run {
    folder.wavetrap(&format!(
        "check new.s --against old.s --target gfx900 {options}"
    ))
}

#[test]
fn only_what_a_patch_adds_fails() {
    review(&sources(&[LOSES_LDS], &[LOSES_LDS, NO_OP]), QUICK)
        .exits(0)
        .prints("adds 0 finding(s) and mends 0");
    let run = review(&sources(&[LOSES_LDS], &[LOSES_M0]), QUICK);
    run.exits(1)
        .prints("adds       lost:m0")
        .prints("mends      lost:lds");
    review(&sources(&[LOSES_LDS], &[]), QUICK)
        .exits(0)
        .prints("mends 1");
}

#[test]
fn a_new_finding_shows_the_line_of_the_patch() {
    let folder = sources(&[], &[LOSES_M0]);
    let report = review(&folder, &format!("{QUICK} --json")).exits(1).json();
    let patch = report["handlers"][0]["findings"][0]["patch"]
        .as_array()
        .unwrap();
    let added = patch.iter().find(|it| it["change"] == "added").unwrap();
    let line = added["source"]["line"].as_u64().unwrap() as usize;
    assert_eq!(
        folder.text("new.s").lines().nth(line - 1).unwrap().trim(),
        "s_mov_b32 ttmp5, 0"
    );
}

#[test]
fn a_changed_line_that_never_ran_is_named() {
    let run = review(&sources(&[], &[DEAD_CODE]), QUICK).exits(0);
    assert!(
        run.stdout
            .lines()
            .any(|it| it.contains("never ran") && it.contains("s_sleep 7"))
    );
}

#[test]
fn folders_are_compared_array_by_array() {
    let folder = Folder::with(&[
        ("old/cwsr_trap_handler.h", &header(&[])),
        ("new/cwsr_trap_handler.h", &header(&[LOSES_M0])),
        ("empty/README", &""),
    ]);
    let check = |args: &str| folder.wavetrap(&format!("check {args} {QUICK}"));
    check("new --against old")
        .exits(1)
        .prints("not checked again: gfx11");
    check("old --against old/cwsr_trap_handler.h")
        .exits(0)
        .prints("again: gfx9, gfx11");
    check("new --against empty").refuses("amdkfd folder");
}

#[test]
fn a_departure_from_policy_fails_only_where_it_is_new() {
    let folder = sources(&[], &[PLAIN_END]);
    let check = |args: &str| folder.wavetrap(&format!("check {args} --target gfx900 {QUICK}"));
    let report = check("new.s --json").exits(0).json();
    assert_eq!(report["handlers"][0]["findings"][0]["contract"], "policy");
    review(&folder, QUICK).exits(1);
    folder.write("known", "wavetrap baseline 2\n");
    check("new.s --baseline known").exits(1);
}

#[test]
fn an_earlier_interface_passes_unless_a_later_one_is_fixed() {
    let folder = sources(&[], &EARLIER);
    let traps = "--scenarios traps --shard 1/2";
    let check =
        |args: &str| folder.wavetrap(&format!("check new.s --target gfx900 {traps} {args}"));
    check("").exits(0).prints("pass (interface 2)");
    check("--interface 3")
        .exits(1)
        .prints("chaining:debugger-flag")
        .prints("--interface 3 --case");
    review(&folder, traps).exits(1);

    check("--write-baseline known").exits(0);
    assert!(folder.text("known").contains("new.s interface:2"));
    check("--baseline known").exits(0);
    folder.write("known", "wavetrap baseline 1\n");
    check("--baseline known").exits(1);
}

#[test]
fn what_does_most_harm_comes_first() {
    let folder = sources(&[], &[PLAIN_END, LOSES_M0]);
    let run = folder
        .wavetrap(&format!("check new.s --target gfx900 {QUICK}"))
        .exits(1);
    let summary = "2 finding(s): 1 of high priority, 0 medium, 1 low\n  high    lost:m0  in new.s\n  low     route:end  in new.s\n";
    assert!(run.stdout.starts_with(summary), "{}", run.stdout);
    run.prints("`run --preempt-every 10 --handler new.s`");
}
