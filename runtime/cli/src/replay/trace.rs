//! Prints the steps of a case.

use std::collections::HashSet;
use std::io::{Result, Write};

use wavetrap::isa::registers::Layout;
use wavetrap::isa::{Instruction, RegisterFile};
use wavetrap::machine::Wave;
use wavetrap::trap::{Level, Phase, Site, Step, Word};

use crate::check::subject::Subject;
use crate::output::{DIM, HEADING};

/// Which steps are printed.
pub(super) enum Shown {
    Nothing,
    /// Each instruction the first time that a wave runs it in a phase.
    Folded,
    All,
    /// Those that change one of these words.
    Changes(Vec<Word>),
}

/// What is known of the trace of one wave.
#[derive(Default)]
struct Progress<'a> {
    seen: HashSet<(Phase, Level, usize)>,
    /// The first of the repeated instructions that are not yet told of, how often it has run, and how many they are.
    folded: Option<(Site, u64, u64)>,
    label: Option<&'a str>,
    /// The values of the watched words, once the wave has been looked at.
    watched: Option<Vec<Option<u32>>>,
}

pub(super) struct Trace<'a> {
    subject: &'a Subject,
    shown: Shown,
    /// The one wave that is traced.
    only: Option<usize>,
    waves: Vec<Progress<'a>>,
}

/// What an instruction has written: scalar registers whole, and of a vector register its first lane.
fn registers(instruction: &Instruction, wave: &Wave) -> impl Iterator<Item = String> {
    let sets_scc = instruction
        .writes()
        .filter(|it| it.file == RegisterFile::Scc)
        .take(1);
    let others = instruction
        .direct_writes()
        .filter(|it| it.file != RegisterFile::Scc);
    others
        .chain(sets_scc)
        .filter_map(move |register| match register.file {
            RegisterFile::Scc => Some(format!("scc={}", u8::from(wave.scc))),
            file if file.is_vector() => {
                let value = wave.vector(file, register.index.into())?[0];
                Some(format!("{}{}[0]={value:#x}", file.text(), register.index))
            }
            _ => {
                let words: Vec<_> = wave
                    .scalar(register)?
                    .iter()
                    .map(|it| format!("{it:#x}"))
                    .collect();
                Some(format!("{register}={}", words.join(",")))
            }
        })
}

/// The registers that a step has written, and the memory that it has reached.
fn effects(instruction: &Instruction, step: &Step) -> Vec<String> {
    let wave = &step.group.waves[step.wave];
    let target = instruction.isa().target();
    let set = instruction
        .hwreg_operand()
        .filter(|_| instruction.direct_writes().next().is_none());
    let set = set.and_then(|it| Layout::from_hwreg(target, it.id));
    let hwreg = set.and_then(|it| Some(format!("{}={:#x}", it.name(), wave.register(it)?)));
    let memory = step
        .accesses
        .iter()
        .min_by_key(|it| it.address)
        .map(|first| {
            let verb = if first.write { "writes" } else { "reads" };
            let bytes: u32 = step
                .accesses
                .iter()
                .filter(|it| it.write == first.write)
                .map(|it| it.size)
                .sum();
            format!(
                "{verb} {bytes} bytes at {}",
                step.name_of_address(first.address, step.wave)
            )
        });
    registers(instruction, wave)
        .chain(hwreg)
        .chain(memory)
        .collect()
}

fn margin(phase: Phase, wave: usize, site: Site) -> String {
    let phase = if site.level == Level::First {
        phase.name()
    } else {
        "second"
    };
    format!("{phase:7} w{wave}")
}

/// One instruction, with its source line and `remarks`.
pub(super) fn write_line(
    out: &mut impl Write,
    subject: &Subject,
    (phase, wave, site): (Phase, usize, Site),
    remarks: Vec<String>,
) -> Result<()> {
    let line = subject
        .position(site.level, site.offset)
        .map(|it| format!("line {}", it.line));
    let remarks = line
        .into_iter()
        .chain(remarks)
        .collect::<Vec<_>>()
        .join("  ");
    let (margin, offset, text) = (
        margin(phase, wave, site),
        site.offset,
        subject.text(site.level, site.offset),
    );
    match remarks.is_empty() {
        true => writeln!(out, "{margin} {offset:04x}  {text}"),
        false => writeln!(
            out,
            "{margin} {offset:04x}  {text:56} {DIM}; {remarks}{DIM:#}"
        ),
    }
}

impl Progress<'_> {
    fn unfold(&mut self, out: &mut impl Write, wave: usize) -> Result<()> {
        self.folded.take().map_or(Ok(()), |(first, turns, count)| {
            let offset = first.offset;
            writeln!(out, "{DIM}        w{wave} ....  {turns} more turn(s) from {offset:04x} on, {count} instruction(s){DIM:#}")
        })
    }

    /// How the watched words have changed since the last step.
    fn changes(&mut self, words: &[Word], step: &Step, wave: usize) -> Vec<String> {
        let now: Vec<_> = words.iter().map(|&it| step.read(it, wave)).collect();
        let before = self.watched.replace(now.clone());
        let describe = |(index, &word): (usize, &Word)| {
            let name = || step.name(word, wave);
            match (before.as_ref().map(|it| it[index]), now[index]) {
                (Some(Some(old)), Some(new)) if old != new => {
                    Some(format!("w{wave} {}: {old:#x} -> {new:#x}", name()))
                }
                (None, Some(new)) => Some(format!("w{wave} {}: {new:#x}", name())),
                (None, None) => Some(format!("w{wave} has no {}", name())),
                _ => None,
            }
        };
        words.iter().enumerate().filter_map(describe).collect()
    }
}

impl<'a> Trace<'a> {
    pub(super) fn new(
        subject: &'a Subject,
        shown: Shown,
        waves: usize,
        only: Option<usize>,
    ) -> Self {
        let waves = (0..waves).map(|_| Progress::default()).collect();
        Self {
            subject,
            shown,
            only,
            waves,
        }
    }

    pub(super) fn step(&mut self, out: &mut impl Write, step: &Step) -> Result<()> {
        let Step {
            phase, wave, site, ..
        } = *step;
        let is_traced = |wave| self.only.is_none_or(|it| it == wave);
        match &self.shown {
            Shown::Changes(words) => {
                // Another wave's instruction may write this one's memory.
                let waves = self
                    .waves
                    .iter_mut()
                    .enumerate()
                    .filter(|(it, _)| is_traced(*it));
                let changes: Vec<_> = waves
                    .flat_map(|(wave, it)| it.changes(words, step, wave))
                    .collect();
                match changes.is_empty() {
                    true => Ok(()),
                    false => write_line(out, self.subject, (phase, wave, site), changes),
                }
            }
            Shown::Folded | Shown::All if is_traced(wave) => self.instruction(out, step),
            _ => Ok(()),
        }
    }

    fn instruction(&mut self, out: &mut impl Write, step: &Step) -> Result<()> {
        let Step {
            phase, wave, site, ..
        } = *step;
        let own = &mut self.waves[wave];
        if !own.seen.insert((phase, site.level, site.offset)) && matches!(self.shown, Shown::Folded)
        {
            let (first, turns, count) = own.folded.get_or_insert((site, 0, 0));
            *turns += u64::from(*first == site);
            *count += 1;
            return Ok(());
        }
        own.unfold(out, wave)?;
        let label = self
            .subject
            .position(site.level, site.offset)
            .and_then(|it| it.label);
        if let Some(name) = label.filter(|_| std::mem::replace(&mut own.label, label) != label) {
            writeln!(
                out,
                "{} {HEADING}{name}:{HEADING:#}",
                margin(phase, wave, site)
            )?;
        }
        let instruction = self.subject.instruction(site.level, site.offset);
        let effects = instruction.map_or(Vec::new(), |it| effects(&it, step));
        write_line(out, self.subject, (phase, wave, site), effects)
    }

    /// Tells of the loops that the waves are still in.
    pub(super) fn finish(&mut self, out: &mut impl Write) -> Result<()> {
        self.waves
            .iter_mut()
            .enumerate()
            .try_for_each(|(wave, it)| it.unfold(out, wave))
    }
}

/// The scalar state of the wave that has reached a breakpoint.
pub(super) fn write_state(out: &mut impl Write, step: &Step) -> Result<()> {
    const PER_LINE: usize = 6;
    let wave = &step.group.waves[step.wave];
    let target = wave.allocation().isa().target();
    let numbered = |name: &str, words: &[u32]| -> Vec<_> {
        (0..)
            .zip(words)
            .map(|(index, word)| format!("{:>14} {word:08x}", format!("{name}{index}")))
            .collect()
    };
    let hwregs = Layout::on(target).filter(|it| it.hwreg(target).is_some());
    let hwregs =
        hwregs.filter_map(|it| Some((it.name(), wave.register(it).filter(|&value| value != 0)?)));
    writeln!(
        out,
        "  exec={:#x} vcc={:#x} m0={:#x} scc={}",
        wave.exec(),
        wave.vcc(),
        wave.m0(),
        u8::from(wave.scc)
    )?;
    for cells in [
        hwregs
            .map(|(name, value)| format!("{name:>14} {value:08x}"))
            .collect(),
        numbered("ttmp", wave.file(RegisterFile::Ttmp)),
        numbered("s", wave.sgprs()),
    ] {
        cells
            .chunks(PER_LINE)
            .try_for_each(|it| writeln!(out, "{}", it.join(" ")))?;
    }
    Ok(())
}
