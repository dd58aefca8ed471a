//! Why one form does not fit an instruction.

use super::error::{Culprit, Problem};

/// Why a form does not fit, and how far it got. The form that gets furthest is reported.
#[derive(Clone, Copy)]
pub(super) struct Failure {
    pub(super) progress: u8,
    pub(super) culprit: Culprit,
    pub(super) problem: Problem,
}

/// The steps of encoding, in order. Each operand is a step of its own.
pub(super) mod progress {
    pub(crate) const MODIFIER_NAMES: u8 = 1;
    pub(crate) const MISSING_MODIFIER: u8 = 2;
    pub(crate) const OPERAND_COUNT: u8 = 3;
    pub(crate) const MODIFIER_VALUES: u8 = 4;
    pub(crate) const OPERANDS: u8 = 5;
    pub(crate) const RULES: u8 = u8::MAX;
}

impl Failure {
    pub(super) fn early(problem: Problem) -> Self {
        Self::at(0, Culprit::Mnemonic, problem)
    }

    pub(super) fn late(culprit: Culprit, problem: Problem) -> Self {
        Self::at(progress::RULES, culprit, problem)
    }

    pub(super) fn at(progress: u8, culprit: Culprit, problem: Problem) -> Self {
        Self {
            progress,
            culprit,
            problem,
        }
    }

    /// This failure as it reads in an instruction with `count` operands before these.
    pub(super) fn after(mut self, count: usize) -> Self {
        if let Culprit::Operand(index) = &mut self.culprit {
            *index += count;
        }
        self.progress += progress::OPERANDS + 2 * count as u8;
        self
    }
}
