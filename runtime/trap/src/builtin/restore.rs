//! Restores a wave: the bulk first, while the scalar registers are still free.

use wavetrap_isa::Register;
use wavetrap_typed::operands::hw;
use wavetrap_typed::{inline, s, ttmp};

use super::rows::Direction;
use super::writer::{IS_FIRST, PC, RECORD, SPARE, TEMP, Word, Writer, coherent, numbered};
use crate::contract::PC_HIGH;
use crate::location::Location;
use crate::record::Slot;

impl Writer {
    pub(super) fn restore(&mut self) {
        self.asm.s_setreg_imm32_b32(hw::MODE, 0);
        self.take_reply();
        self.describe_record();
        self.move_lds(Direction::Restore);
        self.move_vectors(Direction::Restore);
        self.move_first_vgpr(Direction::Restore);
        self.restore_sgprs();
        self.restore_hwregs();
        for index in self.contract.kept_ttmps().map(u32::from) {
            self.fetch(numbered(index), self.contract.trap.hwreg_block / 4 + index);
        }
        if self.hands_over_copies() {
            self.wait();
        }
        self.unpark();
        self.asm.s_and_b32(PC.hi(), PC.hi(), PC_HIGH);
        self.put_state_back(0);
        // No wave may run on LDS, or signal a barrier, that the first has yet to restore.
        self.barrier();
        self.asm.s_rfe_b64(PC);
    }

    /// Starts to load the `index`th word at `address`.
    fn fetch(&mut self, to: Word, index: u32) {
        let target = self.target();
        coherent(self.asm.s_load_dword(to, self.address, 4 * index), target);
    }

    fn find_hwregs(&mut self) {
        let address = self.address;
        self.hwreg_offset(address);
        self.asm.s_add_u32(address.lo(), address.lo(), RECORD.lo());
        self.asm.s_addc_u32(address.hi(), RECORD.hi(), 0);
    }

    fn restore_sgprs(&mut self) {
        let target = self.target();
        self.find_hwregs();
        self.start_sgprs();
        let again = self.asm.here();
        coherent(self.asm.s_load_dwordx4(ttmp![0:3], self.address, 0), target);
        self.wait();
        self.asm.s_movreld_b64(s![0:1], ttmp![0:1]);
        self.asm.s_movreld_b64(s![2:3], ttmp![2:3]);
        self.continue_sgprs(again);
    }

    fn restore_hwregs(&mut self) {
        let machine = self.contract.machine;
        self.find_hwregs();
        for (index, slot) in (0..).zip(self.contract.trap.slots) {
            let Some(location) = slot
                .location(&self.contract)
                .filter(|_| *slot != Slot::Status)
            else {
                continue;
            };
            let to = match location {
                _ if *slot == Slot::State => self.state,
                Location::Pc(word) => [PC.lo(), PC.hi()][usize::from(word)],
                _ => TEMP,
            };
            self.fetch(to, index);
            self.wait();
            match location {
                Location::Scalar(file, word) => {
                    self.asm.s_mov_b32(Register::new(file, word, 1), TEMP);
                }
                // A request that has come since the launch must stay.
                Location::Hwreg(id) if *slot != Slot::State => {
                    self.set_bits(
                        id,
                        !(machine.save_request.within(id) | machine.host_trap.within(id)),
                        TEMP,
                        SPARE.lo(),
                    );
                }
                Location::BarrierSignals => self.repeat_signals(),
                _ => {}
            }
        }
    }

    /// Has the first wave signal the barrier as often as the state in `TEMP` says.
    fn repeat_signals(&mut self) {
        let signals = self.contract.machine.barrier_signals;
        on!(self, Gfx12Plus, |asm| {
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
        });
    }
}
