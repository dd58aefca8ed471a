//! Where a saved wave's state lies in the save area.

use std::ops::Range;
use wavetrap_isa::Feature;
use wavetrap_machine::Barrier;
use wavetrap_machine::internal::Facts as MachineFacts;

use wavetrap_isa::RegisterFile;
use wavetrap_machine::{Allocation, Wave, Workgroup};

use crate::contract::Contract;
use crate::facts::{Facts, Part};
use crate::location::Location;

/// Fewer bytes than a record has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the record needs {needed} bytes and there are {given}; check the allocation")]
pub struct ShortRecord {
    needed: usize,
    given: usize,
}

/// What a record holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SavedWave {
    /// The wave's registers. Those that a save does not keep are as in a new wave.
    pub wave: Wave,
    /// The workgroup's LDS. It is empty unless this is the first wave.
    pub lds: Vec<u32>,
    /// How many waves had signalled the workgroup's split barrier.
    pub barrier_signals: u32,
}

/// The layout of one wave's record, as Linux's handlers write it and debuggers read it.
///
/// ```
/// use wavetrap::isa::Target;
/// use wavetrap::machine::Allocation;
/// use wavetrap::trap::{Part, Record};
///
/// let record = Record::new(Allocation::smallest(Target::Gfx900.into()), false);
/// let mut bytes = vec![0; record.size()];
/// bytes[record.range(Part::Hwregs).start] = 7;
/// assert_eq!(record.read(&bytes)?.wave.m0(), 7);
/// # Ok::<(), wavetrap::trap::ShortRecord>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    allocation: Allocation,
    is_first: bool,
}

impl Record {
    /// The record of a wave with this allocation. The first of a workgroup has its LDS too.
    pub const fn new(allocation: Allocation, is_first: bool) -> Self {
        Self {
            allocation,
            is_first,
        }
    }

    fn facts(&self) -> &'static Facts {
        Facts::of(self.allocation.isa().target())
    }

    /// A target that cannot save waves has none.
    fn parts(&self) -> &'static [Part] {
        match self.allocation.isa().target().has(Feature::Cwsr) {
            true => self.facts().record_parts,
            false => &[],
        }
    }

    fn size_of(&self, part: Part) -> usize {
        if self.parts().is_empty() {
            return 0;
        }
        let allocation = self.allocation;
        let facts = self.facts();
        let row = 4 * allocation.lanes() as u32;
        let bytes = match part {
            Part::Vgprs => allocation.vgprs() * row,
            Part::Agprs => allocation.agprs() * row,
            Part::SharedVgprs => allocation.shared_vgprs() * 4 * facts.shared_vgpr_lanes,
            Part::Sgprs => facts.sgpr_block.unwrap_or(4 * allocation.sgprs()),
            Part::Hwregs => facts.hwreg_block,
            Part::Ttmps => facts.ttmp_block,
            Part::Lds => allocation.lds_bytes() * u32::from(self.is_first),
        };
        bytes as usize
    }

    /// The bytes of one part.
    pub fn range(&self, part: Part) -> Range<usize> {
        let earlier = self.parts().iter().take_while(|&&it| it != part);
        let start = earlier.map(|&it| self.size_of(it)).sum();
        start..start + self.size_of(part)
    }

    /// How many bytes it has.
    pub fn size(&self) -> usize {
        self.parts().iter().map(|&it| self.size_of(it)).sum()
    }

    /// The index of the word that holds a location, if one does.
    pub(crate) fn word_of(&self, location: Location) -> Option<usize> {
        let vgprs = self.allocation.vgprs();
        let lanes = self.allocation.lanes();
        let (part, word) = match location {
            Location::Vector {
                file: RegisterFile::Agpr,
                index,
                lane,
            } => (Part::Agprs, index as usize * lanes + lane),
            Location::Vector { index, lane, .. } if index < vgprs => {
                (Part::Vgprs, index as usize * lanes + lane)
            }
            Location::Vector { index, lane, .. } => {
                let row = (index - vgprs) * self.facts().shared_vgpr_lanes;
                (Part::SharedVgprs, row as usize + lane)
            }
            Location::Sgpr(index) => (Part::Sgprs, index.into()),
            Location::Scalar(RegisterFile::Ttmp, index) => (Part::Ttmps, index.into()),
            Location::Lds(word) => (Part::Lds, word),
            Location::BarrierSignals(Barrier::Named(id))
            | Location::BarrierMembers(Barrier::Named(id)) => {
                let first = self.facts().named_barrier_word?;
                (Part::Hwregs, first as usize + usize::from(id) - 1)
            }
            _ => (
                Part::Hwregs,
                self.hwreg_locations().position(|it| it == Some(location))?,
            ),
        };
        let bytes = self.range(part);
        (4 * word < bytes.len()).then_some(bytes.start / 4 + word)
    }

    /// The value of a location in the word that holds it.
    pub(crate) fn value_in(&self, word: u32, location: Location) -> u32 {
        let machine = MachineFacts::of(self.allocation.isa().target());
        match location {
            Location::BarrierSignals(_) => machine.barrier_signals.get(word),
            Location::BarrierMembers(_) => machine.barrier_members.get(word),
            _ => word,
        }
    }

    /// The state that each word of the hwreg block is for.
    pub(crate) fn hwreg_locations(&self) -> impl Iterator<Item = Option<Location>> {
        let target = self.allocation.isa().target();
        let words = self.facts().hwreg_words.iter();
        words.map(move |&word| Location::of_hwreg_word(word, target))
    }

    /// The state in `bytes`, which start at the record's lowest address.
    ///
    /// # Errors
    /// If there are fewer bytes than the record has.
    pub fn read(&self, bytes: &[u8]) -> Result<SavedWave, ShortRecord> {
        let short = ShortRecord {
            needed: self.size(),
            given: bytes.len(),
        };
        let words = bytes.get(..self.size()).ok_or(short)?.as_chunks().0;
        let words: Vec<_> = words.iter().map(|&word| u32::from_le_bytes(word)).collect();
        let mut wave = Workgroup::new(self.allocation, 1).waves.swap_remove(0);
        let mut barrier_signals = 0;
        if !words.is_empty() {
            self.load(
                &Contract::of(self.allocation.isa().target()),
                &words,
                &mut wave,
            );
            let signals = Location::BarrierSignals(Barrier::Group);
            // A barrier that is not split keeps no count of signals.
            barrier_signals = self
                .word_of(signals)
                .map_or(0, |at| self.value_in(words[at], signals));
        }
        Ok(SavedWave {
            wave,
            lds: self.part(&words, Part::Lds).to_vec(),
            barrier_signals,
        })
    }

    pub(crate) fn part<'a>(&self, words: &'a [u32], part: Part) -> &'a [u32] {
        let bytes = self.range(part);
        &words[bytes.start / 4..bytes.end / 4]
    }

    /// Sets a wave's registers from the record's words.
    pub(crate) fn load(&self, contract: &Contract, words: &[u32], wave: &mut Wave) {
        let vgprs = self.allocation.vgprs();
        for (part, file, first) in [
            (Part::Vgprs, RegisterFile::Vgpr, 0),
            (Part::SharedVgprs, RegisterFile::Vgpr, vgprs),
            (Part::Agprs, RegisterFile::Agpr, 0),
        ] {
            let mut rest = self.part(words, part);
            for index in first.. {
                let Some(lanes) = wave.vector_mut(file, index) else {
                    break;
                };
                let Some(saved) = rest.split_off(..lanes.len()) else {
                    break;
                };
                lanes.copy_from_slice(saved);
            }
        }
        let sgprs = &self.part(words, Part::Sgprs)[..self.allocation.sgprs() as usize];
        wave.sgprs_mut().copy_from_slice(sgprs);

        let hwregs = self.part(words, Part::Hwregs);
        for (location, &value) in self.hwreg_locations().zip(hwregs) {
            if let Some(location) = location {
                location.write(wave, value);
            }
        }
        let ttmps = self.part(words, Part::Ttmps);
        for index in contract.kept_ttmps().map(usize::from) {
            wave.file_mut(RegisterFile::Ttmp)[index] = ttmps[index];
        }

        let holder = self.word_of(Location::ttmp(contract.trap.ib_sts_ttmp).as_saved());
        let saved_ib_sts = words[holder.expect("a record has the TTMP that takes IB_STS")];
        for ((id, mask), place) in contract.ib_sts_places() {
            wave.overwrite(id, mask.place(place.get(saved_ib_sts)), mask.0);
        }
    }
}
