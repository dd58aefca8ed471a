//! Runs the rules for waits and hazards over one program, and remembers each step.
//!
//! Thousands of waves take the same few paths through a handler, so nearly every step has been
//! taken before, and costs one lookup.

use indexmap::IndexSet;
use wavetrap_hazards::{Assumptions, Engine, Given, Profile, Tracker, Violation};
use wavetrap_isa::{Instruction, Isa, decode};
use wavetrap_machine::Code;

/// A watcher that has met more states than this starts afresh before its next case.
const MOST_STATES: usize = 50_000;

/// What a wave has left unfinished, as a place among the states of a [`Watcher`].
#[derive(Clone, Copy, Debug)]
pub(super) struct State(usize);

/// What one instruction does to one state.
struct Transition {
    instruction: usize,
    to: State,
    violations: Vec<Violation>,
}

pub(super) struct Watcher {
    engine: Engine,
    /// The profile of each word that has run as an instruction.
    profiles: Vec<Option<Profile>>,
    /// Each tracker, with the instruction that led to it. That leaves a state few transitions.
    states: IndexSet<(Tracker, Option<usize>)>,
    /// The transitions that are known from each state.
    transitions: Vec<Vec<Transition>>,
}

impl Watcher {
    pub(super) fn new(isa: Isa, levels: &[Code]) -> Self {
        let starts = levels.iter().flat_map(|code| {
            let offsets = (0..code.bytes().len()).step_by(4);
            offsets.map(|offset| &code.bytes()[offset..])
        });
        let instructions: Vec<_> = starts.map(|bytes| decode(isa, bytes).ok()).collect();
        let engine = Engine::new(isa.target(), Assumptions::for_target(isa.target()));
        Self {
            engine: engine.narrowed_to(instructions.iter().flatten()),
            profiles: vec![None; instructions.len()],
            states: IndexSet::new(),
            transitions: Vec::new(),
        }
    }

    /// Bounds its memory. No earlier [`State`] may be used afterwards.
    pub(super) fn trim(&mut self) {
        if self.states.len() > MOST_STATES {
            self.states.clear();
            self.transitions.clear();
        }
    }

    /// The state of a wave that enters the handler.
    pub(super) fn start(&mut self, given: impl IntoIterator<Item = Given>) -> State {
        self.intern(Tracker::given(&self.engine, given), None)
    }

    /// Advances `state` by the instruction that starts at the word `index`, and gives the rules that it breaks.
    #[inline]
    pub(super) fn execute(
        &mut self,
        state: &mut State,
        index: usize,
        instruction: &Instruction,
    ) -> &[Violation] {
        let from = *state;
        let mut known = self.transitions[from.0].iter();
        let place = match known.position(|it| it.instruction == index) {
            Some(place) => place,
            None => self.learn(from, index, instruction),
        };
        let transition = &self.transitions[from.0][place];
        *state = transition.to;
        &transition.violations
    }

    /// The oldest instruction that something may still have to wait for.
    pub(super) fn unfinished(&self, state: State) -> Option<usize> {
        self.states[state.0].0.unfinished()
    }

    /// The mnemonic of an instruction that has run.
    pub(super) fn mnemonic(&self, index: usize) -> &'static str {
        let profile = self.profiles[index].as_ref();
        let profile = profile.expect("the rules name only instructions that they were given");
        profile.instruction().mnemonic().name()
    }

    /// Works out a new transition, and gives its place among those of its state.
    #[cold]
    fn learn(&mut self, from: State, index: usize, instruction: &Instruction) -> usize {
        let profile = self.profiles[index].get_or_insert_with(|| self.engine.profile(*instruction));
        let mut tracker = self.states[from.0].0.clone();
        let violations = tracker.execute(profile, index);
        let to = self.intern(tracker, Some(index));
        let known = &mut self.transitions[from.0];
        known.push(Transition {
            instruction: index,
            to,
            violations,
        });
        known.len() - 1
    }

    fn intern(&mut self, tracker: Tracker, after: Option<usize>) -> State {
        let (place, _) = self.states.insert_full((tracker, after));
        self.transitions.resize_with(self.states.len(), Vec::new);
        State(place)
    }
}
