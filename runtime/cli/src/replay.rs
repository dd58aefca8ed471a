//! `wavetrap replay`.

use std::io::Write;

use anyhow::{Result, bail, ensure};
use wavetrap::isa::{Instruction, RegisterFile};
use wavetrap::machine::Wave;
use wavetrap::trap::{Case, Level, Step};

use crate::Outcome;
use crate::check::subject::{Subject, SubjectArgs};
use crate::check::{json, text};
use crate::output::{self, DIM};

/// Rerun one case of a check, and trace its instructions
#[derive(clap::Args)]
#[command(
    after_help = "Each finding of `wavetrap check` prints its own replay command.

Example:
  wavetrap replay --target gfx1100 --case waves=1,vgprs=8,lds=0,seed=1"
)]
pub(crate) struct Args {
    #[command(flatten)]
    subject: SubjectArgs,
    /// The case, as a finding spells it out
    #[arg(long)]
    case: Case,
    /// Trace only this wave
    #[arg(long, value_name = "N")]
    wave: Option<usize>,
    /// Print the findings as JSON, and no trace
    #[arg(long)]
    json: bool,
}

/// What an instruction has written: scalar registers whole, and of a vector register its first lane.
fn results(instruction: &Instruction, wave: &Wave) -> String {
    let results = instruction.direct_writes().filter_map(|register| {
        let words = match register.file {
            RegisterFile::Scc => return Some(format!("scc={}", u8::from(wave.scc))),
            file if file.is_vector() => {
                return Some(format!(
                    "{}{}[0]={:#x}",
                    file.text(),
                    register.index,
                    wave.vector(file, register.index.into())?[0]
                ));
            }
            _ => wave.scalar(register)?,
        };
        Some(format!(
            "{register}={}",
            words
                .iter()
                .map(|word| format!("{word:#x}"))
                .collect::<Vec<_>>()
                .join(",")
        ))
    });
    results.collect::<Vec<_>>().join(" ")
}

fn trace(out: &mut impl Write, subject: &Subject, step: Step) -> std::io::Result<()> {
    let (level, offset) = (step.site.level, step.site.offset);
    let phase = if level == Level::First {
        step.phase.name()
    } else {
        "second"
    };
    let results = subject
        .instruction(level, offset)
        .map(|it| results(&it, &step.group.waves[step.wave]));
    let line = subject
        .position(level, offset)
        .map(|it| format!("line {}", it.line));
    let remarks: Vec<_> = line
        .into_iter()
        .chain(results)
        .filter(|it| !it.is_empty())
        .collect();
    let text = subject.text(level, offset);
    match remarks.is_empty() {
        true => writeln!(out, "{phase:7} w{} {offset:04x}  {text}", step.wave),
        false => writeln!(
            out,
            "{phase:7} w{} {offset:04x}  {text:56} {DIM}; {}{DIM:#}",
            step.wave,
            remarks.join("  ")
        ),
    }
}

pub(crate) fn run(args: Args) -> Result<Outcome> {
    let (subjects, left_out) = args.subject.load()?;
    let ([subject], []) = (&subjects[..], &left_out[..]) else {
        bail!("a replay needs one handler; choose it with `--array` or `--target`");
    };
    let waves = args.case.waves();
    ensure!(
        args.wave.is_none_or(|wave| wave < waves),
        "the case has {waves} wave(s), counted from 0; choose one of them with `--wave`"
    );
    let (mut out, mut written) = (output::stdout(), Ok(()));
    let findings = subject.check().replay(&args.case, |step| {
        if written.is_ok() && !args.json && args.wave.is_none_or(|wave| wave == step.wave) {
            written = trace(&mut out, subject, step);
        }
    })?;
    let written = if args.json {
        let findings = findings.iter().map(|it| json::finding(subject, it, false));
        output::json(&serde_json::json!({ "findings": Vec::from_iter(findings) }))
    } else {
        let conclusion = written.and_then(|()| {
            let configuration = subject.configuration(&args.case);
            writeln!(out, "\n{configuration}: {} finding(s)\n", findings.len())?;
            findings
                .iter()
                .try_for_each(|it| text::write_finding(&mut out, subject, it))?;
            out.flush()
        });
        conclusion.map_err(Into::into)
    };
    Ok(Outcome::found_if(!findings.is_empty()).after(written))
}
