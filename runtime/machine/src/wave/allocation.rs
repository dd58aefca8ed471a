//! The registers and the LDS that a wave is given.

use std::fmt;

use wavetrap_isa::registers::{gpr_alloc, lds_alloc};
use wavetrap_isa::{Feature, Isa, RegisterFile, WaveSize};

use crate::facts::Facts;

/// A request for more than a target has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{asked} {what} are more than the {most} that there is room for")]
pub struct AllocationError {
    what: &'static str,
    asked: u32,
    most: u32,
}

/// Whole blocks, of which the last is cut short where it goes past the `most` that a wave can use.
fn round_up(
    what: &'static str,
    asked: u32,
    granule: u32,
    most: u32,
) -> Result<u32, AllocationError> {
    if asked > most {
        return Err(AllocationError { what, asked, most });
    }
    Ok(asked.next_multiple_of(granule).min(most))
}

/// What each wave of a workgroup has. Each count is one that hardware can allocate.
///
/// ```
/// # use wavetrap::isa::Target;
/// # use wavetrap::machine::Allocation;
/// let allocation = Allocation::smallest(Target::Gfx90a.into()).with_vector_registers(5, 1)?;
/// assert_eq!((allocation.vgprs(), allocation.agprs()), (8, 8));
/// # Ok::<(), wavetrap::machine::AllocationError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Allocation {
    isa: Isa,
    vgprs: u32,
    agprs: u32,
    shared_vgprs: u32,
    sgprs: u32,
    lds_bytes: u32,
    named_barriers: u32,
    sram_ecc: bool,
}

impl Allocation {
    /// The fewest registers, and no LDS.
    pub fn smallest(isa: Isa) -> Self {
        let none = Self {
            isa,
            vgprs: 0,
            agprs: 0,
            shared_vgprs: 0,
            sgprs: Facts::of(isa.target()).sgpr_granule,
            lds_bytes: 0,
            named_barriers: 0,
            sram_ecc: false,
        };
        none.with_vector_registers(1, 0).unwrap_or(none)
    }

    /// With just these counts, as a save area gives them. They need not be ones that the model would allocate.
    #[doc(hidden)]
    pub fn as_saved(
        isa: Isa,
        [vgprs, agprs, shared_vgprs]: [u32; 3],
        sgprs: u32,
        lds_bytes: u32,
    ) -> Self {
        Self {
            vgprs,
            agprs,
            shared_vgprs,
            sgprs,
            lds_bytes,
            ..Self::smallest(isa)
        }
    }

    pub(crate) fn facts(&self) -> &'static Facts {
        Facts::of(self.isa.target())
    }

    /// With at least that many VGPRs and AGPRs.
    ///
    /// # Errors
    /// If a wave cannot have that many of either beside its shared VGPRs. Any AGPR is too many on a
    /// target that has none.
    pub fn with_vector_registers(self, vgprs: u32, agprs: u32) -> Result<Self, AllocationError> {
        let target = self.isa.target();
        let granule = match (self.isa.wave_size(), self.facts().vgpr_granule_wave32) {
            (WaveSize::Wave32, Some(granule)) => granule,
            _ => self.facts().vgpr_granule_wave64,
        };
        let most = |file: RegisterFile| u32::from(file.count(target));
        let most_vgprs = self.facts().vgprs - self.shared_vgprs;
        let agprs = round_up("AGPRs", agprs, 1, most(RegisterFile::Agpr))?;
        let (vgprs, agprs) = match gpr_alloc::ACCV_OFFSET.granule(self.isa) {
            // One allocation is split between the two files.
            Some(split) => {
                let vgprs = round_up("VGPRs", vgprs.max(1), split, most_vgprs)?;
                let total = (vgprs + agprs).next_multiple_of(granule);
                match total - vgprs {
                    _ if agprs == 0 => (total, 0),
                    rest if rest > most(RegisterFile::Agpr) => (vgprs + split, rest - split),
                    rest => (vgprs, rest),
                }
            }
            None => {
                let count = round_up("VGPRs", vgprs.max(agprs).max(1), granule, most_vgprs)?;
                (count, if target.has(Feature::Agprs) { count } else { 0 })
            }
        };
        Ok(Self {
            vgprs,
            agprs,
            ..self
        })
    }

    /// With at least that many VGPRs that the halves of a wave64 share.
    ///
    /// # Errors
    /// If there is no room for that many. There is none in a wave32, or on a target without shared
    /// VGPRs.
    pub fn with_shared_vgprs(self, count: u32) -> Result<Self, AllocationError> {
        let field = &lds_alloc::VGPR_SHARED_SIZE;
        let unit = field.granule(self.isa).unwrap_or(1);
        let is_possible = self.facts().shared_vgprs && self.isa.wave_size() == WaveSize::Wave64;
        let room = self.facts().vgprs - self.vgprs;
        let most = room.min(field.max(self.isa.target()) * unit) / unit * unit;
        let most = if is_possible { most } else { 0 };
        let granule = self.facts().shared_vgpr_granule.unwrap_or(unit);
        let shared_vgprs = round_up("shared VGPRs", count, granule, most)?;
        Ok(Self {
            shared_vgprs,
            ..self
        })
    }

    /// With at least that many scalar registers, counting VCC, XNACK_MASK and FLAT_SCRATCH.
    ///
    /// # Errors
    /// If a wave on this target cannot have that many.
    pub fn with_sgprs(self, count: u32) -> Result<Self, AllocationError> {
        let facts = self.facts();
        let sgprs = round_up("SGPRs", count.max(1), facts.sgpr_granule, facts.sgprs)?;
        Ok(Self { sgprs, ..self })
    }

    /// With at least that much LDS for the workgroup.
    ///
    /// # Errors
    /// If a workgroup on this target cannot have that much.
    pub fn with_lds_bytes(self, bytes: u32) -> Result<Self, AllocationError> {
        let facts = self.facts();
        let lds_bytes = round_up("bytes of LDS", bytes, facts.lds_granule, facts.lds_size)?;
        Ok(Self { lds_bytes, ..self })
    }

    /// With at least that many named barriers for the workgroup.
    ///
    /// # Errors
    /// If a workgroup on this target cannot have that many.
    pub fn with_named_barriers(self, count: u32) -> Result<Self, AllocationError> {
        let facts = self.facts();
        let granule = facts.named_barrier_granule.unwrap_or(1);
        let named_barriers = round_up("named barriers", count, granule, facts.named_barriers)?;
        Ok(Self {
            named_barriers,
            ..self
        })
    }

    /// How many named barriers the workgroup has.
    pub const fn named_barriers(&self) -> u32 {
        self.named_barriers
    }

    /// With the register files protected by ECC or not, where the target has it. It is off at first.
    pub fn with_sram_ecc(self, is_on: bool) -> Self {
        let sram_ecc = is_on && self.isa.target().has(Feature::Sramecc);
        Self { sram_ecc, ..self }
    }

    /// Whether the register files are protected by ECC.
    pub const fn sram_ecc(&self) -> bool {
        self.sram_ecc
    }

    /// The processor and the wave size.
    pub const fn isa(&self) -> Isa {
        self.isa
    }

    /// How many lanes a wave has.
    pub const fn lanes(&self) -> usize {
        self.isa.wave_size().lanes()
    }

    /// How many VGPRs each lane has to itself.
    pub const fn vgprs(&self) -> u32 {
        self.vgprs
    }

    /// How many AGPRs each lane has.
    pub const fn agprs(&self) -> u32 {
        self.agprs
    }

    /// How many VGPRs the halves of the wave share.
    pub const fn shared_vgprs(&self) -> u32 {
        self.shared_vgprs
    }

    /// How many scalar registers the wave has, counting VCC, XNACK_MASK and FLAT_SCRATCH.
    pub const fn sgprs(&self) -> u32 {
        self.sgprs
    }

    /// How much LDS the workgroup has.
    pub const fn lds_bytes(&self) -> u32 {
        self.lds_bytes
    }
}

impl fmt::Display for Allocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} VGPRs", self.isa.wave_size(), self.vgprs)?;
        for (count, what) in [
            (self.agprs, "AGPRs"),
            (self.shared_vgprs, "shared VGPRs"),
            (self.named_barriers, "named barriers"),
        ] {
            if count > 0 {
                write!(f, ", {count} {what}")?;
            }
        }
        write!(f, ", {} SGPRs, {} bytes of LDS", self.sgprs, self.lds_bytes)
    }
}
