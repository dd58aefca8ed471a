//! Registers whose numbers depend on M0.

use wavetrap_isa::Role;

use crate::context::{Context, Step};
use crate::plumbing::op::Op;
use crate::plumbing::split_index;
use crate::storage::Storage;
use crate::wave::scalars::{Scalar, slot};
use crate::wave::vectors::row;

/// A scalar operand moved up by `offset`, unless that leaves its file.
fn shifted(context: &Context, op: &Op, role: Role, offset: u32) -> Option<Storage> {
    let (place, wave) = (op.storage(role), &*context.wave);
    let Some(scalar) = place.scalar().filter(|_| offset > 0) else {
        return Some(place);
    };
    let first = wave.scalars.index(scalar);
    let end = match first < slot::TTMP.into() {
        true => wave.allocation().sgprs() as usize,
        false => slot::EXEC.into(),
    };
    let index = first + offset as usize;
    (index + op.words(role) <= end).then(|| place.with_scalar(Scalar::fixed(index as u8)))
}

/// A source out of range reads the first register, and such a destination is dropped.
fn copy(context: &mut Context, op: &Op, [source, dst]: [u32; 2]) -> Step {
    let first = op.storage(Role::Src0).with_scalar(Scalar::fixed(0));
    let value = context.read(shifted(context, op, Role::Src0, source).unwrap_or(first));
    context.write(
        shifted(context, op, Role::Dst, dst).unwrap_or_default(),
        value,
    );
    Ok(())
}

pub(super) fn scalar_source(context: &mut Context, op: &Op) -> Step {
    copy(context, op, [context.wave.m0(), 0])
}

pub(super) fn scalar_destination(context: &mut Context, op: &Op) -> Step {
    copy(context, op, [0, context.wave.m0()])
}

pub(super) fn scalar_split(context: &mut Context, op: &Op) -> Step {
    copy(context, op, split_index(context.wave))
}

pub(super) fn vector_swap(context: &mut Context, op: &Op) -> Step {
    let [source, dst] = split_index(context.wave).map(|it| it as usize);
    let (source, dst) = (op.row(Role::Src0) + source, op.row(Role::Dst) + dst);
    let (active, wave) = (context.wave.active(), &mut *context.wave);
    if source.max(dst) < row::VGPRS + wave.allocation().vgprs() as usize {
        let (first, second) = (wave.rows[source], wave.rows[dst]);
        wave.rows[source].blend(&second, active);
        wave.rows[dst].blend(&first, active);
    }
    Ok(())
}

pub(super) fn set_index(context: &mut Context, op: &Op) -> Step {
    let index = context.scalar(op, Role::Src0) as u32;
    let m0 = context
        .wave
        .facts
        .gpr_index
        .replace(context.wave.m0(), index);
    context.wave.set_m0(m0);
    Ok(())
}

pub(super) fn set_indexed_operands(context: &mut Context, op: &Op) -> Step {
    let bits = context.wave.facts.gpr_indexed_operands;
    context
        .wave
        .set_m0(bits.replace(context.wave.m0(), op.immediate()));
    Ok(())
}

pub(super) fn index_on(context: &mut Context, op: &Op) -> Step {
    context.wave.put(context.wave.facts.gpr_indexing, 1);
    set_index(context, op)?;
    set_indexed_operands(context, op)
}

pub(super) fn index_off(context: &mut Context, _: &Op) -> Step {
    context.wave.put(context.wave.facts.gpr_indexing, 0);
    Ok(())
}
