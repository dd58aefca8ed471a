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
    /// Room for the elements of a matrix instruction.
    pub(crate) tiles: Option<Box<Tiles>>,
    pub(crate) last_buffer: LastBuffer,
    /// Where accesses are noted, while the sanitizer runs a memory instruction.
    pub(crate) journal: Option<Box<Journal>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tiles {
    pub(crate) factors: [Terms; 2],
    pub(crate) sums: Vec<f64>,
}

/// A factor. For each step along the inner products, it has an element of every row or column.
#[derive(Clone, Debug, Default)]
pub(crate) struct Terms {
    pub(crate) values: Vec<f64>,
    /// For each value of a sparse factor, the step of the other factor that it meets.
    pub(crate) partners: Vec<usize>,
}
