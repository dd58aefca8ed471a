//! `wavetrap run --sanitize`.

use wavetrap::isa::{Register, RegisterFile};
use wavetrap::machine::kernel::Dispatch;
use wavetrap::machine::sanitizer::{
    self, AccessKind, Defect, Location, RaceSide, Sanitizer, Site, UndefinedSource, UndefinedUse,
};
use wavetrap::object::CodeObject;

use super::argument::{Arg, PlacedArg};
use super::summary::Summary;
use crate::findings::{self, Finding, Kind, Place, Places};

pub(super) fn run(dispatch: &Dispatch, object: &CodeObject, args: &[PlacedArg]) -> Summary {
    let inputs = (0..args.len()).filter(|&it| matches!(args[it].arg, Arg::In(_)));
    let report = inputs
        .fold(Sanitizer::new(dispatch), Sanitizer::read_only)
        .run();
    let describer = Describer {
        places: Places::of_object(object, dispatch.isa()),
        base: dispatch.base(),
    };
    let findings = report.findings.iter().map(|it| Finding {
        count: Some(it.count),
        ..describer.finding(it)
    });
    Summary {
        findings: Some(findings::distinct(findings).collect()),
        ..report.outcome.map_or_else(Summary::failed, Summary::from)
    }
}

struct Describer<'a> {
    places: Places<'a>,
    base: u64,
}

fn verb(kind: AccessKind) -> &'static str {
    match kind {
        AccessKind::Read => "reads",
        AccessKind::Write => "writes",
        AccessKind::Atomic => "has an atomic at",
    }
}

fn noun(kind: AccessKind) -> &'static str {
    match kind {
        AccessKind::Read => "a read",
        AccessKind::Write => "a write",
        AccessKind::Atomic => "an atomic",
    }
}

fn byte(location: &Location) -> String {
    match location {
        Location::Lds { offset, .. } => format!("offset {offset} of LDS"),
        Location::Scratch { offset, .. } => format!("offset {offset} of scratch memory"),
        Location::Memory {
            nearest: Some(it), ..
        } => format!("offset {} of {}", it.offset, it.name),
        Location::Memory { address, .. } => format!("address {address:#x}"),
    }
}

fn extent(location: &Location) -> String {
    match location {
        Location::Lds { size, .. } => format!("the workgroup has {size} bytes"),
        Location::Scratch { size, .. } => format!("a work-item has {size} bytes"),
        Location::Memory {
            nearest: Some(it), ..
        } if (0..it.size as i64).contains(&it.offset) => {
            "that cannot be accessed in this way".into()
        }
        Location::Memory {
            nearest: Some(it), ..
        } => format!("there are {} bytes", it.size),
        Location::Memory { .. } => "no buffer is near it".into(),
    }
}

fn race(site: Site, kind: AccessKind, other: &RaceSide, location: &Location) -> String {
    let (who, cure) = match other.site {
        first if first.group != site.group => ("another workgroup", "no atomic orders them"),
        first if first.wave == site.wave => ("a transfer of the same wave", "no wait covers that"),
        _ if other.was_in_flight => (
            "another wave",
            "that wave did not wait for it before the barrier",
        ),
        _ => ("another wave", "no barrier orders them"),
    };
    let (first, then, byte) = (noun(other.kind), noun(kind), byte(location));
    format!("{then} of {byte} races with {first} by {who}; {cure}")
}

fn undefined(usage: UndefinedUse, source: &UndefinedSource) -> String {
    let what = match source {
        UndefinedSource::Register(RegisterFile::Scc, _) => "SCC".into(),
        UndefinedSource::Register(file, index) => match u8::try_from(*index) {
            Ok(index) => Register::new(*file, index, 1).to_string(),
            Err(_) => format!("{}{index}", file.text()),
        },
        UndefinedSource::Memory(location) => byte(location),
    };
    let reaches = match usage {
        UndefinedUse::Store => "is stored to memory",
        UndefinedUse::Address => "decides an address",
        UndefinedUse::Branch => "decides a branch",
    };
    format!("{what} was never written, and its value {reaches}")
}

impl Describer<'_> {
    fn place(&self, site: Site) -> Place {
        let place = self.places.at(site.pc.wrapping_sub(self.base));
        place.by(site.group, site.wave, site.lane)
    }

    fn finding(&self, found: &sanitizer::Finding) -> Finding {
        let (site, at) = (found.site, self.place(found.site));
        let plain = |pc: u64| self.places.at(pc.wrapping_sub(self.base));
        let (kind, message, producer) = match &found.defect {
            Defect::Violation { violation, mends } => {
                return Finding {
                    consumer: at,
                    ..Finding::violation(violation, mends, plain)
                };
            }
            &Defect::RegisterCount {
                file,
                needed,
                available,
            } => {
                return Finding::register_count(file, needed, available, at);
            }
            Defect::Race {
                location,
                kind,
                other,
            } => {
                let message = race(site, *kind, other, location);
                (Kind::Race, message, Some(self.place(other.site)))
            }
            Defect::Undefined {
                usage,
                source,
                read_at,
            } => {
                let read = (*read_at != site.pc).then(|| plain(*read_at));
                (Kind::Uninitialised, undefined(*usage, source), read)
            }
            Defect::OutOfBounds { location, kind } => {
                let (verb, byte, extent) = (verb(*kind), byte(location), extent(location));
                let message = format!("`{}` {verb} {byte}, and {extent}", at.mnemonic());
                (Kind::OutOfBounds, message, None)
            }
            Defect::ReadOnly(location) => {
                let (mnemonic, byte) = (at.mnemonic(), byte(location));
                let message = format!(
                    "`{mnemonic}` writes {byte}, which is an `in:` buffer; if that is meant, pass it as `inout:`"
                );
                (Kind::ReadOnly, message, None)
            }
            Defect::Barrier { absent } => {
                let wave = site.wave;
                let message = format!(
                    "wave {wave} reaches this barrier, and wave {absent} ends with fewer barriers behind it"
                );
                (Kind::Barrier, message, None)
            }
        };
        Finding {
            producer,
            ..Finding::new(kind, message, at)
        }
    }
}
