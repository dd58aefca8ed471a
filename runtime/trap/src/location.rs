//! Words of a wave's state, and how two waves differ in them.

use std::fmt;

use wavetrap_isa::registers::Layout;
use wavetrap_isa::{Register, RegisterFile, Target};
use wavetrap_machine::internal::canonical;
use wavetrap_machine::{Wave, Workgroup};

use crate::Part;
use crate::contract::{Contract, PC_HIGH};

/// The SGPRs above this are padding.
const SGPR_LIMIT: usize = 108;

/// One word of state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    /// The low word or the high one.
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
    pub(crate) fn read(self, group: &Workgroup, wave: usize) -> u32 {
        let wave = &group.waves[wave];
        match self {
            Self::Pc(word) => (wave.pc >> (32 * word)) as u32,
            Self::Sgpr(index) => wave.sgprs()[usize::from(index)],
            Self::Scalar(file, index) => wave
                .file(file)
                .get(usize::from(index))
                .copied()
                .unwrap_or(0),
            Self::Hwreg(id) => wave.hwreg(id),
            Self::Vector { file, index, lane } => {
                wave.vector(file, index).map_or(0, |lanes| lanes[lane])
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
    /// What the word is called, as closely as the differing bits allow.
    pub(crate) fn name(self, wave: &Wave) -> impl fmt::Display {
        let target = wave.allocation().isa().target();
        let vcc = wave.sgprs().len().min(SGPR_LIMIT) as u8 - 2;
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

impl Contract {
    /// The single words that survive, with the bits that do.
    fn kept_words(&self) -> impl Iterator<Item = (Location, u32)> {
        use RegisterFile::{Exec, M0, Tba, Tma, Ttmp};
        let addresses = [Tba, Tma]
            .into_iter()
            .filter(|_| self.trap.kept_handler_address);
        let pairs = [Exec]
            .into_iter()
            .chain(addresses)
            .flat_map(|file| [0, 1].map(|word| Location::Scalar(file, word)));
        let whole = [
            Location::Pc(0),
            Location::Scalar(M0, 0),
            Location::BarrierSignals,
        ]
        .into_iter()
        .chain(pairs);
        let ttmps = self.kept_ttmps().map(|index| {
            let is_parking = u32::from(index) == self.trap.parking_ttmp;
            (
                Location::Scalar(Ttmp, index),
                if is_parking {
                    !self.trap.parked_bits.0
                } else {
                    u32::MAX
                },
            )
        });
        let hwregs = self
            .kept
            .iter()
            .map(|&(id, bits)| (Location::Hwreg(id), bits));
        whole
            .map(|it| (it, u32::MAX))
            .chain([(Location::Pc(1), PC_HIGH)])
            .chain(ttmps)
            .chain(hwregs)
    }

    /// How one wave differs: in each single word, and in the first word of each file and of LDS.
    pub(crate) fn differences(
        &self,
        expected: &Workgroup,
        found: &Workgroup,
        index: usize,
    ) -> Vec<Difference> {
        let (old, new) = (&expected.waves[index], &found.waves[index]);
        let count = old.sgprs().len().min(SGPR_LIMIT);
        let sgpr = first_unequal(&old.sgprs()[..count], &new.sgprs()[..count])
            .map(|index| Location::Sgpr(index as u8));
        let vectors = [RegisterFile::Vgpr, RegisterFile::Agpr].map(|file| {
            let mut registers = (0..).map_while(|index| {
                Some((index, old.vector(file, index)?, new.vector(file, index)?))
            });
            registers.find_map(|(index, old, new)| {
                Some(Location::Vector {
                    file,
                    index,
                    lane: first_unequal(old, new)?,
                })
            })
        });
        let lds = first_unequal(expected.lds(), found.lds()).map(Location::Lds);
        let bulk = [sgpr, vectors[0], vectors[1], lds]
            .into_iter()
            .flatten()
            .map(|it| (it, u32::MAX));
        let words = bulk
            .chain(self.kept_words())
            .map(|(location, mask)| Difference {
                location,
                mask,
                expected: location.read(expected, index) & mask,
                found: location.read(found, index) & mask,
            });
        words.filter(|it| it.expected != it.found).collect()
    }
}
