//! The instructions of LLVM's own assembler and disassembler tests.
//!
//! Each is tried in every mode that its file's RUN lines name. What llvm-mc makes of it is the
//! right result, so the files' CHECK lines are not read.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use wavetrap::isa::{Isa, Target};

use super::encodings::assembling::{self, Score};
use super::encodings::decoding;
use super::tally::Tally;
use crate::llvm_mc::{self, Mode};
use crate::oracle;

/// At most one line in this many may differ, even for a reason that docs/llvm.md gives.
const OTHER_BYTES: usize = 10_000;
const REFUSED: usize = 2_000;
const ACCEPTED: usize = 300;

/// How many inputs one thread takes at a time.
const SHARE: usize = 8_000;

pub(super) fn run() -> Result<()> {
    let tests = oracle::llvm_tests()?;
    assemble(&tests.join("AMDGPU"))?;
    disassemble(&tests.join("Disassembler/AMDGPU"))
}

fn assemble(folder: &Path) -> Result<()> {
    let shares = gather(folder, "s", |mode| mode, instructions)?;
    let results = shares.par_iter().map(|(mode, lines)| {
        let mut tally = Tally::default();
        let score = assembling::compare(*mode, lines, &mut tally)?;
        anyhow::Ok((tally, score))
    });
    let (tally, score) = results.try_reduce(Default::default, |one, other| {
        Ok((one.0.merge(other.0), one.1 + other.1))
    })?;
    let Score {
        valid,
        other_bytes,
        refused,
        invalid,
        accepted,
    } = score;
    println!("{valid:8} valid lines: {other_bytes} give other bytes, and {refused} are refused");
    println!("{invalid:8} invalid lines: {accepted} are accepted");
    tally.finish("lines of LLVM's tests")?;
    ensure!(
        other_bytes * OTHER_BYTES <= valid
            && refused * REFUSED <= valid
            && accepted * ACCEPTED <= invalid,
        "too many lines differ from LLVM"
    );
    Ok(())
}

fn disassemble(folder: &Path) -> Result<()> {
    // Listings follow LLVM's default mode, and the comparison asks the other one where it must.
    let shares = gather(folder, "txt", |mode| mode.isa.into(), codes)?;
    let known = |(mode, _): &&(Mode, _)| llvm_mc::disassembles(mode.isa.target());
    let tallies = shares.par_iter().filter(known).map(|(mode, codes)| {
        let mut tally = Tally::default();
        decoding::compare(*mode, codes, &mut tally)?;
        anyhow::Ok(tally)
    });
    let tally = tallies.try_reduce(Tally::default, |one, other| Ok(one.merge(other)))?;
    tally.finish("encodings of LLVM's tests")
}

/// The distinct inputs of a folder's tests, each with the mode to try it in, cut into shares.
fn gather<T: Clone + Ord>(
    folder: &Path,
    extension: &str,
    mode_for: fn(Mode) -> Mode,
    inputs_of: fn(&str) -> Vec<T>,
) -> Result<Vec<(Mode, Vec<T>)>> {
    let mut by_mode = HashMap::<_, BTreeSet<T>>::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_none_or(|it| it != extension) {
            continue;
        }
        let test = String::from_utf8_lossy(&fs::read(path)?).into_owned();
        let inputs = inputs_of(&test);
        for mode in modes(&test).map(mode_for) {
            by_mode.entry(mode).or_default().extend(inputs.clone());
        }
    }
    let mut shares = Vec::new();
    for (mode, inputs) in by_mode {
        let inputs = Vec::from_iter(inputs);
        shares.extend(inputs.chunks(SHARE).map(|share| (mode, share.to_vec())));
    }
    Ok(shares)
}

/// The modes in which a test runs llvm-mc, for the processors that wavetrap knows.
fn modes(test: &str) -> impl Iterator<Item = Mode> {
    let runs = test.lines().filter(|line| line.contains("RUN:"));
    let commands = runs.flat_map(|line| line.split('|'));
    commands.filter_map(|command| {
        let options = command.split_once("llvm-mc")?.1.to_ascii_lowercase();
        let processor = options.split_once("-mcpu")?.1.get(1..)?.split(' ').next()?;
        let target: Target = processor.parse().ok()?;
        let mut mode = Mode::from(match options.contains("+wavefrontsize64") {
            true => Isa::wave64(target),
            false => Isa::new(target),
        });
        mode.true16 |= options.contains("+real-true16");
        mode.true16 &= !options.contains("-real-true16");
        mode.xnack = options.contains("+xnack");
        Some(mode)
    })
}

/// The lines that start like an instruction and stand alone: they use no symbol or macro argument.
fn instructions(test: &str) -> Vec<String> {
    let statements = test.lines().map(|line| {
        let code = line.split("//").next().unwrap_or_default();
        code.split(';').next().unwrap_or_default().trim()
    });
    let symbols = BTreeSet::from_iter(statements.clone().filter_map(defined_symbol));
    let stands_alone = |line: &&str| {
        let mut words = line.split(|it| !is_in_name(it));
        let first = words.clone().next().unwrap_or_default();
        let is_mnemonic = first.contains('_') || first.starts_with("exp");
        is_mnemonic
            && first.starts_with(char::is_alphabetic)
            && !line.contains('\\')
            && !words.any(|word| symbols.contains(word))
    };
    statements.filter(stands_alone).map(str::to_owned).collect()
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.".contains(character)
}

/// The label, symbol or macro that a statement defines.
fn defined_symbol(statement: &str) -> Option<&str> {
    let mut directives = [".set ", ".macro "].into_iter();
    let operands = directives.find_map(|it| statement.strip_prefix(it));
    let text = operands.unwrap_or(statement).trim_start();
    let (name, rest) = text.split_at(text.find(|it| !is_in_name(it)).unwrap_or(text.len()));
    let defines = operands.is_some() || rest.trim_start().starts_with([':', '=']);
    (defines && !name.is_empty()).then_some(name)
}

/// The bytes of each line that has some.
fn codes(test: &str) -> Vec<Vec<u8>> {
    let code = |line: &str| {
        let words = line.split('#').next()?.split([',', ' ', '\t', '[', ']']);
        let bytes = words
            .filter(|word| !word.is_empty())
            .map(|word| u8::from_str_radix(word.strip_prefix("0x")?, 16).ok());
        bytes
            .collect::<Option<Vec<_>>>()
            .filter(|it| !it.is_empty())
    };
    test.lines().filter_map(code).collect()
}
