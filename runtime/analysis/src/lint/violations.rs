//! Finds the waits and wait states that are missing on any path.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use wavetrap_hazards::{Violation, ViolationKind};
use wavetrap_isa::{AddressSpace, InstructionClass};

use super::report::{Fault, Finding, Report};
use super::{Launch, lds};
use crate::graph::Placed;
use crate::paths::{Node, Paths};

/// A consumer's address, with the name of a rule that it breaks.
pub(super) type Broken = (u64, &'static str);

/// Follows the paths from the entries so far, and reports what is not `broken` already.
pub(super) fn check(
    paths: &mut Paths,
    launch: Option<&Launch>,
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
    let graph = paths.code.graph;
    let needed = OnceCell::new();
    let is_harmless = |at: &Placed, violation: &Violation| {
        let producer = violation.producer.and_then(|it| graph.at(it as u64));
        let write = producer.filter(|it| it.instruction.stores_to(AddressSpace::Lds));
        let (ViolationKind::Unwaited(counter), Some(write)) = (violation.kind, write) else {
            return false;
        };
        if !at.instruction.is(InstructionClass::Barrier) {
            return false;
        }
        let search = || lds::barriers_that_need_a_wait(graph, launch?, counter);
        let has_address = write.instruction.is(InstructionClass::Ds);
        match has_address.then(|| needed.get_or_init(search)) {
            Some(Some(needed)) => !needed.contains(&at.address),
            _ => !lds::is_read_after(graph, at),
        }
    };
    found.retain(|&key, (_, at, violation)| broken.insert(key) && !is_harmless(at, violation));
    if found.is_empty() {
        return;
    }

    let (code, predecessors) = (paths.code, paths.predecessors());
    let placed = |place: Option<usize>| code.graph.at(place? as u64).copied();
    for &(node, at, violation) in found.values() {
        let producer = placed(violation.producer);
        let path = producer.map(|it| paths.path(&predecessors, &it, node, &at));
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
