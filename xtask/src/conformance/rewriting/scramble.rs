//! Random edits that must not change what a program computes.

use anyhow::{Context, Result};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use wavetrap::isa::{InstructionClass, Isa, Opcode, Register, RegisterFile};
use wavetrap::object::CodeObject;
use wavetrap::rewrite::{Error, FreeRegisters, Obstacle, Program, Rewriter, with_operand};
use wavetrap::typed::Asm;
use wavetrap::typed::operands::EXEC;
use wavetrap::typed::targets::Gfx6To125x;

const GARBAGE: u32 = 0x7bad_f00d;
/// Two runs of this many instructions are more than a branch can cross.
const LONG_RUN: usize = 17_000;
const LONG_RUNS: u32 = 5;

/// Overwrites free registers, encodes instructions anew, removes no-ops and puts branches out of reach.
pub(super) fn scramble(file: &[u8], seed: u64) -> Result<Vec<u8>> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let program = Program::new(&CodeObject::parse(file)?)?;
    let (isa, mut rewriter) = (program.isa(), Rewriter::new(&program));
    let count = program.instructions().count() as u32;
    for placed in program.instructions() {
        let (address, instruction) = (placed.address, placed.instruction);
        if random.random_ratio(1, 24) {
            let patch = overwrite(isa, rewriter.free_registers(address)?)?;
            match rewriter.insert_before(address, patch) {
                Err(Error::At {
                    obstacle: Obstacle::NoVgprs,
                    ..
                }) => {}
                other => other?,
            }
        }
        if random.random_ratio(LONG_RUNS.min(count), count) {
            rewriter.insert_before(address, long_run(isa)?)?;
        }
        if instruction.opcode() == Opcode::SNop {
            rewriter.remove(address)?;
        } else if instruction.is(InstructionClass::Vector)
            && let Some(operand) = instruction.operands().next()
        {
            rewriter.replace(address, with_operand(&instruction, operand.role, operand)?)?;
        }
    }
    Ok(rewriter.finish()?.bytes)
}

fn assembler(isa: Isa) -> Result<Asm<Gfx6To125x>> {
    Asm::for_isa(isa).context("the target is too new")
}

/// The lowest free registers are those that the program has used and will use again.
fn overwrite(isa: Isa, mut free: FreeRegisters) -> Result<Vec<u8>> {
    let mut asm = assembler(isa)?;
    if let Some(saved) = free.take(RegisterFile::Sgpr, 2) {
        asm.s_mov_b64(saved, EXEC);
        asm.s_mov_b64(EXEC, -1);
        for vgpr in (0..4).map_while(|_| free.take(RegisterFile::Vgpr, 1)) {
            asm.v_mov_b32(vgpr, GARBAGE);
        }
        asm.s_mov_b64(EXEC, saved);
    }
    for sgpr in (0..4).map_while(|_| free.take(RegisterFile::Sgpr, 1)) {
        asm.s_mov_b32(sgpr, GARBAGE);
    }
    if free.contains(Register::new(RegisterFile::Scc, 0, 1)) {
        asm.s_cmp_eq_u32(0, 0);
    }
    Ok(asm.finish()?)
}

fn long_run(isa: Isa) -> Result<Vec<u8>> {
    let mut asm = assembler(isa)?;
    let end = asm.label();
    asm.s_branch(end);
    for _ in 0..LONG_RUN {
        asm.s_nop(0);
    }
    asm.bind(end);
    Ok(asm.finish()?)
}
