//! Operands: the registers that have names, `off`, and source modifiers.
//!
//! A plain number becomes an inline constant where it can, and otherwise the literal. A `u64` or a
//! `usize` is refused unless the operand reads exactly that number. An untyped
//! [`Register`], [`Arg`], [`Field`] or [`Layout`] fits anywhere, and is checked when it is encoded.

use core::marker::PhantomData;
use core::ops::Neg;

#[doc(hidden)]
pub use wavetrap_isa::InlineConstant;
use wavetrap_isa::registers::{Field, Layout, Message};
use wavetrap_isa::{Arg, Half, Register};

use crate::checks::{
    AnySize, File, HasFile, HasRegister, HasWholeFile, HoldsLaneMask, Operand, Size, Takes,
    TakesNumbers,
};
pub use crate::generated::constants::*;
pub use crate::generated::{files, hw};
use crate::input::Value;
use crate::registers::{DelayAlu, Depctr, GprIdx, Sendmsg, Version, Waitcnt};
use crate::source::Pending;
use crate::targets::OneTarget;
pub use crate::tuple::Tuple;
#[doc(hidden)]
pub use crate::tuple::{checked_index, count, is_high};
use crate::{Distance, Input, Label};

/// The absence of an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Off;

/// `off`
pub const OFF: Off = Off;

/// A source that is as wide as its operand, such as [`NULL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fixed<F>(pub(crate) PhantomData<F>);

/// A source with modifiers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Modified<Source>(Arg, PhantomData<Source>);

/// A bit for each lane, at either wave size. [`Tuple::lane_mask`] makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mask<Pair>(Pair);

/// Bits of a hardware register that the targets `Set` have. [`hw`] has the whole registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hwreg<Set> {
    layout: &'static Layout,
    offset: u32,
    size: u32,
    targets: PhantomData<Set>,
}

impl<Set> Hwreg<Set> {
    pub(crate) const fn whole(layout: &'static Layout) -> Self {
        Self {
            layout,
            offset: 0,
            size: u32::BITS,
            targets: PhantomData,
        }
    }

    /// Only `size` bits, from bit `offset` up. No bits, or bits past 31, are an error of `finish`.
    #[must_use]
    pub const fn bits(self, offset: u32, size: u32) -> Self {
        Self {
            offset,
            size,
            ..self
        }
    }
}

/// What `inline!` expands to. The text tells `1.0` from `1`.
#[doc(hidden)]
pub const fn inline(value: f64, text: &str) -> InlineConstant {
    let (mut is_float, mut rest) = (value != value as i64 as f64, text.as_bytes());
    while let [first, others @ ..] = rest {
        (is_float, rest) = (is_float || *first == b'.', others);
    }
    match if is_float && value != 0.0 {
        InlineConstant::from_float(value as f32)
    } else {
        InlineConstant::from_integer(value as i64)
    } {
        Some(constant) => constant,
        None => panic!(
            "this is no inline constant; those are -16 to 64, ±0.5, ±1.0, ±2.0, ±4.0 and 1/(2π)"
        ),
    }
}

impl<F: File, const N: u8, const HIGH: bool> Tuple<F, N, HIGH> {
    fn modified(self, change: impl FnOnce(Arg) -> Arg) -> Modified<Self> {
        Modified(change(self.register().into()), PhantomData)
    }

    /// Its absolute value.
    pub fn abs(self) -> Modified<Self> {
        self.modified(Arg::abs)
    }

    /// With the part that SDWA selects sign-extended.
    pub fn sext(self) -> Modified<Self> {
        self.modified(Arg::sext)
    }
}

impl<F: File<Class = files::Sgpr>, const HIGH: bool> Tuple<F, 2, HIGH> {
    /// The pair in wave64, and its low word in wave32. Code that is generic over the wave size
    /// writes `VCC.lane_mask()` where assembly has `vcc` or `vcc_lo`.
    pub const fn lane_mask(self) -> Mask<Self> {
        Mask(self)
    }
}

impl Tuple<files::Vgpr, 1> {
    /// Its lower half, `.l`.
    pub fn l(self) -> Modified<Self> {
        self.modified(|arg| arg.half(Half::Low))
    }

    /// Its upper half, `.h`.
    pub fn h(self) -> Modified<Self> {
        self.modified(|arg| arg.half(Half::High))
    }
}

impl<Source> Modified<Source> {
    /// Its absolute value.
    #[must_use]
    pub fn abs(self) -> Self {
        Self(self.0.abs(), PhantomData)
    }
}

impl<F: File, const N: u8, const HIGH: bool> Neg for Tuple<F, N, HIGH> {
    type Output = Modified<Self>;

    fn neg(self) -> Self::Output {
        self.modified(Arg::neg)
    }
}

impl<Source> Neg for Modified<Source> {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0, PhantomData)
    }
}

macro_rules! inputs {
    ($([$($generics:tt)*] $type:ty: |$it:pat_param| $value:expr;)*) => {$(
        impl<$($generics)*> From<$type> for Input {
            #[inline]
            fn from($it: $type) -> Self {
                Self($value)
            }
        }
    )*};
}

inputs! {
    [F: File, const N: u8, const HIGH: bool] Tuple<F, N, HIGH>: |it| Value::arg(it.register());
    [F: File] Fixed<F>: |_| Value::arg(Register::new(F::FILE, 0, 1));
    [Source] Modified<Source>: |it| Value::arg(it.0);
    [] Off: |_| Value::arg(Arg::OFF);
    [Set] Hwreg<Set>: |it| Value::Hwreg(it.layout, it.offset, it.size);
    [] &'static Layout: |it| Value::Hwreg(it, 0, u32::BITS);
    [] &'static Field: |it| Value::Field(it);
    [] Message: |it| Value::Message(it);
    [] Label: |it| Value::Pending(Pending::Branch(it));
    [] Distance: |it| Value::Pending(Pending::Distance(it));
    [F: File, const HIGH: bool] Mask<Tuple<F, 2, HIGH>>: |it| Value::LaneMask(it.0.register());
    [] &[Register]: |it| Value::List(it.into());
    [] Arg: |it| Value::arg(it);
    [] Register: |it| Value::arg(it);
    [] InlineConstant: |it| Value::arg(it);
}

macro_rules! numbers {
    ($($number:ty),*: |$it:ident| $value:expr) => {$(
        inputs!([] $number: |$it| $value;);
        impl<T, Kind: TakesNumbers<T>, Width> Operand<T, Kind, Width> for $number {}
    )*};
}

numbers!(i8, u8, i16, u16, i32, u32, i64, f32, f64: |it| Value::arg(it));
numbers!(isize: |it| Value::arg(it as i64));
numbers!(u64: |it| Value::Pending(Pending::Unsigned(it)));
numbers!(usize: |it| Value::Pending(Pending::Unsigned(it as u64)));

/// The registers that are the whole operand of some instruction.
macro_rules! packed {
    ($($register:ident),*) => {$(
        inputs!([T: OneTarget] $register<T>: |it| Value::arg(it.raw()););
        impl<T: OneTarget, Kind: Takes<Self>, Width> Operand<T, Kind, Width> for $register<T> {}
    )*};
}

packed!(DelayAlu, Depctr, GprIdx, Sendmsg, Version, Waitcnt);

impl<T, Kind, Width, F: File, const HIGH: bool> Operand<T, Kind, Width> for Mask<Tuple<F, 2, HIGH>>
where
    Tuple<F, 2, HIGH>: Operand<T, Kind, AnySize>,
    Width: HoldsLaneMask,
{
}

impl<T, Kind, Width, F: File, const N: u8> Operand<T, Kind, Width> for Tuple<F, N, false>
where
    T: HasFile<F>,
    Kind: Takes<F::Class>,
    Width: Size<T, N>,
{
}

impl<T, Kind, Width, F: File, const N: u8> Operand<T, Kind, Width> for Tuple<F, N, true>
where
    T: HasWholeFile<F>,
    Kind: Takes<F::Class>,
    Width: Size<T, N>,
{
}

impl<T: HasFile<F>, Kind: Takes<F::Class>, Width, F: File> Operand<T, Kind, Width> for Fixed<F> {}
impl<T, Kind, Width, Source: Operand<T, Kind, Width>> Operand<T, Kind, Width> for Modified<Source> {}
impl<T: HasRegister<Set>, Kind: Takes<Layout>, Width, Set> Operand<T, Kind, Width> for Hwreg<Set> {}
impl<T, Kind: Takes<Layout>, Width> Operand<T, Kind, Width> for &'static Layout {}
impl<T, Kind: Takes<Layout>, Width> Operand<T, Kind, Width> for &'static Field {}
impl<T, Kind: Takes<Message>, Width> Operand<T, Kind, Width> for Message {}
impl<T, Kind: Takes<Label>, Width> Operand<T, Kind, Width> for Label {}
impl<T, Kind: TakesNumbers<T>, Width> Operand<T, Kind, Width> for Distance {}
impl<T, Kind: Takes<Off>, Width> Operand<T, Kind, Width> for Off {}
impl<T, Kind: Takes<InlineConstant>, Width> Operand<T, Kind, Width> for InlineConstant {}
impl<T, Kind, Width> Operand<T, Kind, Width> for &[Register] {}
impl<T, Kind, Width> Operand<T, Kind, Width> for Register {}
impl<T, Kind, Width> Operand<T, Kind, Width> for Arg {}
