//! The memory that the driver sets up: the save area, and what TMA points to.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use wavetrap_machine::internal::canonical;
use wavetrap_machine::internal::uniform::ADDRESS_BITS;
use wavetrap_machine::{Allocation, MapError, Memory};

use super::program::{SECOND_TBA, TBA};
use crate::contract::{ADDRESS_HI_MASK, Contract};
use crate::facts::Part;
use crate::location::Location;
use crate::record::Record;

/// Memory on each side of the records. Linux's handlers may read a little past one, and drop what they get.
const MARGIN: u64 = 4096;

/// The second level's memory.
pub(crate) const SECOND_TMA: u64 = TBA + (1 << 24);
const SECOND_TMA_SIZE: u64 = 0x1000;

/// The address that the first level's TMA holds, in the lower half of the address space or the upper.
pub(crate) const fn tma(is_upper: bool) -> u64 {
    canonical((TBA + (1 << 20) + 0x1800) | (is_upper as u64) << (ADDRESS_BITS - 1))
}

/// Maps what TMA points to, and the second level's memory.
pub(crate) fn map_tma(
    contract: &Contract,
    memory: &mut Memory,
    tma: u64,
    has_second_level: bool,
    has_debugger: bool,
) -> Result<(), MapError> {
    memory.map(tma, 0x100)?;
    memory.map(SECOND_TMA, SECOND_TMA_SIZE)?;
    let trap = contract.trap;
    let second_tba = if has_second_level { SECOND_TBA } else { 0 };
    let words = [
        (tma + u64::from(trap.second_tba_offset), second_tba),
        (tma + u64::from(trap.second_tma_offset), SECOND_TMA),
        (
            tma + u64::from(trap.debugger_flag_offset),
            has_debugger.into(),
        ),
        // A runtime keeps pointers to its sample buffers there. These lead to buffers with no room.
        (SECOND_TMA, SECOND_TMA + 0x100),
        (SECOND_TMA + 8, SECOND_TMA + 0x100),
    ];
    for (address, value) in words {
        let _just_mapped = memory.write(address, &value.to_le_bytes());
    }
    Ok(())
}

/// The records of one workgroup, stacked downwards.
#[derive(Clone, Debug)]
pub(crate) struct Area {
    allocation: Allocation,
    /// The wave that moves LDS.
    pub(crate) first: usize,
    pub(crate) records: Vec<Range<u64>>,
}

impl Area {
    /// Records for `waves` waves below `top`.
    pub(crate) fn new(
        contract: &Contract,
        allocation: Allocation,
        waves: usize,
        first: usize,
        top: u64,
    ) -> Self {
        let records = (0..waves).scan(top, |top, wave| {
            let end = *top - u64::from(contract.trap.record_gap);
            *top = end - Record::new(allocation, wave == first).size() as u64;
            Some(*top..end)
        });
        Self {
            allocation,
            first,
            records: records.collect(),
        }
    }

    /// Moves it so that a byte of the first wave's record lies on the nearest multiple of 4 GiB.
    pub(crate) fn move_to_boundary(&mut self, part: Part, offset: u32) {
        let address = self.records[self.first].start
            + self.record(self.first).range(part).start as u64
            + u64::from(offset);
        let distance = address.next_multiple_of(1 << 32) - address;
        for record in &mut self.records {
            *record = record.start + distance..record.end + distance;
        }
    }

    pub(crate) fn record(&self, wave: usize) -> Record {
        Record::new(self.allocation, wave == self.first)
    }

    /// The addresses that must be mapped.
    pub(crate) fn span(&self) -> Range<u64> {
        self.records[self.records.len() - 1].start - MARGIN..self.records[0].end + MARGIN
    }

    /// What SPI answers a wave's save message with.
    pub(crate) fn reply(&self, contract: &Contract, wave: usize, noise: u32) -> u64 {
        // The bits between the address and the flag mean nothing.
        let noise = noise & (contract.trap.first_wave.0 - 1) & !ADDRESS_HI_MASK;
        let high = noise | contract.trap.first_wave.place((wave == self.first).into());
        self.records[wave].start | u64::from(high) << 32
    }

    /// What a word holds until something is saved there.
    pub(crate) fn filler(address: u64) -> u32 {
        (address as u32).wrapping_mul(0x9e37_79b1) ^ 0x5bd1_e995
    }

    fn words<'a>(&self, memory: &'a Memory, wave: usize) -> &'a [AtomicU32] {
        let words = memory.words(self.records[wave].start, self.record(wave).size() / 4);
        words.expect("the save area is mapped")
    }

    pub(crate) fn fill(&self, memory: &Memory) {
        for (wave, record) in self.records.iter().enumerate() {
            let addresses = record.clone().step_by(4);
            for (word, address) in self.words(memory, wave).iter().zip(addresses) {
                word.store(Self::filler(address), Relaxed);
            }
        }
    }

    /// The words of a wave's record.
    pub(crate) fn read(&self, memory: &Memory, wave: usize) -> Vec<u32> {
        let words = self.words(memory, wave).iter();
        words.map(|word| word.load(Relaxed)).collect()
    }

    /// The address at which a wave's record has a word of its state. The first wave's has LDS for all.
    pub(crate) fn address_of(&self, wave: usize, location: Location) -> Option<u64> {
        let owner = match location {
            Location::Lds(_) => self.first,
            _ => wave,
        };
        Some(self.records[owner].start + 4 * self.record(owner).word_of(location)? as u64)
    }
}

pub(crate) fn word_at(memory: &Memory, address: u64) -> Option<u32> {
    Some(memory.words(address, 1).ok()?[0].load(Relaxed))
}
