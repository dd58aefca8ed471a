//! `count_blocks IN OUT` rewrites a code object so that it counts its basic blocks as it runs.
//!
//! OUT takes the same arguments as IN. Its new global `block_counts` has a `u32` for each block,
//! in the order of their addresses, to which each wave that enters the block adds one.

use std::error::Error;
use std::process::ExitCode;
use std::{env, fs};

use wavetrap::isa::registers::buffer_word3::DATA_FORMAT;
use wavetrap::isa::{Arg, Isa, Register, RegisterFile};
use wavetrap::object::CodeObject;
use wavetrap::rewrite::{FreeRegisters, Patch, Program, Rewriter, Rewritten};
use wavetrap::typed::operands::{EXEC, OFF};
use wavetrap::typed::targets::{Gfx6To8, Gfx6To125x, Gfx9To125x};
use wavetrap::typed::{Asm, inline};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

fn main() -> ExitCode {
    let Err(error) = run() else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error}");
    ExitCode::from(2)
}

fn run() -> Result<()> {
    let [_, input, output] = &Vec::from_iter(env::args_os())[..] else {
        return Err("usage: count_blocks IN OUT".into());
    };
    let file = fs::read(input).map_err(|it| format!("{}: {it}", input.display()))?;
    let rewritten = count_blocks(&file).map_err(|it| format!("{}: {it}", input.display()))?;
    for notice in &rewritten.notices {
        eprintln!("note: {notice}");
    }
    Ok(fs::write(output, rewritten.bytes).map_err(|it| format!("{}: {it}", output.display()))?)
}

/// Adds a counter to each block of a code object.
///
/// # Errors
/// If the file is no code object, cannot be linked or rewritten, or has no registers to spare.
pub fn count_blocks(file: &[u8]) -> Result<Rewritten> {
    let object = CodeObject::parse(file)?;
    if !object.is_linked() {
        return count_blocks(&object.to_object()?.link()?);
    }
    let program = Program::new(&object)?;
    let mut rewriter = Rewriter::new(&program);
    let size = u32::try_from(4 * program.blocks().count())?;
    let counters = rewriter.add_global("block_counts", size, 4)?;
    for (block, counter) in program.blocks().zip((counters..).step_by(4)) {
        let start = block[0].address;
        let patch = increment(program.isa(), rewriter.free_registers(start)?, counter);
        rewriter.insert_before(start, patch.map_err(|it| format!("{start:#x}: {it}"))?)?;
    }
    Ok(rewriter.finish()?)
}

/// Code that adds one to `counter`, and leaves all else as it was. The rewriter adds the waits.
fn increment(isa: Isa, mut free: FreeRegisters, counter: u64) -> Result<Patch> {
    let spare = free.take(RegisterFile::Sgpr, 8);
    let first = spare.map_or(0, |it| it.index);
    let sgprs = |offset, words| Register::new(RegisterFile::Sgpr, first + offset, words);
    let (address, exec, scc) = (sgprs(0, 2), sgprs(4, 2), sgprs(6, 1));
    let mut vgpr = || {
        free.take(RegisterFile::Vgpr, 1)
            .ok_or("too few VGPRs are free")
    };
    let (zero, one) = (vgpr()?, vgpr()?);
    let new = || Asm::<Gfx6To125x>::for_isa(isa).ok_or("the target is too new");
    let (mut before, mut after) = (new()?, new()?);

    // If no SGPRs are free, the lanes of a VGPR keep the first ones meanwhile.
    let lanes = spare.is_none().then(vgpr).transpose()?;
    let borrowed = || (0..8).filter_map(|it| Some((sgprs(it, 1), lanes?, u32::from(it))));
    for (sgpr, lanes, lane) in borrowed() {
        before.v_writelane_b32(lanes, sgpr, Arg::from(lane));
    }
    before.s_cselect_b32(scc, 1, 0);
    before.s_mov_b64(exec, EXEC);
    before.s_mov_b64(EXEC, 1);

    after.v_mov_b32(one, 1);
    after.on::<Gfx9To125x>(|asm| {
        asm.v_mov_b32(zero, 0);
        asm.global_atomic_add(zero, one, address);
    });
    // Older targets take the address as the start of a buffer's descriptor.
    let format = DATA_FORMAT.value_named(isa.target(), "32");
    let format = format.and_then(|it| DATA_FORMAT.with(isa.target(), 0, it).ok());
    after.on::<Gfx6To8>(|asm| {
        asm.s_mov_b32(sgprs(2, 1), 4);
        asm.s_mov_b32(sgprs(3, 1), format.unwrap_or_default());
        asm.buffer_atomic_add(one, OFF, sgprs(0, 4), inline!(0));
    });
    after.s_mov_b64(EXEC, exec);
    after.s_cmp_lg_u32(scc, 0);
    for (sgpr, lanes, lane) in borrowed() {
        after.v_readlane_b32(sgpr, lanes, Arg::from(lane));
    }
    let patch = Patch::new().code(before.finish()?);
    Ok(patch.address(address, counter).code(after.finish()?))
}
