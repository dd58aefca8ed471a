use wavetrap::asm::Diagnostic;
use wavetrap::isa::*;
use crate::llvm_mc::Answer;
pub(super) fn in_decoding(ours: &Result<Instruction, Invalid>, theirs: &Answer<String>) -> Option<&'static str> { None }
pub(super) fn in_assembling(isa: Isa, text: &str, ours: &Result<Instruction, Diagnostic>, theirs: &Answer<Vec<u8>>) -> Option<&'static str> { None }
