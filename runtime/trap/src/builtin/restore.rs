//! Restores a wave: the bulk first, while the scalar registers are still free.

use super::barriers;
use crate::facts::Part;
use wavetrap_isa::Feature;
use wavetrap_isa::Register;
use wavetrap_machine::internal::Mask;
use wavetrap_typed::operands::hw;
use wavetrap_typed::{s, ttmp};

use super::rows::{self, Direction};
use super::save::{continue_sgprs, start_sgprs};
use super::writer::{PC, RECORD, SPARE, TEMP, Word, Writer, coherent, numbered};
use crate::contract::Contract;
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
    out.asm
        .s_and_b32(PC.hi(), PC.hi(), out.contract.address_hi_mask());
    out.put_status_back(Mask(u32::MAX));
    // No wave may run on LDS, or signal a barrier, that the first has yet to restore.
    out.barrier();
    if out.target().has(Feature::Clusters) {
        out.put_status_back(out.undisturbed_status());
    }
    out.asm.s_rfe_b64(PC);
}

/// Starts to load the `index`th word at `Writer::address`.
pub(super) fn fetch(out: &mut Writer, to: Word, index: i32) {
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
    barriers::restore(out);
    for (index, &word) in (0..).zip(trap.hwreg_words) {
        let Some(location) = Location::of_hwreg_word(word, target) else {
            continue;
        };
        let to = match location {
            // A hwreg with nothing to restore is in the record only for a debugger.
            Location::Hwreg(id) if out.contract.kept_bits(id) == 0 => continue,
            Location::BarrierSignals(_) => continue,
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

            _ => {}
        }
    }
}

fn restore_ttmps(out: &mut Writer) {
    let first = out.distance_to(Part::Ttmps) / 4;
    for index in out.contract.kept_ttmps() {
        fetch(out, numbered(index.into()), first + i32::from(index));
    }
}
