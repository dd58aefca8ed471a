//! A check's results as one page that needs nothing else.

use std::fmt::{Error, Result, Write};

use wavetrap::trap::{Case, Level, Part, Record};

use super::text::{assurance, caveat, details, percent};
use super::{Checked, Results, Verdict};

/// Text that stays text in HTML and in XML, which has no way to write control characters.
pub(super) fn escape(text: &str) -> String {
    let is_forbidden = |it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}');
    html_escape::encode_quoted_attribute(&text.replace(is_forbidden, "\u{fffd}")).into()
}

pub(super) fn render(results: &Results) -> std::result::Result<String, Error> {
    let all = &results.handlers;
    let mut out = String::from(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>wavetrap check</title>\n",
    );
    writeln!(
        out,
        r#"<meta name="viewport" content="width=device-width, initial-scale=1">"#
    )?;
    writeln!(out, "<style>\n{}</style>", include_str!("report.css"))?;
    writeln!(
        out,
        r#"<h1>wavetrap check</h1><p class="note">{}</p>"#,
        escape(&caveat())
    )?;
    verdicts(&mut out, all)?;
    for line in assurance(results) {
        writeln!(out, r#"<p class="note">{}</p>"#, escape(&line))?;
    }
    for left_out in &results.not_checked {
        let (name, reason) = (escape(&left_out.name), escape(&left_out.reason));
        writeln!(
            out,
            r#"<p class="fail">{name} is not checked: {reason}.</p>"#
        )?;
    }
    for (number, checked) in all.iter().enumerate() {
        let (name, target) = (escape(checked.subject.name()), checked.subject.target());
        writeln!(
            out,
            r#"<h2 id="h{number}">{name} <small class="note">on {target}</small></h2>"#
        )?;
        findings(&mut out, checked)?;
        save_area(&mut out, checked)?;
        listing(&mut out, checked)?;
    }
    Ok(out + "</html>\n")
}

fn verdicts(out: &mut String, all: &[Checked]) -> Result {
    write!(
        out,
        r#"<div class="scroll"><table class="verdicts"><tr><th>handler"#
    )?;
    for run in all.iter().take(1).flat_map(|first| &first.report.scenarios) {
        write!(out, "<th>{}", run.scenario)?;
    }
    writeln!(out, "<th>cases<th>executed<th>assurance")?;
    for (number, checked) in all.iter().enumerate() {
        write!(
            out,
            r##"<tr><th scope="row"><a href="#h{number}">{}</a>"##,
            escape(checked.subject.name())
        )?;
        for run in &checked.report.scenarios {
            match (run.cases, checked.verdict(Some(run.scenario))) {
                (0, _) => write!(out, r#"<td class="note">no cases"#),
                (_, Verdict::Pass) => write!(out, r#"<td class="pass">pass"#),
                (_, verdict) => write!(
                    out,
                    r#"<td class="{0}">{0} ({1})"#,
                    verdict.name(),
                    checked.findings(Some(run.scenario)).count()
                ),
            }?;
        }
        writeln!(
            out,
            "<td>{}<td>{}<td>{}",
            checked.cases(),
            percent(checked.report.coverage.share()),
            checked.report.assurance().name()
        )?;
    }
    writeln!(out, "</table></div>")
}

fn findings(out: &mut String, checked: &Checked) -> Result {
    if let Some(gap) = checked.gap() {
        writeln!(out, r#"<p class="fail">This is incomplete: {gap}.</p>"#)?;
    } else if checked.report.findings.is_empty() {
        writeln!(out, "<p>Nothing was found.</p>")?;
    }
    for finding in &checked.report.findings {
        let (class, remark) = if checked.is_known(finding) {
            ("old", " (known)")
        } else {
            ("new", "")
        };
        writeln!(
            out,
            r#"<article class="{class}"><h3>{}{remark}</h3><dl>"#,
            escape(&finding.id)
        )?;
        for (label, text) in details(checked.subject, finding) {
            writeln!(out, r#"<dt>{label}<dd class="{label}">{}"#, escape(&text))?;
        }
        writeln!(out, "</dl></article>")?;
    }
    Ok(())
}

/// The first wave's record in a plain case, with the parts marked that findings are about.
fn save_area(out: &mut String, checked: &Checked) -> Result {
    let Ok(allocation) = Case::default().allocation(checked.subject.target()) else {
        return Ok(());
    };
    let record = Record::new(allocation, true);
    writeln!(
        out,
        r#"<p class="note">The first wave's record, by rising address, with {allocation}. Findings are about the red parts.</p>"#
    )?;
    write!(out, r#"<div class="record scroll">"#)?;
    for (part, bytes) in Part::ALL
        .iter()
        .map(|&part| (part, record.range(part)))
        .filter(|(_, bytes)| !bytes.is_empty())
    {
        let class = if checked.findings(None).any(|it| it.part == Some(part)) {
            "fail"
        } else {
            ""
        };
        write!(
            out,
            r#"<div class="{class}" style="flex: {0}"><b>{1}</b>at {2:#x}<br>{0} bytes</div>"#,
            bytes.len(),
            part.name(),
            bytes.start
        )?;
    }
    writeln!(out, "</div>")
}

fn listing(
    out: &mut String,
    Checked {
        subject, report, ..
    }: &Checked,
) -> Result {
    let one_way: Vec<_> = report.coverage.one_way_branches().collect();
    let (never, share) = (
        report.coverage.never_executed().count(),
        percent(report.coverage.share()),
    );
    writeln!(
        out,
        "<details><summary>Listing: {share} executed, {never} instruction(s) never, {} branch(es) one way</summary>",
        one_way.len()
    )?;
    writeln!(out, r#"<div class="scroll"><table class="listing">"#)?;
    for (offset, _, visits) in report.coverage.iter() {
        let (class, gap) = match one_way.iter().find(|(branch, _)| *branch == offset) {
            _ if !visits.executed() => ("never", "never executed"),
            Some((_, true)) => ("partly", "always taken"),
            Some((_, false)) => ("partly", "never taken"),
            None => ("", ""),
        };
        let blaming = report.findings.iter().filter(|it| {
            it.sites
                .iter()
                .any(|site| site.level == Level::First && site.offset == offset)
        });
        let ids = blaming
            .map(|it| it.id.as_str())
            .collect::<Vec<_>>()
            .join(" ");
        let blamed = if ids.is_empty() { "" } else { " blamed" };
        let position = subject
            .position(Level::First, offset)
            .map_or(String::new(), |it| it.to_string());
        let text = subject.text(Level::First, offset);
        writeln!(
            out,
            r#"<tr class="{class}{blamed}"><td>{offset:04x}<td>{}<td class="note">{}<td>{gap} {}</tr>"#,
            escape(&text),
            escape(&position),
            escape(&ids)
        )?;
    }
    writeln!(out, "</table></div></details>")
}
