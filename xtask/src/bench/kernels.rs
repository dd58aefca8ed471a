//! Four kernels in the interpreter, beside native twins that compute the same.

use std::num::NonZero;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use wavetrap::isa::Target;
use wavetrap::machine::kernel::{Argument, Dispatch, Grid};
use wavetrap::object::CodeObject;

use super::{race, seconds};
use crate::{clang, oracle};

pub(super) const BLOCK: u32 = 64;

/// The source, the kernel in it, its `n`, and how many workgroups run.
pub(super) const TWINNED: [(&str, &str, u32, u32); 4] = [
    ("hash", "hash", 1000, 512),
    ("fma", "fmaloop", 1000, 1024),
    ("matmul", "matmul", 256, 1024),
    ("saxpy", "saxpy", 0, 32768),
];

/// The code object of one of the OpenCL sources.
pub(super) fn compile(name: &str) -> Result<Vec<u8>> {
    let source = clang::source(&format!("{name}.cl"));
    let mut clang = clang::for_gpu(Target::Gfx1100.into(), &source)?;
    clang::link(&oracle::output(clang.args(["-O3", "-c"]))?)
}

/// The arguments that each of those takes: a buffer for its results, two of inputs, and `n`.
pub(super) fn arguments(n: u32, groups: u32) -> [Argument; 4] {
    let inputs = inputs(groups);
    let (a, b) = inputs.split_at(inputs.len() / 2);
    [
        Argument::Buffer(vec![0; a.len()]),
        Argument::Buffer(a.into()),
        Argument::Buffer(b.into()),
        n.into(),
    ]
}

fn inputs(groups: u32) -> Vec<u8> {
    let numbers = (0..2 * groups * BLOCK).map(|index| 0.1 + (index % 89) as f32 / 128.0);
    numbers.flat_map(f32::to_le_bytes).collect()
}

pub(super) fn run() -> Result<()> {
    let timer = oracle::scratch()?.join("timer");
    oracle::output(
        clang::for_host(&timer)?
            .arg("-O3")
            .args(["native.c", "timer.c"].map(clang::source)),
    )?;
    println!("kernel   M wave-instructions/s  x native  x vectorised  2 threads");
    for (name, kernel, n, groups) in TWINNED {
        let (object, inputs, arguments) = (compile(name)?, inputs(groups), arguments(n, groups));
        let grid = Grid::new([groups * BLOCK, 1, 1], [BLOCK, 1, 1])?;
        let on_threads = |threads| -> Result<Dispatch> {
            let object = CodeObject::parse(&object)?;
            let mut dispatch = Dispatch::new(&object, kernel, grid, &arguments)?;
            dispatch.set_threads(NonZero::new(threads).context("there is a thread")?)?;
            Ok(dispatch)
        };
        let (dispatch, threaded) = (on_threads(1)?, on_threads(2)?);
        let instructions = dispatch.run()?.instructions;

        let native = |prefix: &str| -> Result<f64> {
            let output = oracle::output_for(
                Command::new(&timer).args([
                    format!("{prefix}_{name}"),
                    n.to_string(),
                    groups.to_string(),
                ]),
                &inputs,
            )?;
            let (seconds, result) = output
                .split_first_chunk()
                .context("the twin printed nothing")?;
            ensure!(
                Some(result) == dispatch.buffer(0).as_deref(),
                "{name} gives another result than its twin"
            );
            Ok(f64::from_ne_bytes(*seconds))
        };
        let [one, two, plain, vectorised] = race(
            15,
            [
                &mut || seconds(|| Ok(dispatch.run()?)),
                &mut || seconds(|| Ok(threaded.run()?)),
                &mut || native("n"),
                &mut || native("v"),
            ],
        )?;
        println!(
            "{name:8} {:21.1} {:9.1} {:13.1} {:9.2}x",
            instructions as f64 / one / 1e6,
            one / plain,
            one / vectorised,
            one / two
        );
    }
    Ok(())
}
