//! A second level as a runtime has it: it stops the wave for a fault or a breakpoint, and tells the host.

use wavetrap_isa::registers::Message;
use wavetrap_typed::operands::{EXEC, M0};

use super::writer::{PC, SPARE, Writer};
use crate::case::Cause;
use crate::contract::TRAP_SIZE;

impl Writer {
    pub(super) fn second_level(&mut self) {
        let (machine, trap) = (self.contract.machine, self.contract.trap);
        let [classify, stop, leave] = [(); 3].map(|()| self.asm.label());
        if !self.hands_over_copies() {
            self.pause_after_setreg();
            self.copy_state();
        }
        self.branch_on_host_trap(classify);
        self.asm.s_and_b32(SPARE.lo(), PC.hi(), machine.trap_id.0);
        self.asm.s_cbranch_scc0(classify);
        self.add_to(PC, TRAP_SIZE as i32);
        // A debug trap means nothing unless a debugger is attached.
        self.asm.s_cmp_lg_u32(
            SPARE.lo(),
            machine
                .trap_id
                .place(Cause::DebugTrap.instruction_id().unwrap_or(0).into()),
        );
        self.asm.s_cbranch_scc1(stop);
        if trap.debugger_flag.0 != 0 {
            self.branch_if_any(self.parking(), trap.debugger_flag.0, stop);
        }

        self.asm.bind(classify);
        if let Some(&flag) = machine.host_trap.0.first() {
            let flag = self.bits(flag);
            self.asm.s_setreg_imm32_b32(flag, 0);
            self.pause_after_setreg();
        }
        self.branch_on_exceptions(stop);
        self.asm.s_branch(leave);

        self.asm.bind(stop);
        self.interrupt();
        self.halt();
        self.asm.bind(leave);
        self.leave_trap();
    }

    /// Sends the host the queue's doorbell.
    fn interrupt(&mut self) {
        /// The bit of EXEC that the answer clears.
        const UNANSWERED: u32 = 31;
        let (doorbell, kept) = (self.address.lo(), SPARE);
        on!(self, Gfx8, |asm| asm.s_mov_b32(doorbell, 0));
        on!(self, Gfx9To10, |asm| {
            asm.s_mov_b64(kept, EXEC);
            asm.s_bitset1_b32(EXEC.lo(), UNANSWERED);
            asm.s_sendmsg(Message::GetDoorbell);
            let poll = asm.here();
            asm.s_bitcmp1_b32(EXEC.lo(), UNANSWERED);
            asm.s_cbranch_scc1(poll);
            asm.s_mov_b32(doorbell, EXEC.lo());
            asm.s_mov_b64(EXEC, kept)
        });
        on!(self, Gfx11Plus, |asm| {
            asm.s_sendmsg_rtn_b32(doorbell, Message::RtnGetDoorbell);
            asm.s_waitcnt(0)
        });
        self.asm.s_mov_b32(kept.lo(), M0);
        self.asm.s_mov_b32(M0, doorbell);
        self.pause_after_m0();
        self.asm.s_sendmsg(Message::Interrupt);
        self.wait();
        self.asm.s_mov_b32(M0, kept.lo());
    }
}
