//! Emits the opcodes, and the tables that decode and encode them.

mod forms;
mod layouts;
mod selectors;
mod vocabulary;

use proc_macro2::TokenStream;
use wavetrap_spec::Problems;
use wavetrap_spec::instructions::InstructionSet;

pub(crate) fn emit() -> Result<TokenStream, Problems> {
    let set = InstructionSet::load()?;
    let forms = set.expand()?;
    Ok(TokenStream::from_iter([
        selectors::emit(&set),
        vocabulary::emit(&set),
        layouts::emit(&set, &forms.layouts),
        forms::emit(&set, &forms),
    ]))
}
