//! How many registers of each file an instruction needs.

use wavetrap_isa::internal::Trait;
use wavetrap_isa::{Instruction, RegisterFile};

/// The registers that an instruction uses, or that a wave has, packed to be compared at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Footprint(u64);

impl Footprint {
    /// More than any wave has, so that the instruction always takes the slow path.
    const BEYOND: Self = Self::new(0x7fff, 0, 0, false);

    pub(crate) const fn new(vgprs: u32, agprs: u32, sgprs: u32, privileged: bool) -> Self {
        Self(vgprs as u64 | (agprs as u64) << 16 | (sgprs as u64) << 32 | (privileged as u64) << 48)
    }

    pub(crate) fn of(instruction: &Instruction) -> Self {
        let format = instruction.format();
        if format.has(Trait::RelativeDst) || format.has(Trait::RelativeSrc) {
            return Self::BEYOND;
        }
        let end = |file| {
            let own = instruction
                .direct_reads()
                .chain(instruction.direct_writes())
                .filter(|it| it.file == file);
            own.map(|it| u32::from(it.index) + u32::from(it.words))
                .max()
                .unwrap_or(0)
        };
        let is_vector = !instruction.encoding().is_scalar();
        let vgprs = end(RegisterFile::Vgpr).max(is_vector.into());
        let privileged = end(RegisterFile::Ttmp) > 0;
        Self::new(
            vgprs,
            end(RegisterFile::Agpr),
            end(RegisterFile::Sgpr),
            privileged,
        )
    }

    /// With the VGPRs up to `end` too.
    pub(crate) fn with_vgprs(self, end: u32) -> Self {
        self.union(Self::new(end, 0, 0, false))
    }

    pub(crate) fn with_privilege(self) -> Self {
        self.union(Self::new(0, 0, 0, true))
    }

    /// What two instructions use between them.
    pub(crate) fn union(self, other: Self) -> Self {
        let most = |shift: u32| (self.0 & 0xffff << shift).max(other.0 & 0xffff << shift);
        Self([0, 16, 32, 48].map(most).iter().sum())
    }

    #[inline]
    pub(crate) fn exceeds(self, limits: Self) -> bool {
        limits.0.wrapping_sub(self.0) & 0x8000_8000_8000_8000 != 0
    }
}
