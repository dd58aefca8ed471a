//! The state that a kernel's waves start in, as its descriptor asks.

use wavetrap_isa::registers::{
    BufferDescriptor, Field, KernelDescriptor, buffer_word0, buffer_word1, buffer_word2,
    buffer_word3, compute_pgm_rsrc1 as rsrc1, compute_pgm_rsrc2 as rsrc2,
    compute_pgm_rsrc3 as rsrc3, kernarg_preload, kernel_code_properties as wants,
};
use wavetrap_isa::{Feature, RegisterFile, Target};

use super::grid::{coordinates, volume};
use crate::wave::scalars::Scalar;
use crate::wave::vectors::row;
use crate::{Allocation, AllocationError, Wave, Workgroup};

/// Hardware that preloads arguments skips the code that would load them.
const PRELOAD_PROLOGUE: u64 = 256;

/// The registers and the LDS that a descriptor asks for.
pub(super) fn allocation(
    descriptor: &KernelDescriptor,
    target: Target,
    lds_bytes: u32,
) -> Result<Allocation, AllocationError> {
    let (isa, total) = (descriptor.isa(target), descriptor.vgprs(target));
    let count = |field: &Field| field.count(isa, descriptor.compute_pgm_rsrc3());
    let vgprs = count(&rsrc3::ACCUM_OFFSET).unwrap_or(total).min(total);
    let smallest = Allocation::smallest(isa);
    let sgprs = descriptor
        .sgprs(target)
        .filter(|_| smallest.facts().sgpr_granule < smallest.facts().sgprs);
    smallest
        .with_vector_registers(
            vgprs,
            if target.has(Feature::UnifiedVgprs) {
                total - vgprs
            } else {
                0
            },
        )?
        .with_shared_vgprs(count(&rsrc3::SHARED_VGPR_CNT).unwrap_or(0))?
        .with_sgprs(sgprs.unwrap_or(0))?
        .with_lds_bytes(lds_bytes)
}

/// All that the workgroups of a dispatch have in common.
#[derive(Debug)]
pub(super) struct Launch {
    pub(super) descriptor: KernelDescriptor,
    pub(super) allocation: Allocation,
    pub(super) entry: u64,
    pub(super) packet: u64,
    pub(super) queue: u64,
    pub(super) arguments: u64,
    pub(super) argument_bytes: Vec<u8>,
    /// The scratch memory of one work-item.
    pub(super) scratch_bytes: u32,
}

fn words(value: u64) -> [u32; 2] {
    [value as u32, (value >> 32) as u32]
}

impl Launch {
    fn target(&self) -> Target {
        self.allocation.isa().target()
    }

    fn rsrc2(&self, field: &Field) -> u32 {
        field
            .get(self.target(), self.descriptor.compute_pgm_rsrc2())
            .unwrap_or(0)
    }

    pub(super) fn waves(&self, block: [u32; 3]) -> usize {
        (volume(block) as usize).div_ceil(self.allocation.lanes())
    }

    pub(super) fn wave_scratch_bytes(&self) -> u32 {
        self.scratch_bytes * self.allocation.lanes() as u32
    }

    /// A workgroup of `block` work-items that lacks only its id. Its scratch memory is at `scratch`.
    pub(super) fn workgroup(&self, block: [u32; 3], scratch: u64) -> Workgroup {
        let mut group = Workgroup::new(self.allocation, self.waves(block));
        let user_sgprs = self.user_sgprs(scratch);
        let preloads =
            kernarg_preload::LENGTH.get(self.target(), self.descriptor.kernarg_preload().into());
        for wave in &mut group.waves {
            wave.pc = self.entry.wrapping_add(if preloads > Some(0) {
                PRELOAD_PROLOGUE
            } else {
                0
            });
            wave.sgprs_mut()
                .iter_mut()
                .zip(&user_sgprs)
                .for_each(|(sgpr, word)| *sgpr = *word);
            self.set_mode(wave);
            self.set_scratch(wave, scratch);
            self.set_work_item_ids(wave, block);
        }
        group
    }

    fn user_sgprs(&self, scratch: u64) -> Vec<u32> {
        let (target, facts) = (self.target(), self.allocation.facts());
        let flat_scratch = if facts.scratch_in_blocks {
            [0, self.scratch_bytes]
        } else {
            words(scratch)
        };
        let offered: [(&Field, &[u32]); 7] = [
            (
                &wants::ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER,
                &self.scratch_buffer(scratch),
            ),
            (&wants::ENABLE_SGPR_DISPATCH_PTR, &words(self.packet)),
            (&wants::ENABLE_SGPR_QUEUE_PTR, &words(self.queue)),
            (
                &wants::ENABLE_SGPR_KERNARG_SEGMENT_PTR,
                &words(self.arguments),
            ),
            (&wants::ENABLE_SGPR_DISPATCH_ID, &words(0)),
            (&wants::ENABLE_SGPR_FLAT_SCRATCH_INIT, &flat_scratch),
            (
                &wants::ENABLE_SGPR_PRIVATE_SEGMENT_SIZE,
                &[self.scratch_bytes],
            ),
        ];
        let properties = self.descriptor.kernel_code_properties().into();
        let wanted = offered
            .into_iter()
            .filter(|(field, _)| field.get(target, properties) == Some(1));
        let preload = |field: &Field| {
            field
                .get(target, self.descriptor.kernarg_preload().into())
                .unwrap_or(0) as usize
        };
        let arguments = self
            .argument_bytes
            .as_chunks()
            .0
            .iter()
            .map(|&word| u32::from_le_bytes(word));
        let preloaded = arguments
            .skip(preload(&kernarg_preload::OFFSET))
            .take(preload(&kernarg_preload::LENGTH));
        wanted
            .flat_map(|(_, words)| words)
            .copied()
            .chain(preloaded)
            .collect()
    }

    /// A descriptor that interleaves the lanes' words.
    fn scratch_buffer(&self, scratch: u64) -> [u32; 4] {
        let [low, high] = words(scratch);
        let fields: [(&'static Field, u32); 8] = [
            (&buffer_word0::BASE_ADDRESS, low),
            (&buffer_word1::BASE_ADDRESS_HI, high),
            (&buffer_word1::SWIZZLE_ENABLE, 1),
            (&buffer_word2::NUM_RECORDS, u32::MAX),
            (&buffer_word3::ELEMENT_SIZE, 1),
            (
                &buffer_word3::INDEX_STRIDE,
                (self.allocation.lanes() / 8).ilog2(),
            ),
            (&buffer_word3::ADD_TID_ENABLE, 1),
            (
                &buffer_word3::OOB_SELECT,
                wavetrap_isa::registers::BoundsCheck::Empty as u32,
            ),
        ];
        let empty = BufferDescriptor::new(self.target(), [0; 4]);
        fields
            .into_iter()
            .fold(empty, |buffer, (field, value)| {
                buffer.with(field, value).unwrap_or(buffer)
            })
            .words()
    }

    fn set_mode(&self, wave: &mut Wave) {
        let facts = wave.facts;
        let rsrc1 = |field: &Field| {
            field
                .get(self.target(), self.descriptor.compute_pgm_rsrc1())
                .unwrap_or(0)
        };
        for (bits, value) in [
            (facts.rounding, rsrc1(&rsrc1::FLOAT_MODE)),
            (facts.denormals, rsrc1(&rsrc1::FLOAT_MODE) >> 4),
            (facts.dx10_clamp, rsrc1(&rsrc1::DX10_CLAMP)),
            (facts.ieee, rsrc1(&rsrc1::IEEE_MODE)),
            (facts.saturate_f16, rsrc1(&rsrc1::FP16_OVFL)),
            (facts.exception_enables, self.rsrc2(&rsrc2::EXCP_EN)),
        ] {
            wave.put(bits, value);
        }
    }

    fn set_scratch(&self, wave: &mut Wave, scratch: u64) {
        let own = scratch + u64::from(self.wave_scratch_bytes()) * wave.index() as u64;
        wave.scratch_origin = scratch;
        match wave.facts.scratch_base {
            _ if !self.target().has(Feature::ArchitectedScratch) => {}
            bits if bits.exists() => wave.put_wide(bits, own),
            _ => wave.scalars.set_pair(Scalar::FLAT_SCRATCH, own),
        }
    }

    fn set_work_item_ids(&self, wave: &mut Wave, block: [u32; 3]) {
        let first = wave.index() * wave.lanes();
        let count = (volume(block) as usize - first).min(wave.lanes());
        wave.set_exec(u64::MAX >> (64 - count));
        let axes = self.rsrc2(&rsrc2::TIDIG_COMP_CNT) as usize + 1;
        for lane in 0..count {
            let ids = coordinates((first + lane) as u64, block);
            for (axis, id) in ids.into_iter().enumerate().take(axes) {
                let (register, shift) = if wave.facts.packs_work_item_ids {
                    (0, 10 * axis)
                } else {
                    (axis, 0)
                };
                wave.rows[row::VGPRS + register].0[lane] |= id << shift;
            }
        }
    }

    pub(super) fn system_sgprs(&self) -> SystemSgprs {
        let enabled = [
            &rsrc2::TGID_X_EN,
            &rsrc2::TGID_Y_EN,
            &rsrc2::TGID_Z_EN,
            &rsrc2::TG_SIZE_EN,
            &rsrc2::SCRATCH_EN,
        ];
        let mut enabled = enabled.map(|field| self.rsrc2(field) == 1);
        enabled[4] &= !self.target().has(Feature::ArchitectedScratch);
        SystemSgprs {
            first: self.rsrc2(&rsrc2::USER_SGPR) as usize,
            enabled,
            wave_scratch_bytes: self.wave_scratch_bytes(),
        }
    }
}

/// The registers that follow the user SGPRs, and that differ between workgroups.
pub(super) struct SystemSgprs {
    first: usize,
    /// Which it has of the three ids, the workgroup's size and the scratch offset.
    enabled: [bool; 5],
    wave_scratch_bytes: u32,
}

impl SystemSgprs {
    pub(super) fn set(&self, group: &mut Workgroup, id: [u32; 3]) {
        let count = group.waves.len() as u32;
        for (wave, index) in group.waves.iter_mut().zip(0..) {
            if wave.facts.group_ids_in_ttmps {
                let ttmps = wave.file_mut(RegisterFile::Ttmp);
                ttmps[7..10].copy_from_slice(&[id[2] << 16 | id[1], index << 25, id[0]]);
            }
            let about_group = u32::from(index == 0) << 31 | index << 20 | count;
            let values = [
                id[0],
                id[1],
                id[2],
                about_group,
                index * self.wave_scratch_bytes,
            ];
            let values = values
                .into_iter()
                .zip(self.enabled)
                .filter(|(_, is_enabled)| *is_enabled);
            wave.sgprs_mut()
                .iter_mut()
                .skip(self.first)
                .zip(values)
                .for_each(|(sgpr, (value, _))| *sgpr = value);
        }
    }
}
