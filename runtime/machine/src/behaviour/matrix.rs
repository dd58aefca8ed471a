//! Matrix products. They use every lane, whatever EXEC says, and always round to nearest.
//!
//! Both factors are laid out alike: a lane holds a run of one row of the first, or of one column
//! of the second, and groups of lanes hold further blocks and then further runs.

use crate::fpu::Format;
use wavetrap_isa::Type;
use wavetrap_isa::internal::Trait;
use wavetrap_isa::{Modifier, Role, Value};

use super::packing::scale_factor;
use super::tile::{Factor, Number, ROW, Sum, fields, registers, saturated};
use crate::common::{Terms, Tiles};
use crate::context::{Context, Step};
use crate::fpu::{Float, Overflow};
use crate::plumbing::op::Op;
use crate::wave::vectors::Vgpr;

/// How many elements of a row or column share a scale.
const SCALE_BLOCK: usize = 32;

/// The families of instructions, which differ in their layouts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Mfma,
    Wmma,
}

/// `blocks` products of `size` × `depth` by `depth` × `size` elements.
struct Product {
    family: Family,
    size: usize,
    depth: usize,
    blocks: usize,
    factors: [Number; 2],
    sum: Number,
    /// Whether `cbsz`, `abid` and `blgp` choose the lanes that the factors come from.
    broadcasts: bool,
    /// The type of the addend, where it is not that of the result.
    addend: Number,
    /// For each factor, how many elements in a row a group of lanes has before the next group's turn.
    runs: Option<[usize; 2]>,
    /// Which set of indices spreads the first factor, if that is sparse.
    index_set: Option<usize>,
}

/// What MODE and the instruction make of the edges of the range.
#[derive(Clone, Copy)]
struct Rules {
    flushes_factors: bool,
    flushes_addend: bool,
    flushes_result: bool,
    overflow: Overflow,
}

impl Product {
    fn new<A: Factor, B: Factor, C: Sum>(
        op: &Op,
        family: Family,
        size: usize,
        depth: usize,
    ) -> Self {
        let blocks = match family {
            Family::Mfma => {
                op.words(Role::Dst) * 32 * 64 / (C::NUMBER.width() as usize * size * size)
            }
            Family::Wmma => 1,
        };
        Self {
            family,
            size,
            depth,
            blocks,
            factors: [A::number(op, 0), B::number(op, 1)],
            sum: C::NUMBER,
            addend: C::NUMBER,
            runs: None,
            broadcasts: false,
            index_set: None,
        }
    }

    /// How many rows the first factor has in all its blocks, and how many columns the second has.
    fn lines(&self) -> usize {
        self.size * self.blocks
    }

    fn rules(&self, context: &Context, op: &Op) -> Rules {
        let (facts, mode) = (context.wave.facts, context.wave.fpu.mode());
        let always_flushes = op.has(Trait::Flushes);
        let factors_obey = self.factors[0] == Number::F32;
        let sums_obey = factors_obey && !facts.matrix_sums_keep_denormals;
        let denormals = mode.denormals_single;
        let saturates = match (self.family, self.sum) {
            (Family::Mfma, _) => facts.matrix_sums_saturate && mode.saturate_f16,
            (Family::Wmma, Number::Integer { .. }) => op.modifier(Modifier::Clamp) != 0,
            (Family::Wmma, float) => float.width() == 16 && mode.saturate_f16,
        };
        Rules {
            flushes_factors: always_flushes || factors_obey && !denormals.keep_inputs,
            flushes_addend: always_flushes || sums_obey && !denormals.keep_inputs,
            flushes_result: always_flushes || sums_obey && !denormals.keep_outputs,
            overflow: match saturates {
                true => Overflow::Saturate,
                false => Overflow::Escape,
            },
        }
    }

    /// The lane that each lane's part of a factor comes from, if that is not itself.
    fn broadcast(&self, op: &Op, side: usize) -> Option<[usize; 64]> {
        let control = op.modifier([Modifier::Cbsz, Modifier::Blgp][side]) as usize;
        if !self.broadcasts || control == 0 {
            return None;
        }
        let shared = ((1 << control) - 1) % self.blocks * self.size;
        let chosen = op.modifier(Modifier::Abid) as usize * self.size;
        Some(std::array::from_fn(|lane| match (side, control) {
            (0, _) => lane & !shared | chosen & shared,
            (_, 1 | 2) => lane % 32 + 32 * (control - 1),
            (_, 3) => (lane + 16) % 64,
            _ => lane % 16 + 16 * (control - 4),
        }))
    }

    /// The step of the inner products that is the `item`th of `items` in one of `groups` groups of lanes.
    fn step_of(
        &self,
        [group, groups]: [usize; 2],
        [item, items]: [usize; 2],
        words: usize,
    ) -> usize {
        match self.family {
            // The second four registers go on where the last group's first four end.
            Family::Mfma if words == 8 => in_runs_of(items / 2, [group, groups], item),
            // The upper half of a wave64 holds what a wave32 has in its later registers.
            Family::Wmma if groups == 4 => [0, 2, 1, 3][group] * items + item,
            _ => group * items + item,
        }
    }

    #[inline(always)]
    fn read_factor(&self, context: &Context, op: &Op, side: usize, copy: usize, terms: &mut Terms) {
        let (role, number) = ([Role::Src0, Role::Src1][side], self.factors[side]);
        let index_set = self.index_set.filter(|_| side == 0);
        let steps = self.depth >> u32::from(index_set.is_some());
        let (lines, words) = (self.lines(), op.words(role));
        let items = words * 32 / number.width() as usize;
        let groups = steps / items;
        let negated = [Modifier::NegLo, Modifier::NegHi].map(|half| {
            let bits = op.modifier(half) | op.modifier(Modifier::Neg);
            bits >> side & 1 == 1 && !matches!(number, Number::Integer { .. })
        });
        let mut own = registers(context, op, role);
        if let Some(sources) = self.broadcast(op, side) {
            let moved = |register: &Vgpr| Vgpr(sources.map(|lane| register.0[lane]));
            own = own[..words].iter().map(moved).collect();
        }
        let scales = match self.family {
            Family::Mfma => scales(context, op, side),
            Family::Wmma => block_scales(context, op, side),
        };
        let scale_block = if op.has(Trait::Scale16) {
            SCALE_BLOCK / 2
        } else {
            SCALE_BLOCK
        };

        let indices = index_set.map(|set| (set, registers(context, op, Role::Src2)));
        let Terms { values, partners } = terms;
        values.resize(steps * lines, 0.0);
        partners.resize(index_set.map_or(0, |_| values.len()), 0);
        for item in 0..items {
            for group in 0..groups {
                let step = match self.runs.map(|runs| runs[side]) {
                    Some(run) => in_runs_of(run, [group, groups], item),
                    None => self.step_of([group, groups], [item, items], words),
                };
                for line in (0..lines / ROW).map(|row| ROW * row) {
                    let lane = group * lines + line + copy * ROW;
                    let place = step * lines + line;
                    let mut elements = number.read(&own, item, lane);
                    if negated[item % 2] {
                        elements.iter_mut().for_each(|it| *it = -*it);
                    }
                    if let Some(scales) = &scales {
                        let scales = &scales[step / scale_block * lines + line..][..ROW];
                        (elements.iter_mut().zip(scales)).for_each(|(it, scale)| *it *= scale);
                    }
                    values[place..][..ROW].copy_from_slice(&elements);
                    // Two elements are stored of each four.
                    if let Some((set, indices)) = &indices {
                        let item = (set * items + item) % (16 * op.words(Role::Src2));
                        for (partner, index) in partners[place..]
                            .iter_mut()
                            .zip(fields(indices, item, 2, lane))
                        {
                            *partner = step / 2 * 4 + index as usize;
                        }
                    }
                }
            }
        }
    }

    /// Where among the sums a row starts, counted through the blocks. They lie item by item, then lane by lane.
    #[inline(always)]
    fn place_of(&self, context: &Context, line: usize) -> usize {
        // Seen to be a power of two, it divides quickly.
        let groups = 1 << (context.wave.lanes().ilog2() - self.size.ilog2());
        let (sum, group) = match self.family {
            Family::Mfma if self.sum == Number::F64 => {
                let (block, row) = (line / self.size, line % self.size);
                let rows = groups / self.blocks;
                (row / rows, block + self.blocks * (row % rows))
            }
            // A lane has four rows in a run.
            Family::Mfma => (line / 4 / groups * 4 + line % 4, line / 4 % groups),
            Family::Wmma if context.wave.facts.matrix_rows_alternate => {
                (line / groups, line % groups)
            }
            Family::Wmma if groups == 2 => (line % 8, line / 8),
            Family::Wmma => (line % 4, line / 8 + line / 4 % 2 * 2),
        };
        sum * context.wave.lanes() + group * self.size
    }

    /// For each row of the sums, the item that holds it and its first lane.
    #[inline(always)]
    fn sum_places(&self, context: &Context, op: &Op) -> impl Fn(usize) -> [usize; 2] + use<> {
        let rows = (context.wave.lanes() / ROW).ilog2();
        // Where each sum has a register to itself, `op_sel` chooses the half.
        let (stride, first) = match self.sum.width() {
            16 if context.wave.facts.matrix_rows_alternate => {
                (2, op.modifier(Modifier::OpSel) as usize >> 2 & 1)
            }
            _ => (1, 0),
        };
        move |index| {
            [
                first + stride * (index >> rows),
                ROW * (index % (1 << rows)),
            ]
        }
    }

    #[inline(always)]
    fn read_addend(&self, context: &Context, op: &Op, sums: &mut Vec<f64>) {
        let role = match self.index_set {
            Some(_) => Role::Dst,
            None => Role::Src2,
        };
        let constant = match op.instruction.operand(role).map(|it| it.value) {
            Some(Value::Inline(constant)) => Some(self.addend.constant(constant)),
            _ => None,
        };
        sums.resize(self.lines() * self.size, 0.0);
        if let Some(value) = constant {
            sums.fill(value);
        } else {
            let (own, place) = (registers(context, op, role), self.sum_places(context, op));
            for (index, row) in sums.as_chunks_mut().0.iter_mut().enumerate() {
                let [item, lane] = place(index);
                *row = self.addend.read(&own, item, lane);
            }
        }
        if let Number::Float(_) = self.sum {
            let has = |modifier| op.modifier(modifier) >> 2 & 1 == 1;
            if has(Modifier::NegHi) {
                sums.iter_mut().for_each(|it| *it = it.abs());
            }
            if has(Modifier::NegLo) || has(Modifier::Neg) {
                sums.iter_mut().for_each(|it| *it = -*it);
            }
        }
    }

    /// Takes each sum through `step` with each pair of its terms, in the order of the depth.
    /// The sums of `ROWS` by `WIDTH` elements stay in the host's registers meanwhile.
    #[inline(always)]
    fn accumulate_by<const WIDTH: usize, const SPARSE: bool, F: Float>(
        &self,
        context: &Context,
        [a, b]: &[Terms; 2],
        sums: &mut [f64],
        step: impl Fn(F, F, F) -> F,
    ) {
        const ROWS: usize = 4;
        let lines = self.lines();
        for first in (0..lines).step_by(ROWS) {
            let mut places = [0; ROWS];
            for (row, place) in places.iter_mut().enumerate() {
                *place = self.place_of(context, first + row);
            }
            for offset in (0..self.size).step_by(WIDTH) {
                let column = (first & !(self.size - 1)) + offset;
                let mut totals = [[F::zero(false); WIDTH]; ROWS];
                for (totals, place) in totals.iter_mut().zip(places) {
                    *totals = narrowed(&sums[place + offset..]);
                }
                for (own, left) in a.values.chunks_exact(lines).enumerate() {
                    let left: [F; ROWS] = narrowed(&left[first..]);
                    let dense: [F; WIDTH] = narrowed(&b.values[own * lines + column..]);
                    let partners = a.partners.get(own * lines + first..);
                    for row in 0..ROWS {
                        let right = match partners.filter(|_| SPARSE) {
                            Some(steps) => narrowed(&b.values[steps[row] * lines + column..]),
                            None => dense,
                        };
                        for at in 0..WIDTH {
                            totals[row][at] = step(left[row], right[at], totals[row][at]);
                        }
                    }
                }
                for (totals, place) in totals.iter().zip(places) {
                    for (own, total) in sums[place + offset..][..WIDTH].iter_mut().zip(totals) {
                        *own = total.widen();
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn accumulate<F: Float>(
        &self,
        context: &Context,
        factors: &[Terms; 2],
        sums: &mut [f64],
        step: impl Fn(F, F, F) -> F,
    ) {
        match self.size {
            4 => self.accumulate_by::<4, false, F>(context, factors, sums, step),
            _ if self.index_set.is_some() => {
                self.accumulate_by::<16, true, F>(context, factors, sums, step)
            }
            _ => self.accumulate_by::<16, false, F>(context, factors, sums, step),
        }
    }

    /// How many copies of the factors must be multiplied. Where the first two rows of lanes have one
    /// each, those are usually equal, and then the first serves for both.
    #[inline(always)]
    fn copies(&self, context: &Context, op: &Op) -> usize {
        if self.family != Family::Wmma || !context.wave.facts.matrix_factors_repeat {
            return 1;
        }
        let repeats = |role| {
            let own = registers(context, op, role);
            let mut own = own.iter().take(op.words(role));
            own.all(|it| it.0[..ROW] == it.0[ROW..2 * ROW])
        };
        match repeats(Role::Src0) && repeats(Role::Src1) {
            true => 1,
            false => 2,
        }
    }

    /// Works out the sums of every `copies`th row of lanes, from the factors in row `copy`.
    #[inline(always)]
    fn multiply(
        &self,
        context: &mut Context,
        op: &Op,
        [copy, copies]: [usize; 2],
        tiles: &mut Tiles,
    ) {
        let Tiles { factors, sums } = tiles;
        let rules = self.rules(context, op);
        for (side, terms) in factors.iter_mut().enumerate() {
            self.read_factor(context, op, side, copy, terms);
            if rules.flushes_factors {
                self.factors[side].flush(&mut terms.values);
            }
        }
        self.read_addend(context, op, sums);
        if rules.flushes_addend {
            self.sum.flush(sums);
        }
        let is_plain = !rules.flushes_result && rules.overflow == Overflow::Escape;
        match self.factors[0] {
            Number::F32 if is_plain => self.accumulate(context, factors, sums, f32::mul_add),
            Number::F32 => self.accumulate(context, factors, sums, |a, b, sum| {
                rules.single_fma(a, b, sum)
            }),
            // Narrow products are exact, and hardware adds several of them up before it rounds.
            _ => self.accumulate(context, factors, sums, f64::mul_add),
        }
        if rules.flushes_result {
            self.sum.flush(sums);
        }
        let place = self.sum_places(context, op);
        let registers = &mut context.wave.rows[op.row(Role::Dst)..];
        let rows = sums.as_chunks().0.iter().enumerate();
        for (index, row) in rows.skip(copy).step_by(copies) {
            self.sum.write(registers, place(index), row, rules.overflow);
        }
    }

    #[inline(never)]
    fn run(&self, context: &mut Context, op: &Op) -> Step {
        let mut tiles = context.common.tiles.take().unwrap_or_default();
        context.simd.run(
            #[inline(always)]
            |_| {
                let copies = self.copies(context, op);
                for copy in 0..copies {
                    self.multiply(context, op, [copy, copies], &mut tiles);
                }
            },
        );
        context.common.tiles = Some(tiles);
        Ok(())
    }
}

/// The step that a group of lanes has as its `item`th, if the groups take turns to have `run` of them.
#[inline(always)]
fn in_runs_of(run: usize, [group, groups]: [usize; 2], item: usize) -> usize {
    (item / run * groups + group) * run + item % run
}

/// The first of some values, in a type that holds them exactly.
#[inline(always)]
fn narrowed<const COUNT: usize, F: Float>(values: &[f64]) -> [F; COUNT] {
    let mut narrow = [F::zero(false); COUNT];
    for (own, &value) in narrow.iter_mut().zip(&values[..COUNT]) {
        *own = F::nearest(value);
    }
    narrow
}

impl Rules {
    #[inline(always)]
    fn single_fma(self, a: f32, b: f32, sum: f32) -> f32 {
        match a.mul_add(b, sum) {
            result if result.is_infinite() && self.overflow == Overflow::Saturate => {
                saturated(a.widen() * b.widen() + sum.widen())
            }
            result if self.flushes_result => result.flushed(),
            result => result,
        }
    }
}

/// Each lane's scale, from the byte that two modifiers choose or from a constant's exponent.
fn scales(context: &Context, op: &Op, side: usize) -> Option<Vec<f64>> {
    let role = [Role::Scale0, Role::Scale1][side];
    if let Value::Inline(constant) = op.instruction.operand(role)?.value {
        let exponent = f32::from_raw(constant.bits(wavetrap_isa::Element::F32)).exponent_field();
        return Some(vec![scale_factor(exponent as u8); 64]);
    }
    let [low, high] =
        [Modifier::OpSel, Modifier::OpSelHi].map(|it| op.modifier(it) as usize >> side & 1);
    let exponent = |lane| context.lane_element(op.storage(role), lane, 2 * high + low, 8);
    Some(
        (0..64)
            .map(|lane| scale_factor(exponent(lane) as u8))
            .collect(),
    )
}

/// The scales of a factor's 16 lines, block after block. A lane has a byte for each block of one line.
fn block_scales(context: &Context, op: &Op, side: usize) -> Option<Vec<f64>> {
    let role = [Role::Scale0, Role::Scale1][side];
    let [row, format] = [
        [Modifier::MatrixAScale, Modifier::MatrixAScaleFmt],
        [Modifier::MatrixBScale, Modifier::MatrixBScaleFmt],
    ][side]
        .map(|it| op.modifier(it) as usize);
    let value = |byte: u32| match format {
        0 => scale_factor(byte as u8),
        1 => Format::E5M3.decode(byte.into()),
        _ => Format::FP8.decode((byte & 0x7f).into()),
    };
    let (operand, place) = (op.instruction.operand(role)?, op.storage(role));
    let blocks = (0..8).flat_map(|block| {
        // All blocks share a scalar's low byte.
        let byte = block % (4 * op.words(role).max(1)) * usize::from(place.row().is_some());
        (0..16).map(move |line| match operand.value {
            Value::Inline(_) => 1.0,
            _ => value(context.lane_element(place, 16 * row + line, byte, 8) as u32),
        })
    });
    Some(blocks.collect())
}

impl Product {
    /// A product of gfx1250, whose factors are laid out by the width of their elements.
    fn in_runs<A: Factor, B: Factor, C: Sum>(op: &Op, depth: usize) -> Self {
        let mut product = Self::new::<A, B, C>(op, Family::Wmma, 16, depth);
        let is_mixed = op.instruction.modifier(Modifier::MatrixAFmt).is_some();
        let run = |number: Number| match number.width() {
            32 => 0,
            16 => 1,
            8 => 2 + usize::from(is_mixed),
            _ => 4,
        };
        product.runs = Some(
            product
                .factors
                .map(|it| op.facts().matrix_runs[run(it)] as usize),
        );
        product
    }
}

pub(super) fn in_runs<A: Factor, B: Factor, C: Sum, const DEPTH: usize>(
    context: &mut Context,
    op: &Op,
) -> Step {
    let mut product = Product::in_runs::<A, B, C>(op, DEPTH);
    if op
        .instruction
        .operand(Role::Src2)
        .is_some_and(|it| it.ty == Type::B256)
        && C::NUMBER.width() == 16
    {
        product.addend = Number::F32;
    }
    product.run(context, op)
}

/// A run of the dense factor is twice as long as the run of the sparse one that meets it.
pub(super) fn sparse_in_runs<A: Factor, B: Factor, C: Sum, const DEPTH: usize>(
    context: &mut Context,
    op: &Op,
) -> Step {
    let mut product = Product::in_runs::<A, B, C>(op, DEPTH);
    product.runs = product.runs.map(|[a, b]| [a, 2 * b]);
    product.index_set = Some(op.modifier(Modifier::IndexKey) as usize);
    product.run(context, op)
}

pub(super) fn cdna<A: Factor, B: Factor, C: Sum, const SIZE: usize, const DEPTH: usize>(
    context: &mut Context,
    op: &Op,
) -> Step {
    let mut product = Product::new::<A, B, C>(op, Family::Mfma, SIZE, DEPTH);
    product.broadcasts = A::BROADCASTS && C::NUMBER != Number::F64;
    product.run(context, op)
}

pub(super) fn cdna_sparse<A: Factor, B: Factor, C: Sum, const SIZE: usize, const DEPTH: usize>(
    context: &mut Context,
    op: &Op,
) -> Step {
    let mut product = Product::new::<A, B, C>(op, Family::Mfma, SIZE, DEPTH);
    product.index_set = Some(match op.modifier(Modifier::Cbsz) % 4 {
        0 => op.modifier(Modifier::Abid) as usize,
        _ => 0,
    });
    product.run(context, op)
}

pub(super) fn rdna<A: Factor, B: Factor, C: Sum, const SIZE: usize, const DEPTH: usize>(
    context: &mut Context,
    op: &Op,
) -> Step {
    Product::new::<A, B, C>(op, Family::Wmma, SIZE, DEPTH).run(context, op)
}

pub(super) fn rdna_sparse<A: Factor, B: Factor, C: Sum, const SIZE: usize, const DEPTH: usize>(
    context: &mut Context,
    op: &Op,
) -> Step {
    let mut product = Product::new::<A, B, C>(op, Family::Wmma, SIZE, DEPTH);
    product.index_set = Some(op.modifier(Modifier::IndexKey) as usize);
    product.run(context, op)
}
