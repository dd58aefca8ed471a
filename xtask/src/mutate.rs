//! Replaces each instruction of a handler with no-ops in turn, and counts how often `check` notices.

use anyhow::{Result, ensure};
use rayon::prelude::*;
use wavetrap::asm::{assemble_line, print};
use wavetrap::isa::Opcode;
use wavetrap::trap::{Baseline, Check, Handler};

use crate::linux;

/// Measures how many faults put into Linux's handlers `check` catches.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The handlers, such as gfx9. Default: all.
    arrays: Vec<String>,
    /// Mutate only every Nth instruction.
    #[arg(long, value_name = "N", default_value = "1")]
    every: std::num::NonZero<usize>,
    /// How many ordinary cases each mutant gets.
    #[arg(long, value_name = "N", default_value_t = 32)]
    cases: u64,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let mut handlers = linux::handlers()?;
    handlers.retain(|(name, _)| args.arrays.is_empty() || args.arrays.contains(name));
    ensure!(
        handlers.len() >= args.arrays.len().max(1),
        "the header lacks one of {:?}",
        args.arrays
    );
    handlers
        .iter()
        .try_for_each(|(name, handler)| mutate(name, handler, &args))
}

fn mutate(name: &str, handler: &Handler, args: &Args) -> Result<()> {
    let mut known = Baseline::default();
    Check::new(handler)
        .run()
        .findings
        .iter()
        .for_each(|finding| known.insert(name, finding));
    let nop: Vec<_> = assemble_line(handler.target(), "s_nop 0")?
        .bytes()
        .collect();
    let mut instructions = handler.instructions();
    instructions.retain(|(_, it)| it.opcode() != Opcode::SNop || it.words()[0] as u16 != 0);
    let chosen: Vec<_> = instructions.into_iter().step_by(args.every.get()).collect();

    let survives = |offset: usize, size: usize| {
        let mut bytes = handler.bytes().to_vec();
        bytes.splice(offset..offset + size, nop.repeat(size / nop.len()));
        let all_known = |findings: &[_]| findings.iter().all(|it| known.knows(name, it));
        Handler::new(handler.target(), bytes).is_ok_and(|mutant| {
            all_known(
                &Check::new(&mutant)
                    .cases(args.cases)
                    .run_while(|_, found| all_known(found))
                    .findings,
            )
        })
    };
    let survivors: Vec<_> = chosen
        .par_iter()
        .filter(|(offset, it)| survives(*offset, it.size()))
        .collect();
    for (offset, instruction) in &survivors {
        println!(
            "{name} survives {offset:#06x}  {}",
            print::text(instruction)
        );
    }
    let caught = chosen.len() - survivors.len();
    println!(
        "{name}: {caught} of {} mutants caught ({:.1}%)",
        chosen.len(),
        100.0 * caught as f64 / chosen.len() as f64
    );
    Ok(())
}
