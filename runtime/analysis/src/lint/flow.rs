//! Finds paths that leave the code, and those that the graph has lost.

use rustc_hash::FxHashSet;
use wavetrap_isa::{Flow, Opcode, Register, Role};

use super::Launch;
use super::report::{Fault, Finding, Report, Unfollowed, UnfollowedKind};
use crate::graph::{BlockId, Code, Edge, Graph};

pub(super) fn check(
    code: &Code,
    graph: &Graph,
    kernels: &[Launch],
    has_functions: bool,
    report: &mut Report,
) {
    let blank = code.entries.iter().filter(|&&it| graph.at(it).is_none());
    report.unfollowed.extend(blank.map(|&address| Unfollowed {
        address,
        kind: UnfollowedKind::NoInstruction,
    }));
    let is_kernel = |&entry: &BlockId| {
        let address = graph.addresses_of(entry).start;
        !has_functions
            || kernels
                .binary_search_by_key(&address, |it| it.entry)
                .is_ok()
    };
    let uncalled = graph.outside_calls(graph.entries().iter().copied().filter(is_kernel));

    let calls = graph.ids().filter(|&it| graph[it].calls());
    let links = calls.filter_map(|it| graph.last_of(it).instruction.operand(Role::Dst)?.register());
    let links = FxHashSet::from_iter(links);

    for id in graph.ids().filter(|&it| graph[it].is_reached) {
        let (block, at) = (&graph[id], *graph.last_of(id));
        let is_lost = |to| match to {
            Edge::Block(_) => false,
            Edge::NoCode(to) => to.wrapping_sub(code.address) >= code.bytes.len() as u64,
            Edge::Unknown => uncalled.contains(&id) || block.calls() || !returns(graph, id, &links),
        };
        let kind = match block.flow {
            Flow::IndirectCall => Some(UnfollowedKind::Call),
            Flow::Indirect => Some(UnfollowedKind::Jump),
            _ => None,
        };
        if let Some(kind) = kind.filter(|_| block.target.is_some_and(is_lost)) {
            let address = at.address;
            report.unfollowed.push(Unfollowed { address, kind });
            continue;
        }
        // A compiler puts nothing after a call or a trap that does not come back.
        let next = block
            .next
            .filter(|_| !block.calls() && block.flow != Flow::Trap);
        let mut edges = [block.target, next].into_iter();
        if let Some(Some(Edge::NoCode(to))) = edges.find(|it| matches!(it, Some(Edge::NoCode(_)))) {
            let fault = Fault::RunsOff { to };
            report.findings.push(Finding { at, fault });
        }
    }
}

/// Whether a block jumps to a return address, and not to one that the code has worked out.
/// `links` are the registers that the code's calls put those in.
fn returns(graph: &Graph, block: BlockId, links: &FxHashSet<Register>) -> bool {
    let jump = graph.last_of(block).instruction;
    let source = jump.operand(Role::Src0).and_then(|it| it.register());
    let Some(address) = source.filter(|_| jump.opcode() == Opcode::SSetpcB64) else {
        return false;
    };
    let mut earlier = graph.instructions_of(block).iter().map(|it| it.instruction);
    let writer = earlier.rfind(|it| it.direct_writes().any(|it| it.overlaps(address)));
    let moves = [Opcode::SMovB32, Opcode::SMovB64, Opcode::VReadlaneB32];
    match writer {
        Some(writer) => moves.contains(&writer.opcode()),
        None => links.is_empty() || links.contains(&address),
    }
}

/// Blocks from which all the code that no entry reaches is reached.
pub(super) fn unreached_starts(graph: &Graph) -> Vec<BlockId> {
    let mut is_covered = Vec::from_iter(graph.blocks().iter().map(|it| it.is_reached));
    let mut starts = Vec::new();
    for start in graph.ids() {
        starts.extend((!is_covered[start.index()]).then_some(start));
        let mut found = vec![start];
        while let Some(block) = found.pop() {
            if !std::mem::replace(&mut is_covered[block.index()], true) {
                found.extend(graph[block].successors());
            }
        }
    }
    starts
}
