//! Proofs of Linux's handlers and of the built-in ones, and whether the two can trade waves.

use std::collections::BTreeSet;
use std::fmt::Debug;
use wavetrap::isa::Feature;

use anyhow::{Result, anyhow, ensure};
use wavetrap::asm::Assembler;
use wavetrap::asm::print::Listing;
use wavetrap::isa::Target;
use wavetrap::trap::{Baseline, Check, Handler, Report, Scenario};

use crate::{linux, oracle};

fn ids(report: &Report) -> BTreeSet<&str> {
    report.findings.iter().map(|it| it.id.as_str()).collect()
}

/// Hazards lie within a save or a restore, and say nothing of how two handlers agree.
fn without_hazards(ids: BTreeSet<&str>) -> BTreeSet<&str> {
    let others = ids.into_iter().filter(|id| !id.starts_with("hazard:"));
    others.collect()
}

fn expect<T: PartialEq + Debug>(name: &str, what: &str, found: T, expected: T) -> Result<()> {
    ensure!(
        found == expected,
        "{name}, {what}: found {found:?}, expected {expected:?}"
    );
    Ok(())
}

/// Each id that a baseline has for a handler, with its extent.
fn entries(baseline: &Baseline, name: &str) -> Vec<String> {
    let own = baseline.entries().filter(|it| it.handler == name);
    own.map(|it| format!("{} {}", it.id, it.extent)).collect()
}

/// The arrays that a sample proves. The suite for the newest Linux proves all of that one's.
const PROVED_IN_A_SAMPLE: [&str; 2] = ["gfx9_4_3", "gfx12"];

/// A sample has one target with scalar stores and one without. The tests prove gfx803.
fn prove_built_in() -> Result<()> {
    let sample = [Target::Gfx942, Target::Gfx1100];
    let targets = if super::is_full() {
        Target::ALL
    } else {
        &sample
    };
    let targets: Vec<_> = targets.iter().filter(|it| it.has(Feature::Cwsr)).collect();
    for &&target in &targets {
        let report = Check::new(&Handler::built_in(target)).run();
        expect(target.name(), "findings", ids(&report), BTreeSet::new())?;
        expect(target.name(), "doubts", report.doubts, Vec::new())?;
    }
    println!("{:8} built-in handlers are proved", targets.len());
    Ok(())
}

fn prove(name: &str, handler: &Handler, known: &Baseline) -> Result<()> {
    let (proof, mut found) = (Check::new(handler).run(), Baseline::default());
    found.replace(name, &proof.findings);
    expect(
        name,
        "the proof",
        entries(&found, name),
        entries(known, name),
    )?;
    expect(name, "doubts", proof.doubts, Vec::new())?;
    let count = proof.findings.len();
    println!("{name:>12} is proved but for its {count} known finding(s)");
    Ok(())
}

pub(super) fn run() -> Result<()> {
    prove_built_in()?;
    // docs/findings.md explains each of these.
    let known: Baseline =
        std::fs::read_to_string(oracle::workspace().join("docs/linux-6.12.baseline"))?.parse()?;
    let handlers = linux::handlers()?;
    expect("the header", "its arrays", handlers.len(), 9)?;
    for (name, handler) in &handlers {
        let always: BTreeSet<_> = known.ids(name).filter(|id| !id.contains('@')).collect();
        let ordinary = |check: Check| check.scenarios(&[Scenario::Ordinary]).run();
        expect(
            name,
            "ordinary waves",
            ids(&ordinary(Check::new(handler).cases(1000))),
            always.clone(),
        )?;
        if super::is_full() || PROVED_IN_A_SAMPLE.contains(&name.as_str()) {
            prove(name, handler, &known)?;
        }

        let own = Handler::built_in(handler.target());
        expect(
            name,
            "restored by the built-in handler",
            without_hazards(ids(&ordinary(
                Check::new(handler).restored_by(&own)?.cases(200),
            ))),
            BTreeSet::new(),
        )?;
        expect(
            name,
            "saved by the built-in handler",
            without_hazards(ids(&ordinary(
                Check::new(&own).restored_by(handler)?.cases(200),
            ))),
            without_hazards(always),
        )?;

        let mut text = Vec::new();
        Listing::new(handler.target())
            .exact(true)
            .write(handler.bytes(), &mut text)?;
        let again = Assembler::new(handler.target())
            .assemble(str::from_utf8(&text)?)
            .map_err(|errors| anyhow!("{name}: {}", errors[0]))?;
        ensure!(
            again.code()? == handler.bytes(),
            "{name} does not reassemble to its bytes"
        );
        println!("{name:>12} trades waves with the built-in handler");
    }
    Ok(())
}
