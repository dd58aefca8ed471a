//! Whole sources, assembled beside llvm-mc and linked by ld.lld.

use std::fs;

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use wavetrap::asm::Assembler;
use wavetrap::isa::{Decoder, Isa, Operand, Target, Value};
use wavetrap::object::CodeObject;

use super::kernels::emulate;
use super::tally::Tally;
use crate::{clang, llvm_mc, oracle, random_program};

pub(super) fn run() -> Result<()> {
    let file = oracle::scratch()?.join("assembled.c");
    fs::write(&file, random_program::source(super::seed()?, 12))?;
    let compiled = clang::every_isa().into_par_iter().map(|isa| {
        let source = oracle::output(clang::for_gpu(isa, &file)?.args([
            "-O2",
            "-S",
            if isa.target() == Target::Gfx803 {
                "-mcode-object-version=4"
            } else {
                "-mcode-object-version=6"
            },
        ]))?;
        compare(isa, "the compiler's output", str::from_utf8(&source)?)
    });
    let mut tally = compiled.try_reduce(Tally::default, |a, b| Ok(a.merge(b)))?;
    let directives = fs::read_to_string(oracle::workspace().join("tests/data/directives.s"))?;
    for &target in Target::PRINCIPAL {
        tally = tally.merge(compare(target.into(), "directives.s", &directives)?);
    }
    tally.finish("sections and kernels")
}

/// LLVM leaves it to the linker to fill in the distance of a call, even within a section.
fn is_same_code(isa: Isa, ours: &[u8], theirs: &[u8]) -> bool {
    let mut ours = ours.to_vec();
    for (offset, instruction) in Decoder::new(isa, theirs) {
        let is_unfilled = |operand: Operand| operand.value == Value::Literal(0);
        if let Some(size) = instruction
            .ok()
            .filter(|it| it.operands().any(is_unfilled))
            .map(|it| it.size())
            && let Some(literal) = ours.get_mut(offset + size - 4..offset + size)
        {
            literal.fill(0);
        }
    }
    ours == theirs
}

fn compare(isa: Isa, name: &str, source: &str) -> Result<Tally> {
    let theirs = oracle::output_for(
        oracle::llvm("llvm-mc")?
            .args(llvm_mc::arguments(isa))
            .args(["-filetype=obj", "-o", "-"]),
        source.as_bytes(),
    )?;
    let explain = |errors: Vec<wavetrap::asm::Diagnostic>| {
        anyhow!(
            "{name} for {}: {} at `{}`",
            isa.target(),
            errors[0],
            &source[errors[0].span().range()]
        )
    };
    let ours = Assembler::new(isa)
        .assemble(source)
        .map_err(explain)?
        .to_object()?;
    let linked = [clang::link(&ours)?, clang::link(&theirs)?];
    let unlinked = [CodeObject::parse(&ours)?, CodeObject::parse(&theirs)?];
    let (ours, theirs) = (
        CodeObject::parse(&linked[0])?,
        CodeObject::parse(&linked[1])?,
    );

    let mut tally = Tally::default();
    let mut note = |what: &str, is_same: bool| {
        tally.compared += 1;
        if !is_same {
            tally.fault(format!("{what} of {name}"), || {
                format!("{} {}", isa.target(), isa.wave_size())
            });
        }
    };
    let code = |object: &CodeObject| {
        let text = object.sections().iter().find(|it| it.name == ".text");
        text.map_or(Vec::new(), |it| it.bytes.to_vec())
    };
    note(
        "the code",
        is_same_code(isa, &code(&unlinked[0]), &code(&unlinked[1])),
    );
    // The linker may put the code elsewhere.
    let kernels = |object: &CodeObject| -> Result<Vec<_>> {
        Ok(object
            .kernels()?
            .into_iter()
            .map(|it| {
                (
                    it.name,
                    it.descriptor.with_kernel_code_entry_byte_offset(0),
                    it.metadata,
                )
            })
            .collect())
    };
    note("the kernels", kernels(&ours)? == kernels(&theirs)?);
    note("the target", ours.target_id() == theirs.target_id());
    if !theirs.kernels()?.is_empty() {
        // Its calls work only if the relocations are right.
        let [ours, theirs] = linked
            .each_ref()
            .map(|it| emulate(it, &random_program::inputs(0), None));
        note("the results", ours? == theirs?);
    }
    Ok(tally)
}
