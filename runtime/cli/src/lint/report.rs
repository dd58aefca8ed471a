//! What `lint` prints.

use std::io::{self, Write};
use std::ops::Range;

use serde::Serialize;
use wavetrap::analysis::lint::{self, Fault, UnfollowedKind};
use wavetrap::object::TargetId;

use crate::findings::{self, Finding, Kind, PathPart, Place, Places};
use crate::output::HEADING;

/// Something in the code for one target.
#[derive(Serialize)]
pub(super) struct ForTarget<T> {
    target: String,
    #[serde(flatten)]
    what: T,
}

#[derive(Serialize)]
struct Unfollowed {
    reason: &'static str,
    #[serde(flatten)]
    place: Place,
    #[serde(skip)]
    is_unchecked: bool,
}

#[derive(Default, Serialize)]
pub(super) struct Report {
    pub(super) instructions: u64,
    pub(super) findings: Vec<ForTarget<Finding>>,
    unfollowed: Vec<ForTarget<Unfollowed>>,
    unneeded: Vec<ForTarget<Place>>,
    pub(super) left_out: Vec<String>,
}

fn path_part(addresses: Range<u64>, places: &Places) -> PathPart {
    let (_, start) = places.function_at(addresses.start);
    let [from, to] = [addresses.start, addresses.end].map(|it| it - start);
    PathPart {
        start: addresses.start,
        end: addresses.end,
        text: format!("{from:#x}..{to:#x}"),
    }
}

fn finding(found: lint::Finding, places: &Places) -> Finding {
    let at = || places.at(found.at.address);
    match found.fault {
        Fault::Violation {
            violation,
            path,
            mends,
        } => Finding {
            path: path.into_iter().map(|it| path_part(it, places)).collect(),
            ..Finding::violation(&violation, &mends, |it| places.at(it))
        },
        Fault::RegisterCount {
            file,
            needed,
            available,
            kernel,
        } => Finding {
            producer: (places.function_at(found.at.address).1 != kernel).then(|| places.at(kernel)),
            ..Finding::register_count(file, needed, available, at())
        },
        Fault::RunsOff { to } => {
            let at = at();
            let to = to.wrapping_sub(at.address - at.offset).cast_signed();
            let (sign, distance) = (if to < 0 { "-" } else { "" }, to.unsigned_abs());
            let message = format!(
                "a wave can go on to offset {sign}{distance:#x}, where its function has no instruction; end that path, as `s_endpgm` does"
            );
            Finding::new(Kind::RunsOff, message, at)
        }
    }
}

fn unfollowed(lost: lint::Unfollowed, places: &Places) -> Unfollowed {
    Unfollowed {
        reason: match lost.kind {
            UnfollowedKind::Jump => "it jumps to an address that is not known",
            UnfollowedKind::Call => "it calls a function that is not known",
            UnfollowedKind::NoInstruction => {
                "this entry holds no instruction, so it was not checked"
            }
            UnfollowedKind::LdsWrite => {
                "a write to LDS may be in flight here; `run --sanitize` tells whether a read races with it"
            }
        },
        place: places.at(lost.address),
        is_unchecked: lost.kind == UnfollowedKind::NoInstruction,
    }
}

fn for_target<T>(id: TargetId, all: impl Iterator<Item = T>) -> impl Iterator<Item = ForTarget<T>> {
    all.map(move |what| ForTarget {
        target: id.to_string(),
        what,
    })
}

impl Report {
    pub(super) fn add(&mut self, found: lint::Report, id: TargetId, places: &Places) {
        self.instructions += found.instructions;
        let findings = found.findings.into_iter().map(|it| finding(it, places));
        self.findings
            .extend(for_target(id, findings::distinct(findings)));
        let lost = found
            .unfollowed
            .into_iter()
            .map(|it| unfollowed(it, places));
        self.unfollowed.extend(for_target(id, lost));
        let unneeded = found.unneeded.iter().map(|it| places.at(it.address));
        self.unneeded.extend(for_target(id, unneeded));
    }

    pub(super) fn is_complete(&self) -> bool {
        self.left_out.is_empty() && !self.unfollowed.iter().any(|it| it.what.is_unchecked)
    }

    pub(super) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        for findings in self.findings.chunk_by(|a, b| a.target == b.target) {
            writeln!(out, "{HEADING}For {}{HEADING:#}\n", findings[0].target)?;
            findings
                .iter()
                .try_for_each(|it| writeln!(out, "{}", it.what))?;
        }
        for ForTarget { target, what } in &self.unfollowed {
            writeln!(
                out,
                "not followed ({target}): {}: {}",
                what.place, what.reason
            )?;
        }
        for ForTarget { target, what } in &self.unneeded {
            writeln!(out, "not needed ({target}): {what}")?;
        }
        let count = findings::count(self.findings.len());
        writeln!(out, "{count} in {} instructions", self.instructions)
    }
}
