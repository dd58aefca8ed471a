//! Finds the outside programs and data that wavetrap is compared with.
//!
//! A missing oracle is an error that names its Debian package, never a skip.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

/// The commit of the last release.
const RELEASE: &str = "d91ca8238c4c2ad8301b2a4084ac4e3138253bce";

/// The root of the workspace.
pub(crate) fn workspace() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}

/// Where tasks keep what they unpack or build.
pub(crate) fn scratch() -> Result<PathBuf> {
    let folder = workspace().join("target/oracles");
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// A file that a Debian package installs.
pub(crate) fn installed(path: impl Into<PathBuf>, package: &str) -> Result<PathBuf> {
    let path = path.into();
    ensure!(
        path.exists(),
        "{} is missing; install {package}",
        path.display()
    );
    Ok(path)
}

/// A program of LLVM 22, such as `llvm-mc`, `FileCheck`, `clang` or `ld.lld`.
pub(crate) fn llvm(program: &str) -> Result<Command> {
    let path = Path::new("/usr/lib/llvm-22/bin").join(program);
    let packages = "llvm-22, llvm-22-tools, clang-22, clang-tools-22 and lld-22";
    installed(path, packages).map(Command::new)
}

/// The rocSPARSE library, whose offload bundles hold real compiled kernels.
pub(crate) fn rocsparse() -> Result<PathBuf> {
    let folder = format!("/usr/lib/{}-linux-gnu", env::consts::ARCH);
    installed(
        Path::new(&folder).join("librocsparse.so.0"),
        "librocsparse0",
    )
}

/// The `drivers/gpu/drm/amd` folder of Linux 6.12, with amdkfd and the register headers unpacked.
pub(crate) fn linux_amd() -> Result<PathBuf> {
    let tree = scratch()?.join("linux-6.12");
    if !tree.exists() {
        let archive = installed("/usr/src/linux-source-6.12.tar.xz", "linux-source-6.12")?;
        let partial = tempfile::tempdir_in(scratch()?)?;
        let mut tar = Command::new("tar");
        tar.current_dir(&partial).arg("-xf").arg(archive);
        tar.args(["--strip-components=1", "--wildcards", "*/amd/amdkfd/*"]);
        tar.args(["*/asic_reg/gc/*_sh_mask.h", "*/asic_reg/gca/*_sh_mask.h"]);
        output(&mut tar)?;
        fs::rename(partial.keep(), &tree)?;
    }
    Ok(tree.join("drivers/gpu/drm/amd"))
}

/// A folder that `.ci/unpack-oracles` makes.
fn unpacked(path: &str) -> Result<PathBuf> {
    let path = scratch()?.join(path);
    ensure!(
        path.exists(),
        "{} is missing; run .ci/unpack-oracles",
        path.display()
    );
    Ok(path)
}

/// The folder `llvm/test/MC` of LLVM 22's source, with its tests for AMD GPUs.
pub(crate) fn llvm_tests() -> Result<PathBuf> {
    unpacked("llvm/llvm/test/MC")
}

/// The trap handlers of the newest Linux that Debian has, as a tree with a file `version`.
pub(crate) fn newest_linux() -> Result<PathBuf> {
    unpacked("linux-newest")
}

/// A script of `xtask/triton`, run by the Python that has the packages of its `requirements.txt`.
pub(crate) fn triton(script: &str) -> Result<Command> {
    let python = scratch()?.join("python/bin/python");
    let mut probe = Command::new(&python);
    probe.args(["-B", "-c", "import ml_dtypes, numpy, triton"]);
    ensure!(
        probe.output().is_ok_and(|it| it.status.success()),
        "Triton is missing; install python3-venv, and then run these from the workspace's root:\n  \
         python3 -m venv target/oracles/python\n  \
         target/oracles/python/bin/pip install --requirement xtask/triton/requirements.txt"
    );
    let mut command = Command::new(python);
    command
        .arg("-B")
        .arg(workspace().join("xtask/triton").join(script))
        .env("TRITON_CACHE_DIR", scratch()?.join("triton-cache"));
    Ok(command)
}

/// The sources of the last release, from this repository's history.
pub(crate) fn release() -> Result<PathBuf> {
    let tree = scratch()?.join(RELEASE);
    if !tree.exists() {
        let mut git = Command::new("git");
        git.current_dir(workspace()).args(["archive", RELEASE]);
        let archive = output(&mut git).context("this needs a clone with its history")?;
        let partial = tempfile::tempdir_in(scratch()?)?;
        output_for(
            Command::new("tar").current_dir(&partial).arg("-x"),
            &archive,
        )?;
        fs::rename(partial.keep(), &tree)?;
    }
    Ok(tree)
}

/// The program cargo-semver-checks.
pub(crate) fn semver_checks() -> Result<PathBuf> {
    let path = scratch()?.join("semver/bin/cargo-semver-checks");
    ensure!(
        path.exists(),
        "{} is missing; run .ci/build-semver-checks",
        path.display()
    );
    Ok(path)
}

/// The binary that `WAVETRAP` names, or else this workspace's, built for release.
pub(crate) fn wavetrap() -> Result<Command> {
    static BUILT: OnceLock<()> = OnceLock::new();
    if let Some(binary) = env::var_os("WAVETRAP") {
        return Ok(Command::new(binary));
    }
    if BUILT.get().is_none() {
        // With this package named too, the two share their dependencies' builds.
        let build = [
            "build",
            "--quiet",
            "--release",
            "--package",
            "wavetrap-cli",
            "--package",
            "xtask",
        ];
        output(
            Command::new(env!("CARGO"))
                .current_dir(workspace())
                .args(build),
        )?;
        BUILT.get_or_init(|| ());
    }
    // The build may have replaced this program, and `current_exe` would then name a deleted file.
    let own = env::args_os().next().context("this program has no path")?;
    let binary = std::path::absolute(own)?.with_file_name("wavetrap");
    Ok(Command::new(binary))
}

/// Runs a program that must succeed, and returns its standard output.
pub(crate) fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command
        .output()
        .with_context(|| format!("cannot run {command:?}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed:\n{errors}");
    Ok(output.stdout)
}

/// Runs a program as [`output`] does, with `input` on its standard input.
pub(crate) fn output_for(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, input)?;
    output(command.stdin(file.reopen()?))
}
