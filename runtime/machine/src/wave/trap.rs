//! How a wave enters and leaves its trap handler.

use wavetrap_isa::RegisterFile;

use super::scalars::{Scalar, slot};
use super::{State, Wave};
use crate::facts::uniform::TRAP_ADDRESS_SHIFT;

/// What entry into the handler says in TTMP1. Other causes are flags in hwregs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TrapCause {
    /// Only such flags.
    Flags,
    /// `s_trap`, with its id.
    Instruction(u8),
    /// The host, with an id.
    Host(u8),
}

impl Wave {
    /// TBA or TMA as hwregs and messages give it.
    const fn shortened(&self, address: u64) -> u64 {
        (address & self.facts.address_mask()) >> TRAP_ADDRESS_SHIFT
    }

    /// Gives the wave a trap handler at `base`, with its memory at `memory`.
    pub fn install_handler(&mut self, base: u64, memory: u64) {
        self.scalars.set_pair(Scalar::fixed(slot::TBA), base);
        self.scalars.set_pair(Scalar::fixed(slot::TMA), memory);
        self.put_wide(self.facts.trap_base, self.shortened(base));
        self.put_wide(self.facts.trap_memory, self.shortened(memory));
        self.put(self.facts.trap_enabled, 1);
    }

    /// The address of the handler or of its memory, as a message returns it.
    pub(crate) fn handler_address(&self, file: RegisterFile) -> u64 {
        let index = if file == RegisterFile::Tba {
            slot::TBA
        } else {
            slot::TMA
        };
        self.shortened(self.scalars.pair(Scalar::fixed(index)))
    }

    /// Whether it is in the trap handler.
    #[inline]
    pub fn is_privileged(&self) -> bool {
        self.is(self.facts.privileged)
    }

    /// Whether it stands still until something else clears its halt.
    pub fn is_halted(&self) -> bool {
        self.is(self.facts.halt) && !self.is_privileged()
    }

    /// Raises the driver's request for a save. The wave traps as soon as it is outside the handler.
    pub fn request_save(&mut self) {
        self.put(self.facts.save_request, 1);
    }

    /// Raises the host's request for a trap, likewise.
    pub fn request_host_trap(&mut self, id: u8) {
        self.put(self.facts.host_trap, 1);
        self.host_trap = Some(id);
    }

    /// Withdraws both requests.
    pub fn withdraw_requests(&mut self) {
        self.put(self.facts.save_request, 0);
        self.put(self.facts.host_trap, 0);
        self.host_trap = None;
    }

    /// The cause for which it would enter the handler before another instruction.
    pub fn pending_trap(&self) -> Option<TrapCause> {
        let facts = self.facts;
        if self.is_privileged() || self.state == State::Ended || !self.can_trap() {
            return None;
        }
        // Where there is a flag, a handler that clears it withdraws the request.
        let by_host = match facts.host_trap.exists() {
            true => self
                .is(facts.host_trap)
                .then(|| self.host_trap.unwrap_or_default()),
            false => self.host_trap,
        };
        by_host
            .map(TrapCause::Host)
            .or(self.is(facts.save_request).then_some(TrapCause::Flags))
    }

    pub(crate) fn can_trap(&self) -> bool {
        self.is(self.facts.trap_enabled)
    }

    /// Enters the handler. A wave at a barrier arrives again when it comes back.
    pub fn enter_trap(&mut self, cause: TrapCause) {
        let facts = self.facts;
        let marks = match cause {
            TrapCause::Flags => 0,
            TrapCause::Instruction(id) => facts.trap_id.place(id.into()),
            TrapCause::Host(id) => {
                self.host_trap = None;
                facts.trap_id.place(id.into()) | facts.host_trap_mark.0
            }
        };
        let back = self.pc & facts.address_mask() | u64::from(marks) << 32;
        self.scalars.set_pair(Scalar::fixed(slot::TTMP), back);
        self.start_in_handler(0);
    }

    /// Starts at `offset` bytes into the handler, with its privilege.
    pub fn start_in_handler(&mut self, offset: u64) {
        self.pc = self.facts.canonical(
            self.scalars
                .pair(Scalar::fixed(slot::TBA))
                .wrapping_add(offset),
        );
        self.state = State::Running;
        self.put(self.facts.privileged, 1);
    }
}
