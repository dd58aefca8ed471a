//! Restores a wave: the bulk first, while the scalar registers are still free.

use wavetrap_isa::Register;
use wavetrap_typed::operands::hw;
use wavetrap_typed::{inline, s, ttmp};

use super::families::on;
use super::rows::{self, Direction};
use super::save::{continue_sgprs, start_sgprs};
use super::writer::{IS_FIRST, PC, RECORD, SPARE, TEMP, Word, Writer, coherent, numbered};
use crate::contract::{ADDRESS_HI_MASK, Contract};
use crate::location::Location;

pub(super) fn restore(out: &mut Writer) {
    out.asm.s_setreg_imm32_b32(hw::MODE, 0);
    out.take_reply();
    rows::describe_record(out);
    rows::move_lds(out, Direction::Restore);
    rows::move_vectors(out, Direction::Restore);
    rows::move_first_vgpr(out, Direction::Restore);
    restore_sgprs(out);
    restore_hwregs(out);
    restore_ttmps(out);
    out.restore_ib_sts();
    out.asm.s_and_b32(PC.hi(), PC.hi(), ADDRESS_HI_MASK);
    out.put_status_back(0);
    // No wave may run on LDS, or signal a barrier, that the first has yet to restore.
    out.barrier();
    out.asm.s_rfe_b64(PC);
}

/// Starts to load the `index`th word at `Writer::address`.
fn fetch(out: &mut Writer, to: Word, index: u32) {
    coherent(
        out.asm.s_load_dword(to, out.address, 4 * index),
        &out.contract,
    );
}

/// Puts the hwreg block's address in `Writer::address`.
fn find_hwregs(out: &mut Writer) {
    let address = out.address;
    out.hwreg_offset(address);
    out.asm.s_add_u32(address.lo(), address.lo(), RECORD.lo());
    out.asm.s_addc_u32(address.hi(), RECORD.hi(), 0);
}

fn restore_sgprs(out: &mut Writer) {
    find_hwregs(out);
    start_sgprs(out);
    let again = out.asm.here();
    coherent(
        out.asm.s_load_dwordx4(ttmp![0:3], out.address, 0),
        &out.contract,
    );
    out.asm.s_movreld_b64(s![0:1], ttmp![0:1]);
    out.asm.s_movreld_b64(s![2:3], ttmp![2:3]);
    continue_sgprs(out, again);
}

fn restore_hwregs(out: &mut Writer) {
    let Contract {
        machine,
        trap,
        target,
        ..
    } = out.contract;
    let status = out.contract.status_register();
    find_hwregs(out);
    for (index, &word) in (0..).zip(trap.hwreg_words) {
        let Some(location) = Location::of_hwreg_word(word, target) else {
            continue;
        };
        let to = match location {
            // A hwreg with nothing to restore is in the record only for a debugger.
            Location::Hwreg(id) if out.contract.kept_bits(id) == 0 => continue,
            Location::Hwreg(id) if id == status => out.status,
            Location::Pc(word) => [PC.lo(), PC.hi()][usize::from(word)],
            _ => TEMP,
        };
        fetch(out, to, index);
        match location {
            Location::Scalar(file, word) => {
                out.asm.s_mov_b32(Register::new(file, word, 1), TEMP);
            }
            Location::Hwreg(id) if id != status => {
                // A request that has come since the launch must stay.
                let requests = machine.save_request.within(id) | machine.host_trap.within(id);
                out.set_bits(id, !requests, TEMP, SPARE.lo());
            }
            Location::BarrierSignals => repeat_signals(out),
            _ => {}
        }
    }
}

fn restore_ttmps(out: &mut Writer) {
    let trap = out.contract.trap;
    for index in out.contract.kept_ttmps().map(u32::from) {
        fetch(out, numbered(index), trap.hwreg_block / 4 + index);
    }
}

/// Has the first wave signal the barrier as often as the barrier's state in `TEMP` says.
fn repeat_signals(out: &mut Writer) {
    let signals = out.contract.machine.barrier_signals;
    on! { out, |asm|
        Gfx8To11 => (),
        Gfx12 => {
            let done = asm.label();
            asm.s_cmp_eq_u32(IS_FIRST, 0);
            asm.s_cbranch_scc1(done);
            asm.s_lshr_b32(TEMP, TEMP, signals.shift());
            let again = asm.here();
            asm.s_sub_u32(TEMP, TEMP, 1);
            asm.s_cbranch_scc1(done);
            asm.s_barrier_signal(inline!(-1));
            asm.s_branch(again);
            asm.bind(done)
        },
    }
}
