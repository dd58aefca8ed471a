//! Emits the opcodes, and the tables that decode and encode them.

mod fast_path;
mod formats;
mod forms;
pub(crate) mod selectors;
pub(crate) mod vocabulary;

use proc_macro2::TokenStream;
use wavetrap_spec::Problems;
use wavetrap_spec::instructions::InstructionSet;

pub(crate) fn emit() -> Result<TokenStream, Problems> {
    let set = InstructionSet::load()?;
    let forms = set.expand()?;
    Ok(TokenStream::from_iter([
        formats::emit(&set, &forms.formats),
        forms::emit(&set, &forms),
    ]))
}
