//! Inserts the waits and wait states that some code lacks.

use std::collections::BTreeMap;

use wavetrap_hazards::{Assumptions, Violation};
use wavetrap_isa::{Arg, Decoder, Instruction, Isa, Opcode, Request, Type};

use crate::graph::{Code, Graph};
use crate::paths::{Entry, Paths};
use crate::profiles::Profiles;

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

/// The waits and wait states that some code lacks.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Mends {
    /// What must go before each instruction, by its address.
    pub before: BTreeMap<u64, Vec<Instruction>>,
    /// For each instruction that nothing before it can mend, a rule that it breaks.
    pub incurable: BTreeMap<u64, Violation>,
}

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
    let (mut paths, mut mends) = (Paths::new(&profiled), Mends::default());
    entries.iter().for_each(|&entry| paths.enter(entry));
    mends.extend_along(&mut paths);
    match mends.incurable.pop_first() {
        Some((_, violation)) => Err(MendError::NoCure(violation)),
        None => assemble(isa, code, &mends),
    }
}

impl Mends {
    /// Mends each instruction that the paths bring something new to.
    pub(crate) fn extend_along(&mut self, paths: &mut Paths) {
        let engine = &*paths.code.engine;
        paths.walk(|tracker, _, placed, profile| {
            let place = placed.address as usize;
            for &mend in self.before.get(&placed.address).into_iter().flatten() {
                tracker.execute(&engine.profile(mend), place);
            }
            let mut incurable = Vec::new();
            let more = loop {
                let is_curable = |it: &Violation| !incurable.contains(&it.rule);
                match tracker.mends(engine, profile, place, is_curable) {
                    Ok(more) => break more,
                    Err(violation) => {
                        incurable.push(violation.rule);
                        self.incurable.entry(placed.address).or_insert(violation);
                    }
                }
            };
            for mend in more {
                tracker.execute(&engine.profile(mend), place);
                self.before.entry(placed.address).or_default().push(mend);
            }
            tracker.execute(profile, place);
        });
    }
}

fn assemble(isa: Isa, code: &[u8], inserted: &Mends) -> Result<Vec<u8>, MendError> {
    let before = |offset: u64| inserted.before.get(&offset).into_iter().flatten();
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
