//! Finds the waits and wait states that are missing on any path.

use std::collections::{BTreeMap, BTreeSet};

use wavetrap_hazards::{Violation, ViolationKind};
use wavetrap_isa::{AddressSpace, Instruction, InstructionClass, Opcode};

use super::report::{Fault, Finding, Report};
use crate::graph::{Edge, Graph, Placed};
use crate::paths::{Node, Paths};

/// A consumer's address, with the name of a rule that it breaks.
pub(super) type Broken = (u64, &'static str);

/// Follows the paths from the entries so far, and reports what is not `broken` already.
pub(super) fn check(paths: &mut Paths, broken: &mut BTreeSet<Broken>, report: &mut Report) {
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
    found.retain(|&key, (_, at, violation)| {
        let is_of_lds = matches!(violation.kind, ViolationKind::Unwaited(_))
            && at.instruction.is(InstructionClass::Barrier)
            && (violation.producer.and_then(|it| graph.at(it as u64)))
                .is_some_and(|it| it.instruction.stores_to(AddressSpace::Lds));
        broken.insert(key) && (!is_of_lds || reads_lds_after(graph, at))
    });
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

/// Whether LDS can be read between a barrier and the next. If not, no write needs to be done by this one.
fn reads_lds_after(graph: &Graph, barrier: &Placed) -> bool {
    let (mut seen, mut found) = (BTreeSet::new(), Vec::new());
    found.extend(
        graph
            .locate(barrier.address)
            .map(|(block, index)| (block, index + 1)),
    );
    while let Some((id, first)) = found.pop() {
        let block = &graph[id];
        let rest = graph.instructions()[first..block.instructions.end].iter();
        let arrives = |it: &Instruction| {
            it.is(InstructionClass::Barrier) && it.opcode() != Opcode::SBarrierWait
        };
        let next = rest
            .map(|it| it.instruction)
            .find(|it| arrives(it) || it.loads_from(AddressSpace::Lds));
        match next {
            Some(instruction) if arrives(&instruction) => {}
            None if block.target != Some(Edge::Unknown) => {
                let successors = block.successors().filter(|&it| seen.insert(it));
                found.extend(successors.map(|it| (it, graph[it].instructions.start)));
            }
            _ => return true,
        }
    }
    false
}

fn missing(violation: &Violation) -> u8 {
    match violation.kind {
        ViolationKind::TooClose { missing, .. } => missing,
        _ => 0,
    }
}
