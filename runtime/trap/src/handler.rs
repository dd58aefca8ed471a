//! A trap handler's code.

use wavetrap_isa::Feature;
use wavetrap_isa::{Instruction, Invalid, Target, decode};

use crate::builtin;
use crate::facts::Facts;

/// Which of the two handlers of a wave is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Level {
    /// The driver's, which saves and restores.
    First,
    /// The runtime's, which the first calls for other traps.
    Second,
}

/// Why some bytes cannot be a handler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidHandler {
    /// There are no bytes.
    #[error("the handler is empty")]
    Empty,
    /// There are more bytes than [`Handler::SIZE_LIMIT`].
    #[error("the handler has {0} bytes, and the limit is {limit}", limit = Handler::SIZE_LIMIT)]
    TooLarge(usize),
    /// Code that can be reached is no instruction.
    #[error(
        "the word at offset {offset:#x} is no instruction of {target} ({invalid}); the code is cut short, damaged or for another target"
    )]
    #[non_exhaustive]
    Undecodable {
        /// Where it is.
        offset: usize,
        /// The target that it was read for.
        target: Target,
        /// What is wrong with it.
        invalid: Invalid,
    },
    /// Code that can be reached leads out of the handler.
    #[error(
        "the instruction at offset {0:#x} leads outside the handler; the code is cut short or damaged"
    )]
    LeadsOutside(usize),
    /// The target cannot save waves.
    #[error(transparent)]
    NoCwsr(#[from] NoCwsr),
}

/// A target that cannot save and restore waves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} has no wave save and restore (CWSR), which began with gfx8; choose a later target")]
pub struct NoCwsr(pub Target);

impl NoCwsr {
    /// Fails unless `target` can save waves.
    ///
    /// # Errors
    /// For gfx6 and gfx7.
    pub fn check(target: Target) -> Result<(), Self> {
        match target.has(Feature::Cwsr) {
            true => Ok(()),
            false => Err(Self(target)),
        }
    }
}

/// A handler that is for another target than the one that it is to work with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the handler is for {found}, and must be for {expected}")]
#[non_exhaustive]
pub struct WrongTarget {
    /// The target that it must have.
    pub expected: Target,
    /// The target that it has.
    pub found: Target,
}

/// Machine code for one target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Handler {
    target: Target,
    bytes: Vec<u8>,
}

impl Handler {
    /// The most bytes that a handler has.
    pub const SIZE_LIMIT: usize = 64 << 10;

    /// Takes any bytes. What is no instruction is a finding when it runs.
    ///
    /// # Errors
    /// If the target cannot save waves, or there are no bytes or more than [`Self::SIZE_LIMIT`].
    pub fn new(target: Target, bytes: impl Into<Vec<u8>>) -> Result<Self, InvalidHandler> {
        NoCwsr::check(target)?;
        let bytes = bytes.into();
        match bytes.len() {
            0 => Err(InvalidHandler::Empty),
            size if size > Self::SIZE_LIMIT => Err(InvalidHandler::TooLarge(size)),
            _ => Ok(Self { target, bytes }),
        }
    }

    /// The project's own handler that saves and restores waves, in Linux's layout.
    /// For a target without CWSR it has no code, and a check of it has a finding that says so.
    pub fn built_in(target: Target) -> Self {
        Self {
            target,
            bytes: NoCwsr::check(target).map_or(Vec::new(), |()| builtin::first_level(target)),
        }
    }

    /// The project's own second level. It halts the wave and interrupts the host for a fault or a
    /// breakpoint, and otherwise resumes.
    pub fn built_in_second_level(target: Target) -> Self {
        Self {
            target,
            bytes: NoCwsr::check(target).map_or(Vec::new(), |()| builtin::second_level(target)),
        }
    }

    /// Its target.
    pub fn target(&self) -> Target {
        self.target
    }

    pub(crate) fn require_target(&self, expected: Target) -> Result<(), WrongTarget> {
        let found = self.target;
        if found == expected {
            Ok(())
        } else {
            Err(WrongTarget { expected, found })
        }
    }

    /// Its machine code.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The instruction at a byte offset, if there is one.
    pub fn instruction_at(&self, offset: usize) -> Option<Instruction> {
        decode(self.target, self.bytes.get(offset..)?).ok()
    }

    /// Its instructions with their offsets, without the padding at its end.
    pub fn instructions(&self) -> Vec<(usize, Instruction)> {
        let mut found = Vec::new();
        let mut offset = 0;
        while offset < self.bytes.len() {
            let instruction = self.instruction_at(offset);
            found.extend(instruction.map(|it| (offset, it)));
            offset += instruction.map_or(4, |it| it.size());
        }
        let is_padding =
            |it: &Instruction| it.opcode() == wavetrap_isa::Opcode::SCodeEnd || it.words() == [0];
        while found
            .pop_if(|(_, instruction)| is_padding(instruction))
            .is_some()
        {}
        found
    }

    /// Checks that all the code which direct branches reach from the entries of `level` is there, and decodes.
    ///
    /// # Errors
    /// If some of that code is no instruction, or leads out of the handler.
    pub fn validate(&self, level: Level) -> Result<(), InvalidHandler> {
        use wavetrap_isa::Flow::{Branch, End, Indirect, Return};
        NoCwsr::check(self.target)?;
        let restore = Facts::of(self.target).restore_entry as usize;
        let mut pending = if level == Level::First {
            vec![(0, restore), (0, 0)]
        } else {
            vec![(0, 0)]
        };
        let mut seen = vec![false; self.bytes.len()];
        while let Some((from, offset)) = pending.pop() {
            if std::mem::replace(
                seen.get_mut(offset)
                    .ok_or(InvalidHandler::LeadsOutside(from))?,
                true,
            ) {
                continue;
            }
            let undecodable = |invalid| InvalidHandler::Undecodable {
                offset,
                target: self.target,
                invalid,
            };
            let instruction = decode(self.target, &self.bytes[offset..]).map_err(undecodable)?;
            pending.extend(
                instruction
                    .branch_target(offset as u64)
                    .map(|to| (offset, to as usize)),
            );
            // Running off the end is a finding, as any other missing instruction would be.
            let next = offset + instruction.size();
            if !matches!(instruction.flow(), Branch | Indirect | Return | End)
                && next < self.bytes.len()
            {
                pending.push((offset, next));
            }
        }
        Ok(())
    }
}
