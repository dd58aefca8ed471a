//! What the waves of a workgroup share.

use crate::barriers::Barriers;
use crate::buffer::LastBuffer;
use crate::journal::Journal;
use crate::lane_addresses::LaneAddresses;

/// What the waves of a workgroup share.
#[derive(Clone, Debug)]
pub(crate) struct Common {
    pub(crate) lds: Vec<u32>,
    pub(crate) barriers: Barriers,
    /// Room for the addresses of a memory instruction.
    pub(crate) addresses: Option<Box<LaneAddresses>>,
    pub(crate) last_buffer: LastBuffer,
    /// Where accesses are noted, while the sanitizer runs a memory instruction.
    pub(crate) journal: Option<Box<Journal>>,
}
