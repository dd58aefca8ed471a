//! What a run of a kernel has done.

use std::fmt;

use serde::Serialize;
use wavetrap::machine::kernel::Statistics;

use crate::findings::Finding;

#[derive(Default, Serialize)]
pub(super) struct Summary {
    pub(super) groups: u64,
    pub(super) instructions: u64,
    pub(super) seconds: f64,
    #[serde(skip)]
    pub(super) save_area: Option<Vec<u8>>,
    pub(super) preemptions: u64,
    pub(super) handler_instructions: u64,
    pub(super) approximate: Vec<&'static str>,
    /// Why the run has failed, if it has.
    pub(super) fault: Option<String>,
    /// What the kernel has printed.
    pub(super) printed: String,
    /// What the sanitizer has found, if it has run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) findings: Option<Vec<Finding>>,
}

impl From<Statistics> for Summary {
    fn from(statistics: Statistics) -> Self {
        let approximate = statistics
            .approximations
            .iter()
            .map(|it| it.name())
            .collect();
        Self {
            groups: statistics.groups,
            instructions: statistics.instructions,
            approximate,
            ..Self::default()
        }
    }
}

impl Summary {
    pub(super) fn failed(fault: impl ToString) -> Self {
        Self {
            fault: Some(fault.to_string()),
            ..Self::default()
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} workgroup(s), {} wave-instructions",
            self.groups, self.instructions
        )?;
        if self.preemptions > 0 {
            write!(
                f,
                ", {} preemptions of {} more",
                self.preemptions, self.handler_instructions
            )?;
        }
        let rate = (self.instructions + self.handler_instructions) as f64 / self.seconds / 1e6;
        write!(f, ", {:.3} s, {rate:.1} million a second", self.seconds)
    }
}
