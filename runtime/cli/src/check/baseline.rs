//! The files of `--baseline` and `--write-baseline`.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use wavetrap::trap::{Baseline, Report};

use super::subject::Subject;
use crate::input::{Input, are_one_file};
use crate::output::Destination;

fn read(path: &Path) -> Result<Baseline> {
    let input = Input::open(path)?;
    input
        .text()?
        .parse()
        .with_context(|| input.name().to_owned())
}

/// What is known, and where that is written with what is found.
pub(super) fn open(
    known: Option<&Path>,
    output: Option<&Path>,
) -> Result<(Baseline, Option<Destination>)> {
    let mut baseline = known.map(read).transpose()?;
    let Some(path) = output else {
        return Ok((baseline.unwrap_or_default(), None));
    };
    let destination = match known {
        Some(known) => Destination::updating(path, known)?,
        None => Destination::new(path)?,
    };
    let has_contents = fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() > 0);
    if has_contents && !known.is_some_and(|known| are_one_file(path, known)) {
        let mut old = read(path)
            .context("`--write-baseline` adds to a baseline, and replaces no other file")?;
        old.extend(baseline.iter().flat_map(Baseline::entries));
        baseline = Some(old);
    }
    Ok((baseline.unwrap_or_default(), Some(destination)))
}

/// Adds the findings. With `replaces_entries`, a handler that was checked to the end loses its other entries.
pub(super) fn record(
    baseline: &mut Baseline,
    subjects: &[Subject],
    reports: &[Report],
    replaces_entries: bool,
) {
    // The objects of one bundle share the file's name.
    let mut by_name = HashMap::<_, Vec<_>>::new();
    for (subject, report) in subjects.iter().zip(reports) {
        by_name.entry(subject.name()).or_default().push(report);
    }
    for (name, reports) in by_name {
        let findings = reports.iter().flat_map(|it| &it.findings);
        match replaces_entries && reports.iter().all(|it| !it.is_cut_short) {
            true => baseline.replace(name, findings),
            false => findings.for_each(|it| baseline.insert(name, it)),
        }
    }
    for subject in subjects {
        baseline.set_interface(subject.name(), subject.interface);
    }
}
