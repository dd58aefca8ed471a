//! The bounds by which wrong code fails to compile. Programs need not name them.

use crate::Input;
pub use crate::generated::kinds;
#[doc(hidden)]
pub use crate::generated::sets;

/// Every target of this type is one of `Set`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not within `{Set}`")]
pub trait Within<Set> {}

/// The target has an instruction that `Set` has.
#[diagnostic::on_unimplemented(
    message = "this instruction does not exist on `{Self}`",
    label = "it is only on `{Set}`"
)]
pub trait HasInstruction<Set> {}

/// The target has a hardware register that `Set` has.
#[diagnostic::on_unimplemented(
    message = "this hardware register does not exist on `{Self}`",
    label = "it is only on `{Set}`"
)]
pub trait HasRegister<Set> {}

/// The target has a field that `Set` has.
#[diagnostic::on_unimplemented(
    message = "this field does not exist on `{Self}`",
    label = "it is only on `{Set}`"
)]
pub trait HasField<Set> {}

#[diagnostic::do_not_recommend]
impl<T: Within<Set>, Set> HasInstruction<Set> for T {}
#[diagnostic::do_not_recommend]
impl<T: Within<Set>, Set> HasRegister<Set> for T {}
#[diagnostic::do_not_recommend]
impl<T: Within<Set>, Set> HasField<Set> for T {}

/// A register file.
pub trait File: Copy {
    /// Which it is.
    const FILE: wavetrap_isa::RegisterFile;
    /// What [`Takes`] calls it.
    type Class;
}

/// The target has the file `F`.
#[diagnostic::on_unimplemented(
    message = "`{F}` does not exist on `{Self}`",
    label = "this target has no such register"
)]
pub trait HasFile<F> {}

/// The target has as many registers of `F` as any other.
#[diagnostic::on_unimplemented(
    message = "this `{F}` register does not exist on `{Self}`",
    label = "its number is too high for this target"
)]
pub trait HasWholeFile<F> {}

/// An operand of this kind can be a `Value`.
#[diagnostic::on_unimplemented(
    message = "this operand cannot be `{Value}`",
    label = "it must be `{Self}`"
)]
pub trait Takes<Value> {}

/// An operand of this kind can be any number on `T`.
#[diagnostic::on_unimplemented(
    message = "this operand cannot be a literal number on `{T}`",
    label = "it must be `{Self}`",
    note = "a destination is always a register, and `inline!(..)` makes a constant that needs no literal"
)]
pub trait TakesNumbers<T> {}

/// The size of an operand of `N` registers.
pub enum Words<const N: u8> {}

/// The size of an operand with a bit for each lane.
pub enum LaneMask {}

/// The size of an operand that the form, the modifiers or the wave size decide.
pub enum AnySize {}

/// An operand of this size can be `N` registers on `T`.
#[diagnostic::on_unimplemented(
    message = "this operand has the wrong size: it is {N} register(s)",
    label = "it must be `{Self}` on `{T}`"
)]
pub trait Size<T, const N: u8> {}

/// A bit for each lane can take `N` registers.
pub trait MaskWords<const N: u8> {}

/// An operand of this size can have a bit for each lane.
#[diagnostic::on_unimplemented(
    message = "this operand is no lane mask",
    label = "it must be `{Self}` at either wave size"
)]
pub trait HoldsLaneMask {}

#[diagnostic::do_not_recommend]
impl HoldsLaneMask for LaneMask {}
#[diagnostic::do_not_recommend]
impl HoldsLaneMask for AnySize {}

#[diagnostic::do_not_recommend]
impl<T, const N: u8> Size<T, N> for Words<N> {}
#[diagnostic::do_not_recommend]
impl<T, const N: u8> Size<T, N> for AnySize {}
#[diagnostic::do_not_recommend]
impl<T: MaskWords<N>, const N: u8> Size<T, N> for LaneMask {}

/// What an instruction on `T` takes for an operand of a kind and a size.
#[diagnostic::on_unimplemented(
    message = "this operand cannot be `{Self}` on `{T}`",
    label = "it must be `{Kind}`",
    note = "a destination is always a register; where there is no literal, `inline!(..)` makes a constant"
)]
pub trait Operand<T, Kind, Width>: Into<Input> {}

/// Checks a Rust expression in inline assembly.
#[doc(hidden)]
pub fn operand<T, Kind, Width>(value: impl Operand<T, Kind, Width>) -> Input {
    value.into()
}
