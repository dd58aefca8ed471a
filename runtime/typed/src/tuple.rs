//! Registers whose file and size are part of their type.

use core::fmt;
use core::marker::PhantomData;

use wavetrap_isa::{Arg, Register, RegisterError, RegisterFile, Target};

use crate::checks::File;

/// `N` registers of the file `F`, as [`s!`](crate::s) and the other register macros make them.
///
/// `HIGH` says that some targets with the file have too few registers for it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Tuple<F, const N: u8, const HIGH: bool = false>(u8, PhantomData<F>);

/// How many registers of a file the targets that have it have at least, and one that has the most.
const fn extent(file: RegisterFile) -> (u16, Target) {
    let (mut least, mut roomiest, mut rest) = (u16::MAX, Target::ALL[0], Target::ALL);
    while let [target, others @ ..] = rest {
        let count = file.count(*target);
        if count > 0 && count < least {
            least = count;
        }
        if count > file.count(roomiest) {
            roomiest = *target;
        }
        rest = others;
    }
    (least, roomiest)
}

/// Whether a tuple that ends with the register `last` needs `HIGH`.
pub const fn is_high<F: File>(last: u8) -> bool {
    last as u16 >= extent(F::FILE).0
}

/// How many registers there are from `first` to `last`.
///
/// # Panics
/// If `last` is below `first`.
pub const fn count(first: u8, last: u8) -> u8 {
    assert!(
        first <= last,
        "a register range must not end before it starts"
    );
    last - first + 1
}

/// `first`, if some target has the registers up to `last`. In a constant, a failure is a compile error.
///
/// # Panics
/// If the registers are misaligned or in the wrong order, or no target has them.
pub const fn checked_index<F: File>(first: u8, last: u8) -> u8 {
    match Register::new(F::FILE, first, count(first, last)).selector(extent(F::FILE).1) {
        Ok(_) => first,
        Err(RegisterError::Misaligned(_, 2)) => {
            panic!("this register pair is misaligned; start it on an even register")
        }
        Err(RegisterError::Misaligned(..)) => {
            panic!("this register tuple is misaligned; start it on a multiple of 4")
        }
        Err(_) => panic!("this register does not exist on any target; its number is too high"),
    }
}

impl<F: File, const N: u8, const HIGH: bool> Tuple<F, N, HIGH> {
    /// The registers from `index` on, for an index that is computed.
    ///
    /// ```
    /// use wavetrap::typed::operands::{Tuple, files::Sgpr};
    ///
    /// assert!(Tuple::<Sgpr, 2>::new(6).is_ok());
    /// assert!(Tuple::<Sgpr, 2>::new(7).is_err());
    /// ```
    ///
    /// # Errors
    /// If no target has these registers, or they are misaligned.
    pub const fn new(index: u8) -> Result<Self, RegisterError> {
        match Register::new(F::FILE, index, N).selector(extent(F::FILE).1) {
            Ok(_) => Ok(Self::known(index)),
            Err(error) => Err(error),
        }
    }

    pub(crate) const fn known(index: u8) -> Self {
        Self(index, PhantomData)
    }

    /// What the macros expand to. They have checked the index.
    #[doc(hidden)]
    pub const fn at<const INDEX: u8>() -> Self {
        Self::known(INDEX)
    }

    /// The same registers, without the type.
    pub const fn register(self) -> Register {
        Register::new(F::FILE, self.0, N)
    }

    /// The `INDEX`th of its registers.
    pub const fn word<const INDEX: u8>(self) -> Tuple<F, 1, HIGH> {
        const { assert!(INDEX < N, "the tuple has fewer registers than that") };
        Tuple::known(self.0 + INDEX)
    }
}

impl<F: File, const HIGH: bool> Tuple<F, 2, HIGH> {
    /// The register with the low word.
    pub const fn lo(self) -> Tuple<F, 1, HIGH> {
        self.word::<0>()
    }

    /// The register with the high word.
    pub const fn hi(self) -> Tuple<F, 1, HIGH> {
        self.word::<1>()
    }
}

impl<F: File, const N: u8, const HIGH: bool> From<Tuple<F, N, HIGH>> for Register {
    fn from(tuple: Tuple<F, N, HIGH>) -> Self {
        tuple.register()
    }
}

impl<F: File, const N: u8, const HIGH: bool> From<Tuple<F, N, HIGH>> for Arg {
    fn from(tuple: Tuple<F, N, HIGH>) -> Self {
        tuple.register().into()
    }
}

impl<F: File, const N: u8, const HIGH: bool> fmt::Display for Tuple<F, N, HIGH> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.register(), f)
    }
}

impl<F: File, const N: u8, const HIGH: bool> fmt::Debug for Tuple<F, N, HIGH> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
