//! Both levels of a handler, loaded and ready to be watched.

use std::sync::OnceLock;
use wavetrap_isa::VgprMsb;

use object_pool::{Pool, Reusable};
use wavetrap_isa::{Instruction, Isa};
use wavetrap_machine::Code;
use wavetrap_machine::internal::Transfer;

use super::conduct::Traits;
use super::watcher::Watcher;
use crate::contract::{Contract, Interface};
use crate::finding::Site;
use crate::handler::{Handler, Level};

/// The first level's address.
pub(crate) const TBA: u64 = 0x7f00_0000_0000;

/// The bytes from the first level to the second. The gap keeps one from running on into the other.
const SPACING: u64 = 2 * Handler::SIZE_LIMIT as u64;

/// The second level's address.
pub(crate) const SECOND_TBA: u64 = TBA + SPACING;

/// What the checks need of the instruction at one word, worked out when it first runs.
#[derive(Default)]
pub(super) struct Notes {
    traits: OnceLock<Traits>,
    transfer: OnceLock<Box<Transfer>>,
}

impl Notes {
    #[inline]
    pub(super) fn traits(&self, contract: &Contract, instruction: &Instruction) -> &Traits {
        self.traits
            .get_or_init(|| Traits::new(contract, instruction))
    }

    #[inline]
    /// What it does to tags in bank 0.
    pub(super) fn transfer(&self, instruction: &Instruction) -> &Transfer {
        self.transfer
            .get_or_init(|| Transfer::new(*instruction, VgprMsb::ZERO).into())
    }
}

pub(crate) struct Program {
    pub(crate) contract: Contract,
    pub(crate) code: [Code; 2],
    /// For each wave size, the watchers that no thread is using.
    watchers: [Pool<Watcher>; 2],
    /// For each wave size, the notes on each word of the first level and then of the second.
    notes: [OnceLock<Vec<Notes>>; 2],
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
            notes: Default::default(),
        }
    }

    pub(crate) fn with_interface(mut self, interface: Interface) -> Self {
        self.contract.interface = interface;
        self
    }

    /// How many words each level has.
    pub(crate) fn words(&self) -> [usize; 2] {
        self.code
            .each_ref()
            .map(|code| code.bytes().len().div_ceil(4))
    }

    pub(super) fn notes(&self, isa: Isa) -> &[Notes] {
        let each = || {
            (0..self.words().iter().sum())
                .map(|_: usize| Notes::default())
                .collect()
        };
        self.notes[isa.wave_size() as usize].get_or_init(each)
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

    /// The address of a word of either level.
    pub(super) fn address(&self, index: usize) -> u64 {
        let site = self.site_of_index(index, "at");
        [TBA, SECOND_TBA][site.level as usize] + site.offset as u64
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
