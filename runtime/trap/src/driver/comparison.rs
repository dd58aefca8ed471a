//! Finds every word in which a wave differs from what it must be, and where its wrong value came from.

use crate::location::kept_counts;
use wavetrap_isa::RegisterFile;
use wavetrap_machine::internal::Tags;
use wavetrap_machine::{Wave, Workgroup};
use wavetrap_symbolic::{Bit, Tag, U32};

use super::proof::term;
use crate::contract::Contract;
use crate::input::Input;
use crate::location::{Difference, Location, kept_words, used_sgprs};

/// LDS is compared in stretches of this many words.
pub(super) const LDS_ROW_WORDS: usize = 64;

/// Where a value came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Constant,
    Copy(Input),
    Computed,
}

/// A word that is wrong.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mismatch {
    pub(crate) difference: Difference,
    /// The bits that can be wrong.
    pub(crate) bits: u32,
    /// Where its value came from, if the run was traced.
    pub(crate) origin: Option<Origin>,
}

/// The most registers that are claimed to be right though they were computed, and not just copied.
const MOST_ROW_CLAIMS: usize = 16;

/// One wave as it must be and as it is.
pub(crate) struct Comparison<'a> {
    /// The expected workgroup, then the one that was found.
    groups: [&'a Workgroup; 2],
    tags: Option<[&'a Tags; 2]>,
    wave: usize,
    mismatches: Vec<Mismatch>,
    claims: Vec<Option<Bit>>,
}

fn origin(tag: Tag) -> Origin {
    match tag.equal_input().and_then(Input::numbered) {
        Some(input) => Origin::Copy(input),
        None if tag.is_concrete() => Origin::Constant,
        None => Origin::Computed,
    }
}

impl<'a> Comparison<'a> {
    pub(crate) fn new(
        groups: [&'a Workgroup; 2],
        tags: Option<[&'a Tags; 2]>,
        wave: usize,
    ) -> Self {
        Self {
            groups,
            tags,
            wave,
            mismatches: Vec::new(),
            claims: Vec::new(),
        }
    }

    /// The words that are wrong, and what must hold for the others to be right for all values.
    pub(crate) fn finish(self) -> (Vec<Mismatch>, Vec<Option<Bit>>) {
        (self.mismatches, self.claims)
    }

    /// Compares all that must survive, apart from the bits that `excused` gives for a single word.
    pub(crate) fn kept_state(&mut self, contract: &Contract, excused: impl Fn(Location) -> u32) {
        let wave = self.wave;
        let own = |group: &'a Workgroup| -> &'a Wave { &group.waves[wave] };
        for index in 0..used_sgprs(own(self.groups[0])).len() {
            self.row(
                |it| &own(it).sgprs()[index..=index],
                |_| Location::Sgpr(index as u8),
            );
        }
        for file in [RegisterFile::Vgpr, RegisterFile::Agpr] {
            let first = own(self.groups[0]);
            for index in (0..).take_while(|&it| first.vector(file, it).is_some()) {
                let lanes = |group| own(group).vector(file, index).unwrap_or(&[]);
                self.row(lanes, |lane| Location::Vector { file, index, lane });
            }
        }
        let is_same = |[old, new]: [&Workgroup; 2]| old.lds() == new.lds();
        if !is_same(self.groups) || self.tags.is_some_and(|it| !is_same(it.map(|it| &it.group))) {
            let size = self.groups[0].lds().len();
            for start in (0..size).step_by(LDS_ROW_WORDS) {
                let words = start..size.min(start + LDS_ROW_WORDS);
                self.row(
                    |it| &it.lds()[words.clone()],
                    |word| Location::Lds(start + word),
                );
            }
        }
        let counts = kept_counts(own(self.groups[0]).allocation()).map(|it| (it, u32::MAX));
        for (location, mask) in kept_words(contract).chain(counts) {
            let (expected, term) = self.expected(location);
            self.word(location, mask & !excused(location), expected, term);
        }
    }

    /// The value that a word must have, and its term if there are tags.
    pub(crate) fn expected(&self, location: Location) -> (u32, Option<U32>) {
        let term = self
            .tags
            .map(|[tags, _]| term(tags, self.groups[0], self.wave, location));
        (location.read(self.groups[0], self.wave), term)
    }

    /// Compares the bits of `mask` in one word with a value, and with its term.
    pub(crate) fn word(&mut self, location: Location, mask: u32, value: u32, wanted: Option<U32>) {
        let difference = Difference::of(
            location,
            mask,
            value,
            location.read(self.groups[1], self.wave),
        );
        let found = self
            .tags
            .map(|[_, tags]| term(tags, self.groups[1], self.wave, location));
        let bits = U32::constant(mask.into());
        let terms = wanted.zip(found).filter(|(wanted, found)| wanted != found);
        let differing = terms.map(|(wanted, found)| (wanted ^ found) & bits);
        match (difference, differing) {
            (Some(difference), _) => self.mismatches.push(Mismatch {
                difference,
                // A bit that has another source is wrong, even where this run's values hide that.
                bits: difference.expected ^ difference.found
                    | differing.map_or(0, |it| it.unknown_bits() as u32),
                origin: found.map(|it| origin(Tag::of(it))),
            }),
            (None, Some(differing)) => self.claims.push(Some(differing.is_zero())),
            (None, None) => {}
        }
    }

    /// Compares one register, or one stretch of LDS. Its first wrong word stands for the rest.
    fn row(
        &mut self,
        words: impl Fn(&'a Workgroup) -> &'a [u32],
        location: impl Fn(usize) -> Location,
    ) {
        let [old, new] = self.groups.map(&words);
        let tags = self.tags.map(|both| both.map(|tags| words(&tags.group)));
        if old != new {
            let at = old.iter().zip(new).take_while(|(a, b)| a == b).count();
            let difference = Difference::of(location(at), u32::MAX, old[at], new[at]);
            self.mismatches
                .extend(difference.map(|difference| Mismatch {
                    difference,
                    bits: u32::MAX,
                    origin: tags.map(|[_, found]| origin(Tag(found[at]))),
                }));
        } else if let Some([wanted, found]) = tags.filter(|[wanted, found]| wanted != found) {
            let is_right = |at: usize| {
                Tag(wanted[at])
                    .term(old[at])
                    .is_equal(Tag(found[at]).term(new[at]))
            };
            let doubtful = (0..old.len()).filter(|&at| wanted[at] != found[at]);
            let all = || doubtful.map(is_right).fold(Bit::TRUE, |all, it| all & it);
            self.claims
                .push((self.claims.len() < MOST_ROW_CLAIMS).then(all));
        }
    }
}
