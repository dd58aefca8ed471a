//! rocSPARSE's code, which must come back byte for byte, and must take counters.
//!
//! One object in 23 is rewritten, or with `WAVETRAP_FULL` all. The small ones get counters.

use anyhow::{Error, Result, ensure};
use rayon::prelude::*;
use wavetrap::object::{CodeObject, Section};
use wavetrap::rewrite::{Notice, Program, Rewriter};

use super::count_blocks::count_blocks;
use super::{ensure_llvm_reads, findings, record};
use crate::conformance::tally::Tally;
use crate::conformance::{is_full, seed};
use crate::rocsparse::Library;

const STRIDE: usize = 23;
const MOST_COUNTED_BYTES: usize = 100_000;

pub(super) fn run() -> Result<()> {
    let (library, seed) = (Library::open()?, seed()? as usize);
    let stride = if is_full() { 1 } else { STRIDE };
    let files = library.files(None).into_iter().enumerate();
    let files = Vec::from_iter(files.skip(seed % stride).step_by(stride));
    let tallies = files.into_par_iter().map(|(index, file)| {
        let [mut copied, mut counted] = [Tally::default(), Tally::default()];
        let object = CodeObject::parse(file)?;
        if !object.code()?.is_empty() {
            let name = || format!("object {index}, for {}", object.target_id());
            record(&mut copied, name(), check_copy(&object));
            if file.len() <= MOST_COUNTED_BYTES {
                record(&mut counted, name(), check_counted(file));
            }
        }
        Ok::<_, Error>((copied, counted))
    });
    let merge = |a: (Tally, Tally), b: (Tally, Tally)| Ok((a.0.merge(b.0), a.1.merge(b.1)));
    let (copied, counted) = tallies.try_reduce(Default::default, merge)?;
    copied.finish("copies of rocSPARSE's objects")?;
    counted.finish("objects of rocSPARSE with counters")
}

fn check_copy(original: &CodeObject) -> Result<()> {
    let rewritten = Rewriter::new(&Program::new(original)?).finish()?;
    let copy = CodeObject::parse(&rewritten.bytes)?;
    ensure!(rewritten.notices.is_empty(), "{}", rewritten.notices[0]);
    ensure!(copy.kernels()? == original.kernels()?, "the kernels differ");
    let is_table = |name: &str| name.starts_with(".dyn") || name.ends_with(".hash");
    let is_own = |it: &&Section| !is_table(&it.name) && it.name != ".rela.dyn";
    let images = [original.load(1 << 32)?, copy.load(1 << 32)?];
    for section in original.sections().iter().filter(is_own) {
        let addresses = section.address as usize..(section.address + section.size) as usize;
        let [old, new] = images.each_ref().map(|it| it.bytes.get(addresses.clone()));
        ensure!(old == new, "{} differs", section.name);
    }
    let symbols = |object: &CodeObject| {
        let own = object.symbols().iter().filter(|it| it.name != "_DYNAMIC");
        let mut all = Vec::from_iter(own.map(|it| (it.address, it.size, it.name.to_string())));
        all.sort();
        all
    };
    ensure!(symbols(&copy) == symbols(original), "the symbols differ");
    Ok(())
}

fn check_counted(file: &[u8]) -> Result<()> {
    let rewritten = count_blocks(file).map_err(Error::from_boxed)?;
    // What no wait mends stays, and is reported.
    let is_unmended = |it: &&_| matches!(it, Notice::Unmended { .. });
    let unmended = rewritten.notices.iter().filter(is_unmended).count();
    let findings = findings(&rewritten.bytes)?;
    ensure!(findings.len() <= unmended, "lint: {:?}", findings[0]);
    ensure_llvm_reads(&rewritten.bytes)
}
