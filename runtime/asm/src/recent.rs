//! Instructions that were lately printed or assembled. Compiled code repeats most of its own.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;

/// More would fall out of a second-level cache, and cost more time than they save.
const MOST_ENTRIES: usize = 1 << 13;

/// An instruction of up to two words, and a short text of it. It fills one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Spelled {
    words: [u32; 2],
    word_count: u8,
    text: [u8; Self::LONGEST_TEXT],
    text_length: u8,
}

impl Spelled {
    pub(crate) const LONGEST_TEXT: usize = 54;

    const EMPTY: Self = Self {
        words: [0; 2],
        word_count: 0,
        text: [0; Self::LONGEST_TEXT],
        text_length: 0,
    };

    /// Becomes this instruction, if there is room for it.
    #[inline]
    pub(crate) fn set(&mut self, words: &[u32], text: &[u8]) {
        if words.len() <= self.words.len() && text.len() <= self.text.len() {
            self.words = pair(words);
            self.text[..text.len()].copy_from_slice(text);
            (self.word_count, self.text_length) = (words.len() as u8, text.len() as u8);
        }
    }

    #[inline]
    pub(crate) fn has_words(&self, words: &[u32]) -> bool {
        self.words == pair(words) && usize::from(self.word_count) == words.len()
    }

    #[inline]
    pub(crate) fn has_text(&self, text: &[u8]) -> bool {
        &self.text[..self.text_length.into()] == text
    }

    /// Copies a fixed size and cuts it back, which needs no call and no branch.
    #[inline]
    pub(crate) fn append_text(&self, out: &mut Vec<u8>) {
        let end = out.len() + usize::from(self.text_length);
        out.extend_from_slice(&self.text);
        out.truncate(end);
    }

    #[inline]
    pub(crate) fn append_bytes(&self, out: &mut Vec<u8>) {
        let end = out.len() + 4 * usize::from(self.word_count);
        out.extend_from_slice(self.words.map(u32::to_le_bytes).as_flattened());
        out.truncate(end);
    }
}

/// The first word and the last.
#[inline]
fn pair(words: &[u32]) -> [u32; 2] {
    [words.first(), words.last()].map(|word| word.copied().unwrap_or_default())
}

/// A table in which a newer instruction takes an older one's place.
pub(crate) struct Recent(Box<[Spelled]>);

impl Recent {
    /// For about so many instructions.
    pub(crate) fn new(expected: usize) -> Self {
        let count = expected.min(MOST_ENTRIES).next_power_of_two();
        Self(vec![Spelled::EMPTY; count].into())
    }

    /// The one entry that may have these words.
    #[inline]
    pub(crate) fn by_words(&mut self, words: &[u32]) -> &mut Spelled {
        let [first, last] = pair(words);
        self.entry((first, last))
    }

    /// The one entry that may have this text.
    #[inline]
    pub(crate) fn by_text(&mut self, text: &[u8]) -> &mut Spelled {
        self.entry(text)
    }

    #[inline]
    fn entry(&mut self, key: impl Hash) -> &mut Spelled {
        let hash = FixedState::default().hash_one(key);
        &mut self.0[hash as usize & (self.0.len() - 1)]
    }
}
