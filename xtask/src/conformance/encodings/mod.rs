//! Decodes and assembles random instructions beside llvm-mc.
//!
//! It takes one target of each set of forms, so a new target is compared as soon as it differs from
//! the others. `WAVETRAP_SEED` chooses other instructions, and `WAVETRAP_TARGET` one target.
//! `WAVETRAP_FULL` adds the other processors, wave64 and more instances, and tries all where a sample tries half.

pub(super) mod assembling;
pub(super) mod decoding;
mod differences;
mod samples;

use std::collections::HashSet;
use std::env;

use anyhow::Result;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use wavetrap::isa::{Isa, Target};
use wavetrap_spec::instructions::{Forms, InstructionSet};

use super::tally::Tally;
use crate::llvm_mc;

/// Random instances of each form on a principal target, in a full run. The others get only the sweep of opcodes.
const PER_FORM: usize = 3;

pub(super) fn run() -> Result<()> {
    let set = InstructionSet::load()?;
    let forms = set.expand()?;
    let seed = super::seed()?;
    let only = env::var("WAVETRAP_TARGET").ok();
    let forms_of = |target: Target| {
        let all = forms.forms.iter();
        Vec::from_iter(all.map(|form| form.targets.contains(target as usize)))
    };
    let mut covered = HashSet::<_>::from_iter(super::principal_targets().map(forms_of));
    let mut runs = Vec::new();
    for &target in Target::ALL {
        if only
            .as_deref()
            .is_some_and(|only| !only.split(',').any(|name| name == target.name()))
        {
            continue;
        }
        let is_principal = super::principal_targets().any(|it| it == target);
        let is_full = super::is_full() || only.is_some();
        if is_principal || is_full || covered.insert(forms_of(target)) {
            runs.push((
                Isa::new(target),
                usize::from(is_principal) * if is_full { PER_FORM } else { 1 },
            ));
        }
        if is_principal && is_full && Isa::wave64(target) != Isa::new(target) {
            runs.push((Isa::wave64(target), 1));
        }
    }
    let tallies = runs
        .into_par_iter()
        .map(|(isa, per_form)| sweep(&forms, isa, per_form, seed));
    let tally = tallies.try_reduce(Tally::default, |a, b| Ok(a.merge(b)))?;
    tally.finish("encodings and texts")
}

fn sweep(forms: &Forms, isa: Isa, per_form: usize, seed: u64) -> Result<Tally> {
    let target = isa.target() as usize;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed << 8 | target as u64);
    let mut tally = Tally::default();
    let mut codes = samples::codes(forms, target, per_form, &mut rng);
    if !super::is_full() {
        codes.retain(|_| rng.random());
    }
    let mut texts = match llvm_mc::disassembles(isa.target()) {
        true => decoding::compare(isa.into(), &codes, &mut tally)?,
        false => decoding::round_trip(isa, &codes, &mut tally),
    };
    let varied = Vec::from_iter(texts.iter().map(|text| samples::vary(text, &mut rng)));
    texts.extend(varied);
    assembling::compare(isa.into(), &texts, &mut tally)?;
    Ok(tally)
}

fn name_in(text: &str) -> &str {
    text.split(' ').next().unwrap_or_default()
}
