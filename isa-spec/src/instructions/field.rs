//! Bits of an instruction, and the ways that the spec refers to them.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};
use std::str::FromStr;

use serde::Deserialize;

use crate::BitRange;

/// The size of the longest instruction.
pub const MAX_WORDS: usize = 5;

/// A bit's position in an instruction.
pub type Bit = u8;

/// The bits of an instruction, or a set of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Words(pub [u32; MAX_WORDS]);

impl Words {
    /// Every bit of the first `count` words.
    pub(crate) fn first(count: u8) -> Self {
        let mut words = Self::default();
        words.0[..count.into()].fill(u32::MAX);
        words
    }

    /// The first four words, which hold every bit that is no operand.
    pub fn head(self) -> u128 {
        let words = self.0[..4].iter().rev();
        words.fold(0, |head, &word| head << 32 | u128::from(word))
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == [0; MAX_WORDS]
    }

    /// The set bits as the spec writes them.
    pub(crate) fn describe(self) -> String {
        let all = 0..32 * MAX_WORDS as Bit;
        let set: Vec<_> = all
            .filter(|bit| self.0[usize::from(bit / 32)] >> (bit % 32) & 1 == 1)
            .collect();
        let runs = set.chunk_by(|a, b| a + 1 == *b).map(|run| BitRange {
            low: run[0],
            high: run[run.len() - 1],
        });
        let runs: Vec<_> = runs.map(|run| run.to_string()).collect();
        runs.join(" ")
    }

    // Spelt out because macros run unoptimised, and this is their innermost step.
    fn zip(self, other: Self, combine: fn(u32, u32) -> u32) -> Self {
        let ([a, b, c, d, e], [v, w, x, y, z]) = (self.0, other.0);
        Self([
            combine(a, v),
            combine(b, w),
            combine(c, x),
            combine(d, y),
            combine(e, z),
        ])
    }
}

impl BitAnd for Words {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for Words {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl BitOrAssign for Words {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Sub for Words {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}

/// Adjacent bits within one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    /// The lowest.
    pub at: Bit,
    /// How many there are.
    pub width: u8,
}

impl Run {
    /// The run's word, and its bits there.
    pub(crate) fn in_word(self) -> (usize, u32) {
        let ones = u32::MAX >> (32 - self.width);
        ((self.at / 32).into(), ones << (self.at % 32))
    }
}

/// The bits of a number, low part first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Field(pub Vec<Run>);

impl Field {
    /// The most runs that the runtime has room for.
    pub const MAX_RUNS: usize = 3;

    /// How many bits it has.
    pub fn width(&self) -> u8 {
        self.0.iter().map(|run| run.width).sum()
    }

    /// Its bits.
    pub fn mask(&self) -> Words {
        self.spread(u64::MAX)
    }

    /// `value` in the field's place.
    pub(crate) fn place(&self, value: u32) -> Result<Words, String> {
        let width = self.width();
        if value.checked_shr(width.into()).unwrap_or(0) != 0 {
            return Err(format!("{value} does not fit in {width} bits"));
        }
        Ok(self.spread(value.into()))
    }

    /// As many of the low bits of `value` as there is room for, in the field's place.
    pub fn spread(&self, mut value: u64) -> Words {
        let mut words = Words::default();
        for run in &self.0 {
            let (word, mask) = run.in_word();
            words.0[word] |= (value as u32) << (run.at % 32) & mask;
            value = value.rotate_right(run.width.into());
        }
        words
    }

    /// Where the field's bit `index` is.
    pub(crate) fn bit(&self, mut index: u8) -> Option<Bit> {
        for run in &self.0 {
            if index < run.width {
                return Some(run.at + index);
            }
            index -= run.width;
        }
        None
    }
}

/// Bits as written: ranges, names and single bits of names, separated by spaces.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Reference(Vec<Term>);

#[derive(Clone, Debug)]
enum Term {
    Range(BitRange),
    Whole(String),
    BitOf(String, u8),
}

impl FromStr for Term {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.starts_with(|c: char| c.is_ascii_digit()) {
            let range: BitRange = text.parse()?;
            if range.low / 32 != range.high / 32 {
                return Err(format!("`{text}` crosses a word; write it as two runs"));
            }
            return Ok(Self::Range(range));
        }
        match text.split_once('.') {
            None => Ok(Self::Whole(text.to_owned())),
            Some((name, bit)) => match bit.parse() {
                Ok(bit) => Ok(Self::BitOf(name.to_owned(), bit)),
                Err(_) => Err(format!("`{text}` is not a field and one of its bits")),
            },
        }
    }
}

impl FromStr for Reference {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let terms = text.split_whitespace().map(str::parse);
        terms.collect::<Result<_, _>>().map(Self)
    }
}

impl TryFrom<String> for Reference {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl Reference {
    /// The fields that it names.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|term| match term {
            Term::Range(_) => None,
            Term::Whole(name) | Term::BitOf(name, _) => Some(name.as_str()),
        })
    }
}

/// The fields of one form on one target.
#[derive(Default)]
pub(crate) struct Fields<'a>(Vec<(&'a str, Field)>);

impl<'a> Fields<'a> {
    pub(crate) fn define(&mut self, name: &'a str, field: Field) {
        self.0.push((name, field));
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Field> {
        let found = self.0.iter().rfind(|(known, _)| *known == name);
        found.map(|(_, field)| field)
    }

    /// The bits that `reference` means in a piece that starts at word `start`.
    /// A field that this form lacks adds none.
    pub(crate) fn resolve(&self, reference: &Reference, start: u8) -> Result<Field, String> {
        let mut runs = Vec::new();
        for term in &reference.0 {
            match term {
                Term::Range(range) if usize::from(start + range.high / 32) >= MAX_WORDS => {
                    return Err(format!("bits {range} lie past the longest instruction"));
                }
                Term::Range(range) => runs.push(Run {
                    at: 32 * start + range.low,
                    width: range.width(),
                }),
                Term::Whole(name) => runs.extend(self.get(name).iter().flat_map(|field| &field.0)),
                Term::BitOf(name, index) => {
                    let Some(field) = self.get(name) else {
                        continue;
                    };
                    let at = field.bit(*index);
                    let at = at.ok_or_else(|| format!("`{name}` has no bit {index}"))?;
                    runs.push(Run { at, width: 1 });
                }
            }
        }
        Ok(Field(runs))
    }
}
