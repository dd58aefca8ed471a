//! Saves a wave. Each step frees the registers that the next one needs.

use super::barriers;
use super::fixup::fix_up;
use super::writer::Word;
use crate::facts::Part;
use wavetrap_isa::registers::Message;
use wavetrap_isa::{Arg, Opcode, Register, RegisterFile};
use wavetrap_machine::internal::Mask;
use wavetrap_typed::operands::{EXEC, M0, hw};
use wavetrap_typed::{Label, s, ttmp, v};

use super::families::on;
use super::rows::{self, Direction};
use super::writer::{PC, SPARE, TEMP, Writer, coherent, numbered};
use crate::contract::{Contract, first_field};
use crate::location::Location;

/// How many SGPRs move at a time.
const SGPR_STEP: u32 = 4;

/// Whether the target has scalar stores. Without them, scalars go through the lanes of v0.
fn has_scalar_stores(out: &Writer) -> bool {
    Opcode::SStoreDword.mnemonic(out.target()).is_some()
}

/// Stores a scalar as the `index`th word at `Writer::address`, at the latest with the next `flush`.
pub(super) fn put(out: &mut Writer, index: u32, value: Register) {
    let address = out.address;
    on! { out, |asm|
        Gfx8To9 | Rdna1 => asm.s_store_dword(value, address, 4 * index).glc(),
        Rdna2 | Gfx11To125x => asm.v_writelane_b32(v![0], value, Arg::from(index)),
    }
}

/// Stores the first `words` words that `put` has gathered in v0, `offset` bytes from where they would go.
pub(super) fn flush(out: &mut Writer, words: u32, offset: i32) {
    on! { out, |asm|
        Gfx8To9 | Rdna1 => (),
        Rdna2 | Gfx11To125x => {
            asm.s_bfm_b64(EXEC, words, 0);
            coherent(asm.global_store_dword_addtid(v![0], out.address).offset(offset), &out.contract)
        },
    }
}

pub(super) fn save(out: &mut Writer) {
    let Contract { machine, trap, .. } = out.contract;
    let end = out.asm.label();
    // A wave that has released its VGPRs has only its end left to run.
    out.branch_if_set(machine.no_vgprs, end);
    out.asm
        .s_and_b32(PC.hi(), PC.hi(), out.contract.address_hi_mask());
    if !trap.saves_ib_sts_at_entry {
        out.save_and_clear_ib_sts();
    }
    fix_up(out);
    park_modes(out);
    ask_for_record(out);
    free_first_vgpr(out);
    save_ttmps(out);
    save_hwregs(out);
    save_sgprs(out);

    // No vector instruction may be skipped or indexed.
    out.asm.s_setreg_imm32_b32(hw::MODE, 0);
    rows::describe_record(out);
    if has_scalar_stores(out) {
        rows::move_first_vgpr(out, Direction::Save);
    }
    rows::move_vectors(out, Direction::Save);
    // LDS is settled once all waves are here. None may end before all have read the barrier's state, either.
    out.barrier();
    rows::move_lds(out, Direction::Save);
    out.wait_for_all();
    if trap.ends_with_endpgm_saved {
        out.asm.s_endpgm_saved();
    }
    out.asm.bind(end);
    if machine.no_vgprs.exists() || !trap.ends_with_endpgm_saved {
        out.asm.s_endpgm();
    }
}

/// The hwregs that would steer the handler's own vector instructions, each with a free TTMP to keep it in.
fn parked(contract: &Contract) -> impl Iterator<Item = (u8, Word)> + use<> {
    let steering = [
        contract.machine.vgpr_msb,
        contract.trap.clear_for_vector_accesses,
    ];
    let ids = steering.into_iter().filter_map(|it| Some(it.0.first()?.0));
    ids.zip(super::writer::UNKEPT)
}

fn park_modes(out: &mut Writer) {
    for (id, ttmp) in parked(&out.contract) {
        let whole = out.bits((id, Mask(u32::MAX)));
        out.get_whole(ttmp, id);
        out.asm.s_setreg_imm32_b32(whole, 0);
    }
}

/// Leaves the wave's EXEC in `SPARE`, and SPI's reply in EXEC.
fn ask_for_record(out: &mut Writer) {
    let request = out.bits(first_field(out.contract.machine.save_request));
    out.asm.s_setreg_imm32_b32(request, 0);
    out.asm.s_mov_b64(SPARE, EXEC);
    out.asm.s_mov_b64(EXEC, 0);
    on! { out, |asm|
        Gfx8To10 => asm.s_sendmsg(Message::Savewave),
        Gfx11To125x => asm.s_sendmsg_rtn_b64(EXEC, Message::RtnSaveWave),
    }
    if !out.contract.trap.polls_for_reply {
        return;
    }
    // Both words count, since the low one of an address may be zero.
    let poll = out.asm.here();
    out.asm.s_sleep(2);
    out.asm.s_cmp_eq_u64(EXEC, 0);
    out.asm.s_cbranch_scc1(poll);
}

/// Saves v0 where scalars go through it. With no register to spare, SCC carries the first wave's flag meanwhile.
fn free_first_vgpr(out: &mut Writer) {
    let address = out.address;
    let first_wave = out.contract.trap.first_wave;
    on! { out, |asm|
        Gfx8To9 | Rdna1 => (),
        Rdna2 | Gfx11To125x => {
            asm.s_mov_b32(address.lo(), EXEC.lo());
            asm.s_and_b32(address.hi(), EXEC.hi(), out.contract.address_hi_mask());
            asm.s_bitcmp1_b32(EXEC.hi(), first_wave.shift());
            asm.s_mov_b64(EXEC, -1);
            coherent(asm.global_store_dword_addtid(v![0], address), &out.contract);
            asm.s_mov_b32(EXEC.lo(), 0);
            asm.s_cselect_b32(EXEC.hi(), first_wave.0, 0);
            asm.s_or_b64(EXEC, EXEC, address)
        },
    }
}

/// Saves the TTMPs that survive, and leaves the hwreg block's address in `Writer::address`.
fn save_ttmps(out: &mut Writer) {
    let address = out.address;
    out.hwreg_offset(address);
    out.asm.s_add_u32(address.lo(), address.lo(), EXEC.lo());
    out.asm.s_addc_u32(address.hi(), EXEC.hi(), 0);
    out.asm
        .s_and_b32(address.hi(), address.hi(), out.contract.address_hi_mask());
    // TTMPs that follow the hwregs are stored together with them.
    let distance = out.distance_to(Part::Ttmps);
    let first = distance.max(0) as u32 / 4;
    for index in out.contract.kept_ttmps().map(u32::from) {
        put(out, first + index, numbered::<1>(index).register());
    }
    out.take_reply();
    if distance < 0 {
        flush(out, out.contract.trap.ttmp_block / 4, distance);
    }
}

fn save_hwregs(out: &mut Writer) {
    let Contract { trap, target, .. } = out.contract;
    barriers::await_last_signal(out);
    for (index, &word) in (0..).zip(trap.hwreg_words) {
        let value = match Location::of_hwreg_word(word, target) {
            Some(Location::Pc(word)) => [PC.lo(), PC.hi()][usize::from(word)].register(),
            Some(Location::Scalar(RegisterFile::Exec, word)) => {
                [SPARE.lo(), SPARE.hi()][usize::from(word)].register()
            }
            // A scalar store cannot take M0.
            Some(Location::Scalar(RegisterFile::M0, _)) => {
                out.asm.s_mov_b32(TEMP, M0);
                TEMP.register()
            }
            Some(Location::Scalar(file, word)) => Register::new(file, word, 1),
            Some(Location::Hwreg(id)) if id == out.contract.status_register() => {
                out.status.register()
            }
            Some(Location::Hwreg(id))
                if let Some((_, ttmp)) = parked(&out.contract).find(|it| it.0 == id) =>
            {
                ttmp.register()
            }
            Some(Location::Hwreg(id)) => {
                out.get_whole(TEMP, id);
                TEMP.register()
            }
            Some(Location::BarrierSignals(barrier)) => {
                barriers::read_state(out, barrier);
                TEMP.register()
            }
            _ => continue,
        };
        put(out, index, value);
    }
    let words = match out.distance_to(Part::Ttmps) {
        ..0 => trap.hwreg_words.len() as u32,
        _ => (trap.hwreg_block + trap.ttmp_block) / 4,
    };
    flush(out, words, 0);
    barriers::save_named(out);
}

/// Moves `Writer::address` from the hwreg block to the SGPRs, and sets M0 and `TEMP` to count them.
pub(super) fn start_sgprs(out: &mut Writer) {
    let address = out.address;
    out.sgpr_bytes(TEMP);
    out.asm.s_sub_u32(address.lo(), address.lo(), TEMP);
    out.asm.s_subb_u32(address.hi(), address.hi(), 0);
    out.asm.s_mov_b32(M0, 0);
    out.sgpr_count(TEMP);
}

/// Goes on to the next SGPRs, if there are any.
pub(super) fn continue_sgprs(out: &mut Writer, again: Label) {
    out.add_to(out.address, 4 * SGPR_STEP as i32);
    out.asm.s_add_u32(M0, M0, SGPR_STEP);
    out.asm.s_cmp_lt_u32(M0, TEMP);
    out.asm.s_cbranch_scc1(again);
}

/// Saves the SGPRs, and with them VCC, XNACK_MASK and FLAT_SCRATCH where they lie at the top.
fn save_sgprs(out: &mut Writer) {
    start_sgprs(out);
    let again = out.asm.here();
    out.asm.s_movrels_b64(ttmp![0:1], s![0:1]);
    out.asm.s_movrels_b64(ttmp![2:3], s![2:3]);
    for index in 0..SGPR_STEP {
        put(out, index, numbered::<1>(index).register());
    }
    flush(out, SGPR_STEP, 0);
    continue_sgprs(out, again);
}
