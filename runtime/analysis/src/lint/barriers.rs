//! Decides whether a write to LDS may stay in flight at a barrier.

use std::collections::{BTreeMap, BTreeSet};

use wavetrap_hazards::{Violation, ViolationKind};
use wavetrap_isa::registers::Counter;
use wavetrap_isa::{AddressSpace, InstructionClass};

use super::Launch;
use super::lds::{self, Verdict, Verdicts, arrives, waits_on};
use crate::graph::{BlockId, Edge, Graph, Placed};

pub(super) struct Barriers<'a> {
    graph: &'a Graph,
    /// Where the code starts that no known path reaches, if a jump may lead there.
    hidden: &'a [BlockId],
    /// The kernel whose paths are being checked. A function by itself has none.
    pub(super) launch: Option<&'a Launch>,
    /// What has been worked out so far, by the entries of the kernels.
    verdicts: BTreeMap<u64, Verdicts>,
}

impl<'a> Barriers<'a> {
    pub(super) fn new(graph: &'a Graph, hidden: &'a [BlockId]) -> Self {
        Self {
            graph,
            hidden,
            launch: None,
            verdicts: BTreeMap::new(),
        }
    }

    /// Whether `violation` needs mending. All do but some writes to LDS at a barrier.
    pub(super) fn verdict(&mut self, at: &Placed, violation: &Violation) -> Verdict {
        let graph = self.graph;
        let producer = violation.producer.and_then(|it| graph.at(it as u64));
        let write = producer.filter(|it| it.instruction.stores_to(AddressSpace::Lds));
        let (ViolationKind::Unwaited(counter), Some(write)) = (violation.kind, write) else {
            return Verdict::Needed;
        };
        if !at.instruction.is(InstructionClass::Barrier) {
            return Verdict::Needed;
        }
        let has_address = write.instruction.is(InstructionClass::Ds);
        let by_bytes = self.launch.filter(|_| has_address).and_then(|launch| {
            let search = || lds::verdicts(graph, launch, self.hidden, counter).unwrap_or_default();
            let verdicts = self.verdicts.entry(launch.entry).or_insert_with(search);
            verdicts.get(&at.address).copied()
        });
        by_bytes.unwrap_or_else(|| match is_read_after(graph, at, counter) {
            true => Verdict::Needed,
            false => Verdict::Unneeded,
        })
    }
}

/// Whether LDS can be read after a barrier, before a wait on `counter` and another barrier have both come.
fn is_read_after(graph: &Graph, barrier: &Placed, counter: Counter) -> bool {
    let start = graph.locate(barrier.address);
    let mut found = Vec::from_iter(start.map(|(block, index)| (block, index + 1, false)));
    let mut seen = BTreeSet::new();
    'paths: while let Some((id, first, mut has_waited)) = found.pop() {
        let block = &graph[id];
        for Placed { instruction, .. } in &graph.instructions()[first..block.instructions.end] {
            if instruction.loads_from(AddressSpace::Lds) {
                return true;
            }
            has_waited |= waits_on(instruction, counter);
            if has_waited && arrives(instruction) {
                continue 'paths;
            }
        }
        if block.target == Some(Edge::Unknown) {
            return true;
        }
        let successors = block.successors();
        let starts = successors.map(|it| (it, graph[it].instructions.start, has_waited));
        found.extend(starts.filter(|&it| seen.insert(it)));
    }
    false
}
