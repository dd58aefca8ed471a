//! Rewriting code objects, linking them, and building kernels.

mod edits;
mod kernels;
mod objects;
mod refusals;

#[allow(dead_code, reason = "it has a `main` of its own")]
#[path = "../../../runtime/examples/count_blocks.rs"]
mod count_blocks;
#[allow(dead_code, reason = "it has a `main` of its own")]
#[path = "../../../runtime/examples/generate_a_kernel.rs"]
mod generate_a_kernel;

use wavetrap::analysis::lint::Linter;
use wavetrap::asm::{Assembler, print};
use wavetrap::isa::{Decoder, Feature, Target};
use wavetrap::machine::kernel::{Dispatch, Grid, Kernarg};
use wavetrap::object::CodeObject;
use wavetrap::rewrite::Program;

const TABLES: &str = include_str!("../../data/tables.s");

/// The unlinked object of a source with a kernel `k`. `settings` are further `.amdhsa_` lines.
fn unlinked(target: Target, source: &str, settings: &str) -> Vec<u8> {
    let mut settings = settings.to_owned();
    for (name, value, applies) in [
        ("next_free_vgpr", 4, true),
        ("next_free_sgpr", 32, true),
        ("accum_offset", 4, target.has(Feature::UnifiedVgprs)),
    ] {
        if applies && !settings.contains(name) {
            settings += &format!("\n.amdhsa_{name} {value}");
        }
    }
    let descriptor =
        format!(".rodata\n.p2align 6\n.amdhsa_kernel k\n{settings}\n.end_amdhsa_kernel");
    let source = format!("{source}\n{descriptor}");
    match Assembler::new(target).assemble(&source) {
        Ok(assembly) => assembly.to_object().unwrap(),
        Err(errors) => panic!("{} at `{}`", errors[0], &source[errors[0].span().range()]),
    }
}

fn linked(target: Target, source: &str, settings: &str) -> Vec<u8> {
    let file = unlinked(target, source, settings);
    let object = CodeObject::parse(&file).unwrap().to_object().unwrap();
    object.link().unwrap()
}

/// The source of a kernel `k` with these statements, which semicolons separate.
fn kernel(statements: &str) -> String {
    let body = statements.replace(';', "\n");
    format!(".text\n.globl k\n.p2align 8\n.type k,@function\nk:\n{body}\n.size k, . - k")
}

fn program(file: &[u8]) -> Program {
    Program::new(&CodeObject::parse(file).unwrap()).unwrap()
}

fn program_of(target: Target, statements: &str) -> Program {
    program(&linked(target, &kernel(statements), ""))
}

/// The address of the first instruction whose text starts in this way.
fn find(program: &Program, text: &str) -> u64 {
    let mut instructions = program.instructions();
    let found = instructions.find(|it| print::text(&it.instruction).starts_with(text));
    found.unwrap_or_else(|| panic!("no `{text}`")).address
}

/// The instructions of an object's first kernel, with semicolons between them.
fn listing(file: &[u8]) -> String {
    let object = CodeObject::parse(file).unwrap();
    let kernel = &object.kernels().unwrap()[0];
    let isa = kernel.descriptor.isa(object.target());
    let instructions = Decoder::new(isa, object.code_of(kernel).unwrap());
    Vec::from_iter(instructions.map(|(_, it)| print::text(&it.unwrap()))).join("; ")
}

/// Three workgroups of `k`, each of one wave that is not full.
fn dispatch(file: &[u8]) -> Dispatch {
    let kernarg = Kernarg {
        bytes: &[0; 16],
        arguments: &[],
    };
    let grid = Grid::new([60, 1, 1], [20, 1, 1]).unwrap();
    Dispatch::with_kernarg(&CodeObject::parse(file).unwrap(), "k", grid, kernarg).unwrap()
}

#[track_caller]
fn assert_clean(file: &[u8]) {
    let object = CodeObject::parse(file).unwrap();
    let wave_size = object.target().default_wave_size();
    let report = Linter::new().object(&object, object.target_id(), wave_size);
    let findings = report.unwrap().findings;
    assert!(findings.is_empty(), "{}: {findings:?}", object.target());
}
