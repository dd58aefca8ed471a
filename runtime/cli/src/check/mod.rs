//! `wavetrap check`.

mod html;
pub(crate) mod json;
mod junit;
pub(crate) mod subject;
pub(crate) mod text;

use std::io::Write;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use wavetrap::trap::{Baseline, Check, Finding, Report, Scenario};

use crate::input::Input;
use crate::{Outcome, output};
use subject::{Subject, SubjectArgs};

/// Run trap handlers on emulated waves, and report their faults
#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 if nothing new is found, 1 for a finding, 2 for bad input.

Examples:
  wavetrap check
  wavetrap check amdkfd/cwsr_trap_handler.h --array gfx9 --scenarios ordinary,traps
  wavetrap check amdkfd/cwsr_trap_handler.h --baseline known.txt --html report.html"
)]
pub(crate) struct Args {
    #[command(flatten)]
    subject: SubjectArgs,
    /// Some of: ordinary, allocations, modes, addresses, xnack, barriers, interruptions, traps [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    scenarios: Vec<Scenario>,
    /// How many cases the ordinary scenario draws; modes and barriers draw an eighth as many
    #[arg(long, value_name = "N", default_value_t = Check::CASES, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    cases: u64,
    /// What all random choices follow from
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Run only the Ith of N equal shares of the cases, counted from 1
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = parse_shard)]
    shard: (usize, usize),
    /// Do not check waits, hazards, stray writes and the saved layout
    #[arg(long)]
    no_watch: bool,
    /// How many cases run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<u8>>,
    /// Do not count the findings that this file has
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write all findings to this file, and count none
    #[arg(long, value_name = "FILE")]
    write_baseline: Option<PathBuf>,
    /// List the instructions and the branch directions that never ran
    #[arg(long)]
    coverage: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write a self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    numbers
        .filter(|&(index, count)| (1..=count).contains(&index))
        .ok_or("write I/N with I from 1 to N, as in 1/4")
}

/// One handler and what was found in it.
struct Checked<'a> {
    subject: &'a Subject,
    report: Report,
    baseline: &'a Baseline,
}

/// What some findings come to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Pass,
    Known,
    Fail,
}

impl Verdict {
    fn name(self) -> &'static str {
        ["pass", "known", "fail"][self as usize]
    }
}

impl Checked<'_> {
    fn is_known(&self, finding: &Finding) -> bool {
        self.baseline.knows(self.subject.name(), finding)
    }

    /// The findings of one scenario, or of all.
    fn findings(&self, scenario: Option<Scenario>) -> impl Iterator<Item = &Finding> {
        self.report
            .findings
            .iter()
            .filter(move |it| scenario.is_none_or(|scenario| it.scenarios.contains(&scenario)))
    }

    fn verdict(&self, scenario: Option<Scenario>) -> Verdict {
        let verdicts = self.findings(scenario).map(|it| {
            if self.is_known(it) {
                Verdict::Known
            } else {
                Verdict::Fail
            }
        });
        verdicts.max().unwrap_or(Verdict::Pass)
    }

    fn cases(&self) -> u64 {
        self.report.scenarios.iter().map(|it| it.cases).sum()
    }

    fn instructions(&self) -> u64 {
        self.report.scenarios.iter().map(|it| it.instructions).sum()
    }
}

fn read_baseline(path: &Path) -> Result<Baseline> {
    let input = Input::open(path)?;
    input
        .text()?
        .parse::<Baseline>()
        .with_context(|| input.name().to_owned())
}

pub(crate) fn run(args: Args) -> Result<Outcome> {
    let subjects = args.subject.load()?;
    let mut baseline = args
        .baseline
        .as_deref()
        .map(read_baseline)
        .transpose()?
        .unwrap_or_default();
    let reports = args.check(&subjects)?;
    if let Some(path) = &args.write_baseline {
        for (subject, report) in subjects.iter().zip(&reports) {
            report
                .findings
                .iter()
                .for_each(|finding| baseline.insert(subject.name(), finding));
        }
        output::write(Some(path), baseline.to_string().as_bytes())?;
    }
    let all: Vec<_> = subjects
        .iter()
        .zip(reports)
        .map(|(subject, report)| Checked {
            subject,
            report,
            baseline: &baseline,
        })
        .collect();
    if let Some(path) = &args.junit {
        output::write(Some(path), junit::render(&all)?.as_bytes())?;
    }
    if let Some(path) = &args.html {
        output::write(Some(path), html::render(&all)?.as_bytes())?;
    }
    if args.json {
        output::json(&json::Run::new(&all, args.seed))?;
    } else {
        let mut out = output::stdout();
        text::write(&mut out, &all, args.coverage)?;
        out.flush()?;
    }
    Ok(if all.iter().any(|it| it.verdict(None) == Verdict::Fail) {
        Outcome::Found
    } else {
        Outcome::Clean
    })
}

impl Args {
    fn check(&self, subjects: &[Subject]) -> Result<Vec<Report>> {
        let scenarios = if self.scenarios.is_empty() {
            Scenario::ALL
        } else {
            &self.scenarios
        };
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, |it| it.get().into()))
            .build()?;
        let style = ProgressStyle::with_template("{bar:24} {pos}/{len} handlers  {msg}")?;
        let progress = ProgressBar::new(subjects.len() as u64).with_style(style);
        let check = |subject: &Subject| {
            let check = subject
                .check()
                .scenarios(scenarios)
                .cases(self.cases)
                .seed(self.seed)
                .watch(!self.no_watch);
            let report = check
                .shard(self.shard.0 - 1, self.shard.1)
                .run_while(|done, _| {
                    progress.set_message(format!(
                        "{}: {}, {} cases",
                        subject.name(),
                        done.scenario,
                        done.cases
                    ));
                    true
                });
            progress.inc(1);
            report
        };
        let reports = pool.install(|| subjects.par_iter().with_max_len(1).map(check).collect());
        progress.finish_and_clear();
        Ok(reports)
    }
}
