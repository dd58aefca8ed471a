//! A check's results as JUnit XML: a suite for each handler, and a test for each scenario.

use std::fmt::{Error, Write};

use super::html::escape;
use super::text::details;
use super::{Results, Verdict};

/// A test that stands for the work that was left undone.
fn write_error(out: &mut String, name: &str, reason: &str) -> Result<(), Error> {
    writeln!(out, r#"    <testcase classname="{name}" name="complete">"#)?;
    writeln!(out, r#"      <error message="{}"/>"#, escape(reason))?;
    writeln!(out, "    </testcase>")
}

pub(super) fn render(results: &Results) -> Result<String, Error> {
    let mut out = String::from(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"wavetrap check\">\n",
    );
    for checked in &results.handlers {
        let (name, scenarios) = (escape(checked.subject.name()), &checked.report.scenarios);
        let failures = scenarios
            .iter()
            .filter(|it| checked.verdict(Some(it.scenario)) == Verdict::Fail)
            .count();
        let errors = usize::from(checked.gap().is_some());
        let skipped = scenarios.iter().filter(|it| it.cases == 0).count();
        writeln!(
            out,
            r#"  <testsuite name="{name}" tests="{}" failures="{failures}" errors="{errors}" skipped="{skipped}">"#,
            scenarios.len() + errors
        )?;
        writeln!(
            out,
            r#"    <properties><property name="assurance" value="{}"/></properties>"#,
            checked.report.assurance().name()
        )?;
        for (scenario, cases) in scenarios.iter().map(|it| (it.scenario, it.cases)) {
            writeln!(
                out,
                r#"    <testcase classname="{name}" name="{scenario}">"#
            )?;
            if cases == 0 {
                writeln!(out, r#"      <skipped message="no cases"/>"#)?;
            }
            let new: Vec<_> = checked
                .findings(Some(scenario))
                .filter(|it| checked.fails(it))
                .collect();
            if !new.is_empty() {
                let ids: Vec<_> = new.iter().map(|it| it.id.as_str()).collect();
                writeln!(
                    out,
                    r#"      <failure message="{}">"#,
                    escape(&ids.join(", "))
                )?;
                for finding in new {
                    writeln!(out, "{}", escape(&finding.id))?;
                    details(checked.subject, finding)
                        .iter()
                        .try_for_each(|(label, text)| {
                            writeln!(out, "  {label}: {}", escape(text))
                        })?;
                }
                writeln!(out, "      </failure>")?;
            }
            writeln!(out, "    </testcase>")?;
        }
        if let Some(gap) = checked.gap() {
            write_error(&mut out, &name, gap)?;
        }
        writeln!(out, "  </testsuite>")?;
    }
    for left_out in &results.not_checked {
        let name = escape(&left_out.name);
        writeln!(
            out,
            r#"  <testsuite name="{name}" tests="1" failures="0" errors="1">"#
        )?;
        write_error(&mut out, &name, &left_out.reason)?;
        writeln!(out, "  </testsuite>")?;
    }
    Ok(out + "</testsuites>\n")
}
