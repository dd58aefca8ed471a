//! Loads every topic of the spec.

use crate::effects::Effects;
use crate::facts::{self, Facts};
use crate::files::Files;
use crate::hazards::Hazards;
use crate::instructions::InstructionSet;
use crate::problem::Problems;

/// Validates all of `files`, and gives the instruction set.
///
/// It stops at the first faulty topic, as the later ones would only repeat its problems.
///
/// # Errors
/// The problems of the first faulty topic, or the files that no topic reads.
pub fn validate(files: &Files) -> Result<InstructionSet<'_>, Problems> {
    let set = InstructionSet::read(files)?;
    set.expand()?;
    let hazards = Hazards::read(files, Effects::read(files, set)?)?;
    Facts::read(files, facts::MACHINE)?;
    Facts::read(files, facts::TOOLCHAIN)?;
    Facts::read(files, facts::TRAP)?;
    files.check_all_read()?;
    Ok(hazards.reader.set)
}
