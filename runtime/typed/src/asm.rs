//! An assembler that knows its targets by type.

use core::fmt;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

use wavetrap_isa::Isa;

use crate::Assembler;
use crate::targets::{OneTarget, Targets};

/// A program for `T`, with a method for each instruction. [`Assembler`] has labels and `finish`.
///
/// Where an instruction has two lists of operands, the method for the other list has a suffix:
/// `_rtn` for an atomic that returns, `_lds` for a load to LDS, `_co` with a carry and `_dst`
/// with a destination.
pub struct Asm<T>(Assembler, PhantomData<T>);

impl<T: OneTarget> Asm<T> {
    /// An empty program.
    pub fn new() -> Self {
        Self::wrap(Assembler::new(T::ISA))
    }
}

impl<T: Targets> Asm<T> {
    /// An empty program for a target that is chosen at run time, if it is one of `T`.
    pub fn for_isa(isa: impl Into<Isa>) -> Option<Self> {
        let isa = isa.into();
        T::admits(isa).then(|| Self::wrap(Assembler::new(isa)))
    }

    pub(crate) fn wrap(assembler: Assembler) -> Self {
        Self(assembler, PhantomData)
    }
}

impl<T: OneTarget> Default for Asm<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Deref for Asm<T> {
    type Target = Assembler;

    fn deref(&self) -> &Assembler {
        &self.0
    }
}

impl<T> DerefMut for Asm<T> {
    fn deref_mut(&mut self) -> &mut Assembler {
        &mut self.0
    }
}

impl<T> fmt::Debug for Asm<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
