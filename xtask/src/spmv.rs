//! The product of a sparse matrix and a vector, for one of rocSPARSE's own kernels.

use anyhow::{Result, bail};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use wavetrap::isa::Target;
use wavetrap::machine::kernel::Argument;
use wavetrap::object::CodeObject;

use crate::rocsparse::Library;

/// `csrmvn_general_kernel<512, 16, int, int, float, float>`: sixteen lanes share a row.
const KERNEL: &str = "csrmvn_general_kernelILj512ELj16EiiffE";
pub(crate) const BLOCK: u32 = 512;

pub(crate) struct SparseProduct {
    pub(crate) arguments: Vec<Argument>,
    pub(crate) expected: Vec<u8>,
}

fn integers(values: &[i32]) -> Argument {
    Argument::Buffer(values.iter().flat_map(|it| it.to_le_bytes()).collect())
}

fn floats(values: &[f32]) -> Argument {
    Argument::Buffer(values.iter().flat_map(|it| it.to_le_bytes()).collect())
}

impl SparseProduct {
    /// The argument that the kernel writes.
    pub(crate) const RESULT: usize = 8;

    /// A random square matrix. Small whole numbers make the sums exact in any order.
    pub(crate) fn new(rows: usize) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let starts: Vec<i32> = (0..=rows)
            .scan(0, |next, _| {
                Some(std::mem::replace(next, *next + random.random_range(0..60)))
            })
            .collect();
        let columns: Vec<i32> = (0..starts[rows])
            .map(|_| random.random_range(0..rows as i32))
            .collect();
        let mut numbers = |count| {
            (0..count)
                .map(|_| random.random_range(-20..20) as f32)
                .collect::<Vec<_>>()
        };
        let (values, x, y) = (numbers(columns.len()), numbers(rows), numbers(rows));
        let (alpha, beta) = (2.0f32, -3.0f32);
        let row = |row: usize| {
            (starts[row]..starts[row + 1])
                .map(|at| values[at as usize] * x[columns[at as usize] as usize])
                .fold(0.0, |sum, term| sum + term)
        };
        let expected = (0..rows).map(|index| alpha * row(index) + beta * y[index]);
        Self {
            expected: expected.flat_map(f32::to_le_bytes).collect(),
            arguments: vec![
                0u8.into(),
                (rows as i32).into(),
                alpha.into(),
                integers(&starts),
                integers(&columns),
                floats(&values),
                floats(&x),
                beta.into(),
                floats(&y),
                0u32.into(),
            ],
        }
    }

    /// The code object that has the kernel, and the kernel's name.
    pub(crate) fn kernel(library: &Library, target: Target) -> Result<(&[u8], String)> {
        for file in library.files(Some(target)).into_iter().rev() {
            let mut kernels = CodeObject::parse(file)?.kernels()?.into_iter();
            if let Some(kernel) = kernels.find(|it| it.name.contains(KERNEL)) {
                return Ok((file, kernel.name));
            }
        }
        bail!("rocSPARSE has no {KERNEL} for {target}")
    }
}
