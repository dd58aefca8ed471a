//! Follows one wave, or one path, through its instructions.

use alloc::vec::Vec;

use wavetrap_isa::{Register, RegisterFile};

use crate::counters::Outstanding;
use crate::engine::Engine;
use crate::profile::Profile;
use crate::register_set::RegisterSet;
use crate::rules::{GivenKind, HAZARDS};
use crate::sequences::Sequences;
use crate::violation::Violation;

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

    /// Adds what another path to the same place has left, and says whether that changed anything.
    pub fn join(&mut self, other: &Self) -> bool {
        self.outstanding.join(&other.outstanding) | self.sequences.join(&other.sequences)
    }
}
