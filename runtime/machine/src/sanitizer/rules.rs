//! Runs the rules for waits and hazards over the path that each wave takes.
//!
//! Waves take the same few paths, so the work from one branch to the next is done once for each state.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use wavetrap_hazards::{Tracker, Violation};
use wavetrap_isa::Instruction;

use super::finding::{Defect, Findings, Key, Site};
use super::summary::Summaries;

/// With more transitions than this, it starts afresh.
const MOST_TRANSITIONS: usize = 1 << 14;

/// Where a wave has last branched to, with what it had left unfinished there.
#[derive(Clone)]
pub(super) struct Position {
    pub(super) pc: u64,
    tracker: Rc<Tracker>,
}

struct Transition {
    /// It keeps the address in the key from being used again.
    _from: Rc<Tracker>,
    to: Rc<Tracker>,
    violations: Vec<(Violation, Vec<Instruction>)>,
}

#[derive(Default)]
pub(super) struct Rules {
    start: Rc<Tracker>,
    states: FxHashSet<Rc<Tracker>>,
    /// By the address of the tracker, and those of the first and the last instruction.
    transitions: FxHashMap<(usize, u64, u64), Transition>,
}

impl Rules {
    pub(super) fn start(&self, pc: u64) -> Position {
        let tracker = self.start.clone();
        Position { pc, tracker }
    }

    /// Takes the instructions from `position` up to that of `last`, after which the wave goes to `next`.
    pub(super) fn advance(
        &mut self,
        summaries: &Summaries,
        position: &mut Position,
        last: Site,
        next: u64,
        findings: &mut Findings,
    ) {
        if self.transitions.len() > MOST_TRANSITIONS {
            self.transitions.clear();
            self.states.clear();
        }
        let key = (Rc::as_ptr(&position.tracker).addr(), position.pc, last.pc);
        let transition = (self.transitions.entry(key))
            .or_insert_with(|| learn(&mut self.states, summaries, position, last.pc));
        for (violation, mends) in &transition.violations {
            let pc = violation.consumer as u64;
            findings.add(Key::Violation(pc, violation.rule.name), || {
                let (violation, mends) = (*violation, mends.clone());
                (Site { pc, ..last }, Defect::Violation { violation, mends })
            });
        }
        position.pc = next;
        position.tracker.clone_from(&transition.to);
    }
}

#[cold]
fn learn(
    states: &mut FxHashSet<Rc<Tracker>>,
    summaries: &Summaries,
    from: &Position,
    last: u64,
) -> Transition {
    let profiles = || {
        let mut next = from.pc;
        std::iter::from_fn(move || {
            let (pc, profile) = (next, &(next <= last).then(|| summaries.get(next))??.profile);
            next += profile.instruction().size() as u64;
            Some((pc as usize, profile))
        })
    };
    let mut tracker = Tracker::clone(&from.tracker);
    let is_broken = profiles().fold(false, |any, (pc, it)| {
        any | !tracker.execute(it, pc).is_empty()
    });

    // A mend needs the state before its consumer, which is too large to keep at each step.
    let mut violations = Vec::new();
    let mut again = Tracker::clone(&from.tracker);
    for (pc, profile) in profiles().filter(|_| is_broken) {
        let before = again.clone();
        for violation in again.execute(profile, pc) {
            let mends = before.mends(&summaries.engine, profile, pc, |it| {
                it.rule == violation.rule
            });
            violations.push((violation, mends.unwrap_or_default()));
        }
    }

    let to = states
        .get(&tracker)
        .cloned()
        .unwrap_or_else(|| tracker.into());
    states.insert(to.clone());
    Transition {
        _from: from.tracker.clone(),
        to,
        violations,
    }
}
