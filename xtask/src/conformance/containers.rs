//! The files that LLVM's tools pack GPU code into: the same kernel must run from each.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::{clang, oracle};

/// What `containers.hip` stores.
const ANSWER: [u8; 4] = 42u32.to_le_bytes();
/// One of these is a processor that wavetrap does not know.
const BUILT_FOR: [&str; 4] = ["gfx90a:xnack+", "gfx90a:xnack-", "gfx11-generic", "gfx1250"];

/// Each file, with the command that makes it from the source or from earlier files.
const FILES: &[(&str, &str)] = &[
    ("plain.o", "clang"),
    ("compressed.o", "clang --offload-compress"),
    ("new-driver.o", "clang --offload-new-driver"),
    ("bundle", "clang --cuda-device-only"),
    ("windows.obj", "clang --target=x86_64-pc-windows-msvc"),
    (
        "windows.dll",
        "lld-link /dll /noentry /force:unresolved windows.obj /out:windows.dll",
    ),
    (
        "library.so",
        "ld.lld -shared -z notext compressed.o -o library.so",
    ),
    (
        "stripped.so",
        "llvm-objcopy --strip-sections library.so stripped.so",
    ),
    ("library.a", "llvm-ar rc library.a plain.o"),
    ("windows.lib", "llvm-lib windows.obj /out:windows.lib"),
];

fn make(folder: &Path, name: &str, command: &str) -> Result<()> {
    let mut words = command.split(' ');
    let program = words.next().unwrap_or(command);
    let mut command = oracle::llvm(program)?;
    command.current_dir(folder).args(words);
    if program == "clang" {
        command.args([
            "-x",
            "hip",
            "-nogpulib",
            "-nogpuinc",
            "-O1",
            "-c",
            "-o",
            name,
        ]);
        command.arg(clang::source("containers.hip"));
        if name != "code.hsaco" {
            command.args(BUILT_FOR.map(|target| format!("--offload-arch={target}")));
        }
    }
    oracle::output(&mut command).map(drop)
}

/// The listing for `target`, once the kernel has given its answer there.
fn try_out(folder: &Path, name: &str, target: &str) -> Result<String> {
    let wavetrap = |args: &str| {
        let mut command = oracle::wavetrap()?;
        command.current_dir(folder).args(args.split(' '));
        oracle::output(command.args([name, "--target", target]))
    };
    wavetrap("run --grid 1 --block 1 --arg out:answer:4")?;
    ensure!(
        fs::read(folder.join("answer"))? == ANSWER,
        "{name} stores another value on {target}"
    );
    Ok(String::from_utf8(wavetrap("disasm")?)?)
}

pub(super) fn run() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    for (name, command) in FILES {
        make(folder, name, command)?;
        for (target, entry) in [
            ("gfx90a:xnack-", "gfx90a:xnack-"),
            ("gfx1151", "gfx11-generic"),
        ] {
            let listing = try_out(folder, name, target)?;
            let headings: Vec<_> = listing.lines().filter(|it| it.starts_with("; ")).collect();
            ensure!(
                matches!(headings[..], [heading] if heading.contains(entry)),
                "{name} gives {headings:?} for {target}"
            );
        }
    }

    let alone = "clang --cuda-device-only --no-gpu-bundle-output --offload-arch=gfx942";
    make(folder, "code.hsaco", alone)?;
    make(
        folder,
        "bare.hsaco",
        "llvm-objcopy --strip-sections code.hsaco bare.hsaco",
    )?;
    let [whole, bare] = ["code.hsaco", "bare.hsaco"].map(|name| try_out(folder, name, "gfx942"));
    ensure!(
        whole?.lines().skip(1).eq(bare?.lines().skip(1)),
        "a code object has another listing without its section table"
    );
    println!(
        "{:8} kinds of file give their kernel's result",
        FILES.len() + 2
    );
    Ok(())
}
