//! What is said to be known must hold for what the interpreter computes.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use wavetrap::asm::Assembler;
use wavetrap::machine::{Allocation, Code, Memory, NoHost, Surroundings, Wave, Workgroup};
use wavetrap_isa::{Isa, RegisterFile, Target, decode};

use super::{KnownBits, Location, Values};

const REGISTERS: u8 = 6;
const TRIES: usize = 300;

/// Mnemonics, with the operands that they all take. The last instruction writes `s0` or `v0`.
const PROGRAMS: [(&str, &str); 16] = [
    (
        "s_and_b32 s_or_b32 s_xor_b32 s_lshl_b32 s_lshr_b32 s_mul_i32",
        "s0, s1, s2",
    ),
    ("s_add_u32 s_add_i32 s_sub_u32 s_sub_i32", "s0, s1, s2"),
    ("s_and_b64 s_or_b64", "s[0:1], s[2:3], -2"),
    ("s_mov_b64", "s[0:1], s[2:3]"),
    ("s_and_saveexec_b32 s_mov_b32", "s0, s1"),
    ("s_movk_i32 s_addk_i32 s_mulk_i32", "s0, 0xfff3"),
    (
        "s_cmp_eq_u32 s_cmp_lg_i32 s_cmp_lt_u32 s_cmp_gt_u32 s_cmp_lt_i32 s_cmp_gt_i32",
        "s1, s2\ns_cselect_b32 s0, s3, s4",
    ),
    (
        "v_and_b32 v_or_b32 v_xor_b32 v_lshlrev_b32 v_lshrrev_b32 v_add_nc_u32 v_sub_nc_u32",
        "v0, s1, v2",
    ),
    ("v_mul_lo_u32 v_mul_i32_i24 v_mul_u32_u24", "v0, v1, v2"),
    ("v_add_co_u32 v_sub_co_u32", "v0, s0, v1, v2"),
    (
        "v_and_or_b32 v_or3_b32 v_xor3_b32 v_lshl_or_b32 v_bfe_u32 v_add3_u32 v_xad_u32",
        "v0, v1, s2, v3",
    ),
    (
        "v_lshl_add_u32 v_add_lshl_u32 v_mad_i32_i24 v_mad_u32_u24",
        "v0, v1, s2, v3",
    ),
    ("v_cndmask_b32", "v0, v1, v2, s3"),
    ("v_readfirstlane_b32", "s0, v1"),
    (
        "v_dual_add_nc_u32 v_dual_lshlrev_b32 v_dual_and_b32",
        "v0, v1, v2",
    ),
    ("s_mov_b32", "exec_lo, s1\nv_mov_b32 v0, v1"),
];

/// Programs whose modifiers change what their opcodes do.
const MODIFIED: [&str; 3] = [
    "v_add_nc_u32 v0, v1, v2 clamp",
    "v_cndmask_b32 v0, -v1, |v2|, s3",
    "v_mov_b32 v0, v1 row_shr:1 bound_ctrl:1",
];

fn words(wave: &mut Wave, (file, index): Location) -> &mut [u32] {
    match file {
        RegisterFile::Sgpr => &mut wave.sgprs_mut()[index.into()..=index.into()],
        _ => wave.vector_mut(file, index.into()).unwrap(),
    }
}

fn locations() -> impl Iterator<Item = Location> {
    (0..REGISTERS).flat_map(|index| [(RegisterFile::Sgpr, index), (RegisterFile::Vgpr, index)])
}

/// Checks one program, and says whether anything was ever known of its result.
fn check(random: &mut Random, text: &str) -> bool {
    let isa = Isa::new(Target::Gfx1100);
    let assembly = Assembler::new(isa).assemble(&format!("{text}\ns_endpgm"));
    let bytes = assembly.unwrap().code().unwrap().to_vec();
    let code = Code::new(isa.target(), 0, &bytes);
    let mut is_useful = false;
    for _ in 0..TRIES {
        let mut group = Workgroup::new(Allocation::smallest(isa), 1);
        let mut values = Values::at_launch(KnownBits::default());
        for location in locations() {
            let width = u32::MAX >> (random.random_range(0..4) * 10);
            let sparse = random.random::<u32>() & random.random::<u32>() & width;
            let unknown = if random.random() { sparse } else { 0 };
            let bits = KnownBits::new(random.random::<u32>() & width, unknown);
            values.0.insert(location, bits);
            words(&mut group.waves[0], location)
                .fill_with(|| bits.least() | random.random::<u32>() & unknown);
        }

        let mut rest = &bytes[..];
        while let Ok(instruction) = decode(isa, rest) {
            values.execute(&instruction);
            rest = &rest[instruction.size()..];
        }
        let mut surroundings = Surroundings {
            code: &[&code],
            memory: &Memory::default(),
            host: &mut NoHost,
        };
        group.run(&mut surroundings, 10).unwrap();
        for location in locations() {
            let bits = values.get(location);
            for &mut word in words(&mut group.waves[0], location) {
                assert_eq!(bits.join(word.into()), bits, "{text}: {location:?}");
            }
        }
        let file = match text.contains(" v0,") {
            true => RegisterFile::Vgpr,
            false => RegisterFile::Sgpr,
        };
        is_useful |= values.get((file, 0)) != KnownBits::default();
    }
    is_useful
}

#[test]
fn known_bits_hold_in_the_interpreter() {
    let mut random = Random::seed_from_u64(1);
    for (mnemonics, operands) in PROGRAMS {
        for mnemonic in mnemonics.split(' ') {
            let pair = match mnemonic.starts_with("v_dual") {
                true => "v_dual_mov_b32 v1, v0 ::",
                false => "",
            };
            let text = format!("{pair} {mnemonic} {operands}");
            assert!(check(&mut random, &text), "nothing is known after {text}");
        }
    }
    for text in MODIFIED {
        assert!(!check(&mut random, text), "{text}");
    }
}
