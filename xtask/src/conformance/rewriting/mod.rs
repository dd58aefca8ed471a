//! Rewritten and generated code objects, beside native execution and LLVM's readers.

mod programs;
mod real_code;
mod scramble;

#[allow(dead_code, reason = "it has a `main` of its own")]
#[path = "../../../../runtime/examples/count_blocks.rs"]
mod count_blocks;
#[allow(dead_code, reason = "it has a `main` of its own")]
#[path = "../../../../runtime/examples/generate_a_kernel.rs"]
mod generate_a_kernel;
#[path = "../../../../tests/src/trace.rs"]
mod trace;

use anyhow::{Error, Result, ensure};
use wavetrap::analysis::lint::{Finding, Linter};
use wavetrap::isa::{Generation, Opcode, Target};
use wavetrap::object::CodeObject;

use super::tally::Tally;
use crate::oracle;

pub(super) fn run() -> Result<()> {
    generated_kernels()?;
    programs::run()?;
    real_code::run()
}

/// The principal processors, or with `WAVETRAP_FULL` all.
fn targets() -> Vec<Target> {
    match super::is_full() {
        true => Target::ALL.to_vec(),
        false => super::principal_targets().collect(),
    }
}

fn generated_kernels() -> Result<()> {
    let mut tally = Tally::default();
    let has_global = |it: &Target| Opcode::GlobalLoadDword.mnemonic(*it).is_some();
    for (target, seed) in targets()
        .into_iter()
        .filter(has_global)
        .zip(super::seed()?..)
    {
        let length = (seed.wrapping_mul(37) % 250) as u8 + 1;
        let check = || {
            let file = generate_a_kernel::generate(target, length).map_err(Error::from_boxed)?;
            generate_a_kernel::check(&file, length).map_err(Error::from_boxed)?;
            ensure_clean(&file)?;
            ensure_llvm_reads(&file)
        };
        record(&mut tally, format!("{target}, length {length}"), check());
    }
    tally.finish("generated kernels")
}

fn record(tally: &mut Tally, case: String, outcome: Result<()>) {
    tally.compared += 1;
    if let Err(error) = outcome {
        tally.fault(case, || format!("{error:#}"));
    }
}

fn findings(file: &[u8]) -> Result<Vec<Finding>> {
    let object = CodeObject::parse(file)?;
    let wave_size = object.target().default_wave_size();
    let report = Linter::new().object(&object, object.target_id(), wave_size)?;
    Ok(report.findings)
}

fn ensure_clean(file: &[u8]) -> Result<()> {
    let findings = findings(file)?;
    ensure!(findings.is_empty(), "lint: {:?}", findings[0]);
    Ok(())
}

/// llvm-readelf and llvm-objdump must take an object with no warning, and accept its metadata.
fn ensure_llvm_reads(file: &[u8]) -> Result<()> {
    let object = CodeObject::parse(file)?;
    let path = tempfile::NamedTempFile::new()?;
    std::fs::write(&path, file)?;
    let mut readers = vec![(
        "llvm-readelf",
        &["--all", "--dyn-syms", "--hash-symbols"][..],
    )];
    readers.push(match object.target().generation() >= Generation::Gfx8 {
        true => ("llvm-objdump", &["-d", "-x", "-R", "-T"]),
        // LLVM has no disassembler for the older ones.
        false => ("llvm-objdump", &["-x", "-R", "-T"]),
    });
    for (program, options) in readers {
        let output = oracle::llvm(program)?
            .args(options)
            .arg(path.path())
            .output()?;
        let warnings = String::from_utf8_lossy(&output.stderr);
        let is_quiet = output.status.success() && warnings.is_empty();
        ensure!(is_quiet, "{program}: {warnings}");
        let listing = String::from_utf8_lossy(&output.stdout);
        ensure!(
            !listing.contains("Invalid AMDGPU Metadata"),
            "invalid metadata"
        );
        for kernel in object.kernels()? {
            ensure!(listing.contains(&kernel.name), "{program} lacks a kernel");
        }
    }
    Ok(())
}
