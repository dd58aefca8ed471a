//! Memory moves the same bytes however the lanes' addresses lie.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use wavetrap::isa::RegisterFile::Vgpr;
use wavetrap::isa::{Isa, Target};
use wavetrap::machine::{Allocation, Code, Memory, NoHost, Surroundings, Workgroup};
use wavetrap_tests::assemble;

const SIZE: usize = 1024;

/// A store, a load, and how many bytes they move.
const MOVES: [(&str, &str, usize); 3] = [("b8", "u8", 1), ("b16", "u16", 2), ("b32", "b32", 4)];

/// Evenly spaced or scattered, and sometimes unaligned.
fn addresses(random: &mut impl Rng, lanes: usize, size: usize) -> Vec<usize> {
    let (first, step) = (random.random_range(0..8), random.random_range(0..4));
    let skew = usize::from(random.random_ratio(1, 4));
    let scatter = if random.random() { 1 } else { 16 };
    (0..lanes)
        .map(|lane| size * (first + step * lane + random.random_range(0..scatter)) + skew)
        .collect()
}

#[test]
fn loads_and_stores_agree_with_an_array_of_bytes() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    for case in 0..600 {
        let isa = [Isa::new(Target::Gfx1100), Isa::wave64(Target::Gfx1100)][case % 2];
        let (store, load, size) = MOVES[case % MOVES.len()];
        let addresses = addresses(&mut random, isa.wave_size().lanes(), size);
        let exec = if random.random() {
            random.random()
        } else {
            u64::MAX
        };
        let active = || (0..addresses.len()).filter(|lane| exec >> lane & 1 == 1);

        let mut bytes: Vec<u8> = (0..SIZE).map(|_| random.random()).collect();
        let mut memory = Memory::default();
        memory.map(0, SIZE as u64).unwrap();
        memory.write(0, &bytes).unwrap();
        let mut group = Workgroup::new(Allocation::smallest(isa), 1);
        let wave = &mut group.waves[0];
        wave.set_exec(exec);
        for lane in active() {
            let value: u32 = random.random();
            wave.vector_mut(Vgpr, 0).unwrap()[lane] = addresses[lane] as u32;
            wave.vector_mut(Vgpr, 1).unwrap()[lane] = value;
            bytes[addresses[lane]..][..size].copy_from_slice(&value.to_le_bytes()[..size]);
        }

        let source = format!(
            "global_store_{store} v0, v1, s[0:1]\nglobal_load_{load} v2, v0, s[0:1]\ns_endpgm"
        );
        let mut surroundings = Surroundings {
            code: &[&Code::new(isa.target(), 0, &assemble(isa, &source))],
            memory: &memory,
            host: &mut NoHost,
        };
        group.run(&mut surroundings, 10).unwrap();

        assert_eq!(memory.read(0, SIZE).unwrap(), bytes, "{case}");
        let mut expected = vec![0; addresses.len()];
        for lane in active() {
            let mut word = [0; 4];
            word[..size].copy_from_slice(&bytes[addresses[lane]..][..size]);
            expected[lane] = u32::from_le_bytes(word);
        }
        assert_eq!(group.waves[0].vector(Vgpr, 2).unwrap(), expected, "{case}");
    }
}
