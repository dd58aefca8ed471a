//! Input past a limit is refused, within a cap on memory and on processor time.

#![cfg(target_os = "linux")]

use std::process::Command;

use wavetrap_tests::{Run, command};

fn capped(args: &str, input: impl AsRef<[u8]>) -> Run {
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        "ulimit -v 1000000 && ulimit -t 60 && exec \"$@\"",
        "sh",
    ]);
    Run::of(
        shell.arg(command().get_program()).args(args.split(' ')),
        input,
    )
}

#[test]
fn sources_that_expand_without_end() {
    for source in [
        ".macro m a\nm \\a\\a\\a\\a\n.endm\nm x",
        ".rept 1 << 30\n.rept 1 << 30\ns_nop 0\n.endr\n.endr",
        ".space 1 << 40",
        ".p2align 40",
        "shader main\nwhile 1\ns_nop 0\nend\nend",
        "function f(n)\nif n\nf(n - 1)\nf(n - 1)\nend\nend\nshader main\nf(30)\nend",
    ] {
        capped("asm - --target gfx900", source).refuses("error");
    }
}

#[test]
fn a_handler_that_is_too_large() {
    capped("check - --target gfx900 --format bin", vec![0; 1 << 20]).refuses("limit is 65536");
}

#[test]
fn a_bundle_that_claims_to_be_huge() {
    // A compressed bundle of version 3: its method, its size, its size once unpacked, and a hash.
    let sizes = [40, 1 << 50, 0u64].map(u64::to_le_bytes);
    let bundle = [&b"CCOB\x03\0\x01\0"[..], sizes.as_flattened(), &[0; 8]].concat();
    capped("disasm -", bundle).refuses("limit");
}

#[test]
fn a_dump_that_claims_to_be_huge() {
    let dump = "00000000: bf800000\n*\nfffffffff0: bf810000";
    capped("disasm - --target gfx900", dump).refuses("64 MiB");
}

#[test]
fn a_buffer_that_is_too_large() {
    capped("run - --grid 1 --block 1 --arg out:x:0x10000000000", "").refuses("at most 4 GiB");
}
