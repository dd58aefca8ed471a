//! The findings of `lint` and of `run --sanitize`, as people and programs read them.

mod places;

use std::collections::HashSet;
use std::fmt;

use serde::Serialize;
use wavetrap::asm::print;
use wavetrap::hazards::{Violation, ViolationKind};
use wavetrap::isa::{Instruction, RegisterFile};

pub(crate) use places::{Place, Places};

use crate::output::{BAD, DIM, HEADING};

/// The most parts of a path that the text shows.
const SHOWN_PARTS: usize = 8;

#[derive(Clone, Copy, Debug, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Kind {
    Unwaited,
    Hazard,
    Registers,
    RunsOff,
    Race,
    Uninitialised,
    OutOfBounds,
    ReadOnly,
    Barrier,
}

#[derive(Debug, Serialize)]
pub(crate) struct Rule {
    name: &'static str,
    text: &'static str,
    source: &'static str,
    /// Whether it rests on the caution of compilers alone.
    caution: bool,
}

/// Instructions that follow each other on a path.
#[derive(Debug, Serialize)]
pub(crate) struct PathPart {
    pub start: u64,
    pub end: u64,
    #[serde(skip)]
    pub text: String,
}

#[derive(Debug, Serialize)]
pub(crate) struct Finding {
    pub kind: Kind,
    pub message: String,
    /// The instruction at fault.
    pub consumer: Place,
    /// What it depends on, or races with.
    pub producer: Option<Place>,
    /// What began a hazard of three steps or more.
    pub origin: Option<Place>,
    pub path: Vec<PathPart>,
    pub rule: Option<Rule>,
    /// The instructions to put before the consumer.
    pub mend: Vec<String>,
    /// How often it has happened in a run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u64>,
}

pub(crate) fn count(findings: usize) -> String {
    match findings {
        0 => "no findings".into(),
        1 => "1 finding".into(),
        more => format!("{more} findings"),
    }
}

/// Leaves one finding of those where two instructions break several rules, and one mend cures them all.
pub(crate) fn distinct(findings: impl Iterator<Item = Finding>) -> impl Iterator<Item = Finding> {
    let mut seen = HashSet::new();
    findings.filter(move |it| {
        let producer = it.producer.as_ref().map(|it| it.address);
        it.mend.is_empty() || seen.insert((producer, it.consumer.address, it.mend.clone()))
    })
}

impl Finding {
    pub(crate) fn new(kind: Kind, message: String, consumer: Place) -> Self {
        Self {
            kind,
            message,
            consumer,
            producer: None,
            origin: None,
            path: Vec::new(),
            rule: None,
            mend: Vec::new(),
            count: None,
        }
    }

    pub(crate) fn violation(
        violation: &Violation,
        mends: &[Instruction],
        place: impl Fn(u64) -> Place,
    ) -> Self {
        let place = |address: usize| place(address as u64);
        let (consumer, producer) = (place(violation.consumer), violation.producer.map(place));
        let (then, first) = (consumer.mnemonic(), producer.as_ref().map(Place::mnemonic));
        let message = match (violation.kind, first) {
            (ViolationKind::Unwaited(_), Some(first)) => {
                format!("no wait covers `{first}` before `{then}`")
            }
            (ViolationKind::TooClose { needed, missing }, Some(first)) => {
                let found = needed - missing;
                format!("`{then}` needs {needed} wait state(s) after `{first}`, and has {found}")
            }
            (_, Some(first)) => format!("nothing guards `{then}` against `{first}`"),
            (_, None) => format!("hardware may get `{then}` wrong here"),
        };
        let kind = match violation.kind {
            ViolationKind::Unwaited(_) => Kind::Unwaited,
            _ => Kind::Hazard,
        };
        let rule = violation.rule;
        Self {
            producer,
            origin: violation.origin.map(place),
            rule: Some(Rule {
                name: rule.name,
                text: rule.text,
                source: rule.source,
                caution: rule.is_caution,
            }),
            mend: mends.iter().map(print::text).collect(),
            ..Self::new(kind, message, consumer)
        }
    }

    pub(crate) fn register_count(
        file: RegisterFile,
        needed: u32,
        available: u32,
        at: Place,
    ) -> Self {
        let name = file.text();
        let directive = match file {
            RegisterFile::Sgpr => ".amdhsa_next_free_sgpr",
            _ => ".amdhsa_next_free_vgpr",
        };
        let has = match available.checked_sub(1) {
            Some(last) => format!("only {name}0 to {name}{last}"),
            None => "none of that file".into(),
        };
        let (mnemonic, last) = (at.mnemonic(), needed - 1);
        let message = format!(
            "`{mnemonic}` uses {name}{last}, and the descriptor gives {has}; raise `{directive}`"
        );
        Self::new(Kind::Registers, message, at)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{BAD}{}{BAD:#}: {HEADING}{}{HEADING:#}",
            self.kind, self.message
        )?;
        if let Some(count) = self.count.filter(|&it| it > 1) {
            write!(f, " ({count} times)")?;
        }
        writeln!(f)?;
        let mut row =
            |label: &str, text: &dyn fmt::Display| writeln!(f, "  {DIM}{label:9}{DIM:#}{text}");
        let labels = match self.kind {
            Kind::Unwaited | Kind::Hazard => ["producer", "consumer"],
            Kind::Race => ["first", "then"],
            Kind::Uninitialised => ["read", "used"],
            _ => ["kernel", "at"],
        };
        let places = [
            self.origin.as_ref(),
            self.producer.as_ref(),
            Some(&self.consumer),
        ];
        for (label, place) in ["origin", labels[0], labels[1]].into_iter().zip(places) {
            place.map_or(Ok(()), |place| row(label, place))?;
        }
        if !self.path.is_empty() {
            let mut parts = Vec::from_iter(self.path.iter().map(|it| it.text.as_str()));
            if parts.len() > SHOWN_PARTS {
                parts.splice(SHOWN_PARTS / 2..parts.len() - SHOWN_PARTS / 2, ["..."]);
            }
            row("path", &parts.join(", then "))?;
        }
        if let Some(Rule {
            name, text, source, ..
        }) = &self.rule
        {
            row("rule", &format_args!("{name}: {text} [{source}]"))?;
        }
        if !self.mend.is_empty() {
            let mend = self.mend.join("`, then `");
            row("mend", &format_args!("put `{mend}` before the consumer"))?;
        }
        Ok(())
    }
}
