//! Why a file cannot be read.

/// Why a code object or a bundle cannot be read or loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The bytes are no AMD GPU code object.
    #[error("this is no AMD GPU code object; compile with `--target=amdgcn-amd-amdhsa`")]
    NotCodeObject,
    /// A host's file holds no bundle.
    #[error("this file is for a host, and has no GPU code in a section such as `.hip_fatbin`")]
    NoGpuCode,
    /// The machine number in `e_flags` is that of no [`Target`](wavetrap_isa::Target).
    #[error("the code is for processor number {0:#04x}, which is not among `wavetrap targets`")]
    UnknownProcessor(u8),
    /// The file is sound, but uses something that is not supported.
    #[error("{0}")]
    Unsupported(String),
    /// The file contradicts itself or ends early.
    #[error("the file is damaged or cut short: {0}")]
    Damaged(String),
    /// Loading needs a symbol that the object does not define.
    #[error("the symbol `{0}` is undefined; link in what defines it")]
    Undefined(String),
    /// Something is larger than its limit.
    #[error("{what} takes {size} bytes, over the limit of {} GiB", limit >> 30)]
    TooLarge {
        /// What is too large.
        what: &'static str,
        /// Its size in bytes.
        size: u64,
        /// The limit in bytes.
        limit: u64,
    },
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Not a `From`, which would make other crates' error types a part of the interface.
pub(crate) fn damaged(cause: impl ToString) -> Error {
    Error::Damaged(cause.to_string())
}

pub(crate) fn within_limit(what: &'static str, size: u64, limit: u64) -> Result<usize> {
    let fitting = usize::try_from(size).ok().filter(|_| size <= limit);
    fitting.ok_or(Error::TooLarge { what, size, limit })
}
