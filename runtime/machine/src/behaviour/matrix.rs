//! Matrix products. They use every lane, whatever EXEC says.
//!
//! Both factors are laid out alike: a lane holds a run of one row of the first, or of one column
//! of the second, and groups of lanes hold further blocks and then further runs.

use wavetrap_isa::internal::Trait;
use wavetrap_isa::{Access, Modifier, Role};

use super::packing::scale_factor;
use super::tile::{Factor, Reading, Sum};
use crate::context::{Context, Step};
use crate::op::Op;
use crate::plumbing::Alu;

const FACTORS: [Role; 2] = [Role::Src0, Role::Src1];

/// The most elements that a factor has.
const ELEMENTS: usize = 2048;

/// `blocks` products of `size` × `depth` by `depth` × `size` elements.
#[derive(Clone, Copy)]
struct Shape {
    size: usize,
    depth: usize,
    blocks: usize,
}

/// The rows of the first factor or the columns of the second, block after block.
struct Lines([f64; ELEMENTS]);

impl Shape {
    /// Reads a factor. `lane_of` redirects lanes, and a sparse one has `picks` to spread its elements by.
    fn read(
        self,
        context: &Context,
        op: &Op,
        side: usize,
        reading: Reading,
        lane_of: impl Fn(usize) -> usize,
        picks: Option<usize>,
    ) -> Lines {
        let (role, lines) = (FACTORS[side], self.size * self.blocks);
        let items = op.words(role) * 32 / reading.width() as usize;
        let run = if picks.is_some() { 2 * items } else { items };
        let negated = match reading {
            Reading::Integer { .. } => [false; 2],
            _ => [Modifier::NegLo, Modifier::NegHi]
                .map(|it| (op.modifier(it) | op.modifier(Modifier::Neg)) >> side & 1 == 1),
        };
        // Bytes of a mixed product lie in two runs, so that they meet narrower elements of the same depth.
        let is_split = items == 32 && reading.width() == 8 && !op.has(Trait::Sparse);
        let mut values = Lines([0.0; ELEMENTS]);
        for lane in 0..lines * (self.depth / run) {
            let (line, group) = (lane % lines, lane / lines);
            for item in 0..items {
                let bits =
                    context.lane_element(op.place(role), lane_of(lane), item, reading.width());
                let depth = match picks {
                    Some(set) => {
                        let pick = context.lane_element(
                            op.place(Role::Src2),
                            lane,
                            (set * items + item) % 16,
                            2,
                        );
                        group * run + item / 2 * 4 + pick as usize
                    }
                    None if is_split => item / 16 * self.depth / 2 + group * 16 + item % 16,
                    None => group * run + item,
                };
                let value = reading.decode(bits)
                    * self.scale(context, op, side, line + lines * (depth / 32));
                values.0[line * self.depth + depth] =
                    if negated[item % 2] { -value } else { value };
            }
        }
        values
    }

    /// The scale that a lane holds for 32 elements, in the byte that two modifiers choose.
    fn scale(self, context: &Context, op: &Op, side: usize, lane: usize) -> f64 {
        let place = op.place([Role::Scale0, Role::Scale1][side]);
        if place == Default::default() {
            return 1.0;
        }
        let [low, high] =
            [Modifier::OpSel, Modifier::OpSelHi].map(|it| op.modifier(it) as usize >> side & 1);
        scale_factor(context.lane_element(place, lane, 2 * high + low, 8) as u8)
    }

    /// `place` gives the lane and the item of a block's row and column.
    fn multiply<C: Sum>(
        self,
        context: &mut Context,
        op: &Op,
        [a, b]: [Lines; 2],
        place: impl Fn(usize, usize, usize) -> (usize, usize),
    ) -> Step {
        let alu = Alu {
            clamp: op.modifier(Modifier::Clamp) != 0,
            ..Alu::PLAIN
        };
        let addend = if op
            .instruction
            .operand(Role::Dst)
            .is_some_and(|it| it.access == Access::ReadWrite)
        {
            Role::Dst
        } else {
            Role::Src2
        };
        let sign = |modifiers: u32| {
            u64::from(modifiers >> 2 & 1 == 1 && C::ELEMENT.is_float()) << (C::WIDTH - 1)
        };
        let cleared = sign(op.modifier(Modifier::NegHi));
        let flipped = sign(op.modifier(Modifier::NegLo) | op.modifier(Modifier::Neg));
        let line = |block: usize, index: usize| (block * self.size + index) * self.depth;
        let cells = self.size * self.size;
        let cells =
            (0..self.blocks * cells).map(|at| (at / cells, at % cells / self.size, at % self.size));
        // The addend may overlap the destination, so nothing is written until all is read.
        let mut sums = [0; ELEMENTS];
        for (sum, (block, row, column)) in sums.iter_mut().zip(cells.clone()) {
            let (lane, item) = place(block, row, column);
            let addend = C::addend(context, op, addend, lane, item).to_lane() & !cleared ^ flipped;
            let pairs = a.0[line(block, row)..]
                .iter()
                .zip(&b.0[line(block, column)..])
                .take(self.depth);
            *sum = C::from_lane(addend)
                .accumulate(&alu, pairs.map(|(&a, &b)| (a, b)))
                .to_lane();
        }
        for (sum, (block, row, column)) in sums.into_iter().zip(cells) {
            let (lane, item) = place(block, row, column);
            context.set_lane_element(op.row(Role::Dst), lane, item, C::WIDTH, sum);
        }
        Ok(())
    }

    /// Where CDNA keeps a sum. A lane has four rows in a run, or one of doubles.
    fn cdna_place<C: Sum>(self, block: usize, row: usize, column: usize) -> (usize, usize) {
        if C::WIDTH == 64 {
            let groups = 64 / (self.size * self.blocks);
            return (
                column + self.size * (block + self.blocks * (row % groups)),
                row / groups,
            );
        }
        let (groups, run) = (64 / self.size, (block * self.size + row) / 4);
        (
            column + self.size * (run % groups),
            run / groups * 4 + row % 4,
        )
    }

    fn rdna(size: usize, depth: usize) -> Self {
        Self {
            size,
            depth,
            blocks: 1,
        }
    }

    fn cdna<C: Sum>(op: &Op, size: usize, depth: usize) -> Self {
        let blocks = op.words(Role::Dst) * 32 * 64 / (C::WIDTH as usize * size * size);
        Self {
            size,
            depth,
            blocks,
        }
    }
}

pub(super) fn cdna<A: Factor, B: Factor, C: Sum, const SIZE: usize, const DEPTH: usize>(
    context: &mut Context,
    op: &Op,
) -> Step {
    let shape = Shape::cdna::<C>(op, SIZE, DEPTH);
    // Products of doubles and of mixed formats use these fields for other things.
    let is_rearranged = C::WIDTH == 32 && SIZE * DEPTH < ELEMENTS;
    let [cbsz, abid, blgp] = [Modifier::Cbsz, Modifier::Abid, Modifier::Blgp]
        .map(|it| op.modifier(it) as usize * usize::from(is_rearranged));
    let shared = ((1 << cbsz) - 1) % shape.blocks * SIZE;
    let broadcast = |lane: usize| lane & !shared | (abid * SIZE) & shared;
    let patterned = |lane: usize| match blgp {
        0 => lane,
        1 | 2 => lane % 32 + 32 * (blgp - 1),
        3 => (lane + 16) % 64,
        _ => lane % 16 + 16 * (blgp - 4),
    };
    let a = shape.read(context, op, 0, A::reading(op, 0), broadcast, None);
    let b = shape.read(context, op, 1, B::reading(op, 1), patterned, None);
    shape.multiply::<C>(context, op, [a, b], |block, row, column| {
        shape.cdna_place::<C>(block, row, column)
    })
}

fn factors<A: Factor, B: Factor>(
    context: &Context,
    op: &Op,
    shape: Shape,
    picks: Option<u32>,
) -> [Lines; 2] {
    [
        shape.read(
            context,
            op,
            0,
            A::reading(op, 0),
            |lane| lane,
            picks.map(|set| set as usize),
        ),
        shape.read(context, op, 1, B::reading(op, 1), |lane| lane, None),
    ]
}

pub(super) fn cdna_sparse<A: Factor, B: Factor, C: Sum, const SIZE: usize, const DEPTH: usize>(
    context: &mut Context,
    op: &Op,
) -> Step {
    let shape = Shape::cdna::<C>(op, SIZE, DEPTH);
    let set = if op.modifier(Modifier::Cbsz) == 0 {
        op.modifier(Modifier::Abid)
    } else {
        0
    };
    let factors = factors::<A, B>(context, op, shape, Some(set));
    shape.multiply::<C>(context, op, factors, |block, row, column| {
        shape.cdna_place::<C>(block, row, column)
    })
}

/// Where RDNA keeps a sum.
fn rdna_place<C: Sum>(
    context: &Context,
    op: &Op,
) -> impl Fn(usize, usize, usize) -> (usize, usize) + use<C> {
    let groups = context.wave.lanes() / 16;
    let alternates = context.wave.facts.matrix_rows_alternate;
    let (per_word, half) = (
        32 / C::WIDTH as usize,
        op.modifier(Modifier::OpSel) as usize >> 2 & 1,
    );
    move |_, row, column| match groups {
        _ if alternates => (row % groups * 16 + column, row / groups * per_word + half),
        2 => (row / 8 * 16 + column, row % 8),
        _ => (row / 8 * 16 + row / 4 % 2 * 32 + column, row % 4),
    }
}

pub(super) fn rdna<A: Factor, B: Factor, C: Sum, const SIZE: usize, const DEPTH: usize>(
    context: &mut Context,
    op: &Op,
) -> Step {
    let shape = Shape::rdna(SIZE, DEPTH);
    let factors = factors::<A, B>(context, op, shape, None);
    shape.multiply::<C>(context, op, factors, rdna_place::<C>(context, op))
}

pub(super) fn rdna_sparse<A: Factor, B: Factor, C: Sum, const SIZE: usize, const DEPTH: usize>(
    context: &mut Context,
    op: &Op,
) -> Step {
    let shape = Shape::rdna(SIZE, DEPTH);
    let factors = factors::<A, B>(context, op, shape, Some(op.modifier(Modifier::IndexKey)));
    shape.multiply::<C>(context, op, factors, rdna_place::<C>(context, op))
}
