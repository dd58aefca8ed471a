//! Emits the typed layer: targets, operands, a method for each instruction, and register types.

mod kinds;
mod methods;
mod modifiers;
mod operands;
mod reference;
mod registers;
mod samples;
mod sets;
mod signatures;

use proc_macro2::TokenStream;
use wavetrap_spec::Problems;
use wavetrap_spec::instructions::InstructionSet;
use wavetrap_spec::registers::Registers;

use sets::Sets;

pub(crate) fn emit() -> Result<TokenStream, Problems> {
    let set = InstructionSet::load()?;
    let (forms, registers) = (set.expand()?, Registers::load(&set.targets)?);
    let methods = signatures::methods(&set, &forms);
    let mut sets = Sets::new(&set.targets);
    Ok(TokenStream::from_iter([
        methods::emit(&set, &methods, &mut sets),
        modifiers::emit(&set, &forms, &registers),
        operands::waits(&registers),
        kinds::emit(&methods),
        operands::emit(&set, &registers, &mut sets),
        registers::emit(&registers, &mut sets),
        sets.emit(),
    ]))
}

pub(crate) fn emit_samples() -> Result<TokenStream, Problems> {
    let set = InstructionSet::load()?;
    Ok(samples::emit(
        &set,
        &signatures::methods(&set, &set.expand()?),
    ))
}
