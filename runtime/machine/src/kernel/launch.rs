//! The state that a kernel's waves start in, as its descriptor asks.

use wavetrap_isa::registers::{
    BufferDescriptor, Field, KernelDescriptor, buffer_word0, buffer_word1, buffer_word2,
    buffer_word3, compute_pgm_rsrc1 as rsrc1, compute_pgm_rsrc2 as rsrc2,
    compute_pgm_rsrc3 as rsrc3, kernarg_preload, kernel_code_properties as wants,
};
use wavetrap_isa::{Feature, RegisterFile, Target};
use wavetrap_object::{Setting, TargetId};

use super::grid::{coordinates, volume};
use crate::choices::{LaunchValue, UserSgpr};
use crate::facts::Facts;
use crate::simd::Simd;
use crate::wave::scalars::{Scalar, slot};
use crate::wave::vectors::row;
use crate::{Allocation, AllocationError, Wave, Workgroup};

/// The registers and the LDS that a descriptor asks for. Code that runs with or without ECC gets it,
/// since that is where D16 loads do less.
pub(super) fn allocation(
    descriptor: &KernelDescriptor,
    id: TargetId,
    lds_bytes: u32,
) -> Result<Allocation, AllocationError> {
    let target = id.target;
    let (isa, total) = (descriptor.isa(target), descriptor.vgprs(target));
    let count = |field: &Field| field.count(isa, descriptor.compute_pgm_rsrc3());
    let vgprs = count(&rsrc3::ACCUM_OFFSET).unwrap_or(total).min(total);
    let smallest = Allocation::smallest(isa);
    let sgprs = descriptor
        .sgprs(target)
        .filter(|_| smallest.facts().sgpr_granule < smallest.facts().sgprs);
    let agprs = (total - vgprs).min(RegisterFile::Agpr.count(target).into());
    smallest
        .with_sram_ecc(id.sramecc != Setting::Off)
        .with_vector_registers(vgprs, agprs)?
        .with_shared_vgprs(count(&rsrc3::SHARED_VGPR_CNT).unwrap_or(0))?
        .with_sgprs(sgprs.unwrap_or(0))?
        .with_named_barriers(count(&rsrc3::NAMED_BAR_CNT).unwrap_or(0))?
        .with_lds_bytes(lds_bytes)
}

/// All that the workgroups of a dispatch have in common.
#[derive(Debug)]
pub(super) struct Launch {
    pub(super) descriptor: KernelDescriptor,
    pub(super) allocation: Allocation,
    /// How many workgroups a cluster has in each direction, if there are clusters.
    pub(super) cluster: Option<[u32; 3]>,
    pub(super) entry: u64,
    pub(super) packet: u64,
    pub(super) queue: u64,
    pub(super) arguments: u64,
    pub(super) argument_bytes: Vec<u8>,
    /// The scratch memory of one work-item.
    pub(super) scratch_bytes: u32,
    pub(super) simd: Simd,
}

fn words(value: u64) -> [u32; 2] {
    [value as u32, (value >> 32) as u32]
}

impl Launch {
    fn target(&self) -> Target {
        self.allocation.isa().target()
    }

    /// A field of COMPUTE_PGM_RSRC2. What the target lacks is off.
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

    pub(super) fn group_scratch_bytes(&self, block: [u32; 3]) -> u64 {
        u64::from(self.wave_scratch_bytes()) * self.waves(block) as u64
    }

    /// How many workgroups start together in each direction.
    pub(super) fn cluster_size(&self) -> [u32; 3] {
        self.cluster.unwrap_or([1; 3])
    }

    /// A workgroup of `block` work-items that lacks only its id. Its scratch memory is at `scratch`.
    pub(super) fn workgroup(&self, block: [u32; 3], scratch: u64) -> Workgroup {
        let mut group = Workgroup::new(self.allocation, self.waves(block));
        group.simd = self.simd;
        let user_sgprs = self.user_sgprs(scratch);
        for wave in &mut group.waves {
            wave.pc = self.first_pc();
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

    /// Where waves start: at the entry, or after the code that stands in for preloading.
    pub(super) fn first_pc(&self) -> u64 {
        let prologue = self.allocation.facts().preload_prologue;
        let skipped = prologue.filter(|_| self.preload(&kernarg_preload::LENGTH) > 0);
        self.entry.wrapping_add(skipped.map_or(0, u64::from))
    }

    /// A field of KERNARG_PRELOAD. A target that lacks it preloads nothing.
    fn preload(&self, field: &Field) -> usize {
        let value = field.get(self.target(), self.descriptor.kernarg_preload().into());
        value.unwrap_or(0) as usize
    }

    fn user_sgprs(&self, scratch: u64) -> Vec<u32> {
        let all = self.allocation.facts().user_sgprs.iter();
        all.flat_map(|&which| self.user_sgpr(which, scratch))
            .collect()
    }

    /// The words of one kind of user SGPR, or none if the descriptor does not ask for it.
    fn user_sgpr(&self, which: UserSgpr, scratch: u64) -> Vec<u32> {
        let properties = self.descriptor.kernel_code_properties().into();
        let offer = |field: &Field, words: &[u32]| match field.get(self.target(), properties) {
            Some(1) => words.to_vec(),
            _ => Vec::new(),
        };
        match which {
            UserSgpr::PrivateSegmentBuffer => offer(
                &wants::ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER,
                &self.scratch_buffer(scratch),
            ),
            UserSgpr::DispatchPtr => offer(&wants::ENABLE_SGPR_DISPATCH_PTR, &words(self.packet)),
            UserSgpr::QueuePtr => offer(&wants::ENABLE_SGPR_QUEUE_PTR, &words(self.queue)),
            UserSgpr::KernargSegmentPtr => offer(
                &wants::ENABLE_SGPR_KERNARG_SEGMENT_PTR,
                &words(self.arguments),
            ),
            UserSgpr::DispatchId => offer(&wants::ENABLE_SGPR_DISPATCH_ID, &words(0)),
            UserSgpr::FlatScratchInit => {
                let value = match self.allocation.facts().scratch_block_bytes {
                    Some(_) => [0, self.scratch_bytes],
                    None => words(scratch),
                };
                offer(&wants::ENABLE_SGPR_FLAT_SCRATCH_INIT, &value)
            }
            UserSgpr::PrivateSegmentSize => offer(
                &wants::ENABLE_SGPR_PRIVATE_SEGMENT_SIZE,
                &[self.scratch_bytes],
            ),
            UserSgpr::PreloadedKernargs => {
                let (arguments, _) = self.argument_bytes.as_chunks();
                let preloaded = arguments
                    .iter()
                    .skip(self.preload(&kernarg_preload::OFFSET))
                    .take(self.preload(&kernarg_preload::LENGTH));
                preloaded.map(|&word| u32::from_le_bytes(word)).collect()
            }
        }
    }

    /// A descriptor that interleaves the lanes' words.
    fn scratch_buffer(&self, scratch: u64) -> [u32; 4] {
        let [low, high] = words(scratch);
        let format = buffer_word3::FORMAT.value_named(self.target(), "32_UINT");
        let fields: [(&'static Field, u32); 9] = [
            (&buffer_word0::BASE_ADDRESS, low),
            (&buffer_word1::BASE_ADDRESS_HI, high),
            (&buffer_word1::SWIZZLE_ENABLE, 1),
            (&buffer_word2::NUM_RECORDS, u32::MAX),
            (&buffer_word3::FORMAT, format.unwrap_or_default()),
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
        if !self.target().has(Feature::ArchitectedScratch) || self.rsrc2(&rsrc2::SCRATCH_EN) == 0 {
            return;
        }
        wave.put(wave.facts.scratch_enabled, 1);
        match wave.facts.scratch_base {
            bits if bits.exists() => wave.put_wide(bits, own),
            _ => wave
                .scalars
                .set_pair(Scalar::flat_scratch(self.target()), own),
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
                let (register, shift) = match wave.facts.packed_work_item_id_bits {
                    Some(bits) => (0, bits as usize * axis),
                    None => (axis, 0),
                };
                wave.rows[row::VGPRS + register].0[lane] |= id << shift;
            }
        }
    }

    /// A bit for each SGPR that a wave is given, and how many VGPRs it is given.
    pub(super) fn given_registers(&self) -> (u128, usize) {
        let first = |count: usize| (1u128 << count.min(127)) - 1;
        let system = self.system_sgprs();
        let vgprs = match self.allocation.facts().packed_work_item_id_bits {
            Some(_) => 1,
            None => self.rsrc2(&rsrc2::TIDIG_COMP_CNT) as usize + 1,
        };
        let user = first(self.user_sgprs(0).len());
        (user | first(system.enabled.len()) << system.first, vgprs)
    }

    pub(super) fn system_sgprs(&self) -> SystemSgprs {
        let is_enabled = |value: &LaunchValue| {
            let field = match value {
                LaunchValue::GroupX => &rsrc2::TGID_X_EN,
                LaunchValue::GroupY => &rsrc2::TGID_Y_EN,
                LaunchValue::GroupZ => &rsrc2::TGID_Z_EN,
                LaunchValue::GroupInfo => &rsrc2::TG_SIZE_EN,
                LaunchValue::ScratchOffset => &rsrc2::SCRATCH_EN,
                _ => return true,
            };
            self.rsrc2(field) == 1
        };
        let offered = self.allocation.facts().system_sgprs.iter().copied();
        SystemSgprs {
            first: self.rsrc2(&rsrc2::USER_SGPR) as usize,
            enabled: offered.filter(is_enabled).collect(),
            has_yz: is_enabled(&LaunchValue::GroupY) || is_enabled(&LaunchValue::GroupZ),
            has_z: is_enabled(&LaunchValue::GroupZ),
            cluster: self.cluster,
            packet: self.packet,
            wave_scratch_bytes: self.wave_scratch_bytes(),
        }
    }
}

/// The SGPRs that follow the user's, and the TTMPs, which differ between workgroups.
pub(super) struct SystemSgprs {
    first: usize,
    enabled: Vec<LaunchValue>,
    /// Whether the descriptor enables the workgroup's Y or Z.
    has_yz: bool,
    has_z: bool,
    cluster: Option<[u32; 3]>,
    packet: u64,
    wave_scratch_bytes: u32,
}

impl SystemSgprs {
    pub(super) fn set(&self, group: &mut Workgroup, id: [u32; 3]) {
        let waves = group.waves.len() as u32;
        for (wave, index) in group.waves.iter_mut().zip(0..) {
            for (slot, value) in self.slots(wave.allocation()) {
                wave.scalars.words[slot] = self.value(wave.facts, value, id, index, waves);
            }
        }
    }

    /// Each value, with the slot of the scalar register that gets it.
    pub(super) fn slots(
        &self,
        allocation: Allocation,
    ) -> impl Iterator<Item = (usize, LaunchValue)> {
        let facts = allocation.facts();
        let sgprs = (self.first..allocation.sgprs() as usize).zip(self.enabled.iter().copied());
        let ttmps = facts.first_launch_ttmp.into_iter().flat_map(|first| {
            (usize::from(slot::TTMP) + first as usize..).zip(facts.launch_ttmps.iter().copied())
        });
        sgprs.chain(ttmps)
    }

    /// What wave `index` of the `waves` in the workgroup `id` gets.
    #[inline]
    pub(super) fn value(
        &self,
        facts: &Facts,
        value: LaunchValue,
        id: [u32; 3],
        index: u32,
        waves: u32,
    ) -> u32 {
        let size = self.cluster.unwrap_or([1; 3]);
        let [x, y, z] = std::array::from_fn(|axis| id[axis] / size[axis]);
        match value {
            LaunchValue::ClusterPlace => {
                let place = (0..3).map(|axis| id[axis] % size[axis]);
                let sizes = size
                    .into_iter()
                    .chain([volume(size) as u32])
                    .map(|it| it - 1);
                let bits = facts.cluster_place_bits.unwrap_or(0);
                place
                    .chain(sizes)
                    .rfold(0, |word, field| word << bits | field)
            }
            LaunchValue::GroupX => x,
            LaunchValue::GroupY => y,
            LaunchValue::GroupZ => z,
            LaunchValue::GroupYz => {
                facts.group_yz_y.place(if self.has_yz { y } else { 0 })
                    | facts.group_yz_z.place(if self.has_z { z } else { 0 })
            }
            LaunchValue::GroupInfo => {
                facts.group_info_waves.place(waves)
                    | facts.group_info_wave_id.place(index)
                    | facts.group_info_first_wave.place((index == 0).into())
            }
            LaunchValue::WaveId => index,
            LaunchValue::WaveInfo => {
                facts.wave_info_id.place(index) | facts.wave_info_has_yz.place(self.has_yz.into())
            }
            LaunchValue::ScratchOffset => index * self.wave_scratch_bytes,
            LaunchValue::PacketLo => words(self.packet)[0],
            LaunchValue::PacketHi => words(self.packet)[1],
        }
    }
}
