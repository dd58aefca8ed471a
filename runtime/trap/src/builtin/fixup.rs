//! Undoes what gfx1250 gets wrong as it interrupts a wave, by reading the code at the PC.

use wavetrap_typed::Label;

use super::writer::{PC, SPARE, UNKEPT, Word, Writer};
use crate::shader::bank_fields;
use crate::shader::samples::{Sample, assemble, samples};

const LENGTH: Word = UNKEPT[0];
const WORD: Word = UNKEPT[1];

/// Sets SCC if the bits of `mask` are the same in `word` as in `like`.
fn compare(out: &mut Writer, word: Word, mask: u32, like: u32) {
    let scratch = out.address.lo();
    out.asm.s_and_b32(scratch, word, mask);
    out.asm.s_cmp_eq_u32(scratch, like & mask);
}

/// The PC must have no other bits. It changes `SPARE` and `Writer::address`.
pub(super) fn fix_up(out: &mut Writer) {
    if !out.contract.reads_shader() {
        return;
    }
    let samples = samples(out.target());
    let done = out.asm.label();
    // The violation may be for the PC itself, and the wave will not go on.
    out.branch_if_set(out.contract.machine.memory_violation, done);
    rewind(out, &samples);
    measure(out, &samples, done);
    restore_banks(out, done);
    out.asm.bind(done);
}

/// Goes back to the start of an instruction whose second half is at the PC.
fn rewind(out: &mut Writer, samples: &[Sample]) {
    let Some(half) = out.contract.trap.interrupted_half else {
        return;
    };
    let long = || {
        samples
            .iter()
            .filter(|it| it.instruction.size() == 2 * half as usize)
    };
    let [second_half, both_halves, done] = [(); 3].map(|()| out.asm.label());
    // A second half is also an instruction of its own, so the first must be there too.
    for (offset, word, found) in [(0, half / 4, second_half), (-(half as i32), 0, both_halves)] {
        out.asm.s_load_dword(WORD, PC, offset);
        for Sample { instruction, masks } in long() {
            compare(out, WORD, masks[0], instruction.words()[word as usize]);
            out.asm.s_cbranch_scc1(found);
        }
        out.asm.s_branch(done);
        out.asm.bind(found);
    }
    out.add_to(PC, -(half as i32));
    out.asm.bind(done);
}

/// Puts the length of the vector arithmetic at the PC in `LENGTH`, or goes to `other`.
fn measure(out: &mut Writer, samples: &[Sample], other: Label) {
    let found = out.asm.label();
    out.asm.s_load_dwordx2(SPARE, PC, 0);
    for Sample { instruction, masks } in samples.iter().filter(|it| it.masks[0] != 0) {
        let next = out.asm.label();
        out.asm.s_mov_b32(LENGTH, instruction.size() as u32);
        if masks[1] != 0 {
            compare(out, SPARE.hi(), masks[1], instruction.words()[1]);
            out.asm.s_cbranch_scc0(next);
        }
        compare(out, SPARE.lo(), masks[0], instruction.words()[0]);
        out.asm.s_cbranch_scc1(found);
        out.asm.bind(next);
    }
    out.asm.s_branch(other);
    out.asm.bind(found);
}

/// Sets the banks that an `s_set_vgpr_msb` after that instruction has replaced, or goes to `none`.
fn restore_banks(out: &mut Writer, none: Label) {
    let plain = assemble(out.target(), "s_set_vgpr_msb 0").words()[0];
    out.asm.s_load_dword(WORD, PC, LENGTH);
    compare(out, WORD, !u32::from(u16::MAX), plain);
    out.asm.s_cbranch_scc0(none);
    for (id, in_mode, in_immediate) in bank_fields(&out.contract) {
        let shift = out.contract.trap.previous_banks.shift() + in_immediate.shift();
        let bits = out.bits((id, in_mode));
        out.asm.s_lshr_b32(LENGTH, WORD, shift);
        out.asm.s_setreg_b32(bits, LENGTH);
    }
}
