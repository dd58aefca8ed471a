//! The families of cases that a check runs.

mod allocations;
mod draw;
mod interruptions;
mod shapes;
mod states;
mod traps;

use std::fmt;
use std::str::FromStr;

use crate::case::Case;
use crate::contract::Contract;
use crate::handler::Handler;
use crate::random::Stream;
use draw::Draw;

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
    /// A request or a peer's signal at every instruction, and instructions of each length at the PC.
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
        match self {
            Self::Ordinary => "ordinary",
            Self::Allocations => "allocations",
            Self::Modes => "modes",
            Self::Addresses => "addresses",
            Self::Xnack => "xnack",
            Self::Barriers => "barriers",
            Self::Interruptions => "interruptions",
            Self::Traps => "traps",
        }
    }

    fn draw(self, contract: &Contract, seed: u64) -> Draw<'_> {
        let random = Stream::Cases.of(seed.wrapping_mul(31).wrapping_add(self as u64));
        Draw { contract, random }
    }

    /// The cases that a proof runs for all values.
    pub(crate) fn shapes(self, contract: &Contract, seed: u64) -> Vec<Case> {
        shapes::cases(self, &mut self.draw(contract, seed))
    }

    /// The cases that it samples. `count` says how many `Ordinary` draws; others that draw take an eighth as many.
    pub(crate) fn cases<'a>(
        self,
        contract: &'a Contract,
        handler: &Handler,
        count: u64,
        seed: u64,
    ) -> Box<dyn Iterator<Item = Case> + 'a> {
        let mut draw = self.draw(contract, seed);
        let variants = match self {
            Self::Ordinary => return Box::new((0..count).map(move |_| draw.ordinary())),
            Self::Allocations => return Box::new(allocations::cases(&mut draw).into_iter()),
            Self::Addresses => return Box::new(states::addresses(&mut draw).into_iter()),
            Self::Interruptions => {
                let moments = interruptions::cases(&mut draw, handler);
                return Box::new(
                    moments
                        .into_iter()
                        .chain(interruptions::instructions(&mut draw)),
                );
            }
            Self::Traps => return Box::new(traps::cases(&mut draw).into_iter()),
            Self::Modes => states::modes(contract),
            Self::Xnack => return Box::new(states::xnack(&mut draw).into_iter()),
            Self::Barriers => states::barriers(contract),
        };
        let count = (count as usize / 8).max(4 * variants.len());
        let named = match self {
            Self::Barriers => states::named_barriers(&mut draw),
            _ => Vec::new(),
        };
        Box::new(
            variants
                .into_iter()
                .cycle()
                .take(count)
                .map(move |conditions| draw.modest().with(conditions))
                .chain(named),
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
