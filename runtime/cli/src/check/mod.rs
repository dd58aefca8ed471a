//! `wavetrap check`.

mod baseline;
mod html;
pub(crate) mod json;
mod junit;
mod review;
pub(crate) mod subject;
mod summary;
pub(crate) mod text;

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use wavetrap::trap::{Baseline, ContractKind, Finding, Rank, Report, Scenario};

use crate::input::LeftOut;
use crate::output::{Batch, Destination};
use crate::{Outcome, output};
use review::{Patch, Review};
use subject::{Subject, SubjectArgs};

/// Run wave save/restore (CWSR) trap handlers on emulated waves, and report their faults
#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 if nothing new is found, 1 for a finding, 2 for bad input or if
a handler was not checked, or not to the end.

Examples:
  wavetrap check
  wavetrap check amdkfd/cwsr_trap_handler.h --array gfx9 --scenarios ordinary,traps
  wavetrap check patched/amdkfd --against linux/amdkfd
  wavetrap check amdkfd/cwsr_trap_handler.h --baseline known.txt --html report.html"
)]
pub(crate) struct Args {
    #[command(flatten)]
    subject: SubjectArgs,
    /// Only sample some of: ordinary, allocations, modes, addresses, xnack, barriers, interruptions, traps
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    scenarios: Vec<Scenario>,
    /// Sample, and prove nothing: try N cases of the ordinary scenario, and N/8 each of modes and barriers
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    cases: Option<u64>,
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
    /// Review a patch: report what the handlers gain and lose beside these earlier ones
    #[arg(long, value_name = "OLD", conflicts_with = "write_baseline")]
    against: Option<PathBuf>,
    /// Do not count the findings that this file has
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write all findings to this file, and count none. Its comments and other handlers stay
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
    /// Whether a baseline or an earlier version says how the handler should behave, so that a change of policy counts.
    has_reference: bool,
    review: Option<Review<'a>>,
}

/// Whether a finding is more than a departure from Linux's policy.
pub(crate) fn is_fault(finding: &Finding) -> bool {
    finding.contract() != ContractKind::Policy
}

/// What some findings come to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Pass,
    Known,
    /// Nothing new was found, but not all cases ran.
    Incomplete,
    Fail,
}

impl Verdict {
    fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Known => "known",
            Self::Incomplete => "incomplete",
            Self::Fail => "fail",
        }
    }
}

impl Checked<'_> {
    fn is_known(&self, finding: &Finding) -> bool {
        self.baseline.knows(self.subject.name(), finding)
    }

    fn fails(&self, finding: &Finding) -> bool {
        !self.is_known(finding) && (self.has_reference || is_fault(finding))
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
            } else if self.fails(it) {
                Verdict::Fail
            } else {
                Verdict::Pass
            }
        });
        let is_incomplete = scenario.is_none() && self.gap().is_some();
        let verdicts = verdicts.chain(is_incomplete.then_some(Verdict::Incomplete));
        verdicts.max().unwrap_or(Verdict::Pass)
    }

    /// Why the check is not whole, if it is not.
    fn gap(&self) -> Option<&'static str> {
        if self.cases() == 0 {
            return Some("no case ran, as the chosen scenarios and shard have none for its target");
        }
        let cut_short =
            "the check was cut short, as most cases hung or there were too many findings";
        self.report.is_cut_short.then_some(cut_short)
    }

    fn cases(&self) -> u64 {
        self.report.scenarios.iter().map(|it| it.cases).sum()
    }

    fn instructions(&self) -> u64 {
        self.report.scenarios.iter().map(|it| it.instructions).sum()
    }
}

/// All that a check has to say.
struct Results<'a> {
    handlers: Vec<Checked<'a>>,
    not_checked: Vec<LeftOut>,
    is_review: bool,
    /// The handlers that a patch leaves as they were, and those that it takes away.
    unchanged: Vec<String>,
    removed: Vec<String>,
}

impl Results<'_> {
    fn verdict(&self) -> Verdict {
        let verdicts = self.handlers.iter().map(|it| it.verdict(None));
        let verdicts = verdicts.chain(self.not_checked.iter().map(|_| Verdict::Incomplete));
        let verdicts = verdicts.chain(self.unchanged.iter().map(|_| Verdict::Pass));
        verdicts.max().unwrap_or(Verdict::Incomplete)
    }

    /// The findings of all handlers that are not known, with those that matter most first.
    fn new_findings(&self) -> Vec<(&Checked<'_>, &Finding, Rank)> {
        let mut new = Vec::new();
        for checked in &self.handlers {
            let own = checked.findings(None).filter(|it| !checked.is_known(it));
            new.extend(own.map(|it| (checked, it, it.rank(checked.subject.target()))));
        }
        new.sort_by_key(|(.., rank)| *rank);
        new
    }

    fn tell_gaps(&self) {
        for LeftOut { name, reason } in &self.not_checked {
            output::tell(format_args!("warning: {name} is not checked: {reason}"));
        }
        for checked in &self.handlers {
            if let Some(gap) = checked.gap() {
                output::tell(format_args!("warning: {}: {gap}", checked.subject.name()));
            }
        }
    }
}

pub(crate) fn run(args: Args) -> Result<Outcome> {
    let (mut subjects, not_checked) = args.subject.load()?;
    let mut patch = args
        .against
        .as_deref()
        .map(|old| Patch::new(&args.subject, old, &mut subjects))
        .transpose()?;
    let (mut baseline, update) =
        baseline::open(args.baseline.as_deref(), args.write_baseline.as_deref())?;
    let junit = args.junit.as_deref().map(Destination::new).transpose()?;
    let html = args.html.as_deref().map(Destination::new).transpose()?;
    output::ensure_distinct([&update, &junit, &html].into_iter().flatten())?;

    if let Some(path) = args.baseline.as_ref().filter(|_| baseline.lacks_extents()) {
        output::tell(format_args!(
            "note: {0} has version 1, so an entry covers its fault however far that reaches; \
             to tighten it, check the handler that it was made from with `--write-baseline {0}` alone",
            path.display()
        ));
    }
    args.fix_interfaces(&mut subjects, patch.as_mut(), &baseline);
    let Patch {
        old,
        unchanged,
        removed,
    } = patch.unwrap_or_default();
    let mut reports = args.check(&Vec::from_iter(subjects.iter().chain(old.iter().flatten())))?;
    let mut old_reports = reports.split_off(subjects.len()).into_iter();
    let reviews = subjects.iter().enumerate().map(|(index, new)| {
        let (old, report) = (old.get(index)?.as_ref()?, old_reports.next()?);
        report
            .findings
            .iter()
            .for_each(|it| baseline.insert(new.name(), it));
        Some(Review::new(new, old, report))
    });
    let reviews: Vec<_> = reviews.collect();
    if update.is_some() {
        baseline::record(&mut baseline, &subjects, &reports, args.replaces_entries());
    }
    let handlers =
        subjects
            .iter()
            .zip(reports)
            .zip(reviews)
            .map(|((subject, mut report), review)| {
                report.findings.sort_by_key(|it| it.rank(subject.target()));
                Checked {
                    subject,
                    report,
                    baseline: &baseline,
                    has_reference: args.baseline.is_some() || review.is_some(),
                    review,
                }
            });
    let results = Results {
        handlers: handlers.collect(),
        not_checked,
        is_review: args.against.is_some(),
        unchanged,
        removed,
    };

    let mut files = Batch::default();
    if let Some(destination) = &update {
        files.add(destination, baseline.to_string().as_bytes())?;
    }
    if let Some(destination) = &junit {
        files.add(destination, junit::render(&results)?.as_bytes())?;
    }
    if let Some(destination) = &html {
        files.add(destination, html::render(&results)?.as_bytes())?;
    }
    files.write()?;
    let written = match args.json {
        true => output::json(&json::Run::new(&results, args.seed)),
        false => output::report(|out| text::write(out, &results, args.coverage)),
    };
    results.tell_gaps();
    let outcome = Outcome::found_if(results.verdict() == Verdict::Fail);
    Ok(outcome
        .undone_if(results.verdict() == Verdict::Incomplete)
        .after(written))
}

impl Args {
    /// Only a check with all the default cases can show that a known finding is gone.
    fn replaces_entries(&self) -> bool {
        self.scenarios.is_empty()
            && self.cases.is_none()
            && self.shard.1 == 1
            && !self.no_watch
            && self.baseline.is_none()
    }

    /// A handler that has lost the signs of its version must not be held to an earlier one for that.
    fn fix_interfaces(
        &self,
        subjects: &mut [Subject],
        patch: Option<&mut Patch>,
        baseline: &Baseline,
    ) {
        let mut earlier = patch.into_iter().flat_map(|it| &mut it.old);
        for subject in subjects {
            let old = earlier.next().and_then(Option::as_mut);
            let fixed = (self.subject.interface)
                .or(self
                    .baseline
                    .as_ref()
                    .map(|_| baseline.interface(subject.name())))
                .or(old.as_ref().map(|it| it.interface));
            subject.interface = fixed.unwrap_or(subject.interface);
            if let Some(old) = old {
                old.interface = subject.interface;
            }
        }
    }

    fn check(&self, subjects: &[&Subject]) -> Result<Vec<Report>> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, |it| it.get().into()))
            .build()?;
        let style = ProgressStyle::with_template("{bar:24} {pos}/{len} handlers  {msg}")?;
        let progress = ProgressBar::new(subjects.len() as u64).with_style(style);
        let check = |subject: &&Subject| {
            let mut check = subject.check().seed(self.seed).watch(!self.no_watch);
            if !self.scenarios.is_empty() {
                check = check.scenarios(&self.scenarios);
            }
            if let Some(cases) = self.cases {
                check = check.cases(cases);
            }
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
