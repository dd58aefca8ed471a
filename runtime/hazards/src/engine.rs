//! The rules that apply to one target.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use once_cell::race::OnceBox;

use wavetrap_isa::{Feature, Instruction, Opcode, Target, VgprMsb};

use crate::profile::Profile;
use crate::rules::{Assumption, EVENTS, HAZARDS, Pattern, Rule};

/// What some rules depend on, and instructions do not show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Assumptions {
    /// Memory accesses may be replayed after a page fault.
    pub xnack: bool,
    /// FLAT instructions may reach LDS. Compilers often know that one does not, and wait for less.
    pub flat_to_lds: bool,
    /// Every caution of compilers counts, even those that AMD's hand-written kernels ignore throughout.
    /// Cautions then also reach across calls, where compilers drop them, and a matrix product is
    /// one wait state though it must wait for the one before it to leave the unit.
    pub strict: bool,
    /// When an access to LDS, or a barrier, needs the wave's earlier writes to LDS done.
    pub lds_overlap: LdsOverlap,
}

/// Whether the accesses to LDS that a wave has in flight touch what is used next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LdsOverlap {
    /// They always do.
    Always,
    /// They do until the wave waits on their counter, for any count. A kernel that fills one buffer
    /// while it reads another leaves writes in flight on purpose. After the first such wait there is
    /// other data to read, so later loads into LDS are not followed.
    UntilFirstWait,
    /// They never do, or the caller compares the addresses.
    Never,
}

impl Assumptions {
    /// The worst that can happen on `target`.
    pub fn for_target(target: Target) -> Self {
        Self {
            xnack: target.has(Feature::Xnack),
            flat_to_lds: true,
            strict: true,
            lds_overlap: LdsOverlap::Always,
        }
    }

    /// What compilers and the authors of kernels allow for on `target`.
    pub fn for_kernels(target: Target) -> Self {
        Self {
            // With no GLOBAL instructions, FLAT serves for the accesses that are known to miss LDS.
            flat_to_lds: Opcode::GlobalLoadDword.mnemonic(target).is_some(),
            strict: false,
            lds_overlap: LdsOverlap::UntilFirstWait,
            ..Self::for_target(target)
        }
    }

    fn holds(self, assumption: Assumption) -> bool {
        match assumption {
            Assumption::Xnack => self.xnack,
            Assumption::FlatToLds => self.flat_to_lds,
            Assumption::Strict => self.strict,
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
    pub(crate) events: Vec<usize>,
    pub(crate) assumptions: Assumptions,
    /// For each opcode that has been met, the rules that it can have a part in.
    relevant: Arc<[OnceBox<Relevant>]>,
}

/// Most rules are about few opcodes, and trying only those makes a profile several times as quick to work out.
#[derive(Debug, Default)]
pub(crate) struct Relevant {
    pub(crate) hazards: Vec<usize>,
    pub(crate) events: Vec<usize>,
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
            assumptions,
            relevant: Opcode::ALL.iter().map(|_| OnceBox::new()).collect(),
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
        self.relevant = Opcode::ALL.iter().map(|_| OnceBox::new()).collect();
        self
    }

    /// What the rules need of an instruction of its target.
    pub fn profile(&self, instruction: Instruction) -> Profile {
        self.profile_in_banks(instruction, VgprMsb::ZERO)
    }

    /// The same, where MODE holds `msb`.
    pub fn profile_in_banks(&self, instruction: Instruction, msb: VgprMsb) -> Profile {
        match instruction.second() {
            None => Profile::new(self, self.relevant_to(&instruction), instruction, msb),
            Some(_) => {
                let all = Relevant {
                    hazards: self.hazards.clone(),
                    events: self.events.clone(),
                };
                Profile::new(self, &all, instruction, msb)
            }
        }
    }

    fn relevant_to(&self, instruction: &Instruction) -> &Relevant {
        let target = self.target;
        let may_fit = |pattern: &Pattern| {
            let mut forms = instruction.mnemonic().forms(target);
            forms.any(|form| pattern.may_fit(form, target))
        };
        let in_hazard = |&&at: &&usize| {
            let steps = HAZARDS[at].steps.iter();
            let patterns = steps.flat_map(|it| [&it.pattern, &it.unless]);
            patterns.chain([&HAZARDS[at].then]).any(may_fit)
        };
        let in_event =
            |&&at: &&usize| may_fit(&EVENTS[at].pattern) || may_fit(&EVENTS[at].also_done_by);
        self.relevant[instruction.opcode() as usize].get_or_init(|| {
            Box::new(Relevant {
                hazards: self.hazards.iter().filter(in_hazard).copied().collect(),
                events: self.events.iter().filter(in_event).copied().collect(),
            })
        })
    }
}
