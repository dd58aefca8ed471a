//! The rows of hazards.yaml, which explains their keys, as the macro expands them.

use core::hash::{Hash, Hasher};
use wavetrap_isa::internal::Form;

use wavetrap_isa::internal::{
    ByTarget, Condition, FileRange, Operands, Quantity, QuantityOrigin, Selection, Trait,
};
use wavetrap_isa::registers::{self, Counter, Field, Message};
use wavetrap_isa::{
    Encoding, Flow, Instruction, Modifier, Opcode, RegisterFile, Role, Target, TargetSet, VgprMsb,
    WaveSize,
};

use crate::register_set::RegisterSet;

/// A row of the spec: a hazard, or a kind of work that a counter counts.
#[derive(Debug)]
pub struct Rule {
    /// Its name, such as `dpp-after-exec`.
    pub name: &'static str,
    /// The rule in words.
    pub text: &'static str,
    /// The manual and section, or the file and symbol, that it is from.
    pub source: &'static str,
    /// Whether it is in no manual, and rests on the caution of compilers alone.
    pub is_caution: bool,
    /// The targets that have it.
    pub targets: TargetSet,
    pub(crate) needs: Option<(Assumption, bool)>,
}

impl Rule {
    /// The rules about instructions that are too close together.
    pub fn hazards() -> impl Iterator<Item = &'static Self> + Clone {
        HAZARDS.iter().map(|hazard| &hazard.rule)
    }

    /// The rules about work that a wait must cover.
    pub fn counted() -> impl Iterator<Item = &'static Self> + Clone {
        EVENTS.iter().map(|event| &event.rule)
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self, other)
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        core::ptr::hash(self, state);
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Assumption {
    Xnack,
    FlatToLds,
    Strict,
}

#[derive(Debug)]
pub(crate) enum Mark {
    Selection(Selection),
    File(RegisterFile),
    Hwreg,
}

#[derive(Debug)]
pub(crate) struct Alternative {
    condition: Condition,
    marks: &'static [Mark],
}

/// A condition whose alternatives mark registers.
#[derive(Debug)]
pub(crate) struct Pattern(&'static [Alternative]);

/// How an instruction fits a [`Pattern`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fit {
    pub(crate) marked: RegisterSet,
    /// Whether it fits an alternative that marks nothing, and so holds whatever the registers are.
    pub(crate) is_unconditional: bool,
}

impl Pattern {
    pub(crate) fn fit(&self, instruction: &Instruction, msb: VgprMsb) -> Option<Fit> {
        let mut found = None;
        for half in instruction.halves() {
            for alternative in self.0 {
                if alternative.condition.holds_for_half(&half) {
                    let fit: &mut Fit = found.get_or_insert_default();
                    fit.is_unconditional |= alternative.marks.is_empty();
                    for mark in alternative.marks {
                        mark.add_to(&mut fit.marked, &half, msb);
                    }
                }
            }
        }
        found
    }

    /// Whether some instruction of a form can fit.
    pub(crate) fn may_fit(&self, form: Form, target: Target) -> bool {
        (self.0.iter()).any(|it| it.condition.holds_for_form(form, target) != Some(false))
    }

    /// The registers through which an instruction fits. They are all, if it marks none.
    pub(crate) fn registers(&self, instruction: &Instruction, msb: VgprMsb) -> Option<RegisterSet> {
        match self.fit(instruction, msb)? {
            fit if fit.is_unconditional => Some(RegisterSet::ALL),
            fit => (!fit.marked.is_empty()).then_some(fit.marked),
        }
    }
}

impl Mark {
    fn add_to(&self, set: &mut RegisterSet, instruction: &Instruction, msb: VgprMsb) {
        let target = instruction.isa().target();
        match *self {
            Self::Selection(ref selection) => {
                *set |= RegisterSet::selected(instruction, msb, selection);
            }
            Self::File(file) => {
                let indices = None;
                *set |= RegisterSet::of(target, FileRange { file, indices }.registers(target));
            }
            Self::Hwreg => {
                if let Some(named) = instruction.hwreg_operand() {
                    set.insert_hwreg(named.id);
                }
            }
        }
    }
}

/// How far a step of a hazard reaches.
pub(crate) struct Window {
    /// For 2, 4, 8 and 16 passes.
    pub(crate) states: ByTarget<[u8; 4]>,
    pub(crate) valus: Option<[u8; 4]>,
    pub(crate) trans: Option<u8>,
    pub(crate) clause: Option<Quantity>,
}

/// A step of a hazard before its last.
pub(crate) struct Step {
    pub(crate) pattern: Pattern,
    /// Without one, that of the step before goes on.
    pub(crate) window: Option<Window>,
    pub(crate) unless: Pattern,
    pub(crate) same_instruction: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    SameRange,
    OtherRange,
    OtherOpcode,
    SameAddress,
    SameHalf,
    ReadsBoth,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GivenKind {
    UnknownCode,
    LastVgpr,
    VccSgprs,
    ExpertScheduling,
}

pub(crate) struct Run {
    pub(crate) opcode: Opcode,
    wave32: u8,
    wave64: u8,
}

impl Run {
    pub(crate) fn length(&self, wave_size: WaveSize) -> u8 {
        match wave_size {
            WaveSize::Wave32 => self.wave32,
            WaveSize::Wave64 => self.wave64,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mend {
    pub(crate) opcode: Opcode,
    pub(crate) operands: &'static [MendOperand],
}

#[derive(Debug)]
pub(crate) enum MendOperand {
    Number(u16),
    /// The first register of a file.
    Register(RegisterFile),
    /// An immediate of all ones but for this field.
    Cleared(&'static Field),
}

pub(crate) struct Hazard {
    pub(crate) rule: Rule,
    pub(crate) given: Option<GivenKind>,
    pub(crate) marks: &'static [FileRange],
    pub(crate) steps: &'static [Step],
    pub(crate) then: Pattern,
    pub(crate) pairs: bool,
    pub(crate) unless_run: Option<Run>,
    pub(crate) until_done: bool,
    pub(crate) but_for: Option<Counter>,
    pub(crate) relation: Option<Relation>,
    pub(crate) shortened_by: Option<Quantity>,
    pub(crate) mend: Option<Mend>,
}

/// Events of one order on one counter complete in the order of their issue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Order(u8);

/// Work that an instruction leaves outstanding on a counter.
pub(crate) struct Event {
    pub(crate) rule: Rule,
    pub(crate) pattern: Pattern,
    /// Whether the marked registers are sources that it holds, and not results.
    pub(crate) holds: bool,
    pub(crate) counter: ByTarget<Counter>,
    pub(crate) order: ByTarget<Order>,
    pub(crate) overwrites: TargetSet,
    pub(crate) also_done_by: Pattern,
}

/// A bit for each of [`EVENTS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct EventSet(pub(crate) u64);

impl EventSet {
    pub(crate) fn contains(self, event: usize) -> bool {
        self.0 >> event & 1 == 1
    }
}

pub(crate) struct Fence {
    pub(crate) condition: Condition,
    pub(crate) events: EventSet,
    pub(crate) results: bool,
}

wavetrap_codegen::hazards!();
