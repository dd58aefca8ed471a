//! LLVM's pairs of bytes and text for the trap registers, through the command line and FileCheck.

use std::fs;

use anyhow::{Context, Result, ensure};
use wavetrap::asm::{assemble_line, print};
use wavetrap::isa::{Target, decode};

use super::tally::{Tally, hex};
use crate::oracle;

pub(super) fn run() -> Result<()> {
    trap_registers(Target::Gfx802, "gfx8-trap.txt", "VI")?;
    trap_registers(Target::Gfx900, "gfx9-trap.txt", "GFX9")
}

fn bytes(digits: &str) -> Result<Vec<u8>> {
    let pairs = digits.as_bytes().chunks(2);
    pairs
        .map(|pair| Ok(u8::from_str_radix(str::from_utf8(pair)?, 16)?))
        .collect()
}

fn compare(target: Target, code: &[u8], text: &str, tally: &mut Tally) {
    let name = text.split(' ').next().unwrap_or_default();
    let printed = decode(target, code).map(|it| (print::text(&it), it.size()));
    if printed != Ok((text.to_owned(), code.len())) {
        let example = || format!("{target} {} `{text}` gives {printed:?}", hex(code));
        tally.fault(format!("decoding {name}"), example);
    }
    let assembled = assemble_line(target, text).map(|it| hex(&it.bytes().collect::<Vec<_>>()));
    if assembled != Ok(hex(code)) {
        let found = assembled.unwrap_or_else(|error| error.to_string());
        let example = || format!("{target} {} `{text}` gives {found}", hex(code));
        tally.fault(format!("assembling {name}"), example);
    }
    tally.compared += 1;
}

fn trap_registers(target: Target, file: &str, prefix: &str) -> Result<()> {
    let test = oracle::llvm_tests()?.join("Disassembler/AMDGPU").join(file);
    let mut disasm = oracle::wavetrap()?;
    disasm.args(["disasm", "--target", target.name(), "--show-encoding"]);
    let listing = String::from_utf8(oracle::output(disasm.arg(&test))?)?;
    let saved = oracle::scratch()?.join(file);
    fs::write(&saved, &listing)?;
    let mut check = oracle::llvm("FileCheck")?;
    oracle::output(
        check
            .args(["-check-prefix", prefix])
            .arg("--input-file")
            .arg(saved)
            .arg(&test),
    )?;

    let mut tally = Tally::default();
    for line in listing.lines() {
        let (text, list) = line
            .split_once("; encoding: [")
            .context("a line has no bytes")?;
        let digits = list.replace("0x", "").replace([',', ']'], "");
        compare(target, &bytes(&digits)?, text.trim(), &mut tally);
    }
    let cases = fs::read_to_string(test)?
        .matches(&format!("# {prefix}:"))
        .count();
    ensure!(tally.compared == cases, "the test has {cases} cases");
    tally.finish("trap register cases")
}
