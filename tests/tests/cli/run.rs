//! `run` and `inspect`.

use wavetrap_tests::{Folder, bytes_of};

use crate::check::{LOSES_LDS, gfx900};

pub const RUN: &str =
    "run k.o --grid 128 --block 64 --arg inout:in:result --arg out:count:4 --arg i32:-1";

pub fn folder() -> Folder {
    let folder = Folder::with(&[
        ("k.s", &include_str!("../../data/reverse.s")),
        ("in", &bytes_of(&Vec::from_iter(1..=128))),
        ("broken", &gfx900(&[LOSES_LDS]).bytes()),
    ]);
    folder
        .wavetrap("asm k.s --target gfx900 --emit obj -o k.o")
        .exits(0);
    folder
}

#[test]
fn results_are_the_same_with_preemption() {
    for options in [
        "--kernel reverse --threads 1",
        "--preempt-every 1",
        "--trace",
    ] {
        let folder = folder();
        folder
            .wavetrap(&format!("{RUN} --stats {options}"))
            .exits(0)
            .prints("38 wave-instructions");
        assert_eq!(
            folder.bytes("result"),
            bytes_of(&Vec::from_iter((0..128).map(|it| it ^ 63)))
        );
        assert_eq!(folder.bytes("count"), [128, 0, 0, 0]);
    }
}

#[test]
fn a_handler_that_changes_the_result_is_a_finding() {
    let run = folder().wavetrap(&format!("{RUN} --preempt-every 9 --handler broken"));
    run.exits(1)
        .says("differs from an undisturbed run")
        .says("LDS");
}

#[test]
fn a_fault_writes_no_result() {
    let folder = folder();
    folder.write("result", "old");
    folder
        .wavetrap(&RUN.replace("128", "192"))
        .exits(1)
        .says("lane 0");
    assert_eq!(folder.text("result"), "old");
}

#[test]
fn a_null_pointer_faults_when_it_is_used() {
    let run = folder().wavetrap(&RUN.replace("out:count:4", "null"));
    run.exits(1).says("global_atomic_add").says("0x0,");
}

#[test]
fn wrong_options_are_refused() {
    let folder = folder();
    for (old, new, reason) in [
        ("i32:-1", "u32:-1", "not a value that `u32` can hold"),
        ("i32:-1", "i64:-1", "bias"),
        ("--block 64", "--block 128", "64"),
        ("k.o", "k.o --kernel revers", "reverse"),
        ("k.o", "k.s", "k.s"),
        ("i32:-1", "f32:1e50", "not a value that `f32` can hold"),
    ] {
        folder.wavetrap(&RUN.replace(old, new)).refuses(reason);
    }
}

#[test]
fn inspect_shows_kernels_and_arguments() {
    folder()
        .wavetrap("inspect k.o")
        .exits(0)
        .prints("reverse")
        .prints("bias")
        .prints("ENABLE_SGPR_KERNARG_SEGMENT_PTR");
}
