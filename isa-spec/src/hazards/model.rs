//! The rows of hazards.yaml, with every name resolved.

use serde::Deserialize;

use crate::effects::{Condition, FileRange, Quantity, Selection};
use crate::registers::{ByTarget, Field};
use crate::targets::TargetSet;

/// What a finding says of a row, and what tests are made from.
#[derive(Clone, Debug)]
pub struct Rule {
    /// Its name in the ids of findings.
    pub name: String,
    /// The rule in words.
    pub doc: String,
    /// Where it is from.
    pub source: String,
    /// Whether it is in no manual, and rests on what compilers do.
    pub caution: bool,
    /// The targets that have it.
    pub targets: TargetSet,
    /// What must be assumed, or must not be, for it to apply.
    pub needs: Option<(Assumption, bool)>,
    /// Instructions that show it, separated by `;`.
    pub examples: ByTarget<String>,
}

/// What is known of a program besides its instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assumption {
    /// Its memory accesses may be replayed.
    Xnack,
    /// Its FLAT instructions may reach LDS.
    FlatToLds,
    /// It heeds even the cautions that AMD's hand-written kernels ignore.
    Strict,
}

/// A condition whose alternatives mark registers. Without alternatives it picks nothing.
pub type Pattern = Vec<Alternative>;

/// One way to fit a [`Pattern`].
#[derive(Clone, Debug)]
pub struct Alternative {
    /// The instructions.
    pub condition: Condition,
    /// The registers that it marks in them.
    pub marks: Vec<Mark>,
}

/// Registers through which an instruction takes part in a rule.
#[derive(Clone, Debug)]
pub enum Mark {
    /// Some of its own.
    Selection(Selection),
    /// A whole file.
    File(String),
    /// The hwreg that it names.
    Hwreg,
}

/// How far a step of a hazard reaches.
#[derive(Clone, Debug, Default)]
pub struct Window {
    /// The wait states that end it, for 2, 4, 8 and 16 passes.
    pub states: ByTarget<[u8; 4]>,
    /// The VALU instructions that end it, for each of those passes.
    pub valus: Option<[u8; 4]>,
    /// The transcendental instructions that end it.
    pub trans: Option<u8>,
    /// One less than the instructions that end it.
    pub clause: Option<Quantity>,
}

/// A step of a hazard before its last.
#[derive(Clone, Debug)]
pub struct Step {
    /// The instructions that take it.
    pub pattern: Pattern,
    /// How far it reaches, unless that of the step before goes on.
    pub window: Option<Window>,
    /// The instructions that undo it.
    pub unless: Pattern,
    /// Whether the instruction that took the first step may take this one too.
    pub same_instruction: bool,
}

/// How the last instruction of a hazard must stand to the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "hazards.yaml explains them")]
pub enum Relation {
    SameRange,
    OtherRange,
    OtherOpcode,
    SameAddress,
    SameHalf,
    ReadsBoth,
}

/// What may take the place of a hazard's first instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "hazards.yaml explains them")]
pub enum Given {
    UnknownCode,
    LastVgpr,
    VccSgprs,
    ExpertScheduling,
}

/// A run of one instruction.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Run {
    /// Its opcode.
    pub of: String,
    /// Its length with 32 lanes.
    pub wave32: u8,
    /// Its length with 64 lanes.
    pub wave64: u8,
}

/// An instruction that cures a hazard or waits for a counter.
#[derive(Clone, Debug)]
pub struct Mend {
    /// Its opcode.
    pub opcode: String,
    /// Its operands.
    pub operands: Vec<MendOperand>,
}

/// An operand of a [`Mend`].
#[derive(Clone, Debug)]
pub enum MendOperand {
    /// A number.
    Number(u16),
    /// The first register of a file.
    Register(String),
    /// An immediate of all ones but for this field.
    Cleared(Box<Field>),
}

/// A sequence of instructions that hardware gets wrong.
#[derive(Clone, Debug)]
pub struct Hazard {
    /// Its name, its text and its targets.
    pub rule: Rule,
    /// What may take the place of its first step.
    pub given: Option<Given>,
    /// The registers that unknown code may have marked.
    pub marks: Vec<FileRange>,
    /// The steps before its last.
    pub steps: Vec<Step>,
    /// Its last step.
    pub then: Pattern,
    /// Whether its first step marks whole pairs.
    pub pairs: bool,
    /// The run that undoes its first step.
    pub unless_run: Option<Run>,
    /// Whether it ends when its memory instruction is known to be done.
    pub until_done: bool,
    /// A counter that need not be zero for that.
    pub but_for: Option<String>,
    /// How its last instruction must stand to the one before.
    pub relation: Option<Relation>,
    /// How many VALU instructions its last instruction lets remain.
    pub shortened_by: Option<Quantity>,
    /// Its cure, unless that is `s_nop` or there is none.
    pub mend: Option<Mend>,
}

/// Work that an instruction leaves outstanding on a counter.
#[derive(Clone, Debug)]
pub struct Event {
    /// Its name, its text and its targets.
    pub rule: Rule,
    /// The instructions, with their results or with the sources that they hold.
    pub pattern: Pattern,
    /// Whether the marked registers are sources.
    pub holds: bool,
    /// Its counter.
    pub counter: ByTarget<String>,
    /// The name of the order that it completes in.
    pub order: ByTarget<String>,
    /// The targets where a result of that order may replace its own.
    pub overwrites: TargetSet,
    /// The instructions that wait for it without naming its counter.
    pub also_done_by: Pattern,
}

/// Instructions that need some work done, whatever registers they use.
#[derive(Clone, Debug)]
pub struct Fence {
    /// The instructions.
    pub condition: Condition,
    /// The events, by their places in the list.
    pub events: Vec<usize>,
    /// Whether they also need every event that has results.
    pub results: bool,
}
