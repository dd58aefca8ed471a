//! Finds the waits and no-ops that nothing needs.
//!
//! Each is left out in turn, and stays out unless a rule is then broken or memory is less ordered.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use wavetrap_hazards::{Profile, Tracker};
use wavetrap_isa::registers::Counter;
use wavetrap_isa::{Flow, Instruction, InstructionClass, Opcode};

use super::violations::Broken;
use crate::counters::{Counters, Counts};
use crate::graph::{BlockId, Edge, Placed};
use crate::paths::{Node, Paths};

struct Search<'a, 'b> {
    paths: &'a mut Paths<'b>,
    /// What is wrong already.
    broken: &'a BTreeSet<Broken>,
    left_out: FxHashSet<u64>,
    /// The waits that another was left out in favour of. The counters do not show that they have work.
    relied_on: FxHashSet<u64>,
    counters: Counters<'b>,
}

pub(super) fn find(paths: &mut Paths, broken: &BTreeSet<Broken>) -> Vec<Placed> {
    let code = paths.code;
    let mut nodes = BTreeMap::<BlockId, Vec<Node>>::new();
    for &node in paths.states.keys() {
        nodes.entry(node.block).or_default().push(node);
    }
    let mut search = Search {
        paths,
        broken,
        left_out: FxHashSet::default(),
        relied_on: FxHashSet::default(),
        counters: Counters::of(code.clone()),
    };
    let mut unneeded = Vec::new();
    // From the end, so that of two equal waits the first stays.
    for (&block, nodes) in nodes.iter().rev() {
        for (placed, profile) in code.block(block).rev() {
            if is_candidate(profile) && search.leave_out(nodes, placed, profile) {
                unneeded.push(*placed);
            }
        }
    }
    unneeded.reverse();
    unneeded
}

fn is_candidate(profile: &Profile) -> bool {
    let instruction = profile.instruction();
    instruction.opcode() == Opcode::SNop
        || (!profile.waits().is_empty() && instruction.is(InstructionClass::Salu))
}

/// Whether other waves or the host can tell what has completed before it, or what is issued after it.
fn synchronises(instruction: &Instruction) -> bool {
    use InstructionClass::{Atomic, Barrier, CacheControl, Coherent, Gds};
    let classes = [Atomic, Barrier, CacheControl, Coherent, Gds];
    classes.into_iter().any(|it| instruction.is(it)) || instruction.message().is_some()
}

impl Search<'_, '_> {
    /// Says whether the instruction is not needed in any of the `nodes` of its block.
    fn leave_out(&mut self, nodes: &[Node], placed: &Placed, profile: &Profile) -> bool {
        let counts = self.counters.before(placed.address).unwrap_or_default();
        let is_relied_on = self.relied_on.contains(&placed.address);
        for &(counter, count) in profile.waits() {
            if (is_relied_on || counts.get(counter) > count)
                && self.orders_memory(nodes[0].block, placed.address, counter, counts)
            {
                return false;
            }
        }
        self.left_out.insert(placed.address);
        let Some(states) = self.states_without(nodes) else {
            self.left_out.remove(&placed.address);
            return false;
        };
        self.paths.states.extend(states);
        true
    }

    /// Whether something that synchronises can come after the wait at `address`, before the counter is empty again.
    fn orders_memory(
        &mut self,
        start: BlockId,
        address: u64,
        counter: Counter,
        counts: Counts,
    ) -> bool {
        let code = self.paths.code;
        let (mut seen, mut found) = (FxHashSet::default(), vec![(start, address)]);
        'blocks: while let Some((id, after)) = found.pop() {
            let own = code
                .block(id)
                .filter(|(it, _)| after == u64::MAX || it.address > after);
            for (placed, profile) in own {
                let is_kept = placed.address != address && !self.left_out.contains(&placed.address);
                if is_kept && profile.waits().contains(&(counter, 0)) {
                    self.relied_on.insert(placed.address);
                    continue 'blocks;
                }
                let is_access = profile.counters().next().is_some();
                let has_stores = counts.has_stores(counter) || self.relied_on.contains(&address);
                if synchronises(&placed.instruction) || (is_access && has_stores) {
                    return true;
                }
            }
            let block = &code.graph[id];
            if block.calls() || block.flow == Flow::Trap || block.target == Some(Edge::Unknown) {
                return true;
            }
            let successors = block.successors().filter(|&it| seen.insert(it));
            found.extend(successors.map(|it| (it, u64::MAX)));
        }
        false
    }

    /// The states that change if the instructions are left out, unless that breaks another rule.
    fn states_without(&self, starts: &[Node]) -> Option<FxHashMap<Node, Tracker>> {
        let paths = &*self.paths;
        let mut states = FxHashMap::<Node, Tracker>::default();
        let mut changed = BTreeSet::from_iter(starts.iter().copied());
        while let Some(node) = changed.pop_first() {
            let mut tracker = states.get(&node).unwrap_or(&paths.states[&node]).clone();
            for (placed, profile) in paths.code.block(node.block) {
                if self.left_out.contains(&placed.address) {
                    continue;
                }
                let mut violations = tracker
                    .execute(profile, placed.address as usize)
                    .into_iter();
                if violations.any(|it| !self.broken.contains(&(placed.address, it.rule.name))) {
                    return None;
                }
            }
            for next in paths.successors(node) {
                let known = states.entry(next);
                if (known.or_insert_with(|| paths.states[&next].clone())).join(&tracker) {
                    changed.insert(next);
                }
            }
        }
        Some(states)
    }
}
