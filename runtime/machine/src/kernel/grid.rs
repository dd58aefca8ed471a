//! The work-items of a dispatch, and how they fall into workgroups.

use super::LaunchError;
use crate::facts::uniform::MOST_WORK_ITEMS;

/// The size of a dispatch and of its workgroups, both in work-items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub(super) items: [u32; 3],
    pub(super) block: [u32; 3],
}

pub(super) fn volume(sizes: [u32; 3]) -> u64 {
    sizes
        .into_iter()
        .fold(1, |volume, size| volume.saturating_mul(size.into()))
}

/// The coordinates of the `index`th of `sizes`, where X varies fastest.
pub(super) fn coordinates(index: u64, sizes: [u32; 3]) -> [u32; 3] {
    let [x, y, _] = sizes.map(u64::from);
    [index % x, index / x % y, index / x / y].map(|it| it as u32)
}

impl Grid {
    /// `items` in workgroups of `block`. The last in each direction may be smaller.
    ///
    /// # Errors
    /// If a size is zero, or `block` has more work-items than a workgroup can.
    pub fn new(items: [u32; 3], block: [u32; 3]) -> Result<Self, LaunchError> {
        if volume(items) == 0 || volume(block) == 0 {
            return Err(LaunchError::EmptyGrid);
        }
        match volume(block) {
            asked if asked > MOST_WORK_ITEMS.into() => Err(LaunchError::GroupTooLarge {
                asked,
                most: MOST_WORK_ITEMS.into(),
            }),
            _ => Ok(Self { items, block }),
        }
    }

    /// How many workgroups there are in each direction.
    pub fn groups(&self) -> [u32; 3] {
        std::array::from_fn(|axis| self.items[axis].div_ceil(self.block[axis]))
    }

    /// The work-items of one workgroup.
    pub(super) fn block_of(&self, group: [u32; 3]) -> [u32; 3] {
        std::array::from_fn(|axis| {
            (self.items[axis] - group[axis] * self.block[axis]).min(self.block[axis])
        })
    }

    pub(super) fn dimensions(&self) -> u16 {
        let is_used = |axis: &usize| self.items[*axis] > 1 || self.block[*axis] > 1;
        (0..3).rfind(is_used).unwrap_or(0) as u16 + 1
    }
}
