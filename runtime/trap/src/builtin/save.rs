//! Saves a wave. Each step frees the registers that the next one needs.

use wavetrap_isa::registers::Message;
use wavetrap_isa::{Arg, Opcode, Register, RegisterFile};
use wavetrap_typed::operands::{EXEC, M0, hw};
use wavetrap_typed::{inline, s, ttmp, v};

use super::rows::Direction;
use super::writer::{PC, SPARE, TEMP, Writer, coherent, numbered};
use crate::contract::PC_HIGH;
use crate::location::Location;
use crate::record::Slot;

/// How many SGPRs move at a time.
pub(super) const SGPR_STEP: u32 = 4;

impl Writer {
    /// Without them, scalars go through the lanes of v0.
    fn has_scalar_stores(&self) -> bool {
        Opcode::SStoreDword.mnemonic(self.target()).is_some()
    }

    /// Stores a scalar as the `index`th word at `address`, at the latest with the next `flush`.
    fn put(&mut self, index: u32, value: Register) {
        let address = self.address;
        on!(self, Gfx8To9 | Rdna1, |asm| asm
            .s_store_dword(value, address, 4 * index)
            .glc());
        on!(self, Rdna2 | Gfx11Plus, |asm| asm.v_writelane_b32(
            v![0],
            value,
            Arg::from(index)
        ));
    }

    fn flush(&mut self, words: u32) {
        let (address, target) = (self.address, self.target());
        if !self.has_scalar_stores() {
            self.pause_after_vector_read();
        }
        on!(self, Rdna2 | Gfx11Plus, |asm| {
            asm.s_bfm_b64(EXEC, words, 0);
            coherent(asm.global_store_dword_addtid(v![0], address), target)
        });
    }

    pub(super) fn save(&mut self) {
        let (machine, end) = (self.contract.machine, self.asm.label());
        // Such a wave has only its end left to run.
        self.branch_if_set(machine.no_vgprs, end);
        self.asm.s_and_b32(PC.hi(), PC.hi(), PC_HIGH);
        if !self.hands_over_copies() {
            self.park();
        }
        self.ask_for_record();
        if !self.has_scalar_stores() {
            self.free_first_vgpr();
        }
        self.save_ttmps();
        self.save_hwregs();
        self.save_sgprs();

        // No vector instruction may be skipped or indexed.
        self.asm.s_setreg_imm32_b32(hw::MODE, 0);
        self.describe_record();
        if self.has_scalar_stores() {
            self.move_first_vgpr(Direction::Save);
        }
        self.move_vectors(Direction::Save);
        // LDS is settled once all waves are here. None may end before all have read the barrier's state, either.
        self.barrier();
        self.move_lds(Direction::Save);
        self.wait();
        on!(self, Gfx9Plus, |asm| asm.s_endpgm_saved());
        self.asm.bind(end);
        if machine.no_vgprs.exists() || !self.hands_over_copies() {
            self.asm.s_endpgm();
        }
    }

    /// Leaves the wave's EXEC in `SPARE`, and SPI's reply in EXEC.
    fn ask_for_record(&mut self) {
        let request = self.bits(self.contract.machine.save_request.0[0]);
        self.asm.s_setreg_imm32_b32(request, 0);
        self.asm.s_mov_b64(SPARE, EXEC);
        self.asm.s_mov_b64(EXEC, 0);
        on!(self, Gfx8To10, |asm| asm.s_sendmsg(Message::Savewave));
        on!(self, Gfx11Plus, |asm| asm
            .s_sendmsg_rtn_b64(EXEC, Message::RtnSaveWave));
        if !self.contract.trap.polls_for_reply {
            return self.wait();
        }
        // Both words count, since the low one of an address may be zero.
        let poll = self.asm.here();
        self.asm.s_sleep(2);
        self.asm.s_cmp_eq_u64(EXEC, 0);
        self.asm.s_cbranch_scc1(poll);
    }

    /// Saves v0 with no register to spare: SCC carries the first wave's flag meanwhile.
    fn free_first_vgpr(&mut self) {
        let (address, target, first_wave) =
            (self.address, self.target(), self.contract.trap.first_wave);
        on!(self, Rdna2 | Gfx11Plus, |asm| {
            asm.s_mov_b32(address.lo(), EXEC.lo());
            asm.s_and_b32(address.hi(), EXEC.hi(), PC_HIGH);
            asm.s_bitcmp1_b32(EXEC.hi(), first_wave.shift());
            asm.s_mov_b64(EXEC, -1);
            coherent(asm.global_store_dword_addtid(v![0], address), target);
            asm.s_mov_b32(EXEC.lo(), 0);
            asm.s_cselect_b32(EXEC.hi(), first_wave.0, 0);
            asm.s_or_b64(EXEC, EXEC, address)
        });
    }

    /// Leaves the hwreg block's address in `address`.
    fn save_ttmps(&mut self) {
        let address = self.address;
        self.hwreg_offset(address);
        self.asm.s_add_u32(address.lo(), address.lo(), EXEC.lo());
        self.asm.s_addc_u32(address.hi(), EXEC.hi(), 0);
        self.asm.s_and_b32(address.hi(), address.hi(), PC_HIGH);
        for index in self.contract.kept_ttmps().map(u32::from) {
            self.put(
                self.contract.trap.hwreg_block / 4 + index,
                numbered::<1>(index).register(),
            );
        }
        self.pause_after_vector_read();
        self.take_reply();
    }

    fn save_hwregs(&mut self) {
        let (machine, trap) = (self.contract.machine, self.contract.trap);
        if self.contract.has_split_barriers() {
            // A peer may signal until it has trapped too.
            let completion = machine.group_barrier_complete;
            self.barrier();
            self.get(TEMP, completion);
            self.asm.s_lshl_b32(TEMP, TEMP, completion.0[0].1.shift());
            self.asm.s_or_b32(self.state, self.state, TEMP);
        }
        for (index, slot) in (0..).zip(trap.slots) {
            let value = match slot.location(&self.contract) {
                _ if *slot == Slot::State => self.state.register(),
                Some(Location::Pc(word)) => [PC.lo(), PC.hi()][usize::from(word)].register(),
                Some(Location::Scalar(RegisterFile::Exec, word)) => {
                    [SPARE.lo(), SPARE.hi()][usize::from(word)].register()
                }
                // A scalar store cannot take M0.
                Some(Location::Scalar(RegisterFile::M0, _)) => {
                    self.asm.s_mov_b32(TEMP, M0);
                    TEMP.register()
                }
                Some(Location::Scalar(file, word)) => Register::new(file, word, 1),
                Some(Location::Hwreg(id)) => {
                    self.get_whole(TEMP, id);
                    TEMP.register()
                }
                Some(Location::BarrierSignals) => {
                    on!(self, Gfx12Plus, |asm| asm
                        .s_get_barrier_state(TEMP, inline!(-1)));
                    self.wait();
                    TEMP.register()
                }
                _ => continue,
            };
            self.put(index, value);
        }
        self.flush((trap.hwreg_block + trap.ttmp_block) / 4);
    }

    /// Moves `address` from the hwreg block to the SGPRs, and sets M0 and `TEMP` to count them.
    pub(super) fn start_sgprs(&mut self) {
        let address = self.address;
        self.sgpr_bytes(TEMP);
        self.asm.s_sub_u32(address.lo(), address.lo(), TEMP);
        self.asm.s_subb_u32(address.hi(), address.hi(), 0);
        self.asm.s_mov_b32(M0, 0);
        self.sgpr_count(TEMP);
    }

    /// Goes on to the next SGPRs, if there are any.
    pub(super) fn continue_sgprs(&mut self, again: wavetrap_typed::Label) {
        self.add_to(self.address, 4 * SGPR_STEP as i32);
        self.asm.s_add_u32(M0, M0, SGPR_STEP);
        self.asm.s_cmp_lt_u32(M0, TEMP);
        self.asm.s_cbranch_scc1(again);
    }

    /// VCC and its kin are among them.
    fn save_sgprs(&mut self) {
        self.start_sgprs();
        let again = self.asm.here();
        self.asm.s_movrels_b64(ttmp![0:1], s![0:1]);
        self.asm.s_movrels_b64(ttmp![2:3], s![2:3]);
        for index in 0..SGPR_STEP {
            self.put(index, numbered::<1>(index).register());
        }
        self.flush(SGPR_STEP);
        self.continue_sgprs(again);
    }
}
