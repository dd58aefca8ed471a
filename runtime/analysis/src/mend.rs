//! Inserts the waits and wait states that some code lacks.

use std::collections::BTreeMap;

use wavetrap_hazards::{Assumptions, Violation};
use wavetrap_isa::{Arg, Decoder, Instruction, Isa, Opcode, Request, Type};

use crate::graph::{Code, Graph};
use crate::paths::{Entry, Paths};
use crate::profiles::{Profiled, Profiles};

/// Why code cannot be mended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MendError {
    /// No instruction that is put before the consumer mends this.
    #[error("no wait mends the instruction at {:#x}: {}", .0.consumer, .0.rule.text)]
    NoCure(Violation),
    /// The instruction at this offset depends on where it lies, or branches to no instruction or too far.
    #[error("the instruction at offset {0:#x} cannot be moved; insert the waits in its source")]
    Immovable(u64),
}

/// What must go before each instruction, by its address.
pub(crate) type Mends = BTreeMap<u64, Vec<Instruction>>;

/// `code` with the waits and wait states that it lacks on any path from `entries`, and with its branches adjusted.
/// An entry keeps its offset only if nothing before it needed mending.
///
/// # Errors
///
/// If a rule has no cure, or if the code uses its own address.
pub fn mended(
    isa: Isa,
    assumptions: Assumptions,
    code: &[u8],
    entries: &[Entry],
) -> Result<Vec<u8>, MendError> {
    let graph = Graph::new(&Code {
        entries: entries.iter().map(|it| it.address).collect(),
        ..Code::new(isa, code)
    });
    let profiled = Profiles::new(isa.target(), assumptions).of(&graph);
    assemble(isa, code, &mends(&profiled, entries)?)
}

pub(crate) fn mends(code: &Profiled, entries: &[Entry]) -> Result<Mends, MendError> {
    let (mut inserted, mut failure) = (Mends::new(), None);
    let mut paths = Paths::new(code);
    entries.iter().for_each(|&entry| paths.enter(entry));
    paths.walk(|tracker, _, placed, profile| {
        let place = placed.address as usize;
        let known = inserted.entry(placed.address).or_default();
        for &mend in &*known {
            tracker.execute(&code.engine.profile(mend), place);
        }
        match tracker.mends(&code.engine, profile, place, |_| true) {
            Ok(more) => more.into_iter().for_each(|mend| {
                tracker.execute(&code.engine.profile(mend), place);
                known.push(mend);
            }),
            Err(violation) => failure = Some(MendError::NoCure(violation)),
        }
        tracker.execute(profile, place);
    });
    failure.map_or(Ok(inserted), Err)
}

fn assemble(isa: Isa, code: &[u8], inserted: &Mends) -> Result<Vec<u8>, MendError> {
    let before = |offset: u64| inserted.get(&offset).into_iter().flatten();
    let mut instructions = Vec::new();
    let (mut moved, mut end) = (BTreeMap::new(), 0);
    for (offset, instruction) in Decoder::new(isa, code) {
        let offset = offset as u64;
        let instruction = instruction.map_err(|_| MendError::Immovable(offset))?;
        moved.insert(offset, end);
        end += instruction.size() + before(offset).map(Instruction::size).sum::<usize>();
        instructions.push((offset, instruction));
    }

    let mut mended = Vec::with_capacity(end);
    for (offset, instruction) in instructions {
        mended.extend(before(offset).flat_map(Instruction::bytes));
        let placed = match instruction.branch_target(offset) {
            _ if instruction.opcode() == Opcode::SGetpcB64 && end != code.len() => None,
            Some(target) => (moved.get(&target))
                .and_then(|&target| retargeted(&instruction, mended.len(), target)),
            None => Some(instruction),
        };
        mended.extend(placed.ok_or(MendError::Immovable(offset))?.bytes());
    }
    Ok(mended)
}

/// A branch that lies at `offset` and leads to `target`.
fn retargeted(branch: &Instruction, offset: usize, target: usize) -> Option<Instruction> {
    let words = (target as i64 - (offset + branch.size()) as i64) / 4;
    let distance = i64::from(i16::try_from(words).ok()?);
    let operands: Vec<Arg> = (branch.operands())
        .map(|it| match it.ty {
            Type::Branch => distance.into(),
            _ => it.into(),
        })
        .collect();
    let request = Request::new(branch.mnemonic(), &operands);
    request.encode(branch.isa()).ok()
}
