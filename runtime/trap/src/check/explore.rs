//! Runs a case for all values: down every path that its inputs allow, and to every example that breaks a claim.

use std::collections::{BTreeSet, VecDeque};
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use wavetrap_machine::internal::{Event, Reliance};
use wavetrap_symbolic::{Answer, Bit, size, solve};

use crate::assurance::{Doubt, Reason};
use crate::case::{Case, WAVE_LIMIT};
use crate::finding::{Kind, Site};
use crate::harness::{Breakdown, Harness, Run, Tracing};
use crate::input::{Input, Values};

/// The most runs that one case may take.
const MOST_RUNS: usize = 100;

/// The most examples that one run may ask for at one instruction, since a faulty loop has one in each turn.
const MOST_LEADS_AT_A_PLACE: usize = 2;

/// A wave that has gone astray has leads without end. They are dropped once this many instructions are wasted on them.
const MOST_WASTED_INSTRUCTIONS: u64 = 20_000_000;

/// What a lead is known by in every case.
type LeadId = u64;

/// Values that take a wave down another path, or that break what a run has relied on.
struct Lead {
    id: LeadId,
    /// What it shares with the same question in other waves, and about other values.
    sort: LeadId,
    event: Event,
    values: Values,
}

/// All that one case has shown.
#[derive(Default)]
pub(super) struct Exploration {
    pub(super) runs: Vec<(Case, Run)>,
    pub(super) doubts: BTreeSet<Doubt>,
    /// The leads behind which there is nothing more to find. Other cases need not follow them again.
    pub(super) settled: FxHashSet<LeadId>,
}

/// What earlier cases have shown.
#[derive(Default)]
pub(super) struct Experience {
    settled: FxHashSet<LeadId>,
    /// The instructions of the runs that were to get past a breakdown, and have not.
    wasted_instructions: u64,
}

impl Experience {
    pub(super) fn add(&mut self, exploration: &Exploration) {
        self.settled.extend(&exploration.settled);
        let has_broken_down = |(_, run): &&(Case, Run)| run.breakdown.is_some();
        let later = exploration.runs.iter().skip(1).filter(has_broken_down);
        self.wasted_instructions += later.map(|(_, run)| run.instructions).sum::<u64>();
    }
}

/// A run that is still to be made.
struct Pending {
    /// The place of the run that it differs from, among the runs.
    parent: usize,
    leads: Vec<Lead>,
}

struct Explorer<'a> {
    harness: &'a Harness,
    experience: &'a Experience,
    /// Each question that has been asked or answered, with the path of its wave up to there.
    seen: FxHashSet<u64>,
    /// More than one for each wave means a fault in a loop over many registers.
    faults_by_sort: FxHashMap<LeadId, u32>,
    pending: VecDeque<Pending>,
    result: Exploration,
}

pub(super) fn explore(harness: &Harness, case: &Case, experience: &Experience) -> Exploration {
    let mut explorer = Explorer {
        harness,
        experience,
        seen: FxHashSet::default(),
        faults_by_sort: FxHashMap::default(),
        pending: VecDeque::new(),
        result: Exploration::default(),
    };
    explorer.go_on_from(case.clone(), harness.run(case, Tracing::On, None));
    while let Some(pending) = explorer.pending.pop_front() {
        match explorer.result.runs.len() < MOST_RUNS {
            true => explorer.follow(pending),
            false => explorer.doubt(
                pending.parent,
                &pending.leads[0].event,
                Reason::TooManyPaths,
            ),
        }
    }
    explorer.result
}

fn hash(value: impl std::hash::Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl Explorer<'_> {
    fn breakdown(&self, run: usize) -> Option<Breakdown> {
        self.result.runs[run].1.breakdown
    }

    /// A run that has broken down is a finding already, and needs no proof.
    fn doubt(&mut self, run: usize, event: &Event, reason: Reason) {
        if self.breakdown(run).is_none() {
            let site = self.harness.program.site(event.pc, "at");
            self.result.doubts.insert(Doubt::new(site, reason));
        }
    }

    /// One question that stays open is enough to spoil the proof, and more of its sort would only take time.
    fn give_up(&mut self, run: usize, event: &Event, sort: LeadId, reason: Reason) {
        self.doubt(run, event, reason);
        self.result.settled.insert(sort);
    }

    fn is_settled(&self, id: LeadId) -> bool {
        self.experience.settled.contains(&id) || self.result.settled.contains(&id)
    }

    fn follow(&mut self, Pending { parent, mut leads }: Pending) {
        leads.retain(|it| !self.is_settled(it.id) && !self.is_settled(it.sort));
        let Some(event) = leads.first().map(|it| it.event) else {
            return;
        };
        let (before, earlier) = &self.result.runs[parent];
        let with_values = |case: Case, lead: &Lead| case.with_values(&lead.values);
        let case = leads.iter().fold(before.clone(), with_values);
        let mut run = self.harness.run(&case, Tracing::On, None);

        let is_branch = matches!(event.reliance, Reliance::Branch(_));
        let is_as_before = run.breakdown == earlier.breakdown;
        if run.breakdown.is_some() && !is_as_before && leads.len() > 1 {
            // Only one of them need be at fault.
            let alone = leads.into_iter().map(|it| Pending {
                parent,
                leads: vec![it],
            });
            return self.pending.extend(alone);
        }
        let is_settled = match run.breakdown {
            Some(_) if is_as_before => true,
            Some(breakdown) if is_branch => self.hangs_at(breakdown, &event),
            _ => !is_branch && (!is_as_before || run.has_fault_beyond(earlier)),
        };
        if is_settled {
            self.result.settled.extend(leads.iter().map(|it| it.id));
            let count = self.faults_by_sort.entry(leads[0].sort).or_default();
            *count += 1;
            if *count > WAVE_LIMIT {
                self.give_up(parent, &event, leads[0].sort, Reason::TooManyPaths);
            }
        } else if is_branch && run.proof.is_some() {
            return self.go_on_from(case, run);
        } else if matches!(event.reliance, Reliance::Concrete(_)) {
            self.give_up(parent, &event, leads[0].sort, Reason::ConcreteOperand);
        } else {
            self.give_up(parent, &event, leads[0].sort, Reason::Unconfirmed);
        }
        run.proof = None;
        self.result.runs.push((case, run));
    }

    fn hangs_at(&self, Breakdown { kind, place }: Breakdown, event: &Event) -> bool {
        let site = self.harness.program.site(event.pc, "at");
        kind == Kind::Hang && place == site.as_ref().map(Site::place)
    }

    /// Keeps a run, and plans those that differ from it in one thing that it has relied on.
    /// One that has broken down counts too, since other values may get past its fault.
    fn go_on_from(&mut self, case: Case, mut run: Run) {
        let parent = self.result.runs.len();
        let is_hopeless = run.breakdown.is_some()
            && self.experience.wasted_instructions > MOST_WASTED_INSTRUCTIONS;
        let proof = run.proof.take().filter(|_| !is_hopeless);
        self.result.runs.push((case, run));
        let Some(proof) = proof else {
            return;
        };
        let mut given = proof.assumptions;
        let mut paths: Vec<_> = (0..given.len()).map(hash).collect();
        let mut leads: Vec<Lead> = Vec::new();
        for event in proof.shadow.events {
            let (Reliance::Branch(holds)
            | Reliance::Address(holds)
            | Reliance::State(holds)
            | Reliance::Concrete(holds)) = event.reliance
            else {
                self.doubt(parent, &event, Reason::Unfollowed);
                continue;
            };
            let is_branch = matches!(event.reliance, Reliance::Branch(_));
            if is_branch && given[event.wave].contains(&holds) {
                continue;
            }
            let path = paths[event.wave];
            let is_here = |it: &&Lead| (it.event.pc, it.event.wave) == (event.pc, event.wave);
            let has_room = matches!(event.reliance, Reliance::State(_))
                || leads.iter().filter(is_here).count() < MOST_LEADS_AT_A_PLACE;
            if !has_room && is_branch {
                self.doubt(parent, &event, Reason::TooManyPaths);
            }
            if has_room && self.seen.insert(hash((path, (!holds).fingerprint()))) {
                leads.extend(self.ask(parent, event, holds, &given[event.wave]));
            }
            if is_branch {
                paths[event.wave] = hash((path, holds.fingerprint()));
                self.seen.insert(paths[event.wave]);
                given[event.wave].push(holds);
            }
        }
        self.plan(parent, leads);
    }

    fn ask(&mut self, run: usize, event: Event, holds: Bit, given: &[Bit]) -> Option<Lead> {
        // An address is known by its instruction alone, since its distance differs from case to case.
        let question =
            (!matches!(event.reliance, Reliance::Address(_))).then(|| holds.fingerprint());
        let id = hash((event.pc, question, self.breakdown(run)));
        if self.is_settled(id) {
            return None;
        }
        let sort = hash((self.breakdown(run), event.pc, size(holds)));
        // Most addresses are right on every path, and that answer serves all the cases that have them.
        if self.is_settled(sort) || (question.is_none() && solve(!holds, &[]) == Answer::Never) {
            return None;
        }
        let example = match solve(!holds, given) {
            Answer::Never => return None,
            Answer::Unknown => {
                self.give_up(run, &event, sort, Reason::Unanswered);
                return None;
            }
            Answer::Example(example) => example,
        };
        let values = example
            .iter()
            .filter_map(|(&input, &value)| Some((Input::numbered(input)?, value)));
        Some(Lead {
            id,
            sort,
            event,
            values: values.collect(),
        })
    }

    /// Waves take their branches independently, so one run can take a new one in each.
    fn plan(&mut self, parent: usize, leads: Vec<Lead>) {
        let can_share = |lead: &Lead| {
            let is_own = |it: &Input| it.wave == lead.event.wave && !it.is_address();
            matches!(lead.event.reliance, Reliance::Branch(_)) && lead.values.keys().all(is_own)
        };
        let mut runs: Vec<Vec<Lead>> = Vec::new();
        for lead in leads {
            let fits = |other: &Lead| can_share(other) && other.event.wave != lead.event.wave;
            match runs
                .iter_mut()
                .find(|run| can_share(&lead) && run.iter().all(fits))
            {
                Some(run) => run.push(lead),
                None => runs.push(vec![lead]),
            }
        }
        self.pending
            .extend(runs.into_iter().map(|leads| Pending { parent, leads }));
    }
}
