//! Real compiled code, printed beside llvm-objdump.
//!
//! Every instruction is decoded. One object in eleven is compared, or with `WAVETRAP_FULL` all.

use anyhow::{Context, Result};
use rayon::prelude::*;
use wavetrap::asm::print;
use wavetrap::isa::{Decoder, Isa, decode};
use wavetrap::object::CodeObject;

use super::tally::Tally;
use crate::oracle;
use crate::rocsparse::Library;

pub(super) fn run() -> Result<()> {
    let (library, seed) = (Library::open()?, super::seed()? as usize);
    let stride = if super::is_full() { 1 } else { 11 };
    let tallies = library
        .files(None)
        .into_par_iter()
        .enumerate()
        .map(|(index, file)| compare(file, (index + seed).is_multiple_of(stride)));
    tallies
        .try_reduce(Tally::default, |a, b| Ok(a.merge(b)))?
        .finish("instructions")
}

fn compare(file: &[u8], asks_llvm: bool) -> Result<Tally> {
    let (object, mut tally) = (CodeObject::parse(file)?, Tally::default());
    let Some(code) = object
        .sections()
        .iter()
        .find(|it| it.executable && !it.bytes.is_empty())
    else {
        return Ok(tally);
    };
    let isa = object
        .wave_size()?
        .and_then(|size| Isa::with_wave_size(object.target(), size))
        .unwrap_or(object.target().into());
    for (offset, invalid) in
        Decoder::new(isa, code.bytes).filter_map(|(offset, it)| Some((offset, it.err()?)))
    {
        tally.fault(format!("decoding on {}", isa.target()), || {
            format!("{invalid} at {offset:#x}")
        });
    }
    if !asks_llvm {
        return Ok(tally);
    }
    let listing = String::from_utf8(oracle::output_for(
        oracle::llvm("llvm-objdump")?.args(["-d", "-"]),
        file,
    )?)?;
    for (theirs, comment) in listing
        .lines()
        .filter_map(|line| line.strip_prefix('\t')?.split_once("// "))
    {
        let address = u64::from_str_radix(
            comment.split(':').next().context("a line has no address")?,
            16,
        )?;
        let ours = decode(isa, &code.bytes[(address - code.address) as usize..])
            .map(|it| print::text(&it));
        tally.compared += 1;
        if ours.as_deref() != Ok(theirs.trim_end()) {
            tally.fault(
                format!("printing {}", theirs.split(' ').next().unwrap_or_default()),
                || format!("{} {ours:?}, and LLVM {theirs}//{comment}", isa.target()),
            );
        }
    }
    Ok(tally)
}
