//! A wave's hardware registers.

use wavetrap_isa::VgprMsb;
use wavetrap_isa::registers::MODE;
use wavetrap_isa::registers::{Field, GPR_ALLOC, LDS_ALLOC, Layout, gpr_alloc, lds_alloc};
use wavetrap_isa::{Feature, WaveSize};

use super::Wave;
use crate::facts::{HwBits, Mask};
use crate::footprint::Footprint;
use crate::fpu::{Denormals, FloatMode, Fpu, Rounding};

impl Wave {
    /// Sets what the launch tells a wave about itself.
    pub(super) fn describe_launch(&mut self, waves: usize) {
        let (facts, allocation, isa) = (self.facts, self.allocation, self.isa());
        let unified = isa.target().has(Feature::UnifiedVgprs);
        let counts: [(&'static Field, u32); 5] = [
            (
                &gpr_alloc::VGPR_SIZE,
                allocation.vgprs() + allocation.agprs() * u32::from(unified),
            ),
            (&gpr_alloc::ACCV_OFFSET, allocation.vgprs()),
            (&gpr_alloc::SGPR_SIZE, allocation.sgprs()),
            (&lds_alloc::LDS_SIZE, allocation.lds_bytes()),
            (&lds_alloc::VGPR_SHARED_SIZE, allocation.shared_vgprs()),
        ];
        for layout in [&GPR_ALLOC, &LDS_ALLOC] {
            let own = counts
                .iter()
                .filter(|(it, _)| it.layout() == layout && it.granule(isa).is_some());
            let value = own.fold(0, |value, (field, count)| {
                field.with_count(isa, value, *count).unwrap_or(value)
            });
            self.set_register(layout, value);
        }
        self.put(facts.valid, 1);
        self.put(facts.in_group, (waves > 1).into());
        self.put(facts.wave64, (isa.wave_size() == WaveSize::Wave64).into());
        self.put_each(
            facts.aperture_bases,
            [facts.private_aperture, facts.shared_aperture].map(|high| high >> 16),
        );
        self.refresh();
    }

    /// The value of a hwreg, if the target has it.
    pub fn register(&self, layout: &Layout) -> Option<u32> {
        Some(self.hwreg(layout.hwreg(self.target())?))
    }

    /// Sets the defined bits of a hwreg, as only hardware and debuggers can.
    /// One that the target lacks is left alone.
    pub fn set_register(&mut self, layout: &Layout, value: u32) {
        if let Some(id) = layout.hwreg(self.target()) {
            self.overwrite(id, value, layout.defined_bits(self.target()));
        }
    }

    /// What `s_getreg_b32` reads.
    #[doc(hidden)]
    pub fn hwreg(&self, id: u8) -> u32 {
        let facts = self.facts;
        let derived = [
            (facts.scc, self.scc.into()),
            (facts.execz, (self.active() == 0).into()),
            (facts.vccz, (self.vcc() == 0).into()),
            (facts.clock, self.clock as u32),
        ];
        derived
            .into_iter()
            .fold(self.hwregs[usize::from(id % 64)], |word, (bits, value)| {
                Mask(bits.within(id)).replace(word, value)
            })
    }

    /// Sets the bits of `mask`, whatever the rules.
    #[doc(hidden)]
    pub fn overwrite(&mut self, id: u8, value: u32, mask: u32) {
        let word = &mut self.hwregs[usize::from(id % 64)];
        *word = *word & !mask | value & mask;
        let scc = self.facts.scc.within(id) & mask;
        if scc != 0 {
            self.scc = value & scc != 0;
        }
        self.refresh();
    }

    /// Sets those bits of `mask` that `s_setreg_b32` can.
    pub(crate) fn write_hwreg(&mut self, id: u8, value: u32, mask: u32) {
        self.overwrite(id, value, mask & self.writable_bits(id));
    }

    /// Clears some flags that nothing else depends on.
    pub(crate) fn clear(&mut self, flags: HwBits) {
        for &(id, mask) in flags.0 {
            self.hwregs[usize::from(id % 64)] &= !mask.0;
        }
    }

    /// The bits of a hwreg that `s_setreg_b32` can write now.
    pub(crate) fn writable_bits(&self, id: u8) -> u32 {
        let (facts, privileged) = (self.facts, self.is_privileged());
        let is_whole = facts.user_writable.within(id) != 0
            || (privileged && facts.handler_writable.within(id) != 0);
        match Layout::from_hwreg(self.target(), id) {
            Some(layout) if is_whole => layout.defined_bits(self.target()),
            _ if privileged => facts.handler_writable_fields.within(id),
            _ => 0,
        }
    }

    /// The value of the first of some fields, or zero.
    #[doc(hidden)]
    #[inline]
    pub fn get(&self, bits: HwBits) -> u32 {
        let first = bits.0.first();
        first.map_or(0, |&(id, mask)| mask.get(self.hwregs[usize::from(id % 64)]))
    }

    #[doc(hidden)]
    #[inline]
    pub fn is(&self, bits: HwBits) -> bool {
        self.get(bits) != 0
    }

    /// Sets the first of some fields.
    #[doc(hidden)]
    pub fn put(&mut self, bits: HwBits, value: u32) {
        self.put_each(bits, [value]);
    }

    /// Sets each of some fields to its own value.
    #[doc(hidden)]
    pub fn put_each<const N: usize>(&mut self, bits: HwBits, values: [u32; N]) {
        for (&(id, mask), value) in bits.0.iter().zip(values) {
            self.overwrite(id, mask.place(value), mask.0);
        }
    }

    /// The value of a low and a high word.
    #[doc(hidden)]
    pub fn get_wide(&self, bits: HwBits) -> u64 {
        let words = bits
            .0
            .iter()
            .rev()
            .map(|&(id, _)| self.hwregs[usize::from(id % 64)]);
        words.fold(0, |value, word| value << 32 | u64::from(word))
    }

    #[doc(hidden)]
    pub fn put_wide(&mut self, bits: HwBits, value: u64) {
        self.put_each(bits, [value as u32, (value >> 32) as u32]);
    }

    /// Whether a load of 16 bits clears the other half of its register.
    pub(crate) fn d16_clears(&self) -> bool {
        self.facts.ecc_d16_clears && self.allocation.sram_ecc()
    }

    pub(crate) fn drops_stores(&self) -> bool {
        self.is(self.facts.xnack_error) && !self.is(self.facts.allow_replay)
    }

    /// Brings what each instruction asks about up to date with the hwregs.
    fn refresh(&mut self) {
        let facts = self.facts;
        let (rounding, denormals) = (self.get(facts.rounding), self.get(facts.denormals));
        let fpu = Fpu::new(FloatMode {
            round_single: Rounding::from_field(rounding),
            round_wide: Rounding::from_field(rounding >> 2),
            denormals_single: Denormals::from_field(denormals),
            denormals_wide: Denormals::from_field(denormals >> 2),
            ieee: self.is(facts.ieee),
            dx10_clamp: self.is(facts.dx10_clamp) || !facts.dx10_clamp.exists(),
            saturate_f16: self.is(facts.saturate_f16),
            omod_in_every_mode: facts.omod_in_every_mode,
            nan_pair: facts.nan_pair,
            min_max_denormals: facts.min_max_denormals,
        });
        self.fpu = if self.is(facts.exception_enables) {
            fpu.tracking()
        } else {
            fpu
        };

        if facts.vgpr_msb.exists() {
            self.vgpr_msb = VgprMsb::from_mode(self.target(), self.register(&MODE).unwrap_or(0));
        }
        let unusual = [facts.vskip, facts.gpr_indexing, facts.no_vgprs];
        let vgprs = if unusual.iter().any(|&it| self.is(it)) {
            0
        } else {
            self.allocation.vgprs()
        };
        let (agprs, sgprs) = (self.allocation.agprs(), self.allocation.sgprs());
        self.limits = Footprint::new(vgprs, agprs, sgprs, self.is_privileged());
    }
}
