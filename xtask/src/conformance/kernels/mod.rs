//! Runs compiled kernels, and compares their results with native execution.

mod printf;

use crate::linux;
use std::num::NonZero;
use std::path::Path;
use std::process::Command;
use wavetrap::isa::Feature;
use wavetrap::machine::sanitizer::{Finding, Sanitizer};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use wavetrap::isa::{Generation, Isa, Target};
use wavetrap::machine::kernel::{Argument, Dispatch, Grid};
use wavetrap::object::CodeObject;
use wavetrap::trap::{Handler, run_preempted};

use super::tally::Tally;
use crate::rocsparse::Library;
use crate::spmv::{self, SparseProduct};
use crate::{clang, oracle, random_program};

/// As in `c/random.h`.
const BLOCK: u32 = 96;
const GROUPS: u32 = 2;
const TOTALS: u32 = 4;

/// A size of program, and how it is built and preempted.
struct Plan {
    statements: usize,
    levels: &'static [&'static str],
    every: u64,
}

const LONG: Plan = Plan {
    statements: 24,
    levels: &["-O0", "-O2", "-O3"],
    every: 997,
};
const SHORT: Plan = Plan {
    statements: 3,
    levels: &["-O2"],
    every: 1,
};

pub(super) fn run() -> Result<()> {
    let first = super::seed()?;
    let runs = (first..).zip(clang::isas(
        super::principal_targets().filter(super::runs_c),
    ));
    let runs: Vec<_> = runs
        .flat_map(|(seed, isa)| [(seed, isa, &LONG), (seed + 1000, isa, &SHORT)])
        .collect();
    let tally = runs
        .into_par_iter()
        .map(|(seed, isa, plan)| compare(isa, seed, plan))
        .try_reduce(Tally::default, |a, b| Ok(a.merge(b)))?;
    tally.finish("runs of random programs")?;
    printf::run()?;
    sparse_product()
}

fn sparse_product() -> Result<()> {
    const ROWS: usize = 300;
    let (library, product) = (Library::open()?, SparseProduct::new(ROWS));
    for target in [Target::Gfx803, Target::Gfx90a, Target::Gfx1030] {
        let (file, name) = SparseProduct::kernel(&library, target)?;
        let object = CodeObject::parse(file)?;
        let grid = Grid::new([4 * spmv::BLOCK, 1, 1], [spmv::BLOCK, 1, 1])?;
        let launch = || Dispatch::new(&object, &name, grid, &product.arguments);
        let findings = Sanitizer::new(&launch()?).run().findings;
        ensure!(
            findings.is_empty(),
            "on {target}, the sanitizer finds {findings:?}"
        );
        let dispatch = launch()?;
        dispatch.run()?;
        ensure!(
            dispatch.buffer(SparseProduct::RESULT).as_ref() == Some(&product.expected),
            "the product on {target} is wrong"
        );
        println!("{ROWS:8} rows of a sparse product are right on {target}");
    }
    Ok(())
}

fn compare(isa: Isa, seed: u64, plan: &Plan) -> Result<Tally> {
    let file = oracle::scratch()?.join(format!("random{seed}.c"));
    std::fs::write(&file, random_program::source(seed, plan.statements))?;
    let inputs = random_program::inputs(seed);
    let expected = run_natively(&file, &inputs)?;

    let mut tally = Tally::default();
    for level in plan.levels {
        let object = clang::link(&compile(isa, &file, seed, &[level])?)?;
        for finding in sanitize(&object, &inputs)? {
            tally.fault(
                format!("sanitizing {} {} {level}", isa.target(), isa.wave_size()),
                || format!("seed {seed}: {finding:?}"),
            );
        }
        let mut handlers = vec![None];
        if isa.target().has(Feature::Cwsr) {
            handlers.push(Some(Handler::built_in(isa.target())));
        }
        // Debian's stable kernel has no handler for this one, which is the only one that reads the kernel's code.
        if isa.target() == Target::Gfx1250 {
            handlers.push(Some(linux::newest_handler(isa.target())?));
        }
        for handler in &handlers {
            let preemption = handler.as_ref().zip(NonZero::new(plan.every));
            let every = preemption.map(|(_, every)| every);
            let found = emulate(&object, &inputs, preemption).map_err(|error| format!("{error:#}"));
            tally.compared += 1;
            if found.as_ref() != Ok(&expected) {
                let fault = found.map(|found| {
                    found
                        .chunks(8)
                        .zip(expected.chunks(8))
                        .filter(|(a, b)| a != b)
                        .count()
                });
                tally.fault(
                    format!("{} {} {level}", isa.target(), isa.wave_size()),
                    || format!("seed {seed}, preempted every {every:?}: wrong values {fault:?}"),
                );
            }
        }
    }
    Ok(tally)
}

/// What the random program in `file` gives on the host.
pub(super) fn run_natively(file: &Path, inputs: &[u8]) -> Result<Vec<u8>> {
    let native = file.with_extension("");
    oracle::output(
        clang::for_host(&native)?
            .args(["-O0", "-Xclang", "-ffloat16-excess-precision=none", "-lm"])
            .arg(file),
    )?;
    oracle::output_for(&mut Command::new(native), inputs)
}

/// The unlinked object of a random program. `seed` chooses its version.
pub(super) fn compile(isa: Isa, file: &Path, seed: u64, options: &[&str]) -> Result<Vec<u8>> {
    // From version 5 on, LLVM 22 has gfx8's functions read their apertures through a null pointer.
    let version = if isa.target().generation() <= Generation::Gfx8 {
        4
    } else if isa.target().is_generic() {
        6
    } else {
        4 + seed % 3
    };
    let version = format!("-mcode-object-version={version}");
    let mut clang = clang::for_gpu(isa, file)?;
    oracle::output((clang.args(options)).args(["-c", "-fno-strict-aliasing", &version]))
}

pub(super) fn dispatch(object: &[u8], inputs: &[u8]) -> Result<Dispatch> {
    let arguments = [
        Argument::Buffer(vec![0; 8 * (TOTALS + GROUPS * BLOCK) as usize]),
        Argument::Buffer(inputs.into()),
    ];
    let grid = Grid::new([GROUPS * BLOCK, 1, 1], [BLOCK, 1, 1])?;
    Ok(Dispatch::new(
        &CodeObject::parse(object)?,
        "program",
        grid,
        &arguments,
    )?)
}

pub(super) fn sanitize(object: &[u8], inputs: &[u8]) -> Result<Vec<Finding>> {
    let report = Sanitizer::new(&dispatch(object, inputs)?)
        .read_only(1)
        .run();
    report.outcome?;
    Ok(report.findings)
}

pub(super) fn emulate(
    object: &[u8],
    inputs: &[u8],
    preemption: Option<(&Handler, NonZero<u64>)>,
) -> Result<Vec<u8>> {
    let mut dispatch = dispatch(object, inputs)?;
    match preemption {
        None => drop(dispatch.run()?),
        Some((handler, every)) => {
            let change = run_preempted(&mut dispatch, handler, every)?.first_change;
            ensure!(change.is_none(), "{change:?}");
        }
    }
    dispatch.buffer(0).context("the first argument is a buffer")
}
