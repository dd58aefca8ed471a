//! Runs an instruction in the rare states: skipping, indexing, and registers that the wave lacks.

use std::ops::Range;

use wavetrap_isa::internal::Trait;
use wavetrap_isa::{Encoding, Role};

use crate::context::{Context, Step};
use crate::facts::Mask;
use crate::op::{Op, Place, Plan, Span};
use crate::wave::scalars::slot;
use crate::wave::vectors::{BLOCK, Row, row};

const FILE: usize = 256;
const TTMPS: Range<usize> = slot::TTMP as usize..slot::EXEC as usize;

/// What M0 holds while vector operands are indexed.
pub(crate) const INDEX: Mask = Mask(0xff);
pub(crate) const INDEXED_OPERANDS: Mask = Mask(0xf000);

/// The offsets of a source and a destination that M0 holds side by side.
pub(crate) fn split_index(m0: u32) -> [u32; 2] {
    [m0 & 0x3ff, m0 >> 16 & 0x3ff]
}

pub(crate) fn carefully(context: &mut Context, op: &Op) -> Step {
    let facts = context.wave.facts;
    if op.is_vector() && (context.wave.is(facts.vskip) || context.wave.is(facts.no_vgprs)) {
        return Ok(());
    }
    let indices = indices(context, op);
    if indices == [0; 4] {
        return within_allocation(context, op);
    }
    let mut op = op.clone();
    for (role, index) in [Role::Src0, Role::Src1, Role::Src2, Role::Dst]
        .into_iter()
        .zip(indices)
    {
        op.add_to_register(role, index as usize);
    }
    within_allocation(context, &op)
}

/// What is added to the numbers of the three sources and of the destination.
fn indices(context: &Context, op: &Op) -> [u32; 4] {
    let m0 = context.wave.m0();
    let [source, dst] = if op.has(Trait::SplitIndex) {
        split_index(m0)
    } else {
        [m0; 2]
    };
    let relative = [Trait::RelativeSrc, Trait::RelativeDst].map(|it| u32::from(op.has(it)));
    if relative != [0; 2] {
        return [source * relative[0], 0, 0, dst * relative[1]];
    }
    let is_arithmetic = op.has(Trait::ConstantBus) || op.instruction.encoding() == Encoding::Mfma;
    match is_arithmetic && context.wave.is(context.wave.facts.gpr_indexing) {
        true => [0, 1, 2, 3].map(|bit| (INDEXED_OPERANDS.get(m0) >> bit & 1) * INDEX.get(m0)),
        false => [0; 4],
    }
}

impl Op {
    fn add_to_register(&mut self, role: Role, index: usize) {
        let span = &mut self.spans[role as usize];
        let Some(first) = span.place.row().filter(|_| index > 0) else {
            return;
        };
        let base = if first >= row::AGPRS {
            row::AGPRS
        } else {
            row::VGPRS
        };
        let distance = first.saturating_add(index).min(base + FILE) - first;
        span.place = span.place.after(distance);
        if let Plan::Alu(plan) = &mut self.plan {
            plan.shift(role, distance);
        }
    }
}

/// A source that the wave lacks reads the first register, and such a destination is dropped.
fn within_allocation(context: &mut Context, op: &Op) -> Step {
    if context.wave.is_privileged()
        && op.second.is_none()
        && op.spans.iter().all(|span| is_allocated(context, span))
    {
        return (op.execute)(context, op);
    }
    let halves = [Some(op), op.second.as_deref()].into_iter().flatten();
    let spans = halves
        .flat_map(|half| &half.spans)
        .filter(|span| span.words > 0);
    for span in spans.clone() {
        stand_in(context, span);
    }
    let wave = &mut *context.wave;
    let (active, privileged) = (wave.active(), wave.is_privileged());
    let mut ttmps = [0; TTMPS.end - TTMPS.start];
    ttmps.copy_from_slice(&wave.scalars.words[TTMPS]);
    if !privileged && wave.facts.hides_ttmps {
        wave.scalars.words[TTMPS].fill(0);
    }

    let step = (op.execute)(context, op);

    let wave = &mut *context.wave;
    if !privileged {
        wave.scalars.words[TTMPS].copy_from_slice(&ttmps);
    }
    let shared = shared_rows(context);
    for span in spans.filter(|span| span.written) {
        for row in rows(span).filter(|row| shared.contains(row)) {
            let own = &mut context.wave.rows[row];
            let mut upper = Row::ZERO;
            *upper.block_mut(0) = *own.block(1);
            own.blend(&upper, active >> BLOCK);
        }
    }
    step
}

#[inline]
fn is_allocated(context: &Context, span: &Span) -> bool {
    let (allocation, words) = (context.wave.allocation(), usize::from(span.words));
    let (first, end) = match span.place {
        Place::Rows(first) if usize::from(first) >= row::AGPRS => {
            (first.into(), row::AGPRS + allocation.agprs() as usize)
        }
        Place::Rows(first) => (first.into(), row::VGPRS + allocation.vgprs() as usize),
        Place::Word(first) | Place::Pair(first) => (
            first.sgpr().map_or(0, usize::from),
            allocation.sgprs() as usize,
        ),
        _ => return true,
    };
    first + words <= end
}

fn rows(span: &Span) -> Range<usize> {
    let first = span.place.row();
    first.map_or(0..0, |first| first..first + usize::from(span.words))
}

fn shared_rows(context: &Context) -> Range<usize> {
    let allocation = context.wave.allocation();
    let first = row::VGPRS + allocation.vgprs() as usize;
    first..first + allocation.shared_vgprs() as usize
}

/// Gives the registers of `span` that the wave lacks some storage, with what they read as.
fn stand_in(context: &mut Context, span: &Span) {
    let shared = shared_rows(context);
    let wave = &mut *context.wave;
    let allocation = wave.allocation();
    if let Some(first) = span.place.scalar().and_then(|it| it.sgpr()) {
        let end = usize::from(first) + usize::from(span.words);
        for index in usize::from(first).max(allocation.sgprs() as usize)..end {
            wave.scalars.words[index] = wave.scalars.words[0];
        }
    }
    let rows = rows(span);
    if rows.end > wave.rows.len() {
        wave.rows.resize(rows.end, Row::ZERO);
    }
    for row in rows {
        let (first, end) = match row >= row::AGPRS {
            true => (row::AGPRS, row::AGPRS + allocation.agprs() as usize),
            false => (row::VGPRS, shared.end),
        };
        if row >= end {
            wave.rows[row] = wave.rows[first];
        } else if shared.contains(&row) {
            wave.rows[row].0.copy_within(..BLOCK, BLOCK);
        }
    }
}
