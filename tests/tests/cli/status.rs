//! Exit status 0 means that the work was done, and is clean.

#![cfg(target_os = "linux")]

use std::fs::File;
use std::process::Stdio;

use wavetrap_tests::{Folder, bytes_of, command, wavetrap};

use crate::check::{LOSES_LDS, QUICK, gfx900};

fn folder() -> Folder {
    Folder::with(&[
        ("good", &gfx900(&[]).bytes()),
        ("bad", &gfx900(&[LOSES_LDS]).bytes()),
        ("junk", &bytes_of(&[u32::MAX])),
        ("k.s", &"s_endpgm"),
    ])
}

fn status(args: &str, stdout: Stdio, stderr: Stdio) -> Option<i32> {
    let (folder, mut wavetrap) = (folder(), command());
    wavetrap.current_dir(folder.path()).args(args.split(' '));
    wavetrap
        .stdout(stdout)
        .stderr(stderr)
        .status()
        .unwrap()
        .code()
}

fn full() -> Stdio {
    File::create("/dev/full").unwrap().into()
}

fn closed_pipe() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

#[test]
fn output_that_nobody_gets_is_no_success() {
    let replay = "replay bad --target gfx900 --case waves=1,lds=512,seed=1";
    for (args, expected) in [
        (&*format!("check bad --target gfx900 {QUICK}"), 1),
        (&format!("check bad --target gfx900 {QUICK} --json"), 1),
        (&format!("check good --target gfx900 {QUICK}"), 2),
        (replay, 1),
        (&replay.replace("bad", "good"), 2),
        ("diff good bad --target gfx900", 1),
        ("diff good bad --target gfx900 --json", 1),
        ("disasm good --target gfx900", 2),
        ("asm k.s --target gfx900", 2),
        ("reg MODE 1 --target gfx900", 2),
        ("targets", 2),
        ("completions bash", 2),
        ("--help", 2),
    ] {
        for stdout in [closed_pipe(), full()] {
            assert_eq!(
                status(args, stdout, Stdio::null()),
                Some(expected),
                "{args}"
            );
        }
    }
}

#[test]
fn a_message_that_nobody_gets_is_no_success() {
    let args = "disasm junk --target gfx900";
    assert_eq!(status(args, Stdio::null(), Stdio::null()), Some(0));
    for args in [args, "disasm absent", "no-such-command"] {
        assert_eq!(status(args, Stdio::null(), full()), Some(2), "{args}");
    }
}

#[test]
fn a_handler_with_no_case_is_not_checked() {
    let run = wavetrap(
        "check --target gfx1100 --scenarios xnack --json --junit -",
        "",
    );
    let run = run
        .refuses("no case ran")
        .prints(r#"errors="1" skipped="1""#);
    run.prints(r#""verdict": "incomplete""#);
    wavetrap(
        "check --target gfx900 --scenarios ordinary --cases 1 --shard 2/2",
        "",
    )
    .exits(2)
    .prints("not checked");
}

#[test]
fn a_baseline_does_not_excuse_a_check_that_was_cut_short() {
    let folder = Folder::with(&[("h.s", &"s_branch -1\ns_branch -1")]);
    let check = "check h.s --target gfx900 --scenarios ordinary --cases 65";
    folder
        .wavetrap(&format!("{check} --write-baseline known"))
        .refuses("cut short");
    folder
        .wavetrap(&format!("{check} --baseline known"))
        .refuses("cut short");
}

#[test]
fn a_wave_that_the_case_lacks_cannot_be_traced() {
    wavetrap("replay --target gfx900 --case waves=2,seed=1 --wave 2", "").refuses("2 wave(s)");
}
