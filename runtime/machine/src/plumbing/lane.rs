//! Turns a function of one lane's values into one of bits, and into a loop over a wave.

use crate::fpu::{Bf16, F16, Float, Fpu};
use crate::simd::Wide;
use crate::wave::vectors::{BLOCK, Row};

/// The most arguments that a behaviour has.
pub(crate) const ARGS: usize = 4;

/// What a behaviour may need besides its operands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Alu {
    pub(crate) fpu: Fpu,
    /// Whether an integer result saturates.
    pub(crate) clamp: bool,
    /// The lane that is being computed.
    pub(crate) lane: u32,
    /// The truth table of a bitwise function.
    pub(crate) table: u8,
    pub(crate) signed: Signed,
    /// Whether floats of eight bits have their earlier form.
    pub(crate) unsigned_zero: bool,
}

/// Which of the first two sources have signed elements.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Signed(pub(crate) [bool; 2]);

impl Alu {
    pub(crate) const PLAIN: Self = Self {
        fpu: Fpu::PLAIN,
        clamp: false,
        lane: 0,
        table: 0,
        signed: Signed([false; 2]),
        unsigned_zero: false,
    };
}

/// A value that one lane has in one or two registers, or in its bit of a mask.
pub(crate) trait Lane: Copy {
    const WORDS: usize = size_of::<Self>().div_ceil(4);
    const IS_FLAG: bool = false;

    /// The value in the low bits.
    fn from_lane(bits: u64) -> Self;
    /// Its bits, without a sign's copies.
    fn to_lane(self) -> u64;
}

macro_rules! lane_integers {
    ($($integer:ty: $unsigned:ty),*) => {$(
        impl Lane for $integer {
            #[inline(always)]
            fn from_lane(bits: u64) -> Self {
                bits as Self
            }

            #[inline(always)]
            fn to_lane(self) -> u64 {
                (self as $unsigned).into()
            }
        }
    )*};
}

lane_integers!(u8: u8, i8: u8, u16: u16, i16: u16, u32: u32, i32: u32, u64: u64, i64: u64);

macro_rules! lane_floats {
    ($($float:ty),*) => {$(
        impl Lane for $float {
            #[inline(always)]
            fn from_lane(bits: u64) -> Self {
                Self::from_raw(bits)
            }

            #[inline(always)]
            fn to_lane(self) -> u64 {
                self.raw()
            }
        }
    )*};
}

lane_floats!(F16, Bf16, f32, f64);

impl Lane for bool {
    const IS_FLAG: bool = true;

    #[inline(always)]
    fn from_lane(bits: u64) -> Self {
        bits & 1 == 1
    }

    #[inline(always)]
    fn to_lane(self) -> u64 {
        self.into()
    }
}

/// What a behaviour gives: a value, a flag, or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outcome {
    pub(crate) value: u64,
    pub(crate) flag: Option<bool>,
}

pub(crate) trait Output {
    /// How many registers the value fills.
    const FILLS: usize;

    fn outcome(self) -> Outcome;
}

impl<T: Lane> Output for T {
    const FILLS: usize = if T::IS_FLAG { 0 } else { T::WORDS };

    #[inline(always)]
    fn outcome(self) -> Outcome {
        let value = self.to_lane();
        let flag = T::IS_FLAG.then_some(value != 0);
        Outcome { value, flag }
    }
}

impl<T: Lane> Output for (T, bool) {
    const FILLS: usize = T::WORDS;

    #[inline(always)]
    fn outcome(self) -> Outcome {
        Outcome {
            value: self.0.to_lane(),
            flag: Some(self.1),
        }
    }
}

/// A behaviour of up to [`ARGS`] values, which may take an [`Alu`] first. `Shape` tells those apart.
pub(crate) trait LaneFunction<Shape> {
    /// How many registers its value fills.
    fn fills(&self) -> usize;

    fn call(&self, alu: &mut Alu, args: &[u64; ARGS]) -> Outcome;

    /// Computes one block of lanes, and gives their flags.
    fn call_block(&self, lanes: &mut Lanes, block: usize) -> u32;
}

macro_rules! lane_functions {
    ($(($($arg:ident $index:tt),*))*) => {$(
        lane_functions!(@one (), [], $($arg $index),*);
        lane_functions!(@one Alu, [alu], $($arg $index),*);
    )*};
    (@one $marker:ty, [$($alu:ident)?], $($arg:ident $index:tt),*) => {
        #[allow(non_snake_case, unused_variables, reason = "an argument is named after its type")]
        impl<F, R: Output, $($arg: Lane),*> LaneFunction<($marker, R, $($arg),*)> for F
        where
            F: Fn($(lane_functions!(@type $alu),)? $($arg),*) -> R,
        {
            fn fills(&self) -> usize {
                R::FILLS
            }

            #[inline(always)]
            fn call(&self, unit: &mut Alu, args: &[u64; ARGS]) -> Outcome {
                $(let $alu = unit;)?
                self($($alu,)? $($arg::from_lane(args[$index])),*).outcome()
            }

            #[inline(always)]
            fn call_block(&self, lanes: &mut Lanes, block: usize) -> u32 {
                $(let $arg = lanes.fetch::<$arg>($index, block);)*
                lanes.compute::<R>(block, #[inline(always)] |unit, lane| {
                    $(let $alu = unit;)?
                    self($($alu,)? $($arg::from_lane(join(&$arg, lane))),*)
                })
            }
        }
    };
    (@type $alu:ident) => { &mut Alu };
}

lane_functions!(() (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

/// A behaviour, in the forms that the plumbing calls.
#[derive(Clone, Copy)]
pub(crate) struct Function {
    /// How many registers its value fills.
    pub(crate) words: usize,
    pub(crate) one: fn(&mut Alu, &[u64; ARGS]) -> Outcome,
    /// Computes every lane in the plain float mode, and gives their flags.
    pub(crate) all: Option<fn(&mut Lanes) -> u64>,
}

/// Where the lanes find one argument.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Input {
    Rows(usize),
    /// One value for all, or for a flag a bit for each.
    Uniform(u64),
}

/// One call of a behaviour on all the lanes of a wave.
pub(crate) struct Lanes<'a> {
    pub(crate) wide: Wide,
    pub(crate) rows: &'a mut [Row],
    pub(crate) inputs: &'a [Input; ARGS],
    /// The first row of the result.
    pub(crate) output: usize,
    pub(crate) blocks: usize,
    pub(crate) alu: &'a Alu,
    pub(crate) ieee: bool,
}

/// The low and the high words of a block of lanes.
type Block = [[u32; BLOCK]; 2];

#[inline(always)]
fn join(block: &Block, lane: usize) -> u64 {
    u64::from(block[1][lane]) << 32 | u64::from(block[0][lane])
}

impl Lanes<'_> {
    #[inline(always)]
    pub(crate) fn apply<Shape>(&mut self, function: impl LaneFunction<Shape>) -> u64 {
        self.wide.run(
            #[inline(always)]
            || {
                let mut flags = 0;
                for block in 0..self.blocks {
                    flags |= u64::from(function.call_block(self, block)) << (BLOCK * block % 64);
                }
                flags
            },
        )
    }

    /// A copy, so that the result may go to the same registers.
    #[inline(always)]
    fn fetch<T: Lane>(&self, index: usize, block: usize) -> Block {
        let mut words = [[0; BLOCK]; 2];
        match self.inputs[index] {
            Input::Uniform(mask) if T::IS_FLAG => {
                let mask = (mask >> (BLOCK * block % 64)) as u32;
                for (lane, word) in words[0].iter_mut().enumerate() {
                    *word = mask >> lane;
                }
            }
            Input::Uniform(value) => words = [[value as u32; BLOCK], [(value >> 32) as u32; BLOCK]],
            Input::Rows(row) => {
                words[0] = *self.rows[row].block(block);
                if T::WORDS == 2 {
                    words[1] = *self.rows[row + 1].block(block);
                }
            }
        }
        words
    }

    #[inline(always)]
    fn compute<R: Output>(&mut self, block: usize, function: impl Fn(&mut Alu, usize) -> R) -> u32 {
        // Being constants, the float mode and the clamp fold away.
        let mut alu = Alu {
            fpu: Fpu::plain(self.ieee),
            clamp: false,
            ..*self.alu
        };
        let (mut low, mut high, mut flags) = ([0; BLOCK], [0; BLOCK], 0);
        for lane in 0..BLOCK {
            alu.lane = (BLOCK * block + lane) as u32;
            let Outcome { value, flag } = function(&mut alu, lane).outcome();
            (low[lane], high[lane]) = (value as u32, (value >> 32) as u32);
            flags |= u32::from(flag == Some(true)) << lane;
        }
        if R::FILLS >= 1 {
            *self.rows[self.output].block_mut(block) = low;
        }
        if R::FILLS == 2 {
            *self.rows[self.output + 1].block_mut(block) = high;
        }
        flags
    }
}
