//! What a check finds.

use std::collections::BTreeSet;

use wavetrap_isa::RegisterFile;
use wavetrap_machine::{Basis, Wave};

use crate::case::Case;
use crate::extent::Extent;
use crate::facts::{Part, basis};
use crate::handler::Level;
use crate::location::{Difference, Location};
use crate::scenario::Scenario;

/// What sort of fault a [`Finding`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Kind {
    /// State is not the same afterwards.
    Lost,
    /// State is lost because the save never wrote it, and the restore took what lay there.
    Unsaved,
    /// State survives, but is not where a debugger looks for it.
    Layout,
    /// A write lies outside the wave's record.
    StrayWrite,
    /// The handler does what a wave cannot, such as reading where there is no memory.
    Fault,
    /// The handler does not end.
    Hang,
    /// Waves wait at a barrier that cannot complete.
    Deadlock,
    /// A result is used, or the handler is left, before a wait covers it.
    Unwaited,
    /// Two instructions are closer than hardware allows.
    Hazard,
    /// A request that was raised while the handler ran is gone.
    LostRequest,
    /// The wave is saved, passed on, halted or resumed when it should not be.
    Route,
    /// The second level is not given what it expects.
    Chaining,
}

impl Kind {
    /// Its name in ids.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Lost => "lost",
            Self::Unsaved => "unsaved",
            Self::Layout => "layout",
            Self::StrayWrite => "stray-write",
            Self::Fault => "fault",
            Self::Hang => "hang",
            Self::Deadlock => "deadlock",
            Self::Unwaited => "unwaited",
            Self::Hazard => "hazard",
            Self::LostRequest => "lost-request",
            Self::Route => "route",
            Self::Chaining => "chaining",
        }
    }

    /// The rule that such a fault breaks, unless its symptom names a closer one.
    const fn basis(self) -> Basis {
        match self {
            Self::Lost | Self::Unsaved | Self::Hazard => basis::WAVE_STATE,
            Self::Fault | Self::Hang => basis::HANDLER_COMPLETES,
            Self::Layout => basis::RECORD_PARTS,
            Self::StrayWrite => basis::RECORD_BOUNDS,
            Self::Deadlock => basis::BARRIERS,
            Self::Unwaited => basis::WAITS,
            Self::LostRequest => basis::LATE_EVENTS,
            Self::Route => basis::REACHES_SECOND_LEVEL,
            Self::Chaining => basis::CHAINING,
        }
    }

    /// Whether it is about words that are written or lost, so that one cause can have several such effects.
    pub(crate) const fn is_about_state(self) -> bool {
        matches!(
            self,
            Self::Lost | Self::Unsaved | Self::Layout | Self::StrayWrite
        )
    }

    /// Whether a condition such as VSKIP, where a fault needs one, explains it better than its own rule.
    const fn is_explained_by_conditions(self) -> bool {
        matches!(self, Self::Lost | Self::Unsaved | Self::Fault | Self::Hang)
    }
}

/// An instruction that has a role in a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// The handler that it is in.
    pub level: Level,
    /// Its offset there, in bytes.
    pub offset: usize,
    /// Its role in the finding, such as "last written by".
    pub role: &'static str,
}

impl Site {
    pub(crate) fn place(&self) -> Place {
        (self.level, self.offset)
    }
}

/// An instruction, by its level and its offset.
pub(crate) type Place = (Level, usize);

/// One thing that a fault does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// The id that a finding with just this effect has.
    pub id: String,
    /// How far it reaches, over all the cases that showed it.
    pub extent: Extent,
}

/// One fault of a handler, with the smallest case that shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// `KIND:SUBJECT`, then `@` and the conditions that it needs, joined by `+`. It has no offset, so
    /// it outlasts unrelated edits.
    pub id: String,
    /// All that its cause does. The first is what the other fields describe.
    pub effects: Vec<Effect>,
    /// What sort of fault it is.
    pub kind: Kind,
    /// What happens.
    pub message: String,
    /// The value that a word of state should have, and the one that it has.
    pub values: Option<[u32; 2]>,
    /// The part of the record that has the word which is wrong, if one does.
    pub part: Option<Part>,
    /// The wave that shows it.
    pub wave: usize,
    /// The instructions at fault, as far as they are known.
    pub sites: Vec<Site>,
    /// The rule of the model that it rests on.
    pub basis: Basis,
    /// The smallest case that shows it.
    pub case: Case,
    /// The scenarios in which it showed.
    pub scenarios: BTreeSet<Scenario>,
    /// In how many cases it showed.
    pub occurrences: u64,
}

/// What one case shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Symptom {
    pub(crate) kind: Kind,
    pub(crate) subject: String,
    pub(crate) message: String,
    pub(crate) wave: usize,
    pub(crate) sites: Vec<Site>,
    pub(crate) difference: Option<Difference>,
    pub(crate) part: Option<Part>,
    pub(crate) basis: Basis,
    /// The words that are wrong and how, or how the wave has gone wrong.
    pub(crate) extent: Extent,
    /// Where the first wrong value came from, as the extent says it.
    pub(crate) source: Option<String>,
    /// How many bytes from its own place in the record a wrong value came from.
    pub(crate) displacement: Option<i64>,
    /// Whether the wave had begun to save itself, whatever it had trapped for.
    pub(crate) is_saving: bool,
    /// Whether it showed in the round trip of a wave that a trap had halted.
    pub(crate) is_after_halt: bool,
}

impl Symptom {
    #[cold]
    pub(crate) fn new(
        kind: Kind,
        subject: impl Into<String>,
        wave: usize,
        message: impl Into<String>,
    ) -> Self {
        Self {
            kind,
            subject: subject.into(),
            message: message.into(),
            wave,
            sites: Vec::new(),
            difference: None,
            part: None,
            basis: kind.basis(),
            extent: Extent::default(),
            source: None,
            displacement: None,
            is_saving: false,
            is_after_halt: false,
        }
    }

    /// A symptom of one word, whose message is the word's name and then `predicate`.
    pub(crate) fn about(kind: Kind, difference: Difference, wave: &Wave, predicate: &str) -> Self {
        let message = format!("{} {predicate}", difference.name(wave));
        let mut symptom = Self::new(
            kind,
            difference.location.subject(wave),
            wave.index(),
            message,
        );
        symptom.difference = Some(difference);
        symptom.part = difference.location.part(wave);
        if matches!(
            difference.location,
            Location::Scalar(RegisterFile::Tba | RegisterFile::Tma, _)
        ) {
            symptom.basis = basis::KEPT_HANDLER_ADDRESS;
        }
        symptom
    }

    pub(crate) fn at(mut self, site: Option<Site>) -> Self {
        self.sites.extend(site);
        self
    }

    /// Names the rule that it breaks.
    pub(crate) fn against(self, basis: Basis) -> Self {
        Self { basis, ..self }
    }

    /// The instruction at fault.
    pub(crate) fn place(&self) -> Option<Place> {
        self.sites.last().map(Site::place)
    }

    /// The start of its finding's id.
    pub(crate) fn key(&self) -> String {
        format!("{}:{}", self.kind.name(), self.subject)
    }

    /// Its key in a plain save, which differs if the wave had trapped for something else too.
    pub(crate) fn key_in_save(&self) -> String {
        match self.subject.strip_prefix("trap").filter(|_| self.is_saving) {
            Some(rest) if self.difference.is_none() => format!("{}:save{rest}", self.kind.name()),
            _ => self.key(),
        }
    }

    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.kind == other.kind
            && self.subject == other.subject
            && is_policy(self.basis) == is_policy(other.basis)
    }

    /// Whether it is like `other`, and about the same words or at the same instruction.
    pub(crate) fn repeats(&self, other: &Self) -> bool {
        let is_here = match (self.difference, other.difference) {
            (Some(own), Some(theirs)) => {
                own.location == theirs.location || self.extent.meets(&other.extent)
            }
            _ => self.sites.last() == other.sites.last(),
        };
        is_here && self.is_like(other)
    }

    pub(crate) fn into_finding(self, conditions: &BTreeSet<String>, case: Case) -> Finding {
        let conditions: Vec<_> = conditions.iter().map(String::as_str).collect();
        let of_condition = case.conditions.iter().find_map(|it| it.basis());
        let of_condition = of_condition.filter(|_| self.kind.is_explained_by_conditions());
        let id = match conditions.is_empty() {
            true => self.key(),
            false => format!("{}@{}", self.key(), conditions.join("+")),
        };
        Finding {
            effects: vec![Effect {
                id: id.clone(),
                extent: self.extent,
            }],
            id,
            kind: self.kind,
            message: self.message,
            values: self.difference.map(|it| [it.expected, it.found]),
            part: self.part,
            wave: self.wave,
            sites: self.sites,
            basis: of_condition.unwrap_or(self.basis),
            case,
            scenarios: BTreeSet::new(),
            occurrences: 0,
        }
    }
}

/// Whether a rule is only Linux's choice among ways that are all right.
pub(crate) fn is_policy(rule: Basis) -> bool {
    [basis::HALTS_ALONE, basis::ENDS_WITH_ENDPGM_SAVED].contains(&rule)
}

/// Whether the fault with the id `known` accounts for a symptom that shows under some conditions.
pub(crate) fn explains(known: &str, key: &str, has_condition: impl Fn(&str) -> bool) -> bool {
    let (known_key, needed) = split_id(known);
    known_key == key && needed.into_iter().all(has_condition)
}

/// An id's key and its conditions.
pub(crate) fn split_id(id: &str) -> (&str, Vec<&str>) {
    id.split_once('@')
        .map_or((id, Vec::new()), |(key, conditions)| {
            (key, conditions.split('+').collect())
        })
}
