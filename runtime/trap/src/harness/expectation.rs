//! What a handler may do with a wave that has trapped for some causes.

use std::fmt;

use wavetrap_machine::internal::HwBits;
use wavetrap_machine::{TrapCause, Wave};

use crate::case::{Case, Condition, LateEvent, Parameter};
use crate::contract::{Contract, Interface, fill};
use crate::facts::Cause;

/// How a wave comes back from a trap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Resumption {
    /// The bytes from the PC that entry gave.
    pub(super) distance: i64,
    pub(super) halts: bool,
}

impl fmt::Display for Resumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.halts { "halts" } else { "resumes" };
        write!(f, "{verb} at PC{:+}", self.distance)
    }
}

const STAY: Resumption = Resumption {
    distance: 0,
    halts: false,
};

pub(super) struct Expectation<'a> {
    pub(super) contract: &'a Contract,
    pub(super) case: &'a Case,
}

impl Expectation<'_> {
    pub(super) fn has(&self, cause: Cause) -> bool {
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

    pub(super) fn is_abort(&self) -> bool {
        self.s_trap_id() == Some(self.contract.trap.abort_id as u8)
    }

    /// Whether a cause is one that only a debugger cares about.
    pub(super) fn has_debugger_event(&self) -> bool {
        self.others().any(|cause| match cause {
            Cause::Breakpoint => !self.is_abort(),
            Cause::Abort
            | Cause::MemoryViolation
            | Cause::IllegalInstruction
            | Cause::Arithmetic => false,
            _ => !self.is_sample(cause),
        })
    }

    /// Whether the first level may halt the wave, and move its PC back, before it goes to the second.
    pub(super) fn first_level_may_halt(&self) -> bool {
        self.contract.interface == Interface::V1
            && (self.has(Cause::MemoryViolation) || self.has(Cause::IllegalInstruction))
    }

    fn is_sample(&self, cause: Cause) -> bool {
        cause == Cause::PerfSnapshot || self.is_host_trap(cause)
    }

    fn s_trap_id(&self) -> Option<u8> {
        self.others()
            .find_map(|it| self.id(it, self.contract.s_trap_id(it)))
    }

    /// The id of a cause that has one. A case may choose that of a breakpoint or of a host trap.
    fn id(&self, cause: Cause, usual: Option<u8>) -> Option<u8> {
        let is_free = matches!(cause, Cause::Breakpoint | Cause::HostTrapWithId);
        let chosen = self.case.parameter(Parameter::TrapId).filter(|_| is_free);
        usual.map(|usual| chosen.map_or(usual, |id| id as u8))
    }

    /// The fields that the causes give fixed values.
    pub(super) fn fixed_fields(&self) -> Vec<HwBits> {
        let Contract { machine, trap, .. } = self.contract;
        let of = |cause: Cause| match cause {
            Cause::Arithmetic => vec![machine.exceptions, machine.exception_enables],
            Cause::Watch | Cause::LaterWatch => vec![trap.watch_flags, trap.watch_enable],
            Cause::WaveEnd => vec![trap.wave_end_enable],
            _ => Vec::new(),
        };
        let hidden = trap.sticky_flags_hide_s_trap && !self.case.causes.is_empty();
        self.others()
            .flat_map(of)
            .chain(hidden.then_some(machine.exceptions))
            .chain((!self.case.causes.is_empty()).then_some(trap.translation_error))
            .collect()
    }

    fn is_host_trap(&self, cause: Cause) -> bool {
        self.contract.host_trap_id(cause).is_some()
    }

    /// How a wave goes on after its `s_trap`.
    fn advance(&self) -> Resumption {
        Resumption {
            distance: self.contract.trap.s_trap_bytes.into(),
            halts: false,
        }
    }

    /// Sets the flags and the enables of the causes.
    pub(super) fn raise(&self, wave: &mut Wave) {
        let Contract { machine, trap, .. } = self.contract;
        if self.case.has(Condition::PcAtBoundary) && !self.case.has(Condition::MidInstruction) {
            // An `s_trap` moves the PC up, and an exception moves it down.
            let low_word = match self.s_trap_id() {
                Some(_) => trap.s_trap_bytes.wrapping_neg(),
                None => trap.s_trap_bytes,
            };
            wave.pc = wave.pc >> 32 << 32 | u64::from(low_word);
        }
        if trap.sticky_flags_hide_s_trap {
            fill(wave, machine.exceptions, false);
        }
        // A second level takes it for a cause of its own.
        fill(
            wave,
            trap.translation_error,
            self.case.has(Condition::XnackError),
        );
        for &cause in &self.case.causes {
            let flag = self.case.parameter(Parameter::Flag);
            let exception = 1
                << (flag.map_or(self.case.seed, u64::from) % u64::from(trap.arithmetic_exceptions));
            let (fields, value): (&[_], u32) = match cause {
                Cause::MemoryViolation => (&[machine.memory_violation], 1),
                Cause::IllegalInstruction => (&[machine.illegal_instruction], 1),
                Cause::Arithmetic => (&[machine.exceptions, machine.exception_enables], exception),
                Cause::Watch => (&[trap.watch_flags, trap.watch_enable], 1),
                Cause::Step => (&[machine.single_step, machine.stepped], 1),
                Cause::MissedStep => (&[machine.single_step], 1),
                Cause::WaveStart => (&[trap.wave_start], 1),
                Cause::WaveEnd => {
                    fill(wave, trap.wave_end_enable, !trap.clears_wave_end_enable);
                    (&[trap.wave_end], 1)
                }
                Cause::PerfSnapshot => (&[trap.perf_snapshot], 1),
                Cause::LaterWatch => {
                    for (index, (id, mask)) in (0..).zip(self.contract.watch_flags()) {
                        let is_set = flag.map_or(index > 0, |flag| flag == index);
                        wave.overwrite(id, mask.place(is_set.into()), mask.0);
                    }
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
        if let Some(id) = self
            .others()
            .find_map(|it| self.id(it, self.contract.host_trap_id(it)))
        {
            wave.request_host_trap(id);
            return TrapCause::Host(id);
        }
        self.s_trap_id()
            .map_or(TrapCause::Flags, TrapCause::Instruction)
    }

    /// Whether entry shows a host trap only by a mark, which a first level need not look for.
    fn is_only_marked_in_ttmp1(&self, cause: Cause) -> bool {
        cause == Cause::HostTrap && self.contract.machine.host_trap_mark.0 != 0
    }

    /// Whether the wave may be saved at once. A halted one may also wait for the request.
    pub(super) fn may_save(&self) -> bool {
        let is_due = self.has(Cause::Save)
            || self
                .case
                .event
                .is_some_and(|(it, _)| it == LateEvent::SaveRequest)
            || self.case.has(Condition::Halted);
        is_due
            && (self.contract.trap.saves_first
                || self.contract.interface == Interface::V1
                || self
                    .others()
                    .all(|cause| self.is_only_marked_in_ttmp1(cause)))
    }

    pub(super) fn must_save(&self) -> bool {
        self.has(Cause::Save) && (self.contract.trap.saves_first || self.others().next().is_none())
    }

    /// What the first level may do by itself: whatever suits one of the causes.
    pub(super) fn without_second_level(&self) -> Vec<Resumption> {
        let suiting = |cause: Cause| match cause {
            _ if self.contract.s_trap_id(cause).is_some() => self.advance(),
            _ if self.is_host_trap(cause) => STAY,
            _ => self
                .contract
                .trap
                .halt_rewind
                .map_or(STAY, |rewind| Resumption {
                    distance: -i64::from(rewind),
                    halts: true,
                }),
        };
        self.others().map(suiting).collect()
    }

    /// Whether a wave that comes back so without a second level has only met another policy than Linux's.
    pub(super) fn is_other_policy(&self, found: Resumption) -> bool {
        let trap = self.contract.trap;
        let near = -2 * i64::from(trap.s_trap_bytes)..=trap.s_trap_bytes.into();
        // Under the first interface, every trap that has no exception flag counts as an `s_trap`.
        let is_free = found.halts || self.contract.interface == Interface::V1;
        found == self.after_second_level() || (is_free && near.contains(&found.distance))
    }

    /// Whether a second level must stop the wave and tell the host.
    pub(super) fn must_stop(&self) -> bool {
        let has_debugger =
            self.case.has(Condition::Debugger) && self.contract.debugger_flag().0 != 0;
        self.others()
            .any(|cause| !self.is_sample(cause) && (cause != Cause::DebugTrap || has_debugger))
    }

    /// Whether a second level must let the wave go on.
    pub(super) fn must_resume(&self) -> bool {
        // Without the flag, a second level cannot tell whether there is a debugger.
        let knows = self.contract.interface == Interface::V3;
        knows
            && !self.must_stop()
            && self.has(Cause::DebugTrap)
            && !self.case.has(Condition::XnackError)
    }

    /// The distances from the PC that entry gave at which a second level may leave a wave.
    pub(super) fn distances_after_second_level(&self, is_halted: bool) -> Vec<i64> {
        let mut distances = vec![self.after_second_level().distance];
        distances.extend((is_halted && self.is_abort()).then_some(0));
        if let Some(rewind) = self
            .contract
            .trap
            .halt_rewind
            .filter(|_| self.first_level_may_halt())
        {
            distances.extend(distances.clone().iter().map(|it| it - i64::from(rewind)));
        }
        distances
    }

    /// Where a wave goes on after the second level.
    pub(super) fn after_second_level(&self) -> Resumption {
        self.s_trap_id().map_or(STAY, |_| self.advance())
    }
}
