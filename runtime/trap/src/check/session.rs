//! Runs batches of cases side by side, and merges their results in order.

use crate::assurance::Reason;
use std::collections::BTreeSet;

use rayon::prelude::*;

use super::explore::{Experience, Exploration, explore};
use super::filing::Filing;
use super::{Check, Report, ScenarioReport};
use crate::assurance::Doubt;
use crate::case::Case;
use crate::coverage::{Coverage, Visits};
use crate::finding::{Finding, Kind};
use crate::handler::Handler;
use crate::harness::Harness;
use crate::scenario::Scenario;

/// How many cases run side by side.
const BATCH: usize = 64;

/// The check ends once the runs that hang have taken this many instructions between them.
const MOST_HANGING_INSTRUCTIONS: u64 = 200_000_000;

/// How thoroughly a case is run.
#[derive(Clone, Copy)]
pub(super) enum Depth {
    OneRun,
    AllValues,
}

/// Gets the progress and the findings so far, and says whether to go on.
type GoOn<'a> = &'a mut dyn FnMut(&ScenarioReport, &[Finding]) -> bool;

pub(super) struct Session<'a> {
    harness: &'a Harness,
    go_on: GoOn<'a>,
    filing: Filing<'a>,
    scenarios: Vec<ScenarioReport>,
    visits: Vec<Visits>,
    doubts: BTreeSet<Doubt>,
    experience: Experience,
    hanging_instructions: u64,
    is_cut_short: bool,
    has_ended: bool,
}

impl<'a> Session<'a> {
    pub(super) fn new(harness: &'a Harness, go_on: GoOn<'a>) -> Self {
        Self {
            harness,
            go_on,
            filing: Filing::new(harness),
            scenarios: Vec::new(),
            visits: vec![Visits::default(); harness.program.words().iter().sum()],
            doubts: BTreeSet::new(),
            experience: Experience::default(),
            hanging_instructions: 0,
            is_cut_short: false,
            has_ended: false,
        }
    }

    pub(super) fn run(
        &mut self,
        scenario: Scenario,
        cases: impl Iterator<Item = Case>,
        depth: Depth,
    ) {
        let known = self.scenarios.iter().position(|it| it.scenario == scenario);
        let place = known.unwrap_or_else(|| {
            self.scenarios.push(ScenarioReport {
                scenario,
                cases: 0,
                instructions: 0,
            });
            self.scenarios.len() - 1
        });
        let mut cases = cases.peekable();
        // The first cases of a proof go nearly alone, since they settle leads that all the others have too.
        let mut size = match depth {
            Depth::OneRun => BATCH,
            Depth::AllValues => 1,
        };
        while !self.has_ended && cases.peek().is_some() {
            let batch: Vec<_> = cases.by_ref().take(size).collect();
            size = BATCH.min(size + size.div_ceil(2));
            let (harness, experience) = (self.harness, &self.experience);
            let run = |case: Case| match depth {
                Depth::AllValues => explore(harness, &case, experience),
                Depth::OneRun => Exploration {
                    runs: vec![(case.clone(), harness.sample(&case))],
                    ..Exploration::default()
                },
            };
            for exploration in batch.into_par_iter().map(run).collect::<Vec<_>>() {
                self.merge(place, exploration);
            }
            let findings = self.filing.findings();
            self.has_ended = !(self.go_on)(&self.scenarios[place], &findings)
                || findings.len() >= Check::FINDING_LIMIT
                || self.hanging_instructions > MOST_HANGING_INSTRUCTIONS;
            self.is_cut_short |= self.has_ended;
            // A hang that needs no condition stops every save, and more of them would tell nothing new.
            let always_hangs = findings
                .iter()
                .any(|it| it.kind == Kind::Hang && !it.id.contains('@'));
            if always_hangs && scenario != Scenario::Traps && cases.peek().is_some() {
                self.is_cut_short = true;
                return;
            }
        }
    }

    fn merge(&mut self, place: usize, exploration: Exploration) {
        let report = &mut self.scenarios[place];
        // A case that could not be set up has shown nothing.
        if (exploration.runs.first()).is_some_and(|(_, run)| run.instructions == 0) {
            self.doubts.insert(Doubt::new(None, Reason::Partial));
        }
        for (case, run) in &exploration.runs {
            report.cases += 1;
            report.instructions += run.instructions;
            Visits::merge(&mut self.visits, &run.visits);
            if run.symptoms.iter().any(|it| it.kind == Kind::Hang) {
                self.hanging_instructions += run.instructions;
            }
            if !run.symptoms.is_empty() {
                let mut conditions = case.condition_names();
                conditions.extend(run.conditions.iter().map(|&it| it.to_owned()));
                self.filing
                    .file(report.scenario, case, &conditions, &run.symptoms);
            }
        }
        self.experience.add(&exploration);
        self.doubts.extend(exploration.doubts);
    }

    pub(super) fn finish(self, first_level: &Handler, second_level: &Handler) -> Report {
        let (first, second) = self.visits.split_at(self.harness.program.words()[0]);
        Report {
            findings: self.filing.findings(),
            coverage: Coverage::new(first_level, first),
            second_level_coverage: Coverage::new(second_level, second),
            scenarios: self.scenarios,
            is_cut_short: self.is_cut_short,
            doubts: self.doubts.into_iter().collect(),
        }
    }
}
