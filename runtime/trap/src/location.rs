//! Words of a wave's state, and how two waves differ in them.

use crate::contract::Interface;
use std::fmt;
use wavetrap_isa::Feature;
use wavetrap_isa::registers::SCHED_MODE;
use wavetrap_machine::Allocation;
use wavetrap_machine::Barrier;
use wavetrap_machine::internal::Facts as MachineFacts;

use wavetrap_isa::registers::{
    EXCP_FLAG_PRIV, EXCP_FLAG_USER, FLAT_SCRATCH_HI, FLAT_SCRATCH_LO, Layout, MODE, STATE_PRIV,
    STATUS, TRAP_CTRL, TRAPSTS, XNACK_MASK,
};
use wavetrap_isa::{Register, RegisterFile, Target};
use wavetrap_machine::internal::HwBits;
use wavetrap_machine::internal::uniform::VCC_END;
use wavetrap_machine::{Wave, Workgroup};

use crate::contract::Contract;
use crate::facts::{HwregWord, Part};

/// A wave's SGPRs up to the end of VCC. Any above that are padding.
pub(crate) fn used_sgprs(wave: &Wave) -> &[u32] {
    let all = wave.sgprs();
    &all[..all.len().min(VCC_END as usize)]
}

/// One word of state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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
    BarrierSignals(Barrier),
    BarrierMembers(Barrier),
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
            HwregWord::SchedMode => hwreg(&SCHED_MODE),
            HwregWord::BarrierState => Some(Self::BarrierSignals(Barrier::Group)),
            HwregWord::ClusterBarrierState => Some(Self::BarrierSignals(Barrier::Cluster)),
            HwregWord::Unused => None,
        }
    }

    pub(crate) const fn ttmp(index: u32) -> Self {
        Self::Scalar(RegisterFile::Ttmp, index as u8)
    }

    /// The barrier that it is a count of.
    pub(crate) const fn barrier(self) -> Option<Barrier> {
        match self {
            Self::BarrierSignals(barrier) | Self::BarrierMembers(barrier) => Some(barrier),
            _ => None,
        }
    }

    /// The word of a record that has this one. TTMP1 is saved as the PC's high word.
    pub(crate) fn as_saved(self) -> Self {
        if self == Self::ttmp(1) {
            Self::Pc(1)
        } else {
            self
        }
    }

    /// Whether it is a hwreg, in which `bits` all belong to `fields`.
    pub(crate) fn has_only(self, fields: HwBits, bits: u32) -> bool {
        matches!(self, Self::Hwreg(id) if bits & !fields.within(id) == 0)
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
            Self::BarrierSignals(barrier) => group.barrier(barrier).signals,
            Self::BarrierMembers(barrier) => group.barrier(barrier).members,
        }
    }

    /// Sets a word that the hwreg block or the TTMP block has.
    pub(crate) fn write(self, wave: &mut Wave, value: u32) {
        match self {
            Self::Pc(0) => wave.pc = wave.pc >> 32 << 32 | u64::from(value),
            Self::Pc(_) => {
                let machine = MachineFacts::of(wave.allocation().isa().target());
                wave.pc = machine.canonical(u64::from(value) << 32 | u64::from(wave.pc as u32));
            }
            Self::Scalar(file, index) => wave.file_mut(file)[usize::from(index)] = value,
            Self::Hwreg(id) => wave.overwrite(id, value, u32::MAX),
            _ => {}
        }
    }

    /// Changes the word, if the wave has it.
    pub(crate) fn change(self, group: &mut Workgroup, wave: usize, change: impl Fn(u32) -> u32) {
        let word = match (self, group.waves.get_mut(wave)) {
            (Self::Lds(word), _) => group.lds_mut().get_mut(word),
            (Self::Sgpr(index), Some(own)) => own.sgprs_mut().get_mut(usize::from(index)),
            (Self::Scalar(file, index), Some(own)) => {
                own.file_mut(file).get_mut(usize::from(index))
            }
            (Self::Vector { file, index, lane }, Some(own)) => {
                own.vector_mut(file, index).and_then(|it| it.get_mut(lane))
            }
            (Self::Pc(..2) | Self::Hwreg(_), Some(_)) => {
                let value = change(self.read(group, wave));
                return self.write(&mut group.waves[wave], value);
            }
            _ => None,
        };
        if let Some(word) = word {
            *word = change(*word);
        }
    }

    /// What the word is called.
    pub(crate) fn name(self, wave: &Wave) -> impl fmt::Display {
        let target = wave.allocation().isa().target();
        let vcc = (used_sgprs(wave).len() - wave.file(RegisterFile::Vcc).len()) as u8;
        fmt::from_fn(move |f| match self {
            Self::Pc(0) => f.write_str("the low word of the PC"),
            Self::Pc(_) => f.write_str("the high word of the PC"),
            Self::Sgpr(index) if (vcc..vcc + 2).contains(&index) => {
                let half = Register::new(RegisterFile::Vcc, index - vcc, 1);
                write!(f, "{half} (s{index})")
            }
            Self::Sgpr(index) => write!(f, "s{index}"),
            Self::Scalar(file, index) => write!(f, "{}", Register::new(file, index, 1)),
            Self::Hwreg(id) => f.write_str(hwreg_name(target, id)),
            Self::Vector { file, index, lane } => {
                write!(f, "{}{index} in lane {lane}", file.text())
            }
            Self::Lds(word) => write!(f, "LDS at {:#x}", 4 * word),
            Self::BarrierSignals(Barrier::Named(id)) => {
                write!(f, "named barrier {id}'s count of signals")
            }
            Self::BarrierMembers(Barrier::Named(id)) => {
                write!(f, "named barrier {id}'s count of members")
            }
            Self::BarrierSignals(Barrier::Cluster) => {
                f.write_str("the cluster barrier's count of signals")
            }
            Self::BarrierSignals(_) => f.write_str("the barrier's count of signals"),
            Self::BarrierMembers(_) => f.write_str("the barrier's count of members"),
        })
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
            Self::BarrierSignals(Barrier::Named(_)) => "named-barrier-signals".into(),
            Self::BarrierSignals(Barrier::Cluster) => "cluster-barrier".into(),
            Self::BarrierSignals(_) => "barrier".into(),
            Self::BarrierMembers(_) => "named-barrier-members".into(),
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
    pub(crate) fn name(self, wave: &Wave) -> String {
        let (target, name) = (wave.allocation().isa().target(), self.location.name(wave));
        let Location::Hwreg(id) = self.location else {
            return name.to_string();
        };
        let fields = Layout::from_hwreg(target, id)
            .into_iter()
            .flat_map(|it| it.fields(target));
        let differing = fields
            .filter(|it| !it.is_part() && it.mask(target) & (self.expected ^ self.found) != 0);
        let names: Vec<_> = differing.map(|it| it.name(target)).collect();
        format!("{name} ({})", names.join(", "))
    }
}

/// The counts of barriers that survive.
pub(crate) fn kept_counts(allocation: Allocation) -> impl Iterator<Item = Location> {
    let named = (1..=allocation.named_barriers() as u8).map(Barrier::Named);
    let signals = [Barrier::Group, Barrier::Cluster]
        .into_iter()
        .chain(named.clone());
    (signals.map(Location::BarrierSignals)).chain(named.map(Location::BarrierMembers))
}

/// The single words of a wave's own that survive, each with the bits that do.
pub(crate) fn kept_words(contract: &Contract) -> impl Iterator<Item = (Location, u32)> {
    use RegisterFile::{Exec, M0, Tba, Tma};
    let trap = contract.trap;
    let addresses = [Tba, Tma].into_iter().filter(|_| trap.kept_handler_address);
    let pairs = [Exec]
        .into_iter()
        .chain(addresses)
        .flat_map(|file| [0, 1].map(|word| Location::Scalar(file, word)));
    // With only 32 lanes, the high word of EXEC means nothing.
    let pairs =
        pairs.filter(|&it| it != Location::Scalar(Exec, 1) || contract.target.has(Feature::Wave64));
    let singles = [Location::Pc(0), Location::Scalar(M0, 0)];
    // Only a debugger needs them, unless a launch gives the wave's own code something there.
    let keeps_ttmps =
        contract.interface > Interface::V1 || contract.machine.first_launch_ttmp.is_some();
    let ttmps = contract
        .kept_ttmps()
        .filter(move |_| keeps_ttmps)
        .map(u32::from)
        .map(|index| {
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
        .chain([(Location::Pc(1), contract.address_hi_mask())])
        .chain(ttmps)
        .chain(hwregs.map(|&(id, bits)| (Location::Hwreg(id), bits)))
}
