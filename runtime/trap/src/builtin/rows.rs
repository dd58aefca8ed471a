//! Moves vector registers and LDS, a row of lanes at a time, through v0.

use crate::facts::Part;
use wavetrap_isa::Feature;
use wavetrap_isa::Target;
use wavetrap_isa::registers::{
    BoundsCheck, BufferDescriptor, Field, buffer_word1, buffer_word2, buffer_word3, gpr_alloc,
    gpr_idx, lds_alloc,
};
use wavetrap_typed::operands::{EXEC, M0, OFF, Tuple, files::Ttmp};
use wavetrap_typed::targets::Cdna;
use wavetrap_typed::targets::{Gfx125x, Targets};
use wavetrap_typed::{a, inline, ttmp, v};

use super::families::on;
use super::writer::{IS_FIRST, RECORD, TEMP, Word, Writer, coherent};

// These TTMPs are free while the PC, EXEC and the hwregs are in the record.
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

impl Direction {
    /// The operand of a move that GPR indexing must take through the register file.
    fn indexed_operand(self) -> &'static Field {
        match self {
            Self::Save => &gpr_idx::SRC0,
            Self::Restore => &gpr_idx::DST,
        }
    }
}

/// Elsewhere descriptors cannot add the lane's number, and rows move by their own addresses.
fn moves_rows_by_descriptor(target: Target) -> bool {
    !Gfx125x::TARGETS.contains(target)
}

/// Sets up a descriptor of the record in which each lane has the word after the previous lane's.
pub(super) fn describe_record(out: &mut Writer) {
    let target = out.target();
    if !moves_rows_by_descriptor(target) {
        return;
    }
    let format = buffer_word3::FORMAT.value_named(target, "32_UINT");
    let format = format.map(|value| (&buffer_word3::FORMAT, value));
    let fields: [(&'static Field, u32); 5] = [
        (&buffer_word1::STRIDE, 4),
        (&buffer_word2::NUM_RECORDS, 1 << 24),
        (&buffer_word3::ADD_TID_ENABLE, 1),
        (&buffer_word3::RESOURCE_LEVEL, 1),
        (&buffer_word3::OOB_SELECT, BoundsCheck::Index as u32),
    ];
    let mut buffer = BufferDescriptor::new(target, [0; 4]);
    for (field, value) in fields.into_iter().chain(format) {
        if field.targets().contains(target) {
            buffer = buffer.with(field, value).expect("the value fits its field");
        }
    }
    let words = buffer.words();
    out.asm.s_mov_b32(BUFFER.word::<0>(), RECORD.lo());
    out.asm.s_or_b32(BUFFER.word::<1>(), RECORD.hi(), words[1]);
    out.asm.s_mov_b32(BUFFER.word::<2>(), words[2]);
    out.asm.s_mov_b32(BUFFER.word::<3>(), words[3]);
}

fn use_all_lanes(out: &mut Writer) {
    out.asm.s_mov_b64(EXEC, -1);
    out.asm.s_mov_b32(
        ROW_BYTES,
        4 * out.contract.target.default_wave_size().lanes() as u32,
    );
    if out.target().has(Feature::Wave32) {
        out.get(TEMP, out.contract.machine.wave64);
        out.asm.s_lshl_b32(ROW_BYTES, ROW_BYTES, TEMP);
    }
}

/// Stores v0 as the next row.
fn store_row(out: &mut Writer) {
    let error = out.contract.machine.xnack_error;
    let [by_vector, done] = [(); 2].map(|()| out.asm.label());
    // After an XNACK error only scalar stores reach memory. `RECORD` is in the descriptor by now.
    if error.exists() {
        let lane = RECORD.lo();
        out.get(lane, error);
        out.asm.s_sub_u32(lane, lane, 1);
        out.asm.s_cbranch_scc1(by_vector);
        on! { out, |asm|
            Gfx9 | Rdna1 => {
                let next_lane = asm.here();
                asm.v_readlane_b32(TEMP, v![0], lane);
                asm.s_buffer_store_dword(TEMP, BUFFER, OFFSET).glc();
                asm.s_add_u32(OFFSET, OFFSET, 4);
                asm.s_add_u32(lane, lane, 1);
                asm.s_lshl2_add_u32(TEMP, lane, 0);
                asm.s_cmp_lt_u32(TEMP, ROW_BYTES);
                asm.s_cbranch_scc1(next_lane);
                asm.s_branch(done)
            },
            Gfx8 | Rdna2 | Gfx11To125x => (),
        }
    }
    out.asm.bind(by_vector);
    move_row(out, Direction::Save);
    out.asm.bind(done);
}

/// Moves v0 to or from the next row, with a vector instruction.
fn move_row(out: &mut Writer, direction: Direction) {
    on! { out, |asm|
        Gfx8To12 => match direction {
            Direction::Save => coherent(asm.buffer_store_dword(v![0], OFF, BUFFER, OFFSET), &out.contract),
            Direction::Restore => coherent(asm.buffer_load_dword(v![0], OFF, BUFFER, OFFSET), &out.contract),
        },
        Gfx125x => {
            let row = ttmp![8:9];
            asm.s_add_u32(row.lo(), RECORD.lo(), OFFSET);
            asm.s_addc_u32(row.hi(), RECORD.hi(), 0);
            match direction {
                Direction::Save => coherent(asm.global_store_dword_addtid(v![0], row), &out.contract),
                Direction::Restore => coherent(asm.global_load_dword_addtid(v![0], row), &out.contract),
            }
        },
    }
    out.asm.s_add_u32(OFFSET, OFFSET, ROW_BYTES);
}

/// Moves rows until `INDEX` reaches `END`. `copy` moves one between v0 and its own place, and advances `INDEX`.
fn move_rows(out: &mut Writer, direction: Direction, copy: impl FnOnce(&mut Writer)) {
    let test = out.asm.here();
    let done = out.asm.label();
    out.asm.s_cmp_ge_u32(INDEX, END);
    out.asm.s_cbranch_scc1(done);
    if direction == Direction::Restore {
        move_row(out, Direction::Restore);
    }
    copy(out);
    if direction == Direction::Save {
        store_row(out);
    }
    out.asm.s_branch(test);
    out.asm.bind(done);
}

/// Moves the VGPRs from `INDEX` to `END`.
fn move_vgprs(out: &mut Writer, direction: Direction) {
    let indexed = direction.indexed_operand().mask(out.target());
    move_rows(out, direction, |out| {
        on! { out, |asm|
            Gfx8To9 => {
                asm.s_set_gpr_idx_on(INDEX, indexed);
                asm.v_mov_b32(v![0], v![0]);
                asm.s_set_gpr_idx_off()
            },
            Gfx10To125x => {
                asm.s_mov_b32(M0, INDEX);
                match direction {
                    Direction::Save => asm.v_movrels_b32(v![0], v![0]),
                    Direction::Restore => asm.v_movreld_b32(v![0], v![0]),
                }
            },
        }
        out.asm.s_add_u32(INDEX, INDEX, 1);
    });
}

/// Moves the AGPRs from `INDEX` to `END`.
fn move_agprs(out: &mut Writer, direction: Direction) {
    let indexed = direction.indexed_operand().mask(out.target());
    move_rows(out, direction, |out| {
        on! { out, |asm|
            Gfx8To9 => asm.on::<Cdna>(|asm| {
                asm.s_set_gpr_idx_on(INDEX, indexed);
                match direction {
                    Direction::Save => asm.v_accvgpr_read_b32(v![0], a![0]),
                    Direction::Restore => asm.v_accvgpr_write_b32(a![0], v![0]),
                };
                asm.s_set_gpr_idx_off();
            }),
            Gfx10To125x => (),
        }
        out.asm.s_add_u32(INDEX, INDEX, 1);
    });
}

/// Moves v0 itself, which is the first row.
pub(super) fn move_first_vgpr(out: &mut Writer, direction: Direction) {
    use_all_lanes(out);
    out.asm.s_mov_b32(OFFSET, 0);
    match direction {
        Direction::Save => store_row(out),
        Direction::Restore => move_row(out, Direction::Restore),
    }
}

/// Moves the vector registers after v0.
pub(super) fn move_vectors(out: &mut Writer, direction: Direction) {
    let is_unified = out.target().has(Feature::UnifiedVgprs);
    use_all_lanes(out);
    out.asm.s_mov_b32(OFFSET, ROW_BYTES);
    out.asm.s_mov_b32(INDEX, 1);
    out.count(
        END,
        if is_unified {
            &gpr_alloc::ACCV_OFFSET
        } else {
            &gpr_alloc::VGPR_SIZE
        },
        1,
    );
    move_vgprs(out, direction);
    if out.target().has(Feature::Agprs) {
        if is_unified {
            out.count(END, &gpr_alloc::VGPR_SIZE, 1);
            out.asm.s_sub_u32(END, END, INDEX);
        }
        out.asm.s_mov_b32(INDEX, 0);
        move_agprs(out, direction);
    }
    if out.has_shared_vgprs() {
        out.count(END, &lds_alloc::VGPR_SHARED_SIZE, 1);
        out.asm.s_add_u32(END, END, INDEX);
        out.asm.s_mov_b32(EXEC.hi(), 0);
        out.asm
            .s_mov_b32(ROW_BYTES, 4 * out.contract.trap.shared_vgpr_lanes);
        move_vgprs(out, direction);
    }
}

/// Moves LDS in the first wave. It changes v0, v1 and M0.
pub(super) fn move_lds(out: &mut Writer, direction: Direction) {
    let done = out.asm.label();
    out.asm.s_cmp_eq_u32(IS_FIRST, 0);
    out.asm.s_cbranch_scc1(done);
    out.hwreg_offset(ttmp![0:1]);
    let distance = out.distance_to(Part::Lds);
    out.asm.s_add_u32(OFFSET, OFFSET, distance);
    use_all_lanes(out);
    out.asm.s_mov_b32(INDEX, 0);
    out.count(END, &lds_alloc::LDS_SIZE, 1);
    if out.contract.machine.m0_bounds_lds {
        out.asm.s_mov_b32(M0, END);
    }
    move_rows(out, direction, |out| {
        out.asm.v_mbcnt_lo_u32_b32(v![1], inline!(-1), inline!(0));
        out.asm.v_mbcnt_hi_u32_b32(v![1], inline!(-1), v![1]);
        out.asm.v_mad_u32_u24(v![1], v![1], inline!(4), INDEX);
        match direction {
            Direction::Save => out.asm.ds_read_b32(v![0], v![1]),
            Direction::Restore => out.asm.ds_write_b32(v![1], v![0]),
        };
        out.asm.s_add_u32(INDEX, INDEX, ROW_BYTES);
    });
    out.asm.bind(done);
}
