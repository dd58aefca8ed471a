//! Finds the path from the producer of a violation to its consumer.

use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{ActivationId, Node, Paths};
use crate::graph::Placed;

/// How many edges are looked at for one path.
const MOST_EDGES: usize = 1 << 16;

/// What leads to each node.
#[derive(Default)]
pub(super) struct Predecessors {
    nodes: FxHashMap<Node, BTreeSet<Node>>,
    /// The activations whose exits lead to it.
    callees: FxHashMap<Node, BTreeSet<ActivationId>>,
    /// The nodes whose branches have yet to be added. Code with no finding never needs them.
    unlisted: Vec<Node>,
}

impl Predecessors {
    pub(super) fn add_node(&mut self, node: Node) {
        self.unlisted.push(node);
    }

    pub(super) fn add_call(&mut self, call: Node, callee: Node, continuation: Option<Node>) {
        self.nodes.entry(callee).or_default().insert(call);
        if let Some(continuation) = continuation {
            let callees = self.callees.entry(continuation).or_default();
            callees.insert(callee.activation);
        }
    }
}

impl Paths<'_> {
    fn list_predecessors(&mut self) {
        while let Some(node) = self.predecessors.unlisted.pop() {
            if self.returns(node) {
                continue;
            }
            for successor in self.successors(node) {
                let known = self.predecessors.nodes.entry(successor).or_default();
                known.insert(node);
            }
        }
    }

    /// The addresses of a shortest path on which `producer` is unfinished until `consumer`, which is in `last`.
    /// There are none if the search for it takes too long.
    pub(crate) fn path(
        &mut self,
        producer: &Placed,
        last: Node,
        consumer: &Placed,
    ) -> Vec<Range<u64>> {
        self.list_predecessors();
        let predecessors = &self.predecessors;
        let addresses = |node: Node| self.code.graph.addresses_of(node.block);
        let direct = producer.address..consumer.end();
        if addresses(last).start <= producer.address && producer.address < consumer.address {
            return vec![direct];
        }
        let carries =
            |node| (self.state_before(node, u64::MAX)).involves(producer.address as usize);
        // For each node that has been found, the one after it on the way to the consumer.
        let mut next = FxHashMap::default();
        let mut queue = VecDeque::from([last]);
        let mut edges = 0..MOST_EDGES;
        while let Some(later) = queue.pop_front() {
            let callees = predecessors.callees.get(&later).into_iter().flatten();
            let exits = callees.flat_map(|it| &self.activations[it.0].exits);
            let others = predecessors.nodes.get(&later).into_iter().flatten();
            for (&node, _) in others.chain(exits).zip(&mut edges) {
                if next.contains_key(&node) || !carries(node) {
                    continue;
                }
                next.insert(node, later);
                queue.push_back(node);
                if addresses(node).contains(&producer.address) {
                    let between = std::iter::successors(Some(later), |it| next.get(it).copied());
                    let between = between.take_while(|&it| it != last).map(addresses);
                    let first = producer.address..addresses(node).end;
                    let last = addresses(last).start..consumer.end();
                    return joined([first].into_iter().chain(between).chain([last]));
                }
            }
        }
        Vec::new()
    }
}

/// Makes one range of those that follow each other.
fn joined(ranges: impl Iterator<Item = Range<u64>>) -> Vec<Range<u64>> {
    let mut all: Vec<Range<u64>> = Vec::new();
    for range in ranges {
        match all.last_mut() {
            Some(last) if last.end == range.start => last.end = range.end,
            _ => all.push(range),
        }
    }
    all
}
