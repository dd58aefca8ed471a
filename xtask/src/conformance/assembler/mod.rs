//! Whole sources, whose objects must have llvm-mc's sections, symbols and relocations.

mod elf;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use wavetrap::asm::Assembler;
use wavetrap::isa::{Generation, Isa, Target};

use super::kernels::emulate;
use super::tally::Tally;
use crate::{clang, llvm_mc, oracle, random_program};

/// The ways in which the C++ source is compiled. A sample gives each processor one of them.
const BUILDS: &[&str] = &[
    "-O2",
    "-O0 -g",
    "-O2 -g -ffunction-sections -fdata-sections",
    "-O1 -gdwarf-4 -mcode-object-version=4",
    "-O2 -g3 -gembed-source -mcode-object-version=5",
    "-Os -gline-tables-only -funwind-tables",
];

pub(super) fn run() -> Result<()> {
    let seed = super::seed()?;
    let random = oracle::scratch()?.join("assembled.c");
    fs::write(&random, random_program::source(seed, 12))?;
    let isas = clang::isas(super::principal_targets().filter(super::runs_c))
        .into_par_iter()
        .enumerate();
    let compiled = isas.map(|(position, isa)| {
        let mut tally = compare_program(isa, &random)?;
        let chosen = (seed as usize).wrapping_add(position) % BUILDS.len();
        let builds = match super::is_full() {
            true => BUILDS,
            false => &BUILDS[chosen..=chosen],
        };
        for options in builds {
            let name = format!("linkage.cpp with {options}");
            let source = compile(isa, &clang::source("linkage.cpp"), options)?;
            tally = tally.merge(compare(isa, &name, &source)?);
        }
        anyhow::Ok(tally)
    });
    let tally = compiled.try_reduce(Tally::default, |a, b| Ok(a.merge(b)))?;
    tally.merge(compare_test_data()?).finish("parts of objects")
}

fn compile(isa: Isa, file: &Path, options: &str) -> Result<String> {
    let mut clang = clang::for_gpu(isa, file)?;
    clang.args(["-S", "-fno-rtti"]).args(options.split(' '));
    Ok(String::from_utf8(oracle::output(&mut clang)?)?)
}

/// Compares the objects of a random program, and what they compute once ld.lld has linked them.
fn compare_program(isa: Isa, file: &Path) -> Result<Tally> {
    // With later versions, clang's functions before gfx9 read their apertures through a null pointer.
    let options = match isa.target().generation() {
        Generation::Gfx6 | Generation::Gfx7 | Generation::Gfx8 => "-O2 -g -mcode-object-version=4",
        _ => "-O2 -g",
    };
    let name = "the random program";
    let objects = Objects::of(isa, name, &compile(isa, file, options)?)?;
    let run = |object| emulate(&clang::link(object)?, &random_program::inputs(0), None);
    let mut tally = objects.compare()?;
    tally.compared += 1;
    if run(&objects.ours)? != run(&objects.theirs)? {
        tally.fault("the results".into(), || objects.name);
    }
    Ok(tally)
}

/// The sources that the library's tests take to be right.
fn compare_test_data() -> Result<Tally> {
    let read = |name| fs::read_to_string(oracle::workspace().join("tests/data").join(name));
    let gfx900 = Target::Gfx900.into();
    let mut tally = compare(gfx900, "kernel.s", &read("assembler/kernel.s")?)?;
    let directives = read("directives.s")?;
    for &target in Target::PRINCIPAL {
        tally = tally.merge(compare(target.into(), "directives.s", &directives)?);
    }
    for case in read("assembler/expansions.txt")?.split("\n== ").skip(1) {
        let (title, source) = case
            .split_once("--\n")
            .and_then(|(first, _plain)| first.split_once('\n'))
            .ok_or_else(|| anyhow!("this case has no `--`:\n{case}"))?;
        tally = tally.merge(compare(gfx900, title, source)?);
    }
    Ok(tally)
}

fn compare(isa: Isa, name: &str, source: &str) -> Result<Tally> {
    Objects::of(isa, name, source)?.compare()
}

/// What wavetrap and llvm-mc make of one source.
struct Objects {
    name: String,
    ours: Vec<u8>,
    theirs: Vec<u8>,
}

impl Objects {
    fn of(isa: Isa, name: &str, source: &str) -> Result<Self> {
        let name = format!("{name}, for {} in {}", isa.target(), isa.wave_size());
        let mut llvm_mc = oracle::llvm("llvm-mc")?;
        llvm_mc.args(llvm_mc::arguments(isa));
        llvm_mc.args(["-filetype=obj", "-o", "-"]);
        let assembly = Assembler::new(isa).assemble(source).map_err(|errors| {
            let text = &source[errors[0].span().range()];
            anyhow!("{name}: {} at `{text}`", errors[0])
        })?;
        Ok(Self {
            name,
            ours: assembly.to_object()?,
            theirs: oracle::output_for(&mut llvm_mc, source.as_bytes())?,
        })
    }

    fn compare(&self) -> Result<Tally> {
        let (ours, theirs) = (elf::describe(&self.ours)?, elf::describe(&self.theirs)?);
        let mut tally = Tally::default();
        for part in ours.keys().chain(theirs.keys()).collect::<BTreeSet<_>>() {
            tally.compared += 1;
            if ours.get(part) != theirs.get(part) {
                tally.fault(part.clone(), || self.name.clone());
            }
        }
        Ok(tally)
    }
}
