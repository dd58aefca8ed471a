//! A check's results as JUnit XML: a suite for each handler, and a test for each scenario.

use std::fmt::{Error, Write};

use super::html::escape;
use super::text::details;
use super::{Checked, Verdict};

pub(super) fn render(all: &[Checked]) -> Result<String, Error> {
    let mut out = String::from(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"wavetrap check\">\n",
    );
    for checked in all {
        let (name, scenarios) = (escape(checked.subject.name()), &checked.report.scenarios);
        let failures = scenarios
            .iter()
            .filter(|it| checked.verdict(Some(it.scenario)) == Verdict::Fail)
            .count();
        writeln!(
            out,
            r#"  <testsuite name="{name}" tests="{}" failures="{failures}" errors="0">"#,
            scenarios.len()
        )?;
        for scenario in scenarios.iter().map(|it| it.scenario) {
            writeln!(
                out,
                r#"    <testcase classname="{name}" name="{scenario}">"#
            )?;
            let new: Vec<_> = checked
                .findings(Some(scenario))
                .filter(|it| !checked.is_known(it))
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
        writeln!(out, "  </testsuite>")?;
    }
    Ok(out + "</testsuites>\n")
}
