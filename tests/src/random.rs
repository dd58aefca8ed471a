//! Random instructions.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use wavetrap::asm::assemble_line;
use wavetrap::isa::{Instruction, Target, decode};

/// `count` instructions of each principal target, all of which the assembler gives again from their text.
pub fn random_instructions(count: usize) -> impl Iterator<Item = Instruction> {
    Target::PRINCIPAL.iter().flat_map(move |&target| {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(target as u64);
        let tries = std::iter::repeat_with(move || {
            // Sparse bits make aligned tuples. The top of the first word chooses the encoding.
            let mut words: [u32; 5] =
                std::array::from_fn(|_| random.random::<u32>() & random.random::<u32>());
            words[0] ^= random.random::<u32>() & 0xffff_0000;
            decode(target, &crate::bytes_of(&words)).ok()
        });
        let is_canonical =
            move |it: &Instruction| assemble_line(target, &it.to_string()) == Ok(*it);
        tries.flatten().filter(is_canonical).take(count)
    })
}
