//! The fast path of the decoder: a test with no branch in it, which the operands of nearly all real instructions pass.
//!
//! To pass proves that they are valid and that no literal follows. To fail proves nothing.

use crate::bits::{Run, ShiftedRun, Words};
use crate::fields::OperandField;
use crate::selector::{MEANINGS, ValidationMask};
use crate::target::Target;

/// The test of one operand.
#[derive(Clone, Copy, Debug)]
struct Check {
    number: ShiftedRun,
    base: u16,
    refused: ValidationMask,
}

impl Check {
    const fn of_nothing(refused: ValidationMask) -> Self {
        Self {
            number: ShiftedRun::new(Run { at: 0, width: 0 }, 0),
            base: 0,
            refused,
        }
    }
}

/// The test of one format.
#[derive(Debug)]
pub(crate) struct FastPath([Check; 4]);

impl FastPath {
    /// For a format that needs more than this can test.
    pub(crate) const CLOSED: Self = Self([Check::of_nothing(ValidationMask::ALL); 4]);

    /// Tests the operands that have a bit in `validated`.
    pub(crate) const fn new(operands: &[OperandField], mut validated: u32) -> Self {
        let (mut checks, mut count) = ([Check::of_nothing(ValidationMask::NONE); 4], 0);
        while validated != 0 {
            let field = &operands[validated.trailing_zeros() as usize];
            if !field.plain || count == checks.len() {
                return Self::CLOSED;
            }
            checks[count] = Check {
                number: field.number,
                base: field.base,
                refused: ValidationMask::of_field(field.decodes, field.words),
            };
            count += 1;
            validated &= validated - 1;
        }
        Self(checks)
    }

    #[inline]
    pub(crate) fn passes(&self, target: Target, words: &Words) -> bool {
        let by_selector = &MEANINGS[target as usize].masks;
        let faults = self.0.iter().map(|check| {
            let selector = usize::from(check.number.get(words) + check.base);
            by_selector[selector % by_selector.len()].0 & check.refused.0
        });
        faults.fold(0, |all, own| all | own) == 0
    }
}
