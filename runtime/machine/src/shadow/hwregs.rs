//! Follows `s_getreg_b32` and `s_setreg_b32`.

use wavetrap_isa::{HwregBits, Role};
use wavetrap_symbolic::{Tag, U32};

use super::{Reliance, Shadow};
use crate::Wave;
use crate::plumbing::op::Op;
use crate::simd::lanes_in;

impl Shadow {
    pub(super) fn get_hwreg(
        &mut self,
        wave: &Wave,
        op: &Op,
        HwregBits { id, mask, .. }: HwregBits,
    ) {
        let field = self.tags.hwreg(wave, id) & U32::constant(mask.into());
        let tag = Tag::of(field.right_by(mask.trailing_zeros() as usize));
        self.tags
            .set_scalar(wave, op.storage(Role::Dst), [tag, Tag::CONCRETE]);
    }

    pub(super) fn set_hwreg(
        &mut self,
        wave: &Wave,
        op: &Op,
        HwregBits { id, mask, .. }: HwregBits,
    ) {
        let ([tag, _], value) = self.tags.word(wave, op.storage(Role::Src0), 0);
        let shift = mask.trailing_zeros();
        let term = tag.term(value as u32).left_by(shift as usize);
        let written = mask & wave.writable_bits(id);
        // The model acts on the other bits, so each of their values is a path of its own.
        let passive = self.passive_bits[usize::from(id % 64)];
        for bit in lanes_in(term.unknown_bits() & u64::from(written & !passive)) {
            let is_set = value << shift >> bit & 1 == 1;
            self.note(wave, Reliance::Branch(term.0[bit].is(is_set)));
        }
        self.tags
            .set_hwreg(wave, id, written, term & U32::constant(passive.into()));
    }
}
