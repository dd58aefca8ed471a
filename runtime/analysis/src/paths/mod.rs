//! Runs the rules for waits and hazards over every path, into calls and out of them.

mod shortest;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use wavetrap_hazards::{Given, Profile, Tracker};
use wavetrap_isa::Flow;

use crate::counters::returns;
use crate::graph::{BlockId, Edge, Placed};
use crate::profiles::Profiled;
use shortest::Predecessors;

/// How many calls deep a function is followed apart for each caller.
const MOST_DEPTH: usize = 4;
/// How many copies of blocks there may be for each block of the code, and how many besides.
const COPIES_PER_BLOCK: usize = 16;
const SPARE_COPIES: usize = 1 << 14;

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

/// The one that all functions share once there is no room for more. It returns to all their callers.
const COMMON: ActivationId = ActivationId(0);

/// A function, as some calls enter it.
#[derive(Default)]
struct Activation {
    /// How many of the calls that lead to it have a copy of their function to themselves.
    depth: usize,
    /// Where those calls go on.
    continuations: BTreeSet<Node>,
    /// Its blocks that return.
    exits: BTreeSet<Node>,
    /// What all of those leave unfinished.
    returned: Option<Tracker>,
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
    /// How many more blocks the activations of callees may have.
    room: usize,
    after_unknown_call: Tracker,
    /// For each call that has been followed, where it has led.
    callees: FxHashMap<Node, BTreeSet<Node>>,
    predecessors: Predecessors,
}

impl<'a> Paths<'a> {
    pub(crate) fn new(code: &'a Profiled<'a>) -> Self {
        Self {
            code,
            states: FxHashMap::default(),
            changed: BTreeSet::new(),
            activations: vec![Activation::default()],
            room: COPIES_PER_BLOCK * code.graph.blocks().len() + SPARE_COPIES,
            by_callee: FxHashMap::default(),
            after_unknown_call: Tracker::given(&code.engine, [Given::UnknownCode]),
            callees: FxHashMap::default(),
            predecessors: Predecessors::default(),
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
                self.leave(node, &tracker);
                continue;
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
            None => {
                self.states.insert(node, tracker.clone());
                self.predecessors.add_node(node);
                true
            }
        };
        if is_news {
            self.changed.insert(node);
        }
    }

    /// Takes what a node that returns has left to all the callers of its activation.
    fn leave(&mut self, exit: Node, tracker: &Tracker) {
        let activation = &mut self.activations[exit.activation.0];
        activation.exits.insert(exit);
        let is_first = activation.returned.is_none();
        let returned = activation.returned.get_or_insert_with(|| tracker.clone());
        if returned.join(tracker) || is_first {
            let returned = returned.clone();
            for continuation in activation.continuations.clone() {
                self.reach(continuation, &returned);
            }
        }
    }

    /// The activation that a call enters. That is one of its own if there is a `caller`, as far as there is room.
    fn callee_activation(&mut self, callee: BlockId, caller: Option<Node>) -> ActivationId {
        if let Some(&known) = self.by_callee.get(&(callee, caller)) {
            return known;
        }
        if self.room == 0 {
            return *self.by_callee.get(&(callee, None)).unwrap_or(&COMMON);
        }
        let size = self.code.graph.outside_calls([callee]).len();
        self.room = self.room.saturating_sub(size);
        self.activation(callee, caller)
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
        let is_shallow = self.activations[call.activation.0].depth < MOST_DEPTH;
        let is_own = is_shallow && self.passes_results(callee, tracker.clone());
        let activation = self.callee_activation(callee, is_own.then_some(call));
        let start = Node {
            activation,
            block: callee,
        };
        if self.callees.entry(call).or_default().insert(start) {
            self.predecessors.add_call(call, start, continuation);
        }
        let activation = &mut self.activations[activation.0];
        if let Some(continuation) = continuation
            && activation.continuations.insert(continuation)
            && let Some(returned) = activation.returned.clone()
        {
            self.reach(continuation, &returned);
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
}
