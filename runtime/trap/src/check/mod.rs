//! Runs scenarios on a handler, and merges what they show into findings.

mod blame;
mod entry;
mod explore;
mod filing;
mod interface;
mod session;
mod shrink;

use crate::contract::Interface;
use crate::derivation::{self, Derivation};
use crate::facts::basis;
use crate::finding::Kind;
use crate::finding::Symptom;
use crate::handler::NoCwsr;
use crate::word::Word;
use std::collections::BTreeSet;
use wavetrap_machine::AllocationError;

use crate::assurance::{Assurance, Doubt, Reason};
use crate::case::Case;
use crate::coverage::Coverage;
use crate::driver::program::Program;
use crate::driver::step::Step;
use crate::finding::Finding;
use crate::handler::{Handler, WrongTarget};
use crate::harness::{Harness, Tracing};
use crate::scenario::Scenario;
use session::{Depth, Session};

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
    /// What keeps it from being a proof, in the order of the code.
    pub doubts: Vec<Doubt>,
}

impl Report {
    /// Whether the handler is proved right in the model, apart from the findings.
    pub fn assurance(&self) -> Assurance {
        match self.doubts.is_empty() {
            true => Assurance::Proved,
            false => Assurance::Sampled,
        }
    }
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
    /// The version that is asked for.
    interface: Option<Interface>,
    /// Whether it goes on to every shape, for all values.
    proves: bool,
}

impl<'a> Check<'a> {
    /// How many cases the ordinary scenario draws by default.
    pub const CASES: u64 = 400;
    /// The most findings of one handler.
    pub const FINDING_LIMIT: usize = 100;

    /// A proof of `handler`, with the built-in second level.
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
            interface: None,
            proves: true,
        }
    }

    /// Only samples of these scenarios.
    pub fn scenarios(self, scenarios: &'a [Scenario]) -> Self {
        Self {
            scenarios,
            proves: false,
            ..self
        }
    }

    /// Only samples, with this many cases of the ordinary scenario. Others that draw take an eighth as many.
    pub fn cases(self, cases: u64) -> Self {
        Self {
            cases,
            proves: false,
            ..self
        }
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

    /// Holds the handler to this version of the interface, and not to the one that it shows signs of.
    pub fn interface(self, interface: Interface) -> Self {
        Self {
            interface: Some(interface),
            ..self
        }
    }

    fn harness(&self) -> Harness {
        let interface = self
            .interface
            .unwrap_or_else(|| Interface::of(self.handler));
        let load = |handler| Program::new(handler, &self.second_level).with_interface(interface);
        Harness {
            program: load(self.handler),
            restorer: self.restorer.map(load),
            is_watching: self.is_watching,
        }
    }

    /// The finding of a target that cannot save waves.
    fn refusal(&self) -> Option<Finding> {
        let message = NoCwsr::check(self.handler.target()).err()?.to_string();
        let symptom =
            Symptom::new(Kind::Route, "no-cwsr", 0, message).against(basis::SAVES_ON_REQUEST);
        Some(symptom.into_finding(&BTreeSet::new(), Case::default()))
    }

    /// Runs it on all cores.
    pub fn run(&self) -> Report {
        self.run_while(|_, _| true)
    }

    /// Runs it on all cores. After each batch of cases `go_on` gets the progress and the findings so far, and may end the check.
    pub fn run_while(&self, mut go_on: impl FnMut(&ScenarioReport, &[Finding]) -> bool) -> Report {
        if let Some(finding) = self.refusal() {
            return Report {
                scenarios: Vec::new(),
                findings: vec![finding],
                coverage: Coverage::new(self.handler, &[]),
                second_level_coverage: Coverage::new(&self.second_level, &[]),
                is_cut_short: true,
                doubts: vec![Doubt::new(None, Reason::Partial)],
            };
        }
        let harness = self.harness();
        let contract = &harness.program.contract;
        let mut session = Session::new(&harness, &mut go_on);
        let arises = |case: &Case| case.arises_under(contract.interface);
        let chosen = || {
            Scenario::ALL
                .iter()
                .copied()
                .filter(|it| self.scenarios.contains(it))
        };
        // Samples go first. They find most faults at once, and name them by their simplest conditions.
        for scenario in chosen() {
            let cases = scenario.cases(contract, self.handler, self.cases, self.seed);
            session.run(scenario, self.share(cases.filter(arises)), Depth::OneRun);
        }
        for scenario in chosen().filter(|_| self.proves) {
            let cases = scenario.shapes(contract, self.seed).into_iter();
            session.run(scenario, self.share(cases.filter(arises)), Depth::AllValues);
        }
        let mut report = session.finish(self.handler, &self.second_level);
        if !self.proves || !self.is_watching || self.shard.1 > 1 || report.is_cut_short {
            report.doubts.insert(0, Doubt::new(None, Reason::Partial));
        }
        report
    }

    fn share(&self, cases: impl Iterator<Item = Case>) -> impl Iterator<Item = Case> {
        cases.skip(self.shard.0).step_by(self.shard.1)
    }

    /// The few instructions that have given a word of one wave its value, after `steps` steps of a case or at its end.
    ///
    /// # Errors
    /// If the target cannot allocate what the case asks for.
    pub fn why(
        &self,
        case: &Case,
        wave: usize,
        word: Word,
        steps: Option<usize>,
    ) -> Result<Derivation, AllocationError> {
        case.allocation(self.handler.target())?;
        if self.refusal().is_some() {
            return Ok(Derivation::default());
        }
        Ok(derivation::derive(&self.harness(), case, wave, word, steps))
    }

    /// Runs one case, shows each instruction to `observer`, and gives what is wrong. The ids name all the case's conditions.
    ///
    /// # Errors
    /// If the target cannot allocate what the case asks for.
    pub fn replay(
        &self,
        case: &Case,
        mut observer: impl FnMut(Step<'_>),
    ) -> Result<Vec<Finding>, AllocationError> {
        case.allocation(self.handler.target())?;
        if let Some(finding) = self.refusal() {
            return Ok(vec![finding]);
        }
        let harness = self.harness();
        let findings = harness
            .run(case, Tracing::On, Some(&mut observer))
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
