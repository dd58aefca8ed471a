//! `--against`: what a patch adds, what it mends, and which of its lines never ran.

use std::collections::BTreeSet;
use std::io::{Result, Write};

use serde_json::{Value, json};
use wavetrap::asm::diff;
use wavetrap::trap::{Baseline, Finding, Level, Report};

use super::subject::{Subject, SubjectArgs};
use crate::output::{GOOD, HEADING};

/// The most changed instructions that a finding shows.
const SHOWN: usize = 4;

/// The handlers before a patch.
#[derive(Default)]
pub(super) struct Patch {
    /// For each handler that it changes or adds, the earlier version.
    pub old: Vec<Option<Subject>>,
    pub unchanged: Vec<String>,
    pub removed: Vec<String>,
}

impl Patch {
    /// Pairs `new` with the handlers at `path`, and leaves in it only those that differ.
    pub(super) fn new(
        args: &SubjectArgs,
        path: &std::path::Path,
        new: &mut Vec<Subject>,
    ) -> anyhow::Result<Self> {
        let all = args.load_old(path, new)?;
        let (mut patch, mut paired) = (Self::default(), Vec::new());
        for subject in std::mem::take(new) {
            let old = subject.forerunner(&all);
            paired.extend(old.map(|it| &it.array));
            if old.is_some_and(|it| it.piece.bytes == subject.bytes()) {
                patch.unchanged.push(subject.name().into());
                continue;
            }
            patch.old.push(
                old.map(|it| subject.with_first_level(&it.piece))
                    .transpose()?,
            );
            new.push(subject);
        }
        anyhow::ensure!(
            !paired.is_empty(),
            "{} has no handler for the same processor as a new one; name an earlier version of those",
            path.display()
        );
        // Only a whole header or folder says which handlers there are.
        if args
            .handler
            .as_ref()
            .is_some_and(|it| it.is_dir() || it.extension() == Some("h".as_ref()))
        {
            let skipped = |name: &String| {
                args.piece
                    .code
                    .skip
                    .iter()
                    .any(|it| it.contains(name.as_str()))
            };
            let gone = all.iter().filter(|it| !paired.contains(&&it.array));
            patch.removed = gone
                .map(|it| it.piece.name.clone())
                .filter(|it| !skipped(it))
                .collect();
        }
        Ok(patch)
    }
}

/// An instruction that the patch adds or removes.
struct Change {
    is_added: bool,
    /// Its offset in the handler that has it.
    offset: usize,
    /// The offset in the new handler at which it takes effect.
    effective: usize,
}

/// A handler as it was before the patch.
pub(super) struct Review<'a> {
    new: &'a Subject,
    old: &'a Subject,
    old_report: Report,
    changes: Vec<Change>,
}

impl<'a> Review<'a> {
    pub(super) fn new(new: &'a Subject, old: &'a Subject, old_report: Report) -> Self {
        let lines = diff::compare(new.target(), old.code(), new.code());
        let (mut changes, mut effective) = (Vec::new(), new.bytes().len());
        for line in lines.iter().rev() {
            effective = line.new.unwrap_or(effective);
            let offset = line.new.or(line.old).filter(|_| line.is_change());
            changes.extend(offset.map(|offset| Change {
                is_added: line.new.is_some(),
                offset,
                effective,
            }));
        }
        changes.reverse();
        Self {
            new,
            old,
            old_report,
            changes,
        }
    }

    fn owner(&self, change: &Change) -> &Subject {
        if change.is_added { self.new } else { self.old }
    }

    fn describe(&self, change: &Change) -> String {
        let sign = if change.is_added { '+' } else { '-' };
        format!(
            "{sign} {}",
            self.owner(change).describe_at(Level::First, change.offset)
        )
    }

    fn json(&self, change: &Change) -> Value {
        let owner = self.owner(change);
        json!({
            "change": if change.is_added { "added" } else { "removed" },
            "offset": change.offset,
            "instruction": owner.text(Level::First, change.offset),
            "source": owner.position(Level::First, change.offset),
        })
    }

    /// The changes that a finding's case runs through, of which those nearest to its own instructions are kept.
    fn changes_behind(&self, finding: &Finding) -> Vec<&Change> {
        let mut run = BTreeSet::new();
        let replayed = self.new.check().replay(&finding.case, |step| {
            run.extend((step.site.level == Level::First).then_some(step.site.offset));
        });
        let has_run = |it: &&Change| replayed.is_ok() && run.contains(&it.effective);
        let mut changes: Vec<_> = self.changes.iter().filter(has_run).collect();
        let sites = || finding.sites.iter().filter(|it| it.level == Level::First);
        changes.sort_by_key(|change| sites().map(|it| it.offset.abs_diff(change.effective)).min());
        changes.truncate(SHOWN);
        changes.sort_by_key(|it| (it.effective, it.is_added));
        changes
    }

    pub(super) fn patch_lines(&self, finding: &Finding) -> Vec<String> {
        self.changes_behind(finding)
            .into_iter()
            .map(|it| self.describe(it))
            .collect()
    }

    pub(super) fn patch_json(&self, finding: &Finding) -> Value {
        self.changes_behind(finding)
            .into_iter()
            .map(|it| self.json(it))
            .collect()
    }

    /// The old findings of which nothing is left. A check that was cut short cannot tell.
    pub(super) fn mended(&self, report: &Report) -> Vec<&Finding> {
        let mut now = Baseline::default();
        now.replace("", &report.findings);
        let ids: BTreeSet<_> = now.ids("").collect();
        let is_gone = |old: &&Finding| {
            !report.is_cut_short
                && !now.knows("", old)
                && !old.effects.iter().any(|it| ids.contains(&*it.id))
        };
        self.old_report.findings.iter().filter(is_gone).collect()
    }

    fn never_run(&self, report: &Report) -> Vec<&Change> {
        let unexecuted: BTreeSet<_> = report.coverage.never_executed().collect();
        let changes = self.changes.iter();
        changes
            .filter(|it| it.is_added && unexecuted.contains(&it.offset))
            .collect()
    }

    pub(super) fn summary(&self, report: &Report) -> Value {
        let mended = self.mended(report).into_iter();
        json!({
            "changes": self.changes.iter().map(|it| self.json(it)).collect::<Value>(),
            "never_executed": self.never_run(report).into_iter().map(|it| self.json(it)).collect::<Value>(),
            "mended": mended.map(|it| json!({ "id": it.id, "message": it.message })).collect::<Value>(),
        })
    }

    pub(super) fn write(
        &self,
        out: &mut impl Write,
        report: &Report,
        added: &[&Finding],
    ) -> Result<()> {
        let (mended, never_run) = (self.mended(report), self.never_run(report));
        let new = self.changes.iter().filter(|it| it.is_added).count();
        writeln!(
            out,
            "{HEADING}{}: {new} instruction(s) added and {} removed; the patch adds {} finding(s) and mends {}{HEADING:#}",
            self.new.name(),
            self.changes.len() - new,
            added.len(),
            mended.len()
        )?;
        for finding in added {
            writeln!(out, "  adds       {}", finding.id)?;
        }
        for finding in mended {
            writeln!(
                out,
                "  {GOOD}mends{GOOD:#}      {}: {}",
                finding.id, finding.message
            )?;
        }
        for change in never_run {
            writeln!(out, "  never ran  {}", self.describe(change))?;
        }
        if self.old_report.is_cut_short {
            writeln!(
                out,
                "  The old handler's check was cut short, so what counts as added may be older."
            )?;
        }
        Ok(())
    }
}
