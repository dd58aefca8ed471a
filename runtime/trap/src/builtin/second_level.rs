//! A second level as a runtime has it: it stops the wave for a fault or a breakpoint, and tells the host.

use wavetrap_isa::registers::Message;
use wavetrap_machine::internal::{HwBits, Mask};
use wavetrap_typed::operands::{EXEC, M0};

use super::entry::{branch_on_exceptions, branch_on_host_trap, copy_status, halt, leave_trap};
use super::families::on;
use super::writer::{PC, SPARE, Word, Writer};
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
    for &flag in machine.host_trap.0.iter().chain(trap.perf_snapshot.0) {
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

/// Sets `to` to `code` if the first of some fields is not zero, and leaves it alone otherwise.
fn choose_code(out: &mut Writer, to: Word, fields: HwBits, code: Mask) {
    out.get(SPARE.lo(), fields);
    out.asm.s_cmp_lg_u32(SPARE.lo(), 0);
    out.asm.s_cselect_b32(to, code.0, to);
}

/// Adds the codes of the wave's exceptions to the doorbell in `payload`.
fn add_codes(out: &mut Writer, payload: Word) {
    let Contract { machine, trap, .. } = out.contract;
    let (codes, code) = (out.address.hi(), SPARE.hi());
    out.asm.s_mov_b32(codes, 0);
    choose_code(
        out,
        codes,
        machine.memory_violation,
        trap.payload_aperture_violation,
    );
    choose_code(
        out,
        codes,
        trap.translation_error,
        trap.payload_memory_violation,
    );

    out.asm.s_mov_b32(code, 0);
    choose_code(
        out,
        code,
        machine.illegal_instruction,
        trap.payload_illegal_instruction,
    );
    out.asm.s_or_b32(codes, codes, code);

    out.get(SPARE.lo(), machine.exceptions);
    out.get(code, machine.exception_enables);
    out.asm.s_and_b32(code, code, SPARE.lo());
    out.asm
        .s_and_b32(code, code, (1u32 << trap.arithmetic_exceptions) - 1);
    out.asm.s_cselect_b32(code, trap.payload_math_error.0, 0);
    out.asm.s_or_b32(codes, codes, code);

    out.extract(code, PC.hi(), machine.trap_id);
    out.asm.s_cmp_eq_u32(code, trap.abort_id);
    out.asm.s_cselect_b32(code, trap.payload_abort.0, 0);
    out.asm.s_or_b32(codes, codes, code);

    // Whatever else stops a wave is a debugger's event.
    out.asm.s_cselect_b32(codes, codes, trap.payload_trap.0);
    out.asm.s_and_b32(payload, payload, trap.payload_doorbell.0);
    out.asm.s_or_b32(payload, payload, codes);
}

/// Sends the host the queue's doorbell, with the reasons for the stop.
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
    if out.contract.trap.payload {
        add_codes(out, doorbell);
    }
    out.asm.s_mov_b32(kept.lo(), M0);
    out.asm.s_mov_b32(M0, doorbell);
    out.asm.s_sendmsg(Message::Interrupt);
    out.asm.s_mov_b32(M0, kept.lo());
}
