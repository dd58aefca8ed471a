//! Runs `printf` as clang compiles it for OpenCL and for HIP.

use anyhow::{Result, ensure};
use wavetrap::machine::kernel::{Dispatch, Grid};
use wavetrap::object::CodeObject;

use crate::{clang, oracle};

const EXPECTED: &str =
    "0:  1.50 a longer text A 10000000000\n-1:  1.50 a longer text B 10000000000\n";

const OPENCL: &str = "-x cl --target=amdgcn-amd-amdhsa -mcpu=gfx942";
const HIP: &str = "-x hip --offload-arch=gfx1100 --offload-device-only --no-gpu-bundle-output -nogpuinc -mprintf-kind=buffered";

pub(super) fn run() -> Result<()> {
    for language in [OPENCL, HIP] {
        let folder = tempfile::tempdir()?;
        let (mut clang, path) = (oracle::llvm("clang")?, folder.path().join("printf.hsaco"));
        clang
            .args(language.split(' '))
            .args(["-nogpulib", "-O2", "-w", "-o"]);
        oracle::output(clang.arg(&path).arg(clang::source("printf.c")))?;
        let file = std::fs::read(path)?;
        let grid = Grid::new([2, 1, 1], [2, 1, 1])?;
        let dispatch = Dispatch::new(&CodeObject::parse(&file)?, "greet", grid, &[1.5f32.into()])?;
        dispatch.run()?;
        let printed = dispatch.printed().text;
        ensure!(
            printed == EXPECTED,
            "with {language}, the kernel prints {printed:?}"
        );
    }
    println!("{:8} kinds of printf are right", 2);
    Ok(())
}
