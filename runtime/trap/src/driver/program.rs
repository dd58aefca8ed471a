//! Both levels of a handler, loaded and ready to be watched.

use object_pool::{Pool, Reusable};
use wavetrap_isa::Isa;
use wavetrap_machine::Code;

use super::watcher::Watcher;
use crate::contract::Contract;
use crate::finding::Site;
use crate::handler::{Handler, Level};

/// The first level's address.
pub(crate) const TBA: u64 = 0x7f00_0000_0000;

/// The bytes from the first level to the second. The gap keeps one from running on into the other.
const SPACING: u64 = 2 * Handler::SIZE_LIMIT as u64;

/// The second level's address.
pub(crate) const SECOND_TBA: u64 = TBA + SPACING;

pub(crate) struct Program {
    pub(crate) contract: Contract,
    pub(crate) code: [Code; 2],
    /// For each wave size, the watchers that no thread is using.
    watchers: [Pool<Watcher>; 2],
}

impl Program {
    pub(crate) fn new(first: &Handler, second: &Handler) -> Self {
        let target = first.target();
        Self {
            contract: Contract::of(target),
            code: [
                Code::new(target, TBA, first.bytes()),
                Code::new(target, SECOND_TBA, second.bytes()),
            ],
            watchers: [(); 2].map(|()| Pool::from_vec(Vec::new())),
        }
    }

    /// How many words each level has.
    pub(crate) fn words(&self) -> [usize; 2] {
        self.code
            .each_ref()
            .map(|code| code.bytes().len().div_ceil(4))
    }

    pub(super) fn watcher(&self, isa: Isa) -> Reusable<'_, Watcher> {
        let pool = &self.watchers[isa.wave_size() as usize];
        let mut watcher = pool.pull(|| Watcher::new(isa, &self.code));
        watcher.trim();
        watcher
    }

    pub(crate) fn level_of(&self, pc: u64) -> Option<Level> {
        [Level::First, Level::Second]
            .into_iter()
            .find(|&level| self.code[level as usize].contains(pc))
    }

    /// The place of `pc`, which must be in one of the levels, among the words of both.
    #[inline]
    pub(crate) fn index(&self, pc: u64) -> usize {
        match pc.checked_sub(SECOND_TBA) {
            Some(offset) => self.words()[0] + offset as usize / 4,
            None => (pc - TBA) as usize / 4,
        }
    }

    pub(crate) fn site_of_index(&self, index: usize, role: &'static str) -> Site {
        match index.checked_sub(self.words()[0]) {
            Some(word) => Site {
                level: Level::Second,
                offset: 4 * word,
                role,
            },
            None => Site {
                level: Level::First,
                offset: 4 * index,
                role,
            },
        }
    }

    pub(crate) fn site(&self, pc: u64, role: &'static str) -> Option<Site> {
        self.level_of(pc)
            .map(|_| self.site_of_index(self.index(pc), role))
    }
}
