//! Builds a kernel descriptor from the `.amdhsa_` directives of assembly.

use std::collections::HashMap;

use wavetrap_isa::registers::{
    COMPUTE_PGM_RSRC1, COMPUTE_PGM_RSRC2, COMPUTE_PGM_RSRC3, Field, KERNARG_PRELOAD,
    KERNEL_CODE_PROPERTIES, KernelDescriptor, Layout, compute_pgm_rsrc1 as rsrc1,
    compute_pgm_rsrc2 as rsrc2, compute_pgm_rsrc3 as rsrc3, kernarg_preload as preload,
    kernel_code_properties as properties,
};
use wavetrap_isa::{Feature, Isa, RegisterFile, Target, WaveSize};

use super::Error;
use crate::{Setting, TargetId};

/// Where a descriptor holds the distance to its code.
pub const ENTRY_OFFSET: u64 = 16;

/// The directives that set a field, with the value that it has without them.
#[rustfmt::skip]
static FIELDS: &[(&str, &Field, u32)] = &[
    ("user_sgpr_private_segment_buffer", &properties::ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER, 0),
    ("user_sgpr_dispatch_ptr", &properties::ENABLE_SGPR_DISPATCH_PTR, 0),
    ("user_sgpr_queue_ptr", &properties::ENABLE_SGPR_QUEUE_PTR, 0),
    ("user_sgpr_kernarg_segment_ptr", &properties::ENABLE_SGPR_KERNARG_SEGMENT_PTR, 0),
    ("user_sgpr_dispatch_id", &properties::ENABLE_SGPR_DISPATCH_ID, 0),
    ("user_sgpr_flat_scratch_init", &properties::ENABLE_SGPR_FLAT_SCRATCH_INIT, 0),
    ("user_sgpr_private_segment_size", &properties::ENABLE_SGPR_PRIVATE_SEGMENT_SIZE, 0),
    ("user_sgpr_kernarg_preload_length", &preload::LENGTH, 0),
    ("user_sgpr_kernarg_preload_offset", &preload::OFFSET, 0),
    ("uses_dynamic_stack", &properties::USES_DYNAMIC_STACK, 0),
    ("enable_private_segment", &rsrc2::SCRATCH_EN, 0),
    ("system_sgpr_private_segment_wavefront_offset", &rsrc2::SCRATCH_EN, 0),
    ("system_sgpr_workgroup_id_x", &rsrc2::TGID_X_EN, 1),
    ("system_sgpr_workgroup_id_y", &rsrc2::TGID_Y_EN, 0),
    ("system_sgpr_workgroup_id_z", &rsrc2::TGID_Z_EN, 0),
    ("system_sgpr_workgroup_info", &rsrc2::TG_SIZE_EN, 0),
    ("system_vgpr_workitem_id", &rsrc2::TIDIG_COMP_CNT, 0),
    ("float_round_mode_32", &rsrc1::FLOAT_MODE_ROUND_F32, 0),
    ("float_round_mode_16_64", &rsrc1::FLOAT_MODE_ROUND_F64, 0),
    ("float_denorm_mode_32", &rsrc1::FLOAT_MODE_DENORM_F32, 0),
    ("float_denorm_mode_16_64", &rsrc1::FLOAT_MODE_DENORM_F64, 3),
    ("dx10_clamp", &rsrc1::DX10_CLAMP, 1),
    ("ieee_mode", &rsrc1::IEEE_MODE, 1),
    ("fp16_overflow", &rsrc1::FP16_OVFL, 0),
    ("workgroup_processor_mode", &rsrc1::WGP_MODE, 1),
    ("memory_ordered", &rsrc1::MEM_ORDERED, 1),
    ("forward_progress", &rsrc1::FWD_PROGRESS, 1),
    ("round_robin_scheduling", &rsrc1::WG_RR_EN, 0),
    ("tg_split", &rsrc3::TG_SPLIT, 0),
    ("shared_vgpr_count", &rsrc3::SHARED_VGPR_CNT, 0),
    ("inst_pref_size", &rsrc3::INST_PREF_SIZE, 0),
    ("exception_fp_ieee_invalid_op", &rsrc2::EXCP_EN_INVALID, 0),
    ("exception_fp_denorm_src", &rsrc2::EXCP_EN_INPUT_DENORM, 0),
    ("exception_fp_ieee_div_zero", &rsrc2::EXCP_EN_FLOAT_DIV0, 0),
    ("exception_fp_ieee_overflow", &rsrc2::EXCP_EN_OVERFLOW, 0),
    ("exception_fp_ieee_underflow", &rsrc2::EXCP_EN_UNDERFLOW, 0),
    ("exception_fp_ieee_inexact", &rsrc2::EXCP_EN_INEXACT, 0),
    ("exception_int_div_zero", &rsrc2::EXCP_EN_INT_DIV0, 0),
    ("wavefront_size32", &properties::ENABLE_WAVEFRONT_SIZE32, 0),
    ("user_sgpr_count", &rsrc2::USER_SGPR, 0),
];

/// The directives from which fields are worked out, with their largest values.
const OTHERS: &[(&str, u32)] = &[
    ("group_segment_fixed_size", u32::MAX),
    ("private_segment_fixed_size", u32::MAX),
    ("kernarg_size", u32::MAX),
    ("next_free_vgpr", u32::MAX),
    ("next_free_sgpr", u32::MAX),
    ("accum_offset", u32::MAX),
    ("reserve_vcc", 1),
    ("reserve_flat_scratch", 1),
    ("reserve_xnack_mask", 1),
];

/// What a target with [`Feature::FixedSgprs`] must ask for.
const FIXED_SGPRS: u32 = 96;

/// How many SGPRs a kernel needs beyond those that it numbers, given which of VCC, FLAT_SCRATCH
/// and XNACK_MASK it uses.
pub fn reserved_sgprs(target: Target, vcc: bool, flat_scratch: bool, xnack_mask: bool) -> u32 {
    // Where SGPRs are allocated, the three pairs lie at the top, in this order downwards.
    let is_allocated = rsrc1::SGPRS.granule(target.into()).is_some();
    let pairs = [
        vcc,
        is_allocated && xnack_mask,
        is_allocated && (flat_scratch || target.has(Feature::ArchitectedScratch)),
    ];
    let lowest = pairs.iter().rposition(|&is_reserved| is_reserved);
    lowest.map_or(0, |pair| 2 * (pair as u32 + 1))
}

/// Whether a directive means anything for `target`, as far as its field does not tell.
fn applies(directive: &str, target: Target) -> bool {
    match directive {
        "accum_offset" => rsrc3::ACCUM_OFFSET.mask(target) != 0,
        "enable_private_segment" => target.has(Feature::ArchitectedScratch),
        "reserve_flat_scratch"
        | "system_sgpr_private_segment_wavefront_offset"
        | "user_sgpr_flat_scratch_init"
        | "user_sgpr_private_segment_buffer" => !target.has(Feature::ArchitectedScratch),
        _ => true,
    }
}

fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Result<(), Error> {
    match holds {
        true => Ok(()),
        false => Err(Error::new(fault())),
    }
}

/// The directives of one `.amdhsa_kernel` block.
#[derive(Clone, Debug)]
pub struct DescriptorBuilder {
    target_id: TargetId,
    wave_size: WaveSize,
    given: HashMap<&'static str, u32>,
}

impl DescriptorBuilder {
    /// Starts a descriptor for code that was assembled at `wave_size`.
    pub fn new(target_id: TargetId, wave_size: WaveSize) -> Self {
        Self {
            target_id,
            wave_size,
            given: HashMap::new(),
        }
    }

    /// The directives that the target has, without `.amdhsa_`.
    pub fn directives(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.limits().map(|(name, _)| name)
    }

    /// Each directive that the target has, with its largest value.
    fn limits(&self) -> impl Iterator<Item = (&'static str, u32)> + use<> {
        let target = self.target_id.target;
        let fields = FIELDS.iter().filter(move |it| it.1.mask(target) != 0);
        let fields = fields.map(move |&(name, field, _)| (name, field.max(target)));
        let all = fields.chain(OTHERS.iter().copied());
        all.filter(move |(name, _)| applies(name, target))
    }

    /// Takes the value of one of the [directives](Self::directives).
    pub fn set(&mut self, directive: &str, value: i64) -> Result<(), Error> {
        let id = self.target_id;
        let known = self.limits().find(|&(name, _)| name == directive);
        let unknown = || Error::new(format!("{} has no `.amdhsa_{directive}`", id.target));
        let (name, most) = known.ok_or_else(unknown)?;
        let value = u32::try_from(value).ok().filter(|&value| value <= most);
        let value = value.ok_or_else(|| Error::new(format!("this must be from 0 to {most}")))?;
        if name == "reserve_xnack_mask" && (value == 1) != self.may_replay() {
            let processor = id.target;
            return Err(Error::new(match id.xnack {
                Setting::Unsupported => format!("{processor} has no XNACK, so this must be 0"),
                Setting::Off => format!("{id} has XNACK off, so this must be 0"),
                Setting::Any | Setting::On => {
                    format!("{id} may run with XNACK on; write 1, or build for {processor}:xnack-")
                }
            }));
        }
        match self.given.insert(name, value) {
            Some(_) => Err(Error::new("this directive is given twice")),
            None => Ok(()),
        }
    }

    fn may_replay(&self) -> bool {
        matches!(self.target_id.xnack, Setting::Any | Setting::On)
    }

    fn value(&self, directive: &str, default: u32) -> u32 {
        self.given.get(directive).copied().unwrap_or(default)
    }

    fn required(&self, directive: &str) -> Result<u32, Error> {
        let missing = || Error::new(format!("the kernel needs `.amdhsa_{directive}`"));
        self.given.get(directive).copied().ok_or_else(missing)
    }

    /// The descriptor, still without the distance to its code.
    pub fn build(&self) -> Result<KernelDescriptor, Error> {
        let target = self.target_id.target;
        let has_size = Isa::with_wave_size(target, self.wave_size).is_some();
        ensure(has_size, || format!("{target} has no {}", self.wave_size))?;
        self.check_preload()?;
        let mut code_properties = self.register(&KERNEL_CODE_PROPERTIES);
        if self.value(
            "wavefront_size32",
            (self.wave_size == WaveSize::Wave32).into(),
        ) == 1
        {
            code_properties |= properties::ENABLE_WAVEFRONT_SIZE32.mask(target);
        }
        let descriptor = KernelDescriptor::default()
            .with_group_segment_fixed_size(self.value("group_segment_fixed_size", 0))
            .with_private_segment_fixed_size(self.value("private_segment_fixed_size", 0))
            .with_kernarg_size(self.value("kernarg_size", 0))
            .with_kernarg_preload(self.register(&KERNARG_PRELOAD) as u16)
            .with_kernel_code_properties(code_properties as u16);
        let isa = descriptor.isa(target);
        let user_sgprs = self.user_sgprs(&descriptor)?;
        let rsrc1 = self.rsrc1(isa, user_sgprs)?;
        let rsrc2 = rsrc2::USER_SGPR.with(target, self.register(&COMPUTE_PGM_RSRC2), user_sgprs);
        self.check_shared_vgprs(isa, rsrc1)?;
        Ok(descriptor
            .with_compute_pgm_rsrc1(rsrc1)
            .with_compute_pgm_rsrc2(rsrc2.map_err(Error::new)?)
            .with_compute_pgm_rsrc3(self.rsrc3(isa)?))
    }

    /// A register with the fields that directives set directly.
    fn register(&self, layout: &Layout) -> u32 {
        let fields = FIELDS.iter().filter(|it| it.1.layout() == layout);
        let placed = fields.filter_map(|&(name, field, default)| {
            let value = self.value(name, default);
            field.with(self.target_id.target, 0, value).ok()
        });
        placed.fold(0, |register, bits| register | bits)
    }

    fn preloaded_words(&self) -> u32 {
        self.value("user_sgpr_kernarg_preload_length", 0)
    }

    fn check_preload(&self) -> Result<(), Error> {
        let words = self.preloaded_words();
        let end = 4 * (words + self.value("user_sgpr_kernarg_preload_offset", 0));
        let size = self.value("kernarg_size", 0);
        ensure(words == 0 || size == 0 || end <= size, || {
            format!("the preloaded arguments end at byte {end}, past `.amdhsa_kernarg_size`")
        })
    }

    fn user_sgprs(&self, descriptor: &KernelDescriptor) -> Result<u32, Error> {
        let needed = descriptor.user_sgprs(self.target_id.target);
        let count = self.value("user_sgpr_count", needed);
        ensure(count >= needed, || {
            format!("`.amdhsa_user_sgpr_count` must be at least {needed}")
        })?;
        Ok(count)
    }

    fn rsrc1(&self, isa: Isa, user_sgprs: u32) -> Result<u32, Error> {
        let vgprs = self.required("next_free_vgpr")?;
        let mut sgprs = self.required("next_free_sgpr")?;
        let register = self.register(&COMPUTE_PGM_RSRC1);
        let register = rsrc1::VGPRS.with_count(isa, register, vgprs);
        let register = register.map_err(Error::new)?;
        if rsrc1::SGPRS.granule(isa).is_none() {
            return Ok(register);
        }
        if self.preloaded_words() > 0 {
            // The launch writes preloaded arguments that the code may never name.
            sgprs = sgprs.max(user_sgprs);
        }
        let allocated = self.allocated_sgprs(sgprs)?;
        let register = rsrc1::SGPRS.with_count(isa, register, allocated);
        register.map_err(Error::new)
    }

    fn allocated_sgprs(&self, numbered: u32) -> Result<u32, Error> {
        let target = self.target_id.target;
        let vcc = self.value("reserve_vcc", 1) != 0;
        let flat_scratch = self.value("reserve_flat_scratch", 1) != 0;
        let reserved = reserved_sgprs(target, vcc, flat_scratch, self.may_replay());
        let (most, allocated) = match target.has(Feature::FixedSgprs) {
            true => (FIXED_SGPRS - reserved, FIXED_SGPRS),
            false => (
                u32::from(RegisterFile::Sgpr.count(target)),
                numbered.saturating_add(reserved),
            ),
        };
        ensure(numbered <= most, || {
            format!("`.amdhsa_next_free_sgpr` is {numbered}, and {target} allows {most}")
        })?;
        Ok(allocated)
    }

    /// A block of shared VGPRs takes the room of two blocks of private ones.
    fn check_shared_vgprs(&self, isa: Isa, rsrc1: u32) -> Result<(), Error> {
        let shared = self.value("shared_vgpr_count", 0);
        ensure(
            shared == 0 || self.value("wavefront_size32", 0) == 0,
            || "a wave32 has no shared VGPRs; set `.amdhsa_shared_vgpr_count` to 0".into(),
        )?;
        let private = rsrc1::VGPRS.get(isa.target(), rsrc1).unwrap_or_default();
        ensure(
            private + 2 * shared <= rsrc1::VGPRS.max(isa.target()),
            || "the shared and the private VGPRs together are more than a wave may have".into(),
        )
    }

    fn rsrc3(&self, isa: Isa) -> Result<u32, Error> {
        let register = self.register(&COMPUTE_PGM_RSRC3);
        let Some(granule) = rsrc3::ACCUM_OFFSET.granule(isa) else {
            return Ok(register);
        };
        let offset = self.required("accum_offset")?;
        ensure(offset != 0 && offset % granule == 0, || {
            format!("`.amdhsa_accum_offset` must be {granule} or a multiple")
        })?;
        let vgprs = self.required("next_free_vgpr")?;
        ensure(offset - granule < vgprs.max(1), || {
            format!("`.amdhsa_accum_offset` is {offset}, past the kernel's {vgprs} VGPRs")
        })?;
        let register = rsrc3::ACCUM_OFFSET.with_count(isa, register, offset);
        register.map_err(Error::new)
    }
}
