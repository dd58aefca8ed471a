//! Random bytes as xxd, hexdump and od print them: each dump is read right, or else refused.

use std::process::Command;

use anyhow::Result;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use wavetrap::asm::dump;

use super::tally::Tally;
use crate::oracle;

const SAMPLES: usize = 40;

/// The commands whose dumps must be read.
const READ: &[&str] = &[
    "xxd",
    "xxd -a",
    "xxd -u",
    "xxd -g1",
    "xxd -p",
    "xxd -i",
    "xxd -c8",
    "hexdump -v",
    "hexdump -C",
    "hexdump -v -x",
    "od -v -tx1",
    "od -v -tx2",
    "od -v -tx4",
    "od -v -An -tx1",
    "od -v -An -tx4",
    "od -Ax -tx1z",
    "od -Ax -tx4z",
    "od -Ax -tx4 -w4",
];

/// The commands whose dumps may be ambiguous, or are not hexadecimal.
const READ_OR_REFUSED: &[&str] = &[
    "od -v -tx8",
    "od -v -Ad -tx4",
    "xxd -e",
    "xxd -g4",
    "xxd -g8",
    "xxd -d",
    "hexdump",
    "hexdump -b",
    "hexdump -d",
    "hexdump -o",
    "od",
    "od -tx4",
    "od -tu4",
    "od -td2",
    "od -An -tx2",
    "od -An -tx4",
    "od -An -tx8",
];

/// Whole words, with runs of one word, and with characters that look like digits or comments.
fn sample(random: &mut Xoshiro256PlusPlus) -> Vec<u8> {
    let mut bytes = Vec::new();
    for _ in 0..random.random_range(3..9) {
        let word = match random.random_range(0..4) {
            0 => [(); 4].map(|()| b"0a1 #;/|:*"[random.random_range(0..10)]),
            1 => [0; 4],
            _ => random.random(),
        };
        let count = if random.random_ratio(1, 4) {
            random.random_range(2..40)
        } else {
            1
        };
        bytes.extend(word.repeat(count));
    }
    bytes
}

pub(super) fn run() -> Result<()> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(super::seed()?);
    let (mut tally, mut refused) = (Tally::default(), 0);
    for _ in 0..SAMPLES {
        let bytes = sample(&mut random);
        for line in READ.iter().chain(READ_OR_REFUSED) {
            let (program, options) = line.split_once(' ').unwrap_or((line, ""));
            let program =
                oracle::installed(format!("/usr/bin/{program}"), "xxd and bsdextrautils")?;
            let mut command = Command::new(program);
            let text = oracle::output_for(command.args(options.split_whitespace()), &bytes)?;
            let text = String::from_utf8(text)?;
            tally.compared += 1;
            match dump::read(&text, None) {
                Ok(read) if read == bytes && dump::is_present(&text) => {}
                Ok(_) => tally.fault(format!("`{line}` is misread"), || text),
                Err(error) if READ.contains(line) => {
                    tally.fault(format!("`{line}`: {error}"), || text)
                }
                Err(_) => refused += 1,
            }
        }
    }
    println!("{refused:8} dumps are refused as ambiguous or not hexadecimal");
    tally.finish("dumps")
}
