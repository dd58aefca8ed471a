//! A test with no branch in it, which the operands of nearly all real instructions pass.
//!
//! To pass proves that they are valid and that no literal follows. To fail proves nothing.

use crate::Target;
use crate::bits::{Run, ShiftedRun, Words};
use crate::layout::Slot;
use crate::selector::{Class, Kind};
use crate::tables::MEANINGS;

/// A set of kinds, and above it a set of sizes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Objections(u64);

impl Objections {
    const NONE: Self = Self(0);
    const ALL: Self = Self(u64::MAX);

    /// A selector's own kind, and the sizes that are more than its `room`.
    pub(crate) const fn to_selector(kind: Kind, room: u32) -> Self {
        Self::new(Class::only(kind).0, u32::MAX.unbounded_shl(room))
    }

    /// The kinds that a slot does not take as they are, and its size in either size of wave.
    const fn of_slot(slot: &Slot) -> Self {
        let [wave32, wave64] = slot.words;
        let kinds = !slot.decodes.0 | Class::only(Kind::LITERAL).0;
        Self::new(kinds, 1 << (wave32 - 1) | 1 << (wave64 - 1))
    }

    const fn new(kinds: u32, sizes: u32) -> Self {
        Self((sizes as u64) << 32 | kinds as u64)
    }
}

/// The test of one operand.
#[derive(Clone, Copy, Debug)]
struct Check {
    number: ShiftedRun,
    base: u16,
    objections: Objections,
}

impl Check {
    const fn of_nothing(objections: Objections) -> Self {
        Self {
            number: ShiftedRun::new(Run { at: 0, width: 0 }, 0),
            base: 0,
            objections,
        }
    }
}

/// The test of one layout.
#[derive(Debug)]
pub(crate) struct Screen([Check; 4]);

impl Screen {
    /// For a layout that needs more than this can test.
    pub(crate) const CLOSED: Self = Self([Check::of_nothing(Objections::ALL); 4]);

    /// Tests the slots that have a bit in `judged`.
    pub(crate) const fn new(slots: &[Slot], mut judged: u32) -> Self {
        let (mut checks, mut count) = ([Check::of_nothing(Objections::NONE); 4], 0);
        while judged != 0 {
            let slot = &slots[judged.trailing_zeros() as usize];
            if !slot.plain || count == checks.len() {
                return Self::CLOSED;
            }
            checks[count] = Check {
                number: slot.number,
                base: slot.base,
                objections: Objections::of_slot(slot),
            };
            count += 1;
            judged &= judged - 1;
        }
        Self(checks)
    }

    #[inline(always)]
    pub(crate) fn passes(&self, target: Target, words: &Words) -> bool {
        let by_selector = &MEANINGS[target as usize].objections;
        let raised = self.0.iter().map(|check| {
            let selector = usize::from(check.number.get(words) + check.base);
            by_selector[selector % by_selector.len()].0 & check.objections.0
        });
        raised.fold(0, |all, own| all | own) == 0
    }
}
