//! The loop that takes a behaviour over blocks of lanes, whether of one wave or of a gang.

use std::marker::PhantomData;

use super::lane::{ARGS, Alu, BlockFunction, Function, LaneFunction};
use crate::fpu::{Denormals, FloatMode, Fpu};
use crate::simd::{BLOCK, Block, Simd, lanes_in};

/// The blocks that hold one argument.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Input {
    /// The first block of its low words, and of its high words.
    pub(crate) first: [u32; 2],
    /// All ones, or zero where one block serves for all.
    spread: u32,
}

impl Input {
    /// Each block of lanes has its own, from these on.
    pub(crate) const fn rows(low: usize, high: usize) -> Self {
        Self {
            first: [low as u32, high as u32],
            spread: u32::MAX,
        }
    }

    /// All blocks of lanes share these.
    pub(crate) const fn shared(low: usize, high: usize) -> Self {
        Self {
            spread: 0,
            ..Self::rows(low, high)
        }
    }

    /// A row of a wave's own storage, and the next.
    pub(super) const fn of_wave(row: usize) -> Self {
        Self::rows(2 * row, 2 * row + 2)
    }

    /// Where the low or the high words of one block of lanes are.
    #[inline(always)]
    pub(crate) const fn index(self, word: usize, block: usize) -> usize {
        self.first[word] as usize + (block & self.spread as usize)
    }

    /// Both words of one lane. The last register has no next, and no behaviour asks for that.
    #[inline]
    pub(super) fn value(self, blocks: &[Block], block: usize, lane: usize) -> u64 {
        let word = |word| blocks.get(self.index(word, block)).map_or(0, |it| it[lane]);
        u64::from(word(1)) << 32 | u64::from(word(0))
    }
}

/// What one call of a behaviour on all lanes reads and writes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lanes {
    pub(crate) inputs: [Input; ARGS],
    /// The first block of the result's low words, and of its high words.
    pub(crate) output: [u32; 2],
    pub(crate) alu: Alu,
}

impl Lanes {
    #[inline]
    pub(crate) const fn with_output(self, output: Input) -> Self {
        Self {
            output: output.first,
            ..self
        }
    }
}

/// The registers that a loop works on, and the lanes that it is to compute.
pub(crate) struct Sweep<'a> {
    pub(crate) blocks: &'a mut [Block],
    /// A bit for each block of a row that is to be computed.
    pub(crate) chosen: u64,
    /// The first block of a row that is the upper half of a wave64.
    pub(crate) upper_halves: usize,
    /// The lanes to write, block by block.
    pub(crate) active: &'a [u32],
    /// Where the flags of those lanes go, if the behaviour has any.
    pub(crate) flags: &'a mut [u32],
    /// A bit for each argument whose first block serves for all this time.
    pub(crate) shared: u8,
    pub(crate) mode: FloatMode,
}

impl Sweep<'_> {
    /// The number that a block's first lane has in its wave.
    #[inline(always)]
    pub(super) fn first_lane(&self, block: usize) -> u32 {
        BLOCK as u32 * u32::from(block >= self.upper_halves)
    }

    /// A copy that no store can reach, so that it stays in the host's registers.
    #[inline(always)]
    fn own_copy(&self, lanes: &Lanes) -> Lanes {
        let mut lanes = *lanes;
        for (index, input) in lanes.inputs.iter_mut().enumerate() {
            input.spread &= u32::from(self.shared >> index & 1).wrapping_sub(1);
        }
        lanes
    }

    #[inline(always)]
    fn flushes(&self, lanes: &Lanes) -> bool {
        lanes.alu.flushes || !self.mode.denormals_single.keep_inputs
    }

    /// The unit of a loop. Where `singles` is a constant, the float mode and the clamp fold away.
    #[inline(always)]
    fn unit(&self, singles: Denormals, lanes: &Lanes) -> Alu {
        Alu {
            fpu: Fpu::usual(singles, self.mode),
            clamp: false,
            ..lanes.alu
        }
    }
}

/// Runs a behaviour on all lanes.
///
/// It takes the behaviour a second time, as a pointer. A generic call of the function itself goes
/// through a shim that cannot be forced inline, which keeps the loop from being vectorised.
pub(crate) struct Loop<Pointer, Shape>(PhantomData<(Pointer, Shape)>);

impl<Pointer: BlockFunction<Shape>, Shape> Loop<Pointer, Shape> {
    #[inline]
    pub(crate) fn of(_: impl LaneFunction<Shape, Pointer = Pointer>) -> Self {
        Self(PhantomData)
    }

    #[inline(always)]
    pub(crate) fn run(self, function: Pointer, simd: Simd, sweep: &mut Sweep, lanes: &Lanes) {
        if Pointer::HAS_SINGLE && sweep.flushes(lanes) {
            Self::run_with(Denormals::FLUSH, function, simd, sweep, lanes)
        } else {
            Self::run_with(Denormals::KEEP, function, simd, sweep, lanes)
        }
    }

    #[inline(always)]
    fn run_with(
        singles: Denormals,
        function: Pointer,
        simd: Simd,
        sweep: &mut Sweep,
        lanes: &Lanes,
    ) {
        let (alu, lanes) = (sweep.unit(singles, lanes), sweep.own_copy(lanes));
        let mut sweep = Sweep {
            blocks: sweep.blocks,
            flags: sweep.flags,
            ..*sweep
        };
        for block in lanes_in(sweep.chosen) {
            function.call_block(simd, alu, &mut sweep, &lanes, block);
        }
    }
}

impl Function {
    /// Computes the chosen blocks, in a usual float mode.
    #[inline(always)]
    pub(crate) fn sweep(&self, simd: Simd, sweep: &mut Sweep, lanes: &Lanes) {
        match self.all {
            Some(all) if simd.has_loops() => all(simd, sweep, lanes),
            _ => self.sweep_by_lane(sweep, lanes),
        }
    }

    #[inline(never)]
    fn sweep_by_lane(&self, sweep: &mut Sweep, lanes: &Lanes) {
        let lanes = &sweep.own_copy(lanes);
        let mut alu = match sweep.flushes(lanes) {
            true => sweep.unit(Denormals::FLUSH, lanes),
            false => sweep.unit(Denormals::KEEP, lanes),
        };
        for block in lanes_in(sweep.chosen) {
            sweep.flags[block] = 0;
            for lane in lanes_in(sweep.active[block].into()) {
                alu.lane = sweep.first_lane(block) + lane as u32;
                let args = lanes.inputs.map(|it| it.value(sweep.blocks, block, lane));
                let outcome = (self.one)(&mut alu, &args);
                for word in 0..self.words {
                    let register = &mut sweep.blocks[lanes.output[word] as usize + block];
                    register[lane] = (outcome.value >> (32 * word)) as u32;
                }
                sweep.flags[block] |= u32::from(outcome.flag == Some(true)) << lane;
            }
        }
    }
}
