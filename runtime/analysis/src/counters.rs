//! How much work each counter may have outstanding.

use wavetrap_hazards::{Assumptions, Profile};
use wavetrap_isa::registers::Counter;
use wavetrap_isa::{AddressSpace, InstructionClass};

use crate::graph::{BlockId, Edge, Graph};
use crate::profiles::{Profiled, Profiles};

/// The most instructions that each counter has outstanding on any path to one point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Counts {
    most: [u32; Counter::ALL.len()],
    /// Whether any of those changes memory or caches.
    has_stores: [bool; Counter::ALL.len()],
}

impl Counts {
    /// The most that `counter` has outstanding, up to its limit.
    pub fn get(&self, counter: Counter) -> u32 {
        self.most[counter as usize]
    }

    pub(crate) fn has_stores(&self, counter: Counter) -> bool {
        self.has_stores[counter as usize]
    }

    /// After code that is not known.
    fn unknown(graph: &Graph) -> Self {
        let mut counts = Self::default();
        for &counter in Counter::ALL {
            let limit = counter.limit(graph.isa().target());
            counts.most[counter as usize] = limit.unwrap_or(0);
            counts.has_stores[counter as usize] = limit.is_some();
        }
        counts
    }

    pub(crate) fn execute(&mut self, profile: &Profile) {
        let instruction = profile.instruction();
        for &(counter, count) in profile.waits() {
            let index = counter as usize;
            self.most[index] = self.most[index].min(count);
            self.has_stores[index] &= count > 0;
        }
        for (counter, _) in profile.counters() {
            let index = counter as usize;
            let limit = counter.limit(instruction.isa().target()).unwrap_or(0);
            let spaces = [AddressSpace::Global, AddressSpace::Lds, AddressSpace::Gds];
            self.most[index] = limit.min(self.most[index] + 1);
            self.has_stores[index] |= instruction.is(InstructionClass::CacheControl)
                || spaces.into_iter().any(|it| instruction.stores_to(it));
        }
    }

    fn join(&mut self, other: &Self) -> bool {
        let before = *self;
        for index in 0..Counter::ALL.len() {
            self.most[index] = self.most[index].max(other.most[index]);
            self.has_stores[index] |= other.has_stores[index];
        }
        *self != before
    }
}

/// The outstanding counters at each point of a graph.
///
/// Nothing is outstanding at the start of a kernel. Anything may be where a function starts, and after a call.
pub struct Counters<'a> {
    code: Profiled<'a>,
    at_starts: Vec<Option<Counts>>,
}

impl<'a> Counters<'a> {
    /// Works them out for every block.
    pub fn new(graph: &'a Graph) -> Self {
        let target = graph.isa().target();
        Self::of(Profiles::new(target, Assumptions::for_target(target)).of(graph))
    }

    pub(crate) fn of(code: Profiled<'a>) -> Self {
        let graph = code.graph;
        let unknown = Counts::unknown(graph);
        let unreached = graph.ids().filter(|&it| !graph[it].is_reached);
        let entries = graph
            .entries()
            .iter()
            .map(|&entry| match returns(graph, entry) {
                true => (entry, unknown),
                false => (entry, Counts::default()),
            });
        let run = |block: BlockId, counts: &mut Counts| {
            for (_, profile) in code.block(block) {
                counts.execute(profile);
            }
            if graph[block].calls() {
                *counts = unknown;
            }
        };
        let starts = entries.chain(unreached.map(|it| (it, unknown)));
        let at_starts = graph.flow_forwards(starts, run, Counts::join);
        Self { code, at_starts }
    }

    /// What may be outstanding before the instruction at `address`, if the graph has one there.
    pub fn before(&self, address: u64) -> Option<Counts> {
        let (block, _) = self.code.graph.locate(address)?;
        let mut counts = self.at_start_of(block);
        let earlier = self.code.block(block);
        for (_, profile) in earlier.take_while(|(placed, _)| placed.address < address) {
            counts.execute(profile);
        }
        Some(counts)
    }

    pub(crate) fn at_start_of(&self, block: BlockId) -> Counts {
        self.at_starts[block.index()].unwrap_or_default()
    }
}

/// Whether the code from `entry` on leaves through registers, as a function does and a kernel does not.
pub(crate) fn returns(graph: &Graph, entry: BlockId) -> bool {
    let mut seen = rustc_hash::FxHashSet::from_iter([entry]);
    let mut found = vec![entry];
    while let Some(id) = found.pop() {
        let block = &graph[id];
        let jump = block.target.filter(|_| !block.calls());
        if jump == Some(Edge::Unknown) {
            return true;
        }
        let own = [block.next, jump].into_iter().flatten();
        found.extend(own.filter_map(Edge::block).filter(|&it| seen.insert(it)));
    }
    false
}
