//! Runs kernels that Triton compiles, and compares their results with numpy's. They are in `xtask/triton`.

use std::process::Command;

use anyhow::{Result, ensure};

use super::{is_full, seed};
use crate::oracle;

/// The Python that has the packages of `xtask/triton/requirements.txt`.
fn python() -> Result<Command> {
    let python = oracle::scratch()?.join("python/bin/python");
    let mut probe = Command::new(&python);
    probe.args(["-B", "-c", "import ml_dtypes, numpy, triton"]);
    ensure!(
        probe.output().is_ok_and(|it| it.status.success()),
        "Triton is missing; install python3-venv, and then run these from the workspace's root:\n  \
         python3 -m venv target/oracles/python\n  \
         target/oracles/python/bin/pip install --requirement xtask/triton/requirements.txt"
    );
    Ok(Command::new(python))
}

pub(super) fn run() -> Result<()> {
    // The sanitizer runs waves one at a time, so it does not take the place of a plain run.
    compare(&[])?;
    compare(&["--sanitize"])
}

fn compare(flags: &[&str]) -> Result<()> {
    let mut suite = python()?;
    suite
        .arg("-B")
        .arg(oracle::workspace().join("xtask/triton/main.py"))
        .args(flags)
        .args(["--seed", &seed()?.to_string()])
        .args((!is_full()).then_some("--sample"))
        .env("WAVETRAP", oracle::wavetrap()?.get_program())
        .env("TRITON_CACHE_DIR", oracle::scratch()?.join("triton-cache"));
    ensure!(
        suite.status()?.success(),
        "some Triton kernels do not match numpy"
    );
    Ok(())
}
