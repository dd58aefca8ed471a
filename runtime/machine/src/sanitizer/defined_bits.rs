//! The bits of LDS or of scratch memory that hold a defined value.

const PAGE_WORDS: usize = 256;

/// Nothing is defined at first, and only the pages that have been written take room.
#[derive(Default)]
pub(super) struct DefinedBits {
    pages: Vec<Option<Box<[u32; PAGE_WORDS]>>>,
    /// How many words from the start have no undefined bit. Most kernels soon fill all their LDS.
    filled: usize,
}

impl DefinedBits {
    #[inline]
    pub(super) fn get(&self, word: usize) -> u32 {
        let page = self.pages.get(word / PAGE_WORDS).and_then(Option::as_ref);
        page.map_or(0, |it| it[word % PAGE_WORDS])
    }

    #[inline]
    pub(super) fn set(&mut self, word: usize, bits: u32) {
        if self.pages.len() <= word / PAGE_WORDS {
            self.pages.resize(word / PAGE_WORDS + 1, None);
        }
        let page = self.pages[word / PAGE_WORDS].get_or_insert_with(|| [0; PAGE_WORDS].into());
        page[word % PAGE_WORDS] = bits;
        if bits != u32::MAX {
            self.filled = self.filled.min(word);
        } else if word == self.filled {
            self.extend_filled();
        }
    }

    /// It goes at most two pages further, so that a word which is often spoilt and mended costs little.
    fn extend_filled(&mut self) {
        let end = self.filled + 2 * PAGE_WORDS;
        while self.filled < end && self.get(self.filled) == u32::MAX {
            self.filled += 1;
        }
    }

    /// Whether it is known that `word` and all before it have no undefined bit.
    #[inline]
    pub(super) fn is_filled_through(&self, word: usize) -> bool {
        word < self.filled
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn no_undefined_word_counts_as_filled() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let (mut bits, mut words) = (DefinedBits::default(), [0; 12]);
        for _ in 0..10_000 {
            let word = random.random_range(0..words.len());
            words[word] = if random.random_bool(0.9) {
                u32::MAX
            } else {
                0xff
            };
            bits.set(word, words[word]);
            for last in 0..words.len() {
                let is_filled = words[..=last].iter().all(|&it| it == u32::MAX);
                assert_eq!(bits.is_filled_through(last), is_filled);
                assert_eq!(bits.get(last), words[last]);
            }
        }
    }
}
