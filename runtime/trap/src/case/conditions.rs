//! The ways in which a case can be unusual.

use strum::{EnumString, IntoStaticStr};
use wavetrap_machine::Barrier;
use wavetrap_machine::Basis;
use wavetrap_machine::internal::basis as machine;

use crate::facts::basis as trap;

/// Something about the state that a case starts in. One that concerns a single wave holds for the
/// first wave, and for others at random.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Condition {
    Wave64,
    /// The wave is halted, and has the flags that would send a running wave to the second level.
    Halted,
    /// Every wave is halted, and enters the handler before the save request comes.
    EarlyEntry,
    Vskip,
    GprIndexing,
    ScheduleMode,
    EmptyExec,
    XnackError,
    AllowReplay,
    /// The last wave has released its VGPRs.
    ReleasedVgprs,
    /// The last wave has ended.
    EndedWave,
    /// Some waves have arrived at the workgroup's barrier, or have signalled it.
    AtBarrier,
    BarrierComplete,
    StarvedFirstWave,
    StarvedPeer,
    /// TMA points into the upper half of the address space.
    UpperTma,
    /// Moving the PC carries into its high word.
    PcAtBoundary,
    TrapsDisabled,
    SoftwareBarrier,
    SoftwareWait,
    SecondLevel,
    Debugger,
    /// The wave has had an ECC or poison error.
    ErrorFlag,
    /// MODE chooses VGPRs above v255.
    Banks,
    /// `s_set_vgpr_msb` follows the instruction at the PC, and has taken effect already where it can.
    EarlyBanks,
    /// The PC is at the second half of its instruction.
    MidInstruction,
    /// The cluster's barrier has had all its signals, and its completion is on its way.
    SlowCompletion,
    /// The save area lies in the upper half of the address space.
    UpperArea,
    /// The named barriers have numbers of members that are no powers of two.
    OddMembers,
    /// The second level's buffer for samples has room for another.
    SampleRoom,
    /// That sample brings the buffer to its watermark.
    SampleWatermark,
    /// The second of the two buffers is in use.
    SecondSampleBuffer,
}

/// A number that a case may give, where the seed or the spec would otherwise choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Parameter {
    /// The id of a breakpoint or of a host trap.
    TrapId,
    /// Which arithmetic exception or watchpoint has fired.
    Flag,
    /// How many waves have arrived at the barrier.
    Signals,
    /// The banks, as `s_set_vgpr_msb` has them.
    Msb,
}

/// What can happen while the handler runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumString, IntoStaticStr)]
pub(crate) enum LateEvent {
    #[strum(serialize = "late-save-request")]
    SaveRequest,
    #[strum(serialize = "late-host-trap")]
    HostTrap,
    /// A peer that has not trapped completes the barrier.
    #[strum(serialize = "late-signal")]
    Signal,
    /// It completes [`Self::NAMED_BARRIER`], which the first wave has joined.
    #[strum(serialize = "late-named-signal")]
    NamedSignal,
    /// A workgroup that has not trapped completes the cluster's barrier.
    #[strum(serialize = "late-cluster-signal")]
    ClusterSignal,
}

impl LateEvent {
    pub(crate) const NAMED_BARRIER: Barrier = Barrier::Named(1);

    pub(crate) const fn is_signal(self) -> bool {
        !matches!(self, Self::SaveRequest | Self::HostTrap)
    }
}

impl Condition {
    /// The rule of the model by which the condition can break a save.
    pub(crate) const fn basis(self) -> Option<Basis> {
        Some(match self {
            Self::Vskip => machine::VSKIP,
            Self::GprIndexing => machine::GPR_INDEXING,
            Self::XnackError => machine::XNACK_ERROR,
            Self::ReleasedVgprs => trap::RELEASED_VGPRS,
            Self::ScheduleMode => trap::SCHEDULE_MODE,
            Self::Banks => machine::VGPR_MSB,
            Self::EarlyBanks => trap::PREVIOUS_BANKS,
            Self::MidInstruction => trap::INTERRUPTED_HALF,
            Self::SlowCompletion => trap::SLOW_CLUSTER_COMPLETION,
            Self::StarvedFirstWave | Self::StarvedPeer | Self::AtBarrier => trap::BARRIERS,
            _ => return None,
        })
    }
}
