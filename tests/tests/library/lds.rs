//! LDS moves the same bytes however the lanes' addresses lie.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use wavetrap::isa::RegisterFile::Vgpr;
use wavetrap::isa::{Isa, Target};
use wavetrap::machine::{Allocation, Code, Memory, NoHost, Surroundings, Workgroup};
use wavetrap_tests::{assemble, bytes_of};

const SIZE: u32 = 1024;

/// A load, the store that matches it, and how far each register's word is from the address.
const MOVES: [(&str, &str, [u32; 2]); 3] = [
    (
        "ds_load_b64 v[0:1], v0 offset:8",
        "ds_store_b64 v0, v[2:3] offset:8",
        [8, 12],
    ),
    (
        "ds_load_2addr_b32 v[0:1], v0 offset0:1 offset1:9",
        "ds_store_2addr_b32 v0, v2, v3 offset0:1 offset1:9",
        [4, 36],
    ),
    (
        "ds_load_2addr_b32 v[0:1], v0 offset0:5",
        "ds_store_2addr_b32 v0, v2, v3 offset0:5",
        [20, 0],
    ),
];

/// Runs of lanes with a step between them, which may be unaligned or reach past the end.
fn addresses(random: &mut impl Rng, lanes: usize) -> Vec<u32> {
    let (run, step) = (1 << random.random_range(0..7), random.random_range(0..3));
    let skew = u32::from(random.random_ratio(1, 8));
    let end = random.random_range(1..SIZE / 4);
    let mut addresses = Vec::new();
    while addresses.len() < lanes {
        let first = random.random_range(0..end);
        addresses.extend((0..run).map(|lane| 4 * (first + step * lane) + skew));
    }
    addresses.truncate(lanes);
    addresses
}

/// What is stored at an address. No byte is zero, and their period is odd.
fn word_at(address: u32) -> [u8; 4] {
    [0, 1, 2, 3].map(|byte| ((address + byte) % 251 + 1) as u8)
}

fn run(group: &mut Workgroup, isa: Isa, instruction: &str) {
    let code = assemble(isa, &format!("{instruction}\ns_endpgm"));
    let mut surroundings = Surroundings {
        code: &[&Code::new(isa.target(), 0, &code)],
        memory: &Memory::default(),
        host: &mut NoHost,
    };
    group.run(&mut surroundings, 10).unwrap();
}

#[test]
fn loads_and_stores_agree_with_an_array_of_bytes() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    for case in 0..1200 {
        let isa = [Isa::new(Target::Gfx1200), Isa::wave64(Target::Gfx1200)][case % 2];
        let (load, store, distances) = MOVES[case % MOVES.len()];
        let addresses = addresses(&mut random, isa.wave_size().lanes());
        let exec = match random.random_ratio(1, 4) {
            true => random.random(),
            false => u64::MAX,
        };
        let is_active = |lane: usize| exec >> lane & 1 == 1;

        let allocation = Allocation::smallest(isa).with_lds_bytes(SIZE).unwrap();
        let mut storing = Workgroup::new(allocation, 1);
        let wave = &mut storing.waves[0];
        wave.set_exec(exec);
        let mut bytes = vec![0; 2 * SIZE as usize];
        for (lane, &address) in addresses.iter().enumerate() {
            wave.vector_mut(Vgpr, 0).unwrap()[lane] = address;
            for (register, at) in (2..).zip(distances.map(|it| address + it)) {
                wave.vector_mut(Vgpr, register).unwrap()[lane] = u32::from_le_bytes(word_at(at));
                if is_active(lane) {
                    bytes[at as usize..][..4].copy_from_slice(&word_at(at));
                }
            }
        }
        bytes[SIZE as usize..].fill(0);
        let mut loading = storing.clone();
        run(&mut storing, isa, store);
        assert_eq!(bytes_of(storing.lds()), bytes[..SIZE as usize], "{case}");

        loading.lds_mut().copy_from_slice(storing.lds());
        run(&mut loading, isa, load);
        for (lane, &address) in addresses.iter().enumerate() {
            // A word that is out of range in part reads as zero.
            let word = |at: u32| match at + 4 <= SIZE {
                true => u32::from_le_bytes(*bytes[at as usize..].first_chunk().unwrap()),
                false => 0,
            };
            let expected = match is_active(lane) {
                true => distances.map(|it| word(address + it)),
                false => [address, 0],
            };
            let found = [0, 1].map(|it| loading.waves[0].vector(Vgpr, it).unwrap()[lane]);
            assert_eq!(found, expected, "{case}, lane {lane}");
        }
    }
}
