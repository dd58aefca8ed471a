//! Types that stand for one target, such as [`Gfx900`], or for a family, such as [`Gfx9Plus`].
//!
//! [`family`](crate::family) has each family as a bound, for generic code.

use core::marker::PhantomData;

use wavetrap_isa::{Isa, Target, TargetSet, WaveSize};

use crate::checks::{MaskWords, Within};
pub use crate::generated::named::*;

/// A type that stands for some targets.
pub trait Targets: 'static {
    /// Which they are.
    const TARGETS: TargetSet;

    /// Whether code that is checked against this type suits `isa`.
    fn admits(isa: Isa) -> bool {
        Self::TARGETS.contains(isa.target())
    }
}

/// A type that stands for a family of targets, at any of their wave sizes.
pub trait Family: Targets {}

/// A type that stands for one target and wave size.
pub trait OneTarget: Targets {
    /// The target and the wave size.
    const ISA: Isa;
    /// The target.
    const TARGET: Target = Self::ISA.target();
}

/// A target with waves of 64 lanes, where it would have 32 by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wave64<T>(PhantomData<T>);

impl<T: OneTarget> Targets for Wave64<T> {
    const TARGETS: TargetSet = T::TARGETS;

    fn admits(isa: Isa) -> bool {
        isa == Self::ISA
    }
}

impl<T: OneTarget> OneTarget for Wave64<T> {
    const ISA: Isa = Isa::with_wave_size(T::TARGET, WaveSize::Wave64)
        .expect("this target has no waves of 64 lanes");
}

impl<T: Within<Set>, Set> Within<Set> for Wave64<T> {}
impl<T> MaskWords<2> for Wave64<T> {}
