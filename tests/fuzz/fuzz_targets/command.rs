//! Each command takes any file, and ends with a report or an error.

#![no_main]

mod command_line;

const LINES: [&str; 16] = [
    "disasm @in",
    "disasm @in --target gfx900 --labels",
    "inspect @in",
    "inspect @in --json",
    "lint @in --unneeded",
    "lint @in --target gfx942",
    "lint @in --target gfx1200 --json",
    "asm @in --target gfx900 --emit listing",
    "asm @in --target gfx1100 --emit obj -o @out",
    "asm @in --target gfx90a --emit c",
    "explain @in",
    "explain @in --target gfx942 --json",
    "diff @in @shorter",
    "diff @in @shorter --target gfx900",
    "replay @in --target gfx900 --case waves=1",
    "run @in --grid 64 --block 64 --threads 1 --step-limit 100 --sanitize --kernarg @shorter",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // At the end, the choice leaves the file's own first bytes to tell its format.
    let Some((&choice, file)) = data.split_last() else {
        return;
    };
    let shorter = &file[..file.len() - file.len() / 16];
    std::fs::write(command_line::scratch("in"), file).unwrap();
    std::fs::write(command_line::scratch("shorter"), shorter).unwrap();
    command_line::run(LINES[usize::from(choice) % LINES.len()]);
});
