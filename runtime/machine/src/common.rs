//! What the waves of a workgroup share.

use crate::lane_addresses::LaneAddresses;

/// The split barriers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Barrier {
    Group,
    Trap,
}

/// What the waves of a workgroup share.
#[derive(Clone, Debug)]
pub(crate) struct Common {
    pub(crate) lds: Vec<u32>,
    /// How many waves have signalled each split barrier.
    pub(crate) signals: [u32; 2],
    /// How many waves have not ended.
    pub(crate) members: u32,
    /// Room for the addresses of a memory instruction.
    pub(crate) addresses: Option<Box<LaneAddresses>>,
}
