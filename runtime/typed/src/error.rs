//! What only values show to be wrong.

use core::fmt;
use core::panic::Location;

use wavetrap_isa::registers::{FieldError, LanePattern};
use wavetrap_isa::{EncodeError, Isa, Target};

use crate::Assembler;

/// The first thing that is wrong with a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The call that is at fault.
    pub location: &'static Location<'static>,
    /// What is wrong with it.
    pub kind: ErrorKind,
}

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The instruction cannot be encoded.
    Encode(EncodeError),
    /// A value does not fit in its field.
    Field(FieldError),
    /// The target lacks the register, field or message with this name.
    NotOnTarget(&'static str, Target),
    /// The label was never bound.
    UnboundLabel,
    /// The label is bound already.
    LabelNotFree,
    /// The label is this many words away, which is further than a branch reaches.
    BranchTooFar(i64),
    /// Another program made the label.
    ForeignLabel,
    /// A label is no branch's destination, or a distance is no literal of 32 bits.
    MisplacedLabel,
    /// A label lies between the halves of a VOPD pair.
    LabelInsidePair,
    /// The decoded instruction is for this other target or wave size.
    ForeignInstruction(Isa),
    /// An instruction, or a branch's destination, does not start on a word.
    MisalignedCode,
    /// This alignment is no power of two, or is too large.
    Alignment(usize),
    /// The operand would not read this number as it is.
    InexactConstant(u64),
    /// These bits of a hardware register are none, or run past its end.
    BitsOutOfRange {
        /// The lowest bit.
        offset: u32,
        /// How many bits.
        size: u32,
    },
    /// The message with this name needs an operation.
    NeedsOperation(&'static str),
    /// The target lacks this DPP control, or its argument is out of range.
    LanePattern(LanePattern, Target),
    /// A listed lane is not within a group of this many.
    LaneOutsideGroup(u8),
    /// The hint with this name is for another kind of access.
    HintOfOtherAccess(&'static str),
    /// The hint with this name does not go with the instruction's scope.
    HintOfOtherScope(&'static str),
}

impl From<EncodeError> for ErrorKind {
    fn from(error: EncodeError) -> Self {
        Self::Encode(error)
    }
}

impl From<FieldError> for ErrorKind {
    fn from(error: FieldError) -> Self {
        Self::Field(error)
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Encode(error) => error.fmt(f),
            Self::Field(error) => error.fmt(f),
            Self::NotOnTarget(name, target) => write!(f, "`{name}` does not exist on {target}"),
            Self::UnboundLabel => f.write_str("the label has no place; give it one with `bind`"),
            Self::LabelNotFree => {
                f.write_str("the label has a place already; make a new one with `label`")
            }
            Self::BranchTooFar(words) => write!(
                f,
                "the label is {words} words away, and a branch reaches 32,767; use `address_of` and `s_setpc_b64`"
            ),
            Self::ForeignLabel => {
                f.write_str("the label is another program's; make one with this program's `label`")
            }
            Self::MisplacedLabel => f.write_str(
                "only a branch takes a label, and only a literal of 32 bits takes a distance; \
                 use `address_of` for a label's address",
            ),
            Self::LabelInsidePair => f.write_str(
                "a label lies between the halves of this pair; bind it before the first",
            ),
            Self::ForeignInstruction(isa) => write!(
                f,
                "the instruction is for {} in {}; decode it for this program's `isa`",
                isa.target(),
                isa.wave_size()
            ),
            Self::MisalignedCode => f.write_str(
                "code must start on a multiple of 4 bytes; call `align(4)` after the data",
            ),
            Self::Alignment(bytes) => write!(
                f,
                "cannot align to {bytes} bytes; give a power of two up to {}",
                Assembler::LARGEST_ALIGNMENT
            ),
            Self::InexactConstant(number) => write!(
                f,
                "this operand cannot hold {number:#x}; move it into registers a word at a time"
            ),
            Self::BitsOutOfRange { offset, size } => write!(
                f,
                "a hardware register has no {size} bits from bit {offset}; \
                 name at least one bit, and none past bit 31"
            ),
            Self::NeedsOperation(name) => write!(
                f,
                "`{name}` needs an operation; build the operand with `registers::Sendmsg`"
            ),
            Self::LanePattern(pattern, target) => explain_pattern(*pattern, *target, f),
            Self::LaneOutsideGroup(lanes) => write!(
                f,
                "a listed lane is outside its group; each must be less than {lanes}"
            ),
            Self::HintOfOtherAccess(name) => write!(
                f,
                "`{name}` is for another kind of access; \
                 loads take a `LoadHint`, stores a `StoreHint` and atomics an `AtomicHint`"
            ),
            Self::HintOfOtherScope(name) => write!(
                f,
                "`{name}` does not go with this scope; \
                 a bypass needs `Scope::Sys`, where its value means nothing else"
            ),
        }
    }
}

fn explain_pattern(pattern: LanePattern, target: Target, f: &mut fmt::Formatter) -> fmt::Result {
    let LanePattern::Control(control, argument) = pattern else {
        return write!(f, "{pattern:?} does not exist on {target}");
    };
    let (first, last) = control.arguments().unwrap_or(0..=0).into_inner();
    match control.text(target) {
        Some(name) => write!(
            f,
            "`{name}` cannot take {argument}; it takes {first} to {last}"
        ),
        None => write!(f, "`{}` does not exist on {target}", control.name()),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.kind)
    }
}

impl core::error::Error for Error {}
