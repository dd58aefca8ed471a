//! Findings and verdicts for a terminal.

use super::summary::{name, reasons};
use std::io::{Result, Write};
use wavetrap::trap::{Coverage, Interface};

use wavetrap::trap::{Assurance, Finding, Level, NOT_MODELLED, PROOF_SCOPE};

use super::subject::Subject;
use super::{Checked, Results, Verdict};
use crate::output::{BAD, DIM, GOOD, HEADING};

/// What every report says of its own worth.
pub(super) fn caveat() -> String {
    format!(
        "Findings hold in the model; nothing ran on a GPU. The model leaves out: {}.",
        NOT_MODELLED.join("; ")
    )
}

/// A finding's lines below its heading, each after its label.
pub(super) fn details(subject: &Subject, finding: &Finding) -> Vec<(&'static str, String)> {
    let mut lines = vec![(
        "what",
        format!("{}, in wave {}", finding.message, finding.wave),
    )];
    let rank = finding.rank(subject.target());
    lines.push((
        "rank",
        format!(
            "{}: it {}; contract: {}",
            name(rank.priority),
            reasons(finding, rank),
            name(finding.contract())
        ),
    ));
    lines.extend(finding.values.map(|[expected, found]| {
        (
            "values",
            format!("expected {expected:#010x}, found {found:#010x}"),
        )
    }));
    lines.extend(
        finding
            .sites
            .iter()
            .map(|&site| ("where", format!("{} {}", site.role, subject.describe(site)))),
    );
    for (index, effect) in finding.effects.iter().enumerate() {
        match index {
            0 if effect.extent.is_empty() => {}
            0 => lines.push(("extent", effect.extent.to_string())),
            _ => lines.push(("also", format!("{} {}", effect.id, effect.extent))),
        }
    }
    lines.push((
        "case",
        format!(
            "{}; seed {}",
            subject.configuration(&finding.case),
            finding.case.seed()
        ),
    ));
    let scenarios: Vec<_> = finding.scenarios.iter().map(|it| it.name()).collect();
    if !scenarios.is_empty() {
        lines.push((
            "seen",
            format!(
                "in {} case(s) of {}",
                finding.occurrences,
                scenarios.join(", ")
            ),
        ));
    }
    lines.push((
        "rule",
        format!("{} [{}]", finding.basis.rule, finding.basis.evidence.name()),
    ));
    lines.extend(finding.basis.source.map(|it| ("source", it.into())));
    lines.push(("replay", subject.replay_command(&finding.case)));
    let allocation = finding.case.allocation(subject.target()).ok();
    if let Some(allocation) = allocation.filter(|_| finding.shows_in_kernels()) {
        let options = subject.run_options();
        lines.push((
            "kernel",
            format!("a compiled kernel with {allocation} shows it under `run {options}`"),
        ));
    }
    lines
}

pub(crate) fn write_finding(
    out: &mut impl Write,
    subject: &Subject,
    finding: &Finding,
    patch: &[String],
) -> Result<()> {
    writeln!(
        out,
        "{BAD}{HEADING}{}  {}{HEADING:#}",
        subject.name(),
        finding.id
    )?;
    let mut lines = details(subject, finding);
    lines.splice(1..1, patch.iter().map(|it| ("patch", it.clone())));
    for (label, text) in lines {
        writeln!(out, "  {DIM}{label:6}{DIM:#}  {text}")?;
    }
    writeln!(out)
}

fn write_coverage(
    out: &mut impl Write,
    Checked {
        subject, report, ..
    }: &Checked,
) -> Result<()> {
    write_gaps(out, subject, Level::First, &report.coverage)?;
    match subject.has_built_in_second_level {
        true => Ok(()),
        false => write_gaps(out, subject, Level::Second, &report.second_level_coverage),
    }
}

fn write_gaps(
    out: &mut impl Write,
    subject: &Subject,
    level: Level,
    coverage: &Coverage,
) -> Result<()> {
    let unexecuted = coverage
        .never_executed()
        .map(|offset| (offset, "never executed"));
    let one_way = coverage
        .one_way_branches()
        .map(|(offset, is_taken)| match is_taken {
            true => (offset, "always taken"),
            false => (offset, "never taken"),
        });
    let mut gaps: Vec<_> = unexecuted.chain(one_way).collect();
    gaps.sort_unstable();
    let whose = if level == Level::Second {
        " of the second level"
    } else {
        ""
    };
    writeln!(
        out,
        "{HEADING}{}  {} gap(s) in coverage{whose}{HEADING:#}",
        subject.name(),
        gaps.len()
    )?;
    for (offset, gap) in gaps {
        writeln!(
            out,
            "  {DIM}{gap:14}{DIM:#}  {}",
            subject.describe_at(level, offset)
        )?;
    }
    writeln!(out)
}

fn summary(checked: &Checked) -> String {
    let known = checked
        .findings(None)
        .filter(|it| checked.is_known(it))
        .count();
    let cut_short = if checked.report.is_cut_short {
        ", cut short"
    } else {
        ""
    };
    let new = checked
        .findings(None)
        .filter(|it| checked.fails(it))
        .count();
    let policy = match checked.report.findings.len() - known - new {
        0 => String::new(),
        count => format!(", {count} departure(s) from Linux's policy"),
    };
    let verdict = match (new, known) {
        (0, 0) if checked.cases() == 0 => "not checked: no cases".into(),
        (0, 0) if checked.report.is_cut_short => "cut short".into(),
        (0, 0) => "pass".into(),
        (0, _) => format!("{known} known{cut_short}"),
        (new, 0) => format!("FAIL: {new} finding(s){cut_short}"),
        (new, _) => format!("FAIL: {new} new, {known} known{cut_short}"),
    };
    match checked.subject.interface {
        Interface::LATEST => verdict + &policy,
        earlier => format!("{verdict}{policy} (interface {earlier})"),
    }
}

/// A share in percent, rounded down so that 100 means all.
pub(super) fn percent(share: f64) -> String {
    format!("{:.1}%", (share * 1000.0).floor() / 10.0)
}

pub(super) fn write(out: &mut impl Write, results: &Results, lists_coverage: bool) -> Result<()> {
    let all = &results.handlers;
    super::summary::write(out, results)?;
    for (checked, finding, _) in results.new_findings() {
        let patch = checked.review.as_ref().map(|it| it.patch_lines(finding));
        write_finding(out, checked.subject, finding, &patch.unwrap_or_default())?;
    }
    for checked in all.iter().filter(|_| lists_coverage) {
        write_coverage(out, checked)?;
    }
    if all.is_empty() && results.not_checked.is_empty() {
        return Ok(());
    }
    // The built-in second level's share says nothing of the user's code.
    let shows_second = all.iter().any(|it| !it.subject.has_built_in_second_level);
    let second = |text: &str| {
        if shows_second {
            format!(" {text:>12}")
        } else {
            String::new()
        }
    };
    let width = all
        .iter()
        .map(|it| it.subject.name().len())
        .chain(results.not_checked.iter().map(|it| it.name.len()))
        .fold("handler".len(), usize::max);
    writeln!(
        out,
        "{HEADING}{:width$}  {:8} {:>7} {:>13} {:>9}{}  {:9}  verdict{HEADING:#}",
        "handler",
        "target",
        "cases",
        "instructions",
        "executed",
        second("second level"),
        "assurance"
    )?;
    for checked in all {
        let (name, target, share) = (
            checked.subject.name(),
            checked.subject.target().name(),
            percent(checked.report.coverage.share()),
        );
        let style = if checked.verdict(None) >= Verdict::Incomplete {
            BAD
        } else {
            GOOD
        };
        writeln!(
            out,
            "{name:width$}  {target:8} {:>7} {:>13} {share:>9}{}  {:9}  {style}{}{style:#}",
            checked.cases(),
            checked.instructions(),
            second(&percent(checked.report.second_level_coverage.share())),
            checked.report.assurance().name(),
            summary(checked)
        )?;
    }
    for left_out in &results.not_checked {
        let (name, none) = (&left_out.name, "-");
        writeln!(
            out,
            "{name:width$}  {none:8} {none:>7} {none:>13} {none:>9}{}  {none:9}  {BAD}not checked{BAD:#}",
            second(none)
        )?;
    }
    if !lists_coverage && all.iter().any(|it| it.report.coverage.share() < 1.0) {
        writeln!(
            out,
            "\n{DIM}--coverage lists the instructions and the branch directions that never ran.{DIM:#}"
        )?;
    }
    writeln!(out)?;
    for line in assurance(results) {
        writeln!(out, "{DIM}{line}{DIM:#}")?;
    }
    writeln!(out, "{DIM}{}{DIM:#}", caveat())
}

/// What was proved, and what kept the rest from it.
pub(super) fn assurance(results: &Results) -> Vec<String> {
    /// The most places that are named for one handler.
    const SHOWN: usize = 3;
    let mut lines = Vec::new();
    for Checked {
        subject, report, ..
    } in &results.handlers
    {
        for doubt in report.doubts.iter().take(SHOWN) {
            let line = match doubt.site() {
                Some(site) => format!(
                    "{} is sampled: {} at {}.",
                    subject.name(),
                    doubt.reason(),
                    subject.describe(site)
                ),
                None => format!("Sampled: {}.", doubt.reason()),
            };
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
    }
    if results
        .handlers
        .iter()
        .any(|it| it.report.assurance() == Assurance::Proved)
    {
        lines.push(
            "Proved means that the model has no fault but the findings. A proof has three parts:"
                .into(),
        );
        lines.extend(PROOF_SCOPE.map(|(how, what)| format!("  {how}: {what}.")));
    }
    lines
}
