//! Asks llvm-mc about many instructions at once, and survives its crashes.

use std::collections::HashSet;
use std::io::Write;

use anyhow::{Result, ensure};
use wavetrap::isa::{Feature, Generation, Isa, Target, WaveSize};

use crate::oracle;

/// How many instructions one run is given. A crash costs a few more runs.
const BATCH: usize = 4000;

/// Parts the answers in the output. No generated instruction is likely to be this one.
const MARKER: &str = "s_nop 0x7abc";
const MARKER_BYTES: &str = "[0xbc,0x7a,0x80,0xbf]";

/// What llvm-mc makes of one instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Answer<T> {
    Accepted(T),
    Refused,
    Crashed,
}

/// The arguments that name a processor and a wave size to LLVM's tools.
pub(crate) fn arguments(isa: Isa) -> Vec<String> {
    let mut arguments = vec![
        "-triple=amdgcn-amd-amdhsa".to_owned(),
        format!("-mcpu={}", isa.target()),
    ];
    if isa.wave_size() != isa.target().default_wave_size() && isa.wave_size() == WaveSize::Wave64 {
        arguments.push("-mattr=+wavefrontsize64".to_owned());
    }
    arguments
}

/// Whether LLVM has a disassembler for `target`.
pub(crate) fn disassembles(target: Target) -> bool {
    target.generation() >= Generation::Gfx8
}

/// A processor and a wave size, and the features that llvm-mc is to change from their defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mode {
    pub(crate) isa: Isa,
    /// Whether 16-bit operands are halves of VGPRs, which LLVM calls `real-true16`.
    pub(crate) true16: bool,
    pub(crate) xnack: bool,
}

impl From<Isa> for Mode {
    fn from(isa: Isa) -> Self {
        Self {
            isa,
            true16: isa.target().has(Feature::True16Text),
            xnack: false,
        }
    }
}

impl Mode {
    /// The mode with the other text for 16-bit operands, on targets that have two.
    pub(crate) fn other(self) -> Option<Self> {
        let true16 = !self.true16;
        let has_two = self.isa.target().has(Feature::True16);
        has_two.then_some(Self { true16, ..self })
    }

    fn arguments(self) -> Vec<String> {
        let mut arguments = arguments(self.isa);
        if self.other().is_some() {
            let sign = if self.true16 { '+' } else { '-' };
            arguments.push(format!("-mattr={sign}real-true16"));
        }
        if self.xnack {
            arguments.push("-mattr=+xnack".to_owned());
        }
        arguments
    }
}

/// A crash, after at least this many inputs.
struct Crash(usize);

/// Each input is followed by a blank line, which llvm-mc skips after some errors, and the marker.
const LINES_PER_INPUT: usize = 3;

/// The inputs that messages are about.
fn inputs_named_in<'a>(messages: impl Iterator<Item = &'a str>) -> impl Iterator<Item = usize> {
    let lines =
        messages.filter_map(|it| it.strip_prefix("<stdin>:")?.split(':').next()?.parse().ok());
    lines.map(|line: usize| (line - 1) / LINES_PER_INPUT)
}

/// Standard output and standard error.
fn run(mode: Mode, action: &str, input: &str) -> Result<Result<(String, String), Crash>> {
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(input.as_bytes())?;
    let mut command = oracle::llvm("llvm-mc")?;
    command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
    let output = command
        .args(mode.arguments())
        .arg(action)
        .stdin(file.reopen()?)
        .output()?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let errors = text(&output.stderr);
    Ok(match output.status.code() {
        Some(_) => Ok((text(&output.stdout), errors)),
        None => Err(Crash(inputs_named_in(errors.lines()).last().unwrap_or(0))),
    })
}

/// Splits a batch until the inputs that crash stand alone.
fn in_batches<I, T>(
    inputs: &[I],
    ask: &impl Fn(&[I]) -> Result<Result<Vec<Answer<T>>, Crash>>,
) -> Result<Vec<Answer<T>>> {
    let answers = if inputs.is_empty() {
        Ok(Vec::new())
    } else if inputs.len() <= BATCH {
        ask(inputs)?
    } else {
        Err(Crash(BATCH))
    };
    match answers {
        Ok(answers) => {
            ensure!(
                answers.len() == inputs.len(),
                "llvm-mc's answers are out of step"
            );
            Ok(answers)
        }
        Err(_) if inputs.len() == 1 => Ok(vec![Answer::Crashed]),
        Err(Crash(survived)) => {
            let split = if survived > 0 {
                survived
            } else {
                (inputs.len() / 2).min(16)
            };
            let (first, second) = inputs.split_at(split);
            let mut answers = in_batches(first, ask)?;
            answers.extend(in_batches(second, ask)?);
            Ok(answers)
        }
    }
}

/// The text of the first instruction in each run of bytes.
pub(crate) fn disassemble(mode: Mode, codes: &[Vec<u8>]) -> Result<Vec<Answer<String>>> {
    in_batches(codes, &|codes| {
        let line = |code: &Vec<u8>| {
            let bytes: Vec<_> = code.iter().map(|byte| format!("{byte:#04x}")).collect();
            format!("[{}]\n\n{MARKER_BYTES}\n", bytes.join(","))
        };
        let output = run(
            mode,
            "-disassemble",
            &codes.iter().map(line).collect::<String>(),
        )?;
        Ok(output.map(|(listing, _)| {
            let mut parts: Vec<_> = listing.split(MARKER).collect();
            parts.pop();
            let answer = |part: &str| match part.trim().lines().next() {
                Some(first) => Answer::Accepted(first.trim().to_owned()),
                None => Answer::Refused,
            };
            parts.into_iter().map(answer).collect()
        }))
    })
}

/// The bytes of each line.
pub(crate) fn assemble(mode: Mode, lines: &[String]) -> Result<Vec<Answer<Vec<u8>>>> {
    in_batches(lines, &|lines| {
        let input: String = lines
            .iter()
            .map(|line| format!("{line}\n\n{MARKER}\n"))
            .collect();
        Ok(
            run(mode, "-show-encoding", &input)?.map(|(listing, errors)| {
                let errors = errors.lines().filter(|it| it.contains(": error: "));
                let faulty: HashSet<_> = inputs_named_in(errors).collect();
                let mut parts: Vec<_> = listing
                    .split(&format!("encoding: {MARKER_BYTES}"))
                    .collect();
                parts.pop();
                let answer = |(index, part): (usize, &str)| {
                    let bytes = part.split_once("encoding: [").and_then(|(_, rest)| {
                        let bytes = rest.split_once(']')?.0.split(',');
                        bytes
                            .map(|it| u8::from_str_radix(it.strip_prefix("0x")?, 16).ok())
                            .collect()
                    });
                    bytes
                        .filter(|_| !faulty.contains(&index))
                        .map_or(Answer::Refused, Answer::Accepted)
                };
                parts.into_iter().enumerate().map(answer).collect()
            }),
        )
    })
}
