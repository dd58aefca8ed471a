//! Files symptoms under findings, one finding for each cause.

use crate::finding::is_policy;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::blame::blame;
use super::entry::{Entry, Trace, is_about_vectors};
use super::shrink::{self, ANY_TRAP, Likeness};
use crate::case::{Case, Condition};
use crate::extent::Extent;
use crate::finding::{Effect, Finding, Site, Symptom, explains, split_id};
use crate::harness::{Harness, Tracing};
use crate::scenario::Scenario;

/// How often the words of one effect are traced anew, to see whether another instruction is at fault.
const MOST_TRACES: u32 = 12;

/// How often a symptom that seemed not to belong to an effect may turn out to, before all are taken to.
const MOST_REFUSALS: u32 = 8;

pub(super) struct Filing<'a> {
    harness: &'a Harness,
    findings: Vec<Finding>,
    entries: Vec<Entry>,
    /// The symptoms of the case that was last run with fewer conditions.
    last_rerun: Option<(Case, Vec<Symptom>)>,
}

impl<'a> Filing<'a> {
    pub(super) fn new(harness: &'a Harness) -> Self {
        Self {
            harness,
            findings: Vec::new(),
            entries: Vec::new(),
            last_rerun: None,
        }
    }

    /// The findings, each with the extents and the places that it has so far.
    pub(super) fn findings(&self) -> Vec<Finding> {
        let mut findings = self.findings.clone();
        for entry in &self.entries {
            let (finding, mut effect) = (&mut findings[entry.finding], entry.effect.clone());
            // A baseline takes an empty extent to cover any other.
            if !entry.places.is_empty() || effect.extent.is_empty() {
                let count = entry.places.len().max(1) as u32;
                effect.extent.add_numbers("places", 1..=count);
            }
            finding.effects.push(effect);
            for &(level, offset) in &entry.places {
                let is_here = |it: &Site| it.place() == (level, offset);
                if !finding.sites.iter().any(is_here) {
                    finding.sites.push(Site {
                        level,
                        offset,
                        role: "also at",
                    });
                }
            }
        }
        findings
    }

    /// Counts the symptoms of one run. `conditions` are those of its case.
    pub(super) fn file(
        &mut self,
        scenario: Scenario,
        case: &Case,
        conditions: &BTreeSet<String>,
        symptoms: &[Symptom],
    ) {
        // The order in which they showed depends on the order of the waves.
        let mut symptoms: Vec<_> = symptoms.iter().collect();
        symptoms.sort_by_key(|it| it.difference.map(|it| it.location));
        let mut shown = BTreeSet::new();
        for symptom in symptoms {
            let Some(index) = self.entry_for(case, conditions, symptom) else {
                continue;
            };
            // A fault must not pass for a departure from policy that has its id.
            let finding = &mut self.findings[self.entries[index].finding];
            if is_policy(finding.basis) && !is_policy(symptom.basis) {
                finding.basis = symptom.basis;
                finding.message.clone_from(&symptom.message);
                finding.sites.clone_from(&symptom.sites);
                finding.case = case.clone();
            }
            let reach = self.reach(&self.entries[index], case, symptom);
            let entry = &mut self.entries[index];
            entry.effect.extent.include(&reach);
            if symptom.difference.is_none() {
                entry.places.extend(symptom.place());
            }
            shown.insert(entry.finding);
        }
        for finding in shown {
            self.findings[finding].scenarios.insert(scenario);
            self.findings[finding].occurrences += 1;
        }
    }

    /// What a symptom would add to an entry.
    fn reach(&self, entry: &Entry, case: &Case, symptom: &Symptom) -> Extent {
        let mut extent = case.extent(self.harness.program.contract.target, &entry.conditions());
        extent.include(&symptom.extent);
        extent
    }

    /// Whether a symptom shows without the conditions that an entry does not name.
    fn shows_alone(&mut self, index: usize, case: &Case, symptom: &Symptom) -> bool {
        let entry = &self.entries[index];
        let plainer = case.with_only(&entry.conditions());
        if entry.refusals >= MOST_REFUSALS || plainer == *case {
            return true;
        }
        self.last_rerun.take_if(|(case, _)| *case != plainer);
        let (_, symptoms) = self.last_rerun.get_or_insert_with(|| {
            let run = self.harness.run(&plainer, Tracing::On, None);
            (plainer, run.symptoms)
        });
        let is_same = |it: &Symptom| it.kind == symptom.kind && it.extent.covers(&symptom.extent);
        symptoms.iter().any(is_same)
    }

    /// Once a handler is known to leave VSKIP set, all the vector state that it then loses is one effect.
    fn entry_for_skipped(&mut self, case: &Case, symptom: &Symptom) -> Option<usize> {
        if !case.has(Condition::Vskip) || !is_about_vectors(symptom) {
            return None;
        }
        let finding = self.entries.iter().find(|it| it.trace.is_skipped)?.finding;
        let has_words = |it: &Entry| it.trace.is_skipped && it.is_about_words;
        Some(self.entries.iter().position(has_words).unwrap_or_else(|| {
            let id = format!("{}@{}", symptom.key(), <&str>::from(Condition::Vskip));
            self.entries.push(Entry::new(finding, id, symptom, case));
            self.entries.len() - 1
        }))
    }

    /// A symptom that goes beyond `entry` is put down to a rarer fault that its case has too, if there is one.
    fn entry_for_rarer(
        &mut self,
        entry: usize,
        holds: impl Fn(&str) -> bool,
        case: &Case,
        symptom: &Symptom,
    ) -> Option<usize> {
        let own = self.entries[entry].conditions();
        let is_rarer = |it: &&Entry| {
            let theirs = it.conditions();
            let values = case.extent(self.harness.program.contract.target, &theirs);
            it.trace.culprit.is_some()
                && it.effect.extent.covers(&values)
                && theirs.len() > own.len()
                && own.iter().all(|it| theirs.contains(it))
                && theirs.into_iter().all(&holds)
        };
        let is_possible = symptom.difference.is_some() && !own.is_empty();
        let rarer = self.entries.iter().find(is_rarer).filter(|_| is_possible)?;
        let id = format!("{}@{}", symptom.key(), rarer.conditions().join("+"));
        let new = Entry::new(rarer.finding, id, symptom, case);
        self.entries.push(new);
        Some(self.entries.len() - 1)
    }

    fn entry_for(
        &mut self,
        case: &Case,
        conditions: &BTreeSet<String>,
        symptom: &Symptom,
    ) -> Option<usize> {
        if let Some(index) = self.entry_for_skipped(case, symptom) {
            return Some(index);
        }
        let keys = [symptom.key(), symptom.key_in_save()];
        let holds = |needed: &str| {
            conditions.contains(needed)
                || (needed == ANY_TRAP && !case.causes.is_empty())
                || (needed.parse() == Ok(Condition::Halted) && symptom.is_after_halt)
        };
        let has_the_id = |&at: &usize| {
            let id = &self.entries[at].effect.id;
            keys.iter().any(|key| explains(id, key, holds))
        };
        let mut candidates: Vec<_> = (0..self.entries.len()).filter(has_the_id).collect();
        let covers = |at: &&usize| {
            let entry = &self.entries[**at];
            entry
                .effect
                .extent
                .covers(&self.reach(entry, case, symptom))
        };
        if let Some(&known) = candidates.iter().find(covers) {
            return Some(known);
        }
        candidates.sort_by_key(|&at| Reverse(self.entries[at].conditions().len()));
        if let Some(&closest) = candidates.first()
            && let Some(rarer) = self.entry_for_rarer(closest, holds, case, symptom)
        {
            return Some(rarer);
        }
        let mut fitting = candidates.clone();
        fitting.retain(|&at| self.shows_alone(at, case, symptom));
        if !fitting.is_empty() {
            return Some(self.entry_by_cause(&fitting, case, symptom));
        }
        let index = self.add(case, symptom, Likeness::Subject)?;
        self.entries[index].refusals += u32::from(candidates.contains(&index));
        Some(index)
    }

    /// Chooses among entries that all have the symptom's id, or adds one more.
    fn entry_by_cause(&mut self, fitting: &[usize], case: &Case, symptom: &Symptom) -> usize {
        let has_the_words = |at: &&usize| {
            let Effect { id, extent } = &self.entries[**at].effect;
            // A path that only some conditions take often spoils a few neighbours, each by its own instruction.
            extent.is_within(id.contains('@').into(), &symptom.extent)
        };
        if let Some(&known) = fitting.iter().find(has_the_words) {
            return known;
        }
        let first = fitting[0];
        if symptom.difference.is_none() || self.entries[first].traces >= MOST_TRACES {
            return first;
        }
        // Other words under a known id may have a cause of their own.
        self.entries[first].traces += 1;
        let mut traced = symptom.clone();
        blame(self.harness, case, &mut traced);
        let trace = Trace::of(&traced, case);
        let is_its_cause = |at: &&usize| self.entries[**at].trace.is_like(trace);
        match fitting.iter().find(is_its_cause) {
            Some(&known) => known,
            None if trace.culprit.is_none() => first,
            None => self.add(case, symptom, Likeness::Word).unwrap_or(first),
        }
    }

    fn add(&mut self, case: &Case, symptom: &Symptom, likeness: Likeness) -> Option<usize> {
        if self.findings.len() >= super::Check::FINDING_LIMIT {
            return None;
        }
        let (mut new, symptom) = shrink::shrink(self.harness, case, symptom, likeness);
        let trace = Trace::of(&symptom, &new.case);
        let has_id = |it: &Entry| it.effect.id == new.id;
        let is_same = |it: &Entry| {
            has_id(it) && (likeness == Likeness::Subject || it.shares_cause(&new.id, trace))
        };
        if let Some(known) = self.entries.iter().position(is_same) {
            return Some(known);
        }
        let shares_cause = |it: &&Entry| it.shares_cause(&new.id, trace);
        let merged = self.entries.iter().find(shares_cause).map(|it| it.finding);
        let namesakes = self.entries.iter().filter(|it| has_id(it)).count();
        let finding = merged.unwrap_or(self.findings.len());
        let entry = Entry::new(finding, new.id.clone(), &symptom, &new.case);
        self.entries.push(entry);
        if merged.is_none() {
            if namesakes > 0 {
                let end_of_subject = split_id(&new.id).0.len();
                let number = format!("/{}", namesakes + 1);
                new.id.insert_str(end_of_subject, &number);
            }
            new.effects.clear();
            self.findings.push(new);
        }
        Some(self.entries.len() - 1)
    }
}
