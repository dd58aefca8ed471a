//! The ways in which a case can be unusual.

use wavetrap_machine::Basis;
use wavetrap_machine::internal::basis as machine;

use crate::contract::basis as trap;

macro_rules! named {
    ($(#[$doc:meta])* $name:ident { $($(#[$own:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum $name {
            $($(#[$own])* $variant,)*
        }

        impl $name {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];

            pub(crate) const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }

            pub(crate) fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|it| it.name() == name)
            }
        }
    };
}

named! {
    /// Something about the state that a case starts in. It holds for the first wave, and for others at random.
    Twist {
        Wave64 = "wave64",
        /// It also has the flags that would send a running wave to the second level.
        Halted = "halted",
        /// Every wave is halted, and enters the handler before the save request comes.
        EarlyEntry = "early-entry",
        Vskip = "vskip",
        GprIndexing = "gpr-indexing",
        ScheduleMode = "schedule-mode",
        EmptyExec = "empty-exec",
        XnackError = "xnack-error",
        AllowReplay = "allow-replay",
        /// It holds for the last wave.
        ReleasedVgprs = "released-vgprs",
        /// It holds for the last wave.
        EndedWave = "ended-wave",
        /// Some waves have arrived at the workgroup's barrier, or have signalled it.
        AtBarrier = "at-barrier",
        BarrierComplete = "barrier-complete",
        StarvedFirst = "starved-first-wave",
        StarvedPeer = "starved-peer",
        UpperTma = "upper-tma",
        /// Moving the PC carries into its high word.
        PcAtBoundary = "pc-at-boundary",
        TrapsDisabled = "traps-disabled",
        SoftwareBarrier = "software-barrier",
        SoftwareWait = "software-wait",
        SecondLevel = "second-level",
        Debugger = "debugger",
    }
}

named! {
    /// Why a wave traps.
    Cause {
        Save = "save",
        Abort = "abort",
        DebugTrap = "debug-trap",
        Breakpoint = "breakpoint",
        Host = "host-trap",
        HostWithId = "host-trap-with-id",
        MemoryViolation = "memory-violation",
        IllegalInstruction = "illegal-instruction",
        Arithmetic = "arithmetic",
        Watch = "watch",
        /// A watched address other than the first.
        LaterWatch = "later-watch",
        Step = "step",
        /// A step whose flag hardware has dropped for a save request.
        MissedStep = "missed-step",
        WaveStart = "wave-start",
        WaveEnd = "wave-end",
    }
}

named! {
    /// What can happen while the handler runs.
    Event {
        SaveRequest = "late-save-request",
        HostTrap = "late-host-trap",
        /// A peer that has not trapped completes the barrier.
        Signal = "late-signal",
    }
}

impl Twist {
    /// The rule of the model that makes it matter.
    pub(crate) const fn basis(self) -> Option<Basis> {
        Some(match self {
            Self::Vskip => machine::VSKIP,
            Self::GprIndexing => machine::GPR_INDEXING,
            Self::XnackError => machine::XNACK_ERROR,
            Self::ReleasedVgprs => machine::NO_VGPRS,
            Self::ScheduleMode => trap::SCHEDULE_MODE,
            Self::StarvedFirst | Self::StarvedPeer | Self::AtBarrier => trap::BARRIERS,
            _ => return None,
        })
    }
}

impl Cause {
    /// The id of the `s_trap` that it is, as LLVM and ROCm use them.
    pub(crate) const fn instruction_id(self) -> Option<u8> {
        match self {
            Self::Abort => Some(2),
            Self::DebugTrap => Some(3),
            Self::Breakpoint => Some(7),
            _ => None,
        }
    }

    pub(crate) const fn host_id(self) -> Option<u8> {
        match self {
            Self::Host => Some(0),
            Self::HostWithId => Some(4),
            _ => None,
        }
    }

    /// Whether entry reports it in TTMP1, which has room for one cause.
    pub(crate) const fn has_id(self) -> bool {
        self.instruction_id().is_some() || self.host_id().is_some()
    }
}
