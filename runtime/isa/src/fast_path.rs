//! The fast path of the decoder, which finds the form of nearly all real instructions.

use core::fmt;

use crate::bits::Window;
use crate::form::Form;
use crate::selector::{MEANINGS, Meanings};
use crate::tables::{FIRST_LINKS, FORM_TESTS, GROUPS, Groups, LATER_LINKS, PREFIX_SHIFT};
use crate::target::Target;

/// Its tables for one target.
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
        // The last link of each chain has every pattern.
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
