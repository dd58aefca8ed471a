//! The exit status.

use std::io;
use std::process::ExitCode;

use anyhow::Result;

use crate::{output, source};

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// All the work is done, and there is nothing to report.
    Clean = 0,
    /// There is a finding or a difference.
    Found = 1,
    /// The input is bad, or work was left undone and nothing was found.
    Undone = 2,
}

impl Outcome {
    pub(crate) fn found_if(is_found: bool) -> Self {
        if is_found { Self::Found } else { Self::Clean }
    }

    /// This outcome, but never a clean one if work was left undone.
    pub(crate) fn undone_if(self, is_undone: bool) -> Self {
        match self {
            Self::Clean if is_undone => Self::Undone,
            _ => self,
        }
    }

    /// This outcome, once its report is `written`. A finding stands even if nobody reads of it.
    pub(crate) fn after(self, written: Result<()>) -> Self {
        self.undone_if(written.inspect_err(explain).is_err())
    }
}

impl From<Outcome> for ExitCode {
    fn from(outcome: Outcome) -> Self {
        Self::from(outcome as u8)
    }
}

/// Shows an error, unless it is that the reader of our output has gone, as `head` does.
pub(crate) fn explain(error: &anyhow::Error) {
    let mut causes = error
        .chain()
        .filter_map(|it| it.downcast_ref::<io::Error>());
    if causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return;
    }
    match error.downcast_ref::<source::Faults>() {
        Some(faults) => output::tell(faults),
        None => output::tell(format_args!("error: {error:#}")),
    }
}
