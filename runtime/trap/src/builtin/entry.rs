//! Decides whether a wave is saved or handed to the second level, and handles a trap when there is none.

use super::fixup::fix_up;
use wavetrap_isa::registers::Message;
use wavetrap_machine::internal::Mask;
use wavetrap_typed::Label;
use wavetrap_typed::operands::{TMA, hw};

use super::families::on;
use super::writer::{PC, SPARE, Writer, coherent};
use crate::contract::Contract;
use crate::facts::Cause;

pub(super) fn copy_status(out: &mut Writer) {
    let id = out.contract.status_register();
    out.get_whole(out.status, id);
    out.asm.s_andn2_b32(
        out.status,
        out.status,
        out.contract.trap.dropped_fields.within(id),
    );
}

/// Goes to `save`, or to the second level, or handles the trap.
pub(super) fn route(out: &mut Writer, save: Label) {
    let Contract { machine, trap, .. } = out.contract;
    let [halted, await_request, other_trap] = [(); 3].map(|()| out.asm.label());
    copy_status(out);
    if trap.saves_ib_sts_at_entry {
        out.save_and_clear_ib_sts();
    }
    if trap.saves_first {
        out.branch_if_set(machine.save_request, save);
        return chain(out);
    }
    if trap.software_barrier.0 != 0 {
        let no_barrier = out.asm.label();
        out.asm
            .s_bitcmp0_b32(PC.hi(), trap.software_barrier.shift());
        out.asm.s_cbranch_scc1(no_barrier);
        out.barrier();
        out.asm.bind(no_barrier);
    }
    if trap.software_wait.0 != 0 {
        out.asm.s_bitcmp1_b32(PC.hi(), trap.software_wait.shift());
        out.asm.s_cbranch_scc1(await_request);
    }
    out.branch_if_any(PC.hi(), machine.trap_id.0, other_trap);
    out.branch_if_set(machine.host_trap, other_trap);
    // A halted wave's other flags have been handled before.
    out.branch_if_set(machine.halt, halted);
    branch_on_exceptions(out, other_trap);
    out.branch_if_set(machine.save_request, save);
    out.asm.bind(other_trap);
    chain(out);

    out.asm.bind(halted);
    out.asm.bind(await_request);
    out.branch_if_set(machine.save_request, save);
    out.asm.s_sleep(16);
    out.asm.s_branch(await_request);
}

/// Branches for a fault, an enabled exception or a debugger's event.
pub(super) fn branch_on_exceptions(out: &mut Writer, to: Label) {
    let Contract { machine, trap, .. } = out.contract;
    let flags = out.contract.trapsts_register();
    let unmaskable = out
        .contract
        .unmaskable()
        .iter()
        .map(|fields| fields.within(flags))
        .sum();
    out.get_whole(SPARE.hi(), flags);
    out.branch_if_any(SPARE.hi(), unmaskable, to);
    if trap.causes.contains(&Cause::LaterWatch) {
        let not_watched = out.asm.label();
        out.asm
            .s_and_b32(SPARE.lo(), SPARE.hi(), trap.watch_flags.within(flags));
        out.asm.s_cbranch_scc0(not_watched);
        out.branch_if_set(trap.watch_enable, to);
        out.asm.bind(not_watched);
    }
    out.get(SPARE.lo(), machine.exceptions);
    out.get(SPARE.hi(), machine.exception_enables);
    out.asm.s_and_b32(SPARE.lo(), SPARE.lo(), SPARE.hi());
    out.asm.s_cbranch_scc1(to);
    // Hardware may drop a step's flag when a save request comes with it.
    out.branch_if_set(machine.single_step, to);
}

/// Puts the address that TMA holds in `Writer::address`.
fn read_tma(out: &mut Writer) {
    let address = out.address;
    on! { out, |asm|
        Gfx8 => asm.s_mov_b64(address, TMA),
        Gfx9To10 => {
            asm.s_getreg_b32(address.lo(), hw::TMA_LO);
            asm.s_getreg_b32(address.hi(), hw::TMA_HI)
        },
        Gfx11To125x => asm.s_sendmsg_rtn_b64(address, Message::RtnGetTma),
    }
    // A hwreg or a message gives it without its low bits, and without the copies of its highest.
    let unused_bits = u64::BITS - out.contract.machine.address_bits;
    let shift = out.contract.machine.trap_address_shift + unused_bits;
    on! { out, |asm|
        Gfx8 => (),
        Gfx9To125x => {
            asm.s_lshl_b64(address, address, shift);
            asm.s_ashr_i64(address, address, unused_bits)
        },
    }
}

fn chain(out: &mut Writer) {
    let trap = out.contract.trap;
    let address = out.address;
    let ttmp = out.ib_sts_ttmp();
    let alone = out.asm.label();
    read_tma(out);
    if trap.debugger_flag.0 != 0 {
        coherent(
            out.asm
                .s_load_dword(SPARE.lo(), address, trap.debugger_flag_offset),
            &out.contract,
        );
        out.asm
            .s_lshl_b32(SPARE.lo(), SPARE.lo(), trap.debugger_flag.shift());
        out.asm.s_andn2_b32(ttmp, ttmp, trap.debugger_flag.0);
        out.asm.s_or_b32(ttmp, ttmp, SPARE.lo());
    }
    if trap.schedule_mode.exists() {
        out.asm.s_and_b32(SPARE.lo(), ttmp, trap.ib_sts_bits.0);
        out.asm.s_or_b32(PC.hi(), PC.hi(), SPARE.lo());
    }
    coherent(
        out.asm
            .s_load_dwordx2(SPARE, address, trap.second_tba_offset),
        &out.contract,
    );
    coherent(
        out.asm
            .s_load_dwordx2(address, address, trap.second_tma_offset),
        &out.contract,
    );
    out.asm.s_cmp_eq_u64(SPARE, 0);
    out.asm.s_cbranch_scc1(alone);
    hand_over(out);
    out.asm.s_setpc_b64(SPARE);
    out.asm.bind(alone);
    handle_alone(out);
}

/// The first level's last steps before it jumps to the second.
pub(super) fn hand_over(out: &mut Writer) {
    if out.contract.trap.status_ttmp.is_none() {
        out.put_status_back(Mask(u32::MAX));
    }
}

/// Branches if the host has raised the trap.
pub(super) fn branch_on_host_trap(out: &mut Writer, to: Label) {
    if !out.contract.trap.causes.contains(&Cause::HostTrap) {
        return;
    }
    match out.contract.machine.host_trap_mark.0 {
        0 => out.branch_if_set(out.contract.machine.host_trap, to),
        mark => out.branch_if_any(PC.hi(), mark, to),
    }
}

/// Steps over an `s_trap`, ignores the host, and halts for anything else.
fn handle_alone(out: &mut Writer) {
    let Contract { machine, trap, .. } = out.contract;
    let [instruction, leave] = [(); 2].map(|()| out.asm.label());
    branch_on_host_trap(out, leave);
    out.branch_if_any(PC.hi(), machine.trap_id.0, instruction);
    if let Some(rewind) = trap.halt_rewind {
        // A wave that is halted on `s_endpgm` cannot be saved.
        out.add_to(PC, -(rewind as i32));
        halt(out);
    }
    out.asm.s_branch(leave);
    out.asm.bind(instruction);
    out.add_to(PC, trap.s_trap_bytes as i32);
    out.asm.bind(leave);
    if out.contract.reads_shader() {
        out.asm
            .s_and_b32(PC.hi(), PC.hi(), out.contract.address_hi_mask());
        fix_up(out);
    }
    leave_trap(out);
}

/// Has the wave halt as it leaves.
pub(super) fn halt(out: &mut Writer) {
    out.asm.s_or_b32(
        out.status,
        out.status,
        out.contract
            .machine
            .halt
            .within(out.contract.status_register()),
    );
}

pub(super) fn leave_trap(out: &mut Writer) {
    if out.contract.trap.saves_ib_sts_at_entry {
        out.restore_ib_sts();
    }
    out.asm
        .s_and_b32(PC.hi(), PC.hi(), out.contract.address_hi_mask());
    out.put_status_back(out.undisturbed_status());
    out.asm.s_rfe_b64(PC);
}
