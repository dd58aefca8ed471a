//! Decoding, `disasm` and `asm` beside LLVM, on rocSPARSE's code, one thread each.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use wavetrap::isa::{Decoder, Target};
use wavetrap::object::CodeObject;

use super::best_of;
use crate::rocsparse::Library;
use crate::{clang, llvm_mc, oracle};

fn seconds(runs: usize, command: &mut Command) -> Result<f64> {
    best_of(runs, || {
        ensure!(
            command.stdout(Stdio::null()).status()?.success(),
            "{command:?} failed"
        );
        Ok(())
    })
}

pub(super) fn run() -> Result<()> {
    let (library, scratch) = (Library::open()?, oracle::scratch()?);
    let decoder = scratch.join("decode");
    oracle::output(
        clang::for_host(&decoder)?
            .args(["--driver-mode=g++", "-O2", "-I/usr/lib/llvm-22/include"])
            .arg(clang::source("decode.cpp"))
            .args(["-L/usr/lib/llvm-22/lib", "-lLLVM"]),
    )?;
    for target in [Target::Gfx900, Target::Gfx1030] {
        let largest = library
            .files(Some(target))
            .into_iter()
            .max_by_key(|file| file.len())
            .context("rocSPARSE lacks the target")?;
        compare(target, largest, &decoder)?;
    }
    let empty = scratch.join("one.s");
    fs::write(&empty, "s_endpgm\n")?;
    let ours = seconds(
        20,
        oracle::wavetrap()?
            .args(["asm", "--target", "gfx900"])
            .arg(&empty),
    )?;
    let theirs = seconds(
        20,
        oracle::llvm("llvm-mc")?
            .args(llvm_mc::arguments(Target::Gfx900.into()))
            .arg(&empty),
    )?;
    println!(
        "start-up {:.1} ms, LLVM {:.1} ms: {:.1}x",
        1e3 * ours,
        1e3 * theirs,
        theirs / ours
    );
    Ok(())
}

fn compare(target: Target, file: &[u8], decoder: &Path) -> Result<()> {
    let object = CodeObject::parse(file)?;
    let text = object.sections().iter().find(|it| it.executable);
    let instructions = Decoder::new(target, text.context("the object has no code")?.bytes);
    // Zeros lie between the kernels, and no assembler takes what they decode to.
    let instructions = instructions.filter_map(|(_, it)| it.ok().filter(|it| it.words() != [0]));
    let code: &[u8] = &instructions
        .flat_map(|it| Vec::from_iter(it.bytes()))
        .collect::<Vec<_>>();
    let [elf, raw, text] =
        ["bench.so", "bench.bin", "bench.s"].map(|name| decoder.with_file_name(name));
    fs::write(&elf, file)?;
    fs::write(&raw, code)?;
    fs::write(
        &text,
        oracle::output(
            oracle::wavetrap()?
                .args(["disasm", "--format", "bin", "--target", target.name()])
                .arg(&raw),
        )?,
    )?;
    let count = Decoder::new(target, code).count() as f64;
    let report = |what: &str, ours: f64, theirs: f64| {
        println!(
            "{target:8} {what:7} {:7.2} M/s, LLVM {:5.2} M/s: {:5.1}x",
            count / ours / 1e6,
            count / theirs / 1e6,
            theirs / ours
        );
    };

    let decode = || {
        for instruction in Decoder::new(target, code).filter_map(|(_, it)| it.ok()) {
            instruction
                .operands()
                .for_each(|operand| _ = std::hint::black_box(operand));
        }
        Ok(())
    };
    let timing = String::from_utf8(oracle::output(
        Command::new(decoder).arg(target.name()).arg(&raw),
    )?)?;
    report(
        "decode",
        best_of(20, decode)?,
        timing
            .split_whitespace()
            .nth(1)
            .context("the decoder printed no time")?
            .parse()?,
    );
    report(
        "disasm",
        seconds(10, oracle::wavetrap()?.arg("disasm").arg(&elf))?,
        seconds(2, oracle::llvm("llvm-objdump")?.arg("-d").arg(&elf))?,
    );
    let ours = seconds(
        5,
        oracle::wavetrap()?
            .args(["asm", "--emit", "obj", "--target", target.name()])
            .arg(&text),
    )?;
    report(
        "asm",
        ours,
        seconds(
            2,
            oracle::llvm("llvm-mc")?
                .args(llvm_mc::arguments(target.into()))
                .args(["-filetype=obj", "-o", "/dev/null"])
                .arg(&text),
        )?,
    );
    Ok(())
}
