//! The history of each word of LDS, or of one region of memory.
//!
//! Most instructions reach neighbouring words together. So the words of a sector share a history,
//! until an access to a part of one splits all the sectors of its page.

use std::iter::repeat_n;

use super::history::History;

pub(super) const SECTOR_WORDS: usize = 8;
const PAGE_WORDS: usize = 256;
const PAGE_SECTORS: usize = PAGE_WORDS / SECTOR_WORDS;

#[derive(Default)]
enum Page {
    #[default]
    Untouched,
    BySector(Box<[Option<History>]>),
    ByWord(Box<[Option<History>]>),
}

#[derive(Default)]
pub(super) struct Histories(Vec<Page>);

impl Histories {
    #[inline]
    fn page_of(&mut self, word: usize) -> &mut Page {
        if self.0.len() <= word / PAGE_WORDS {
            self.0.resize_with(word / PAGE_WORDS + 1, Page::default);
        }
        &mut self.0[word / PAGE_WORDS]
    }

    /// The history of all the words in the sector of `word`, unless that has been split.
    #[inline]
    pub(super) fn of_sector(&mut self, word: usize) -> Option<&mut Option<History>> {
        let page = self.page_of(word);
        if let Page::Untouched = page {
            *page = Page::BySector(vec![None; PAGE_SECTORS].into());
        }
        match page {
            Page::BySector(sectors) => Some(&mut sectors[word % PAGE_WORDS / SECTOR_WORDS]),
            _ => None,
        }
    }

    /// The histories from that of `word` to the end of its page.
    #[inline]
    pub(super) fn words_from(&mut self, word: usize) -> &mut [Option<History>] {
        let page = self.page_of(word);
        if !matches!(page, Page::ByWord(_)) {
            page.split();
        }
        match page {
            Page::ByWord(words) => &mut words[word % PAGE_WORDS..],
            _ => unreachable!("it has just been split"),
        }
    }
}

impl Page {
    #[cold]
    fn split(&mut self) {
        let mut words = Vec::with_capacity(PAGE_WORDS);
        if let Self::BySector(sectors) = std::mem::take(self) {
            for history in sectors {
                words.extend(repeat_n(history, SECTOR_WORDS));
            }
        }
        words.resize(PAGE_WORDS, None);
        *self = Self::ByWord(words.into());
    }
}
