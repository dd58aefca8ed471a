//! The rules that apply to one target.

use alloc::vec::Vec;

use wavetrap_isa::{Feature, Instruction, Target, VgprMsb};

use crate::profile::Profile;
use crate::rules::{Assumption, EVENTS, HAZARDS, Rule};

/// What some rules depend on, and instructions do not show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Assumptions {
    /// Memory accesses may be replayed after a page fault.
    pub xnack: bool,
    /// FLAT instructions may reach LDS. Compilers often know that one does not, and wait for less.
    pub flat_to_lds: bool,
}

impl Assumptions {
    /// The worst that can happen on `target`.
    pub fn for_target(target: Target) -> Self {
        Self {
            xnack: target.has(Feature::Xnack),
            flat_to_lds: true,
        }
    }

    fn holds(self, assumption: Assumption) -> bool {
        match assumption {
            Assumption::Xnack => self.xnack,
            Assumption::FlatToLds => self.flat_to_lds,
        }
    }
}

/// The rules of one target.
#[derive(Clone, Debug)]
pub struct Engine {
    pub(crate) target: Target,
    /// Places in [`HAZARDS`].
    pub(crate) hazards: Vec<usize>,
    /// Places in [`EVENTS`].
    events: Vec<usize>,
}

impl Engine {
    /// The rules that hold on `target` under some assumptions.
    pub fn new(target: Target, assumptions: Assumptions) -> Self {
        let applies = |rule: &Rule| {
            let is_met = |(needed, holds)| assumptions.holds(needed) == holds;
            rule.targets.contains(target) && rule.needs.is_none_or(is_met)
        };
        Self {
            target,
            hazards: (0..HAZARDS.len())
                .filter(|&at| applies(&HAZARDS[at].rule))
                .collect(),
            events: (0..EVENTS.len())
                .filter(|&at| applies(&EVENTS[at].rule))
                .collect(),
        }
    }

    /// Leaves out the hazards that none of `code` can complete, which makes tracking it faster.
    #[must_use]
    pub fn narrowed_to<'a>(mut self, code: impl Iterator<Item = &'a Instruction> + Clone) -> Self {
        self.hazards.retain(|&hazard| {
            let last = &HAZARDS[hazard].then;
            code.clone()
                .any(|it| last.registers(it, VgprMsb::ZERO).is_some())
        });
        self
    }

    /// What the rules need of an instruction of its target.
    pub fn profile(&self, instruction: Instruction) -> Profile {
        self.profile_in_banks(instruction, VgprMsb::ZERO)
    }

    /// The same, where MODE holds `msb`.
    pub fn profile_in_banks(&self, instruction: Instruction, msb: VgprMsb) -> Profile {
        Profile::new(instruction, msb, &self.hazards, &self.events)
    }
}
