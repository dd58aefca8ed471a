//! Applies the rules to every path through some code, and inserts what is missing.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::fmt;

use wavetrap_isa::{Arg, Flow, Instruction, Isa, Opcode, Request, Type, VgprMsb, decode};

use crate::engine::{Assumptions, Engine};
use crate::profile::Profile;
use crate::tracker::{Given, Tracker};
use crate::violation::Violation;

/// More instructions than any sequence of rules asks for before one instruction.
const MOST_MENDS: usize = 16;

/// A place where waves start.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    /// Its offset in bytes.
    pub offset: usize,
    /// What is true of a wave there.
    pub given: &'a [Given],
}

/// Why code cannot be mended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MendError {
    /// No instruction that is put before the consumer mends this.
    NoCure(Violation),
    /// The instruction at this offset depends on where it lies, or branches to no instruction or too far.
    Immovable(usize),
}

impl fmt::Display for MendError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoCure(Violation { rule, consumer, .. }) => write!(
                f,
                "no wait mends the instruction at offset {consumer:#x}: {}",
                rule.text
            ),
            Self::Immovable(offset) => write!(
                f,
                "the instruction at offset {offset:#x} cannot be moved; insert the waits in its source"
            ),
        }
    }
}

impl core::error::Error for MendError {}

/// Decoded code, whose places are offsets in bytes.
///
/// Paths follow direct branches. One ends at a jump through registers or at a word that is no
/// instruction, and goes on after a call as after unknown code that has waited for everything.
#[derive(Clone, Debug)]
pub struct Listing {
    isa: Isa,
    engine: Engine,
    profiles: BTreeMap<usize, Profile>,
    size: usize,
}

impl Listing {
    /// Decodes `code` from its start.
    pub fn new(isa: Isa, assumptions: Assumptions, code: &[u8]) -> Self {
        let mut instructions = Vec::new();
        let mut offset = 0;
        while offset < code.len() {
            let instruction = decode(isa, &code[offset..]).ok();
            instructions.extend(instruction.map(|it| (offset, it)));
            offset += instruction.map_or(4, |it| it.size());
        }
        let engine = Engine::new(isa.target(), assumptions);
        let engine = engine.narrowed_to(instructions.iter().map(|(_, it)| it));
        let profiles = (instructions.iter().zip(banks(&instructions)))
            .map(|(&(at, it), msb)| (at, engine.profile_in_banks(it, msb)));
        Self {
            isa,
            profiles: profiles.collect(),
            engine,
            size: code.len(),
        }
    }

    /// The rules that are broken on any path from `entries`, in the order of their consumers.
    pub fn violations(&self, entries: &[Entry]) -> Vec<Violation> {
        let mut found = BTreeMap::new();
        self.walk(entries, |tracker, profile, offset| {
            for violation in tracker.execute(profile, offset) {
                let key = (offset, violation.rule.name, violation.producer);
                found.entry(key).or_insert(violation);
            }
        });
        found.into_values().collect()
    }

    /// The code with the waits and wait states that it lacks, and with its branches adjusted.
    /// An entry keeps its offset only if nothing before it needed mending.
    pub fn mended(&self, entries: &[Entry]) -> Result<Vec<u8>, MendError> {
        let mut inserted = BTreeMap::<usize, Vec<Profile>>::new();
        let mut failure = None;
        self.walk(entries, |tracker, profile, offset| {
            let mends = inserted.entry(offset).or_default();
            for mend in &*mends {
                tracker.execute(mend, offset);
            }
            while let Some(violation) = tracker.clone().execute(profile, offset).first() {
                let mend = violation
                    .mend(self.isa)
                    .filter(|_| mends.len() < MOST_MENDS);
                let Some(mend) = mend.map(|it| self.engine.profile(it)) else {
                    failure = Some(MendError::NoCure(*violation));
                    break;
                };
                tracker.execute(&mend, offset);
                mends.push(mend);
            }
            tracker.execute(profile, offset);
        });
        failure.map_or_else(|| self.assemble(&inserted), Err)
    }

    /// Visits each instruction until no path brings anything new to it.
    fn walk(&self, entries: &[Entry], mut visit: impl FnMut(&mut Tracker, &Profile, usize)) {
        let targets: BTreeSet<_> = (self.profiles.iter())
            .filter_map(|(&offset, profile)| branch_target(&profile.instruction, offset))
            .collect();
        let mut frontier = Frontier::default();
        for entry in entries {
            let given = entry.given.iter().copied();
            frontier.reach(entry.offset, &Tracker::given(&self.engine, given));
        }
        let after_call = Tracker::given(&self.engine, [Given::UnknownCode]);
        while let Some((mut offset, mut tracker)) = frontier.next() {
            while let Some(profile) = self.profiles.get(&offset) {
                let instruction = &profile.instruction;
                visit(&mut tracker, profile, offset);
                if let Some(target) = branch_target(instruction, offset) {
                    frontier.reach(target, &tracker);
                }
                match instruction.flow() {
                    Flow::Next | Flow::Conditional | Flow::Trap => {}
                    Flow::Call | Flow::IndirectCall => tracker = after_call.clone(),
                    _ => break,
                }
                offset += instruction.size();
                if targets.contains(&offset) {
                    frontier.reach(offset, &tracker);
                    break;
                }
            }
        }
    }

    fn assemble(&self, inserted: &BTreeMap<usize, Vec<Profile>>) -> Result<Vec<u8>, MendError> {
        let before = |offset| inserted.get(offset).into_iter().flatten();
        let mut moved = BTreeMap::new();
        let (mut old_end, mut new_end) = (0, 0);
        for (offset, profile) in &self.profiles {
            if *offset != old_end {
                return Err(MendError::Immovable(old_end));
            }
            moved.insert(*offset, new_end);
            old_end += profile.instruction.size();
            new_end += (before(offset).chain([profile]))
                .map(|it| it.instruction.size())
                .sum::<usize>();
        }
        if old_end != self.size {
            return Err(MendError::Immovable(old_end));
        }
        let mut code = Vec::with_capacity(new_end);
        for (offset, profile) in &self.profiles {
            code.extend(before(offset).flat_map(|it| it.instruction.bytes()));
            let instruction = &profile.instruction;
            let placed = match branch_target(instruction, *offset) {
                _ if instruction.opcode() == Opcode::SGetpcB64 && new_end != old_end => None,
                Some(target) => (moved.get(&target))
                    .and_then(|&target| retargeted(instruction, code.len(), target)),
                None => Some(*instruction),
            };
            code.extend(placed.ok_or(MendError::Immovable(*offset))?.bytes());
        }
        Ok(code)
    }
}

/// The places where paths meet, with all that they bring there.
#[derive(Default)]
struct Frontier {
    known: BTreeMap<usize, Tracker>,
    changed: BTreeSet<usize>,
}

impl Frontier {
    fn reach(&mut self, offset: usize, tracker: &Tracker) {
        let is_news = match self.known.get_mut(&offset) {
            Some(known) => known.join(tracker),
            None => self.known.insert(offset, tracker.clone()).is_none(),
        };
        if is_news {
            self.changed.insert(offset);
        }
    }

    fn next(&mut self) -> Option<(usize, Tracker)> {
        let offset = self.changed.pop_first()?;
        Some((offset, self.known[&offset].clone()))
    }
}

/// The banks in which each instruction runs: those of the instruction before it, if that goes on to it,
/// or else those of a branch to it from before. Functions start in bank 0.
fn banks(instructions: &[(usize, Instruction)]) -> Vec<VgprMsb> {
    let mut at_targets = BTreeMap::new();
    let mut inherited = None;
    let mut banks = Vec::with_capacity(instructions.len());
    for (offset, instruction) in instructions {
        let msb = inherited.or(at_targets.remove(offset)).unwrap_or_default();
        banks.push(msb);
        if msb != VgprMsb::ZERO {
            at_targets.extend(branch_target(instruction, *offset).map(|it| (it, msb)));
        }
        let goes_on = matches!(
            instruction.flow(),
            Flow::Next | Flow::Conditional | Flow::Trap
        );
        inherited = VgprMsb::set_by(instruction).or(goes_on.then_some(msb));
    }
    banks
}

fn branch_target(instruction: &Instruction, offset: usize) -> Option<usize> {
    let target = instruction.branch_target(offset as u64)?;
    Some(target as usize)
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
