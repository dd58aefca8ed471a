//! Kernels of many kinds under `wavetrap run`, beside the released version. Each run times itself.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use wavetrap::isa::Target;
use wavetrap::machine::kernel::Argument;

use super::{kernels, race};
use crate::oracle;
use crate::rocsparse::Library;
use crate::spmv::{self, SparseProduct};

/// As [`kernels::TWINNED`].
const UNTWINNED: [(&str, &str, u32, u32); 4] = [
    ("divergent", "divergent", 20_000, 1024),
    ("gather", "gather", 200, 1024),
    ("atomics", "atomics", 100, 512),
    ("halves", "halves", 100, 256),
];

const SPARSE_ROWS: u32 = 1 << 16;

/// A folder with a kernel, its inputs, and a file `arguments` with one of `wavetrap run` on each line.
struct Workload(PathBuf);

impl Workload {
    fn write(
        folder: PathBuf,
        (object, kernel): (&[u8], &str),
        [items, block]: [u32; 2],
        arguments: &[Argument],
    ) -> Result<()> {
        fs::create_dir_all(&folder)?;
        let code = folder.join("kernel.hsaco");
        fs::write(&code, object)?;
        let mut words = vec![
            code.display().to_string(),
            format!("--kernel={kernel}"),
            format!("--grid={items}"),
            format!("--block={block}"),
        ];
        for (index, argument) in arguments.iter().enumerate() {
            words.push(match argument {
                Argument::Buffer(bytes) => {
                    let [before, after] =
                        ["bin", "out.bin"].map(|it| folder.join(format!("{index}.{it}")));
                    fs::write(&before, bytes)?;
                    format!("--arg=inout:{}:{}", before.display(), after.display())
                }
                Argument::Value(bytes) => {
                    let digits: String = bytes.iter().map(|it| format!("{it:02x}")).collect();
                    format!("--arg=bytes:{digits}")
                }
                other => bail!("no workload has the argument {other:?}"),
            });
        }
        Ok(fs::write(folder.join("arguments"), words.join("\n"))?)
    }

    /// The seconds that `command` says it has taken, and how many instructions it has run.
    fn run(&self, mut command: Command, flags: &[&str]) -> Result<(f64, u64)> {
        let arguments = fs::read_to_string(self.0.join("arguments"))?;
        command.arg("run").args(arguments.lines()).arg("--json");
        let summary: serde_json::Value =
            serde_json::from_slice(&oracle::output(command.args(flags))?)?;
        let figures = summary["seconds"]
            .as_f64()
            .zip(summary["instructions"].as_u64());
        figures.context("the run has printed no figures")
    }

    /// What the latest run has written.
    fn outputs(&self) -> Result<Vec<Vec<u8>>> {
        let paths = entries(&self.0)?.into_iter();
        let written = paths.filter(|it| it.to_string_lossy().ends_with(".out.bin"));
        Ok(written.map(fs::read).collect::<Result<_, _>>()?)
    }
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn write_all(root: &Path) -> Result<()> {
    for (name, kernel, n, groups) in kernels::TWINNED.into_iter().chain(UNTWINNED) {
        let (object, sizes) = (
            kernels::compile(name)?,
            [groups * kernels::BLOCK, kernels::BLOCK],
        );
        Workload::write(
            root.join(name),
            (&object, kernel),
            sizes,
            &kernels::arguments(n, groups),
        )?;
    }
    let (library, product) = (Library::open()?, SparseProduct::new(SPARSE_ROWS as usize));
    for target in [Target::Gfx90a, Target::Gfx1030] {
        let (object, kernel) = SparseProduct::kernel(&library, target)?;
        let (folder, sizes) = (
            root.join(format!("spmv-{target}")),
            [4 * SPARSE_ROWS, spmv::BLOCK],
        );
        Workload::write(folder, (object, &kernel), sizes, &product.arguments)?;
    }
    oracle::output(oracle::triton("bench.py")?.arg("write").arg(root))?;
    Ok(())
}

/// The command of the released version.
fn released() -> Result<PathBuf> {
    let tree = oracle::release()?;
    let binary = tree.join("target/release/wavetrap");
    if !binary.exists() {
        let build = ["build", "--release", "--target-dir", "target"];
        oracle::output(Command::new(env!("CARGO")).current_dir(&tree).args(build))?;
    }
    Ok(binary)
}

fn numpy_seconds() -> Result<f64> {
    let output = oracle::output(oracle::triton("bench.py")?.arg("numpy"))?;
    Ok(String::from_utf8(output)?.trim().parse()?)
}

pub(super) fn run() -> Result<()> {
    let (root, released) = (oracle::scratch()?.join("bench"), released()?);
    write_all(&root)?;
    println!("workload               ms  M/s  x released  2 threads  sanitized / released");
    for workload in entries(&root)?.into_iter().map(Workload) {
        let name = workload.0.file_name().unwrap_or_default().to_string_lossy();
        let ours = |flags: &[&str]| workload.run(oracle::wavetrap()?, flags);
        let theirs = || workload.run(Command::new(&released), &["--threads=1"]);
        ours(&["--sanitize"])?;
        let expected = workload.outputs()?;
        let (_, instructions) = ours(&["--threads=1"])?;
        ensure!(
            workload.outputs()? == expected,
            "{name} gives another result than one wave at a time does"
        );

        let [one, two, old, sanitized] = race(
            7,
            [
                &mut || Ok(ours(&["--threads=1"])?.0),
                &mut || Ok(ours(&["--threads=2"])?.0),
                &mut || Ok(theirs()?.0),
                &mut || Ok(ours(&["--sanitize"])?.0),
            ],
        )?;
        print!(
            "{name:18} {:6.1} {:4.0} {:11.1} {:9.2}x {:21.1}",
            1e3 * one,
            instructions as f64 / one / 1e6,
            old / one,
            one / two,
            sanitized / old
        );
        if name.starts_with("matmul-") {
            print!("  {:.1} times numpy's time", one / numpy_seconds()?);
        }
        println!();
    }
    Ok(())
}
