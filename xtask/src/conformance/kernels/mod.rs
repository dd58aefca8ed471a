//! Runs compiled kernels, and compares their results with native execution.

mod spmv;

use std::num::NonZero;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use wavetrap::isa::Isa;
use wavetrap::machine::kernel::{Argument, Dispatch, Grid};
use wavetrap::object::CodeObject;
use wavetrap::trap::{Handler, run_preempted};

use super::tally::Tally;
use crate::{clang, oracle, random_program};

/// As in `c/random.h`.
const BLOCK: u32 = 96;
const GROUPS: u32 = 2;

const LEVELS: [&str; 3] = ["-O0", "-O2", "-O3"];

pub(super) fn run() -> Result<()> {
    let first = super::seed()?;
    let runs: Vec<_> = (first..).zip(clang::every_isa()).collect();
    let tally = runs
        .into_par_iter()
        .map(|(seed, isa)| compare(isa, seed))
        .try_reduce(Tally::default, |a, b| Ok(a.merge(b)))?;
    tally.finish("runs of random programs")?;
    spmv::run()
}

fn compare(isa: Isa, seed: u64) -> Result<Tally> {
    let (file, native) = (
        oracle::scratch()?.join(format!("random{seed}.c")),
        oracle::scratch()?.join(format!("random{seed}")),
    );
    std::fs::write(&file, random_program::source(seed))?;
    oracle::output(
        clang::for_host(&native)?
            .args(["-O0", "-Xclang", "-ffloat16-excess-precision=none", "-lm"])
            .arg(&file),
    )?;
    let inputs = random_program::inputs(seed);
    let expected = oracle::output_for(&mut Command::new(native), &inputs)?;

    let mut tally = Tally::default();
    for level in LEVELS {
        let version = format!("-mcode-object-version={}", 4 + seed % 3);
        let object = clang::link(&oracle::output(clang::for_gpu(isa, &file)?.args([
            level,
            "-c",
            "-fno-strict-aliasing",
            &version,
        ]))?)?;
        // Unoptimised code is too long to stop at every instruction.
        for every in [None, NonZero::new(if level == "-O2" { 1 } else { 997 })] {
            let found = emulate(&object, &inputs, expected.len(), every)
                .map_err(|error| format!("{error:#}"));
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

fn emulate(
    object: &[u8],
    inputs: &[u8],
    size: usize,
    every: Option<NonZero<u64>>,
) -> Result<Vec<u8>> {
    let arguments = [
        Argument::Buffer(vec![0; size]),
        Argument::Buffer(inputs.into()),
    ];
    let grid = Grid::new([GROUPS * BLOCK, 1, 1], [BLOCK, 1, 1])?;
    let mut dispatch = Dispatch::new(&CodeObject::parse(object)?, "program", grid, &arguments)?;
    match every {
        None => drop(dispatch.run()?),
        Some(every) => {
            let handler = Handler::built_in(dispatch.isa().target());
            let change = run_preempted(&mut dispatch, &handler, every)?.first_change;
            ensure!(change.is_none(), "{change:?}");
        }
    }
    dispatch.buffer(0).context("the first argument is a buffer")
}
