//! Arithmetic that obeys a float mode and collects exceptions.

use super::exact::Exact;
use super::mode::{Denormals, Exceptions, FloatMode, Rounding};
use super::number::Float;
use super::small::Overflow;
use crate::choices::{MinMaxDenormals, NanPair};

/// The float unit as one instruction sees it.
///
/// Its methods are always inlined and never lend it out, so that a lane loop over a local
/// [`Fpu::usual`] folds down to bare host instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fpu {
    mode: FloatMode,
    tracking: bool,
    usual: bool,
    raised: Exceptions,
}

impl Fpu {
    pub(crate) const PLAIN: Self = Self::new(FloatMode::PLAIN);

    pub(crate) const fn new(mode: FloatMode) -> Self {
        Self {
            mode,
            tracking: false,
            usual: mode.is_usual(),
            raised: Exceptions::NONE,
        }
    }

    /// A usual mode, which takes from a wave's `own` only what minimum and maximum do.
    #[inline(always)]
    pub(crate) const fn usual(denormals_single: Denormals, own: FloatMode) -> Self {
        Self::new(FloatMode {
            denormals_single,
            ieee: own.ieee,
            nan_pair: own.nan_pair,
            min_max_denormals: own.min_max_denormals,
            ..FloatMode::PLAIN
        })
    }

    /// Whether it computes as some [`Self::usual`] does.
    #[inline(always)]
    pub(crate) const fn is_usual(&self) -> bool {
        self.usual
    }

    pub(crate) const fn with_mode(self, mode: FloatMode) -> Self {
        Self {
            mode,
            usual: false,
            ..self
        }
    }

    /// Also collects exceptions, which takes the slow path.
    pub(crate) const fn tracking(self) -> Self {
        Self {
            tracking: true,
            usual: false,
            ..self
        }
    }

    #[inline(always)]
    pub(crate) const fn mode(&self) -> FloatMode {
        self.mode
    }

    pub(crate) const fn raised(&self) -> Exceptions {
        self.raised
    }

    #[inline(always)]
    pub(crate) fn raise(&mut self, exceptions: Exceptions) {
        self.raised |= exceptions.when(self.tracking);
    }

    /// Runs the part of an instruction that overrides the wave's mode.
    #[inline(always)]
    pub(crate) fn under<T>(&mut self, mode: FloatMode, part: impl FnOnce(&mut Self) -> T) -> T {
        let mut inner = self.with_mode(mode);
        let result = part(&mut inner);
        self.raised = inner.raised;
        result
    }

    #[inline(always)]
    fn rounding<F: Float>(&self) -> Rounding {
        if F::SINGLE {
            self.mode.round_single
        } else {
            self.mode.round_wide
        }
    }

    #[inline(always)]
    fn denormals<F: Float>(&self) -> Denormals {
        if F::SINGLE {
            self.mode.denormals_single
        } else {
            self.mode.denormals_wide
        }
    }

    /// What overflow does in the formats of 16 bits and fewer.
    #[inline(always)]
    pub(crate) fn narrow_overflow(&self) -> Overflow {
        if self.mode.saturate_f16 {
            Overflow::Saturate
        } else {
            Overflow::Escape
        }
    }

    #[inline(always)]
    fn saturates<F: Float>(&self) -> bool {
        self.mode.saturate_f16 && F::FORMAT.width() == 16
    }

    #[inline(always)]
    fn host_suffices<F: Float>(&self) -> bool {
        !self.tracking && self.rounding::<F>() == Rounding::NearestEven && !self.saturates::<F>()
    }

    /// A source as arithmetic sees it.
    #[inline(always)]
    pub(crate) fn input<F: Float>(&mut self, value: F) -> F {
        self.raise(Exceptions::INVALID.when(value.is_signalling()));
        if !self.denormals::<F>().keep_inputs {
            return value.flushed();
        }
        self.raise(Exceptions::DENORMAL_INPUT.when(value.is_denormal()));
        value
    }

    /// A rounded result as it is written.
    #[inline(always)]
    pub(crate) fn output<F: Float>(&mut self, value: F) -> F {
        if self.denormals::<F>().keep_outputs {
            return value;
        }
        self.raise((Exceptions::UNDERFLOW | Exceptions::INEXACT).when(value.is_denormal()));
        value.flushed()
    }

    #[inline(always)]
    fn evaluate<F: Float>(&mut self, formula: Formula) -> F {
        let (value, raised) = formula.round(self.rounding::<F>(), self.saturates::<F>());
        self.raise(raised);
        self.output(value)
    }

    #[inline(always)]
    pub(crate) fn add<F: Float>(&mut self, a: F, b: F) -> F {
        let (a, b) = (self.input(a), self.input(b));
        if self.host_suffices::<F>() {
            return self.output(a.plus(b));
        }
        self.evaluate(Formula::product(a.widen(), 1.0).plus(b.widen()))
    }

    #[inline(always)]
    pub(crate) fn mul<F: Float>(&mut self, a: F, b: F) -> F {
        let (a, b) = (self.input(a), self.input(b));
        if self.host_suffices::<F>() {
            return self.output(a.times(b));
        }
        self.evaluate(Formula::product(a.widen(), b.widen()))
    }

    /// `a * b + c`, rounded once.
    #[inline(always)]
    pub(crate) fn fma<F: Float>(&mut self, a: F, b: F, c: F) -> F {
        let (a, b, c) = (self.input(a), self.input(b), self.input(c));
        if self.host_suffices::<F>() {
            return self.output(a.times_plus(b, c));
        }
        self.evaluate(Formula::product(a.widen(), b.widen()).plus(c.widen()))
    }

    /// `(a * b + c) * 2^power`, rounded once, to any format.
    #[inline(always)]
    pub(crate) fn scaled_fma<F: Float, To: Float>(&mut self, [a, b, c]: [F; 3], power: i32) -> To {
        let (a, b, c) = (self.input(a), self.input(b), self.input(c));
        if self.host_suffices::<To>() && F::FORMAT.width().max(To::FORMAT.width()) < 64 {
            let sum = sum_to_odd(a.widen() * b.widen(), c.widen());
            let scale = super::power_of_two(power.clamp(-REACH, REACH));
            return self.output(To::nearest(sum * scale));
        }
        let sum = Formula::product(a.widen(), b.widen()).plus(c.widen());
        self.evaluate(Formula { power, ..sum })
    }

    /// `value * 2^power`.
    #[inline(always)]
    pub(crate) fn scale<F: Float>(&mut self, value: F, power: i32) -> F {
        let value = self.input(value).widen();
        let is_narrow = F::FORMAT.width() < 64;
        if self.host_suffices::<F>() && (is_narrow || (-REACH..REACH).contains(&power)) {
            let power = power.clamp(-REACH, REACH);
            return self.output(F::nearest(value * super::power_of_two(power)));
        }
        let product = Formula::product(value, 1.0);
        self.evaluate(Formula { power, ..product })
    }

    /// Rounds a value that is known exactly.
    #[inline(always)]
    pub(crate) fn round<F: Float>(&mut self, value: f64) -> F {
        if self.host_suffices::<F>() {
            return self.output(F::nearest(value));
        }
        if !self.tracking && self.rounding::<F>() == Rounding::TowardZero {
            let nearest = F::nearest(value);
            let is_beyond = nearest.widen().abs() > value.abs();
            return self.output(F::from_raw(nearest.raw() - u64::from(is_beyond)));
        }
        self.evaluate(Formula::product(value, 1.0))
    }

    /// Changes format. One side is always f16 or f64, and their rounding applies.
    #[inline(always)]
    pub(crate) fn convert<From: Float, To: Float>(&mut self, value: From) -> To {
        let value = self.input(value).widen();
        let mode = self.mode.rounding(self.mode.round_wide);
        self.under(
            mode,
            #[inline(always)]
            |fpu| fpu.round(value),
        )
    }

    /// The smaller number, with -0 below +0. A quiet NaN loses to a number.
    #[inline(always)]
    pub(crate) fn min<F: Float>(&mut self, a: F, b: F) -> F {
        self.choose(a, b, |a, b| a.precedes(b))
    }

    /// The larger number, with +0 above -0. A quiet NaN loses to a number.
    #[inline(always)]
    pub(crate) fn max<F: Float>(&mut self, a: F, b: F) -> F {
        self.choose(a, b, |a, b| b.precedes(a))
    }

    #[inline(always)]
    fn choose<F: Float>(&mut self, a: F, b: F, first_wins: impl Fn(F, F) -> bool) -> F {
        let flushed = (self.input(a), self.input(b));
        let flushed_if = |flushes| (blend(flushes, flushed.0, a), blend(flushes, flushed.1, b));
        let compared = flushed_if(self.mode.min_max_denormals != MinMaxDenormals::Keep);
        let (a, b) = flushed_if(self.mode.min_max_denormals == MinMaxDenormals::FlushSources);
        let first = blend(self.mode.nan_pair == NanPair::FirstQuieted, a.quieted(), a);
        let of_two_nans = blend(self.mode.nan_pair == NanPair::Second, b, first);
        // Each later choice overrides the earlier. With no branch, a loop over lanes is a few blends.
        let takes_first = b.is_nan() | (!a.is_nan() & first_wins(compared.0, compared.1));
        let mut chosen = blend(takes_first, a, b);
        chosen = blend(a.is_nan() & b.is_nan(), of_two_nans, chosen);
        chosen = blend(self.mode.ieee & b.is_signalling(), b.quieted(), chosen);
        blend(self.mode.ieee & a.is_signalling(), a.quieted(), chosen)
    }

    /// Applies the OMOD field: 1 doubles, 2 quadruples and 3 halves.
    #[inline(always)]
    pub(crate) fn omod<F: Float>(&mut self, value: F, field: u32) -> F {
        let suits_mode = !self.mode.ieee && !self.denormals::<F>().keep_outputs;
        if field == 0 || !(suits_mode || self.mode.omod_in_every_mode) {
            return value;
        }
        let power = if field == 3 { -1 } else { field as i32 };
        let flushing = self.mode.denormals(Denormals::FLUSH);
        let scaled = self.under(flushing, |fpu| fpu.scale(value, power));
        if self.mode.omod_in_every_mode {
            self.raised = self
                .raised
                .without(Exceptions::UNDERFLOW | Exceptions::INEXACT);
        }
        if scaled.is_zero() {
            F::zero(false)
        } else {
            scaled
        }
    }

    /// Limits a result to the range from +0 to 1.
    #[inline(always)]
    pub(crate) fn clamp<F: Float>(&self, value: F) -> F {
        let one = F::nearest(1.0);
        if value.is_nan() && !self.mode.dx10_clamp {
            value
        } else if value.is_nan() || value.is_negative() {
            F::zero(false)
        } else if value.raw() > one.raw() {
            one
        } else {
            value
        }
    }
}

/// `f64` holds such a power of two, and it takes any narrower number out of its range.
const REACH: i32 = 512;

#[inline(always)]
fn blend<F: Float>(takes_first: bool, a: F, b: F) -> F {
    F::from_raw(if takes_first { a.raw() } else { b.raw() })
}

/// The sum, or where that is inexact its odd neighbour, which a narrower format then rounds as it would the sum.
#[inline(always)]
fn sum_to_odd(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let part_of_b = sum - a;
    let error = (a - (sum - part_of_b)) + (b - part_of_b);
    let is_inexact = error.abs() > 0.0;
    let is_beyond = is_inexact & (error.is_sign_negative() != sum.is_sign_negative());
    f64::from_bits((sum.to_bits() - u64::from(is_beyond)) | u64::from(is_inexact))
}

/// `(factors[0] * factors[1] + addend) * 2^power`: every rounded operation has this shape.
#[derive(Clone, Copy)]
struct Formula {
    factors: [f64; 2],
    addend: Option<f64>,
    power: i32,
}

impl Formula {
    #[inline(always)]
    fn product(a: f64, b: f64) -> Self {
        Self {
            factors: [a, b],
            addend: None,
            power: 0,
        }
    }

    #[inline(always)]
    fn plus(self, addend: f64) -> Self {
        Self {
            addend: Some(addend),
            ..self
        }
    }

    #[inline(never)]
    fn round<F: Float>(self, rounding: Rounding, saturate: bool) -> (F, Exceptions) {
        if let Some(result) = self.beyond_finite() {
            return result;
        }
        let [a, b] = self.factors.map(Exact::new);
        let sum = match self.addend {
            Some(addend) => a.times(b).plus(Exact::new(addend), rounding),
            None => a.times(b),
        };
        let (bits, raised) = sum.scaled(self.power).round(F::FORMAT, rounding);
        let overflowed = F::from_raw(bits).is_infinite();
        let bits = bits - u64::from(saturate && overflowed);
        (F::from_raw(bits), raised)
    }

    /// The result if an operand is infinite or NaN.
    fn beyond_finite<F: Float>(self) -> Option<(F, Exceptions)> {
        let [a, b] = self.factors;
        let operands = [a, b, self.addend.unwrap_or(0.0)];
        if operands.iter().all(|operand| operand.is_finite()) {
            return None;
        }
        if let Some(nan) = operands.into_iter().find(|operand| operand.is_nan()) {
            return Some((F::nearest(nan).quieted(), Exceptions::NONE));
        }
        Some(match a.mul_add(b, operands[2]) {
            result if result.is_nan() => (F::invalid(), Exceptions::INVALID),
            result => (F::nearest(result), Exceptions::NONE),
        })
    }
}
