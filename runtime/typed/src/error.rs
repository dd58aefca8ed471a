//! What only values show to be wrong.

use core::fmt;
use core::panic::Location;

use wavetrap_isa::registers::FieldError;
use wavetrap_isa::{EncodeError, Target};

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
    /// The label is bound already, or is another program's.
    LabelNotFree,
    /// The label is this many words away, which is further than a branch reaches.
    BranchTooFar(i64),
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
                "the label is {words} words away, and a branch reaches 32,767; use `s_setpc_b64`"
            ),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.kind)
    }
}

impl core::error::Error for Error {}
