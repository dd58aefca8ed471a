//! Linux's handlers: what `check` finds in them, and whether the built-in ones can trade waves with them.

use std::collections::BTreeSet;
use std::fmt::Debug;

use anyhow::{Result, anyhow, ensure};
use wavetrap::asm::Assembler;
use wavetrap::asm::print::Listing;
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

pub(super) fn run() -> Result<()> {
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
        expect(
            name,
            "all scenarios",
            ids(&Check::new(handler).run()),
            known.ids(name).collect(),
        )?;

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
        println!(
            "{name:>12} has just its {} known finding(s), and trades waves with the built-in handler",
            known.ids(name).count()
        );
    }
    Ok(())
}
