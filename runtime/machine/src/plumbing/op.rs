//! An instruction with all that can be worked out before it runs.

use std::ops::Range;

use wavetrap_isa::Operand;
use wavetrap_isa::internal::Trait;
use wavetrap_isa::{Instruction, Modifier, Role, Unit};

use super::{AccessPlan, AluPlan, Function};
use crate::context::{Context, Step};
use crate::facts::{Facts, Mask};
use crate::footprint::Footprint;
use crate::storage::Storage;
use crate::wave::vectors::row;

/// The operands of a role, for behaviours that take the whole wave.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub(crate) place: Storage,
    /// How many registers it has.
    pub(crate) words: u8,
    pub(crate) written: bool,
}

impl Span {
    /// Its rows, which a scalar operand has none of.
    pub(crate) fn rows(&self) -> Range<usize> {
        let first = self.place.row();
        first.map_or(0..0, |first| first..first + usize::from(self.words))
    }
}

/// What the plumbing of each kind of instruction needs.
#[derive(Clone)]
#[allow(
    clippy::large_enum_variant,
    reason = "a box would cost every instruction a load"
)]
pub(crate) enum Plan {
    None,
    Alu(AluPlan),
    Access(AccessPlan),
}

/// How an instruction fits into a [`BasicBlock`](crate::basic_block::BasicBlock).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OpClass {
    /// It can be left out.
    Idle,
    /// It computes or moves data, whatever the PC and the clock are.
    Data,
    /// It may use the PC or the clock, or change the wave's state, and so ends a block.
    Control,
}

pub(crate) type Execute = fn(&mut Context, &Op) -> Step;

#[derive(Clone, Copy)]
pub(crate) enum Behaviour {
    Lanewise(Function),
    Whole(Execute),
    /// It changes nothing in the wave.
    Idle(Execute),
}

/// The roles whose operands an [`Op`] keeps.
const ROLES: usize = Role::ALL.len();

#[derive(Clone)]
#[repr(C)]
pub(crate) struct Op {
    pub(crate) execute: Execute,
    pub(crate) footprint: Footprint,
    pub(crate) size: u64,
    pub(crate) plan: Plan,
    pub(crate) class: OpClass,
    pub(crate) is_vector: bool,
    pub(crate) spans: [Span; ROLES],
    pub(crate) instruction: Instruction,
    /// The second half of a pair.
    pub(crate) second: Option<Box<Op>>,
}

impl Op {
    /// Where one of its operands is, before MODE or M0 moves it.
    pub(crate) fn place_of(&self, operand: &Operand) -> Storage {
        Storage::of(operand, self.instruction.isa().target())
    }

    /// What the spec says of its target.
    pub(crate) fn facts(&self) -> &'static Facts {
        Facts::of(self.instruction.isa().target())
    }

    pub(crate) fn accesses_memory(&self) -> bool {
        let unit = self.instruction.encoding().unit();
        matches!(unit, Unit::Smem | Unit::Lds | Unit::Vmem)
    }

    #[inline]
    pub(crate) fn storage(&self, role: Role) -> Storage {
        self.spans[role as usize].place
    }

    #[inline]
    pub(crate) fn words(&self, role: Role) -> usize {
        self.spans[role as usize].words.into()
    }

    /// The first row of a vector operand. One that is none reads and writes a spare row.
    #[inline]
    pub(crate) fn row(&self, role: Role) -> usize {
        self.storage(role).row().unwrap_or(row::SOURCES)
    }

    /// The bits of its register that an operand of at most one word has.
    pub(crate) fn bits(&self, role: Role) -> Mask {
        match self.instruction.operand(role).filter(|it| it.ty.is_half()) {
            Some(half) => Mask(0xffff << (16 * u32::from(half.high))),
            None => Mask(u32::MAX),
        }
    }

    /// A value after its operand's absolute value and negation.
    pub(crate) fn with_signs(&self, role: Role, value: f64) -> f64 {
        let (abs, neg) = self
            .instruction
            .operand(role)
            .map_or((false, false), |it| (it.abs, it.neg));
        let value = if abs { value.abs() } else { value };
        if neg { -value } else { value }
    }

    /// The number in the instruction.
    #[inline]
    pub(crate) fn immediate(&self) -> u32 {
        match self.storage(Role::Imm) {
            Storage::Constant(number) => number as u32,
            _ => 0,
        }
    }

    /// A modifier's value, or zero where the form lacks it.
    pub(crate) fn modifier(&self, modifier: Modifier) -> u32 {
        self.instruction.modifier(modifier).unwrap_or_default() as u32
    }

    pub(crate) fn has(&self, wanted: Trait) -> bool {
        self.instruction.format().has(wanted)
    }

    pub(crate) fn is_vector(&self) -> bool {
        self.is_vector
    }
}

impl Context<'_> {
    /// The value of a scalar operand.
    #[inline]
    pub(crate) fn scalar(&self, op: &Op, role: Role) -> u64 {
        self.read(op.storage(role))
    }

    /// Puts the PC back on the instruction.
    pub(crate) fn stay(&mut self, op: &Op) {
        self.wave.pc = self.wave.pc.wrapping_sub(op.size);
    }
}
