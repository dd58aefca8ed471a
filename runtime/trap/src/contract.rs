//! What the spec asks of a handler on one target.

use wavetrap_isa::Feature;
use wavetrap_isa::registers::Layout;
use wavetrap_isa::{Modifier, Target, Type};
use wavetrap_machine::Wave;
use wavetrap_machine::internal::{Facts as MachineFacts, HwBits, Mask};

use crate::facts::{CacheControl, Cause, Facts};

/// A version of what a first level, a second level and a debugger expect of each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumString)]
#[non_exhaustive]
pub enum Interface {
    /// Up to Linux 5.17. A save goes before other causes, the first level may halt a wave for a fault, and there are no host traps.
    #[strum(serialize = "1")]
    V1,
    /// From Linux 5.18. Other causes go before a save, and the record has the replay state in a TTMP.
    #[strum(serialize = "2")]
    V2,
    /// From Linux 6.5. A flag tells of a debugger, and TMA may lie in the upper half of the address space.
    #[strum(serialize = "3")]
    V3,
}

impl Interface {
    /// That of today's Linux.
    pub const LATEST: Self = Self::V3;
}

/// A field of a hwreg: the register's id, and the field's bits.
pub(crate) type HwField = (u8, Mask);

#[derive(Clone, Debug)]
pub(crate) struct Contract {
    pub(crate) target: Target,
    pub(crate) interface: Interface,
    pub(crate) machine: &'static MachineFacts,
    pub(crate) trap: &'static Facts,
    /// Each hwreg that survives at least in part, with the bits that do.
    pub(crate) kept: Vec<(u8, u32)>,
}

/// The first of some fields that the spec gives every target which asks for them.
pub(crate) fn first_field(fields: HwBits) -> HwField {
    *fields.0.first().expect("the target has such a field")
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
            let fields = [
                trap.kept_fields,
                trap.kept_barrier_fields,
                trap.ib_sts_fields,
            ];
            let mut bits = fields.iter().fold(0, |bits, it| bits | it.within(id));
            if trap.kept_registers.within(id) != 0 {
                bits |= layout.defined_bits(target);
            }
            (bits != 0).then_some((id, bits))
        });
        Self {
            target,
            interface: Interface::LATEST,
            machine: MachineFacts::of(target),
            trap,
            kept: kept.collect(),
        }
    }

    /// The bits of an address's high word that are not copies of its highest.
    pub(crate) const fn address_hi_mask(&self) -> u32 {
        (self.machine.address_mask() >> u32::BITS) as u32
    }

    /// The lowest address of the upper half of the address space, without the copies of its highest bit.
    pub(crate) const fn upper_half(&self) -> u64 {
        1 << (self.machine.address_bits - 1)
    }

    /// Whether a handler must read the code at the PC, to undo what hardware has got wrong.
    pub(crate) const fn reads_shader(&self) -> bool {
        self.trap.previous_banks.0 != 0
    }

    pub(crate) fn has_both_wave_sizes(&self) -> bool {
        self.target.has(Feature::Wave32) && self.target.has(Feature::Wave64)
    }

    /// The flags that say that a barrier of the wave's own code has completed.
    pub(crate) const fn completions(&self) -> [HwBits; 3] {
        [
            self.machine.group_barrier_complete,
            self.machine.named_barrier_complete,
            self.machine.cluster_barrier_complete,
        ]
    }

    /// The bits of those flags in the hwreg that has them.
    pub(crate) fn completion_bits(&self) -> u32 {
        let status = self.status_register();
        self.completions().iter().map(|it| it.within(status)).sum()
    }

    /// The hwreg with SCC and HALT: STATUS, or STATE_PRIV where that exists.
    pub(crate) fn status_register(&self) -> u8 {
        first_field(self.machine.scc).0
    }

    /// The hwreg with the save request: TRAPSTS, or EXCP_FLAG_PRIV where that exists.
    pub(crate) fn trapsts_register(&self) -> u8 {
        first_field(self.machine.save_request).0
    }

    /// The bits of a hwreg that survive, which may be none.
    pub(crate) fn kept_bits(&self, register: u8) -> u32 {
        let own = self.kept.iter().find(|(id, _)| *id == register);
        own.map_or(0, |(_, bits)| *bits)
    }

    pub(crate) fn kept_ttmps(&self) -> impl Iterator<Item = u8> + use<> {
        let kept = self.trap.kept_ttmps.0;
        (0..u32::BITS as u8).filter(move |index| kept >> index & 1 == 1)
    }

    /// For each hwreg, the bits that may have any value, since neither the model nor the driver acts on them in the handler.
    pub(crate) fn passive_bits(&self) -> [u32; 64] {
        let machine = self.machine;
        let active = [
            machine.halt,
            machine.vskip,
            machine.gpr_indexing,
            machine.xnack_error,
            machine.allow_replay,
            machine.group_barrier_complete,
            machine.named_barrier_complete,
            machine.cluster_barrier_complete,
            machine.named_barrier_id,
            machine.vgpr_msb,
            self.trap.schedule_mode,
        ];
        std::array::from_fn(|id| {
            let id = id as u8;
            let bits = self.kept_bits(id) | self.trap.arbitrary_fields.within(id);
            active.iter().fold(bits, |bits, it| bits & !it.within(id))
        })
    }

    /// The flag of each watchpoint.
    pub(crate) fn watch_flags(&self) -> impl Iterator<Item = HwField> + use<> {
        self.trap.watch_flags.0.iter().flat_map(|&(id, mask)| {
            let bits = (0..u32::BITS).map(move |bit| mask.0 & 1 << bit);
            bits.filter(|&bit| bit != 0).map(move |bit| (id, Mask(bit)))
        })
    }

    /// The flags that always mean a trap.
    pub(crate) fn unmaskable(&self) -> [HwBits; 5] {
        [
            self.machine.memory_violation,
            self.machine.illegal_instruction,
            self.machine.stepped,
            self.trap.wave_start,
            self.trap.wave_end,
        ]
    }

    /// Each field that a handler saves as it does IB_STS, with the bits of the TTMP that take it.
    pub(crate) fn ib_sts_places(&self) -> impl Iterator<Item = (HwField, Mask)> + use<> {
        let fields = self.trap.ib_sts_fields.0.iter();
        fields.scan(self.trap.ib_sts_bits.shift(), |shift, &(id, mask)| {
            let place = Mask(mask.get(u32::MAX) << *shift);
            *shift += mask.0.count_ones();
            Some(((id, mask), place))
        })
    }

    /// Whether barriers are split into a signal and a wait.
    pub(crate) fn has_split_barriers(&self) -> bool {
        self.machine.group_barrier_complete.exists()
    }

    /// The modifier, and its value, with which an access reaches memory that other units see.
    pub(crate) fn coherence(&self) -> (Modifier, i32) {
        match self.trap.cache_control {
            CacheControl::Glc => (Modifier::Glc, 1),
            CacheControl::Scope => {
                let mut scopes = Type::Scope.choices(self.target);
                let system = scopes.find(|it| it.name == "SCOPE_SYS");
                let system = system.expect("a target with scopes has the system's");
                (Modifier::Scope, system.value.into())
            }
        }
    }

    /// The bit of a TTMP that tells the second level of a debugger, where the interface has one.
    pub(crate) const fn debugger_flag(&self) -> Mask {
        match self.interface {
            Interface::V3 => self.trap.debugger_flag,
            Interface::V1 | Interface::V2 => Mask(0),
        }
    }

    /// The id of the `s_trap` that a cause is, if it is one.
    pub(crate) fn s_trap_id(&self, cause: Cause) -> Option<u8> {
        match cause {
            Cause::Abort => Some(self.trap.abort_id as u8),
            Cause::DebugTrap => Some(self.trap.debug_trap_id as u8),
            Cause::Breakpoint => Some(self.trap.breakpoint_id as u8),
            _ => None,
        }
    }

    /// The id of the host trap that a cause is, if it is one.
    pub(crate) fn host_trap_id(&self, cause: Cause) -> Option<u8> {
        match cause {
            Cause::HostTrap => Some(0),
            Cause::HostTrapWithId => Some(self.trap.host_trap_id as u8),
            _ => None,
        }
    }
}
