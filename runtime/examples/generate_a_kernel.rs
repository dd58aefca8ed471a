//! `generate_a_kernel [LENGTH]` makes a kernel that sums rows of that length, runs it and checks it.
//!
//! The loop over a row is unrolled, so the kernel's code and its registers depend on the length.

use std::env;
use std::error::Error;

use wavetrap::isa::{Register, RegisterFile, Target};
use wavetrap::machine::kernel::{Argument, Dispatch, Grid};
use wavetrap::object::CodeObject;
use wavetrap::object::write::{Axis, KernelBuilder, Object};
use wavetrap::rewrite::{Mending, Program, Rewriter};
use wavetrap::typed::targets::Gfx9To125x;
use wavetrap::typed::{Asm, inline, s, v};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const BLOCK: u32 = 64;
const ROWS: u32 = 4 * BLOCK;
/// The row goes into the VGPRs from this one on.
const FIRST_VGPR: u8 = 4;

fn main() -> Result<()> {
    let length = env::args().nth(1).map_or(Ok(24), |it| it.parse())?;
    let file = generate(Target::Gfx1100, length)?;
    check(&file, length)?;
    let kernel = &CodeObject::parse(&file)?.kernels()?[0];
    let vgprs = kernel.descriptor.vgprs(Target::Gfx1100);
    println!("{ROWS} sums of {length} numbers are right; the kernel has {vgprs} VGPRs");
    Ok(())
}

/// A code object with `sum_rows(sums, rows, bias)`, in which each work-item sums one row.
///
/// # Errors
/// If the target is older than gfx9, or a row does not fit its VGPRs.
pub fn generate(target: Target, length: u8) -> Result<Vec<u8>> {
    let end = FIRST_VGPR
        .checked_add(length)
        .ok_or("the row is too long for the VGPRs")?;
    let mut kernel = KernelBuilder::new("sum_rows", target.into(), target.default_wave_size())?;
    let sums = kernel.buffer("sums");
    let rows = kernel.buffer("rows");
    let bias = kernel.value::<u32>("bias");
    kernel.workgroup_size([BLOCK, 1, 1]);

    let mut asm = Asm::<Gfx9To125x>::for_isa(kernel.isa()).ok_or("the target is too old")?;
    let (group, item) = (kernel.workgroup_id(Axis::X), kernel.work_item_id(Axis::X));
    asm.s_load_dwordx2(s![8:9], kernel.kernarg_pointer(), sums);
    asm.s_load_dwordx2(s![10:11], kernel.kernarg_pointer(), rows);
    asm.s_load_dword(s![12], kernel.kernarg_pointer(), bias);
    asm.s_mul_i32(s![13], group.register, BLOCK);
    asm.v_mov_b32(v![1], s![13]);
    asm.v_or_b32(v![1], v![1], item.register);
    asm.v_mul_u32_u24(v![2], 4 * u32::from(length), v![1]);
    let row = (FIRST_VGPR..end).map(|it| Register::new(RegisterFile::Vgpr, it, 1));
    for (register, offset) in row.clone().zip((0..).step_by(4)) {
        asm.global_load_dword(register, v![2], s![10:11])
            .offset(offset);
    }
    asm.v_mov_b32(v![3], s![12]);
    for register in row {
        asm.v_add3_u32(v![3], v![3], register, inline!(0));
    }
    asm.v_lshlrev_b32(v![1], inline!(2), v![1]);
    asm.global_store_dword(v![1], v![3], s![8:9]);
    asm.s_endpgm();

    let mut object = Object::new(target.into());
    object.add_kernel(&kernel, &asm.finish()?)?;

    // The code has no waits, which differ between targets. A rewriter inserts them.
    let program = Program::new(&CodeObject::parse(&object.link()?)?)?;
    let mut rewriter = Rewriter::new(&program);
    rewriter.set_mending(Mending::Always);
    Ok(rewriter.finish()?.bytes)
}

/// Runs the kernel in the interpreter, and compares its sums with the host's.
///
/// # Errors
/// If the kernel cannot be launched, faults, or gives other sums.
pub fn check(file: &[u8], length: u8) -> Result<()> {
    let (length, bias) = (usize::from(length), 7);
    let numbers = Vec::from_iter((0..ROWS * length as u32).map(|it| it * 31 % 1009));
    let arguments = [
        Argument::Buffer(vec![0; 4 * ROWS as usize]),
        Argument::Buffer(numbers.iter().flat_map(|it| it.to_le_bytes()).collect()),
        Argument::from(bias),
    ];
    let grid = Grid::new([ROWS, 1, 1], [BLOCK, 1, 1])?;
    let dispatch = Dispatch::new(&CodeObject::parse(file)?, "sum_rows", grid, &arguments)?;
    dispatch.run()?;

    let sum = |row: usize| -> u32 { numbers[row * length..][..length].iter().sum() };
    let expected = (0..ROWS as usize).flat_map(|row| u32::to_le_bytes(sum(row) + bias));
    match dispatch.buffer(0) == Some(expected.collect()) {
        true => Ok(()),
        false => Err("the kernel's sums differ from the host's".into()),
    }
}
