//! A second level as a runtime has it: it stops the wave for a fault or a breakpoint, and tells the host.

use wavetrap_isa::registers::Message;
use wavetrap_typed::operands::{EXEC, M0};

use super::entry::{branch_on_exceptions, branch_on_host_trap, copy_status, halt, leave_trap};
use super::families::on;
use super::writer::{PC, SPARE, Writer};
use crate::contract::Contract;

pub(super) fn handle(out: &mut Writer) {
    let Contract { machine, trap, .. } = out.contract;
    let [classify, stop, leave] = [(); 3].map(|()| out.asm.label());
    if trap.status_ttmp.is_none() {
        copy_status(out);
    }
    branch_on_host_trap(out, classify);
    out.asm.s_and_b32(SPARE.lo(), PC.hi(), machine.trap_id.0);
    out.asm.s_cbranch_scc0(classify);
    out.add_to(PC, trap.s_trap_bytes as i32);
    // A debug trap means nothing unless a debugger is attached.
    out.asm
        .s_cmp_lg_u32(SPARE.lo(), machine.trap_id.place(trap.debug_trap_id));
    out.asm.s_cbranch_scc1(stop);
    if trap.debugger_flag.0 != 0 {
        out.branch_if_any(out.ib_sts_ttmp(), trap.debugger_flag.0, stop);
    }

    out.asm.bind(classify);
    if let Some(&flag) = machine.host_trap.0.first() {
        let flag = out.bits(flag);
        out.asm.s_setreg_imm32_b32(flag, 0);
    }
    branch_on_exceptions(out, stop);
    out.asm.s_branch(leave);

    out.asm.bind(stop);
    interrupt(out);
    halt(out);
    out.asm.bind(leave);
    leave_trap(out);
}

/// Sends the host the queue's doorbell.
fn interrupt(out: &mut Writer) {
    /// The bit of EXEC that the answer clears.
    const UNANSWERED: u32 = 31;
    let doorbell = out.address.lo();
    let kept = SPARE;
    on! { out, |asm|
        Gfx8 => asm.s_mov_b32(doorbell, 0),
        Gfx9To10 => {
            asm.s_mov_b64(kept, EXEC);
            asm.s_bitset1_b32(EXEC.lo(), UNANSWERED);
            asm.s_sendmsg(Message::GetDoorbell);
            let poll = asm.here();
            asm.s_bitcmp1_b32(EXEC.lo(), UNANSWERED);
            asm.s_cbranch_scc1(poll);
            asm.s_mov_b32(doorbell, EXEC.lo());
            asm.s_mov_b64(EXEC, kept)
        },
        Gfx11To125x => asm.s_sendmsg_rtn_b32(doorbell, Message::RtnGetDoorbell),
    }
    out.asm.s_mov_b32(kept.lo(), M0);
    out.asm.s_mov_b32(M0, doorbell);
    out.asm.s_sendmsg(Message::Interrupt);
    out.asm.s_mov_b32(M0, kept.lo());
}
