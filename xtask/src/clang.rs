//! Compiles C for a GPU and for the host.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use wavetrap::isa::{Feature, Isa, Target, WaveSize};

use crate::oracle;

/// One of the C sources that the tasks build.
pub(crate) fn source(name: &str) -> PathBuf {
    oracle::workspace().join("xtask/c").join(name)
}

/// Each of `targets` at each of its wave sizes.
pub(crate) fn isas(targets: impl IntoIterator<Item = Target>) -> Vec<Isa> {
    let sizes = |target: Target| {
        let has_both = target.has(Feature::Wave32) && target.has(Feature::Wave64);
        [
            Some(Isa::new(target)),
            has_both.then(|| Isa::wave64(target)),
        ]
    };
    targets.into_iter().flat_map(sizes).flatten().collect()
}

/// The command that compiles `file` for `isa`, and writes to standard output.
pub(crate) fn for_gpu(isa: Isa, file: &Path) -> Result<Command> {
    let mut clang = oracle::llvm("clang")?;
    clang.args([
        "--target=amdgcn-amd-amdhsa",
        "-nogpulib",
        "-ffp-contract=off",
        // Before gfx9, clang would flush subnormal numbers, which the host keeps.
        "-fdenormal-fp-math=ieee",
        "-fvisibility=hidden",
        "-w",
        "-o",
        "-",
    ]);
    clang
        .arg(format!("-mcpu={}", isa.target()))
        .arg("-I")
        .arg(source(""))
        .arg(file);
    clang.args((isa.wave_size() == WaveSize::Wave64).then_some("-mwavefrontsize64"));
    Ok(clang)
}

/// Links one object into a code object.
pub(crate) fn link(object: &[u8]) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    let (input, output) = (folder.path().join("in.o"), folder.path().join("out.so"));
    std::fs::write(&input, object)?;
    oracle::output(
        oracle::llvm("ld.lld")?
            .arg("-shared")
            .arg(input)
            .arg("-o")
            .arg(&output),
    )?;
    Ok(std::fs::read(output)?)
}

/// The command that builds `program` for the host.
pub(crate) fn for_host(program: &Path) -> Result<Command> {
    let mut clang = oracle::llvm("clang")?;
    clang
        .args(["-march=native", "-ffp-contract=off", "-w", "-I"])
        .arg(source(""))
        .arg("-o")
        .arg(program);
    Ok(clang)
}
