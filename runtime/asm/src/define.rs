//! Names that are defined from outside a source.

use std::fmt;
use std::str::FromStr;

/// A `-D NAME=VALUE`: a macro of the preprocessor in SP3, and a symbol in LLVM's syntax.
///
/// It is read from `NAME=VALUE`, or from `NAME`, which means `NAME=1`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Define {
    pub(crate) name: String,
    pub(crate) value: String,
}

/// Text that is not `NAME` or `NAME=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{}` is not a definition; write NAME=VALUE, on one line", .0.escape_debug())]
pub struct InvalidDefine(String);

impl Define {
    /// The text that the name stands for.
    pub fn value(&self) -> &str {
        &self.value
    }
}

impl FromStr for Define {
    type Err = InvalidDefine;

    fn from_str(text: &str) -> Result<Self, InvalidDefine> {
        let (name, value) = text.split_once('=').unwrap_or((text, "1"));
        let starts_well = name.starts_with(|first: char| !first.is_ascii_digit());
        if !starts_well || !name.bytes().all(crate::cursor::in_word) || value.contains('\n') {
            return Err(InvalidDefine(text.to_owned()));
        }
        Ok(Self {
            name: name.to_owned(),
            value: value.to_owned(),
        })
    }
}

impl fmt::Display for Define {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.value)
    }
}
