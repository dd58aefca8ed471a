//! Moves vector registers and LDS, a row of lanes at a time, through v0.

use wavetrap_isa::Feature;
use wavetrap_isa::registers::{
    BoundsCheck, BufferDescriptor, Field, buffer_word1, buffer_word2, buffer_word3, gpr_alloc,
    gpr_idx, lds_alloc,
};
use wavetrap_typed::operands::{EXEC, M0, OFF, Tuple, files::Ttmp};
use wavetrap_typed::{a, inline, ttmp, v};

use super::writer::{IS_FIRST, RECORD, TEMP, Word, Writer, coherent};
use crate::record::SHARED_LANES;

// These are free while the PC, EXEC and the hwregs are in the record.
const OFFSET: Word = ttmp![0];
const INDEX: Word = ttmp![1];
const END: Word = ttmp![2];
const ROW_BYTES: Word = ttmp![3];
const BUFFER: Tuple<Ttmp, 4> = ttmp![8:11];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Save,
    Restore,
}

impl Writer {
    /// Sets up a descriptor of the record in which each lane has the word after the previous lane's.
    pub(super) fn describe_record(&mut self) {
        let target = self.target();
        let fields: [(&'static Field, u32); 6] = [
            (&buffer_word1::STRIDE, 4),
            (&buffer_word2::NUM_RECORDS, 1 << 24),
            (&buffer_word3::ADD_TID_ENABLE, 1),
            (
                &buffer_word3::FORMAT,
                buffer_word3::FORMAT
                    .value_named(target, "32_UINT")
                    .unwrap_or(0),
            ),
            (&buffer_word3::RESOURCE_LEVEL, 1),
            (&buffer_word3::OOB_SELECT, BoundsCheck::Index as u32),
        ];
        let empty = BufferDescriptor::new(target, [0; 4]);
        let words = fields
            .into_iter()
            .fold(empty, |buffer, (field, value)| {
                buffer.with(field, value).unwrap_or(buffer)
            })
            .words();
        self.asm.s_mov_b32(BUFFER.word::<0>(), RECORD.lo());
        self.asm.s_or_b32(BUFFER.word::<1>(), RECORD.hi(), words[1]);
        self.asm.s_mov_b32(BUFFER.word::<2>(), words[2]);
        self.asm.s_mov_b32(BUFFER.word::<3>(), words[3]);
    }

    fn use_all_lanes(&mut self) {
        self.asm.s_mov_b64(EXEC, -1);
        self.asm.s_mov_b32(
            ROW_BYTES,
            4 * self.contract.target.default_wave_size().lanes() as u32,
        );
        if self.target().has(Feature::Wave32) {
            self.get(TEMP, self.contract.machine.wave64);
            self.asm.s_lshl_b32(ROW_BYTES, ROW_BYTES, TEMP);
        }
    }

    /// Stores v0 as the next row.
    fn store_row(&mut self) {
        let (target, error) = (self.target(), self.contract.machine.xnack_error);
        let [by_vector, done] = [(); 2].map(|()| self.asm.label());
        // After an XNACK error only scalar stores reach memory. `RECORD` is in the descriptor by now.
        if error.exists() {
            let lane = RECORD.lo();
            self.get(lane, error);
            self.asm.s_sub_u32(lane, lane, 1);
            self.asm.s_cbranch_scc1(by_vector);
            on!(self, Gfx9 | Rdna1, |asm| {
                let next_lane = asm.here();
                asm.v_readlane_b32(TEMP, v![0], lane);
                asm.s_buffer_store_dword(TEMP, BUFFER, OFFSET).glc();
                asm.s_add_u32(OFFSET, OFFSET, 4);
                asm.s_add_u32(lane, lane, 1);
                asm.s_lshl2_add_u32(TEMP, lane, 0);
                asm.s_cmp_lt_u32(TEMP, ROW_BYTES);
                asm.s_cbranch_scc1(next_lane);
                asm.s_branch(done)
            });
        }
        self.asm.bind(by_vector);
        coherent(
            self.asm.buffer_store_dword(v![0], OFF, BUFFER, OFFSET),
            target,
        );
        self.asm.s_add_u32(OFFSET, OFFSET, ROW_BYTES);
        self.asm.bind(done);
    }

    /// Loads the next row into v0.
    fn load_row(&mut self) {
        let target = self.target();
        coherent(
            self.asm.buffer_load_dword(v![0], OFF, BUFFER, OFFSET),
            target,
        );
        self.asm.s_add_u32(OFFSET, OFFSET, ROW_BYTES);
        self.wait();
    }

    /// Moves rows until `INDEX` reaches `END`. `copy` moves one between v0 and its own place, and advances `INDEX`.
    fn move_rows(&mut self, direction: Direction, copy: impl FnOnce(&mut Self)) {
        let (test, done) = (self.asm.here(), self.asm.label());
        self.asm.s_cmp_ge_u32(INDEX, END);
        self.asm.s_cbranch_scc1(done);
        if direction == Direction::Restore {
            self.load_row();
        }
        copy(self);
        if direction == Direction::Save {
            self.store_row();
        }
        self.asm.s_branch(test);
        self.asm.bind(done);
    }

    fn move_registers(&mut self, direction: Direction, are_agprs: bool) {
        let indexed = if direction == Direction::Save {
            &gpr_idx::SRC0
        } else {
            &gpr_idx::DST
        }
        .mask(self.target());
        self.move_rows(direction, |this| {
            on!(this, Gfx8To9, |asm| {
                asm.s_set_gpr_idx_on(INDEX, indexed);
                if !are_agprs {
                    asm.v_mov_b32(v![0], v![0]);
                }
            });
            on!(this, Cdna, |asm| match direction {
                Direction::Save if are_agprs => drop(asm.v_accvgpr_read_b32(v![0], a![0])),
                Direction::Restore if are_agprs => drop(asm.v_accvgpr_write_b32(a![0], v![0])),
                _ => {}
            });
            on!(this, Gfx8To9, |asm| asm.s_set_gpr_idx_off());
            on!(this, Gfx10Plus, |asm| {
                asm.s_mov_b32(M0, INDEX);
                match direction {
                    Direction::Save => asm.v_movrels_b32(v![0], v![0]),
                    Direction::Restore => asm.v_movreld_b32(v![0], v![0]),
                }
            });
            this.asm.s_add_u32(INDEX, INDEX, 1);
        });
    }

    /// Moves v0 itself, which is the first row.
    pub(super) fn move_first_vgpr(&mut self, direction: Direction) {
        self.use_all_lanes();
        self.asm.s_mov_b32(OFFSET, 0);
        match direction {
            Direction::Save => self.store_row(),
            Direction::Restore => self.load_row(),
        }
    }

    /// Moves the vector registers after v0.
    pub(super) fn move_vectors(&mut self, direction: Direction) {
        let is_unified = self.target().has(Feature::UnifiedVgprs);
        self.use_all_lanes();
        self.asm.s_mov_b32(OFFSET, ROW_BYTES);
        self.asm.s_mov_b32(INDEX, 1);
        self.count(
            END,
            if is_unified {
                &gpr_alloc::ACCV_OFFSET
            } else {
                &gpr_alloc::VGPR_SIZE
            },
            1,
        );
        self.move_registers(direction, false);
        if self.target().has(Feature::Agprs) {
            if is_unified {
                self.count(END, &gpr_alloc::VGPR_SIZE, 1);
                self.asm.s_sub_u32(END, END, INDEX);
            }
            self.asm.s_mov_b32(INDEX, 0);
            self.move_registers(direction, true);
        }
        if self.has_shared_vgprs() {
            self.count(END, &lds_alloc::VGPR_SHARED_SIZE, 1);
            self.asm.s_add_u32(END, END, INDEX);
            self.asm.s_mov_b32(EXEC.hi(), 0);
            self.asm.s_mov_b32(ROW_BYTES, 4 * SHARED_LANES);
            self.move_registers(direction, false);
        }
    }

    /// Moves LDS in the first wave. It changes v0, v1 and M0.
    pub(super) fn move_lds(&mut self, direction: Direction) {
        let (trap, done) = (self.contract.trap, self.asm.label());
        self.asm.s_cmp_eq_u32(IS_FIRST, 0);
        self.asm.s_cbranch_scc1(done);
        self.hwreg_offset(ttmp![0:1]);
        self.asm
            .s_add_u32(OFFSET, OFFSET, trap.hwreg_block + trap.ttmp_block);
        self.use_all_lanes();
        self.asm.s_mov_b32(INDEX, 0);
        self.count(END, &lds_alloc::LDS_SIZE, 1);
        if self.contract.machine.m0_bounds_lds {
            self.asm.s_mov_b32(M0, END);
        }
        self.move_rows(direction, |this| {
            this.asm.v_mbcnt_lo_u32_b32(v![1], inline!(-1), inline!(0));
            this.asm.v_mbcnt_hi_u32_b32(v![1], inline!(-1), v![1]);
            this.asm.v_mad_u32_u24(v![1], v![1], inline!(4), INDEX);
            match direction {
                Direction::Save => this.asm.ds_read_b32(v![0], v![1]),
                Direction::Restore => this.asm.ds_write_b32(v![1], v![0]),
            };
            this.wait();
            this.pause_after_vector_read();
            this.asm.s_add_u32(INDEX, INDEX, ROW_BYTES);
        });
        self.asm.bind(done);
    }
}
