//! Address generation: where each lane of a memory instruction points.

use wavetrap_isa::{Encoding, Role};

use super::op::Op;
use crate::context::Context;
use crate::lane_addresses::{LaneAddresses, Space};
use crate::simd::lanes_in;
use crate::wave::scalars::Scalar;
use crate::wave::vectors::Vgpr;

/// The parts of the flat address space that are not global memory.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Aperture {
    Shared,
    Private,
}

impl Context<'_> {
    /// Fills `access` for the lanes that reach one space, and gives those that reach another.
    pub(super) fn generate_addresses(
        &mut self,
        op: &Op,
        lanes: u64,
        access: &mut LaneAddresses,
    ) -> u64 {
        let plan = op.access_plan();
        access.reset(lanes);
        match op.instruction.encoding() {
            Encoding::Ds => self.address_lds(op, plan.offset, access),
            Encoding::Mubuf | Encoding::Mtbuf => self.address_buffer(op, access),
            Encoding::Scratch => {
                let offset = (self.scalar(op, Role::Saddr) as u32).wrapping_add(plan.offset);
                let own = self.address_row(op, 0);
                self.address_scratch(access, |lane| {
                    own.0[lane].wrapping_mul(plan.scale).wrapping_add(offset)
                });
            }
            Encoding::Flat => {
                self.address_global(op, access);
                return self.split_flat(op, access);
            }
            _ => self.address_global(op, access),
        }
        0
    }

    /// One word of each lane's address: zero if there is none, or the lane's own place.
    #[inline]
    pub(super) fn address_row(&self, op: &Op, word: usize) -> &Vgpr {
        static BY_LANE: Vgpr = {
            let (mut row, mut lane) = (Vgpr::ZERO, 0);
            while lane < row.0.len() {
                row.0[lane] = 4 * lane as u32;
                lane += 1;
            }
            row
        };
        match op.storage(Role::Addr).row() {
            Some(row) if word < op.words(Role::Addr) => &self.wave.rows[row + word],
            None if word == 0 && op.access_plan().by_lane => &BY_LANE,
            _ => &Vgpr::ZERO,
        }
    }

    pub(super) fn address_lds(&self, op: &Op, mut offset: u32, access: &mut LaneAddresses) {
        access.space = Space::Lds;
        if op.access_plan().by_lane {
            offset += self.wave.facts.m0_lds_address.get(self.wave.m0());
        }
        let (own, lanes) = (self.address_row(op, 0), self.wave.lanes());
        self.simd.run(
            #[inline(always)]
            |_| {
                for (address, own) in access.addresses[..lanes].iter_mut().zip(&own.0) {
                    *address = own.wrapping_add(offset).into();
                }
            },
        );
        let is_bounded = self.wave.facts.m0_bounds_lds;
        self.limit_to_lds(access, if is_bounded { self.wave.m0() } else { u32::MAX });
    }

    /// The words of LDS that a row of VGPRs points to.
    pub(crate) fn address_lds_by(&self, row: usize, offset: u32, access: &mut LaneAddresses) {
        access.space = Space::Lds;
        access.addresses = self.wave.rows[row]
            .0
            .map(|own| own.wrapping_add(offset).into());
        self.limit_to_lds(access, u32::MAX);
    }

    /// Keeps the lanes within the workgroup's LDS, and to the words that start below `bound`.
    fn limit_to_lds(&self, access: &mut LaneAddresses, bound: u32) {
        let size = self.wave.allocation().lds_bytes();
        access.limit(self.wave.lanes(), |_, address| {
            let below_bound = bound.saturating_sub(address as u32).saturating_add(3) & !3;
            size.saturating_sub(address as u32).min(below_bound)
        });
    }

    /// Where a load that goes to LDS puts the first lane's data.
    pub(crate) fn lds_destination(&self, op: &Op) -> u32 {
        let bits = match op.instruction.encoding() {
            Encoding::Mubuf => self.wave.facts.buffer_to_lds_address,
            _ => self.wave.facts.global_to_lds_address,
        };
        (self.wave.m0() & bits.0).wrapping_add(op.access_plan().offset)
    }

    fn address_global(&self, op: &Op, access: &mut LaneAddresses) {
        let offset = i64::from(op.access_plan().offset as i32);
        let base = self.scalar(op, Role::Saddr).wrapping_add_signed(offset);
        let (low, high) = (self.address_row(op, 0), self.address_row(op, 1));
        let lanes = self.wave.lanes();
        if self.wave.facts.signed_vgpr_offsets && op.words(Role::Addr) == 1 {
            let scale = i64::from(op.access_plan().scale);
            for (address, own) in access.addresses[..lanes].iter_mut().zip(low.0) {
                *address = base.wrapping_add_signed(i64::from(own.cast_signed()) * scale);
            }
            return;
        }
        self.simd.run(
            #[inline(always)]
            |_| {
                for (lane, address) in access.addresses[..lanes].iter_mut().enumerate() {
                    *address =
                        base.wrapping_add(u64::from(high.0[lane]) << 32 | u64::from(low.0[lane]));
                }
            },
        );
    }

    /// Keeps the lanes that point into the same space as the first, and gives the others.
    fn split_flat(&self, op: &Op, access: &mut LaneAddresses) -> u64 {
        let (addresses, high, facts) = (access.addresses, self.address_row(op, 1), self.wave.facts);
        // The bits of the high word that say where in scratch memory an address is.
        let in_scratch = facts
            .flat_scratch_lane
            .0
            .checked_ilog2()
            .map_or(0, |top| (2 << top) - 1);
        let aperture = |lane: usize| {
            // Where scratch memory has no address of its own, the instruction's offset has no say in the space.
            let high = if in_scratch == 0 {
                high.0[lane]
            } else {
                (addresses[lane] >> 32) as u32
            };
            match high {
                _ if high == facts.shared_aperture => Some(Aperture::Shared),
                _ if high & !in_scratch == facts.private_aperture => Some(Aperture::Private),
                _ => None,
            }
        };
        let all = access.lanes;
        let chosen = lanes_in(all).next().and_then(aperture);
        let same = lanes_in(all).filter(|&lane| aperture(lane) == chosen);
        access.reset(same.map(|lane| 1 << lane).sum());
        match chosen {
            Some(Aperture::Shared) => {
                access.space = Space::Lds;
                access.addresses = addresses.map(|it| facts.flat_lds_address.get(it as u32).into());
                self.limit_to_lds(access, u32::MAX);
            }
            Some(Aperture::Private) if in_scratch == 0 => {
                self.address_scratch(access, |lane| addresses[lane] as u32)
            }
            Some(Aperture::Private) => {
                access.interleave = 4 * self.wave.lanes() as u64;
                let below_lane = (1 << (32 + facts.flat_scratch_lane.shift())) - 1;
                access.addresses = addresses.map(|address| {
                    let lane = u64::from(facts.flat_scratch_lane.get((address >> 32) as u32));
                    let offset = address & below_lane;
                    facts.canonical(offset / 4 * access.interleave + 4 * lane + offset % 4)
                });
            }
            None => {}
        }
        all & !access.lanes
    }

    /// Scratch memory has the first word of every lane, then the second, and so on.
    fn address_scratch(&self, access: &mut LaneAddresses, offset: impl Fn(usize) -> u32) {
        let wave = &*self.wave;
        let register = wave.scalars.pair(Scalar::flat_scratch(wave.target()));
        let base = match (wave.facts.scratch_base, wave.facts.scratch_block_bytes) {
            (_, Some(block)) => wave.scratch_origin + (register >> 32) * u64::from(block),
            (bits, None) if bits.exists() => wave.get_wide(bits),
            _ => register,
        };
        access.interleave = 4 * wave.lanes() as u64;
        for lane in 0..wave.lanes() {
            let offset = u64::from(offset(lane));
            let within = offset / 4 * access.interleave + 4 * lane as u64 + offset % 4;
            access.addresses[lane] = base.wrapping_add(within);
        }
    }
}
