//! The short test in the decoder's fast path, which the operands of nearly all real instructions pass.
//!
//! To pass proves that they are valid and that no literal follows. To fail proves nothing.

use crate::bits::{ShiftedRun, Window};
use crate::format::Format;
use crate::selector::{Meanings, ValidationMask};
use crate::vocabulary::Encoding;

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
            number: ShiftedRun::EMPTY,
            base: 0,
            refused,
        }
    }

    #[inline(always)]
    fn faults(&self, meanings: &Meanings, window: Window) -> u64 {
        let selector = usize::from(self.number.get_in(window) + self.base);
        meanings.masks[selector % meanings.masks.len()].0 & self.refused.0
    }
}

/// The test of one form, for bytes that have its prefix and its opcode.
#[derive(Debug)]
#[repr(C, align(64))]
pub(crate) struct FormTest {
    /// The other bits of the first two words that identify the form.
    fixed: u64,
    bits: u64,
    /// The bits that must be clear for the checks to hold.
    exceptions: u64,
    count: u8,
    checks: [Check; 5],
}

impl FormTest {
    /// For a form that needs more than this can test.
    pub(crate) const fn failing(fixed: u64, bits: u64) -> Self {
        Self {
            fixed,
            bits,
            exceptions: 0,
            count: 1,
            checks: [Check::of_nothing(ValidationMask::ALL); _],
        }
    }

    pub(crate) const fn new(fixed: u64, bits: u64, format: &Format) -> Self {
        let failing = Self::failing(fixed, bits);
        let is_pair = matches!(format.encoding, Encoding::Vopd);
        if is_pair || format.has_choices || format.fixed >> u64::BITS != 0 {
            return failing;
        }
        let mut test = Self {
            count: 0,
            checks: [Check::of_nothing(ValidationMask::NONE); _],
            ..failing
        };
        let mut validated = format.validated;
        while validated != 0 {
            let field = &format.operands[validated.trailing_zeros() as usize];
            let Some(exceptions) = field.plain_unless else {
                return failing;
            };
            if test.count as usize == test.checks.len() {
                return failing;
            }
            test.checks[test.count as usize] = Check {
                number: field.number,
                base: field.base,
                refused: ValidationMask::of_field(field.decodes, field.words),
            };
            test.exceptions |= exceptions;
            test.count += 1;
            validated &= validated - 1;
        }
        test
    }

    #[inline(always)]
    pub(crate) fn has_pattern(&self, window: Window) -> bool {
        window.first_two() & self.fixed == self.bits
    }

    #[inline(always)]
    pub(crate) fn passes(&self, meanings: &Meanings, window: Window) -> bool {
        for (check, index) in self.checks.iter().zip(0..) {
            if index == self.count {
                break;
            }
            if check.faults(meanings, window) != 0 {
                return false;
            }
        }
        window.first_two() & self.exceptions == 0
    }
}
