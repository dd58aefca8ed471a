//! What `trap.yaml` says, and the enums whose variants it names.

use strum::{EnumString, IntoStaticStr};
use wavetrap_isa::Target;
use wavetrap_machine::internal::{HwBits, Mask};
use wavetrap_machine::{Basis, Evidence};

wavetrap_codegen::trap_facts!();

/// Why a wave traps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Cause {
    Save,
    Abort,
    DebugTrap,
    Breakpoint,
    HostTrap,
    HostTrapWithId,
    MemoryViolation,
    IllegalInstruction,
    Arithmetic,
    Watch,
    /// An access to a watchpoint other than the first.
    LaterWatch,
    Step,
    /// A single step whose flag hardware has dropped for a save request.
    MissedStep,
    WaveStart,
    WaveEnd,
    /// A sample that hardware has taken for a profiler.
    PerfSnapshot,
}

/// The modifier that takes an access past the caches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CacheControl {
    Glc,
    Scope,
}

/// What a word of a record's hwreg block holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HwregWord {
    M0,
    PcLo,
    PcHi,
    ExecLo,
    ExecHi,
    Status,
    StatePriv,
    Trapsts,
    ExcpFlagPriv,
    ExcpFlagUser,
    TrapCtrl,
    Mode,
    XnackMaskLo,
    XnackMaskHi,
    XnackMask,
    TbaLo,
    TbaHi,
    FlatScratchLo,
    FlatScratchHi,
    BarrierState,
    ClusterBarrierState,
    SchedMode,
    Unused,
}

/// A part of a [`Record`](crate::Record).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Part {
    /// The VGPRs, register by register and then lane by lane.
    Vgprs,
    /// The AGPRs, register by register and then lane by lane.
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
    /// Every part.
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
        match self {
            Self::Vgprs => "vgprs",
            Self::Agprs => "agprs",
            Self::SharedVgprs => "shared-vgprs",
            Self::Sgprs => "sgprs",
            Self::Hwregs => "hwregs",
            Self::Ttmps => "ttmps",
            Self::Lds => "lds",
        }
    }
}
