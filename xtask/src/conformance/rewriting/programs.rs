//! Random compiled programs with calls and tables, which must compute the same once rewritten.

use anyhow::{Context, Error, Result, ensure};
use rayon::prelude::*;
use wavetrap::isa::Isa;
use wavetrap::object::CodeObject;
use wavetrap::rewrite::{Notice, Program};

use super::count_blocks::count_blocks;
use super::{ensure_clean, ensure_llvm_reads, findings, record, scramble, trace};
use crate::conformance::tally::Tally;
use crate::conformance::{is_full, kernels, runs_c, seed};
use crate::{clang, random_program};

const STATEMENTS: usize = 6;
const LEVELS: [&str; 3] = ["-O2", "-O0", "-O3"];

pub(super) fn run() -> Result<()> {
    let isas = clang::isas(super::targets().into_iter().filter(runs_c));
    let runs = Vec::from_iter((seed()?..).zip(isas));
    let tallies = runs.into_par_iter().map(|(seed, isa)| compare(isa, seed));
    let tally = tallies.try_reduce(Tally::default, |a, b| Ok(a.merge(b)))?;
    tally.finish("linked or rewritten programs")
}

/// A program's inputs, and what it makes of them on the host.
struct Case {
    inputs: Vec<u8>,
    expected: Vec<u8>,
}

fn compare(isa: Isa, seed: u64) -> Result<Tally> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("random.c");
    std::fs::write(&file, random_program::source_with_tables(seed, STATEMENTS))?;
    let inputs = random_program::inputs(seed);
    let expected = kernels::run_natively(&file, &inputs)?;
    let case = Case { inputs, expected };

    let mut tally = Tally::default();
    let levels = LEVELS.iter().cycle().skip(seed as usize % LEVELS.len());
    for level in levels.take(LEVELS.len()) {
        let unlinked = match kernels::compile(isa, &file, seed, &[level, "-g"]) {
            // On the processors with the fewest SGPRs, LLVM 22 can run out of them at some levels.
            Err(error) if error.to_string().contains("exceeds limit") => continue,
            other => other?,
        };
        let linked = clang::link(&unlinked)?;
        let (target, wave_size) = (isa.target(), isa.wave_size());
        let name = |what| format!("{what}, {target} {wave_size} {level}, seed {seed}");
        record(
            &mut tally,
            name("linked"),
            case.check_linked(&unlinked, &linked),
        );
        record(&mut tally, name("counted"), case.check_counted(&linked));
        let scrambled = scramble::scramble(&linked, seed).and_then(|it| case.check_rewritten(&it));
        record(&mut tally, name("scrambled"), scrambled);
        if !is_full() {
            break;
        }
    }
    ensure!(
        tally.compared > 0,
        "clang cannot compile seed {seed} for {}",
        isa.target()
    );
    Ok(tally)
}

impl Case {
    fn check(&self, file: &[u8]) -> Result<()> {
        let found = kernels::emulate(file, &self.inputs, None)?;
        ensure!(found == self.expected, "the results differ from the host's");
        ensure_llvm_reads(file)
    }

    fn check_rewritten(&self, file: &[u8]) -> Result<()> {
        self.check(file)?;
        ensure_clean(file)
    }

    /// The library's own linker takes the place of `ld.lld`, after a trip through its writer.
    fn check_linked(&self, unlinked: &[u8], by_lld: &[u8]) -> Result<()> {
        let original = CodeObject::parse(unlinked)?;
        let copy = original.to_object()?.to_bytes()?;
        let linked = CodeObject::parse(&copy)?.to_object()?.link()?;
        let lines = CodeObject::parse(&linked)?;
        let entry = lines
            .kernels()?
            .first()
            .context("there is no kernel")?
            .entry;
        ensure!(
            lines.line_table().at(entry).is_some(),
            "the line table is lost"
        );
        let is_alike = findings(&linked)?.len() == findings(by_lld)?.len();
        ensure!(is_alike, "lint tells the two linkers apart");
        self.check(&linked)
    }

    fn check_counted(&self, linked: &[u8]) -> Result<()> {
        let rewritten = count_blocks(linked).map_err(Error::from_boxed)?;
        let file = &rewritten.bytes;
        self.check_rewritten(file)?;
        let findings = kernels::sanitize(file, &self.inputs)?;
        ensure!(findings.is_empty(), "sanitizer: {:?}", findings[0]);

        let object = CodeObject::parse(file)?;
        let has_lines = (object.parts()?.iter()).any(|it| it.name.starts_with(".debug"));
        let is_told = (rewritten.notices.iter()).any(|it| matches!(it, Notice::Dropped(_)));
        ensure!(is_told && !has_lines, "the debug information is stale");

        // How often an exchange is retried depends on the timing, so the original's counts may differ.
        let before = trace::visits(&kernels::dispatch(linked, &self.inputs)?)?;
        let dispatch = kernels::dispatch(file, &self.inputs)?;
        let after = trace::visits(&dispatch)?;
        let counts = trace::global_words(&object, &dispatch, "block_counts");
        let counts = counts.context("there are no counters")?;
        let program = Program::new(&CodeObject::parse(linked)?)?;
        ensure!(
            counts.len() == program.blocks().count(),
            "a counter is missing"
        );
        for (block, count) in program.blocks().zip(counts) {
            let start = block[0].address;
            let visits = rewritten.address_of(start).and_then(|it| after.get(&it));
            let is_right =
                count == *visits.unwrap_or(&0) && (count > 0) == before.contains_key(&start);
            ensure!(
                is_right,
                "the block at {start:#x} counts {count}, not {visits:?}"
            );
        }
        Ok(())
    }
}
