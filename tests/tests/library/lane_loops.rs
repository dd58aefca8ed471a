//! The host's vector arithmetic gives what the exact arithmetic of one lane at a time does.

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use wavetrap::asm::print;
use wavetrap::isa::registers::Layout;
use wavetrap::isa::{Element, Instruction, Operand, Register, RegisterFile, Role, Target, decode};
use wavetrap::machine::{Allocation, Code, Memory, NoHost, Surroundings, Wave, Workgroup};

/// The values of MODE.FP_DENORM that compilers ask for.
const USUAL_DENORMALS: [u32; 2] = [0b1111, 0b1100];
/// Enabling any exception makes a wave compute exactly, and this one is hardly ever raised.
const INTEGER_DIVISION: u32 = 1 << 6;
const TRIES: usize = 300_000;
const SAMPLES_OF_A_FORM: usize = 3;

/// The bits of a float's exponent and of its fraction.
fn format(element: Element) -> Option<(u32, u32)> {
    match element {
        Element::F16 => Some((5, 10)),
        Element::Bf16 => Some((8, 7)),
        Element::F32 => Some((8, 23)),
        Element::F64 => Some((11, 52)),
        _ => None,
    }
}

/// Numbers that fill 64 bits, most of them near an end of the range or near one.
fn awkward(random: &mut impl Rng, element: Element) -> u64 {
    let Some((exponent_bits, fraction_bits)) = format(element) else {
        return (random.random::<i64>() >> random.random_range(0..64)).cast_unsigned();
    };
    let (width, top) = (1 + exponent_bits + fraction_bits, (1 << exponent_bits) - 1);
    let mut number = || {
        let exponents = [0, 1, top / 4, top / 2, top / 2 + 1, top - 1, top];
        let fractions = [0, u64::MAX, random.random(), random.random()];
        let exponent: u64 = *exponents.choose(random).unwrap();
        let fraction = fractions.choose(random).unwrap() >> (64 - fraction_bits);
        (random.random_range(0..2) << exponent_bits | exponent) << fraction_bits | fraction
    };
    (0..64 / width).map(|at| number() << (width * at)).sum()
}

/// The same bits with each NaN as all ones, since the host chooses freely between two NaNs.
fn without_payloads(bits: u64, element: Element) -> u64 {
    let Some((exponent_bits, fraction_bits)) = format(element) else {
        return bits;
    };
    let width = 1 + exponent_bits + fraction_bits;
    let ones = u64::MAX >> (64 - width);
    let infinity = ones >> 1 >> fraction_bits << fraction_bits;
    let shifts = (0..64 / width).map(|at| width * at);
    let nans = shifts.filter(|shift| bits >> shift & ones >> 1 > infinity);
    nans.fold(bits, |bits, shift| bits | ones << shift)
}

/// A few of each form of the vector instructions on floats that random words turn out to be.
fn samples(random: &mut impl Rng, target: Target) -> Vec<Instruction> {
    let mut forms = BTreeMap::<_, Vec<_>>::new();
    for _ in 0..TRIES {
        // Sparse bits leave most modifiers off, and these make the sources vector registers.
        let sparse = random.random::<u64>() & random.random::<u64>() & random.random::<u64>();
        let dense = random.random::<u64>() & *[0xffff_0000, 0xffff_ffff].choose(random).unwrap();
        let vgprs = [1 << 8, 0x100 << 32, 0x2_0100 << 32, 0x402_0100 << 32];
        let bits = sparse | dense | vgprs.choose(random).unwrap();
        let Ok(instruction) = decode(target, &bits.to_le_bytes()) else {
            continue;
        };
        let name = instruction.opcode().name();
        let has_floats = instruction.operands().any(|it| it.ty.element().is_float());
        let is_small = |it: Register| it.words <= 2 && it.file != RegisterFile::Agpr;
        if name.starts_with("v_") && has_floats && instruction.writes().all(is_small) {
            let form = forms.entry((name, instruction.size())).or_default();
            form.extend((form.len() < SAMPLES_OF_A_FORM).then_some(instruction));
        }
    }
    forms.into_values().flatten().collect()
}

fn set_field(wave: &mut Wave, register: &str, field: &str, value: u32) {
    let target = wave.allocation().isa().target();
    let layout = Layout::from_name(target, register).unwrap();
    let old = wave.register(layout).unwrap();
    let new = layout
        .field(target, field)
        .unwrap()
        .with(target, old, value);
    wave.set_register(layout, new.unwrap());
}

fn randomise(random: &mut impl Rng, wave: &mut Wave, operand: Operand) {
    let Some(register) = operand.register() else {
        return;
    };
    for lane in 0..wave.allocation().isa().wave_size().lanes() {
        let value = awkward(random, operand.ty.element());
        for word in 0..u32::from(register.words.min(2)) {
            let index = u32::from(register.index) + word;
            if let Some(lanes) = wave.vector_mut(register.file, index) {
                lanes[lane] = (value >> (32 * word)) as u32;
            }
        }
    }
}

/// What `instruction` leaves in the scalar registers that it writes, and in each lane of its result.
fn results(mut group: Workgroup, instruction: &Instruction) -> Vec<u64> {
    let code: Vec<_> = instruction.bytes().collect();
    let mut surroundings = Surroundings {
        code: &[&Code::new(instruction.isa().target(), 0, &code)],
        memory: &Memory::default(),
        host: &mut NoHost,
    };
    // It ends in a fault whatever happens, as no code follows.
    group.run(&mut surroundings, 2).unwrap_err();
    let wave = &group.waves[0];
    let scalars = instruction.writes().filter_map(|it| wave.scalar(it));
    let mut results: Vec<_> = scalars.flatten().map(|&word| word.into()).collect();
    if let Some(dst) = instruction.operand(Role::Dst)
        && let Some(register) = dst.register().filter(|it| it.file.is_vector())
    {
        let word = |at, lane| {
            let lanes = wave.vector(register.file, u32::from(register.index + at));
            lanes.map_or(0, |it: &[u32]| u64::from(it[lane]) << (32 * at))
        };
        for lane in 0..wave.allocation().isa().wave_size().lanes() {
            let bits = (0..register.words).map(|at| word(at, lane)).sum();
            results.push(without_payloads(bits, dst.ty.element()));
        }
    }
    results
}

#[test]
fn loops_agree_with_exact_arithmetic() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut failures = Vec::new();
    for (target, enables) in [
        (Target::Gfx900, ("MODE", "EXCP_EN")),
        (Target::Gfx950, ("MODE", "EXCP_EN")),
        (Target::Gfx1200, ("TRAP_CTRL", "ALU")),
    ] {
        let samples = samples(&mut random, target);
        assert!(samples.len() > 500, "{target}: {}", samples.len());
        let allocation = Allocation::smallest(target.into()).with_vector_registers(256, 0);
        let fresh = Workgroup::new(allocation.unwrap(), 1);
        for instruction in samples {
            for denormals in USUAL_DENORMALS {
                let mut quick = fresh.clone();
                set_field(&mut quick.waves[0], "MODE", "FP_DENORM", denormals);
                for operand in instruction.operands() {
                    randomise(&mut random, &mut quick.waves[0], operand);
                }
                let mut exact = quick.clone();
                set_field(&mut exact.waves[0], enables.0, enables.1, INTEGER_DIVISION);
                let (quick, exact) = (results(quick, &instruction), results(exact, &instruction));
                if let Some(pair) = quick.iter().zip(&exact).find(|(a, b)| a != b) {
                    let text = print::text(&instruction);
                    failures.push(format!("{target}, {denormals:#b}: {text}: {pair:x?}"));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
