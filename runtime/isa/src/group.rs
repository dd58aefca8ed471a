//! From the first word of an instruction to the forms that it may have.

use core::fmt;

use crate::bits::Window;
use crate::form::Form;
use crate::selector::{MEANINGS, Meanings};
use crate::tables::{
    CANDIDATES, CELLS, FIRST_LINKS, FORM_TESTS, GROUPS, Groups, LATER_LINKS, PREFIX_SHIFT,
};
use crate::target::Target;

/// The forms that start with the same bits.
#[derive(Clone, Copy)]
pub(crate) struct Group {
    first_cell: u32,
    /// These two take the opcode from the first word.
    mask: u16,
    shift: u8,
    /// The size of its shortest form.
    pub(crate) words: u8,
}

impl Group {
    pub(crate) const fn unpack<const N: usize>(packed: [u64; N]) -> [Self; N] {
        let empty = Self {
            first_cell: 0,
            mask: 0,
            shift: 0,
            words: 0,
        };
        let (mut groups, mut index) = ([empty; N], 0);
        while index < N {
            let bits = packed[index];
            groups[index] = Self {
                first_cell: (bits >> 32) as u32,
                mask: (bits >> 16) as u16,
                shift: bits as u8,
                words: (bits >> 8) as u8,
            };
            index += 1;
        }
        groups
    }

    #[inline]
    pub(crate) fn of(target: Target, prefix: usize) -> Self {
        GROUPS[target as usize][prefix]
    }

    #[inline]
    fn cell(&self, first: u32) -> usize {
        let opcode = first.wrapping_shr(self.shift.into()) & u32::from(self.mask);
        (self.first_cell + opcode) as usize
    }

    /// The forms with the opcode that `first` has.
    #[inline]
    pub(crate) fn candidates(self, first: u32) -> impl Iterator<Item = Form> {
        let cell = CELLS[self.cell(first)] as usize;
        CANDIDATES[cell >> 8..][..cell & 0xff]
            .iter()
            .map(|&it| Form(it))
    }
}

/// The decoder's fast path on one target.
#[derive(Clone, Copy)]
pub(crate) struct FastPath {
    groups: &'static Groups,
    meanings: &'static Meanings,
}

impl FastPath {
    #[inline]
    pub(crate) fn of(target: Target) -> Self {
        Self {
            groups: GROUPS[target as usize],
            meanings: MEANINGS[target as usize],
        }
    }

    /// The first form with the window's pattern, and its size in words, if it passes its [test](crate::form_test).
    ///
    /// The size is the group's, so the search for the next instruction need not wait for this one's form.
    #[inline(always)]
    pub(crate) fn find(self, window: Window) -> Option<(Form, u8)> {
        let first = window.word(0);
        let group = &self.groups[(first >> PREFIX_SHIFT) as usize];
        let mut link = FIRST_LINKS[group.cell(first)];
        loop {
            let (test, next, form) = (link as u16, link as u32 >> 16, Form((link >> 32) as u32));
            let test = &FORM_TESTS[usize::from(test)];
            if test.has_pattern(window) {
                let passes = test.passes(self.meanings, window);
                return passes.then_some((form, group.words));
            }
            link = LATER_LINKS[next as usize];
        }
    }
}

impl fmt::Debug for FastPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FastPath").finish_non_exhaustive()
    }
}
