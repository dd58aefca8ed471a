//! The packages as a registry would get them: whole, able to build, and true to the changelog.

mod api;
mod changelog;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::oracle;

/// What every package must have, as it is in the root of the workspace.
const SHARED_FILES: [&str; 3] = ["README.md", "LICENSE-MIT", "LICENSE-APACHE"];

struct Package {
    name: String,
    /// The name of its archive, and of the folder in that.
    stem: String,
    dependencies: Vec<String>,
}

pub(super) fn run() -> Result<()> {
    let semver_checks = oracle::semver_checks()?;
    let packages = published(oracle::workspace())?;
    let outside = tempfile::tempdir()?;
    unpack(&packages, outside.path())?;

    let everything = [
        "--workspace",
        "--all-features",
        "--lib",
        "--bins",
        "--examples",
    ];
    oracle::output(cargo(outside.path(), "check")?.args(everything))?;
    println!(
        "{:8} packages compile outside the workspace",
        packages.len()
    );

    api::compare(&semver_checks, outside.path())
}

/// The folder that all builds of this suite share, so that other crates are built once.
fn build_folder() -> Result<PathBuf> {
    Ok(oracle::scratch()?.join("packages"))
}

fn cargo(workspace: &Path, subcommand: &str) -> Result<Command> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(workspace).args([subcommand, "--quiet"]);
    cargo.env("CARGO_TARGET_DIR", build_folder()?);
    // Rustdoc's JSON needs this. Each command has it, since a change would rebuild everything.
    cargo.env("RUSTC_BOOTSTRAP", "1");
    Ok(cargo)
}

/// The members of a workspace that may be published.
fn published(workspace: &Path) -> Result<Vec<Package>> {
    let options = ["--no-deps", "--format-version", "1"];
    let metadata = oracle::output(cargo(workspace, "metadata")?.args(options))?;
    let metadata: Value = serde_json::from_slice(&metadata)?;
    let members = metadata["packages"].as_array().into_iter().flatten();
    let package = |member: &Value| {
        let (name, version) = (member["name"].as_str()?, member["version"].as_str()?);
        let dependencies = member["dependencies"].as_array()?.iter();
        let dependencies = dependencies.map(|it| it["name"].as_str().map(String::from));
        Some(Package {
            name: name.into(),
            stem: format!("{name}-{version}"),
            dependencies: dependencies.collect::<Option<_>>()?,
        })
    };
    let packages = members.filter(|it| it["publish"].is_null()).map(package);
    let packages: Option<_> = packages.collect();
    packages.context("`cargo metadata` has an unknown format")
}

/// Makes `folder` a workspace of nothing but what `cargo package` writes.
fn unpack(packages: &[Package], folder: &Path) -> Result<()> {
    let root = oracle::workspace();
    let mut pack = cargo(root, "package")?;
    pack.args(["--no-verify", "--allow-dirty"]);
    oracle::output(pack.args(packages.iter().flat_map(|it| ["--package", &it.name])))?;

    let mut patches = String::new();
    for Package { name, stem, .. } in packages {
        let archive = build_folder()?.join(format!("package/{stem}.crate"));
        // With their fixed dates, the files would pass for those of an earlier run.
        let mut tar = Command::new("tar");
        oracle::output(
            tar.current_dir(folder)
                .args(["--touch", "-xf"])
                .arg(archive),
        )?;
        for file in SHARED_FILES {
            let packed = fs::read(folder.join(stem).join(file)).ok();
            ensure!(
                packed == Some(fs::read(root.join(file))?),
                "{name} lacks {file}; inherit `readme`, and link to both licences from its folder"
            );
        }
        patches += &format!("{name} = {{ path = \"{stem}\" }}\n");
    }
    let members = Vec::from_iter(packages.iter().map(|it| &it.stem));
    let workspace = format!("[workspace]\nresolver = \"3\"\nmembers = {members:?}\n");
    fs::write(
        folder.join("Cargo.toml"),
        workspace + "[patch.crates-io]\n" + &patches,
    )?;
    fs::copy(root.join("Cargo.lock"), folder.join("Cargo.lock"))?;
    Ok(())
}
