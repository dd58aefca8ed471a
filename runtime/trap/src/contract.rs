//! What the spec asks of a handler on one target.

use wavetrap_isa::Target;
use wavetrap_isa::registers::{Counter, Layout};
use wavetrap_machine::internal::{Facts as MachineFacts, HwBits, Mask};
use wavetrap_machine::{Basis, Evidence, Wave};

use crate::case::Cause;
use crate::record::Slot;
use crate::watch::{After, Before, Hazard};

wavetrap_codegen::trap_facts!();

/// The bits of a PC's high word that are an address.
pub(crate) const PC_HIGH: u32 = 0xffff;

/// The size of `s_trap`.
pub(crate) const TRAP_SIZE: u32 = 4;

/// Where TMA's memory has the second level's address, its memory's address and the debugger's flag.
pub(crate) mod tma {
    pub(crate) const HANDLER: u32 = 0;
    pub(crate) const MEMORY: u32 = 8;
    pub(crate) const DEBUGGER: u32 = 16;
}

#[derive(Clone, Debug)]
pub(crate) struct Contract {
    pub(crate) target: Target,
    pub(crate) machine: &'static MachineFacts,
    pub(crate) trap: &'static Facts,
    /// Each hwreg that survives in part, with those bits.
    pub(crate) kept: Vec<(u8, u32)>,
}

/// The register that holds the first of some fields.
pub(crate) fn register_of(fields: HwBits) -> u8 {
    fields.0.first().map_or(0, |(id, _)| *id)
}

/// Sets all the bits of some fields, or clears them.
pub(crate) fn fill(wave: &mut Wave, fields: HwBits, is_set: bool) {
    for &(id, mask) in fields.0 {
        wave.overwrite(id, if is_set { u32::MAX } else { 0 }, mask.0);
    }
}

impl Contract {
    pub(crate) fn of(target: Target) -> Self {
        let trap = Facts::of(target);
        let kept = Layout::on(target).filter_map(|layout| {
            let id = layout.hwreg(target)?;
            let whole = if trap.kept_registers.within(id) != 0 {
                layout.defined_bits(target)
            } else {
                0
            };
            let bits = whole | trap.kept_fields.within(id) | trap.parked_fields.within(id);
            (bits != 0).then_some((id, bits))
        });
        Self {
            target,
            machine: MachineFacts::of(target),
            trap,
            kept: kept.collect(),
        }
    }

    /// The hwreg with SCC and HALT.
    pub(crate) fn state_register(&self) -> u8 {
        register_of(self.machine.scc)
    }

    /// The hwreg with the requests and the causes that cannot be masked.
    pub(crate) fn flag_register(&self) -> u8 {
        register_of(self.machine.save_request)
    }

    pub(crate) fn kept_bits(&self, register: u8) -> u32 {
        self.kept
            .iter()
            .find(|(id, _)| *id == register)
            .map_or(0, |(_, bits)| *bits)
    }

    pub(crate) fn kept_ttmps(&self) -> impl Iterator<Item = u8> + use<> {
        let kept = self.trap.kept_ttmps.0;
        (0..16).filter(move |index| kept >> index & 1 == 1)
    }

    /// The flags that always mean a trap.
    pub(crate) fn unmaskable(&self) -> [HwBits; 5] {
        let (machine, trap) = (self.machine, self.trap);
        [
            machine.memory_violation,
            machine.illegal_instruction,
            machine.stepped,
            trap.wave_start,
            trap.wave_end,
        ]
    }

    /// Each parked field, with its bits in the parking TTMP.
    pub(crate) fn parked(&self) -> impl Iterator<Item = ((u8, Mask), Mask)> + use<> {
        self.trap.parked_fields.0.iter().scan(
            self.trap.parked_bits.shift(),
            |shift, &(id, mask)| {
                let parked = Mask(mask.get(u32::MAX) << *shift);
                *shift += mask.0.count_ones();
                Some(((id, mask), parked))
            },
        )
    }

    /// The parked fields of a wave, as the parking TTMP has them.
    pub(crate) fn park(&self, wave: &Wave) -> u32 {
        self.parked()
            .map(|((id, mask), parked)| parked.place(mask.get(wave.hwreg(id))))
            .sum()
    }

    /// Whether barriers are split into a signal and a wait.
    pub(crate) fn has_split_barriers(&self) -> bool {
        self.machine.group_barrier_complete.exists()
    }
}
