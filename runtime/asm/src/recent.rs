//! Instructions that were lately assembled. Compiled code repeats most of its own.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

/// More would fall out of a second-level cache, and cost more time than they save.
const MOST_ENTRIES: usize = 1 << 13;

/// The table is on trial for this many instructions at a time.
const TRIAL: u32 = 1 << 11;

/// With fewer hits in a trial, to ask costs more than it saves.
const FEWEST_HITS: u32 = TRIAL / 8;

/// After a trial that fails, this many instructions go by before the next.
const PAUSE: u32 = 32 * TRIAL;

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
    pub(crate) fn has_text(&self, text: &[u8]) -> bool {
        &self.text[..self.text_length.into()] == text
    }

    /// Copies a fixed size and cuts it back, which needs no call and no branch.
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
pub(crate) struct Recent {
    entries: Box<[Spelled]>,
    /// The instructions until the end of the trial. Any more than [`TRIAL`] are the pause before it.
    left: u32,
    hits: u32,
}

impl Recent {
    /// For about so many instructions.
    pub(crate) fn new(expected: usize) -> Self {
        let count = expected.min(MOST_ENTRIES).next_power_of_two();
        Self {
            entries: vec![Spelled::EMPTY; count].into(),
            left: TRIAL,
            hits: 0,
        }
    }

    /// Counts an instruction, and says whether those before it repeated often enough to look for it.
    #[inline]
    pub(crate) fn is_worth_asking(&mut self) -> bool {
        if self.left == 0 {
            let pause = if self.hits < FEWEST_HITS { PAUSE } else { 0 };
            (self.left, self.hits) = (pause + TRIAL, 0);
        }
        self.left -= 1;
        self.left < TRIAL
    }

    #[inline]
    pub(crate) fn note_hit(&mut self) {
        self.hits += 1;
    }

    /// The one entry that may have this text.
    #[inline]
    pub(crate) fn by_text(&mut self, text: &[u8]) -> &mut Spelled {
        let hash = FixedState::default().hash_one(text);
        &mut self.entries[hash as usize & (self.entries.len() - 1)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_pauses_only_after_a_trial_with_few_hits() {
        let mut recent = Recent::new(0);
        for _ in 0..2 * TRIAL {
            assert!(recent.is_worth_asking());
            recent.note_hit();
        }
        assert!((0..TRIAL).all(|_| recent.is_worth_asking()));
        assert!((0..PAUSE).all(|_| !recent.is_worth_asking()));
        assert!(recent.is_worth_asking());
    }
}
