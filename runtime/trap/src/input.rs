//! The unknown words of a case: all that a proof holds for every value of.

use std::collections::BTreeMap;
use std::fmt;

use strum::{EnumString, IntoStaticStr, VariantArray};
use wavetrap_isa::RegisterFile;
use wavetrap_symbolic::{self as symbolic, Assignment, Tag};

use crate::location::Location;

/// Values for some bits of some inputs. The seed decides the rest.
pub(crate) type Values = BTreeMap<Input, Assignment>;

/// One unknown word of one wave. LDS belongs to wave 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Input {
    pub(crate) wave: usize,
    pub(crate) source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    /// The wave's state as it traps.
    State(Location),
    /// The garbage that the restore's wave is launched with.
    Launch(Location),
    /// A word of what the driver sets up.
    Driver(Setup, usize),
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumString, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Setup {
    /// The address of the wave's record.
    Address,
    /// The bits of the save's reply that mean nothing.
    Noise,
    /// The address that TMA holds.
    Tma,
    /// The second level's address.
    SecondTba,
    /// The address of the second level's memory.
    SecondTma,
    /// What the record holds before the save.
    Record,
    /// What the wave writes to LDS just before it traps.
    LateLds,
}

/// The widths of an input's index and of its kind, in the number that the solver knows it by.
const INDEX_BITS: u32 = 18;
const KIND_BITS: u32 = 6;
const LANES: usize = 64;

/// How many kinds of number a [`Location`] has.
const LOCATION_KINDS: usize = 8;

impl Location {
    fn kind_and_index(self) -> (usize, usize) {
        match self {
            Self::Pc(word) => (0, word.into()),
            Self::Sgpr(index) => (1, index.into()),
            Self::Scalar(file, index) => (2, (file as usize) << u8::BITS | usize::from(index)),
            Self::Hwreg(id) => (3, id.into()),
            Self::Vector { file, index, lane } => (
                4 + usize::from(file == RegisterFile::Agpr),
                index as usize * LANES + lane,
            ),
            Self::Lds(word) => (6, word),
            Self::BarrierSignals(_) | Self::BarrierMembers(_) => (7, 0),
        }
    }

    fn from_kind_and_index(kind: usize, index: usize) -> Option<Self> {
        let small = u8::try_from(index).ok();
        let vector = |file| Self::Vector {
            file,
            index: (index / LANES) as u32,
            lane: index % LANES,
        };
        Some(match kind {
            0 => Self::Pc(small?),
            1 => Self::Sgpr(small?),
            2 => Self::Scalar(*RegisterFile::ALL.get(index >> u8::BITS)?, index as u8),
            3 => Self::Hwreg(small?),
            4 => vector(RegisterFile::Vgpr),
            5 => vector(RegisterFile::Agpr),
            6 => Self::Lds(index),
            _ => return None,
        })
    }

    fn parse(words: &[&str]) -> Option<Self> {
        let file = |name| {
            RegisterFile::ALL
                .iter()
                .copied()
                .find(|it| it.name() == name)
        };
        Some(match *words {
            ["pc", word] => Self::Pc(word.parse().ok()?),
            ["sgpr", index] => Self::Sgpr(index.parse().ok()?),
            ["hwreg", id] => Self::Hwreg(id.parse().ok()?),
            ["lds", word] => Self::Lds(word.parse().ok()?),
            [name, index] => Self::Scalar(file(name)?, index.parse().ok()?),
            [name, index, lane] => Self::Vector {
                file: file(name)?,
                index: index.parse().ok()?,
                lane: lane.parse().ok()?,
            },
            _ => return None,
        })
    }

    fn write_path(self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pc(word) => write!(f, "pc.{word}"),
            Self::Sgpr(index) => write!(f, "sgpr.{index}"),
            Self::Hwreg(id) => write!(f, "hwreg.{id}"),
            Self::Lds(word) => write!(f, "lds.{word}"),
            Self::Scalar(file, index) => write!(f, "{}.{index}", file.name()),
            Self::Vector { file, index, lane } => write!(f, "{}.{index}.{lane}", file.name()),
            Self::BarrierSignals(_) | Self::BarrierMembers(_) => f.write_str("barrier"),
        }
    }
}

impl Input {
    pub(crate) const fn driver(wave: usize, setup: Setup, word: usize) -> Self {
        let source = Source::Driver(setup, word);
        Self { wave, source }
    }

    /// Its tag. Those of a register's lanes, and of the words of LDS or of a record, count up.
    pub(crate) fn tag(self) -> Tag {
        let (kind, index) = match self.source {
            Source::State(location) => location.kind_and_index(),
            Source::Launch(location) => {
                let (kind, index) = location.kind_and_index();
                (LOCATION_KINDS + kind, index)
            }
            Source::Driver(setup, word) => (2 * LOCATION_KINDS + setup as usize, word),
        };
        let number = ((self.wave << KIND_BITS | kind) << INDEX_BITS) | index;
        Tag::of_input(symbolic::Input(number as u32))
    }

    /// The input that the solver knows by a number, if there is one.
    pub(crate) fn numbered(symbolic::Input(number): symbolic::Input) -> Option<Self> {
        let index = number as usize % (1 << INDEX_BITS);
        let kind = (number as usize >> INDEX_BITS) % (1 << KIND_BITS);
        let location = || Location::from_kind_and_index(kind % LOCATION_KINDS, index);
        let source = match kind / LOCATION_KINDS {
            0 => Source::State(location()?),
            1 => Source::Launch(location()?),
            _ => Source::Driver(*Setup::VARIANTS.get(kind - 2 * LOCATION_KINDS)?, index),
        };
        let wave = number as usize >> (INDEX_BITS + KIND_BITS);
        Some(Self { wave, source })
    }

    /// `drawn`, with the bits that `values` has for this input replaced.
    pub(crate) fn value(self, values: &Values, drawn: u32) -> u32 {
        values.get(&self).map_or(drawn, |it| it.over(drawn))
    }

    pub(crate) const fn is_address(self) -> bool {
        matches!(self.source, Source::Driver(Setup::Address, _))
    }

    /// Reads what `Display` writes.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let words: Vec<_> = text.strip_prefix('w')?.split('.').collect();
        let (wave, path) = words.split_first()?;
        let source = match *path {
            ["launch", ref path @ ..] => Source::Launch(Location::parse(path)?),
            ["driver", setup, word] => Source::Driver(setup.parse().ok()?, word.parse().ok()?),
            _ => Source::State(Location::parse(path)?),
        };
        let wave = wave.parse().ok()?;
        Some(Self { wave, source })
    }
}

/// As in `w0.sgpr.5`, `w1.launch.vgpr.3.63` or `w0.driver.address.1`.
impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "w{}.{}", self.wave, self.source)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::State(location) => location.write_path(f),
            Self::Launch(location) => f.write_str("launch.").and_then(|()| location.write_path(f)),
            Self::Driver(setup, word) => write!(f, "driver.{}.{word}", <&str>::from(setup)),
        }
    }
}
