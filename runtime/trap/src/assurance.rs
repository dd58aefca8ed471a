//! How much a check's result is worth.

use std::fmt;

use crate::finding::Site;
use crate::handler::Level;

/// Whether a check's findings are all that there is to find in the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Assurance {
    /// Every shape was run, every query was answered, and no instruction fell back to a concrete value.
    Proved,
    /// Only some values or some cases were tried.
    Sampled,
}

impl Assurance {
    /// Its name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Sampled => "sampled",
        }
    }
}

/// Why a check is no proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Reason {
    /// Only some cases were asked for, or the check ended early.
    Partial,
    /// The solver has given up on a query.
    Unanswered,
    /// An instruction took the concrete value of an operand that can have others.
    ConcreteOperand,
    /// An instruction has moved or used data in a way that has no symbolic form, or in too many lanes.
    Unfollowed,
    /// The solver's example has shown no fault in a plain run.
    Unconfirmed,
    /// A case has more paths than are followed.
    TooManyPaths,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Partial => "only some of the cases and checks were run",
            Self::Unanswered => "the solver gave up",
            Self::ConcreteOperand => "an operand fell back to its concrete value",
            Self::Unfollowed => "the data could not be followed",
            Self::Unconfirmed => "the solver's example showed no fault when it was run",
            Self::TooManyPaths => "there are too many paths",
        })
    }
}

/// One thing that keeps a check from being a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Doubt {
    place: Option<(Level, usize)>,
    reason: Reason,
}

impl Doubt {
    pub(crate) fn new(site: Option<Site>, reason: Reason) -> Self {
        let place = site.as_ref().map(Site::place);
        Self { place, reason }
    }

    /// The instruction that it is about, if there is one.
    pub fn site(&self) -> Option<Site> {
        let role = "at";
        self.place.map(|(level, offset)| Site {
            level,
            offset,
            role,
        })
    }

    /// What went unproved there.
    pub const fn reason(&self) -> Reason {
        self.reason
    }
}

/// What [`Assurance::Proved`] rests on: what holds for all values, what is enumerated, and what is sampled.
pub const PROOF_SCOPE: [(&str, &str); 3] = [
    (
        "for all values",
        "registers, LDS, hwregs, the garbage at a launch, and the addresses of the PC, the save area, TMA and the second level",
    ),
    (
        "enumerated",
        "each size of registers and LDS, both wave sizes, 1 to 32 waves, banks, sizes of clusters, barrier counts, trap ids, flags, and pairs of conditions",
    ),
    (
        "sampled",
        "the order of waves, the moments of late requests, the instruction at the PC, and which paths different waves take together",
    ),
];
