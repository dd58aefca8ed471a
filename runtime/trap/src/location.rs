//! Words of a wave's state, and how two waves differ in them.

use std::fmt;

use wavetrap_isa::registers::{
    EXCP_FLAG_PRIV, EXCP_FLAG_USER, FLAT_SCRATCH_HI, FLAT_SCRATCH_LO, Layout, MODE, STATE_PRIV,
    STATUS, TRAP_CTRL, TRAPSTS, XNACK_MASK,
};
use wavetrap_isa::{Register, RegisterFile, Target};
use wavetrap_machine::internal::canonical;
use wavetrap_machine::internal::uniform::VCC_END;
use wavetrap_machine::{Wave, Workgroup};

use crate::contract::{ADDRESS_HI_MASK, Contract};
use crate::facts::{HwregWord, Part};

/// A wave's SGPRs up to the end of VCC. Any above that are padding.
fn used_sgprs(wave: &Wave) -> &[u32] {
    let all = wave.sgprs();
    &all[..all.len().min(VCC_END as usize)]
}

/// One word of state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    /// A word of the PC, where 0 is the low one.
    Pc(u8),
    /// An SGPR by its number, whatever other name it has.
    Sgpr(u8),
    Scalar(RegisterFile, u8),
    Hwreg(u8),
    Vector {
        file: RegisterFile,
        index: u32,
        lane: usize,
    },
    Lds(usize),
    BarrierSignals,
}

impl Location {
    /// The state that a word of the hwreg block is for, if it is for any.
    pub(crate) fn of_hwreg_word(word: HwregWord, target: Target) -> Option<Self> {
        let hwreg = |layout: &Layout| layout.hwreg(target).map(Self::Hwreg);
        let scalar = |file, index| Some(Self::Scalar(file, index));
        match word {
            HwregWord::M0 => scalar(RegisterFile::M0, 0),
            HwregWord::PcLo => Some(Self::Pc(0)),
            HwregWord::PcHi => Some(Self::Pc(1)),
            HwregWord::ExecLo => scalar(RegisterFile::Exec, 0),
            HwregWord::ExecHi => scalar(RegisterFile::Exec, 1),
            HwregWord::XnackMaskLo => scalar(RegisterFile::XnackMask, 0),
            HwregWord::XnackMaskHi => scalar(RegisterFile::XnackMask, 1),
            HwregWord::TbaLo => scalar(RegisterFile::Tba, 0),
            HwregWord::TbaHi => scalar(RegisterFile::Tba, 1),
            HwregWord::Status => hwreg(&STATUS),
            HwregWord::StatePriv => hwreg(&STATE_PRIV),
            HwregWord::Trapsts => hwreg(&TRAPSTS),
            HwregWord::ExcpFlagPriv => hwreg(&EXCP_FLAG_PRIV),
            HwregWord::ExcpFlagUser => hwreg(&EXCP_FLAG_USER),
            HwregWord::TrapCtrl => hwreg(&TRAP_CTRL),
            HwregWord::Mode => hwreg(&MODE),
            HwregWord::XnackMask => hwreg(&XNACK_MASK),
            HwregWord::FlatScratchLo => hwreg(&FLAT_SCRATCH_LO),
            HwregWord::FlatScratchHi => hwreg(&FLAT_SCRATCH_HI),
            HwregWord::BarrierState => Some(Self::BarrierSignals),
            HwregWord::Unused => None,
        }
    }

    pub(crate) const fn ttmp(index: u32) -> Self {
        Self::Scalar(RegisterFile::Ttmp, index as u8)
    }

    /// Its value in a wave that has it.
    pub(crate) fn read(self, group: &Workgroup, wave: usize) -> u32 {
        let wave = &group.waves[wave];
        match self {
            Self::Pc(word) => (wave.pc >> (32 * word)) as u32,
            Self::Sgpr(index) => wave.sgprs()[usize::from(index)],
            Self::Scalar(file, index) => wave.file(file)[usize::from(index)],
            Self::Hwreg(id) => wave.hwreg(id),
            Self::Vector { file, index, lane } => {
                wave.vector(file, index).expect("it is allocated")[lane]
            }
            Self::Lds(word) => group.lds()[word],
            Self::BarrierSignals => group.barrier_signals(),
        }
    }

    /// Sets a word that the hwreg block or the TTMP block has.
    pub(crate) fn write(self, wave: &mut Wave, value: u32) {
        match self {
            Self::Pc(0) => wave.pc = wave.pc >> 32 << 32 | u64::from(value),
            Self::Pc(_) => wave.pc = canonical(u64::from(value) << 32 | u64::from(wave.pc as u32)),
            Self::Scalar(file, index) => wave.file_mut(file)[usize::from(index)] = value,
            Self::Hwreg(id) => wave.overwrite(id, value, u32::MAX),
            _ => {}
        }
    }

    /// The part of a record that is for such words.
    pub(crate) fn part(self, wave: &Wave) -> Option<Part> {
        Some(match self {
            Self::Vector {
                file: RegisterFile::Agpr,
                ..
            } => Part::Agprs,
            Self::Vector { index, .. } if index < wave.allocation().vgprs() => Part::Vgprs,
            Self::Vector { .. } => Part::SharedVgprs,
            Self::Sgpr(_) => Part::Sgprs,
            Self::Scalar(RegisterFile::Ttmp, _) => Part::Ttmps,
            Self::Scalar(RegisterFile::Tma, _) => return None,
            Self::Lds(_) => Part::Lds,
            _ => Part::Hwregs,
        })
    }

    /// What a finding about it is filed under. The first registers of a file are apart, because
    /// handlers use them as temporaries.
    pub(crate) fn subject(self, wave: &Wave) -> String {
        let target = wave.allocation().isa().target();
        match self {
            Self::Pc(_) => "pc".into(),
            Self::Sgpr(..8) => "first-sgprs".into(),
            Self::Sgpr(_) => "sgprs".into(),
            Self::Scalar(RegisterFile::Ttmp, _) => "ttmps".into(),
            Self::Scalar(file, _) => file.name().replace('_', "-"),
            Self::Hwreg(id) => hwreg_name(target, id).to_lowercase().replace('_', "-"),
            Self::Vector {
                file, index: ..4, ..
            } => format!("first-{}s", file.name()),
            Self::Vector {
                file: RegisterFile::Vgpr,
                index,
                ..
            } if index >= wave.allocation().vgprs() => "shared-vgprs".into(),
            Self::Vector { file, .. } => format!("{}s", file.name()),
            Self::Lds(_) => "lds".into(),
            Self::BarrierSignals => "barrier".into(),
        }
    }
}

fn hwreg_name(target: Target, id: u8) -> &'static str {
    Layout::from_hwreg(target, id).map_or("hwreg", Layout::name)
}

/// A word that is not what it must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Difference {
    pub(crate) location: Location,
    /// The bits that matter.
    pub(crate) mask: u32,
    pub(crate) expected: u32,
    pub(crate) found: u32,
}

impl Difference {
    /// How the bits of `mask` differ between two values of a word, if they do.
    pub(crate) fn of(location: Location, mask: u32, expected: u32, found: u32) -> Option<Self> {
        ((expected ^ found) & mask != 0).then_some(Self {
            location,
            mask,
            expected: expected & mask,
            found: found & mask,
        })
    }

    /// What the word is called, as closely as the differing bits allow.
    pub(crate) fn name(self, wave: &Wave) -> impl fmt::Display {
        let target = wave.allocation().isa().target();
        let vcc = (used_sgprs(wave).len() - wave.file(RegisterFile::Vcc).len()) as u8;
        fmt::from_fn(move |f| match self.location {
            Location::Pc(word) => write!(
                f,
                "the {} word of the PC",
                ["low", "high"][usize::from(word)]
            ),
            Location::Sgpr(index) if index >= vcc => write!(
                f,
                "{} (s{index})",
                Register::new(RegisterFile::Vcc, index - vcc, 1)
            ),
            Location::Sgpr(index) => write!(f, "s{index}"),
            Location::Scalar(file, index) => write!(f, "{}", Register::new(file, index, 1)),
            Location::Hwreg(id) => {
                let fields = Layout::from_hwreg(target, id)
                    .into_iter()
                    .flat_map(|it| it.fields(target));
                let differing = fields.filter(|it| {
                    !it.is_part() && it.mask(target) & (self.expected ^ self.found) != 0
                });
                let names: Vec<_> = differing.map(|it| it.name(target)).collect();
                write!(f, "{} ({})", hwreg_name(target, id), names.join(", "))
            }
            Location::Vector { file, index, lane } => {
                write!(f, "{}{index} in lane {lane}", file.text())
            }
            Location::Lds(word) => write!(f, "LDS at {:#x}", 4 * word),
            Location::BarrierSignals => f.write_str("the barrier's count of signals"),
        })
    }
}

fn first_unequal(expected: &[u32], found: &[u32]) -> Option<usize> {
    (expected != found).then(|| expected.iter().zip(found).position(|(a, b)| a != b))?
}

/// The single words that survive, each with the bits that do.
fn kept_words(contract: &Contract) -> impl Iterator<Item = (Location, u32)> {
    use RegisterFile::{Exec, M0, Tba, Tma};
    let trap = contract.trap;
    let addresses = [Tba, Tma].into_iter().filter(|_| trap.kept_handler_address);
    let pairs = [Exec]
        .into_iter()
        .chain(addresses)
        .flat_map(|file| [0, 1].map(|word| Location::Scalar(file, word)));
    let singles = [
        Location::Pc(0),
        Location::Scalar(M0, 0),
        Location::BarrierSignals,
    ];
    let ttmps = contract.kept_ttmps().map(u32::from).map(|index| {
        let reused = if index == trap.ib_sts_ttmp {
            trap.ib_sts_bits.0
        } else {
            0
        };
        (Location::ttmp(index), !reused)
    });
    let hwregs = contract.kept.iter();
    singles
        .into_iter()
        .chain(pairs)
        .map(|it| (it, u32::MAX))
        .chain([(Location::Pc(1), ADDRESS_HI_MASK)])
        .chain(ttmps)
        .chain(hwregs.map(|&(id, bits)| (Location::Hwreg(id), bits)))
}

/// The lanes of each of a wave's registers in a vector file.
fn vector_registers(wave: &Wave, file: RegisterFile) -> impl Iterator<Item = &[u32]> {
    (0..).map_while(move |index| wave.vector(file, index))
}

/// How one wave differs: in each single word, and in the first word of each file and of LDS.
pub(crate) fn differences(
    contract: &Contract,
    expected: &Workgroup,
    found: &Workgroup,
    wave: usize,
) -> Vec<Difference> {
    let (old, new) = (&expected.waves[wave], &found.waves[wave]);
    let sgpr = first_unequal(used_sgprs(old), used_sgprs(new));
    let sgpr = sgpr.map(|index| Location::Sgpr(index as u8));
    let [vgpr, agpr] = [RegisterFile::Vgpr, RegisterFile::Agpr].map(|file| {
        let registers = vector_registers(old, file).zip(vector_registers(new, file));
        (0..).zip(registers).find_map(|(index, (old, new))| {
            let lane = first_unequal(old, new)?;
            Some(Location::Vector { file, index, lane })
        })
    });
    let lds = first_unequal(expected.lds(), found.lds()).map(Location::Lds);
    let bulk = [sgpr, vgpr, agpr, lds].into_iter().flatten();
    let words = bulk.map(|it| (it, u32::MAX)).chain(kept_words(contract));
    let compare = |(location, mask): (Location, u32)| {
        Difference::of(
            location,
            mask,
            location.read(expected, wave),
            location.read(found, wave),
        )
    };
    words.filter_map(compare).collect()
}
