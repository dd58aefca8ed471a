//! Runs scenarios on a handler, and merges what they show into findings.

mod blame;
mod shrink;

use rayon::prelude::*;
use wavetrap_machine::AllocationError;

use crate::case::Case;
use crate::coverage::{Coverage, Visits};
use crate::driver::program::Program;
use crate::driver::step::Step;
use crate::finding::{Finding, Kind, Symptom, explains};
use crate::handler::{Handler, WrongTarget};
use crate::harness::{Harness, Run};
use crate::scenario::Scenario;

/// How many cases run side by side before their results are merged, in order.
const BATCH: usize = 64;

/// What one scenario has run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScenarioReport {
    /// The scenario.
    pub scenario: Scenario,
    /// How many cases.
    pub cases: u64,
    /// How many instructions, over all waves.
    pub instructions: u64,
}

/// What a check has found. It does not depend on the number of threads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// What each scenario has run.
    pub scenarios: Vec<ScenarioReport>,
    /// The faults, in the order that they first showed.
    pub findings: Vec<Finding>,
    /// What has run of the handler.
    pub coverage: Coverage,
    /// What has run of the second level.
    pub second_level_coverage: Coverage,
    /// Whether cases were left out, because the handler kept hanging or had [`Check::FINDING_LIMIT`] findings.
    pub is_cut_short: bool,
}

/// The options of a check.
#[derive(Clone, Debug)]
#[must_use]
pub struct Check<'a> {
    handler: &'a Handler,
    second_level: Handler,
    restorer: Option<&'a Handler>,
    scenarios: &'a [Scenario],
    cases: u64,
    seed: u64,
    shard: (usize, usize),
    is_watching: bool,
}

impl<'a> Check<'a> {
    /// How many cases the ordinary scenario draws by default.
    pub const CASES: u64 = 400;
    /// The most findings of one handler.
    pub const FINDING_LIMIT: usize = 100;

    /// Every scenario on `handler`, with the built-in second level.
    pub fn new(handler: &'a Handler) -> Self {
        Self {
            handler,
            second_level: Handler::built_in_second_level(handler.target()),
            restorer: None,
            scenarios: Scenario::ALL,
            cases: Self::CASES,
            seed: 0,
            shard: (0, 1),
            is_watching: true,
        }
    }

    /// Only these scenarios.
    pub fn scenarios(self, scenarios: &'a [Scenario]) -> Self {
        Self { scenarios, ..self }
    }

    /// How many cases the ordinary scenario draws. Others that draw take an eighth as many.
    pub fn cases(self, cases: u64) -> Self {
        Self { cases, ..self }
    }

    /// What all random choices follow from.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Only every `count`th case, from the one numbered `index` on, counted from 0.
    pub fn shard(self, index: usize, count: usize) -> Self {
        Self {
            shard: (index, count.max(1)),
            ..self
        }
    }

    /// Chains to another second level than the built-in one.
    ///
    /// # Errors
    /// If it is for another target than the handler.
    pub fn second_level(self, second_level: &Handler) -> Result<Self, WrongTarget> {
        second_level.require_target(self.handler.target())?;
        Ok(Self {
            second_level: second_level.clone(),
            ..self
        })
    }

    /// Has another handler restore what this one saves. No coverage is counted.
    ///
    /// # Errors
    /// If it is for another target than the handler.
    pub fn restored_by(self, restorer: &'a Handler) -> Result<Self, WrongTarget> {
        restorer.require_target(self.handler.target())?;
        Ok(Self {
            restorer: Some(restorer),
            ..self
        })
    }

    /// Whether to check waits, hazards, stray writes and the saved layout. That is the default.
    pub fn watch(self, is_watching: bool) -> Self {
        Self {
            is_watching,
            ..self
        }
    }

    fn harness(&self) -> Harness {
        let load = |handler| Program::new(handler, &self.second_level);
        Harness {
            program: load(self.handler),
            restorer: self.restorer.map(load),
            is_watching: self.is_watching,
        }
    }

    /// Runs it on all cores.
    pub fn run(&self) -> Report {
        self.run_while(|_, _| true)
    }

    /// Runs it on all cores. After each batch of cases `go_on` gets the progress and the findings so far, and may end the check.
    pub fn run_while(&self, mut go_on: impl FnMut(&ScenarioReport, &[Finding]) -> bool) -> Report {
        let harness = self.harness();
        let words = harness.program.words();
        let mut visits = vec![Visits::default(); words[0] + words[1]];
        let mut findings = Vec::new();
        let mut scenarios = Vec::new();
        let mut is_cut_short = false;
        let mut is_ended = false;
        for &scenario in Scenario::ALL
            .iter()
            .filter(|it| self.scenarios.contains(it))
        {
            let all = scenario.cases(
                &harness.program.contract,
                self.handler,
                self.cases,
                self.seed,
            );
            let mut cases = all.skip(self.shard.0).step_by(self.shard.1).peekable();
            let mut report = ScenarioReport {
                scenario,
                cases: 0,
                instructions: 0,
            };
            while !is_ended && cases.peek().is_some() {
                let batch: Vec<_> = cases.by_ref().take(BATCH).collect();
                let runs: Vec<_> = batch
                    .par_iter()
                    .map(|case| harness.run(case, None))
                    .collect();
                for (case, run) in batch.iter().zip(&runs) {
                    report.cases += 1;
                    report.instructions += run.instructions;
                    Visits::merge(&mut visits, &run.visits);
                    for symptom in &run.symptoms {
                        file(&harness, &mut findings, scenario, case, symptom);
                    }
                }
                is_ended = !go_on(&report, &findings) || findings.len() >= Self::FINDING_LIMIT;
                is_cut_short |= is_ended;
                if mostly_hang(&runs) && cases.peek().is_some() {
                    is_cut_short = true;
                    break;
                }
            }
            scenarios.push(report);
        }
        Report {
            scenarios,
            findings,
            coverage: Coverage::new(self.handler, &visits[..words[0]]),
            second_level_coverage: Coverage::new(&self.second_level, &visits[words[0]..]),
            is_cut_short,
        }
    }

    /// Runs one case, shows each instruction to `observer`, and gives what is wrong. The ids name all the case's conditions.
    pub fn replay(
        &self,
        case: &Case,
        mut observer: impl FnMut(Step<'_>),
    ) -> Result<Vec<Finding>, AllocationError> {
        case.allocation(self.handler.target())?;
        let harness = self.harness();
        let findings = harness
            .run(case, Some(&mut observer))
            .symptoms
            .into_iter()
            .map(|mut symptom| {
                blame::blame(&harness, case, &mut symptom);
                Finding {
                    occurrences: 1,
                    ..symptom.into_finding(&case.condition_names(), case.clone())
                }
            });
        Ok(findings.collect())
    }
}

/// Whether most runs hang. Hangs are slow, and more of them would tell nothing new.
fn mostly_hang(runs: &[Run]) -> bool {
    let hangs = runs
        .iter()
        .filter(|run| run.symptoms.iter().any(|it| it.kind == Kind::Hang));
    2 * hangs.count() > runs.len()
}

/// Counts a symptom under the finding that explains it, which may be a new one.
fn file(
    harness: &Harness,
    findings: &mut Vec<Finding>,
    scenario: Scenario,
    case: &Case,
    symptom: &Symptom,
) {
    let key = symptom.key();
    let conditions = case.condition_names();
    let holds = |needed: &str| {
        conditions.contains(needed) || (needed == shrink::ANY_TRAP && !case.causes.is_empty())
    };
    let mut index = findings
        .iter()
        .position(|known| explains(&known.id, &key, holds));
    if index.is_none() && findings.len() < Check::FINDING_LIMIT {
        let new = shrink::shrink(harness, case, symptom);
        index = findings
            .iter()
            .position(|known| known.id == new.id)
            .or(Some(findings.len()));
        findings.extend(Some(new).filter(|_| index == Some(findings.len())));
    }
    if let Some(finding) = index.map(|index| &mut findings[index]) {
        finding.scenarios.insert(scenario);
        finding.occurrences += 1;
    }
}
