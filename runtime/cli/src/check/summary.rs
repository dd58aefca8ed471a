//! The few lines that open a report, and say what matters most.

use std::io::{Result, Write};

use indexmap::IndexMap;
use wavetrap::trap::{ContractKind, Finding, Harm, Kind, Priority, Rank, Reach};

use super::Results;
use crate::output::HEADING;

pub(super) fn name(value: impl Into<&'static str>) -> &'static str {
    value.into()
}

/// Why a finding stands where it does.
pub(super) fn reasons(finding: &Finding, rank: Rank) -> String {
    if finding.contract() == ContractKind::Policy {
        return "is no fault, but is not what Linux does".into();
    }
    let harm = match rank.harm {
        Harm::LostState => "loses state",
        Harm::Hang => "hangs or faults",
        Harm::WrongRoute => "takes a wrong route",
        Harm::Timing => "depends on timing",
        _ => "misleads a debugger",
    };
    let reach = match rank.reach {
        Reach::Always => "with no condition",
        Reach::Ordinary => "under conditions that occur",
        Reach::Rare => "under rare conditions",
        Reach::NotWithThisDriver => "under conditions that Linux does not bring about on this chip",
    };
    format!("{harm} {reach}")
}

/// What findings have in common that are one line of the summary. One hazard has an id for each
/// instruction that meets it, and one wrong route has an id for each cause that takes it.
fn key<'a>(finding: &'a Finding, all: &[Finding]) -> &'a str {
    const MOST_APART: usize = 2;
    let stem = |it: &'a Finding| it.id.split(['/', '@']).next().unwrap_or(&it.id);
    let alike = all.iter().filter(|it| it.id.starts_with(stem(finding)));
    match finding.kind {
        Kind::Hazard => stem(finding),
        Kind::Route if alike.count() > MOST_APART => stem(finding),
        _ => &finding.id,
    }
}

fn write_reviews(out: &mut impl Write, results: &Results) -> Result<()> {
    for checked in &results.handlers {
        let added: Vec<_> = checked
            .findings(None)
            .filter(|it| !checked.is_known(it))
            .collect();
        match &checked.review {
            Some(review) => review.write(out, &checked.report, &added)?,
            None => writeln!(
                out,
                "{}: it is new, and has {} finding(s)",
                checked.subject.name(),
                added.len()
            )?,
        }
    }
    for (what, names) in [
        ("unchanged, and not checked again", &results.unchanged),
        ("gone", &results.removed),
    ] {
        if !names.is_empty() {
            writeln!(out, "These are {what}: {}.", names.join(", "))?;
        }
    }
    writeln!(out)
}

pub(super) fn write(out: &mut impl Write, results: &Results) -> Result<()> {
    if results.is_review {
        return write_reviews(out, results);
    }
    let new = results.new_findings();
    if new.is_empty() {
        return Ok(());
    }
    let count = |priority| {
        new.iter()
            .filter(|(.., rank)| rank.priority == priority)
            .count()
    };
    writeln!(
        out,
        "{HEADING}{} finding(s): {} of high priority, {} medium, {} low{HEADING:#}",
        new.len(),
        count(Priority::High),
        count(Priority::Medium),
        count(Priority::Low)
    )?;
    let mut lines = IndexMap::<_, Vec<_>>::new();
    for &(checked, finding, rank) in &new {
        let handlers = lines
            .entry((rank.priority, key(finding, &checked.report.findings)))
            .or_default();
        if !handlers.contains(&checked.subject.name()) {
            handlers.push(checked.subject.name());
        }
    }
    for ((priority, id), handlers) in lines {
        writeln!(
            out,
            "  {:6}  {id}  in {}",
            name(priority),
            handlers.join(", ")
        )?;
    }
    writeln!(out)
}
