//! Counts the registers that code names, and gives a kernel as many.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;
use wavetrap_isa::registers::{
    Field, KernelDescriptor, compute_pgm_rsrc1 as rsrc1, compute_pgm_rsrc2 as rsrc2,
    compute_pgm_rsrc3 as rsrc3,
};
use wavetrap_isa::{Feature, Instruction, RegisterFile, Target, VgprMsb};

use super::{Error, Object, Place, note, reserved_sgprs};
use crate::facts::Facts;
use crate::kernel::SUFFIX;

/// For each numbered file, the number after that of the highest register in use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegisterCounts {
    /// The SGPRs, without those that hold VCC, FLAT_SCRATCH and XNACK_MASK.
    pub sgprs: u32,
    /// The VGPRs.
    pub vgprs: u32,
    /// The AGPRs.
    pub agprs: u32,
}

impl RegisterCounts {
    /// Those that an instruction names, while MODE holds `banks`.
    pub fn of(instruction: &Instruction, banks: VgprMsb) -> Self {
        let mut counts = Self::default();
        for half in [Some(*instruction), instruction.second()].iter().flatten() {
            for operand in half.operands() {
                let Some(register) = operand.register() else {
                    continue;
                };
                let (count, bank) = match register.file {
                    RegisterFile::Sgpr => (&mut counts.sgprs, 0),
                    RegisterFile::Vgpr => (&mut counts.vgprs, banks.offset(half, operand.role)),
                    RegisterFile::Agpr => (&mut counts.agprs, 0),
                    _ => continue,
                };
                let end = u32::from(register.index) + u32::from(register.words);
                *count = (end + u32::from(bank)).max(*count);
            }
        }
        counts
    }

    /// The larger count of each file.
    #[must_use]
    pub fn max(self, other: Self) -> Self {
        Self {
            sgprs: self.sgprs.max(other.sgprs),
            vgprs: self.vgprs.max(other.vgprs),
            agprs: self.agprs.max(other.agprs),
        }
    }

    /// Its counts that are larger than those of `known`, and zero for the others.
    #[must_use]
    pub fn beyond(self, known: Self) -> Self {
        let beyond = |own, known| if own > known { own } else { 0 };
        Self {
            sgprs: beyond(self.sgprs, known.sgprs),
            vgprs: beyond(self.vgprs, known.vgprs),
            agprs: beyond(self.agprs, known.agprs),
        }
    }

    /// The most that an instruction can name in any kernel for `target`.
    pub fn most(target: Target) -> Self {
        let count = |file: RegisterFile| u32::from(file.count(target));
        let facts = Facts::of(target);
        let numbered = facts.fixed_sgprs.unwrap_or(facts.sgprs) - all_reserved(target);
        Self {
            sgprs: numbered.min(count(RegisterFile::Sgpr)),
            vgprs: count(RegisterFile::Vgpr),
            agprs: count(RegisterFile::Agpr),
        }
    }

    pub(super) fn check_sgprs(self, target: Target) -> Result<(), Error> {
        let (named, most) = (self.sgprs, Self::most(target).sgprs);
        match named <= most {
            true => Ok(()),
            false => Err(Error::new(format!(
                "it names {named} SGPRs, and {target} allows {most}"
            ))),
        }
    }

    /// The SGPRs with all that may lie above them.
    pub(super) fn all_sgprs(self, target: Target) -> u32 {
        self.sgprs.saturating_add(all_reserved(target))
    }

    /// Where the AGPRs start, on a target where they share the VGPRs' file.
    pub(super) fn accum_offset(self, target: Target) -> Option<u32> {
        let granule = rsrc3::ACCUM_OFFSET.granule(target.into())?;
        Some(self.vgprs.max(1).div_ceil(granule).saturating_mul(granule))
    }

    /// The size of the allocation that holds both vector files.
    pub(super) fn all_vgprs(self, target: Target) -> u32 {
        match self.accum_offset(target) {
            Some(offset) if self.agprs > 0 => offset.saturating_add(self.agprs),
            _ => self.vgprs.max(self.agprs),
        }
    }

    /// `descriptor` with at least these registers.
    fn raise(
        self,
        target: Target,
        descriptor: KernelDescriptor,
    ) -> Result<KernelDescriptor, Error> {
        let isa = descriptor.isa(target);
        let with = |field: &'static Field, register, count| {
            field.with_count(isa, register, count).map_err(Error::new)
        };
        let (mut first, mut third) = (
            descriptor.compute_pgm_rsrc1(),
            descriptor.compute_pgm_rsrc3(),
        );
        let mut needed = self;
        if let Some(old) = rsrc3::ACCUM_OFFSET.count(isa, third) {
            needed.vgprs = self.vgprs.max(old);
            needed.agprs = self.agprs.max(descriptor.vgprs(target).saturating_sub(old));
            third = with(&rsrc3::ACCUM_OFFSET, third, needed.vgprs)?;
        }
        if needed.all_vgprs(target) > descriptor.vgprs(target) {
            if has_fixed_vgprs(target, &descriptor) {
                return Err(Error::new(
                    "its VGPRs are shared or allocated as it runs; use only those that it has",
                ));
            }
            first = with(&rsrc1::VGPRS, first, needed.all_vgprs(target))?;
        }
        self.check_sgprs(target)?;
        if (descriptor.sgprs(target))
            .is_some_and(|it| self.sgprs > 0 && it < self.all_sgprs(target))
        {
            first = with(&rsrc1::SGPRS, first, self.all_sgprs(target))?;
        }
        let descriptor = descriptor.with_compute_pgm_rsrc1(first);
        Ok(descriptor.with_compute_pgm_rsrc3(third))
    }

    /// Raises the counts in a kernel's metadata.
    fn raise_metadata(self, target: Target, descriptor: &KernelDescriptor, kernel: &mut Value) {
        let known = |key: &str| kernel[key].as_u64().and_then(|it| u32::try_from(it).ok());
        let offset = rsrc3::ACCUM_OFFSET.count(target.into(), descriptor.compute_pgm_rsrc3());
        let agprs = known(".agpr_count").unwrap_or(0).max(self.agprs);
        let vgprs = match offset {
            Some(offset) if agprs > 0 => offset.saturating_add(agprs),
            _ => self.all_vgprs(target),
        };
        let sgprs = if self.sgprs > 0 {
            self.all_sgprs(target)
        } else {
            0
        };
        let counts = [
            (".sgpr_count", sgprs),
            (".vgpr_count", vgprs),
            (".agpr_count", agprs),
        ];
        let raised =
            counts.map(|(key, count)| (count > known(key).unwrap_or(0)).then_some((key, count)));
        for (key, count) in raised.into_iter().flatten() {
            kernel[key] = count.into();
        }
    }
}

fn all_reserved(target: Target) -> u32 {
    reserved_sgprs(target, true, true, target.has(Feature::Xnack))
}

/// Whether a larger count would change what the kernel's numbers stand for, or have no effect.
fn has_fixed_vgprs(target: Target, descriptor: &KernelDescriptor) -> bool {
    let fields = [
        rsrc2::DYNAMIC_VGPR.get(target, descriptor.compute_pgm_rsrc2()),
        rsrc3::DYNAMIC_VGPR.get(target, descriptor.compute_pgm_rsrc3()),
        rsrc3::SHARED_VGPR_CNT.get(target, descriptor.compute_pgm_rsrc3()),
    ];
    fields.into_iter().flatten().any(|it| it > 0)
}

impl Object {
    /// Gives each kernel that is named at least these registers: in its descriptor, in its
    /// metadata, and in the symbols such as `NAME.num_vgpr` that compilers leave.
    ///
    /// # Errors
    ///
    /// If a kernel has no descriptor or cannot have that many, or if the metadata is damaged.
    pub fn raise_register_counts(
        &mut self,
        kernels: &BTreeMap<String, RegisterCounts>,
    ) -> Result<(), Error> {
        let target = self.target_id.target;
        let mut descriptors = HashMap::new();
        for symbol in &mut self.symbols {
            let Some((name, suffix)) = symbol.name.rfind('.').map(|it| symbol.name.split_at(it))
            else {
                continue;
            };
            let Some(&counts) = kernels.get(name) else {
                continue;
            };
            let at_least = |count: u32, old: u64| Place::Absolute(old.max(count.into()));
            symbol.place = match (suffix, symbol.place) {
                (".numbered_sgpr", Place::Absolute(old)) => at_least(counts.sgprs, old),
                (".num_vgpr", Place::Absolute(old)) => at_least(counts.vgprs, old),
                (".num_agpr", Place::Absolute(old)) => at_least(counts.agprs, old),
                (SUFFIX, Place::Section { index, offset }) => {
                    let section = self.sections.get_mut(index);
                    let bytes = section.and_then(|it| it.bytes.get_mut(offset as usize..));
                    if let Some(bytes) = bytes.and_then(<[u8]>::first_chunk_mut) {
                        let raised = counts.raise(target, KernelDescriptor::from_bytes(*bytes));
                        let raised = raised.map_err(|it| it.in_kernel(name))?;
                        *bytes = raised.to_bytes();
                        descriptors.insert(symbol.name.clone(), (counts, raised));
                    }
                    continue;
                }
                _ => continue,
            };
        }
        let is_missing = |name: &&String| !descriptors.contains_key(&format!("{name}{SUFFIX}"));
        if let Some(name) = kernels.keys().find(is_missing) {
            return Err(Error::new("the object has no descriptor for it").in_kernel(name));
        }
        note::edit_kernels(&mut self.sections, |kernel| {
            let symbol = kernel[".symbol"].as_str();
            if let Some((counts, descriptor)) = symbol.and_then(|it| descriptors.get(it)) {
                counts.raise_metadata(target, descriptor, kernel);
            }
        })
    }
}
