//! Recorded pairs of bytes and text, in both directions.

use std::fs;

use anyhow::{Context, Result, ensure};
use wavetrap::asm::{assemble_line, print};
use wavetrap::isa::{Target, decode};

use super::tally::{Tally, hex};
use crate::oracle;

pub(super) fn run() -> Result<()> {
    let mut tally = Tally::default();
    for &target in Target::PRINCIPAL {
        for line in fs::read_to_string(oracle::shared(&format!("vectors/{target}.tsv"))?)?.lines() {
            let (digits, text) = line.split_once('\t').context("a line has no tab")?;
            compare(target, &bytes(&digits.replace(' ', ""))?, text, &mut tally);
        }
    }
    tally.finish("vectors")?;
    trap_registers()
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

/// LLVM's own test of gfx8's trap registers, through the command line and FileCheck.
fn trap_registers() -> Result<()> {
    let test = oracle::shared("seeds/trap_vi.txt")?;
    let mut disasm = oracle::wavetrap()?;
    disasm.args(["disasm", "--target", "tonga", "--show-encoding"]);
    let listing = String::from_utf8(oracle::output(disasm.arg(&test))?)?;
    let saved = oracle::scratch()?.join("trap_vi.s");
    fs::write(&saved, &listing)?;
    let mut check = oracle::llvm("FileCheck")?;
    oracle::output(
        check
            .arg("-check-prefix=VI")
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
        compare(Target::Gfx802, &bytes(&digits)?, text.trim(), &mut tally);
    }
    let cases = fs::read_to_string(test)?.matches("# VI:").count();
    ensure!(tally.compared == cases, "the test has {cases} cases");
    tally.finish("trap register cases")
}
