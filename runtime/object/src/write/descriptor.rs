//! Builds a kernel descriptor from the `.amdhsa_` directives of assembly.

use std::collections::HashMap;

use wavetrap_isa::registers::{
    COMPUTE_PGM_RSRC1, COMPUTE_PGM_RSRC2, COMPUTE_PGM_RSRC3, Field, KERNARG_PRELOAD,
    KERNEL_CODE_PROPERTIES, KernelDescriptor, Layout, compute_pgm_rsrc1 as rsrc1,
    compute_pgm_rsrc2 as rsrc2, compute_pgm_rsrc3 as rsrc3, kernel_code_properties as properties,
};
use wavetrap_isa::{Feature, Isa, RegisterFile, Target, WaveSize};

use super::{Error, RegisterCounts};
use crate::facts::uniform::{VCC_BELOW_END, XNACK_MASK_BELOW_END};
use crate::facts::{DIRECTIVES, Directive, Facts};
use crate::{Setting, TargetId};

/// Where a descriptor holds the distance to its code.
pub const ENTRY_OFFSET: u64 = 16;

/// How many SGPRs a kernel needs beyond those that it numbers, given which of VCC, FLAT_SCRATCH
/// and XNACK_MASK it uses.
pub fn reserved_sgprs(target: Target, vcc: bool, flat_scratch: bool, xnack_mask: bool) -> u32 {
    // Only where SGPRs are allocated do they hold the other two pairs.
    let is_allocated = rsrc1::SGPRS.granule(target.into()).is_some();
    let flat_scratch = flat_scratch || target.has(Feature::ArchitectedScratch);
    let flat_scratch_depth = RegisterFile::FlatScratch
        .below_end_of_vcc(target)
        .map(u32::from);
    let pairs = [
        (vcc, VCC_BELOW_END),
        (is_allocated && xnack_mask, XNACK_MASK_BELOW_END),
        (
            is_allocated && flat_scratch,
            flat_scratch_depth.unwrap_or(0),
        ),
    ];
    let reserved = pairs.into_iter().filter(|(is_used, _)| *is_used);
    reserved.map(|(_, depth)| depth).fold(0, u32::max)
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
        self.rows().map(|directive| directive.name)
    }

    fn rows(&self) -> impl Iterator<Item = &'static Directive> + use<> {
        let target = self.target_id.target;
        DIRECTIVES
            .iter()
            .filter(move |it| it.targets.contains(target))
    }

    /// Takes the value of one of the [directives](Self::directives).
    ///
    /// # Errors
    /// If the target has no such directive, the value is out of range or contradicts the target's
    /// XNACK setting, or the directive has been given before.
    pub fn set(&mut self, directive: &str, value: i64) -> Result<(), Error> {
        let id = self.target_id;
        let known = self.rows().find(|it| it.name == directive);
        let unknown = || Error::new(format!("{} has no `.amdhsa_{directive}`", id.target));
        let &Directive {
            name, field, most, ..
        } = known.ok_or_else(unknown)?;
        let most = field.map_or(most, |field| field.max(id.target));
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

    /// Takes the value of a field of the descriptor's registers, as its directive would.
    ///
    /// # Errors
    ///
    /// If the target lacks the field, if it is worked out from others or was set before, or if the
    /// value does not fit.
    pub fn set_field(&mut self, field: &'static Field, value: u32) -> Result<(), Error> {
        let target = self.target_id.target;
        field.with(target, 0, value).map_err(Error::new)?;
        let Some(row) = self.rows().find(|it| it.field == Some(field)) else {
            let name = field.name(target);
            return Err(Error::new(format!(
                "a kernel for {target} cannot choose {name}"
            )));
        };
        self.set(row.name, value.into())
    }

    /// Takes the numbers of registers that the kernel's code names.
    ///
    /// # Errors
    ///
    /// If they were set before.
    pub fn set_registers(&mut self, counts: RegisterCounts) -> Result<(), Error> {
        let target = self.target_id.target;
        if let Some(offset) = counts.accum_offset(target) {
            self.set("accum_offset", offset.into())?;
        }
        self.set("next_free_vgpr", counts.all_vgprs(target).into())?;
        self.set("next_free_sgpr", counts.sgprs.into())
    }

    fn may_replay(&self) -> bool {
        matches!(self.target_id.xnack, Setting::Any | Setting::On)
    }

    /// What a directive was given, or else its default.
    fn value(&self, directive: &str) -> u32 {
        let row = DIRECTIVES.iter().find(|it| it.name == directive);
        let row = row.expect("toolchain.yaml has each directive that this file names");
        self.given.get(directive).copied().unwrap_or(row.default)
    }

    fn required(&self, directive: &str) -> Result<u32, Error> {
        let missing = || Error::new(format!("the kernel needs `.amdhsa_{directive}`"));
        self.given.get(directive).copied().ok_or_else(missing)
    }

    /// The descriptor, still without the distance to its code.
    ///
    /// # Errors
    ///
    /// If the target lacks the wave size, or if the values are incomplete or contradict each other.
    pub fn build(&self) -> Result<KernelDescriptor, Error> {
        let target = self.target_id.target;
        let has_size = Isa::with_wave_size(target, self.wave_size).is_some();
        ensure(has_size, || format!("{target} has no {}", self.wave_size))?;
        self.check_preload()?;
        let mut code_properties = self.register(&KERNEL_CODE_PROPERTIES);
        let given = self.given.get("wavefront_size32");
        if given.map_or(self.wave_size == WaveSize::Wave32, |&it| it == 1) {
            code_properties |= properties::ENABLE_WAVEFRONT_SIZE32.mask(target);
        }
        let descriptor = KernelDescriptor::default()
            .with_group_segment_fixed_size(self.value("group_segment_fixed_size"))
            .with_private_segment_fixed_size(self.value("private_segment_fixed_size"))
            .with_kernarg_size(self.value("kernarg_size"))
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
        let placed = self.rows().filter_map(|row| {
            let field = row.field.filter(|it| it.layout() == layout)?;
            field
                .with(self.target_id.target, 0, self.value(row.name))
                .ok()
        });
        placed.fold(0, |register, bits| register | bits)
    }

    fn preloaded_words(&self) -> u32 {
        self.value("user_sgpr_kernarg_preload_length")
    }

    fn check_preload(&self) -> Result<(), Error> {
        let words = self.preloaded_words();
        let end = 4 * (words + self.value("user_sgpr_kernarg_preload_offset"));
        let size = self.value("kernarg_size");
        ensure(words == 0 || size == 0 || end <= size, || {
            format!("the preloaded arguments end at byte {end}, past `.amdhsa_kernarg_size`")
        })
    }

    fn user_sgprs(&self, descriptor: &KernelDescriptor) -> Result<u32, Error> {
        let needed = descriptor.user_sgprs(self.target_id.target);
        let count = self.given.get("user_sgpr_count").copied().unwrap_or(needed);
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
        let vcc = self.value("reserve_vcc") != 0;
        let flat_scratch = self.value("reserve_flat_scratch") != 0;
        let reserved = reserved_sgprs(target, vcc, flat_scratch, self.may_replay());
        let (most, allocated) = match Facts::of(target).fixed_sgprs {
            Some(fixed) => (fixed - reserved, fixed),
            None => (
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
        let shared = self.value("shared_vgpr_count");
        ensure(shared == 0 || self.value("wavefront_size32") == 0, || {
            "a wave32 has no shared VGPRs; set `.amdhsa_shared_vgpr_count` to 0".into()
        })?;
        let private = rsrc1::VGPRS.get(isa.target(), rsrc1);
        let private = private.expect("every target counts its VGPRs");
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
