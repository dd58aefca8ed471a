//! Clang's output for random programs breaks no rule for waits or hazards.
//!
//! `WAVETRAP_FULL` compiles for every processor, and not only for the principal ones.

use anyhow::Result;
use rayon::prelude::*;
use wavetrap::asm::print;
use wavetrap::hazards::{Assumptions, Entry, Given, Listing};
use wavetrap::isa::{Isa, Target, decode};
use wavetrap::object::{CodeObject, SymbolKind};

use super::tally::Tally;
use crate::{clang, oracle, random_program};

const STATEMENTS: usize = 24;

pub(super) fn run() -> Result<()> {
    let targets: Vec<_> = match super::is_full() {
        true => Target::ALL.into(),
        false => super::principal_targets().collect(),
    };
    let runs: Vec<_> = (super::seed()?..)
        .zip(clang::isas(targets.into_iter().filter(super::runs_c)))
        .collect();
    let tally = runs
        .into_par_iter()
        .map(|(seed, isa)| compile_and_check(isa, seed))
        .try_reduce(Tally::default, |a, b| Ok(a.merge(b)))?;
    tally.finish("compiled functions")
}

fn compile_and_check(isa: Isa, seed: u64) -> Result<Tally> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("random.c");
    std::fs::write(&file, random_program::source(seed, STATEMENTS))?;
    let mut tally = Tally::default();
    // Without optimisation, clang runs out of SGPRs on the oldest processors.
    let is_principal = Target::PRINCIPAL.contains(&isa.target());
    for level in [if is_principal { "-O0" } else { "-O1" }, "-O3"] {
        let object = oracle::output(clang::for_gpu(isa, &file)?.args([level, "-c"]))?;
        let object = CodeObject::parse(&object)?;
        check(isa, &object, &format!("seed {seed}, {level}"), &mut tally)?;
    }
    Ok(tally)
}

fn check(isa: Isa, object: &CodeObject, origin: &str, tally: &mut Tally) -> Result<()> {
    let mut assumptions = Assumptions::for_target(isa.target());
    // The compiler knows where each FLAT access can go, and the code does not show it.
    assumptions.flat_to_lds = false;
    let kernels = object.kernels()?;
    for range in object.code()? {
        let symbols = object.symbols_in(range.section).iter();
        for function in symbols.filter(|it| it.kind == SymbolKind::Function) {
            let start = (function.address - range.address) as usize;
            let code = &range.bytes[start..][..function.size as usize];
            let given: &[Given] = match kernels.iter().any(|it| it.name == function.name) {
                true => &[],
                false => &[Given::UnknownCode],
            };
            let listing = Listing::new(isa, assumptions, code);
            for violation in listing.violations(&[Entry { offset: 0, given }]) {
                let text = |offset: usize| decode(isa, &code[offset..]).map(|it| print::text(&it));
                let kind = format!(
                    "{} {} {}",
                    isa.target(),
                    isa.wave_size(),
                    violation.rule.name
                );
                tally.fault(kind, || {
                    let (first, then) = (violation.producer.map(text), text(violation.consumer));
                    let place = format!("{} + {:#x}", function.name, violation.consumer);
                    format!("{origin}, {place}: {then:?} after {first:?}")
                });
            }
            tally.compared += 1;
        }
    }
    Ok(())
}
