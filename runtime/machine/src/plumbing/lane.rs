//! Turns a function of one lane's values into one of bits, and into one of a block of lanes.

use super::sweep::{Input, Lanes, Sweep};
use crate::choices::AtomicDenormals;
use crate::fpu::{Bf16, F16, Float, Fpu};
use crate::simd::{BLOCK, Block, Simd};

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
    /// Whether denormals are flushed, whatever the mode says.
    pub(crate) flushes: bool,
    /// When a float atomic flushes denormals in the space that it addresses.
    pub(crate) atomic_denormals: AtomicDenormals,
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
        flushes: false,
        atomic_denormals: AtomicDenormals::Keep,
    };
}

/// A value that one lane has in one or two registers, or in its bit of a mask.
pub(crate) trait Lane: Copy {
    const WORDS: usize = size_of::<Self>().div_ceil(4);
    const IS_FLAG: bool = false;
    /// Whether it is a float that MODE's single-precision fields govern.
    const IS_SINGLE: bool = false;

    /// The value in the low bits.
    fn from_lane(bits: u64) -> Self;
    /// Its bits, without a sign's copies.
    fn to_lane(self) -> u64;
}

macro_rules! lane_integers {
    ($($integer:ty: $unsigned:ty),*) => {$(
        impl Lane for $integer {
            #[inline]
            fn from_lane(bits: u64) -> Self {
                bits as Self
            }

            #[inline]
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
            const IS_SINGLE: bool = Self::SINGLE;

            #[inline]
            fn from_lane(bits: u64) -> Self {
                Self::from_raw(bits)
            }

            #[inline]
            fn to_lane(self) -> u64 {
                self.raw()
            }
        }
    )*};
}

lane_floats!(F16, Bf16, f32, f64);

impl Lane for bool {
    const IS_FLAG: bool = true;

    #[inline]
    fn from_lane(bits: u64) -> Self {
        bits & 1 == 1
    }

    #[inline]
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
    const HAS_FLAG: bool;
    const HAS_SINGLE: bool;

    fn outcome(self) -> Outcome;
}

impl<T: Lane> Output for T {
    const FILLS: usize = if T::IS_FLAG { 0 } else { T::WORDS };
    const HAS_FLAG: bool = T::IS_FLAG;
    const HAS_SINGLE: bool = T::IS_SINGLE;

    #[inline]
    fn outcome(self) -> Outcome {
        let value = self.to_lane();
        let flag = T::IS_FLAG.then_some(value != 0);
        Outcome { value, flag }
    }
}

impl<T: Lane> Output for (T, bool) {
    const FILLS: usize = T::WORDS;
    const HAS_FLAG: bool = true;
    const HAS_SINGLE: bool = T::IS_SINGLE;

    #[inline]
    fn outcome(self) -> Outcome {
        Outcome {
            value: self.0.to_lane(),
            flag: Some(self.1),
        }
    }
}

/// A behaviour of up to [`ARGS`] values, which may take an [`Alu`] first. `Shape` tells those apart.
pub(crate) trait LaneFunction<Shape> {
    /// The type of a pointer to it.
    type Pointer: BlockFunction<Shape>;

    /// How many registers its value fills.
    fn fills(&self) -> usize;

    fn has_flag(&self) -> bool;

    fn call(&self, alu: &mut Alu, args: &[u64; ARGS]) -> Outcome;
}

/// A pointer to a [`LaneFunction`].
pub(crate) trait BlockFunction<Shape>: Copy {
    /// Whether it takes or gives a float of single precision.
    const HAS_SINGLE: bool;

    /// Computes one block of lanes.
    fn call_block(self, simd: Simd, alu: Alu, sweep: &mut Sweep, lanes: &Lanes, block: usize);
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
            type Pointer = fn($(lane_functions!(@type $alu),)? $($arg),*) -> R;

            fn fills(&self) -> usize {
                R::FILLS
            }

            fn has_flag(&self) -> bool {
                R::HAS_FLAG
            }

            #[inline]
            fn call(&self, unit: &mut Alu, args: &[u64; ARGS]) -> Outcome {
                $(let $alu = unit;)?
                self($($alu,)? $($arg::from_lane(args[$index])),*).outcome()
            }
        }

        #[allow(non_snake_case, unused, reason = "an argument is named after its type, and may be absent")]
        impl<R: Output, $($arg: Lane),*> BlockFunction<($marker, R, $($arg),*)>
            for fn($(lane_functions!(@type $alu),)? $($arg),*) -> R
        {
            const HAS_SINGLE: bool = R::HAS_SINGLE $(|| $arg::IS_SINGLE)*;

            #[inline(always)]
            fn call_block(self, simd: Simd, mut unit: Alu, sweep: &mut Sweep, lanes: &Lanes, block: usize) {
                $(let $arg = fetch::<$arg>(sweep.blocks, lanes.inputs[$index], block);)*
                let mut results = Results::EMPTY;
                for lane in 0..BLOCK {
                    unit.lane = sweep.first_lane(block) + lane as u32;
                    $(let $alu = &mut unit;)?
                    results.set(lane, self($($alu,)? $($arg::from_lane(join($arg, lane))),*).outcome());
                }
                results.store::<R>(simd, sweep, lanes, block)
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
    pub(crate) has_flag: bool,
    pub(crate) one: fn(&mut Alu, &[u64; ARGS]) -> Outcome,
    /// Computes whole blocks in a usual float mode.
    pub(crate) all: Option<fn(Simd, &mut Sweep, &Lanes)>,
    /// Computes one lane from terms, if the behaviour is written for those too.
    pub(crate) symbolic: Option<super::terms::TermCall>,
}

/// The low and the high words of a block of lanes.
type Words<'a> = [&'a Block; 2];

#[inline(always)]
fn fetch<T: Lane>(blocks: &[Block], input: Input, block: usize) -> Words<'_> {
    let low = &blocks[input.index(0, block)];
    match T::WORDS {
        1 => [low, low],
        _ => [low, &blocks[input.index(1, block)]],
    }
}

#[inline(always)]
fn join([low, high]: Words, lane: usize) -> u64 {
    u64::from(high[lane]) << 32 | u64::from(low[lane])
}

/// What a block of lanes gives. It is held apart, so that it may go to a source's registers.
struct Results {
    words: [Block; 2],
    /// All ones in each lane whose flag is set.
    flags: Block,
}

impl Results {
    const EMPTY: Self = Self {
        words: [[0; BLOCK]; 2],
        flags: [0; BLOCK],
    };

    #[inline]
    fn set(&mut self, lane: usize, Outcome { value, flag }: Outcome) {
        (self.words[0][lane], self.words[1][lane]) = (value as u32, (value >> 32) as u32);
        self.flags[lane] = u32::from(flag == Some(true)).wrapping_neg();
    }

    #[inline(always)]
    fn store<R: Output>(&self, simd: Simd, sweep: &mut Sweep, lanes: &Lanes, block: usize) {
        let active = sweep.active[block];
        for word in 0..R::FILLS {
            let register = &mut sweep.blocks[lanes.output[word] as usize + block];
            simd.blend(register, &self.words[word], active);
        }
        if R::HAS_FLAG {
            sweep.flags[block] = simd.mask_of(&self.flags) & active;
        }
    }
}
