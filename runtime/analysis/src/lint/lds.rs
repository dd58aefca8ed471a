//! Finds the barriers at which a write to LDS may be in flight while its bytes are read.
//!
//! A kernel with several buffers fills one across a barrier while it reads another. The buffers
//! often take turns, so addresses are followed from one barrier to the next, and not joined over a loop.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use wavetrap_isa::registers::Counter;
use wavetrap_isa::{AddressSpace, Instruction, InstructionClass, Modifier, Opcode, Role, VgprMsb};

use super::Launch;
use crate::graph::{BlockId, Edge, Graph, Placed};
use crate::values::Values;

/// Buffers that take turns are told apart if this is a multiple of their number.
const TURNS: usize = 12;
/// After this many joins, a block is taken to be in a loop.
const JOINS_BEFORE_WIDENING: usize = 8;
/// How often, on average, each of a kernel's instructions may be followed.
const MOST_PASSES: usize = 256;
/// Comparing this many writes takes about as long as following one instruction.
const WRITES_PER_STEP: usize = 64;
const WORD_BYTES: u64 = 4;
const ALL_BYTES: Range<u64> = 0..u64::MAX;

/// A write that other waves cannot rely on yet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Write {
    start: u64,
    end: u64,
    /// The address of the first barrier that it was in flight at.
    crossed: Option<u64>,
    is_waited_for: bool,
}

#[derive(Clone, PartialEq)]
struct State {
    values: Values,
    writes: BTreeSet<Write>,
}

impl State {
    fn merge(&mut self, other: &Self, merge: fn(&mut Values, &Values) -> bool) -> bool {
        let before = self.writes.len();
        self.writes.extend(&other.writes);
        merge(&mut self.values, &other.values) || self.writes.len() > before
    }

    fn update_writes(&mut self, update: impl Fn(Write) -> Option<Write>) {
        self.writes = self.writes.iter().copied().filter_map(update).collect();
    }
}

/// A block, and a place in [`Graph::instructions`] within it or at its end.
type Point = (BlockId, usize);

/// Where waves may be once they have passed some number of barriers.
type Phase = BTreeMap<Point, State>;

struct Search<'a> {
    graph: &'a Graph,
    counter: Counter,
    steps_left: usize,
    needed: BTreeSet<u64>,
}

/// The addresses of the barriers before which a kernel may need a wait on `counter`, which counts its
/// accesses to LDS. There is no answer for code that cannot be followed.
pub(super) fn barriers_that_need_a_wait(
    graph: &Graph,
    launch: &Launch,
    counter: Counter,
) -> Option<BTreeSet<u64>> {
    let start = graph.locate(launch.entry)?;
    let blocks = graph.reachable_from(start.0).into_iter();
    let size: usize = blocks.map(|it| graph[it].instructions.len()).sum();
    let mut search = Search {
        graph,
        counter,
        steps_left: MOST_PASSES * size,
        needed: BTreeSet::new(),
    };
    let state = State {
        values: Values::at_launch(launch.work_item_id),
        writes: BTreeSet::new(),
    };

    let mut phases: Vec<Phase> = Vec::new();
    let mut turns = BTreeMap::<Point, Vec<State>>::new();
    let mut phase = Phase::from([(start, state)]);
    while !phases
        .iter()
        .rev()
        .take(TURNS * TURNS)
        .any(|it| *it == phase)
    {
        let mut next = Phase::new();
        for (&point, state) in &phase {
            search.follow(point, state, &mut next)?;
        }
        for (&point, state) in &mut next {
            // What differs from the same turn of the round before is a counter.
            let earlier = turns.entry(point).or_default();
            if let Some(same_turn) = earlier.iter().nth_back(TURNS - 1) {
                let later = std::mem::replace(state, same_turn.clone());
                state.merge(&later, Values::widen);
            }
            earlier.push(state.clone());
        }
        phases.push(std::mem::replace(&mut phase, next));
    }
    Some(search.needed)
}

impl Search<'_> {
    /// Follows every path from `start` to its next barrier, and adds what it brings there to `next`.
    fn follow(&mut self, start: Point, state: &State, next: &mut Phase) -> Option<()> {
        let mut states = BTreeMap::from([(start, (state.clone(), 0))]);
        let mut changed = BTreeSet::from([start]);
        'blocks: while let Some(point @ (id, first)) = changed.pop_first() {
            let block = &self.graph[id];
            let mut state = states[&point].0.clone();
            for index in first..block.instructions.end {
                let placed = &self.graph.instructions()[index];
                self.execute(placed, &mut state)?;
                if arrives(&placed.instruction) {
                    let known = next.entry((id, index + 1)).or_insert_with(|| state.clone());
                    known.merge(&state, Values::join);
                    continue 'blocks;
                }
            }
            if block.calls() || block.target == Some(Edge::Unknown) {
                return None;
            }
            for successor in block.successors() {
                let point = (successor, self.graph[successor].instructions.start);
                let (known, joins) = states.entry(point).or_insert_with(|| (state.clone(), 0));
                let merge = match *joins < JOINS_BEFORE_WIDENING {
                    true => Values::join,
                    false => Values::widen,
                };
                if *joins == 0 || known.merge(&state, merge) {
                    *joins += 1;
                    changed.insert(point);
                }
            }
        }
        Some(())
    }

    fn execute(&mut self, placed: &Placed, state: &mut State) -> Option<()> {
        let instruction = &placed.instruction;
        // These change which registers the vector instructions after them write.
        let modes = [Opcode::SSetGprIdxOn, Opcode::SSetvskip];
        if placed.banks != VgprMsb::ZERO || modes.contains(&instruction.opcode()) {
            return None;
        }
        let cost = 1 + state.writes.len() / WRITES_PER_STEP;
        self.steps_left = self.steps_left.checked_sub(cost)?;

        if instruction.loads_from(AddressSpace::Lds) {
            let read = bytes_of(instruction, &state.values);
            let writes = state.writes.iter();
            let met = writes.filter(|it| it.start < read.end && read.start < it.end);
            self.needed.extend(met.filter_map(|it| it.crossed));
        }
        if instruction.is(InstructionClass::Ds) && instruction.stores_to(AddressSpace::Lds) {
            let bytes = bytes_of(instruction, &state.values);
            state.writes.insert(Write {
                start: bytes.start,
                end: bytes.end,
                crossed: None,
                is_waited_for: false,
            });
        }

        // As in the rule itself, a wait for any count is taken to cover what will be read next.
        let limit = self.counter.limit(instruction.isa().target())?;
        let mut waits = instruction.waits();
        if waits.any(|(counter, count)| counter == self.counter && count < limit) {
            state.update_writes(|write| {
                write.crossed.is_some().then_some(Write {
                    is_waited_for: true,
                    ..write
                })
            });
        }
        if arrives(instruction) {
            state.update_writes(|write| {
                let crossed = write.crossed.or(Some(placed.address));
                (!write.is_waited_for).then_some(Write { crossed, ..write })
            });
        }
        state.values.execute(instruction);
        Some(())
    }
}

/// Whether LDS can be read between a barrier and the next. If not, no write needs to be done by this one.
pub(super) fn is_read_after(graph: &Graph, barrier: &Placed) -> bool {
    let (mut seen, mut found) = (BTreeSet::new(), Vec::new());
    found.extend(
        graph
            .locate(barrier.address)
            .map(|(block, index)| (block, index + 1)),
    );
    while let Some((id, first)) = found.pop() {
        let block = &graph[id];
        let rest = graph.instructions()[first..block.instructions.end].iter();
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

/// Whether a wave arrives at a barrier with it.
fn arrives(instruction: &Instruction) -> bool {
    instruction.is(InstructionClass::Barrier) && instruction.opcode() != Opcode::SBarrierWait
}

/// The bytes of LDS that an access may touch, in any lane.
fn bytes_of(instruction: &Instruction, values: &Values) -> Range<u64> {
    let address = instruction.operand(Role::Addr);
    let Some(address) = address.filter(|_| instruction.is(InstructionClass::Ds)) else {
        return ALL_BYTES;
    };
    let width = |role| {
        let register = instruction.operand(role).and_then(|it| it.register());
        register.map_or(0, |it| WORD_BYTES * u64::from(it.words))
    };
    let offset = |modifier| instruction.modifier(modifier).map(|it| it as u64);
    let (first, end) = match (offset(Modifier::Offset0), offset(Modifier::Offset1)) {
        (Some(a), Some(b)) => {
            let element = width(Role::Data0).max(width(Role::Dst) / 2);
            let stride = match instruction.is(InstructionClass::Stride64) {
                true => 64 * element,
                false => element,
            };
            (a.min(b) * stride, a.max(b) * stride + element)
        }
        _ => {
            let offset = offset(Modifier::Offset).unwrap_or(0);
            let element = width(Role::Data0).max(width(Role::Dst));
            (offset, offset + element)
        }
    };
    let base = values.of(address, 0);
    let bytes = u64::from(base.least()) + first..u64::from(base.most()) + end;
    let is_understood = first < end && bytes.end <= u32::MAX.into();
    if is_understood { bytes } else { ALL_BYTES }
}
