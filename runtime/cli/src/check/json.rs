//! A check's results as JSON. docs/check.md describes the keys.

use super::summary::name;
use serde::Serialize;
use serde_json::{Value, json};
use wavetrap::trap::{Coverage, Finding, Level, NOT_MODELLED, Site};

use super::subject::Subject;
use super::{Checked, Results, Verdict};
use crate::input::LeftOut;

#[derive(Serialize)]
pub(super) struct Run {
    seed: u64,
    verdict: Verdict,
    handlers: Vec<Value>,
    not_checked: Vec<LeftOut>,
    unchanged: Vec<String>,
    removed: Vec<String>,
    not_modelled: &'static [&'static str],
}

impl Run {
    pub(super) fn new(results: &Results, seed: u64) -> Self {
        Self {
            seed,
            verdict: results.verdict(),
            handlers: results.handlers.iter().map(handler).collect(),
            not_checked: results.not_checked.clone(),
            unchanged: results.unchanged.clone(),
            removed: results.removed.clone(),
            not_modelled: NOT_MODELLED,
        }
    }
}

fn handler(checked: &Checked) -> Value {
    let Checked {
        subject, report, ..
    } = checked;
    let scenarios = report.scenarios.iter().map(|it| {
        json!({
            "name": it.scenario.name(),
            "cases": it.cases,
            "instructions": it.instructions,
            "verdict": checked.verdict(Some(it.scenario)),
        })
    });
    let doubts = report.doubts.iter().map(|it| {
        json!({ "reason": it.reason().to_string(), "site": it.site().map(|it| site(subject, it)) })
    });
    let findings = report.findings.iter().map(|it| {
        let mut value = finding(subject, it, checked.is_known(it));
        if let Some(review) = checked.review.as_ref().filter(|_| !checked.is_known(it)) {
            value["patch"] = review.patch_json(it);
        }
        value
    });
    json!({
        "name": subject.name(),
        "target": subject.target().name(),
        "verdict": checked.verdict(None),
        "interface": subject.interface.to_string(),
        "review": checked.review.as_ref().map(|it| it.summary(report)),
        "cases": checked.cases(),
        "instructions": checked.instructions(),
        "cut_short": report.is_cut_short,
        "assurance": report.assurance().name(),
        "doubts": doubts.collect::<Value>(),
        "scenarios": scenarios.collect::<Value>(),
        "findings": findings.collect::<Value>(),
        "coverage": coverage(&report.coverage),
        "second_level_coverage": coverage(&report.second_level_coverage),
    })
}

fn coverage(coverage: &Coverage) -> Value {
    let one_way = coverage
        .one_way_branches()
        .map(|(offset, is_taken)| json!({ "offset": offset, "taken": is_taken }));
    json!({
        "instructions": coverage.iter().len(),
        "share": coverage.share(),
        "never_executed": coverage.never_executed().collect::<Value>(),
        "one_way_branches": one_way.collect::<Value>(),
    })
}

fn site(subject: &Subject, site: Site) -> Value {
    json!({
        "role": site.role,
        "level": if site.level == Level::First { 1 } else { 2 },
        "offset": site.offset,
        "instruction": subject.text(site.level, site.offset),
        "source": subject.position(site.level, site.offset),
    })
}

pub(crate) fn finding(subject: &Subject, finding: &Finding, is_known: bool) -> Value {
    let sites = finding.sites.iter().map(|&it| site(subject, it));
    let effects =
        (finding.effects.iter()).map(|it| json!({ "id": it.id, "extent": it.extent.to_string() }));
    let rank = finding.rank(subject.target());
    json!({
        "id": finding.id,
        "contract": name(finding.contract()),
        "priority": name(rank.priority),
        "harm": name(rank.harm),
        "reach": name(rank.reach),
        "effects": effects.collect::<Value>(),
        "kind": finding.kind.name(),
        "known": is_known,
        "message": finding.message,
        "wave": finding.wave,
        "expected": finding.values.map(|[expected, _]| expected),
        "found": finding.values.map(|[_, found]| found),
        "sites": sites.collect::<Value>(),
        "case": finding.case.to_string(),
        "configuration": subject.configuration(&finding.case),
        "seed": finding.case.seed(),
        "scenarios": finding.scenarios.iter().map(|it| it.name()).collect::<Value>(),
        "occurrences": finding.occurrences,
        "rule": finding.basis.rule,
        "evidence": finding.basis.evidence.name(),
        "rule_source": finding.basis.source,
        "replay": subject.replay_command(&finding.case),
    })
}
