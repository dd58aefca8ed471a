//! Counts disagreements by kind, and keeps an example of each.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

/// How many kinds are shown.
const SHOWN: usize = 4000;

#[derive(Default)]
pub(super) struct Tally {
    pub(super) compared: usize,
    faults: BTreeMap<String, (usize, String)>,
    excused: BTreeMap<&'static str, usize>,
}

impl Tally {
    pub(super) fn fault(&mut self, kind: String, example: impl FnOnce() -> String) {
        self.faults.entry(kind).or_insert_with(|| (0, example())).0 += 1;
    }

    /// Counts a difference that the documentation gives a reason for.
    pub(super) fn excuse(&mut self, reason: &'static str) {
        *self.excused.entry(reason).or_default() += 1;
    }

    pub(super) fn merge(mut self, other: Self) -> Self {
        self.compared += other.compared;
        for (kind, (count, example)) in other.faults {
            self.faults.entry(kind).or_insert((0, example)).0 += count;
        }
        for (reason, count) in other.excused {
            *self.excused.entry(reason).or_default() += count;
        }
        self
    }

    pub(super) fn finish(self, what: &str) -> Result<()> {
        for (kind, (count, example)) in self.faults.iter().take(SHOWN) {
            println!("{count:5} x {kind}: {example}");
        }
        for (reason, count) in &self.excused {
            println!("{count:8} differ as docs/llvm.md says: {reason}");
        }
        let faults: usize = self.faults.values().map(|(count, _)| count).sum();
        ensure!(self.compared > 0, "there were no {what} to compare");
        ensure!(faults == 0, "{faults} of {} {what} disagree", self.compared);
        println!("{:8} {what} compared", self.compared);
        Ok(())
    }
}

pub(super) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
