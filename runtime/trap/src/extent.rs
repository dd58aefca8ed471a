//! How far a fault reaches: which state, how wrong, and under which conditions.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::RangeInclusive;

use rangemap::RangeInclusiveSet;

/// The start of the keys that give the values of a condition, such as `@vgprs`.
const CONDITION: char = '@';

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Members {
    numbers: RangeInclusiveSet<u32>,
    words: BTreeSet<String>,
}

impl Members {
    fn contains(&self, other: &Self) -> bool {
        let has = |range| self.numbers.gaps(range).next().is_none();
        other.words.is_subset(&self.words) && other.numbers.iter().all(has)
    }
}

/// How far a fault reaches, as named sets. It names no offset, so it outlasts edits that only move code.
///
/// As text it is like `agpr=0-3 from=agpr+4 @vgprs=1-4`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Extent(BTreeMap<String, Members>);

impl Extent {
    /// Whether it says nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `other` reaches no further. A condition that this does not name may have any value.
    pub fn covers(&self, other: &Self) -> bool {
        other.0.iter().all(|(key, theirs)| match self.0.get(key) {
            Some(ours) => ours.contains(theirs),
            None => key.starts_with(CONDITION),
        })
    }

    /// Adds all that `other` has.
    pub fn include(&mut self, other: &Self) {
        for (key, theirs) in &other.0 {
            let ours = self.members(key);
            ours.numbers.extend(theirs.numbers.iter().cloned());
            ours.words.extend(theirs.words.iter().cloned());
        }
    }

    /// Whether the two have a number in common under one key.
    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.is_within(0, other)
    }

    /// Whether the two have numbers under one key that are at most `distance` apart.
    pub(crate) fn is_within(&self, distance: u32, other: &Self) -> bool {
        other.0.iter().any(|(key, theirs)| {
            let is_near = |range: &RangeInclusive<u32>| {
                let near =
                    range.start().saturating_sub(distance)..=range.end().saturating_add(distance);
                self.0.get(key).is_some_and(|it| it.numbers.overlaps(&near))
            };
            theirs.numbers.iter().any(is_near)
        })
    }

    pub(crate) fn add_numbers(&mut self, key: &str, range: RangeInclusive<u32>) {
        self.members(key).numbers.insert(range);
    }

    pub(crate) fn add_word(&mut self, key: &str, word: impl Into<String>) {
        self.members(key).words.insert(word.into());
    }

    /// The key for the values of a condition.
    pub(crate) fn condition_key(name: &str) -> String {
        format!("{CONDITION}{name}")
    }

    fn members(&mut self, key: &str) -> &mut Members {
        self.0.entry(key.to_owned()).or_default()
    }

    /// Reads the words that `Display` writes.
    pub(crate) fn parse(sets: &[String]) -> Option<Self> {
        let mut extent = Self::default();
        for set in sets {
            let (key, members) = set.split_once('=').filter(|(key, _)| !key.is_empty())?;
            for member in members.split(',') {
                if !member.starts_with(|it: char| it.is_ascii_digit()) {
                    extent.add_word(key, Some(member).filter(|it| !it.is_empty())?);
                    continue;
                }
                let (first, last) = member.split_once('-').unwrap_or((member, member));
                let range = first.parse().ok()?..=last.parse().ok()?;
                extent.add_numbers(key, Some(range).filter(|it| !it.is_empty())?);
            }
        }
        Some(extent)
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (conditions, state): (Vec<_>, Vec<_>) =
            self.0.iter().partition(|it| it.0.starts_with(CONDITION));
        let sets = state.into_iter().chain(conditions).map(|(key, members)| {
            let numbers = members
                .numbers
                .iter()
                .map(|it| match it.start() == it.end() {
                    true => it.start().to_string(),
                    false => format!("{}-{}", it.start(), it.end()),
                });
            let all: Vec<_> = numbers.chain(members.words.iter().cloned()).collect();
            format!("{key}={}", all.join(","))
        });
        f.write_str(&sets.collect::<Vec<_>>().join(" "))
    }
}
