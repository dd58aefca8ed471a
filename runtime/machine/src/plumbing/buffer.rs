//! Address generation for vector buffer instructions.

use wavetrap_isa::Role;
use wavetrap_isa::internal::Trait;
use wavetrap_isa::registers::BufferDescriptor;

use super::op::Op;
use crate::buffer::{Buffer, Swizzle};
use crate::context::Context;
use crate::lane_addresses::LaneAddresses;
use crate::storage::Storage;
use crate::wave::vectors::Vgpr;

impl Context<'_> {
    pub(crate) fn descriptor(&self, op: &Op) -> BufferDescriptor {
        let first = op.storage(Role::Rsrc).scalar();
        let word = |word: usize| first.map_or(0, |it| self.wave.scalars.word(it.plus(word as u8)));
        BufferDescriptor::new(self.wave.target(), std::array::from_fn(word))
    }

    fn buffer(&mut self, op: &Op) -> Buffer {
        let (descriptor, is_formatted) = (self.descriptor(op), op.has(Trait::Formatted));
        *(self.common.last_buffer).get(descriptor, self.wave.facts, is_formatted)
    }

    pub(super) fn address_buffer(&mut self, op: &Op, access: &mut LaneAddresses) {
        let (plan, facts, lanes) = (op.access_plan(), self.wave.facts, self.wave.lanes());
        let buffer = self.buffer(op);
        if buffer.has_other_type {
            return access.reset(0);
        }
        if buffer.is_unbound {
            return access.limit(lanes, |_, _| 0);
        }

        let soffset = self.scalar(op, Role::Soffset) as u32;
        if plan.addr64 {
            let base = buffer
                .base
                .wrapping_add(u64::from(soffset) + u64::from(plan.offset));
            let [low, high] = [0, 1].map(|word| self.address_row(op, word));
            for (lane, address) in access.addresses[..lanes].iter_mut().enumerate() {
                *address =
                    base.wrapping_add(u64::from(high.0[lane]) << 32 | u64::from(low.0[lane]));
            }
            return;
        }
        let indices = match plan.indexed {
            true => self.address_row(op, 0),
            false => &Vgpr::ZERO,
        };
        let offsets = match op.storage(Role::Addr) {
            Storage::None => &Vgpr::ZERO,
            _ => self.address_row(op, plan.indexed.into()),
        };
        let index =
            |lane: usize| indices.0[lane].wrapping_add(lane as u32 * u32::from(buffer.adds_lane));
        let offset = |lane: usize| offsets.0[lane].wrapping_add(plan.offset);
        let base = buffer.base.wrapping_add(soffset.into());
        let stride = u64::from(buffer.stride);
        let mut check = buffer.range_check(facts, plan.indexed, soffset);
        // No lane's own number reaches that many records.
        check
            .records
            .take_if(|records| !plan.indexed && *records as usize >= lanes);

        access.interleave = buffer.swizzle.map_or(4, Swizzle::word_distance);
        access.out_of_range_flag = facts.buffer_out_of_range;
        self.simd.run(
            #[inline(always)]
            |_| {
                let addresses = access.addresses[..lanes].iter_mut().zip(0..64);
                // Apart, the usual case is a loop of plain multiplications.
                match buffer.swizzle {
                    None => addresses.for_each(|(address, lane)| {
                        let within = u64::from(index(lane)) * stride + u64::from(offset(lane));
                        *address = base.wrapping_add(within);
                    }),
                    Some(swizzle) => addresses.for_each(|(address, lane)| {
                        let within = swizzle.apply(stride, index(lane).into(), offset(lane).into());
                        *address = base.wrapping_add(within);
                    }),
                }
                if check.records.is_some() || check.bytes.is_some() {
                    access.limit(lanes, |lane, _| check.room(index(lane), offset(lane)));
                }
            },
        );
    }
}
