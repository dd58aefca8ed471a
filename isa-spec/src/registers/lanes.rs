//! The patterns in which lanes read each other.

use std::ops::RangeInclusive;

use super::rows::{LaneControlRow, SwizzleRow};
use super::{ByTarget, Loader, Registers};
use crate::targets::TargetSet;

/// The values of `dpp_ctrl` up to this one are `quad_perm`.
const LAST_QUAD_PERM: u16 = 0xff;

/// A run of values of `dpp_ctrl`.
#[derive(Clone, Debug)]
pub struct LaneControl {
    /// Its name in lower case.
    pub name: String,
    /// What each lane reads.
    pub doc: String,
    /// What assemblers call it, where that is not its name.
    pub text: ByTarget<String>,
    /// The first value.
    pub at: u16,
    /// The numbers that may follow the name.
    pub arguments: Option<RangeInclusive<u8>>,
    /// The targets that have it.
    pub on: TargetSet,
    /// Whether operands of 64 bits may use it.
    pub wide: bool,
}

/// A form of `ds_swizzle_b32`'s offset.
#[derive(Clone, Debug)]
pub struct Swizzle {
    /// Its name in lower case.
    pub name: String,
    /// The bits that identify it.
    pub tag: u16,
    /// Where those are.
    pub mask: u16,
    /// The targets that have it.
    pub on: TargetSet,
}

impl Registers {
    pub(super) fn add_lane_patterns(
        &mut self,
        loader: &mut Loader,
        controls: &[LaneControlRow],
        swizzles: &[SwizzleRow],
    ) {
        let mut last_value = LAST_QUAD_PERM;
        for row in controls {
            let place = loader.source.row(&row.name);
            let on = loader.on(place, row.on.as_deref());
            let arguments = row.first.map(|first| first..=row.last.unwrap_or(first));
            let values = arguments.as_ref().map_or(1, ExactSizeIterator::len);
            if row.at <= last_value || values == 0 {
                let message = "its values must rise, from above those of the row before";
                loader.problems.add(place, message);
            }
            last_value = row.at.saturating_add(values as u16).saturating_sub(1);
            self.lane_controls.push(LaneControl {
                name: row.name.clone(),
                doc: row.doc.clone(),
                text: loader.values(place, &row.text, on),
                at: row.at,
                arguments,
                on,
                wide: row.wide,
            });
        }
        for row in swizzles {
            let place = loader.source.row(&row.name);
            if row.tag & !row.mask != 0 {
                loader.problems.add(place, "its tag is outside its mask");
            }
            let on = loader.on(place, row.on.as_deref());
            for other in &self.swizzles {
                if (other.tag, other.mask) == (row.tag, row.mask) {
                    loader.forbid(place, on & other.on, || {
                        format!("`{}` has the same tag", other.name)
                    });
                }
            }
            self.swizzles.push(Swizzle {
                name: row.name.clone(),
                tag: row.tag,
                mask: row.mask,
                on,
            });
        }
    }
}
