//! Finds the barriers at which a write to LDS may be in flight while its bytes are read.
//!
//! A kernel with several buffers fills one across a barrier while it reads another. The buffers
//! often take turns, so addresses are followed from one barrier to the next, and not joined over a loop.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rustc_hash::FxHashSet;
use wavetrap_isa::registers::Counter;
use wavetrap_isa::{
    AddressSpace, Flow, Instruction, InstructionClass, Modifier, Opcode, Role, VgprMsb,
};

use super::Launch;
use crate::graph::{Block, BlockId, Edge, Graph, Placed};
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
    is_in_subroutine: bool,
    /// What a read of its bytes means for that barrier.
    verdict: Verdict,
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

    fn doubt_writes(&mut self, is_doubted: impl Fn(&Write) -> bool) {
        self.update_writes(|mut write| {
            if is_doubted(&write) {
                write.verdict = Verdict::Open;
            }
            Some(write)
        });
    }
}

/// A block, and a place in [`Graph::instructions`] within it or at its end.
type Point = (BlockId, usize);

/// Where waves may be once they have passed some number of barriers.
type Phase = BTreeMap<Point, State>;

/// Whether the writes to LDS that are in flight at a barrier need a wait before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Unneeded,
    /// Their bytes are only read on paths that may not exist.
    Open,
    Needed,
}

/// The verdicts for the barriers that a kernel reaches, by their addresses.
pub(super) type Verdicts = BTreeMap<u64, Verdict>;

struct Search<'a> {
    graph: &'a Graph,
    counter: Counter,
    /// The blocks that are reached with no call.
    body: FxHashSet<BlockId>,
    /// Where returns and other jumps to unknown addresses are taken to lead.
    landings: BTreeSet<BlockId>,
    steps_left: usize,
    verdicts: Verdicts,
}

/// `hidden` are the blocks that only a lost jump can reach, and `counter` counts the kernel's accesses
/// to LDS. Code that cannot be followed gets no verdicts.
pub(super) fn verdicts(
    graph: &Graph,
    launch: &Launch,
    hidden: &[BlockId],
    counter: Counter,
) -> Option<Verdicts> {
    let start = graph.locate(launch.entry)?;
    let blocks = graph.reachable_from(start.0);
    let size: usize = blocks.iter().map(|&it| graph[it].instructions.len()).sum();
    let calls = blocks.iter().map(|&it| &graph[it]).filter(|it| it.calls());
    let after_calls = calls.filter_map(|it| it.next?.block());
    let mut search = Search {
        graph,
        counter,
        body: graph.outside_calls([start.0]),
        landings: after_calls.chain(hidden.iter().copied()).collect(),
        steps_left: MOST_PASSES * size,
        verdicts: Verdicts::new(),
    };
    let state = State {
        values: Values::at_launch(launch.work_item_id),
        writes: BTreeSet::new(),
    };
    search.follow_phases(Phase::from([(start, state)]))?;
    Some(search.verdicts)
}

impl Search<'_> {
    /// Goes from barrier to barrier, until the waves are where they have been before.
    fn follow_phases(&mut self, mut phase: Phase) -> Option<()> {
        let mut phases: Vec<Phase> = Vec::new();
        let mut turns = BTreeMap::<Point, Vec<State>>::new();
        while !(phases.iter().rev().take(TURNS * TURNS)).any(|it| *it == phase) {
            let mut next = Phase::new();
            for (&point, state) in &phase {
                self.follow(point, state, &mut next)?;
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
        Some(())
    }

    fn note(&mut self, barrier: u64, verdict: Verdict) {
        let known = self.verdicts.entry(barrier).or_insert(verdict);
        *known = verdict.max(*known);
    }

    /// There is no answer for a call through registers, or for one whose return cannot be followed.
    fn successors(&self, block: &Block) -> Option<Vec<BlockId>> {
        let lands = |next: Edge| next.block().is_none_or(|it| self.landings.contains(&it));
        match (block.flow, block.target) {
            (Flow::Call, Some(Edge::Block(callee))) if block.next.is_none_or(lands) => {
                Some(vec![callee])
            }
            _ if block.calls() => None,
            (_, Some(Edge::Unknown)) => Some(self.landings.iter().copied().collect()),
            _ => Some(block.successors().collect()),
        }
    }

    /// Follows every path from `start` to its next barrier, and adds what it brings there to `next`.
    fn follow(&mut self, start: Point, state: &State, next: &mut Phase) -> Option<()> {
        let mut states = BTreeMap::from([(start, (state.clone(), 0))]);
        let mut changed = BTreeSet::from([start]);
        'blocks: while let Some(point @ (id, first)) = changed.pop_first() {
            let (block, is_subroutine) = (&self.graph[id], !self.body.contains(&id));
            let mut state = states[&point].0.clone();
            for index in first..block.instructions.end {
                let placed = &self.graph.instructions()[index];
                self.execute(placed, is_subroutine, &mut state)?;
                if arrives(&placed.instruction) {
                    let known = next.entry((id, index + 1)).or_insert_with(|| state.clone());
                    known.merge(&state, Values::join);
                    continue 'blocks;
                }
            }
            if block.target == Some(Edge::Unknown) && !is_subroutine {
                state.doubt_writes(|_| true);
                // The jump may as well lead to a read that other paths reach.
                for barrier in state.writes.iter().filter_map(|it| it.crossed) {
                    self.note(barrier, Verdict::Open);
                }
            }
            // A subroutine keeps its state from call to call in flags, which rule out most of its paths.
            if is_decision(&self.graph.last_of(id).instruction) {
                state.doubt_writes(|it| it.is_in_subroutine);
            }
            let successors = self.successors(block)?;
            self.steps_left = self.steps_left.checked_sub(successors.len())?;
            for successor in successors {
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

    fn execute(
        &mut self,
        placed: &Placed,
        is_in_subroutine: bool,
        state: &mut State,
    ) -> Option<()> {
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
            for (barrier, verdict) in met.filter_map(|it| Some((it.crossed?, it.verdict))) {
                self.note(barrier, verdict);
            }
        }
        // The rule is not about atomics that return a value.
        let is_write =
            instruction.stores_to(AddressSpace::Lds) && instruction.operand(Role::Dst).is_none();
        if is_write && instruction.is(InstructionClass::Ds) {
            let bytes = bytes_of(instruction, &state.values);
            state.writes.insert(Write {
                start: bytes.start,
                end: bytes.end,
                crossed: None,
                is_waited_for: false,
                is_in_subroutine,
                verdict: Verdict::Needed,
            });
        }

        if waits_on(instruction, self.counter) {
            state.update_writes(|write| {
                write.crossed.is_some().then_some(Write {
                    is_waited_for: true,
                    ..write
                })
            });
        }
        if arrives(instruction) {
            self.note(placed.address, Verdict::Unneeded);
            state.update_writes(|write| {
                let crossed = write.crossed.or(Some(placed.address));
                (!write.is_waited_for).then_some(Write { crossed, ..write })
            });
        }
        state.values.execute(instruction);
        Some(())
    }
}

/// Whether it is a conditional branch that does more than skip code which no lane would run.
fn is_decision(instruction: &Instruction) -> bool {
    instruction.flow() == Flow::Conditional && instruction.opcode() != Opcode::SCbranchExecz
}

/// As in the rule itself, a wait for any count is taken to cover what will be read next.
pub(super) fn waits_on(instruction: &Instruction, counter: Counter) -> bool {
    let limit = counter.limit(instruction.isa().target());
    (instruction.waits()).any(|(it, count)| it == counter && Some(count) < limit)
}

/// Whether a wave arrives at a barrier with it.
pub(super) fn arrives(instruction: &Instruction) -> bool {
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
