//! Decides whether a wave is saved or handed to the second level, and handles a trap when there is none.

use wavetrap_isa::registers::Message;
use wavetrap_typed::Label;
use wavetrap_typed::operands::{TMA, hw};

use super::writer::{PC, SPARE, Writer, coherent};
use crate::case::Cause;
use crate::contract::{PC_HIGH, TRAP_SIZE, tma};

impl Writer {
    /// Whether the second level gets the wave's state in TTMPs, and not where it was.
    pub(super) fn hands_over_copies(&self) -> bool {
        self.contract.trap.state_ttmp != 0
    }

    pub(super) fn copy_state(&mut self) {
        let id = self.contract.state_register();
        self.get_whole(self.state, id);
        self.asm.s_andn2_b32(
            self.state,
            self.state,
            self.contract.trap.dropped_fields.within(id),
        );
    }

    pub(super) fn route(&mut self, save: Label) {
        let (machine, trap) = (self.contract.machine, self.contract.trap);
        let [halted, await_request, chain] = [(); 3].map(|()| self.asm.label());
        self.copy_state();
        if trap.saves_first {
            self.branch_if_set(machine.save_request, save);
            return self.chain();
        }
        self.park();
        on!(self, Gfx11, |asm| {
            let alone = asm.label();
            asm.s_bitcmp0_b32(PC.hi(), trap.software_barrier.shift());
            asm.s_cbranch_scc1(alone);
            asm.s_barrier();
            asm.bind(alone);
            asm.s_bitcmp1_b32(PC.hi(), trap.software_wait.shift());
            asm.s_cbranch_scc1(await_request)
        });
        self.branch_if_any(PC.hi(), machine.trap_id.0, chain);
        self.branch_if_set(machine.host_trap, chain);
        // A halted wave's other flags are old news.
        self.branch_if_set(machine.halt, halted);
        self.branch_on_exceptions(chain);
        self.branch_if_set(machine.save_request, save);
        self.asm.bind(chain);
        self.chain();

        self.asm.bind(halted);
        self.asm.bind(await_request);
        self.branch_if_set(machine.save_request, save);
        self.asm.s_sleep(16);
        self.asm.s_branch(await_request);
    }

    /// Branches for a fault, an enabled exception or a debugger's event.
    pub(super) fn branch_on_exceptions(&mut self, to: Label) {
        let (machine, trap, flags) = (
            self.contract.machine,
            self.contract.trap,
            self.contract.flag_register(),
        );
        let unmaskable = self
            .contract
            .unmaskable()
            .iter()
            .map(|fields| fields.within(flags))
            .sum();
        self.get_whole(SPARE.hi(), flags);
        self.branch_if_any(SPARE.hi(), unmaskable, to);
        if trap.causes.contains(&Cause::LaterWatch) {
            let not_watched = self.asm.label();
            self.asm
                .s_and_b32(SPARE.lo(), SPARE.hi(), trap.watch_flags.within(flags));
            self.asm.s_cbranch_scc0(not_watched);
            self.branch_if_set(trap.watch_enable, to);
            self.asm.bind(not_watched);
        }
        self.get(SPARE.lo(), machine.exceptions);
        self.get(SPARE.hi(), machine.exception_enables);
        self.asm.s_and_b32(SPARE.lo(), SPARE.lo(), SPARE.hi());
        self.asm.s_cbranch_scc1(to);
        // Hardware may drop a step's flag when a save request comes with it.
        self.branch_if_set(machine.single_step, to);
    }

    /// Puts the address that TMA holds in `address`.
    fn find_trap_memory(&mut self) {
        let address = self.address;
        on!(self, Gfx8, |asm| asm.s_mov_b64(address, TMA));
        on!(self, Gfx9To10, |asm| {
            asm.s_getreg_b32(address.lo(), hw::TMA_LO);
            asm.s_getreg_b32(address.hi(), hw::TMA_HI)
        });
        on!(self, Gfx11Plus, |asm| {
            asm.s_sendmsg_rtn_b64(address, Message::RtnGetTma);
            asm.s_waitcnt(0)
        });
        // It comes without its low eight bits, and without the copies of bit 47.
        on!(self, Gfx9Plus, |asm| {
            asm.s_lshl_b64(address, address, 24);
            asm.s_ashr_i64(address, address, 16)
        });
    }

    fn chain(&mut self) {
        let (trap, target, address, parking) = (
            self.contract.trap,
            self.target(),
            self.address,
            self.parking(),
        );
        let alone = self.asm.label();
        self.find_trap_memory();
        if trap.debugger_flag.0 != 0 {
            coherent(
                self.asm.s_load_dword(SPARE.lo(), address, tma::DEBUGGER),
                target,
            );
            self.wait();
            self.asm
                .s_lshl_b32(SPARE.lo(), SPARE.lo(), trap.debugger_flag.shift());
            self.asm.s_andn2_b32(parking, parking, trap.debugger_flag.0);
            self.asm.s_or_b32(parking, parking, SPARE.lo());
        }
        if trap.schedule_mode.exists() {
            self.asm.s_and_b32(SPARE.lo(), parking, trap.parked_bits.0);
            self.asm.s_or_b32(PC.hi(), PC.hi(), SPARE.lo());
        }
        coherent(
            self.asm.s_load_dwordx2(SPARE, address, tma::HANDLER),
            target,
        );
        coherent(
            self.asm.s_load_dwordx2(address, address, tma::MEMORY),
            target,
        );
        self.wait();
        self.asm.s_cmp_eq_u64(SPARE, 0);
        self.asm.s_cbranch_scc1(alone);
        if !self.hands_over_copies() {
            self.put_state_back(0);
        }
        self.asm.s_setpc_b64(SPARE);
        self.asm.bind(alone);
        self.handle_alone();
    }

    /// Branches if the host has raised the trap.
    pub(super) fn branch_on_host_trap(&mut self, to: Label) {
        match self.contract.machine.host_trap_mark.0 {
            _ if self.contract.trap.saves_first => {}
            0 => self.branch_if_set(self.contract.machine.host_trap, to),
            mark => self.branch_if_any(PC.hi(), mark, to),
        }
    }

    /// Steps over an `s_trap`, ignores the host, and halts for anything else.
    fn handle_alone(&mut self) {
        let (machine, rewind) = (self.contract.machine, self.contract.trap.halt_rewind);
        let [instruction, leave] = [(); 2].map(|()| self.asm.label());
        self.branch_on_host_trap(leave);
        self.branch_if_any(PC.hi(), machine.trap_id.0, instruction);
        if rewind > 0 {
            // A wave that is halted on `s_endpgm` cannot be saved.
            self.add_to(PC, -(rewind as i32));
            self.halt();
        }
        self.asm.s_branch(leave);
        self.asm.bind(instruction);
        self.add_to(PC, TRAP_SIZE as i32);
        self.asm.bind(leave);
        self.leave_trap();
    }

    pub(super) fn halt(&mut self) {
        self.asm.s_or_b32(
            self.state,
            self.state,
            self.contract
                .machine
                .halt
                .within(self.contract.state_register()),
        );
    }

    pub(super) fn leave_trap(&mut self) {
        if self.hands_over_copies() {
            self.unpark();
        }
        self.asm.s_and_b32(PC.hi(), PC.hi(), PC_HIGH);
        // The bits below SCC are left alone, since a peer may have completed the barrier meanwhile.
        self.put_state_back(self.contract.machine.scc.0[0].1.shift());
        self.asm.s_rfe_b64(PC);
    }
}
