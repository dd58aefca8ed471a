//! The public API beside the released one, by cargo-semver-checks.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::changelog::Changelog;
use super::{build_folder, cargo, published};
use crate::conformance::tally::Tally;
use crate::oracle;

/// The crate that users depend on.
const LIBRARY: &str = "wavetrap";

pub(super) fn compare(semver_checks: &Path, workspace: &Path) -> Result<()> {
    let release = oracle::release()?;
    // The program does not look through a re-export, so each crate is compared by itself.
    let library = published(&release)?
        .into_iter()
        .find(|it| it.name == LIBRARY);
    let mut crates = library.context("the release has no library")?.dependencies;
    crates.push(LIBRARY.into());

    let chosen = Vec::from_iter(crates.iter().flat_map(|name| ["--package", name]));
    let before = document(&release, &chosen, &crates, "released")?;
    // With the same members as were just compiled, the features are the same, and so are the builds.
    let after = document(workspace, &["--workspace"], &crates, "current")?;
    let changelog = fs::read_to_string(oracle::workspace().join("CHANGELOG.md"))?;
    let changelog = Changelog::unreleased(&changelog);
    let mut tally = Tally::default();
    for (before, after) in before.iter().zip(&after) {
        tally.compared += 1;
        for (lint, line) in breaks(semver_checks, before, after)? {
            match changelog.lists(&line) {
                true => println!("         listed: {line}"),
                false => tally.fault(line, || format!("CHANGELOG.md does not list this `{lint}`")),
            }
        }
    }
    tally.finish("crates")
}

/// Rustdoc's JSON for each of `crates`, moved to where the next run does not replace it.
fn document(
    workspace: &Path,
    members: &[&str],
    crates: &[String],
    prefix: &str,
) -> Result<Vec<PathBuf>> {
    let flags = "-Z unstable-options --output-format json --cap-lints allow \
                 --document-private-items --document-hidden-items --cfg compare_api";
    let mut doc = cargo(workspace, "doc")?;
    doc.env("RUSTDOCFLAGS", flags)
        .args(["--no-deps", "--lib", "--all-features"]);
    oracle::output(doc.args(members))?;
    let folder = build_folder()?;
    let keep = |name: &String| {
        let written = folder.join(format!("doc/{}.json", name.replace('-', "_")));
        let kept = folder.join(format!("{prefix}-{name}.json"));
        fs::rename(written, &kept)?;
        Ok(kept)
    };
    crates.iter().map(keep).collect()
}

/// Each breaking change, as the name of its lint and the line that describes it.
fn breaks(semver_checks: &Path, before: &Path, after: &Path) -> Result<BTreeSet<(String, String)>> {
    let mut command = Command::new(semver_checks);
    command.args([
        "semver-checks",
        "--color",
        "never",
        "--release-type",
        "minor",
    ]);
    command.arg("--baseline-rustdoc").arg(before);
    command.arg("--current-rustdoc").arg(after);
    let output = command.output()?;
    let report = String::from_utf8_lossy(&output.stdout);
    let mut found = BTreeSet::new();
    for section in report.split("--- failure ").skip(1) {
        let lint = section.split(':').next().unwrap_or_default();
        let (_, list) = section
            .split_once("Failed in:\n")
            .context("a failure has no list")?;
        let lines = list.lines().take_while(|line| !line.is_empty());
        for line in lines.map(str::trim) {
            // One new opcode renumbers all those after it, so the enum is listed, and not each of them.
            let subject = match line.split_once("::") {
                Some((whole, _)) if lint.ends_with("variant_discriminant_changed") => whole,
                _ => line,
            };
            found.insert((lint.to_owned(), subject.to_owned()));
        }
    }
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success() == found.is_empty(),
        "{command:?} ended with {}:\n{report}{errors}",
        output.status
    );
    Ok(found)
}
