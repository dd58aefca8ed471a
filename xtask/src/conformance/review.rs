//! The jobs of docs/review.md and docs/explain.md, on Debian's kernels and on clang's code.

use std::fs;

use anyhow::{Result, ensure};
use serde_json::Value;
use wavetrap::isa::Target;

use super::newest_linux::{report, texts};
use crate::{clang, oracle};

const AMDKFD: &str = "drivers/gpu/drm/amd/amdkfd";
const GFX9: &str = "cwsr_trap_handler_gfx9.asm";

fn new_findings(handler: &Value) -> Vec<&Value> {
    let findings = handler["findings"].as_array().into_iter().flatten();
    findings.filter(|it| it["known"] == false).collect()
}

/// The newest kernel clears VSKIP as it saves a wave, and Linux 6.12 does not.
fn undo_a_fix() -> Result<()> {
    let (old, new) = (
        oracle::linux_amd()?.join("amdkfd"),
        oracle::newest_linux()?.join(AMDKFD),
    );
    let args = [
        "check",
        "--array",
        "gfx9",
        "--cases",
        "40",
        "--json",
        "--against",
    ];

    let (undone, status) = report(&args, &[&new, &old])?;
    let added = new_findings(&undone["handlers"][0]);
    let hang = added.iter().find(|it| it["id"] == "hang:save@vskip");
    let names_the_fix = hang.is_some_and(|it| {
        texts(&it["patch"], "instruction")
            .iter()
            .any(|it| it.starts_with("s_setvskip"))
    });
    ensure!(
        status == Some(1) && names_the_fix,
        "undoing the fix gives {added:#?}"
    );

    let (fixed, _) = report(&args, &[&old, &new])?;
    let mended = texts(&fixed["handlers"][0]["review"]["mended"], "id");
    ensure!(
        mended.contains("hang:save@vskip"),
        "the fix mends {mended:?}"
    );
    println!("a fix between Debian's kernels is named both ways");
    Ok(())
}

fn add_a_no_op() -> Result<()> {
    let (old, patched) = (
        oracle::linux_amd()?.join("amdkfd").join(GFX9),
        oracle::scratch()?.join(GFX9),
    );
    let source = fs::read_to_string(&old)?;
    fs::write(
        &patched,
        source.replacen("L_SAVE_HWREG:", "L_SAVE_HWREG:\n  s_nop 0\n", 1),
    )?;
    let args = [
        "check",
        "--array",
        "aldebaran",
        "--cases",
        "40",
        "--json",
        "--against",
    ];
    let (review, status) = report(&args, &[&old, &patched])?;
    let changes = texts(&review["handlers"][0]["review"]["changes"], "instruction");
    ensure!(
        status == Some(0) && changes.contains("s_nop 0"),
        "a no-op gives {review:#}"
    );
    println!("a patch that only adds a no-op passes");
    Ok(())
}

fn follow_a_value() -> Result<()> {
    let mut replay = oracle::wavetrap()?;
    replay
        .arg("replay")
        .arg(oracle::linux_amd()?.join("amdkfd"));
    replay.args([
        "--array",
        "aldebaran",
        "--case",
        "waves=1,lds=0,vgprs=4,agprs=12,seed=1",
        "--why",
        "a0",
    ]);
    let text = String::from_utf8(replay.output()?.stdout)?;
    let steps = text.lines().filter(|it| it.contains("; line ")).count();
    ensure!(
        text.starts_with("a4 in lane 0 is") && steps == 4,
        "`--why a0` prints\n{text}"
    );
    println!("a lost AGPR is followed back in {steps} instructions");
    Ok(())
}

/// Linux's handler saves a kernel that has a line table, and `explain` finds the line.
fn explain_a_save_area(target: Target) -> Result<()> {
    let scratch = oracle::scratch()?;
    let [source, object, area] =
        ["waits.cl", "waits.hsaco", "waits.area"].map(|it| scratch.join(it));
    fs::write(
        &source,
        "kernel void waits(void) {\n  __builtin_amdgcn_s_barrier();\n  __builtin_amdgcn_s_sleep(1);\n}\n",
    )?;
    let compiled =
        oracle::output(clang::for_gpu(target.into(), &source)?.args(["-c", "-g", "-O2"]))?;
    fs::write(&object, clang::link(&compiled)?)?;
    let mut run = oracle::wavetrap()?;
    run.arg("run").arg(&object).args([
        "--grid",
        "128",
        "--block",
        "128",
        "--preempt-every",
        "1",
        "--handler",
    ]);
    run.arg(oracle::linux_amd()?.join("amdkfd/cwsr_trap_handler.h"));
    oracle::output(run.arg("--save-area").arg(&area))?;

    let (explained, status) = report(&["explain", "--json", "--code"], &[&object, &area])?;
    let lines = texts(&explained["waves"], "source");
    let are_found = !lines.is_empty() && lines.iter().all(|it| it.contains("waits.cl:"));
    ensure!(status == Some(0) && are_found, "{target}: {explained:#}");
    let (guessed, _) = report(&["explain", "--json"], &[&area])?;
    let guesses = guessed["guessed_targets"]
        .as_array()
        .cloned()
        .unwrap_or_default();
    ensure!(
        guesses.contains(&target.name().into()),
        "{target} is taken for {guesses:?}"
    );
    println!("{target:>12}: a save area that Linux's handler wrote is explained");
    Ok(())
}

pub(super) fn run() -> Result<()> {
    undo_a_fix()?;
    add_a_no_op()?;
    follow_a_value()?;
    let targets = [
        Target::Gfx900,
        Target::Gfx942,
        Target::Gfx1030,
        Target::Gfx1200,
    ];
    targets.into_iter().try_for_each(explain_a_save_area)
}
