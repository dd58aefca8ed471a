//! What an observer of a case is shown.

use wavetrap_machine::{Memory, Workgroup};

use super::area::Area;
use crate::finding::Site;

/// What the handler has been entered for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// To save the wave.
    Save,
    /// To restore the wave.
    Restore,
    /// For some other trap.
    Trap,
}

impl Phase {
    /// Its name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Save => "save",
            Self::Restore => "restore",
            Self::Trap => "trap",
        }
    }
}

/// An instruction that has just run.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Step<'a> {
    /// What the handler was entered for.
    pub phase: Phase,
    /// The wave that ran it.
    pub wave: usize,
    /// Where it is.
    pub site: Site,
    /// The workgroup afterwards.
    pub group: &'a Workgroup,
    pub(crate) memory: &'a Memory,
    pub(crate) area: &'a Area,
}

pub(crate) type Observer<'a> = &'a mut dyn FnMut(Step<'_>);
