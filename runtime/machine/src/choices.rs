//! The enums whose variants `machine.yaml` chooses among.

/// What the minimum or the maximum of two NaNs is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NanPair {
    /// The first source, as it is.
    First,
    /// The second source, as it is.
    Second,
    /// The quiet form of the first source.
    FirstQuieted,
}

/// What a minimum or a maximum does in a mode that flushes denormal sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MinMaxDenormals {
    /// It ignores the mode.
    Keep,
    /// It chooses between the flushed sources.
    FlushSources,
    /// It compares the flushed sources, and gives the chosen one as it was.
    FlushToCompare,
}

/// When a float atomic flushes denormals. A sum of `f64` never does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicDenormals {
    /// Never.
    Keep,
    /// As MODE says.
    Mode,
    /// A sum of `f32` always flushes its sources, and comparisons do as MODE says.
    ModeForComparisons,
    /// A sum of `f32` always flushes its sources, and nothing else is flushed.
    FlushF32Addends,
}

/// How the bits of a buffer's channel stand for a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumberFormat {
    /// A fraction from 0 to 1.
    Unorm,
    /// A fraction from -1 to 1.
    Snorm,
    /// An unsigned integer, which registers hold as a float.
    Uscaled,
    /// A signed integer, which registers hold as a float.
    Sscaled,
    Uint,
    Sint,
    Float,
}

/// What a dispatch can put in user SGPRs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UserSgpr {
    /// A buffer descriptor of scratch memory.
    PrivateSegmentBuffer,
    /// The address of the dispatch packet.
    DispatchPtr,
    /// The address of the queue.
    QueuePtr,
    /// The address of the arguments.
    KernargSegmentPtr,
    /// The number of the dispatch.
    DispatchId,
    /// What the kernel sets FLAT_SCRATCH up from.
    FlatScratchInit,
    /// The scratch bytes of a work-item.
    PrivateSegmentSize,
    /// Some words of the arguments themselves.
    PreloadedKernargs,
}

/// A word that hardware puts in an SGPR or a TTMP of each wave that it launches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaunchValue {
    /// The workgroup's place in its cluster, and the cluster's size.
    ClusterPlace,
    /// The workgroup's X.
    GroupX,
    /// The workgroup's Y.
    GroupY,
    /// The workgroup's Z.
    GroupZ,
    /// The workgroup's Y and Z in one word.
    GroupYz,
    /// The workgroup's number of waves, with what the target adds about this wave.
    GroupInfo,
    /// The wave's place in its workgroup.
    WaveId,
    /// The wave's place in its workgroup, with a flag that says whether the launch gave Y and Z.
    WaveInfo,
    /// Where the wave's part of scratch memory starts.
    ScratchOffset,
    /// The low word of the dispatch packet's address.
    PacketLo,
    /// The high word of the dispatch packet's address.
    PacketHi,
}

impl LaunchValue {
    /// Whether it differs between workgroups. If so, it is the same for the waves of one.
    pub(crate) fn depends_on_group(self) -> bool {
        match self {
            Self::ClusterPlace | Self::GroupX | Self::GroupY | Self::GroupZ | Self::GroupYz => true,
            Self::GroupInfo | Self::WaveId | Self::WaveInfo | Self::ScratchOffset => false,
            Self::PacketLo | Self::PacketHi => false,
        }
    }
}
