//! Finds barriers that only some waves of a workgroup reach.

use super::finding::{Defect, Findings, Key, Site};

/// One wave's arrivals at its workgroup's barrier.
#[derive(Clone, Copy, Default)]
struct Arrivals {
    count: u64,
    latest: Option<Site>,
    /// Its arrival in the first round that the waves did not all make at one instruction.
    at_split: Option<Site>,
}

/// Waves may meet from different instructions, as those that take turns in a pipeline do. Only a
/// wave that ends with fewer arrivals than another has missed one.
pub(super) struct Attendance {
    waves: Vec<Arrivals>,
    /// The number of the latest round, with its first arrival's address.
    round: Option<(u64, u64)>,
    /// The first round in which a wave was elsewhere, or had ended.
    split: Option<u64>,
}

impl Attendance {
    pub(super) fn new(waves: usize) -> Self {
        Self {
            waves: vec![Arrivals::default(); waves],
            round: None,
            split: None,
        }
    }

    pub(super) fn arrive(&mut self, site: Site) {
        let round = self.waves[site.wave].count;
        match self.round {
            Some((latest, pc)) if latest == round && pc != site.pc => self.split_at(round),
            Some((latest, _)) if latest >= round => {}
            _ => {
                if self.waves.iter().any(|it| it.count < round) {
                    self.split_at(round - 1);
                }
                self.round = Some((round, site.pc));
            }
        }
        let own = &mut self.waves[site.wave];
        (own.count, own.latest) = (round + 1, Some(site));
        if self.split == Some(round) {
            own.at_split = Some(site);
        }
    }

    fn split_at(&mut self, round: u64) {
        if self.split.is_none() {
            self.split = Some(round);
            for wave in self.waves.iter_mut().filter(|it| it.count == round + 1) {
                wave.at_split = wave.latest;
            }
        }
    }

    /// Reports on a workgroup that has ended.
    pub(super) fn finish(&self, findings: &mut Findings) {
        let waves = || self.waves.iter().enumerate();
        let most = waves().rev().max_by_key(|(_, it)| it.count);
        let fewest = waves().min_by_key(|(_, it)| it.count);
        if let Some(((_, most), (absent, fewest))) = most.zip(fewest)
            && fewest.count < most.count
            && let Some(site) = most.at_split.or(most.latest)
        {
            findings.add(Key::Barrier(site.pc), || (site, Defect::Barrier { absent }));
        }
    }
}
