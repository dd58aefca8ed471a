//! Finds the waits and wait states that are missing on any path.

use std::collections::{BTreeMap, BTreeSet};

use wavetrap_hazards::{Violation, ViolationKind};

use super::barriers::Barriers;
use super::lds::Verdict;
use super::report::{Fault, Finding, Report, Unfollowed, UnfollowedKind};
use crate::graph::Placed;
use crate::paths::{Node, Paths};

/// A consumer's address, with the name of a rule that it breaks.
pub(super) type Broken = (u64, &'static str);

/// Follows the paths from the entries so far, and reports what is not `broken` already.
pub(super) fn check(
    paths: &mut Paths,
    barriers: &mut Barriers,
    broken: &mut BTreeSet<Broken>,
    report: &mut Report,
) {
    let mut found = BTreeMap::<Broken, (Node, Placed, Violation)>::new();
    paths.walk(|tracker, node, placed, profile| {
        for violation in tracker.execute(profile, placed.address as usize) {
            let new = (node, *placed, violation);
            let known = found.entry((placed.address, violation.rule.name));
            let known = known.or_insert(new);
            if missing(&violation) > missing(&known.2) {
                *known = new;
            }
        }
    });
    found.retain(|&key, (_, at, violation)| {
        if !broken.insert(key) {
            return false;
        }
        let verdict = barriers.verdict(at, violation);
        if verdict == Verdict::Open {
            report.unfollowed.push(Unfollowed {
                address: at.address,
                kind: UnfollowedKind::LdsWrite,
            });
        }
        verdict == Verdict::Needed
    });

    let code = paths.code;
    let placed = |place: Option<usize>| code.graph.at(place? as u64).copied();
    for &(node, at, violation) in found.values() {
        let producer = placed(violation.producer);
        let path = producer.map(|it| paths.path(&it, node, &at));
        let profile = code.engine.profile_in_banks(at.instruction, at.banks);
        let is_same = |other: &Violation| other.rule == violation.rule;
        let tracker = paths.state_before(node, at.address);
        let mends = tracker.mends(&code.engine, &profile, violation.consumer, is_same);
        let fault = Fault::Violation {
            violation,
            path: path.unwrap_or_default(),
            mends: mends.unwrap_or_default(),
        };
        report.findings.push(Finding { at, fault });
    }
}

fn missing(violation: &Violation) -> u8 {
    match violation.kind {
        ViolationKind::TooClose { missing, .. } => missing,
        _ => 0,
    }
}
