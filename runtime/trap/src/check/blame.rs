//! Reruns a case step by step, to find the instruction behind a symptom.

use crate::case::Case;
use crate::driver::area::word_at;
use crate::driver::step::{Phase, Step};
use crate::finding::{Kind, Site, Symptom};
use crate::harness::{Harness, Tracing};
use crate::location::{Difference, Location};

/// The role of an instruction that spoils a word before the save has stored it.
pub(super) const OVERWRITER: &str = "overwritten before it is saved by";

pub(super) fn blame(harness: &Harness, case: &Case, symptom: &mut Symptom) {
    if let Some(difference) = symptom.difference {
        let sites = writers(harness, case, symptom, difference);
        symptom.sites.extend(sites);
    }
}

/// What has happened to a word of state, and to its place in the record.
#[derive(Default)]
struct History {
    phase: Option<Phase>,
    value: u32,
    stored: Option<u32>,
    /// The first instruction that changed the word before it was restored.
    overwriter: Option<Site>,
    /// The last instruction that changed its place in the record, and one that had overwritten the word by then.
    storer: Option<(Site, Option<Site>)>,
    /// The last instruction that changed the word in the latest phase.
    writer: Option<Site>,
}

fn writers(
    harness: &Harness,
    case: &Case,
    symptom: &Symptom,
    Difference {
        location,
        mask,
        expected,
        ..
    }: Difference,
) -> Vec<Site> {
    let wave = symptom.wave;
    let mut history = History::default();
    harness.run(
        case,
        Tracing::Off,
        Some(&mut |step: Step| {
            let value = location.read(step.group, wave) & mask;
            let stored = step
                .area
                .address_of(wave, location)
                .and_then(|it| word_at(step.memory, it))
                .map(|it| step.area.record(wave).value_in(it, location));
            if history.phase.replace(step.phase) != Some(step.phase) {
                history.writer = None;
            } else if stored != history.stored {
                history.storer = Some((step.site, history.overwriter));
            } else if value != history.value
                && (step.wave == wave
                    || matches!(location, Location::Lds(_))
                    || location.barrier().is_some())
            {
                history.writer = Some(step.site);
                history.overwriter = history
                    .overwriter
                    .or(Some(step.site).filter(|_| step.phase == Phase::Save));
            }
            history.value = value;
            history.stored = stored;
        }),
    );
    let is_saved_wrongly = symptom.kind != Kind::LostRequest
        && history
            .stored
            .is_some_and(|stored| stored & mask != expected);
    // These change all the time, and are saved from a copy.
    let is_copied = matches!(
        location,
        Location::Pc(_) | Location::Hwreg(_) | Location::Scalar(..)
    );
    let sites = match history.storer.filter(|_| is_saved_wrongly) {
        Some((storer, overwriter)) => vec![
            (overwriter.filter(|_| !is_copied), OVERWRITER),
            (Some(storer), "saved wrongly by"),
        ],
        None => vec![(history.writer, "last written by")],
    };
    sites
        .into_iter()
        .filter_map(|(site, role)| Some(Site { role, ..site? }))
        .collect()
}
