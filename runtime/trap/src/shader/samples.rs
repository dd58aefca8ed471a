//! Instructions of every length, for a handler that reads the one at the PC.

use std::collections::BTreeSet;

use wavetrap_asm::{assemble_line, print};
use wavetrap_isa::{Instruction, Opcode, Target, decode};

/// An instruction, and the bits of its first two words that decide its length.
pub(crate) struct Sample {
    pub(crate) instruction: Instruction,
    pub(crate) masks: [u32; 2],
}

pub(crate) fn assemble(target: Target, text: &str) -> Instruction {
    assemble_line(target, text).expect("the tests assemble it")
}

pub(super) fn decoded(target: Target, words: &[u32]) -> Option<Instruction> {
    let bytes: Vec<_> = words.iter().flat_map(|it| it.to_le_bytes()).collect();
    decode(target, &bytes).ok()
}

pub(crate) fn samples(target: Target) -> Vec<Sample> {
    let lines = include_str!("lengths.txt").lines();
    let rows = lines.filter(|it| !it.starts_with('#'));
    let sample = |(mask, text): (&str, &str)| {
        let mask = u64::from_str_radix(mask.trim_start_matches("0x"), 16);
        let mask = mask.expect("each line starts with a mask");
        Sample {
            instruction: assemble(target, text.trim()),
            masks: [mask as u32, (mask >> 32) as u32],
        }
    };
    rows.filter_map(|it| it.split_once(' '))
        .map(sample)
        .collect()
}

/// The decoder also takes words that no assembler writes.
fn is_as_assembled(instruction: &Instruction) -> bool {
    assemble_line(instruction.isa(), &print::text(instruction)).is_ok_and(|it| it == *instruction)
}

/// The samples, and then the instructions that are one bit away from one and so test a handler's masks.
pub(crate) fn with_neighbours(target: Target) -> Vec<Instruction> {
    let mut all: Vec<_> = samples(target).iter().map(|it| it.instruction).collect();
    let mut seen: BTreeSet<_> = all.iter().map(|it| it.words().to_vec()).collect();
    for sample in samples(target) {
        for bit in 0..u64::BITS as usize {
            let mut words = sample.instruction.words().to_vec();
            words.resize(4, 0);
            words[bit / 32] ^= 1 << (bit % 32);
            // The first half of a scaled matrix product is no instruction of its own.
            let is_half = |it: &Instruction| {
                let halves = [
                    Opcode::VWmmaLdScalePairedB32,
                    Opcode::VWmmaLdScale16PairedB64,
                ];
                halves.contains(&it.opcode())
            };
            let neighbour = decoded(target, &words).filter(is_as_assembled);
            all.extend(neighbour.filter(|it| !is_half(it) && seen.insert(it.words().to_vec())));
        }
    }
    all
}
