//! Where a saved wave's state lies in the save area.

use std::ops::Range;

use wavetrap_isa::RegisterFile;
use wavetrap_isa::registers::{
    EXCP_FLAG_USER, FLAT_SCRATCH_HI, FLAT_SCRATCH_LO, Layout, MODE, STATUS, TRAP_CTRL, XNACK_MASK,
};
use wavetrap_machine::{Allocation, Wave, Workgroup};

use crate::contract::{Contract, Facts};
use crate::location::Location;

/// What a word of the hwreg block holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    M0,
    PcLo,
    PcHi,
    ExecLo,
    ExecHi,
    State,
    Flags,
    XnackLo,
    XnackHi,
    XnackMask,
    Mode,
    TbaLo,
    TbaHi,
    ScratchLo,
    ScratchHi,
    UserFlags,
    TrapControl,
    Status,
    Barrier,
    Unused,
}

impl Slot {
    pub(crate) fn location(self, contract: &Contract) -> Option<Location> {
        let hwreg = |layout: &Layout| layout.hwreg(contract.target).map(Location::Hwreg);
        let second = |first| u8::from(self != first);
        match self {
            Self::M0 => Some(Location::Scalar(RegisterFile::M0, 0)),
            Self::PcLo | Self::PcHi => Some(Location::Pc(second(Self::PcLo))),
            Self::ExecLo | Self::ExecHi => {
                Some(Location::Scalar(RegisterFile::Exec, second(Self::ExecLo)))
            }
            Self::XnackLo | Self::XnackHi => Some(Location::Scalar(
                RegisterFile::XnackMask,
                second(Self::XnackLo),
            )),
            Self::TbaLo | Self::TbaHi => {
                Some(Location::Scalar(RegisterFile::Tba, second(Self::TbaLo)))
            }
            Self::State => Some(Location::Hwreg(contract.state_register())),
            Self::Flags => Some(Location::Hwreg(contract.flag_register())),
            Self::XnackMask => hwreg(&XNACK_MASK),
            Self::Mode => hwreg(&MODE),
            Self::ScratchLo => hwreg(&FLAT_SCRATCH_LO),
            Self::ScratchHi => hwreg(&FLAT_SCRATCH_HI),
            Self::UserFlags => hwreg(&EXCP_FLAG_USER),
            Self::TrapControl => hwreg(&TRAP_CTRL),
            Self::Status => hwreg(&STATUS),
            Self::Barrier => Some(Location::BarrierSignals),
            Self::Unused => None,
        }
    }
}

/// A part of a [`Record`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Part {
    /// The VGPRs, register by register and then lane by lane.
    Vgprs,
    /// The AGPRs, likewise.
    Agprs,
    /// The shared VGPRs, of 32 lanes each.
    SharedVgprs,
    /// The SGPRs, with VCC among the last.
    Sgprs,
    /// M0, the PC, EXEC and the hwregs.
    Hwregs,
    /// The TTMPs.
    Ttmps,
    /// The workgroup's LDS, in its first wave's record only.
    Lds,
}

impl Part {
    /// Every part, by rising address.
    pub const ALL: &'static [Self] = &[
        Self::Vgprs,
        Self::Agprs,
        Self::SharedVgprs,
        Self::Sgprs,
        Self::Hwregs,
        Self::Ttmps,
        Self::Lds,
    ];

    /// Its name in lower case.
    pub const fn name(self) -> &'static str {
        [
            "vgprs",
            "agprs",
            "shared-vgprs",
            "sgprs",
            "hwregs",
            "ttmps",
            "lds",
        ][self as usize]
    }
}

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
/// # use wavetrap_isa::Target;
/// # use wavetrap_machine::Allocation;
/// # use wavetrap_trap::{Part, Record};
/// let record = Record::new(Allocation::smallest(Target::Gfx900.into()), false);
/// let mut bytes = vec![0; record.size()];
/// bytes[record.range(Part::Hwregs).start] = 7;
/// assert_eq!(record.read(&bytes)?.wave.m0(), 7);
/// # Ok::<(), wavetrap_trap::ShortRecord>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    allocation: Allocation,
    is_first: bool,
}

/// The lanes of a shared VGPR.
pub(crate) const SHARED_LANES: u32 = 32;

impl Record {
    /// The record of a wave with this allocation. The first of a workgroup has its LDS too.
    pub const fn new(allocation: Allocation, is_first: bool) -> Self {
        Self {
            allocation,
            is_first,
        }
    }

    fn size_of(&self, part: Part) -> usize {
        let (allocation, facts) = (self.allocation, Facts::of(self.allocation.isa().target()));
        let row = 4 * allocation.lanes() as u32;
        let bytes = match part {
            Part::Vgprs => allocation.vgprs() * row,
            Part::Agprs => allocation.agprs() * row,
            Part::SharedVgprs => allocation.shared_vgprs() * 4 * SHARED_LANES,
            Part::Sgprs => facts.sgpr_block.max(4 * allocation.sgprs()),
            Part::Hwregs => facts.hwreg_block,
            Part::Ttmps => facts.ttmp_block,
            Part::Lds => allocation.lds_bytes() * u32::from(self.is_first),
        };
        bytes as usize
    }

    /// The bytes of one part.
    pub fn range(&self, part: Part) -> Range<usize> {
        let start = Part::ALL[..part as usize]
            .iter()
            .map(|&earlier| self.size_of(earlier))
            .sum();
        start..start + self.size_of(part)
    }

    /// How many bytes it has.
    pub fn size(&self) -> usize {
        self.range(Part::Lds).end
    }

    /// The word that holds a location, if one does.
    pub(crate) fn word_of(&self, contract: &Contract, location: Location) -> Option<usize> {
        let (vgprs, lanes) = (self.allocation.vgprs(), self.allocation.lanes());
        let (part, word) = match location {
            Location::Vector {
                file: RegisterFile::Agpr,
                index,
                lane,
            } => (Part::Agprs, index as usize * lanes + lane),
            Location::Vector { index, lane, .. } if index < vgprs => {
                (Part::Vgprs, index as usize * lanes + lane)
            }
            Location::Vector { index, lane, .. } => (
                Part::SharedVgprs,
                ((index - vgprs) * SHARED_LANES) as usize + lane,
            ),
            Location::Sgpr(index) => (Part::Sgprs, index.into()),
            Location::Scalar(RegisterFile::Ttmp, index) => (Part::Ttmps, index.into()),
            Location::Lds(word) => (Part::Lds, word),
            _ => (
                Part::Hwregs,
                contract
                    .trap
                    .slots
                    .iter()
                    .position(|it| it.location(contract) == Some(location))?,
            ),
        };
        Some(self.range(part).start / 4 + word).filter(|word| 4 * word < self.size())
    }

    /// The state in `bytes`, which start at the record's lowest address.
    pub fn read(&self, bytes: &[u8]) -> Result<SavedWave, ShortRecord> {
        let short = ShortRecord {
            needed: self.size(),
            given: bytes.len(),
        };
        let words = bytes.get(..self.size()).ok_or(short)?.as_chunks().0;
        let words: Vec<_> = words.iter().map(|&word| u32::from_le_bytes(word)).collect();
        let contract = Contract::of(self.allocation.isa().target());
        let mut wave = Workgroup::new(self.allocation, 1).waves.swap_remove(0);
        let barrier_signals = self.load(&contract, &words, &mut wave);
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

    /// Sets a wave's registers from the record's words, and gives the barrier's count of signals.
    pub(crate) fn load(&self, contract: &Contract, words: &[u32], wave: &mut Wave) -> u32 {
        let mut rest = words;
        for file in [RegisterFile::Vgpr, RegisterFile::Agpr] {
            let mut index = 0;
            while let Some(lanes) = wave.vector_mut(file, index) {
                let (own, later) = rest.split_at(lanes.len());
                lanes.copy_from_slice(own);
                (rest, index) = (later, index + 1);
            }
        }
        wave.sgprs_mut()
            .copy_from_slice(&rest[..self.allocation.sgprs() as usize]);

        let (hwregs, ttmps) = (
            self.part(words, Part::Hwregs),
            self.part(words, Part::Ttmps),
        );
        let slot = |wanted| {
            contract
                .trap
                .slots
                .iter()
                .position(|&it| it == wanted)
                .map_or(0, |index| hwregs[index])
        };
        for (slot, &value) in contract.trap.slots.iter().zip(hwregs) {
            if let Some(location) = slot.location(contract) {
                location.write(wave, value);
            }
        }
        for index in contract.kept_ttmps() {
            wave.file_mut(RegisterFile::Ttmp)[usize::from(index)] = ttmps[usize::from(index)];
        }
        // TTMP1 is saved as the PC's high word.
        let parking = if contract.trap.parking_ttmp == 1 {
            slot(Slot::PcHi)
        } else {
            ttmps[contract.trap.parking_ttmp as usize]
        };
        for ((id, mask), parked) in contract.parked() {
            wave.overwrite(id, mask.place(parked.get(parking)), mask.0);
        }
        contract.machine.barrier_signals.get(slot(Slot::Barrier))
    }
}
