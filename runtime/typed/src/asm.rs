//! An assembler that knows its targets by type.

use core::fmt;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

use wavetrap_isa::Isa;

use crate::checks::{File, Operand, Within, Words, kinds};
use crate::operands::Tuple;
use crate::targets::{Family, OneTarget, Targets};
use crate::{Assembler, Label};

/// A program for `T`, with a method for each instruction, such as `asm.s_mov_b32(s![0], 1)`.
///
/// There are thousands of those methods, so [`instructions`](crate::instructions) lists them, and
/// this page does not. [`Assembler`] has the methods for labels and data, and `finish`.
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

impl<T> Asm<T> {
    /// Has `write` add code for a family that `T` lies within.
    pub fn as_family<F: Family>(&mut self, write: impl FnOnce(&mut Asm<F>))
    where
        T: Within<F>,
    {
        self.0.on(write);
    }

    /// Adds the instructions that put a label's address in a pair of scalar registers, wherever
    /// the program is loaded. They change SCC.
    ///
    /// ```
    /// use wavetrap::typed::{Asm, s, targets::Gfx900};
    ///
    /// let mut asm = Asm::<Gfx900>::new();
    /// let table = asm.label();
    /// asm.address_of(s![4:5], table);
    /// asm.s_load_dword(s![0], s![4:5], 0);
    /// asm.s_endpgm();
    /// asm.align(64);
    /// asm.bind(table);
    /// asm.data(&42u32.to_le_bytes());
    /// assert_eq!(asm.link()?.offset_of(table), Some(64));
    /// # Ok::<(), wavetrap::typed::Error>(())
    /// ```
    #[track_caller]
    pub fn address_of<F: File, const HIGH: bool>(&mut self, to: Tuple<F, 2, HIGH>, label: Label)
    where
        Tuple<F, 2, HIGH>: Operand<T, kinds::SgprOperand, Words<2>>,
    {
        self.0.add_address(to, label);
    }

    /// Lets inline assembly take a value and a reference alike.
    #[doc(hidden)]
    pub fn by_ref(&mut self) -> &mut Self {
        self
    }
}

impl<T> Clone for Asm<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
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
