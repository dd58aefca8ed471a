//! A kernel's arguments are refused or read, and an array that is not changed comes back whole.

#![no_main]

mod command_line;

use std::fs;
use std::process::ExitCode;
use std::sync::Once;

use command_line::{run, scratch};
use wavetrap::isa::{Target, WaveSize};
use wavetrap::object::write::{KernelBuilder, Object};

const LAUNCH: &str = "run @kernel --grid 1 --block 1 --threads 1";

/// A kernel that takes one pointer, and only ends.
fn write_kernel() {
    let (target, s_endpgm) = (Target::Gfx900.into(), 0xbf81_0000_u32);
    let mut kernel = KernelBuilder::new("k", target, WaveSize::Wave64).unwrap();
    kernel.buffer("data");
    let mut object = Object::new(target);
    object.add_kernel(&kernel, &s_endpgm.to_le_bytes()).unwrap();
    fs::write(scratch("kernel"), object.link().unwrap()).unwrap();
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    static KERNEL: Once = Once::new();
    KERNEL.call_once(write_kernel);

    fs::write(scratch("in.npy"), data).unwrap();
    if run(&format!("{LAUNCH} --arg inout:@in.npy:@out.npy")) == ExitCode::SUCCESS {
        assert_eq!(fs::read(scratch("out.npy")).unwrap(), data);
    }
    run(&format!("{LAUNCH} --kernarg @in.npy --arg null"));

    // A word with no space cannot add options, and the forms that name files are left out.
    let word = String::from_utf8_lossy(data).to_lowercase();
    if !word.contains(' ') && !word.contains("in:") && !word.contains("out:") {
        run(&format!("{LAUNCH} --arg={word}"));
    }
});
