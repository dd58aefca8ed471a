//! Decodes and assembles random instructions beside llvm-mc.
//!
//! `WAVETRAP_SEED` chooses other instructions, and `WAVETRAP_TARGET` one target. `WAVETRAP_FULL`
//! adds the other processors, wave64 and more instances.

mod differences;
mod samples;

use std::collections::HashSet;
use std::env;

use anyhow::Result;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use wavetrap::asm::{assemble_line, print};
use wavetrap::isa::{Feature, Isa, Target, decode};
use wavetrap_spec::instructions::{Forms, InstructionSet};

use super::tally::{Tally, hex};
use crate::llvm_mc::{self, Answer};

/// Random instances of each form on a principal target, in a full run. The others get only the sweep of opcodes.
const PER_FORM: usize = 3;

pub(super) fn run() -> Result<()> {
    let set = InstructionSet::load()?;
    let forms = set.expand()?;
    let seed = super::seed()?;
    let only = env::var("WAVETRAP_TARGET").ok();
    let mut runs = Vec::new();
    for &target in Target::ALL {
        if only
            .as_deref()
            .is_some_and(|only| !only.split(',').any(|name| name == target.name()))
        {
            continue;
        }
        let is_principal = Target::PRINCIPAL.contains(&target);
        let is_full = super::is_full() || only.is_some();
        if is_principal || is_full {
            runs.push((
                Isa::new(target),
                usize::from(is_principal) * if is_full { PER_FORM } else { 1 },
            ));
        }
        if is_principal && is_full && target.has(Feature::Wave32) {
            runs.push((Isa::wave64(target), 1));
        }
    }
    let tallies = runs
        .into_par_iter()
        .map(|(isa, per_form)| compare(&forms, isa, per_form, seed));
    let tally = tallies.try_reduce(Tally::default, |a, b| Ok(a.merge(b)))?;
    tally.finish("encodings and texts")
}

fn compare(forms: &Forms, isa: Isa, per_form: usize, seed: u64) -> Result<Tally> {
    let target = isa.target() as usize;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed << 8 | target as u64);
    let codes = samples::codes(forms, target, per_form, &mut rng);
    let listings = llvm_mc::disassemble(isa, &codes)?;

    let texts = listings.iter().filter_map(|answer| match answer {
        Answer::Accepted(text) if !text.contains("/*") => Some(text.clone()),
        _ => None,
    });
    let mut texts: Vec<_> = texts.collect();
    let printed = texts.len();
    texts.extend(
        texts
            .clone()
            .iter()
            .map(|text| samples::vary(text, &mut rng)),
    );
    let encodings = llvm_mc::assemble(isa, &texts)?;

    let mut tally = Tally::default();
    let mut reassembled = encodings[..printed].iter();
    for (code, listing) in codes.iter().zip(&listings) {
        let again = match listing {
            Answer::Accepted(text) if !text.contains("/*") => reassembled.next(),
            _ => None,
        };
        compare_decoding(
            isa,
            code,
            listing,
            again.unwrap_or(&Answer::Refused),
            &mut tally,
        );
    }

    // What only wavetrap accepts must be an instruction that LLVM takes in its usual spelling.
    let ours = texts
        .iter()
        .zip(&encodings)
        .filter(|(_, theirs)| **theirs == Answer::Refused);
    let ours: Vec<_> = ours
        .filter_map(|(text, _)| Some((text, assemble_line(isa, text).ok()?)))
        .collect();
    let respelt: Vec<_> = ours.iter().map(|(_, it)| print::text(it)).collect();
    let answers = ours.iter().zip(llvm_mc::assemble(isa, &respelt)?);
    let agreed =
        answers.filter(|((_, it), theirs)| *theirs == Answer::Accepted(it.bytes().collect()));
    let lenient: HashSet<_> = agreed.map(|((text, _), _)| *text).collect();
    for (text, encoding) in texts.iter().zip(&encodings) {
        tally.compared += 1;
        match lenient.contains(text) {
            true => tally.excuse(differences::SPELLING),
            false => compare_assembling(isa, text, encoding, &mut tally),
        }
    }
    Ok(tally)
}

fn name_in(text: &str) -> &str {
    text.split(' ').next().unwrap_or_default()
}

/// LLVM prints much that it will not read, and that is no instruction here either.
fn compare_decoding(
    isa: Isa,
    code: &[u8],
    listing: &Answer<String>,
    again: &Answer<Vec<u8>>,
    tally: &mut Tally,
) {
    tally.compared += 1;
    let ours = decode(isa, code);
    let text = ours.map(|instruction| print::text(&instruction));
    let kind = match (listing, again, &text) {
        (Answer::Accepted(theirs), _, Ok(text)) if theirs == text => return,
        (Answer::Accepted(theirs), Answer::Accepted(_), Ok(_)) => {
            format!("printing {}", name_in(theirs))
        }
        (Answer::Accepted(theirs), Answer::Accepted(_), Err(_)) => {
            format!("not decoding {}", name_in(theirs))
        }
        (Answer::Refused, _, Ok(text)) => format!("decoding {}", name_in(text)),
        _ => return,
    };
    // LLVM's assembler takes `lit` where there is no literal, and then leaves the word out.
    let has_lit = matches!(listing, Answer::Accepted(text) if text.contains("lit("));
    let is_canonical = matches!(again, Answer::Accepted(bytes) if code.starts_with(bytes));
    let is_canonical = is_canonical && !(has_lit && ours.is_err());
    let theirs = if let Answer::Accepted(text) = listing {
        text.as_str()
    } else {
        ""
    };
    let gap = || differences::gap(&[theirs, text.as_deref().unwrap_or("")]);
    match differences::in_decoding(&ours, listing)
        .filter(|_| !is_canonical)
        .or_else(gap)
    {
        Some(reason) => tally.excuse(reason),
        None => tally.fault(kind, || {
            let code = hex(&code[..ours.map_or(12, |it| it.size())]);
            let text = text.unwrap_or_else(|invalid| invalid.to_string());
            format!("{} {code}: `{text}`, and LLVM {listing:?}", isa.target())
        }),
    }
}

fn compare_assembling(isa: Isa, text: &str, theirs: &Answer<Vec<u8>>, tally: &mut Tally) {
    let ours = assemble_line(isa, text);
    let bytes = ours.as_ref().map(|it| it.bytes().collect::<Vec<_>>());
    let kind = match (&bytes, theirs) {
        (Ok(bytes), Answer::Accepted(theirs)) if bytes != theirs => "encoding",
        (Ok(_), Answer::Refused) => "accepting",
        (Err(_), Answer::Accepted(_)) => "refusing",
        _ => return,
    };
    match differences::in_assembling(isa, text, &ours, theirs).or_else(|| differences::gap(&[text]))
    {
        Some(reason) => tally.excuse(reason),
        None => tally.fault(format!("{kind} {}", name_in(text)), || {
            let ours = bytes.map_or_else(ToString::to_string, |bytes| hex(&bytes));
            let theirs = match theirs {
                Answer::Accepted(bytes) => hex(bytes),
                _ => "refuses".to_owned(),
            };
            format!("{} `{text}`: {ours}, and LLVM {theirs}", isa.target())
        }),
    }
}
