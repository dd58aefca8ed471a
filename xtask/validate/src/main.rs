//! What `cargo xtask` starts. It validates the spec, and only then builds and runs the task.

use std::env;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use wavetrap_spec::Files;
use xtask_validate::{BEHAVIOUR_FOLDER, Behaviours, SPEC_FOLDER, report, validate};

fn main() -> Result<ExitCode> {
    // Cargo names the folder at run time too, which stays right when a checkout is moved.
    let own = env::var_os("CARGO_MANIFEST_DIR").context("start this with `cargo xtask`")?;
    let workspace = Path::new(&own).join("../..");

    let behaviours = Behaviours::read(&workspace.join(BEHAVIOUR_FOLDER))?;
    let files = Files::on_disk(&workspace.join(SPEC_FOLDER));
    if let Err(problems) = files.and_then(|files| validate(&files, &behaviours)) {
        eprint!("{}", report(&problems));
        return Ok(ExitCode::FAILURE);
    }

    let arguments = Vec::from_iter(env::args_os().skip(1));
    if arguments == ["validate"] {
        return Ok(ExitCode::SUCCESS);
    }
    let status = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["run", "--quiet", "--release", "--package", "xtask", "--"])
        .args(arguments)
        .status()
        .context("cannot run cargo")?;
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}
