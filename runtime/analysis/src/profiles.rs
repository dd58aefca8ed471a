//! Works out the profile of each different instruction once.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavetrap_hazards::{Assumptions, Engine, Profile};
use wavetrap_isa::{Instruction, Target, VgprMsb};

use crate::graph::{BlockId, Graph, Placed};

/// Once this many have been used, the others are dropped before the next graph.
const MOST_KEPT: usize = 1 << 17;

pub(crate) struct Profiles {
    engine: Arc<Engine>,
    known: FxHashMap<(Instruction, VgprMsb), Arc<Profile>>,
    /// Those that have not been used since the last were dropped.
    older: FxHashMap<(Instruction, VgprMsb), Arc<Profile>>,
}

/// A graph with the profile of each of its instructions.
#[derive(Clone)]
pub(crate) struct Profiled<'a> {
    pub(crate) graph: &'a Graph,
    pub(crate) engine: Arc<Engine>,
    pub(crate) profiles: Vec<Arc<Profile>>,
}

impl Profiles {
    pub(crate) fn new(target: Target, assumptions: Assumptions) -> Self {
        Self {
            engine: Engine::new(target, assumptions).into(),
            known: FxHashMap::default(),
            older: FxHashMap::default(),
        }
    }

    pub(crate) fn of<'a>(&mut self, graph: &'a Graph) -> Profiled<'a> {
        if self.known.len() > MOST_KEPT {
            std::mem::swap(&mut self.known, &mut self.older);
            self.known.clear();
        }
        let profiles = graph.instructions().iter().map(|placed| {
            let new = || (self.engine).profile_in_banks(placed.instruction, placed.banks);
            let key = (placed.instruction, placed.banks);
            let find = || self.older.remove(&key).unwrap_or_else(|| new().into());
            self.known.entry(key).or_insert_with(find).clone()
        });
        Profiled {
            graph,
            profiles: profiles.collect(),
            engine: self.engine.clone(),
        }
    }
}

impl Profiled<'_> {
    pub(crate) fn block(
        &self,
        block: BlockId,
    ) -> impl DoubleEndedIterator<Item = (&Placed, &Profile)> {
        let profiles = self.profiles[self.graph[block].instructions.clone()].iter();
        let instructions = self.graph.instructions_of(block).iter();
        instructions.zip(profiles.map(|it| &**it))
    }
}
