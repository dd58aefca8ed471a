//! Runs an instruction in the rare states: skipping, indexing, and registers that are out of range.

use std::ops::Range;
use wavetrap_isa::Feature;

use wavetrap_isa::internal::Trait;
use wavetrap_isa::{Encoding, Role};

use super::op::{Op, Plan, Span};
use crate::Wave;
use crate::context::{Context, Step};
use crate::simd::BLOCK;
use crate::storage::Storage;
use crate::wave::scalars::slot;
use crate::wave::vectors::{Vgpr, row};

const TTMPS: Range<usize> = slot::TTMP as usize..slot::EXEC as usize;
const SOURCES: [Role; 3] = [Role::Src0, Role::Src1, Role::Src2];

/// The offsets of a source and a destination that M0 holds side by side.
pub(crate) fn split_index(wave: &Wave) -> [u32; 2] {
    let facts = wave.facts;
    [facts.split_source_index, facts.split_destination_index].map(|bits| bits.get(wave.m0()))
}

pub(crate) fn slow_path(context: &mut Context, op: &Op) -> Step {
    let facts = context.wave.facts;
    if op.is_vector() && (context.wave.is(facts.vskip) || context.wave.is(facts.no_vgprs)) {
        return Ok(());
    }
    let indexed = indexed(context.wave, op);
    within_allocation(context, indexed.as_ref().unwrap_or(op))
}

/// The instruction with the vector registers that M0 chooses, unless those are the ones that it names.
pub(crate) fn indexed(wave: &Wave, op: &Op) -> Option<Op> {
    let indices = indices(wave, op);
    if indices == [0; 4] {
        return None;
    }
    let mut op = op.clone();
    for (role, index) in SOURCES.into_iter().chain([Role::Dst]).zip(indices) {
        if let Some(first) = op.storage(role).row().filter(|_| index > 0) {
            let end = Extents::of(wave).file_of(first) + wave.facts.vgprs as usize;
            op.move_operand(role, first.saturating_add(index as usize).min(end));
        }
    }
    Some(op)
}

/// Whether an instruction uses just the registers that it names, and those are the wave's own.
pub(crate) fn is_as_named(wave: &Wave, op: &Op) -> bool {
    !op.footprint.exceeds(wave.limits)
        || (indices(wave, op) == [0; 4] && Extents::of(wave).has_all(wave, op))
}

/// What is added to the numbers of the three sources and of the destination.
fn indices(wave: &Wave, op: &Op) -> [u32; 4] {
    let (facts, m0) = (wave.facts, wave.m0());
    let [source, dst] = match op.has(Trait::SplitIndex) {
        true => split_index(wave),
        false => [m0; 2],
    };
    let relative = [Trait::RelativeSrc, Trait::RelativeDst].map(|it| u32::from(op.has(it)));
    if relative != [0; 2] {
        return [source * relative[0], 0, 0, dst * relative[1]];
    }
    let is_arithmetic = op.has(Trait::ConstantBus) || op.instruction.encoding() == Encoding::Mfma;
    if !is_arithmetic || !wave.is(facts.gpr_indexing) {
        return [0; 4];
    }
    let (operands, index) = (facts.gpr_indexed_operands.get(m0), facts.gpr_index.get(m0));
    [0, 1, 2, 3].map(|bit| (operands >> bit & 1) * index)
}

impl Op {
    /// Makes a vector operand start at another row.
    pub(crate) fn move_operand(&mut self, role: Role, row: usize) {
        let distance = row as i16 - self.row(role) as i16;
        let span = &mut self.spans[role as usize];
        span.place = span.place.moved(distance);
        if let Plan::Alu(plan) = &mut self.plan {
            plan.move_operand(role, distance);
        }
    }

    /// The operands of both halves of a pair, or of a single instruction.
    pub(crate) fn all_spans(&self) -> impl Iterator<Item = &Span> + Clone {
        let halves = [Some(self), self.second.as_deref()].into_iter().flatten();
        halves
            .flat_map(|half| &half.spans)
            .filter(|span| span.words > 0)
    }
}

/// Where a wave's registers end.
struct Extents {
    sgprs: usize,
    /// The rows after the private VGPRs that the halves of the wave share.
    shared: Range<usize>,
    /// The rows after those whose VGPRs are other names for the AGPRs.
    aliases: Range<usize>,
    /// They start past every row where the target has none.
    agprs: Range<usize>,
}

impl Extents {
    #[inline]
    fn of(wave: &Wave) -> Self {
        let allocation = wave.allocation();
        let agprs = allocation.agprs() as usize;
        let private_end = row::VGPRS + allocation.vgprs() as usize;
        let shared_end = private_end + allocation.shared_vgprs() as usize;
        let aliases = if wave.facts.vgprs_alias_agprs {
            agprs
        } else {
            0
        };
        Self {
            sgprs: allocation.sgprs() as usize,
            shared: private_end..shared_end,
            aliases: shared_end..(shared_end + aliases).min(row::VGPRS + wave.facts.vgprs as usize),
            agprs: match wave.target().has(Feature::Agprs) {
                true => row::AGPRS..row::AGPRS + agprs,
                false => usize::MAX..usize::MAX,
            },
        }
    }

    /// The first row of the file that a row belongs to.
    fn file_of(&self, row: usize) -> usize {
        if row >= self.agprs.start {
            row::AGPRS
        } else {
            row::VGPRS
        }
    }

    /// Whether an operand's SGPRs and AGPRs are in range, and its VGPRs end by the row `vgprs_end`.
    #[inline]
    fn fits(&self, span: &Span, vgprs_end: usize) -> bool {
        let (first, end) = match span.place {
            Storage::Rows(first) if usize::from(first) >= self.agprs.start => {
                (first.into(), self.agprs.end)
            }
            Storage::Rows(first) => (first.into(), vgprs_end),
            Storage::Word(first) | Storage::Pair(first) => {
                (first.sgpr().map_or(0, usize::from), self.sgprs)
            }
            _ => return true,
        };
        first + usize::from(span.words) <= end
    }

    /// Whether every operand is private to a lane, in range and writable.
    #[inline]
    fn has_all(&self, wave: &Wave, op: &Op) -> bool {
        let is_private = |span| self.fits(span, self.shared.start);
        wave.is_privileged() && op.second.is_none() && op.spans.iter().all(is_private)
    }

    fn is_in_range(&self, span: &Span) -> bool {
        self.fits(span, self.aliases.end)
    }

    /// The AGPR that a row is another name for.
    fn alias(&self, row: usize) -> Option<usize> {
        let is_alias = self.aliases.contains(&row);
        is_alias.then(|| self.agprs.start + row - self.aliases.start)
    }
}

fn within_allocation(context: &mut Context, op: &Op) -> Step {
    let extents = Extents::of(context.wave);
    if extents.has_all(context.wave, op) {
        return (op.execute)(context, op);
    }
    let mut missing = op.all_spans().filter(|span| !extents.is_in_range(span));
    // Scalar arithmetic loses only its result, and still sets SCC and EXEC.
    let is_all_or_nothing = (op.is_vector() || op.accesses_memory()) && !op.has(Trait::Block);
    if is_all_or_nothing && missing.clone().any(|span| span.written) {
        return Ok(());
    }
    if op.is_vector() && !op.accesses_memory() && missing.next().is_some() {
        let op = with_sources_in_range(context.wave, op, &extents);
        return execute(context, &op, &extents);
    }
    execute(context, op, &extents)
}

/// A vector source of arithmetic that is even partly out of range starts at its file's first register.
fn with_sources_in_range(wave: &Wave, op: &Op, extents: &Extents) -> Op {
    let modulus = wave
        .facts
        .dual_source_modulus
        .filter(|_| op.second.is_some());
    let redirect = |half: &mut Op| {
        for role in SOURCES {
            let span = half.spans[role as usize];
            if let Some(first) = span.place.row().filter(|_| !extents.is_in_range(&span)) {
                let file = extents.file_of(first);
                let index = modulus.map_or(0, |modulus| (first - file) % modulus as usize);
                half.move_operand(role, file + index);
            }
        }
    };
    let mut op = op.clone();
    redirect(&mut op);
    if let Some(second) = &mut op.second {
        redirect(second);
    }
    op
}

/// Runs an instruction whose registers need not all be private to a lane, in range or writable.
fn execute(context: &mut Context, op: &Op, extents: &Extents) -> Step {
    let wave = &mut *context.wave;
    for span in op.all_spans() {
        prepare(wave, span, extents);
    }
    let (active, scc, is_privileged) = (wave.active(), wave.scc, wave.is_privileged());
    let mut ttmps = [0; TTMPS.end - TTMPS.start];
    ttmps.copy_from_slice(&wave.scalars.words[TTMPS]);
    if !is_privileged && wave.facts.hides_ttmps {
        wave.scalars.words[TTMPS].fill(0);
    }

    let step = (op.execute)(context, op);

    let wave = &mut *context.wave;
    if !is_privileged {
        wave.scalars.words[TTMPS].copy_from_slice(&ttmps);
    }
    for span in op.all_spans().filter(|span| span.written) {
        let scalar = span.place.scalar().map(|it| wave.scalars.index(it));
        let is_dropped = !is_privileged && scalar.is_some_and(|index| TTMPS.contains(&index));
        if is_dropped && wave.facts.ttmp_write_keeps_scc {
            wave.scc = scc;
        }
        write_back(wave, span, extents, active);
    }
    step
}

/// Gives the registers of `span` that have no storage of their own some, with what they read as.
fn prepare(wave: &mut Wave, span: &Span, extents: &Extents) {
    if let Some(first) = span.place.scalar().and_then(|it| it.sgpr()) {
        let end = usize::from(first) + usize::from(span.words);
        for index in usize::from(first).max(extents.sgprs)..end {
            wave.scalars.words[index] = wave.scalars.words[0];
        }
    }
    let rows = span.rows();
    if rows.end > wave.rows.len() {
        wave.rows.resize(rows.end, Vgpr::ZERO);
    }
    for row in rows.filter(|row| *row >= extents.shared.start && !extents.agprs.contains(row)) {
        if extents.shared.contains(&row) {
            wave.rows[row].0.copy_within(..BLOCK, BLOCK);
        } else {
            wave.rows[row] = wave.rows[extents.alias(row).unwrap_or(extents.file_of(row))];
        }
    }
}

/// Moves what `active` lanes have written to shared VGPRs, or to other names for AGPRs, into place.
fn write_back(wave: &mut Wave, span: &Span, extents: &Extents, active: u64) {
    for row in span.rows() {
        if extents.shared.contains(&row) {
            let own = &mut wave.rows[row];
            let mut upper = Vgpr::ZERO;
            *upper.block_mut(0) = *own.block(1);
            own.blend(&upper, active >> BLOCK);
        } else if let Some(agpr) = extents.alias(row) {
            wave.rows[agpr] = wave.rows[row];
        }
    }
}
