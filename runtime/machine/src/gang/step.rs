//! The steps that instructions are translated into, and what each does to the selected waves.

use super::access::Access;
use super::alone::{Alone, Done};
use super::registers::{EXEC, SCC_ARGUMENT};
use super::waves::{Waves, each_of};
use crate::plumbing::{Dpp, Function, Input, Lanes, Merge, Source, Sweep, Word, side_by_side};
use crate::simd::{BLOCK, Block, Simd, block_of, lanes_in};
use crate::wave::vectors::row;

/// Which instruction of a stretch a step belongs to.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub(super) pc: u64,
    pub(super) index: usize,
}

/// What a scalar instruction sets SCC to.
#[derive(Clone, Copy)]
pub(super) enum SccFrom {
    Nothing,
    Flag,
    /// Whether its value is not zero.
    Value,
}

/// `from` and `to` are blocks: that of a scalar register, or the first of a row.
pub(super) enum Step {
    Vector(Function, Lanes),
    /// Gives every lane of a wave its scalar. If all waves have one value, one block serves as the argument.
    Share {
        from: usize,
        words: usize,
        to: Input,
        argument: Option<usize>,
    },
    /// Gives each lane its bit of a mask.
    ExpandMask {
        from: usize,
        to: usize,
    },
    /// Applies a source's modifiers, where those only shift and mask.
    Change {
        from: usize,
        to: usize,
        word: Word,
    },
    /// Applies any others.
    Select {
        from: usize,
        to: usize,
        source: Source,
    },
    Copy {
        from: usize,
        to: usize,
    },
    /// Puts a value in a part of a register.
    Merge {
        from: Input,
        word: Word,
        merge: Merge,
        to: usize,
    },
    /// Puts the two rows of results in the halves of a register.
    JoinHalves {
        to: usize,
    },
    Clamp(usize),
    /// Moves a source's lanes, and leaves only those active that may be written. `from` is a row.
    MoveLanes {
        dpp: Box<Dpp>,
        from: usize,
        words: usize,
    },
    KeepFlags {
        to: usize,
        words: usize,
    },
    NoteExec,
    Scalar(Function, Lanes, SccFrom),
    ExpandScc,
    CopyScalar {
        from: usize,
        to: usize,
        words: usize,
    },
    /// Reads the lane that a scalar names, or else the first active one.
    ReadLane {
        from: usize,
        lane: Option<usize>,
        to: usize,
    },
    WriteLane {
        from: usize,
        lane: usize,
        to: usize,
    },
    Access(Box<Access>),
    ScalarLoad(Box<Alone>),
    Alone(Box<Alone>),
}

impl Waves<'_> {
    /// Only the first step of an instruction can fail.
    #[inline(always)]
    pub(super) fn run_step(&mut self, simd: Simd, step: &Step, at: Position) -> Result<(), Done> {
        let layout = self.registers.layout;
        match *step {
            Step::Vector(ref function, ref lanes) => {
                let mut sweep = Sweep {
                    blocks: self.registers.blocks_mut(),
                    chosen: self.chosen,
                    upper_halves: layout.waves,
                    active: &self.active.0,
                    flags: &mut self.flags.0,
                    shared: std::mem::take(&mut self.shared),
                    mode: self.modes[self.selected.mode].fpu.mode(),
                };
                function.sweep(simd, &mut sweep, lanes);
            }
            Step::Share {
                from,
                words,
                to,
                argument,
            } => self.share(simd, from, words, to, argument),
            Step::ExpandMask { from, to } => self.prepare(
                to,
                #[inline(always)]
                |blocks, block| {
                    let (wave, half) = layout.wave_and_half(block);
                    simd.flags_of(blocks[from + half][wave])
                },
            ),
            Step::Change { from, to, word } => self.prepare(
                to,
                #[inline(always)]
                |blocks, block| {
                    let words = &blocks[from + block];
                    block_of(|lane| word.apply(words[lane]))
                },
            ),
            Step::Select { from, to, source } => self.prepare(
                to,
                #[inline(always)]
                |blocks, block| source.apply_to(&blocks[from + block]),
            ),
            Step::Copy { from, to } => self.write(
                simd,
                to,
                #[inline(always)]
                |blocks, block| blocks[from + block],
            ),
            Step::Merge {
                from,
                word,
                merge,
                to,
            } => self.write(
                simd,
                to,
                #[inline(always)]
                |blocks, block| {
                    let (old, new) = (&blocks[to + block], &blocks[from.index(0, block)]);
                    block_of(|lane| merge.apply(old[lane], word.apply(new[lane])))
                },
            ),
            Step::JoinHalves { to } => self.write(
                simd,
                to,
                #[inline(always)]
                |blocks, block| {
                    let result = |word| &blocks[layout.row(row::RESULT + word) + block];
                    side_by_side(result(0), result(1))
                },
            ),
            Step::Clamp(row) => {
                let fpu = self.modes[self.selected.mode].fpu;
                self.write(
                    simd,
                    row,
                    #[inline(always)]
                    |blocks, block| {
                        let words = &blocks[row + block];
                        block_of(|lane| fpu.clamp(f32::from_bits(words[lane])).to_bits())
                    },
                );
            }
            Step::MoveLanes {
                ref dpp,
                from,
                words,
            } => self.move_lanes(simd, dpp, from, words),
            Step::KeepFlags { to, words } => self.keep_flags(simd, to, words),
            Step::NoteExec => self.note_exec(simd),
            Step::Scalar(ref function, ref lanes, scc) => {
                self.run_scalar(simd, function, lanes, scc)
            }
            Step::ExpandScc => {
                let flags = simd.flags_of(self.scc);
                self.registers.blocks_mut()[SCC_ARGUMENT] = block_of(|wave| flags[wave] & 1);
            }
            Step::CopyScalar { from, to, words } => {
                for word in 0..words {
                    let values = self.registers.blocks()[from + word];
                    self.set_scalar(simd, to + word, &values, self.selected.waves);
                }
            }
            Step::ReadLane { from, lane, to } => self.read_lane(from, lane, to),
            Step::WriteLane { from, lane, to } => self.write_lane(from, lane, to),
            Step::Access(ref access) => return self.run_access(access, at),
            Step::ScalarLoad(ref alone) => return self.run_scalar_load(simd, alone, at),
            Step::Alone(ref alone) => return self.run_alone(alone, self.selected.waves, at),
        }
        Ok(())
    }

    #[inline(always)]
    fn share(&mut self, simd: Simd, from: usize, words: usize, to: Input, argument: Option<usize>) {
        let (layout, blocks) = (self.registers.layout, self.registers.blocks_mut());
        let (first, mut others) = (self.selected.waves.trailing_zeros() as usize % BLOCK, 0);
        for word in 0..words.min(2) {
            let (values, value) = (&blocks[from + word], blocks[from + word][first]);
            others |= simd.mask_of(&block_of(|wave| values[wave] ^ value));
            blocks[to.index(word, 0)] = [value; BLOCK];
        }
        if let Some(argument) = argument.filter(|_| others & self.selected.waves == 0) {
            self.shared |= 1 << argument;
            return;
        }
        for word in 0..words.min(2) {
            for block in lanes_in(self.chosen) {
                let (wave, _) = layout.wave_and_half(block);
                blocks[to.index(word, block)] = [blocks[from + word][wave]; BLOCK];
            }
        }
    }

    /// Fills the chosen blocks of a spare row.
    #[inline(always)]
    fn prepare(&mut self, to: usize, words: impl Fn(&[Block], usize) -> Block) {
        let blocks = self.registers.blocks_mut();
        for block in lanes_in(self.chosen) {
            blocks[to + block] = words(blocks, block);
        }
    }

    /// Writes the active lanes of a row.
    #[inline(always)]
    fn write(&mut self, simd: Simd, to: usize, words: impl Fn(&[Block], usize) -> Block) {
        let blocks = self.registers.blocks_mut();
        for block in lanes_in(self.chosen) {
            let words = words(blocks, block);
            simd.blend(&mut blocks[to + block], &words, self.active.0[block]);
        }
    }

    #[inline(always)]
    pub(super) fn set_scalar(&mut self, simd: Simd, to: usize, values: &Block, waves: u32) {
        let written = self.and_ended(waves);
        simd.blend(&mut self.registers.blocks_mut()[to], values, written);
    }

    #[inline(always)]
    fn keep_flags(&mut self, simd: Simd, to: usize, words: usize) {
        let layout = self.registers.layout;
        for half in 0..words {
            let mut kept = [0; BLOCK];
            if half < layout.halves {
                // A block with no active lane has not been computed.
                let (flags, active) = (
                    self.flags.half(layout, half),
                    self.active.half(layout, half),
                );
                kept = block_of(|wave| flags[wave] & active[wave]);
            }
            self.set_scalar(simd, to + half, &kept, self.selected.waves);
        }
    }

    /// A scalar instruction is a vector instruction whose lanes are the waves.
    #[inline(always)]
    fn run_scalar(&mut self, simd: Simd, function: &Function, lanes: &Lanes, scc: SccFrom) {
        let (selected, mut flags) = (self.selected.waves, [0]);
        let mut sweep = Sweep {
            active: &[self.and_ended(selected)],
            blocks: self.registers.blocks_mut(),
            chosen: 1,
            upper_halves: 1,
            flags: &mut flags,
            shared: 0,
            mode: self.modes[self.selected.mode].fpu.mode(),
        };
        function.sweep(simd, &mut sweep, lanes);
        let mut set = flags[0];
        match scc {
            SccFrom::Nothing => return,
            SccFrom::Flag => {}
            SccFrom::Value => {
                set = 0;
                for &block in &lanes.output[..function.words] {
                    set |= simd.mask_of(&self.registers.blocks()[block as usize]);
                }
            }
        }
        self.scc = self.scc & !selected | set & selected;
    }

    #[inline(always)]
    fn move_lanes(&mut self, simd: Simd, dpp: &Dpp, from: usize, words: usize) {
        let (layout, blocks) = (self.registers.layout, self.registers.blocks_mut());
        for block in lanes_in(self.chosen) {
            let (wave, half) = layout.wave_and_half(block);
            let other = layout.block(wave, half ^ (layout.halves - 1));
            let sourced = dpp.sourced(simd, half, exec_of(blocks, wave, layout.halves));
            for word in 0..words {
                let source = &blocks[layout.row(from + word)..];
                let moved = dpp.moved(simd, half, [&source[block], &source[other]], sourced);
                blocks[layout.row(row::MOVED + word) + block] = moved;
            }
            self.active.0[block] &= dpp.written(half, sourced);
        }
    }

    fn read_lane(&mut self, from: usize, lane: Option<usize>, to: usize) {
        let (layout, blocks) = (self.registers.layout, self.registers.blocks_mut());
        for wave in each_of(self.selected.waves) {
            let lane = match lane {
                Some(scalar) => blocks[scalar][wave],
                None => exec_of(blocks, wave, layout.halves).trailing_zeros(),
            };
            let (block, lane) = layout.lane(wave, lane);
            blocks[to][wave] = blocks[from + block][lane];
        }
    }

    fn write_lane(&mut self, from: usize, lane: usize, to: usize) {
        let (layout, blocks) = (self.registers.layout, self.registers.blocks_mut());
        for wave in each_of(self.selected.waves) {
            let (block, lane) = layout.lane(wave, blocks[lane][wave]);
            blocks[to + block][lane] = blocks[from][wave];
        }
    }
}

/// The lanes that run in one wave.
#[inline(always)]
fn exec_of(blocks: &[Block], wave: usize, halves: usize) -> u64 {
    let upper = if halves > 1 {
        blocks[EXEC + 1][wave]
    } else {
        0
    };
    u64::from(upper) << BLOCK | u64::from(blocks[EXEC][wave])
}
