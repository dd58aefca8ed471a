//! Runs kernels that Triton compiles, and compares their results with numpy's. They are in `xtask/triton`.

use anyhow::{Result, ensure};

use super::{is_full, seed};
use crate::oracle;

pub(super) fn run() -> Result<()> {
    // The sanitizer runs waves one at a time, so it does not take the place of a plain run.
    compare(&[])?;
    compare(&["--sanitize"])
}

fn compare(flags: &[&str]) -> Result<()> {
    let mut suite = oracle::triton("main.py")?;
    suite
        .args(flags)
        .args(["--seed", &seed()?.to_string()])
        .args((!is_full()).then_some("--sample"))
        .env("WAVETRAP", oracle::wavetrap()?.get_program());
    ensure!(
        suite.status()?.success(),
        "some Triton kernels do not match numpy"
    );
    Ok(())
}
