//! The memory that the driver sets up: the save area, and what TMA points to.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use wavetrap_machine::{Allocation, MapError, Memory};

use super::program::{SECOND_TBA, TBA};
use crate::case::{ACROSS_BOUNDARY, ON_BOUNDARY};
use crate::contract::{Contract, Interface};
use crate::facts::Part;
use crate::location::Location;
use crate::record::Record;

/// Memory on each side of the records. Linux's handlers may read a little past one, and drop what they get.
const MARGIN: u64 = 4096;

/// `address` in the lower half of the address space or the upper, with as many of its top bits as the target has.
const fn within(contract: &Contract, address: u64, is_upper: bool) -> u64 {
    let lower = address & (contract.upper_half() - 1);
    lower | (contract.upper_half() * is_upper as u64)
}

/// The top of the save area, far from any multiple of 4 GiB. Handlers use it as SPI gives it, with no copies of its highest bit.
pub(crate) const fn top(contract: &Contract, is_upper: bool) -> u64 {
    within(contract, 0x00a5_7e12_8765_4000, is_upper)
}

/// The bits of a record's address that may have any value. The driver aligns it.
pub(super) const fn free_address_bits(contract: &Contract) -> u64 {
    contract.upper_half() - 4
}

/// The same for TMA.
pub(super) const fn free_tma_bits(contract: &Contract) -> u64 {
    contract.upper_half() - (1 << contract.machine.trap_address_shift)
}

/// The bits of the reply's high word between the address and the flag, which mean nothing.
pub(super) fn noise_bits(contract: &Contract) -> u32 {
    match contract.interface {
        // Handlers of that time read some of them, and rely on their being clear.
        Interface::V1 => 0,
        _ => (contract.trap.first_wave.0 - 1) & !contract.address_hi_mask(),
    }
}

/// The second level's memory.
pub(crate) const SECOND_TMA: u64 = TBA + (1 << 24);
const SECOND_TMA_SIZE: u64 = 0x1000;

/// The address that the first level's TMA holds, in the lower half of the address space or the upper.
pub(crate) const fn tma(contract: &Contract, is_upper: bool) -> u64 {
    (contract.machine).canonical(within(contract, 0x005a_7d00_0010_1800, is_upper))
}

/// The addresses that the first level finds where TMA points. Wherever they point, they stand for the second level and its memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SecondLevel {
    pub(crate) tba: Option<u64>,
    pub(crate) tma: u64,
}

impl SecondLevel {
    pub(crate) const ABSENT: Self = Self {
        tba: None,
        ..Self::USUAL
    };

    pub(crate) const USUAL: Self = Self {
        tba: Some(SECOND_TBA),
        tma: SECOND_TMA,
    };
}

/// Maps what TMA points to, and the second level's memory.
pub(crate) fn map_tma(
    contract: &Contract,
    memory: &mut Memory,
    tma: u64,
    second: SecondLevel,
    has_debugger: bool,
) -> Result<(), MapError> {
    memory.map(tma, 0x100)?;
    memory.map(SECOND_TMA, SECOND_TMA_SIZE)?;
    let trap = contract.trap;
    let second_tba = second.tba.unwrap_or(0);
    let words = [
        (tma + u64::from(trap.second_tba_offset), second_tba),
        (tma + u64::from(trap.second_tma_offset), second.tma),
        (
            tma + u64::from(trap.debugger_flag_offset),
            has_debugger.into(),
        ),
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
        self.move_by(address.next_multiple_of(1 << 32) - address);
    }

    /// Moves it so that a wave's record starts at `address`, unless it would then leave the address space.
    pub(crate) fn place(&mut self, contract: &Contract, wave: usize, address: u64) {
        let free = free_address_bits(contract);
        let size = self.span().end - self.span().start;
        if (size..free - size).contains(&(address & free)) {
            self.move_by((address & free).wrapping_sub(self.records[wave].start & free));
        }
    }

    fn move_by(&mut self, distance: u64) {
        for record in &mut self.records {
            *record = record.start.wrapping_add(distance)..record.end.wrapping_add(distance);
        }
    }

    /// The names of the conditions that its place amounts to.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = &'static str> {
        self.records
            .iter()
            .filter_map(|record| match record.start.next_multiple_of(1 << 32) {
                boundary if boundary == record.start => Some(ON_BOUNDARY),
                boundary => (boundary <= record.end).then_some(ACROSS_BOUNDARY),
            })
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
        let noise = noise & noise_bits(contract);
        let high = noise | contract.trap.first_wave.place((wave == self.first).into());
        self.records[wave].start | u64::from(high) << 32
    }

    /// What a word holds until something is saved there.
    pub(crate) fn filler(address: u64) -> u32 {
        (address as u32).wrapping_mul(0x9e37_79b1) ^ 0x5bd1_e995
    }

    /// The words of a wave's record, and then the spare ones up to the next record.
    pub(crate) fn words<'a>(&self, memory: &'a Memory, wave: usize) -> &'a [AtomicU32] {
        let start = self.records[wave].start;
        let above = wave.checked_sub(1).map(|it| self.records[it].start);
        let size = above.unwrap_or(self.span().end) - start;
        let words = memory.words(start, size as usize / 4);
        words.expect("the save area is mapped")
    }

    pub(crate) fn fill(&self, memory: &Memory) {
        for (wave, record) in self.records.iter().enumerate() {
            for (word, index) in self.words(memory, wave).iter().zip(0..) {
                word.store(Self::filler(record.start + 4 * index), Relaxed);
            }
        }
    }

    /// The words of a wave's record.
    pub(crate) fn read(&self, memory: &Memory, wave: usize) -> Vec<u32> {
        let words = self.words(memory, wave)[..self.record(wave).size() / 4].iter();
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
