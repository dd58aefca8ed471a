//! Compares the bytes of lines, and which lines are refused, with llvm-mc.

use std::ops::Add;

use anyhow::Result;
use wavetrap::asm::{Diagnostic, assemble_line, print};
use wavetrap::isa::Instruction;

use super::{differences, name_in};
use crate::conformance::tally::{Tally, hex};
use crate::llvm_mc::{self, Answer, Mode};

/// How many lines LLVM takes and refuses, and how many of those differ, with a reason or without.
#[derive(Clone, Copy, Default)]
pub(crate) struct Score {
    pub(crate) valid: usize,
    pub(crate) other_bytes: usize,
    pub(crate) refused: usize,
    pub(crate) invalid: usize,
    pub(crate) accepted: usize,
}

impl Add for Score {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            valid: self.valid + other.valid,
            other_bytes: self.other_bytes + other.other_bytes,
            refused: self.refused + other.refused,
            invalid: self.invalid + other.invalid,
            accepted: self.accepted + other.accepted,
        }
    }
}

pub(crate) fn compare(mode: Mode, lines: &[String], tally: &mut Tally) -> Result<Score> {
    tally.compared += lines.len();
    let mut score = Score::default();
    let mut only_ours = Vec::new();
    for (line, theirs) in lines.iter().zip(llvm_mc::assemble(mode, lines)?) {
        score.valid += usize::from(matches!(theirs, Answer::Accepted(_)));
        score.invalid += usize::from(theirs == Answer::Refused);
        match (assemble_line(mode.isa, line), theirs) {
            (Ok(ours), Answer::Accepted(theirs)) if !ours.bytes().eq(theirs.clone()) => {
                score.other_bytes += 1;
                let reason = differences::in_bytes(line, &ours, &theirs);
                note(reason, mode, line, &Ok(ours), Some(&theirs), tally);
            }
            (Err(error), Answer::Accepted(theirs)) => {
                score.refused += 1;
                let reason = differences::in_refusing(mode.isa, line, &error, &theirs);
                note(reason, mode, line, &Err(error), Some(&theirs), tally);
            }
            (Ok(ours), Answer::Refused) => only_ours.push((line, ours)),
            _ => {}
        }
    }
    score.accepted = only_ours.len();
    explain_accepted(mode, &only_ours, tally)?;
    Ok(score)
}

/// What only wavetrap takes must be an instruction that LLVM takes in another mode or spelling.
fn explain_accepted(
    mode: Mode,
    accepted: &[(&String, Instruction)],
    tally: &mut Tally,
) -> Result<()> {
    let written = Vec::from_iter(accepted.iter().map(|(line, _)| (*line).clone()));
    let printed = Vec::from_iter(accepted.iter().map(|(_, it)| print::text(it)));
    let mut reasons = vec![None; accepted.len()];
    for (mode, lines, heading) in [
        (mode.other(), &written, differences::HALVES),
        (Some(mode), &printed, differences::SPELLING),
        (mode.other(), &printed, differences::HALVES),
    ] {
        let Some(mode) = mode else {
            continue;
        };
        let answers = llvm_mc::assemble(mode, lines)?;
        for ((reason, (_, ours)), theirs) in reasons.iter_mut().zip(accepted).zip(answers) {
            if theirs == Answer::Accepted(ours.bytes().collect()) {
                reason.get_or_insert(heading);
            }
        }
    }
    for (reason, (line, ours)) in reasons.into_iter().zip(accepted) {
        let reason = reason.or_else(|| differences::in_accepting(line, ours));
        note(reason, mode, line, &Ok(*ours), None, tally);
    }
    Ok(())
}

/// Counts a difference under its reason, or else as a fault.
fn note(
    reason: Option<&'static str>,
    mode: Mode,
    line: &str,
    ours: &Result<Instruction, Diagnostic>,
    theirs: Option<&[u8]>,
    tally: &mut Tally,
) {
    if let Some(reason) = reason {
        return tally.excuse(reason);
    }
    let kind = match (ours, theirs) {
        (Ok(_), Some(_)) => "encoding",
        (Ok(_), None) => "accepting",
        (Err(_), _) => "refusing",
    };
    tally.fault(format!("{kind} {}", name_in(line)), || {
        let ours = match ours {
            Ok(instruction) => hex(&Vec::from_iter(instruction.bytes())),
            Err(error) => error.to_string(),
        };
        let theirs = theirs.map_or_else(|| "refuses".to_owned(), hex);
        format!("{} `{line}`: {ours}, and LLVM {theirs}", mode.isa.target())
    });
}
