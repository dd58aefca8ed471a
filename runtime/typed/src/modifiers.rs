//! What follows an instruction's operands, and the named values that it takes.
//!
//! ```
//! use wavetrap::typed::modifiers::{LoadHint, Scope};
//! use wavetrap::typed::{Asm, operands::OFF, targets::Gfx1200, v};
//!
//! let mut asm = Asm::<Gfx1200>::new();
//! asm.global_load_b32(v![0], v![2:3], OFF).th(LoadHint::Nt).scope(Scope::Sys);
//! asm.v_mov_b32(v![1], v![0]).row_shr(1).bound_ctrl(1);
//! assert_eq!(asm.finish()?.len(), 20);
//! # Ok::<(), wavetrap::typed::Error>(())
//! ```

use wavetrap_isa::registers::{LanePattern, pack_lanes};
use wavetrap_isa::{Modifier, Suffix};

pub use crate::generated::named_values::*;
use crate::source::NamedValue;
use crate::{Assembler, ErrorKind};

/// Adds modifiers to the instruction that has just been written, as in `.offset(16).glc()`.
///
/// A modifier that the instruction lacks, or a value that it cannot hold, is an error of
/// [`Assembler::finish`].
#[derive(Debug)]
pub struct Modifiers<'a>(pub(crate) &'a mut Assembler);

/// A temporal hint, which says how long caches keep the data. Its kind must be the instruction's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Hint {
    /// A hint for a load.
    Load(LoadHint),
    /// A hint for a store.
    Store(StoreHint),
    /// A hint for an atomic.
    Atomic(AtomicHint),
}

impl From<LoadHint> for Hint {
    fn from(hint: LoadHint) -> Self {
        Self::Load(hint)
    }
}

impl From<StoreHint> for Hint {
    fn from(hint: StoreHint) -> Self {
        Self::Store(hint)
    }
}

impl From<AtomicHint> for Hint {
    fn from(hint: AtomicHint) -> Self {
        Self::Atomic(hint)
    }
}

impl Modifiers<'_> {
    /// Gives a modifier that is chosen at run time, by its number. A flag's value is 1.
    pub fn with(self, modifier: Modifier, value: impl TryInto<i64>) -> Self {
        // No field is that wide, so the encoder reports the range.
        self.0
            .add_modifier(modifier, value.try_into().unwrap_or(i64::MAX));
        self
    }

    /// Asks for one kind of form, in place of the shortest that fits.
    pub fn suffix(self, suffix: Suffix) -> Self {
        self.0.set_suffix(suffix);
        self
    }

    /// Asks for the long form.
    pub fn e64(self) -> Self {
        self.suffix(Suffix::E64)
    }

    /// The temporal hint. An atomic that returns the old value needs one that says so.
    pub fn th(self, hint: impl Into<Hint>) -> Self {
        let hint: NamedValue = match hint.into() {
            Hint::Load(hint) => hint.named(),
            Hint::Store(hint) => hint.named(),
            Hint::Atomic(hint) => hint.named(),
        };
        self.0.set_hint(hint);
        self.with(Modifier::Th, hint.value)
    }

    /// The DPP control, chosen at run time. Each control has a method too, such as [`Self::row_shr`].
    #[track_caller]
    pub fn dpp_ctrl(self, pattern: LanePattern) -> Self {
        let target = self.0.isa().target();
        let value = pattern.value(target).map(u32::from);
        self.with_lanes(
            Modifier::DppCtrl,
            value,
            ErrorKind::LanePattern(pattern, target),
        )
    }

    /// Each lane of a group of four reads the lane of its group that is listed for it.
    #[track_caller]
    pub fn quad_perm(self, lanes: [u8; 4]) -> Self {
        self.with_lanes(
            Modifier::DppCtrl,
            pack_lanes(&lanes),
            ErrorKind::LaneOutsideGroup(4),
        )
    }

    /// Each lane of a group of eight reads the lane of its group that is listed for it.
    #[track_caller]
    pub fn dpp8(self, lanes: [u8; 8]) -> Self {
        self.with_lanes(
            Modifier::Dpp8,
            pack_lanes(&lanes),
            ErrorKind::LaneOutsideGroup(8),
        )
    }

    #[track_caller]
    fn with_lanes(self, modifier: Modifier, value: Option<u32>, fault: ErrorKind) -> Self {
        let Some(value) = value else {
            self.0.fail(fault);
            return self;
        };
        self.with(modifier, value)
    }
}
