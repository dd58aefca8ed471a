//! Basic blocks, and the edges between them.

mod discovery;
mod pc_relative;

use std::ops::{Index, Range};

use rustc_hash::FxHashSet;
use wavetrap_isa::{Flow, Instruction, Isa, VgprMsb};

use discovery::Discovery;

/// A jump through registers can reveal code that holds another. After this many, the rest are not followed.
const MOST_ROUNDS: usize = 16;

/// Machine code, with what is known about its functions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Code<'a> {
    /// Its processor and wave size.
    pub isa: Isa,
    /// The address of its first byte.
    pub address: u64,
    /// Its bytes, with any relocations applied.
    pub bytes: &'a [u8],
    /// The addresses at which waves or unknown callers enter it.
    pub entries: Vec<u64>,
    /// The addresses that no instruction goes on to from the one before, since a function ends there.
    pub ends: Vec<u64>,
}

impl<'a> Code<'a> {
    /// Code at address 0 that is entered at its start.
    pub fn new(isa: impl Into<Isa>, bytes: &'a [u8]) -> Self {
        Self {
            isa: isa.into(),
            address: 0,
            bytes,
            entries: vec![0],
            ends: Vec::new(),
        }
    }
}

/// An instruction with its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placed {
    /// Where it starts.
    pub address: u64,
    /// The instruction.
    pub instruction: Instruction,
    /// The top bits that MODE gives to its VGPRs, on the first path that was found to it.
    pub banks: VgprMsb,
}

impl Placed {
    /// The address after it.
    pub fn end(&self) -> u64 {
        self.address.wrapping_add(self.instruction.size() as u64)
    }
}

/// The place of a [`Block`] in its [`Graph`]. They rise with the addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(usize);

impl BlockId {
    /// Its place in [`Graph::blocks`].
    pub fn index(self) -> usize {
        self.0
    }
}

/// Where a wave can go from the end of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    /// To the start of a block.
    Block(BlockId),
    /// To an address that is outside the code, is past the end of a function, or holds no instruction.
    NoCode(u64),
    /// To an address in registers whose value is not known, as a return does.
    Unknown,
}

impl Edge {
    /// The block, if it leads to one.
    pub fn block(self) -> Option<BlockId> {
        match self {
            Self::Block(block) => Some(block),
            _ => None,
        }
    }
}

/// Instructions that are only entered at the first, and only left at the last. A call ends one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// Its places in [`Graph::instructions`]. There is at least one.
    pub instructions: Range<usize>,
    /// What its last instruction does.
    pub flow: Flow,
    /// Where a wave goes if it does not branch, or once a call has returned.
    pub next: Option<Edge>,
    /// Where its branch, jump or call leads.
    pub target: Option<Edge>,
    /// Whether a known path leads to it from an entry.
    pub is_reached: bool,
}

impl Block {
    /// The blocks that can run next, and the one that a call returns to.
    pub fn successors(&self) -> impl Iterator<Item = BlockId> + use<> {
        let edges = [self.next, self.target].into_iter().flatten();
        edges.filter_map(Edge::block)
    }

    /// Whether it ends with a call.
    pub fn calls(&self) -> bool {
        matches!(self.flow, Flow::Call | Flow::IndirectCall)
    }
}

/// The control-flow graph of some [`Code`].
///
/// It follows branches, calls, and addresses that are worked out from `s_getpc_b64`. Instructions
/// that none of those reach get blocks too, apart from padding.
#[derive(Clone, Debug)]
pub struct Graph {
    isa: Isa,
    instructions: Vec<Placed>,
    blocks: Vec<Block>,
    entries: Vec<BlockId>,
}

impl Graph {
    /// Decodes `code` along its paths.
    pub fn new(code: &Code) -> Self {
        let mut discovery = Discovery::new(code);
        let mut graph = discovery.graph();
        for _ in 0..MOST_ROUNDS {
            if !discovery.set_jumps(pc_relative::jumps(&graph)) {
                break;
            }
            graph = discovery.graph();
        }
        graph
    }

    /// The processor and the wave size.
    pub fn isa(&self) -> Isa {
        self.isa
    }

    /// The instructions of all blocks, in the order of the blocks.
    pub fn instructions(&self) -> &[Placed] {
        &self.instructions
    }

    /// The blocks, by rising address.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The id of each block.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        (0..self.blocks.len()).map(BlockId)
    }

    /// The blocks at the code's entries.
    pub fn entries(&self) -> &[BlockId] {
        &self.entries
    }

    /// The instructions of one block.
    ///
    /// # Panics
    /// If the block is from another graph, and this one has fewer blocks.
    pub fn instructions_of(&self, block: BlockId) -> &[Placed] {
        &self.instructions[self[block].instructions.clone()]
    }

    /// The last instruction of a block.
    ///
    /// # Panics
    /// If the block is from another graph, and this one has fewer blocks.
    pub fn last_of(&self, block: BlockId) -> &Placed {
        &self.instructions[self[block].instructions.end - 1]
    }

    /// The addresses of a block's bytes.
    ///
    /// # Panics
    /// If the block is from another graph, and this one has fewer blocks.
    pub fn addresses_of(&self, block: BlockId) -> Range<u64> {
        self.instructions_of(block)[0].address..self.last_of(block).end()
    }

    /// The block with the instruction that starts at `address`, and that instruction's place in [`Self::instructions`].
    pub fn locate(&self, address: u64) -> Option<(BlockId, usize)> {
        let start = |block: &Block| self.instructions[block.instructions.start].address;
        let after = self.blocks.partition_point(|it| start(it) <= address);
        // A branch into the middle of an instruction makes blocks that overlap.
        let mut candidates = (after.saturating_sub(2)..after).rev().map(BlockId);
        candidates.find_map(|block| {
            let own = self.instructions_of(block);
            let offset = own.binary_search_by_key(&address, |it| it.address).ok()?;
            Some((block, self[block].instructions.start + offset))
        })
    }

    /// The instruction that starts at `address`.
    pub fn at(&self, address: u64) -> Option<&Placed> {
        Some(&self.instructions[self.locate(address)?.1])
    }

    /// For each block, those that have it among their successors.
    pub fn predecessors(&self) -> Vec<Vec<BlockId>> {
        let mut all = vec![Vec::new(); self.blocks.len()];
        for block in self.ids() {
            for successor in self[block].successors() {
                all[successor.0].push(block);
            }
        }
        all
    }

    /// The blocks that a wave can reach from `start`, in the functions that it calls too.
    ///
    /// # Panics
    /// If the block is from another graph, and this one has fewer blocks.
    pub fn reachable_from(&self, start: BlockId) -> Vec<BlockId> {
        let mut seen = FxHashSet::from_iter([start]);
        let mut found = vec![start];
        let mut done = 0;
        while let Some(&block) = found.get(done) {
            found.extend(self[block].successors().filter(|&it| seen.insert(it)));
            done += 1;
        }
        found.sort_unstable();
        found
    }

    /// The blocks that are reached from `entries` with no call.
    pub(crate) fn outside_calls(
        &self,
        entries: impl IntoIterator<Item = BlockId>,
    ) -> FxHashSet<BlockId> {
        let (mut seen, mut found) = (FxHashSet::default(), Vec::from_iter(entries));
        while let Some(id) = found.pop() {
            let block = &self[id];
            if seen.insert(id) {
                let edges = [block.next, block.target.filter(|_| !block.calls())];
                found.extend(edges.into_iter().flatten().filter_map(Edge::block));
            }
        }
        seen
    }

    /// Works out the state at the start of each block. `join` says whether it has changed its first state.
    pub(crate) fn flow_forwards<S: Clone>(
        &self,
        starts: impl IntoIterator<Item = (BlockId, S)>,
        mut run: impl FnMut(BlockId, &mut S),
        join: impl Fn(&mut S, &S) -> bool,
    ) -> Vec<Option<S>> {
        let mut states = vec![None; self.blocks.len()];
        let mut changed = std::collections::BTreeSet::new();
        for (block, state) in starts {
            states[block.0] = Some(state);
            changed.insert(block);
        }
        while let Some(block) = changed.pop_first()
            && let Some(mut state) = states[block.0].clone()
        {
            run(block, &mut state);
            for successor in self[block].successors() {
                let is_news = match &mut states[successor.0] {
                    Some(known) => join(known, &state),
                    unknown => unknown.replace(state.clone()).is_none(),
                };
                if is_news {
                    changed.insert(successor);
                }
            }
        }
        states
    }
}

impl Index<BlockId> for Graph {
    type Output = Block;

    fn index(&self, block: BlockId) -> &Block {
        &self.blocks[block.0]
    }
}
