//! Names for terms, which fit in a register and so can be moved as its value is.

use std::array::from_fn;
use std::cell::RefCell;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::circuit::{Bit, Gate, Input};
use crate::solver::{Answer, inputs_of, solve};
use crate::term::{Term, U32};

const IS_INPUT: u32 = 1 << 31;

/// What a word holds: just its concrete value, a whole input, or some other term.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tag(pub u32);

/// What [`remember`] knows a result by.
type Key = [u64; 7];

thread_local! {
    static TERMS: RefCell<IndexSet<U32, FxBuildHasher>> = RefCell::default();
    static INPUTS: RefCell<FxHashMap<Input, U32>> = RefCell::default();
    static RESULTS: RefCell<FxHashMap<Key, ([Tag; 2], Bit)>> = RefCell::default();
}

pub(crate) fn clear() {
    TERMS.take();
    INPUTS.take();
    RESULTS.take();
}

/// Calls `work` once for each `key`, since a loop computes the same terms in case after case.
pub fn remember(key: Key, work: impl FnOnce() -> ([Tag; 2], Bit)) -> ([Tag; 2], Bit) {
    let known = RESULTS.with_borrow(|results| results.get(&key).copied());
    known.unwrap_or_else(|| {
        let result = work();
        RESULTS.with_borrow_mut(|results| results.insert(key, result));
        result
    })
}

impl Tag {
    /// The word depends on no input.
    pub const CONCRETE: Self = Self(0);

    /// The tag of a whole input.
    pub const fn of_input(input: Input) -> Self {
        Self(input.0 | IS_INPUT)
    }

    /// The tag of a term.
    pub fn of(term: U32) -> Self {
        if term.unknown_bits() == 0 {
            return Self::CONCRETE;
        }
        if let Gate::Input(input, 0) = term.0[0].gate()
            && term == whole(input)
        {
            return Self::of_input(input);
        }
        let (index, _) = TERMS.with_borrow_mut(|terms| terms.insert_full(term));
        Self(index as u32 + 1)
    }

    /// Whether the word depends on no input.
    pub const fn is_concrete(self) -> bool {
        self.0 == 0
    }

    /// The input that the word is a plain copy of.
    pub const fn input(self) -> Option<Input> {
        match self.0 & IS_INPUT {
            0 => None,
            _ => Some(Input(self.0 & !IS_INPUT)),
        }
    }

    /// The input that the word always equals, even if arithmetic has changed it and changed it back.
    pub fn equal_input(self) -> Option<Input> {
        /// More inputs than this are not worth a query each.
        const MOST_CANDIDATES: usize = 4;
        self.input().or_else(|| {
            let term = self.term(0);
            let is_equal = |&it: &Input| solve(!term.is_equal(whole(it)), &[]) == Answer::Never;
            let candidates = inputs_of(term.0[0]).into_iter();
            candidates.take(MOST_CANDIDATES).find(is_equal)
        })
    }

    /// The term of a word that has this tag and the concrete `value`.
    pub fn term(self, value: u32) -> U32 {
        match self.input() {
            Some(input) => whole(input),
            None if self.is_concrete() => U32::constant(value.into()),
            None => {
                let known = TERMS.with_borrow(|it| it.get_index(self.0 as usize - 1).copied());
                // An access that is not aligned cuts tags apart. What is left stands for any value.
                known.unwrap_or_else(|| whole(Input(self.0)))
            }
        }
    }
}

fn whole(input: Input) -> U32 {
    INPUTS.with_borrow_mut(|inputs| {
        let new = || Term(from_fn(|bit| Bit::input(input, bit as u8)));
        *inputs.entry(input).or_insert_with(new)
    })
}
