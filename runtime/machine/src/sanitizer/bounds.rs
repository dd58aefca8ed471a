//! Which part of a dispatch's memory an address is in, and whether the kernel may use it.

use std::ops::Range;

use super::finding::Location;
use crate::Wave;
use crate::journal::Stride;
use crate::kernel::{Dispatch, SPACING};
use crate::lane_addresses::Space;

/// What a stretch of addresses is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Area {
    Lds,
    Scratch,
    Arguments,
    /// A buffer or the code object, which all waves may change.
    Shared,
    /// A buffer that the kernel is only to read.
    ReadOnly,
    /// What the runtime provides.
    Runtime,
}

pub(super) struct Bounds<'a> {
    dispatch: &'a Dispatch,
    /// By the number of the region.
    areas: Vec<Area>,
    pub(super) arguments: Range<u64>,
}

/// The number of the region that `address` is in or near.
pub(super) fn region_of(address: u64) -> usize {
    (address.wrapping_add(SPACING / 2) / SPACING) as usize
}

impl<'a> Bounds<'a> {
    pub(super) fn new(dispatch: &'a Dispatch, read_only: &[usize]) -> Self {
        let buffers =
            dispatch
                .buffer_addresses()
                .map(|(index, address)| match read_only.contains(&index) {
                    true => (address, Area::ReadOnly),
                    false => (address, Area::Shared),
                });
        let arguments = dispatch.layout.arguments.clone();
        let others = [
            (dispatch.base(), Area::Shared),
            (arguments.start, Area::Arguments),
            (dispatch.scratch_address(), Area::Scratch),
        ];
        let mut areas = Vec::new();
        for (address, area) in buffers.chain(others) {
            areas.resize(areas.len().max(region_of(address) + 1), Area::Runtime);
            areas[region_of(address)] = area;
        }
        Self {
            dispatch,
            areas,
            arguments,
        }
    }

    #[inline]
    pub(super) fn area(&self, space: Space, address: u64) -> Area {
        match space {
            Space::Lds => Area::Lds,
            Space::Memory => self
                .areas
                .get(region_of(address))
                .copied()
                .unwrap_or(Area::Runtime),
        }
    }

    /// How far an address of scratch memory is from the start of a work-item's part, if that work-item is in `wave`.
    fn scratch_offset(&self, wave: &Wave, address: u64) -> i64 {
        let start = self.dispatch.scratch_of(wave);
        let offset = address.wrapping_sub(start).cast_signed();
        (offset >> wave.lanes().ilog2() & !3) + (offset & 3)
    }

    pub(super) fn locate(&self, wave: &Wave, space: Space, address: u64) -> Location {
        match self.area(space, address) {
            Area::Lds => Location::Lds {
                offset: address,
                size: self.dispatch.layout.lds_bytes,
            },
            Area::Scratch => Location::Scratch {
                offset: self.scratch_offset(wave, address),
                size: self.dispatch.layout.scratch_bytes,
            },
            _ => Location::Memory {
                address,
                nearest: self.dispatch.nearest(address),
            },
        }
    }

    /// The first access of a stride that is not within what the kernel has asked for.
    /// The machine itself stops at the end of a buffer.
    #[inline]
    pub(super) fn stray(&self, wave: &Wave, area: Area, stride: &Stride) -> Option<u64> {
        let size = u64::from(stride.size);
        let is_outside = |&address: &u64| match area {
            Area::Lds => address + size > self.dispatch.layout.lds_bytes.into(),
            Area::Scratch => {
                let offset = self.scratch_offset(wave, address);
                offset < 0
                    || offset.cast_unsigned() + size > self.dispatch.layout.scratch_bytes.into()
            }
            Area::Arguments => address >= self.arguments.end + self.slack(stride),
            _ => false,
        };
        stride.ends().iter().any(is_outside).then(|| match area {
            Area::Arguments => stride.addresses().find(|&it| it >= self.arguments.end),
            _ => stride.addresses().find(is_outside),
        })?
    }

    /// Compilers round a scalar load up to a power of two, so less than half of it may be spare.
    /// Those words count as never written.
    fn slack(&self, stride: &Stride) -> u64 {
        match stride.lane {
            None => 4 * u64::from((stride.count - 1) / 2),
            Some(_) => 0,
        }
    }
}
