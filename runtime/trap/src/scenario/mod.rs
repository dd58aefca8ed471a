//! The families of cases that a check runs.

mod allocations;
mod interruptions;
mod states;
mod traps;

use std::fmt;
use std::str::FromStr;

use rand::{Rng, RngCore};
use wavetrap_isa::{Feature, Target};

use crate::Handler;
use crate::case::{Case, Size, Twist};
use crate::contract::Contract;
use crate::populate::{Random, Stream};

/// A family of cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Scenario {
    /// Random workgroups in no unusual state.
    Ordinary,
    /// The smallest, largest and odd counts of registers and LDS, and released VGPRs.
    Allocations,
    /// MODE bits that act, and an empty EXEC.
    Modes,
    /// Records on or across a multiple of 4 GiB.
    Addresses,
    /// Saving after an XNACK error.
    Xnack,
    /// Barriers half signalled, waves that have ended, and starved waves.
    Barriers,
    /// A request or a peer's signal at every instruction.
    Interruptions,
    /// Every cause of a trap and every pair of causes, with a second level and without.
    Traps,
}

/// A name that no scenario has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no scenario `{0}`; choose among {all}", all = Scenario::ALL.iter().map(|it| it.name()).collect::<Vec<_>>().join(", "))]
pub struct UnknownScenario(String);

impl Scenario {
    /// Every scenario, in the order that a check runs them.
    pub const ALL: &'static [Self] = &[
        Self::Ordinary,
        Self::Allocations,
        Self::Modes,
        Self::Addresses,
        Self::Xnack,
        Self::Barriers,
        Self::Interruptions,
        Self::Traps,
    ];

    /// Its name in lower case.
    pub const fn name(self) -> &'static str {
        [
            "ordinary",
            "allocations",
            "modes",
            "addresses",
            "xnack",
            "barriers",
            "interruptions",
            "traps",
        ][self as usize]
    }

    /// Its cases. `count` says how many `Ordinary` draws; others that draw take an eighth as many.
    pub(crate) fn cases<'a>(
        self,
        contract: &'a Contract,
        handler: &Handler,
        count: u64,
        seed: u64,
    ) -> Box<dyn Iterator<Item = Case> + 'a> {
        let mut draw = Draw {
            contract,
            random: Stream::Cases.of(seed.wrapping_mul(31).wrapping_add(self as u64)),
        };
        let variants = match self {
            Self::Ordinary => return Box::new((0..count).map(move |_| draw.ordinary())),
            Self::Allocations => return Box::new(allocations::cases(&mut draw).into_iter()),
            Self::Addresses => return Box::new(states::addresses(&mut draw).into_iter()),
            Self::Interruptions => {
                return Box::new(interruptions::cases(&mut draw, handler).into_iter());
            }
            Self::Traps => return Box::new(traps::cases(&mut draw).into_iter()),
            Self::Modes => states::modes(contract),
            Self::Xnack => return Box::new(states::xnack(&mut draw).into_iter()),
            Self::Barriers => states::barriers(contract),
        };
        let count = (count as usize / 8).max(4 * variants.len());
        Box::new(
            variants
                .into_iter()
                .cycle()
                .take(count)
                .map(move |twists| draw.modest().with(twists)),
        )
    }
}

impl fmt::Display for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Scenario {
    type Err = UnknownScenario;

    fn from_str(name: &str) -> Result<Self, UnknownScenario> {
        let found = Self::ALL
            .iter()
            .find(|it| it.name().eq_ignore_ascii_case(name.trim()));
        found.copied().ok_or_else(|| UnknownScenario(name.into()))
    }
}

/// Draws cases for one target.
struct Draw<'a> {
    contract: &'a Contract,
    random: Random,
}

impl Draw<'_> {
    fn target(&self) -> Target {
        self.contract.target
    }

    fn plain(&mut self) -> Case {
        Case::plain(self.random.next_u32().into())
    }

    /// The twists that give each wave size.
    fn wave_sizes(&self) -> Vec<Option<Twist>> {
        if self.target().has(Feature::Wave32) {
            vec![None, Some(Twist::Wave64)]
        } else {
            vec![None]
        }
    }

    fn any_wave_size(&mut self) -> Case {
        let is_wave64 = self.target().has(Feature::Wave32) && self.random.random();
        self.plain().with(is_wave64.then_some(Twist::Wave64))
    }

    /// The plain sizes, with two to four waves of either size.
    fn modest(&mut self) -> Case {
        self.any_wave_size()
            .sized(Size::Waves, self.random.random_range(2..=4))
    }

    fn ordinary(&mut self) -> Case {
        let (mut case, machine) = (self.any_wave_size(), self.contract.machine);
        let random = &mut self.random;
        let has_shared = machine.shared_vgprs && case.has(Twist::Wave64) && random.random();
        let shared: u32 = if has_shared {
            8 * random.random_range(1..=15)
        } else {
            0
        };
        let lds = if random.random_ratio(1, 4) {
            0
        } else {
            random.random_range(1..=machine.lds_size)
        };
        let agprs = if random.random_ratio(1, 4) {
            0
        } else {
            random.random_range(1..=256)
        };
        let room = 256 - shared.next_multiple_of(16);
        // Whole blocks of private VGPRs must leave room for the shared ones.
        let most = if has_shared {
            room - room % machine.vgpr_granule_wave64
        } else {
            room
        };
        for (size, value) in [
            (Size::Waves, random.random_range(1..=4)),
            (Size::Vgprs, most.min(4 * random.random_range(2..=room / 4))),
            (Size::Agprs, agprs),
            (Size::SharedVgprs, shared),
            (Size::Sgprs, random.random_range(1..=machine.sgprs)),
            (Size::Lds, lds),
        ] {
            case = case.sized(size, value);
        }
        case.with(random.random_ratio(1, 4).then_some(Twist::Halted))
    }
}
