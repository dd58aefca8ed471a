//! Follows one wave, or one path, through its instructions.

use alloc::vec::Vec;

use wavetrap_isa::{Instruction, Register, RegisterFile};

use crate::counters::Outstanding;
use crate::engine::Engine;
use crate::profile::Profile;
use crate::register_set::RegisterSet;
use crate::rules::{GivenKind, HAZARDS};
use crate::sequences::Sequences;
use crate::violation::Violation;

/// More instructions than any sequence of rules asks for before one instruction.
const MOST_MENDS: usize = 16;

/// What is true of a wave before its first instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Given {
    /// Other code has run in it, as it has before a function or a trap handler.
    UnknownCode,
    /// This is the number of the last VGPR that it has allocated.
    LastVgpr(u8),
    /// VCC is held by the SGPR with this number and by the next.
    VccSgprs(u8),
    /// SCHED_MODE.DEP_MODE is 2.
    ExpertScheduling,
}

/// What the instructions so far have left unfinished. The default is a wave that has just started.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tracker {
    outstanding: Outstanding,
    sequences: Sequences,
}

impl Tracker {
    /// A wave of which these things are known.
    pub fn given(engine: &Engine, facts: impl IntoIterator<Item = Given>) -> Self {
        let mut tracker = Self::default();
        let target = engine.target;
        let one = |file, index, words| RegisterSet::of(target, [Register::new(file, index, words)]);
        for fact in facts {
            for &hazard in &engine.hazards {
                let row = &HAZARDS[hazard];
                let registers = match (row.given, fact) {
                    (Some(GivenKind::UnknownCode), Given::UnknownCode) => RegisterSet::of(
                        target,
                        row.marks.iter().flat_map(|it| it.registers(target)),
                    ),
                    (Some(GivenKind::LastVgpr), Given::LastVgpr(index)) => {
                        one(RegisterFile::Vgpr, index, 1)
                    }
                    (Some(GivenKind::VccSgprs), Given::VccSgprs(index)) => {
                        one(RegisterFile::Sgpr, index, 2)
                    }
                    (Some(GivenKind::ExpertScheduling), Given::ExpertScheduling) => {
                        RegisterSet::ALL
                    }
                    _ => continue,
                };
                tracker.sequences.assume(hazard, registers);
            }
        }
        tracker
    }

    /// Leaves out the hazards that none of `code` can complete. It must then be given only that code.
    pub fn narrow_to<'a>(&mut self, code: impl IntoIterator<Item = &'a Profile>) {
        let (mut completed, mut continued) = (0, 0);
        for profile in code {
            completed |= profile.completed;
            continued |= profile.continued;
        }
        let short = (0..HAZARDS.len()).filter(|&it| HAZARDS[it].steps.len() < 2);
        self.sequences.ignored = !(completed & short.fold(continued, |all, it| all | 1 << it));
    }

    /// Takes the next instruction, and gives the rules that it breaks. It then goes on as if they
    /// were mended. `place` is any number by which the caller knows the instruction.
    pub fn execute(&mut self, profile: &Profile, place: usize) -> Vec<Violation> {
        let mut found = Vec::new();
        self.outstanding.execute(profile, place, &mut found);
        self.sequences.execute(profile, place, &mut found);
        found
    }

    /// The oldest instruction that something may still have to wait for.
    pub fn unfinished(&self) -> Option<usize> {
        self.outstanding.oldest()
    }

    /// Whether some register has yet to get its result.
    pub fn awaits_results(&self) -> bool {
        self.outstanding.has_results()
    }

    /// Whether the instruction at `place` can still be the producer of a violation.
    pub fn involves(&self, place: usize) -> bool {
        self.outstanding.involves(place) || self.sequences.involves(place)
    }

    /// The instructions to put before that of `profile`, so that it breaks no rule that is `wanted`.
    ///
    /// # Errors
    ///
    /// The violation that no instruction mends.
    pub fn mends(
        &self,
        engine: &Engine,
        profile: &Profile,
        place: usize,
        wanted: impl Fn(&Violation) -> bool,
    ) -> Result<Vec<Instruction>, Violation> {
        let (mut tracker, mut mends) = (self.clone(), Vec::new());
        loop {
            let violations = tracker.clone().execute(profile, place);
            let Some(violation) = violations.into_iter().find(&wanted) else {
                return Ok(mends);
            };
            let mend = violation.mend(profile.instruction.isa());
            let mend = mend.filter(|_| mends.len() < MOST_MENDS).ok_or(violation)?;
            tracker.execute(&engine.profile(mend), place);
            mends.push(mend);
        }
    }

    /// Adds what another path to the same place has left, and says whether that changed anything.
    pub fn join(&mut self, other: &Self) -> bool {
        self.outstanding.join(&other.outstanding) | self.sequences.join(&other.sequences)
    }
}
