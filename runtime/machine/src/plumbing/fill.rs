//! Puts what each lane gets of a source in spare rows.

use super::source::{Source, Word};
use crate::Wave;
use crate::context::Context;
use crate::simd::{BLOCK, block_of, flags_of};
use crate::storage::Storage;
use crate::wave::scalars::Scalar;

/// One row that is filled before a behaviour runs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fill {
    row: u16,
    with: Filling,
}

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
enum Filling {
    Shared(Shared),
    /// Each lane's bit of a mask.
    Mask(Scalar),
    /// A row, with modifiers.
    Vgpr(u16, Word),
    /// Anything else, and whether its high word is meant.
    Other(Source, bool),
}

/// A word that all lanes share. It is a register or a constant, and the other is zero.
#[derive(Clone, Copy, Debug)]
struct Shared {
    scalar: Scalar,
    constant: u32,
}

impl Shared {
    #[inline]
    fn read(self, wave: &Wave) -> u32 {
        wave.scalars.word(self.scalar) | self.constant
    }
}

impl Fill {
    /// What it takes to have `source` in the rows from `first` on.
    pub(super) fn all(source: Source, first: usize) -> impl Iterator<Item = Self> {
        (0..=u8::from(source.wide)).map(move |word| Self {
            row: first as u16 + u16::from(word),
            with: Filling::new(source, word),
        })
    }

    #[inline(always)]
    pub(super) fn run<const BLOCKS: usize>(&self, context: &mut Context) {
        for block in 0..BLOCKS {
            let wave = &*context.wave;
            let words = match self.with {
                Filling::Shared(shared) => [shared.read(wave); BLOCK],
                Filling::Mask(scalar) => flags_of(wave.scalars.word(scalar.plus(block as u8))),
                Filling::Vgpr(row, word) => {
                    let words = wave.rows[usize::from(row)].block(block);
                    block_of(|lane| word.apply(words[lane]))
                }
                Filling::Other(ref source, is_high) => {
                    fill_slowly(context, source, is_high, self.row, block);
                    continue;
                }
            };
            *context.wave.rows[usize::from(self.row)].block_mut(block) = words;
        }
    }
}

impl Filling {
    fn new(source: Source, word: u8) -> Self {
        let is_high = word == 1;
        let shared = |scalar, constant| Self::Shared(Shared { scalar, constant });
        match (source.place, source.word(is_high)) {
            (Storage::Word(first) | Storage::Pair(first), _) if source.is_mask => Self::Mask(first),
            (Storage::Constant(value), _) if !source.is_mask => {
                shared(Scalar::ZERO, (source.apply(value) >> (32 * word)) as u32)
            }
            (Storage::Word(first), _) if source.is_plain() && !is_high => shared(first, 0),
            (Storage::Pair(first), _) if source.is_plain() => shared(first.plus(word), 0),
            (Storage::Rows(row), Some(change)) => Self::Vgpr(row + u16::from(word), change),
            _ => Self::Other(source, is_high),
        }
    }
}

#[inline(never)]
fn fill_slowly(context: &mut Context, source: &Source, is_high: bool, row: u16, block: usize) {
    let flushes = source.flushes || !context.wave.fpu.mode().denormals_wide.keep_inputs;
    let shared = match context.read(source.place) {
        bits if flushes && !source.wide && !source.is_mask => source.flush_half(bits as u32).into(),
        bits => bits,
    };
    let words = match source.place.row() {
        Some(own) => {
            let mut words = *context.wave.rows[own].block(block);
            if flushes {
                words = words.map(|word| source.flush_half(word));
            }
            source.apply_to(&words)
        }
        None if source.is_mask => flags_of((shared >> (BLOCK * block)) as u32),
        None => [(source.apply(shared) >> (32 * u32::from(is_high))) as u32; BLOCK],
    };
    *context.wave.rows[usize::from(row)].block_mut(block) = words;
}
