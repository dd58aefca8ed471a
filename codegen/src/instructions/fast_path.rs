//! Emits the tables of the decoder's fast path.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::quote;
use wavetrap_spec::instructions::{Forms, Group, PREFIX_SHIFT};

use crate::tokens::{Pool, number};

/// The arguments of the runtime's `FormTest`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Test {
    fixed: u64,
    bits: u64,
    /// The format whose operands are tested. With none, the test always fails.
    format: Option<usize>,
}

/// It has every pattern and never passes, so it ends each chain.
const LAST: Test = Test {
    fixed: 0,
    bits: 0,
    format: None,
};

/// Gives each cell a chain of its forms. A link is a test, the place of the next link and a form.
pub(super) struct Chains<'a> {
    forms: &'a Forms<'a>,
    tests: Pool<Test>,
    firsts: Vec<u64>,
    laters: Pool<u64>,
    by_cell: HashMap<(&'a [usize], u64, u8), u64>,
}

impl<'a> Chains<'a> {
    pub(super) fn new(forms: &'a Forms<'a>) -> Self {
        let mut chains = Self {
            forms,
            tests: Pool::new(),
            firsts: Vec::new(),
            laters: Pool::new(),
            by_cell: HashMap::new(),
        };
        // So a link of all zeros is the last.
        chains.tests.index(LAST);
        chains.laters.index(0);
        chains
    }

    /// Adds the next cells of the decoder's table.
    pub(super) fn add(&mut self, group: &'a Group) {
        let opcode = ((1u64 << group.width) - 1) << group.shift;
        let known = opcode | u64::from(u32::MAX << PREFIX_SHIFT);
        for cell in &group.cells {
            let key = (cell.as_slice(), known, group.words);
            let first = self.by_cell.get(&key).copied().unwrap_or_else(|| {
                let link = |next, &form| self.link(form, known, group.words, next);
                cell.iter().rfold(0, link)
            });
            self.by_cell.insert(key, first);
            self.firsts.push(first);
        }
    }

    /// The `known` bits chose the cell, and need no test. The fast path takes every form to have `words`.
    fn link(&mut self, index: usize, known: u64, words: u8, next: u64) -> u64 {
        let form = &self.forms.forms[index];
        let format = &self.forms.formats[form.format];
        let fixed = format.pattern.fixed.head() as u64 & !known;
        let test = self.tests.index(Test {
            fixed,
            bits: (format.pattern.bits.head() as u64 | u64::from(form.op_bits)) & fixed,
            format: (format.words == words).then_some(form.format),
        });
        let next = self.laters.index(next);
        test as u64 | (next as u64) << 16 | super::forms::handle(self.forms, index) << 32
    }

    pub(super) fn emit(self) -> TokenStream {
        let (test_count, first_count) = (self.tests.values.len(), self.firsts.len());
        let later_count = self.laters.values.len();
        let tests = self.tests.values.iter().map(|test| {
            let [fixed, bits] = [test.fixed, test.bits].map(number);
            match test.format.map(number) {
                Some(format) => quote! { FormTest::new(#fixed, #bits, &FORMATS[#format]) },
                None => quote! { FormTest::failing(#fixed, #bits) },
            }
        });
        let [firsts, laters] =
            [self.firsts, self.laters.values].map(|it| it.into_iter().map(number));
        quote! {
            const _: () = assert!(#test_count | #later_count < 1 << 16, "a link's numbers have 16 bits each");
            pub(crate) static FORM_TESTS: [FormTest; #test_count] = [#(#tests),*];
            pub(crate) static FIRST_LINKS: [u64; #first_count] = [#(#firsts),*];
            pub(crate) static LATER_LINKS: [u64; #later_count] = [#(#laters),*];
        }
    }
}
