//! What an observer of a case is shown.

use wavetrap_machine::{Access, Memory, Workgroup};

use super::area::Area;
use super::program::Program;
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
    pub(crate) program: &'a Program,
    /// What it has read and written of memory other than LDS.
    pub accesses: &'a [Access],
}

impl Step<'_> {
    /// The instruction that the wave runs next, unless it leaves the handler.
    pub fn next_site(&self) -> Option<Site> {
        let wave = &self.group.waves[self.wave];
        let stays = wave.state != wavetrap_machine::State::Ended && wave.is_privileged();
        self.program.site(wave.pc, "at").filter(|_| stays)
    }
}

pub(crate) type Observer<'a> = &'a mut dyn FnMut(Step<'_>);
