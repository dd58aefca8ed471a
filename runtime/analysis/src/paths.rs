//! Runs the rules for waits and hazards over every path, into calls and out of them.

use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;

use rustc_hash::FxHashMap;
use wavetrap_hazards::{Given, Profile, Tracker};
use wavetrap_isa::Flow;

use crate::counters::returns;
use crate::graph::{BlockId, Edge, Placed};
use crate::profiles::Profiled;

/// How many calls deep, and for how many blocks in all, a function is followed apart for each caller.
const MOST_DEPTH: usize = 4;
const MOST_COPIES: usize = 1 << 18;

/// A place where waves start.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    /// Its address.
    pub address: u64,
    /// What is true of a wave there.
    pub given: &'a [Given],
}

/// A place among the activations of a [`Paths`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct ActivationId(usize);

/// A function, as some calls enter it.
#[derive(Default)]
struct Activation {
    /// How many of the calls that lead to it have a copy of their function to themselves.
    depth: usize,
    /// Where those calls go on.
    continuations: BTreeSet<Node>,
    /// Its blocks that return.
    exits: BTreeSet<Node>,
}

/// A block in one activation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Node {
    activation: ActivationId,
    pub(crate) block: BlockId,
}

/// What all paths bring to each block.
pub(crate) struct Paths<'a> {
    pub(crate) code: &'a Profiled<'a>,
    pub(crate) states: FxHashMap<Node, Tracker>,
    changed: BTreeSet<Node>,
    activations: Vec<Activation>,
    /// By the function's first block, and by the call if that has the function to itself.
    by_callee: FxHashMap<(BlockId, Option<Node>), ActivationId>,
    after_unknown_call: Tracker,

    /// For each call that has been followed, where it has led.
    callees: FxHashMap<Node, BTreeSet<Node>>,
}

impl<'a> Paths<'a> {
    pub(crate) fn new(code: &'a Profiled<'a>) -> Self {
        Self {
            code,
            states: FxHashMap::default(),
            changed: BTreeSet::new(),
            activations: Vec::new(),
            by_callee: FxHashMap::default(),
            after_unknown_call: Tracker::given(&code.engine, [Given::UnknownCode]),
            callees: FxHashMap::default(),
        }
    }

    pub(crate) fn enter(&mut self, entry: Entry) {
        if let Some((block, _)) = self.code.graph.locate(entry.address) {
            let activation = self.activation(block, None);
            let mut tracker = Tracker::given(&self.code.engine, entry.given.iter().copied());
            // A function's hazards may be completed by its callers.
            if entry.given.is_empty() && !returns(self.code.graph, block) {
                let blocks = self.code.graph.reachable_from(block).into_iter();
                tracker.narrow_to(blocks.flat_map(|it| self.code.block(it)).map(|it| it.1));
            }
            self.reach(Node { activation, block }, &tracker);
        }
    }

    /// Gives each instruction to `execute` until no path brings anything new to it.
    pub(crate) fn walk(&mut self, mut execute: impl FnMut(&mut Tracker, Node, &Placed, &Profile)) {
        while let Some(node) = self.changed.pop_first() {
            let mut tracker = self.states[&node].clone();
            for (placed, profile) in self.code.block(node.block) {
                execute(&mut tracker, node, placed, profile);
            }
            let block = &self.code.graph[node.block];
            if block.calls() {
                self.call(node, &tracker);
            } else if self.returns(node) {
                self.activations[node.activation.0].exits.insert(node);
            }
            for successor in self.successors(node) {
                self.reach(successor, &tracker);
            }
        }
    }

    pub(crate) fn has_calls(&self) -> bool {
        !self.callees.is_empty()
    }

    fn returns(&self, node: Node) -> bool {
        let block = &self.code.graph[node.block];
        block.flow == Flow::Indirect && block.target == Some(Edge::Unknown)
    }

    /// Where what a node leaves unfinished goes on.
    pub(crate) fn successors(&self, node: Node) -> Vec<Node> {
        let block = &self.code.graph[node.block];
        let others = match block.calls() {
            true => self.callees.get(&node),
            false if self.returns(node) => Some(&self.activations[node.activation.0].continuations),
            false => return Vec::from_iter(block.successors().map(|block| Node { block, ..node })),
        };
        others.into_iter().flatten().copied().collect()
    }

    fn reach(&mut self, node: Node, tracker: &Tracker) {
        let is_news = match self.states.get_mut(&node) {
            Some(known) => known.join(tracker),
            None => self.states.insert(node, tracker.clone()).is_none(),
        };
        if is_news {
            self.changed.insert(node);
        }
    }

    fn activation(&mut self, callee: BlockId, caller: Option<Node>) -> ActivationId {
        let depth = caller.map_or(0, |it| self.activations[it.activation.0].depth + 1);
        *self.by_callee.entry((callee, caller)).or_insert_with(|| {
            self.activations.push(Activation {
                depth,
                ..Activation::default()
            });
            ActivationId(self.activations.len() - 1)
        })
    }

    /// Connects a call to its function, and that function's returns to the block after the call.
    fn call(&mut self, call: Node, tracker: &Tracker) {
        let block = &self.code.graph[call.block];
        let next = block.next.and_then(Edge::block);
        let continuation = next.map(|block| Node { block, ..call });
        let Some(callee) = block.target.and_then(Edge::block) else {
            if let Some(continuation) = continuation {
                self.reach(continuation, &self.after_unknown_call.clone());
            }
            return;
        };

        // Callers share a function unless results pass through it, which would reach the wrong caller.
        let has_room = self.activations[call.activation.0].depth < MOST_DEPTH
            && self.states.len() < self.code.graph.blocks().len() + MOST_COPIES;
        let is_own = has_room && self.passes_results(callee, tracker.clone());
        let activation = self.activation(callee, is_own.then_some(call));
        self.callees.entry(call).or_default().insert(Node {
            activation,
            block: callee,
        });
        let activation = &mut self.activations[activation.0];
        if continuation.is_some_and(|it| activation.continuations.insert(it)) {
            self.changed.extend(&activation.exits);
        }
    }

    /// Whether results are still on their way after the waits that a function starts with.
    fn passes_results(&self, callee: BlockId, mut tracker: Tracker) -> bool {
        let profiles = self.code.block(callee).map(|(_, profile)| profile);
        for wait in profiles.take_while(|it| !it.waits().is_empty()) {
            tracker.execute(wait, 0);
        }
        tracker.awaits_results()
    }

    /// The state of a node just before the instruction at `address`, or at its end.
    pub(crate) fn state_before(&self, node: Node, address: u64) -> Tracker {
        let mut tracker = self.states[&node].clone();
        let earlier = self.code.block(node.block);
        for (placed, profile) in earlier.take_while(|(it, _)| it.address < address) {
            tracker.execute(profile, placed.address as usize);
        }
        tracker
    }

    pub(crate) fn predecessors(&self) -> FxHashMap<Node, BTreeSet<Node>> {
        let mut all = FxHashMap::<_, BTreeSet<_>>::default();
        for &node in self.states.keys() {
            for successor in self.successors(node) {
                all.entry(successor).or_default().insert(node);
            }
        }
        all
    }

    /// The addresses of a shortest path on which `producer` is unfinished until `consumer`, which is in `last`.
    pub(crate) fn path(
        &self,
        predecessors: &FxHashMap<Node, BTreeSet<Node>>,
        producer: &Placed,
        last: Node,
        consumer: &Placed,
    ) -> Vec<Range<u64>> {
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
        while let Some(later) = queue.pop_front() {
            for &node in predecessors.get(&later).into_iter().flatten() {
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
