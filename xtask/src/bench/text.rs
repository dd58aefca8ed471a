//! Decoding, `disasm` and `asm` beside LLVM, on rocSPARSE's code, one thread each.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use wavetrap::isa::{Decoder, Instruction, Target};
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
        let files = library.files(Some(target));
        let largest = files.iter().max_by_key(|file| file.len());
        let largest = instructions(target, largest.context("rocSPARSE lacks the target")?)?;
        compare_decoding(target, &largest, &decoder)?;
        // The assembler remembers recent lines, which flatters it on code that repeats.
        let (mut seen, mut distinct) = (HashSet::new(), Vec::new());
        for file in files {
            let own = instructions(target, file)?.into_iter();
            distinct.extend(own.filter(|&it| seen.insert(it)));
        }
        compare_text(target, &distinct, &scratch)?;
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

fn instructions(target: Target, file: &[u8]) -> Result<Vec<Instruction>> {
    let object = CodeObject::parse(file)?;
    let code = object.sections().iter().filter(|it| it.executable);
    let results = code.flat_map(|section| Decoder::new(target, section.bytes));
    // Zeros lie between the kernels, and no assembler takes what they decode to.
    let instructions = results.filter_map(|(_, it)| it.ok().filter(|it| it.words() != [0]));
    Ok(instructions.collect())
}

fn bytes_of(instructions: &[Instruction]) -> Vec<u8> {
    instructions.iter().flat_map(Instruction::bytes).collect()
}

fn report(target: Target, what: &str, count: usize, [ours, theirs]: [f64; 2]) {
    println!(
        "{target:8} {what:7} {:7.2} M/s, LLVM {:5.2} M/s: {:5.1}x",
        count as f64 / ours / 1e6,
        count as f64 / theirs / 1e6,
        theirs / ours
    );
}

fn compare_decoding(target: Target, instructions: &[Instruction], decoder: &Path) -> Result<()> {
    let (code, raw) = (&bytes_of(instructions), decoder.with_file_name("bench.bin"));
    fs::write(&raw, code)?;
    let decode = || {
        for instruction in Decoder::new(target, code).filter_map(|(_, it)| it.ok()) {
            instruction
                .operands()
                .for_each(|operand| _ = std::hint::black_box(operand));
        }
        Ok(())
    };
    let mut theirs = || llvm_decoding_seconds(decoder, target, &raw);
    let times = race(20, [&mut || seconds(decode), &mut theirs])?;
    report(target, "decode", instructions.len(), times);
    Ok(())
}

fn compare_text(target: Target, instructions: &[Instruction], scratch: &Path) -> Result<()> {
    let [elf, raw, text] = ["bench.o", "bench.bin", "bench.s"].map(|name| scratch.join(name));
    fs::write(&raw, bytes_of(instructions))?;
    let mut list = oracle::wavetrap()?;
    list.args(["disasm", "--format", "bin", "--target", target.name()]);
    fs::write(&text, oracle::output(list.arg(&raw))?)?;
    let mut assemble = oracle::wavetrap()?;
    assemble.args(["asm", "--emit", "obj", "--target", target.name()]);
    fs::write(&elf, oracle::output(assemble.arg(&text))?)?;

    let disassembling = race_commands(
        8,
        oracle::wavetrap()?.arg("disasm").arg(&elf),
        oracle::llvm("llvm-objdump")?.arg("-d").arg(&elf),
    )?;
    report(target, "disasm", instructions.len(), disassembling);
    let assembling = race_commands(
        8,
        &mut assemble,
        oracle::llvm("llvm-mc")?
            .args(llvm_mc::arguments(target.into()))
            .args(["-filetype=obj", "-o", "/dev/null"])
            .arg(&text),
    )?;
    report(target, "asm", instructions.len(), assembling);
    Ok(())
}
