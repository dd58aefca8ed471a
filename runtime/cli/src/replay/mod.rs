//! `wavetrap replay`.

mod trace;

use std::io::{self, Write};

use anyhow::{Result, bail, ensure};
use wavetrap::trap::{Case, Derivation, Finding, Level, Site, Step, Word};

use crate::Outcome;
use crate::check::subject::{Subject, SubjectArgs};
use crate::check::{json, text};
use crate::output::{self, HEADING};
use trace::{Shown, Trace};

/// Rerun one case of a check, and trace its instructions
#[derive(clap::Args)]
#[command(
    after_help = "Each finding of `wavetrap check` prints its own replay command.

A LOCATION is a register such as s4, ttmp[2:3], exec, scc, pc, MODE, a0 or v3[17] (lane 17),
or a word of memory such as lds:0x40, record:0x100 or 0x7e1287654000.

Examples:
  wavetrap replay --target gfx1100 --case waves=1,vgprs=8,lds=0,seed=1
  wavetrap replay amdkfd --array gfx9 --case seed=1 --break L_RESTORE_SGPR --watch m0
  wavetrap replay amdkfd --array aldebaran --case waves=1,vgprs=4,seed=1 --why a0"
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
    /// Stop where a wave first reaches a label, a source line or an offset such as 0x1c, and show its registers
    #[arg(long = "break", value_name = "PLACE", conflicts_with = "json")]
    breakpoints: Vec<String>,
    /// Show only the instructions that change this
    #[arg(long, value_name = "LOCATION", conflicts_with_all = ["json", "why"])]
    watch: Vec<String>,
    /// Show only the instructions that led to its value, at the end or at the stop
    #[arg(long, value_name = "LOCATION", conflicts_with = "json")]
    why: Option<String>,
    /// Show every turn of each loop
    #[arg(long)]
    unfold: bool,
    /// Print the findings as JSON, and no trace
    #[arg(long)]
    json: bool,
}

/// Where a replay has stopped.
#[derive(Clone, Copy)]
struct Stop {
    wave: usize,
    /// How many instructions had run, over all waves.
    steps: usize,
}

impl Args {
    fn shown(&self, subject: &Subject) -> Result<Shown> {
        let watched = self
            .watch
            .iter()
            .map(|it| Word::parse(it, subject.target()));
        let watched = watched.collect::<Result<Vec<_>, _>>()?.concat();
        Ok(if self.json || self.why.is_some() {
            Shown::Nothing
        } else if !watched.is_empty() {
            Shown::Changes(watched)
        } else if self.unfold {
            Shown::All
        } else {
            Shown::Folded
        })
    }

    /// The breakpoint that a step has brought its wave to. A wave that enters the handler at one has run it already.
    fn reached(&self, places: &[(Level, usize)], step: &Step) -> Option<Site> {
        let mut sites = [step.site].into_iter().chain(step.next_site());
        let site = sites.find(|it| places.contains(&(it.level, it.offset)));
        site.filter(|_| self.wave.is_none_or(|it| it == step.wave))
    }

    fn conclude(
        &self,
        out: &mut impl Write,
        subject: &Subject,
        findings: &[Finding],
    ) -> io::Result<()> {
        let configuration = subject.configuration(&self.case);
        writeln!(out, "\n{configuration}: {} finding(s)\n", findings.len())?;
        let is_brief = self.why.is_some() || !self.watch.is_empty() || !self.breakpoints.is_empty();
        findings.iter().try_for_each(|it| match is_brief {
            true => writeln!(out, "{}: {}, in wave {}", it.id, it.message, it.wave),
            false => text::write_finding(out, subject, it, &[]),
        })
    }
}

fn write_derivation(
    out: &mut impl Write,
    subject: &Subject,
    derivation: &Derivation,
) -> io::Result<()> {
    derivation
        .origins
        .iter()
        .try_for_each(|it| writeln!(out, "{it}"))?;
    if derivation.is_cut_short {
        writeln!(out, "Earlier instructions are left out.")?;
    }
    derivation.links.iter().try_for_each(|link| {
        let result = format!("{} = {:#x}", link.word, link.value);
        trace::write_line(
            out,
            subject,
            (link.phase, link.wave, link.site),
            vec![result],
        )
    })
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
    let places: Vec<_> = args
        .breakpoints
        .iter()
        .map(|it| subject.place(it))
        .collect::<Result<_>>()?;
    let asked = args
        .why
        .as_ref()
        .map(|it| Word::parse(it, subject.target()))
        .transpose()?;

    let mut trace = Trace::new(subject, args.shown(subject)?, waves, args.wave);
    let (mut out, mut written, mut steps, mut stop) = (output::stdout(), Ok(()), 0, None);
    let findings = subject.check().replay(&args.case, |step| {
        if written.is_err() || stop.is_some() {
            return;
        }
        steps += 1;
        written = trace.step(&mut out, &step).and_then(|()| {
            let Some(site) = args.reached(&places, &step) else {
                return Ok(());
            };
            stop = Some(Stop {
                wave: step.wave,
                steps,
            });
            trace.finish(&mut out)?;
            writeln!(
                out,
                "{HEADING}w{} stops at {}{HEADING:#}",
                step.wave,
                subject.describe(site)
            )?;
            asked
                .as_ref()
                .map_or_else(|| trace::write_state(&mut out, &step), |_| Ok(()))
        });
    })?;
    let outcome = Outcome::found_if(findings.iter().any(super::check::is_fault));
    if args.json {
        let findings = findings.iter().map(|it| json::finding(subject, it, false));
        return Ok(outcome.after(output::json(
            &serde_json::json!({ "findings": Vec::from_iter(findings) }),
        )));
    }

    let wave = args
        .wave
        .or(stop.map(|it| it.wave))
        .or(findings.first().map(|it| it.wave));
    for word in asked.into_iter().flatten() {
        let derivation =
            subject
                .check()
                .why(&args.case, wave.unwrap_or(0), word, stop.map(|it| it.steps))?;
        ensure!(
            derivation != Derivation::default(),
            "a wave of this case has no `{}`; it has {}",
            args.why.as_deref().unwrap_or_default(),
            subject.configuration(&args.case)
        );
        written = written.and_then(|()| write_derivation(&mut out, subject, &derivation));
    }
    let written = written
        .and_then(|()| trace.finish(&mut out))
        .and_then(|()| args.conclude(&mut out, subject, &findings))
        .and_then(|()| out.flush());
    let is_missed = !places.is_empty() && stop.is_none();
    if is_missed {
        output::tell(format_args!(
            "warning: this case never reaches {}",
            args.breakpoints.join(" or ")
        ));
    }
    Ok(outcome
        .undone_if(is_missed)
        .after(written.map_err(Into::into)))
}
