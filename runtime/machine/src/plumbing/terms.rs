//! Calls a behaviour on terms in place of numbers.

use wavetrap_symbolic::{Bit, Term, U64};

use super::lane::{ARGS, Alu};

/// What a behaviour gives for terms: a value, a flag, or both.
pub(crate) struct TermOutcome {
    pub(crate) value: U64,
    pub(crate) flag: Option<Bit>,
}

pub(crate) type TermCall = fn(&mut Alu, &[U64; ARGS]) -> TermOutcome;

/// The term for one lane's value.
pub(crate) trait TermLane {
    fn from_lane(bits: &U64) -> Self;
}

pub(crate) trait TermOutput {
    fn outcome(self) -> TermOutcome;
}

impl<const N: usize, const SIGNED: bool> TermLane for Term<N, SIGNED> {
    fn from_lane(bits: &U64) -> Self {
        bits.resized()
    }
}

impl TermLane for Bit {
    fn from_lane(bits: &U64) -> Self {
        bits.0[0]
    }
}

impl<const N: usize, const SIGNED: bool> TermOutput for Term<N, SIGNED> {
    fn outcome(self) -> TermOutcome {
        let (value, flag) = (self.resized(), None);
        TermOutcome { value, flag }
    }
}

impl TermOutput for Bit {
    fn outcome(self) -> TermOutcome {
        (Term::<1, false>([self]), self).outcome()
    }
}

impl<const N: usize, const SIGNED: bool> TermOutput for (Term<N, SIGNED>, Bit) {
    fn outcome(self) -> TermOutcome {
        let (value, flag) = (self.0.resized(), Some(self.1));
        TermOutcome { value, flag }
    }
}

/// A behaviour of terms, which may take an [`Alu`] first. `Shape` tells those apart.
pub(crate) trait TermFunction<Shape> {
    fn call(&self, alu: &mut Alu, args: &[U64; ARGS]) -> TermOutcome;
}

macro_rules! term_functions {
    ($(($($arg:ident $index:tt),*))*) => {$(
        impl<F: Fn($($arg),*) -> R, R: TermOutput, $($arg: TermLane),*> TermFunction<((), R, $($arg),*)> for F {
            fn call(&self, _: &mut Alu, args: &[U64; ARGS]) -> TermOutcome {
                self($($arg::from_lane(&args[$index])),*).outcome()
            }
        }

        impl<F: Fn(&mut Alu, $($arg),*) -> R, R: TermOutput, $($arg: TermLane),*> TermFunction<(Alu, R, $($arg),*)> for F {
            fn call(&self, alu: &mut Alu, args: &[U64; ARGS]) -> TermOutcome {
                self(alu, $($arg::from_lane(&args[$index])),*).outcome()
            }
        }
    )*};
}
term_functions!((A 0) (A 0, B 1) (A 0, B 1, C 2));
