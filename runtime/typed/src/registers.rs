//! Register values whose fields are methods, and exist only on the targets that have them.
//!
//! A value keeps the bits that no field has. A setter takes a `bool`, an enum, or a constant that
//! must fit to compile. `try_with_` takes a number that is computed.
//!
//! ```
//! use wavetrap::typed::registers::Status;
//! use wavetrap::typed::targets::Gfx900;
//!
//! const HALTED: Status<Gfx900> = Status::from_raw(0).with_halt(true).with_user_prio::<2>();
//! assert_eq!(HALTED.raw(), 0x2010);
//! assert!(HALTED.try_with_user_prio(4).is_err());
//! ```

use core::fmt;
use core::marker::PhantomData;
use core::ops::Deref;

use wavetrap_isa::Target;
use wavetrap_isa::registers::{Field, FieldError, Layout};

pub use crate::generated::registers::*;
use crate::targets::OneTarget;

/// What the number in an operand field selects on `T`.
///
/// ```
/// use wavetrap::typed::{registers::Selector, targets::{Gfx803, Gfx900}};
///
/// assert_eq!(Selector::<Gfx803>::new(108).to_string(), "tba_lo");
/// assert_eq!(Selector::<Gfx900>::new(108).to_string(), "ttmp0");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Selector<T>(wavetrap_isa::Selector, PhantomData<T>);

impl<T: OneTarget> Selector<T> {
    /// The meaning of a number.
    pub fn new(number: u16) -> Self {
        Self(wavetrap_isa::Selector::new(T::TARGET, number), PhantomData)
    }

    /// A meaning, if `T` has a number for it.
    pub fn of(meaning: wavetrap_isa::Selector) -> Option<Self> {
        meaning.number(T::TARGET).map(Self::new)
    }

    /// Its number.
    pub fn number(&self) -> Option<u16> {
        self.0.number(T::TARGET)
    }
}

impl<T> Deref for Selector<T> {
    type Target = wavetrap_isa::Selector;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> fmt::Debug for Selector<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A register's bits, and what the generated methods share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Untyped(pub(crate) u32);

impl Untyped {
    pub(crate) const fn get(self, field: &Field, target: Target) -> u32 {
        match field.get(target, self.0) {
            Some(value) => value,
            None => 0,
        }
    }

    pub(crate) const fn try_with(
        self,
        field: &'static Field,
        target: Target,
        value: u32,
    ) -> Result<u32, FieldError> {
        field.with(target, self.0, value)
    }

    /// For a value that types or a constant's check have shown to fit.
    pub(crate) const fn with(self, field: &'static Field, target: Target, value: u32) -> u32 {
        match self.try_with(field, target, value) {
            Ok(raw) => raw,
            Err(_) => self.0,
        }
    }

    pub(crate) const fn check(field: &Field, target: Target, value: u32) {
        assert!(
            value <= field.max(target),
            "this value is too wide for its field"
        );
    }

    pub(crate) fn debug(
        self,
        layout: &Layout,
        target: Target,
        f: &mut fmt::Formatter<'_>,
    ) -> fmt::Result {
        let mut out = f.debug_struct(layout.name());
        for field in layout.fields(target) {
            let value = self.get(field, target);
            match field.value_name(target, value) {
                Some(name) => out.field(field.name(target), &format_args!("{name}")),
                None => out.field(field.name(target), &value),
            };
        }
        match self.0 & !layout.defined_bits(target) {
            0 => out.finish(),
            reserved => out
                .field("reserved", &format_args!("{reserved:#x}"))
                .finish(),
        }
    }
}

/// The parts of a register's type that do not depend on its fields.
macro_rules! register {
    ($(#[$doc:meta])* $name:ident, $layout:ident, $set:ty) => {
        $(#[$doc])*
        pub struct $name<T>(Untyped, core::marker::PhantomData<T>);

        impl<T: OneTarget> $name<T> {
            /// The register with these bits.
            pub const fn from_raw(bits: u32) -> Self
            where
                T: HasRegister<$set>,
            {
                Self::new(bits)
            }

            const fn new(bits: u32) -> Self {
                Self(Untyped(bits), core::marker::PhantomData)
            }

            /// Its bits.
            pub const fn raw(self) -> u32 {
                self.0.0
            }
        }

        impl<T> Copy for $name<T> {}
        impl<T> Eq for $name<T> {}

        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> core::hash::Hash for $name<T> {
            fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
                self.0.hash(state);
            }
        }

        impl<T> PartialEq for $name<T> {
            fn eq(&self, other: &Self) -> bool {
                self.0 == other.0
            }
        }

        impl<T: OneTarget> core::fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                self.0.debug(&untyped::$layout, T::TARGET, f)
            }
        }
    };
}
pub(crate) use register;
