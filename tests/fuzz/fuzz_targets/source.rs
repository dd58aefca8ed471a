//! What the targets for the two assemblers share.

use wavetrap::asm::{Assembler, Syntax};
use wavetrap::isa::Target;

pub fn assemble(syntax: Syntax, text: &str) {
    let target = Target::PRINCIPAL[text.len() % Target::PRINCIPAL.len()];
    match Assembler::new(target)
        .syntax(syntax)
        .keep_statements()
        .assemble(text)
    {
        Ok(assembly) => drop(assembly.to_object()),
        Err(errors) => {
            for error in errors {
                assert!(error.span().range().end <= text.len(), "{error}");
            }
        }
    }
}
