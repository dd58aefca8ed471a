//! Compiled code is clean under `lint`, and is not once a wait that it needs is gone.
//!
//! `WAVETRAP_FULL` compiles for every processor, and not only for the principal ones.

use std::collections::BTreeMap;
use std::sync::Mutex;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use wavetrap::analysis::lint::{Linter, Report};
use wavetrap::analysis::{Code, Counters, Graph};
use wavetrap::asm::print;
use wavetrap::isa::{Flow, InstructionClass, Isa, Opcode, Request, Target};
use wavetrap::object::{CodeObject, SymbolKind};

use super::tally::Tally;
use crate::{clang, oracle, random_program};

const STATEMENTS: usize = 24;
/// The size of the programs whose waits are deleted one at a time.
const FEW_STATEMENTS: usize = 4;

/// What became of a wait that was deleted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Reported,
    /// It starts or ends a function, as the calling convention asks.
    Convention,
    /// No path has that much outstanding there.
    NothingOutstanding,
    /// The linter finds that the wait can go.
    CoveredLater,
    /// It orders memory for a barrier or an atomic, which only the sanitizer judges.
    OrdersMemory,
}

type Fates = Mutex<BTreeMap<Fate, u32>>;

pub(super) fn run() -> Result<()> {
    let targets: Vec<_> = match super::is_full() {
        true => Target::ALL.into(),
        false => super::principal_targets().collect(),
    };
    let runs: Vec<_> = (super::seed()?..)
        .zip(clang::isas(targets.into_iter().filter(super::runs_c)))
        .collect();
    let fates = Fates::default();
    let tally = runs
        .into_par_iter()
        .map(|(seed, isa)| compile_and_check(isa, seed, &fates))
        .try_reduce(Tally::default, |a, b| Ok(a.merge(b)))?;
    tally.finish("compiled instructions")?;

    let fates = fates.into_inner()?;
    let (reported, all) = (fates[&Fate::Reported], fates.values().sum::<u32>());
    println!("{reported:8} of {all} deleted waits are reported: {fates:?}");
    ensure!(
        100 * reported > 60 * all,
        "too few deleted waits are reported"
    );
    Ok(())
}

fn compile(isa: Isa, seed: u64, statements: usize, level: &str) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("random.c");
    std::fs::write(&file, random_program::source(seed, statements))?;
    oracle::output(clang::for_gpu(isa, &file)?.args([level, "-c"]))
}

fn lint(linter: &mut Linter, isa: Isa, file: &[u8]) -> Result<Report> {
    let object = CodeObject::parse(file)?;
    Ok(linter.object(&object, object.target_id(), isa.wave_size())?)
}

fn compile_and_check(isa: Isa, seed: u64, fates: &Fates) -> Result<Tally> {
    let (mut tally, mut linter) = (Tally::default(), Linter::new());
    // Without optimisation, clang runs out of SGPRs on the oldest processors.
    let is_principal = Target::PRINCIPAL.contains(&isa.target());
    for level in [if is_principal { "-O0" } else { "-O1" }, "-O3"] {
        let report = lint(&mut linter, isa, &compile(isa, seed, STATEMENTS, level)?)?;
        tally.compared += report.instructions as usize;
        for finding in &report.findings {
            tally.fault(format!("{} {}", isa.target(), isa.wave_size()), || {
                let text = print::text(&finding.at.instruction);
                format!(
                    "seed {seed}, {level}: `{text}` at {:#x}: {:?}",
                    finding.at.address, finding.fault
                )
            });
        }
    }
    for fate in delete_waits(
        &mut linter,
        isa,
        &compile(isa, seed, FEW_STATEMENTS, "-O2")?,
    )? {
        *fates
            .lock()
            .expect("no thread panics")
            .entry(fate)
            .or_default() += 1;
    }
    Ok(tally)
}

/// Puts a no-op in the place of each wait in turn, so that no wait state is lost with it.
fn delete_waits(linter: &mut Linter, isa: Isa, file: &[u8]) -> Result<Vec<Fate>> {
    let object = CodeObject::parse(file)?;
    let nop = Opcode::SNop
        .mnemonic(isa.target())
        .expect("every target has it");
    let nop = Vec::from_iter(Request::new(nop, &[0.into()]).encode(isa)?.bytes());
    let unneeded = lint(&mut Linter::new().list_unneeded(true), isa, file)?.unneeded;
    let mut fates = Vec::new();
    for range in object.code()? {
        let functions = object.symbols_in(range.section).iter();
        let mut code = Code::new(isa, range.bytes);
        code.address = range.address;
        code.entries = (functions.filter(|it| it.kind == SymbolKind::Function))
            .map(|it| it.address)
            .collect();
        let graph = Graph::new(&code);
        let (counters, all) = (Counters::new(&graph), graph.instructions());
        let is_wait = |at: usize| {
            let instruction = &all[at].instruction;
            instruction.is(InstructionClass::Salu) && instruction.waits().next().is_some()
        };
        for index in (0..all.len()).filter(|&it| is_wait(it)) {
            let wait = &all[index];
            let start = range.bytes.as_ptr().addr() - file.as_ptr().addr();
            let mut patched = file.to_vec();
            patched[start + (wait.address - range.address) as usize..][..4].copy_from_slice(&nop);

            let mut run_before = (0..=index).rev().take_while(|&it| is_wait(it));
            let after = (index..all.len()).find(|&it| !is_wait(it));
            let counts = counters.before(wait.address).unwrap_or_default();
            fates.push(if !lint(linter, isa, &patched)?.findings.is_empty() {
                Fate::Reported
            } else if run_before.any(|it| code.entries.contains(&all[it].address))
                || after.is_some_and(|it| all[it].instruction.flow() == Flow::Indirect)
            {
                Fate::Convention
            } else if wait
                .instruction
                .waits()
                .all(|(it, count)| counts.get(it) <= count)
            {
                Fate::NothingOutstanding
            } else if unneeded.contains(wait) {
                Fate::CoveredLater
            } else {
                Fate::OrdersMemory
            });
        }
    }
    Ok(fates)
}
