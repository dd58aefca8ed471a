//! Multiplies a sparse matrix by a vector with one of rocSPARSE's own kernels.

use anyhow::{Context, Result, ensure};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use wavetrap::isa::Target;
use wavetrap::machine::kernel::{Argument, Dispatch, Grid};
use wavetrap::machine::sanitizer::Sanitizer;

use crate::rocsparse::Library;

/// `csrmvn_general_kernel<512, 16, int, int, float, float>`: sixteen lanes share a row.
const KERNEL: &str = "csrmvn_general_kernelILj512ELj16EiiffE";
const ROWS: usize = 300;

fn buffer<T, const N: usize>(values: &[T], bytes: impl Fn(&T) -> [u8; N]) -> Argument {
    Argument::Buffer(values.iter().flat_map(bytes).collect())
}

pub(super) fn run() -> Result<()> {
    // Small whole numbers make the sum exact in any order.
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let starts: Vec<i32> = (0..=ROWS)
        .scan(0, |next, _| {
            Some(std::mem::replace(next, *next + random.random_range(0..60)))
        })
        .collect();
    let columns: Vec<i32> = (0..starts[ROWS])
        .map(|_| random.random_range(0..ROWS as i32))
        .collect();
    let mut numbers = |count| {
        (0..count)
            .map(|_| random.random_range(-20..20) as f32)
            .collect::<Vec<_>>()
    };
    let (values, x, y) = (numbers(columns.len()), numbers(ROWS), numbers(ROWS));
    let (alpha, beta) = (2.0f32, -3.0f32);
    let row = |row: usize| {
        (starts[row]..starts[row + 1])
            .map(|at| values[at as usize] * x[columns[at as usize] as usize])
            .sum::<f32>()
    };
    let expected: Vec<_> = (0..ROWS)
        .map(|index| alpha * row(index) + beta * y[index])
        .collect();

    let (integers, floats) = (
        |it: &[i32]| buffer(it, |it| it.to_le_bytes()),
        |it: &[f32]| buffer(it, |it| it.to_le_bytes()),
    );
    let arguments = [
        0u8.into(),
        (ROWS as i32).into(),
        alpha.into(),
        integers(&starts),
        integers(&columns),
        floats(&values),
        floats(&x),
        beta.into(),
        floats(&y),
        0u32.into(),
    ];
    let library = Library::open()?;
    for target in [Target::Gfx803, Target::Gfx90a, Target::Gfx1030] {
        let mut found = None;
        for object in library.objects(Some(target))? {
            if let Some(kernel) = object.kernels()?.iter().find(|it| it.name.contains(KERNEL)) {
                let grid = Grid::new([2048, 1, 1], [512, 1, 1])?;
                let launch = || Dispatch::new(&object, &kernel.name, grid, &arguments);
                let findings = Sanitizer::new(&launch()?).run().findings;
                ensure!(
                    findings.is_empty(),
                    "on {target}, the sanitizer finds {findings:?}"
                );
                let dispatch = launch()?;
                dispatch.run()?;
                found = dispatch.buffer(arguments.len() - 2);
            }
        }
        let found = found.with_context(|| format!("rocSPARSE has no {KERNEL} for {target}"))?;
        let found: Vec<_> = found
            .as_chunks()
            .0
            .iter()
            .map(|&word| f32::from_le_bytes(word))
            .collect();
        ensure!(found == expected, "the product on {target} is wrong");
        println!("{ROWS:8} rows of a sparse product are right on {target}");
    }
    Ok(())
}
