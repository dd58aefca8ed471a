//! What a handler may do with a wave that has trapped for some causes.

use wavetrap_machine::{TrapCause, Wave};

use crate::case::{Case, Cause, Event, Twist};
use crate::contract::{Contract, TRAP_SIZE, fill};

/// How a wave comes back from a trap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Resumption {
    /// The bytes from the PC that entry gave.
    pub(super) distance: i64,
    pub(super) halts: bool,
}

const STAY: Resumption = Resumption {
    distance: 0,
    halts: false,
};
const ADVANCE: Resumption = Resumption {
    distance: TRAP_SIZE as i64,
    halts: false,
};

pub(super) struct Expectation<'a> {
    pub(super) contract: &'a Contract,
    pub(super) case: &'a Case,
}

impl Expectation<'_> {
    fn has(&self, cause: Cause) -> bool {
        self.case.causes.contains(&cause)
    }

    /// The causes besides a save request.
    fn others(&self) -> impl Iterator<Item = Cause> {
        self.case
            .causes
            .iter()
            .copied()
            .filter(|&cause| cause != Cause::Save)
    }

    fn is_instruction(&self) -> bool {
        self.others().any(|cause| cause.instruction_id().is_some())
    }

    /// Sets the flags and the enables of the causes.
    pub(super) fn raise(&self, wave: &mut Wave) {
        let (machine, trap) = (self.contract.machine, self.contract.trap);
        if self.case.has(Twist::PcAtBoundary) {
            wave.pc = wave.pc >> 32 << 32
                | u64::from(if self.is_instruction() {
                    TRAP_SIZE.wrapping_neg()
                } else {
                    TRAP_SIZE
                });
        }
        if trap.saves_first {
            // There, a flag that is only sticky reads as an exception.
            fill(wave, machine.exceptions, false);
        }
        for &cause in &self.case.causes {
            let exception = 1 << (self.case.seed % 7);
            let (fields, value): (&[_], u32) = match cause {
                Cause::MemoryViolation => (&[machine.memory_violation], 1),
                Cause::IllegalInstruction => (&[machine.illegal_instruction], 1),
                Cause::Arithmetic => (&[machine.exceptions, machine.exception_enables], exception),
                Cause::Watch => (&[trap.watch_flags, trap.watch_enable], 1),
                Cause::Step => (&[machine.single_step, machine.stepped], 1),
                Cause::MissedStep => (&[machine.single_step], 1),
                Cause::WaveStart => (&[trap.wave_start], 1),
                Cause::WaveEnd => (&[trap.wave_end, trap.wave_end_enable], 1),
                Cause::LaterWatch => {
                    fill(wave, trap.watch_flags, true);
                    wave.put(trap.watch_flags, !1);
                    (&[trap.watch_enable], 1)
                }
                _ => (&[], 0),
            };
            for &field in fields {
                wave.put(field, wave.get(field) | value);
            }
        }
    }

    /// Raises the requests, and says how the wave enters.
    pub(super) fn request(&self, wave: &mut Wave) -> TrapCause {
        if self.has(Cause::Save) {
            wave.request_save();
        }
        if let Some(id) = self.others().find_map(Cause::host_id) {
            wave.request_host_trap(id);
            return TrapCause::Host(id);
        }
        self.others()
            .find_map(Cause::instruction_id)
            .map_or(TrapCause::Flags, TrapCause::Instruction)
    }

    /// Whether entry shows a host trap only by a mark, which a first level need not look for.
    fn is_faint(&self, cause: Cause) -> bool {
        cause == Cause::Host && self.contract.machine.host_trap_mark.0 != 0
    }

    /// Whether the wave may be saved at once. A halted one may also wait for the request.
    pub(super) fn may_save(&self) -> bool {
        let is_due = self.has(Cause::Save)
            || self
                .case
                .event
                .is_some_and(|(it, _)| it == Event::SaveRequest)
            || self.case.has(Twist::Halted);
        is_due
            && (self.contract.trap.saves_first || self.others().all(|cause| self.is_faint(cause)))
    }

    pub(super) fn must_save(&self) -> bool {
        self.has(Cause::Save) && (self.contract.trap.saves_first || self.others().next().is_none())
    }

    /// What the first level may do by itself: whatever suits one of the causes.
    pub(super) fn without_second_level(&self) -> Vec<Resumption> {
        let rewind = i64::from(self.contract.trap.halt_rewind);
        let suiting = |cause: Cause| match cause {
            _ if cause.instruction_id().is_some() => ADVANCE,
            _ if cause.host_id().is_some() => STAY,
            _ => Resumption {
                distance: -rewind,
                halts: rewind > 0,
            },
        };
        self.others().map(suiting).collect()
    }

    /// Whether a second level must stop the wave and tell the host.
    pub(super) fn must_stop(&self) -> bool {
        let has_debugger =
            self.case.has(Twist::Debugger) && self.contract.trap.debugger_flag.0 != 0;
        self.others()
            .any(|cause| cause.host_id().is_none() && (cause != Cause::DebugTrap || has_debugger))
    }

    /// Whether it must let the wave go on.
    pub(super) fn must_resume(&self) -> bool {
        !self.must_stop() && self.has(Cause::DebugTrap)
    }

    /// Where a wave goes on after the second level.
    pub(super) fn after_second_level(&self) -> Resumption {
        if self.is_instruction() { ADVANCE } else { STAY }
    }
}
