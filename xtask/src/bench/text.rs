//! Decoding, `disasm` and `asm` beside LLVM, on rocSPARSE's code, one thread each.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use wavetrap::isa::{Decoder, Target};
use wavetrap::object::CodeObject;

use super::{race, seconds};
use crate::rocsparse::Library;
use crate::{clang, llvm_mc, oracle};

fn command_seconds(command: &mut Command) -> Result<f64> {
    seconds(|| {
        let status = command.stdout(Stdio::null()).status()?;
        ensure!(status.success(), "{command:?} failed");
        Ok(())
    })
}

fn race_commands(rounds: usize, ours: &mut Command, theirs: &mut Command) -> Result<[f64; 2]> {
    let mut ours = || command_seconds(ours);
    race(rounds, [&mut ours, &mut || command_seconds(theirs)])
}

/// The program times itself.
fn llvm_decoding_seconds(decoder: &Path, target: Target, code: &Path) -> Result<f64> {
    let output = oracle::output(Command::new(decoder).arg(target.name()).arg(code))?;
    let output = String::from_utf8(output)?;
    let seconds = output.split_whitespace().nth(1);
    Ok(seconds.context("the decoder printed no time")?.parse()?)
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
    let [ours, theirs] = race_commands(
        40,
        oracle::wavetrap()?
            .args(["asm", "--target", "gfx900"])
            .arg(&empty),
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
    let report = |what: &str, [ours, theirs]: [f64; 2]| {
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
    let mut theirs = || llvm_decoding_seconds(decoder, target, &raw);
    report("decode", race(20, [&mut || seconds(decode), &mut theirs])?);
    let disassembling = race_commands(
        8,
        oracle::wavetrap()?.arg("disasm").arg(&elf),
        oracle::llvm("llvm-objdump")?.arg("-d").arg(&elf),
    )?;
    report("disasm", disassembling);
    let assembling = race_commands(
        8,
        oracle::wavetrap()?
            .args(["asm", "--emit", "obj", "--target", target.name()])
            .arg(&text),
        oracle::llvm("llvm-mc")?
            .args(llvm_mc::arguments(target.into()))
            .args(["-filetype=obj", "-o", "/dev/null"])
            .arg(&text),
    )?;
    report("asm", assembling);
    Ok(())
}
