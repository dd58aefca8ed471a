//! Tells a workgroup that waits for another from one that gets on with its work.

use std::collections::HashMap;
use std::ops::Range;

use crate::{Access, Host, Wave};

/// Watches a workgroup for a while. It polls if its waves only repeat the same accesses.
pub(crate) struct Probe {
    /// Scratch memory, which no other workgroup can change.
    private: Range<u64>,
    /// Whether each access has been repeated, by its wave, its instruction and its first address.
    accesses: HashMap<(usize, u64, u64), bool>,
    /// The wave and the clock of the latest one, which tell further lanes from a further instruction.
    latest: Option<(usize, u64)>,
}

impl Probe {
    pub(crate) fn new(private: Range<u64>) -> Self {
        Self {
            private,
            accesses: HashMap::new(),
            latest: None,
        }
    }

    pub(crate) fn has_seen_polling(&self) -> bool {
        !self.accesses.is_empty() && self.accesses.values().all(|&is_repeated| is_repeated)
    }
}

impl Host for Probe {
    fn watches_memory(&self) -> bool {
        true
    }

    fn accessing(&mut self, wave: &Wave, access: Access) {
        let now = Some((wave.index(), wave.instructions_run()));
        if self.latest == now || self.private.contains(&access.address) {
            return;
        }
        self.latest = now;
        self.accesses
            .entry((wave.index(), wave.pc, access.address))
            .and_modify(|is_repeated| *is_repeated = true)
            .or_insert(false);
    }
}
