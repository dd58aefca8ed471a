//! What an instruction is said to read and write is all that it reads and writes.
//!
//! Each form runs twice, with other contents in everything that it is said not to read. The two
//! runs must agree, and nothing that it is said not to write may change.

use std::collections::BTreeSet;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use wavetrap::asm::print;
use wavetrap::isa::internal::Form;
use wavetrap::isa::registers::{self, Layout};
use wavetrap::isa::{
    AddressSpace, Feature, Instruction, InstructionClass, Isa, Mnemonic, Register, RegisterFile,
    Role, Target, decode,
};
use wavetrap::machine::{
    Allocation, Code, FaultKind, Memory, NoHost, Surroundings, Wave, Workgroup,
};
use wavetrap_tests::assemble;

const SAMPLES_OF_A_FORM: usize = 2;
const TRIES_OF_A_FORM: usize = 3000;
const MEMORY_BYTES: usize = 1 << 14;
const LDS_BYTES: u32 = 5120;

/// A buffer at address zero that holds 32-bit words, on any target.
const DESCRIPTOR: [u32; 4] = [0, 0, 1 << 12, 0x3002_7fac];

const SCALAR_FILES: [RegisterFile; 7] = {
    use RegisterFile::{Exec, FlatScratch, M0, Sgpr, Ttmp, Vcc, XnackMask};
    [Sgpr, Ttmp, Vcc, FlatScratch, XnackMask, M0, Exec]
};

/// The hwregs whose contents change what instructions compute.
const MODES: [&registers::Field; 4] = {
    use registers::mode::{DX10_CLAMP, FP_DENORM, FP_ROUND, IEEE};
    [&FP_ROUND, &FP_DENORM, &DX10_CLAMP, &IEEE]
};

/// The fields that show other state, and hold none of their own.
const DERIVED: [&str; 3] = ["SCC", "EXECZ", "VCCZ"];

/// Instructions of one form, with random operands and modifiers.
fn samples(random: &mut Random, isa: Isa, form: Form) -> Vec<Instruction> {
    let candidate = |attempt: usize| {
        // Sparser bits give the low, aligned registers and the plain modifiers that some forms need.
        let noise = (0..1 + attempt % 4).fold(u128::MAX, |bits, _| bits & random.random::<u128>());
        let bits = form.bits() | noise & !form.format().fixed & !form.format().ignored;
        let bytes = [&bits.to_le_bytes()[..], &[0x11; 8]].concat();
        let instruction = decode(isa, &bytes).ok()?;
        let is_within = |it: Register| {
            let end = u16::from(it.index) + u16::from(it.words);
            !it.file.is_vector() && it.file != RegisterFile::Sgpr
                || end <= count(isa.target(), it.file)
        };
        let mut named = instruction.operands().filter_map(|it| it.register());
        let is_wanted = instruction.halves().any(|it| it.opcode() == form.opcode());
        (is_wanted && named.all(is_within)).then_some(instruction)
    };
    let attempts = (0..TRIES_OF_A_FORM).filter_map(candidate);
    attempts.take(SAMPLES_OF_A_FORM).collect()
}

/// A wave with every register, and all the memory that it can reach.
#[derive(Clone)]
struct World {
    group: Workgroup,
    memory: Vec<u8>,
}

impl World {
    fn random(random: &mut Random, isa: Isa) -> Self {
        let target = isa.target();
        let agprs = 256 * u32::from(target.has(Feature::Agprs));
        let allocation = Allocation::smallest(isa).with_vector_registers(256, agprs);
        let sgprs = if target.has(Feature::Cwsr) { 108 } else { 104 };
        let allocation = allocation.unwrap().with_sgprs(sgprs).unwrap();
        let mut group = Workgroup::new(allocation.with_lds_bytes(LDS_BYTES).unwrap(), 1);
        random.fill(group.lds_mut());
        let wave = &mut group.waves[0];
        // Only the handler may write TTMPs.
        wave.start_in_handler(0);
        wave.pc = 0;
        wave.scc = random.random();
        for file in SCALAR_FILES {
            random.fill(wave.file_mut(file));
        }
        for register in vectors(target) {
            random.fill(
                wave.vector_mut(register.file, register.index.into())
                    .unwrap(),
            );
        }
        for field in MODES {
            wave.overwrite(mode_id(target), random.random(), field.mask(target));
        }
        let mut memory = vec![0; MEMORY_BYTES];
        random.fill(&mut memory[..]);
        Self { group, memory }
    }

    fn wave(&self) -> &Wave {
        &self.group.waves[0]
    }

    fn words(&self, register: Register) -> &[u32] {
        let words = match register.file.is_vector() {
            true => self.wave().vector(register.file, register.index.into()),
            false => self.wave().scalar(register),
        };
        words.unwrap_or_default()
    }

    fn words_mut(&mut self, register: Register) -> &mut [u32] {
        let wave = &mut self.group.waves[0];
        let words = match register.file.is_vector() {
            true => wave.vector_mut(register.file, register.index.into()),
            false => wave.scalar_mut(register),
        };
        words.unwrap_or_default()
    }

    /// Makes addresses and indices small, so that accesses reach memory.
    fn tame(&mut self, random: &mut Random, instruction: &Instruction) {
        let m0 = Register::new(RegisterFile::M0, 0, 1);
        self.words_mut(m0)[0] &= *[0xf, 0xfff].get(random.random_range(0..2)).unwrap();
        self.words_mut(Register::new(RegisterFile::FlatScratch, 0, 2))
            .fill(0);
        if random.random() {
            self.group.waves[0].set_exec(u64::MAX);
        }
        for operand in instruction.operands() {
            let registers = operand.register().into_iter().flat_map(each_of);
            for (place, register) in registers.enumerate() {
                for (word, lane) in self.words_mut(register).iter_mut().zip(0..) {
                    match (operand.role, place) {
                        (Role::Addr, 0) => *word = 16 * lane,
                        (Role::Addr | Role::Saddr | Role::Soffset, _) => *word = 0,
                        (Role::Rsrc, ..4) => *word = DESCRIPTOR[place],
                        _ => {}
                    }
                }
            }
        }
    }

    /// Takes from `other` all that `instruction` is said to read.
    fn copy_inputs(&mut self, other: &Self, instruction: &Instruction) {
        for register in instruction.reads().flat_map(each_of) {
            self.words_mut(register)
                .copy_from_slice(other.words(register));
            if register.file == RegisterFile::Scc {
                self.group.waves[0].scc = other.wave().scc;
            }
        }
        let mode = mode_id(instruction.isa().target());
        for bits in instruction.hwreg_reads().filter(|it| it.id == mode) {
            self.group.waves[0].overwrite(mode, other.wave().hwreg(mode), bits.mask);
        }
        if instruction.loads_from(AddressSpace::Lds) {
            self.group.lds_mut().copy_from_slice(other.group.lds());
        }
        if instruction.loads_from(AddressSpace::Global)
            || instruction.loads_from(AddressSpace::Scratch)
        {
            self.memory.clone_from(&other.memory);
        }
    }

    fn after(&self, instruction: &Instruction) -> Result<Self, FaultKind> {
        let (mut group, mut memory) = (self.group.clone(), Memory::default());
        memory.map(0, MEMORY_BYTES as u64).unwrap();
        memory.write(0, &self.memory).unwrap();
        let code: Vec<_> = instruction.bytes().collect();
        let mut surroundings = Surroundings {
            code: &[&Code::new(instruction.isa().target(), 0, &code)],
            memory: &memory,
            host: &mut NoHost,
        };
        group
            .run_wave(0, &mut surroundings, 1)
            .map_err(|it| it.kind)?;
        let memory = memory.read(0, MEMORY_BYTES).unwrap();
        Ok(Self { group, memory })
    }
}

fn mode_id(target: Target) -> u8 {
    registers::MODE.hwreg(target).unwrap()
}

fn each_of(register: Register) -> impl Iterator<Item = Register> {
    let indices = (0..register.words).filter_map(move |at| register.index.checked_add(at));
    indices.map(move |index| Register::new(register.file, index, 1))
}

fn whole(target: Target, file: RegisterFile) -> impl Iterator<Item = Register> {
    (0..count(target, file)).map(move |index| Register::new(file, index as u8, 1))
}

/// Before gfx8, the last SGPRs that have numbers are VCC and FLAT_SCRATCH too, and are tested under those names.
fn count(target: Target, file: RegisterFile) -> u16 {
    let is_shared = file == RegisterFile::Sgpr && !target.has(Feature::Cwsr);
    file.count(target) - 4 * u16::from(is_shared)
}

fn vectors(target: Target) -> impl Iterator<Item = Register> {
    whole(target, RegisterFile::Vgpr).chain(whole(target, RegisterFile::Agpr))
}

/// Something that changed from `before` to `after`, and that the instruction is said not to write.
fn unlisted_write(instruction: &Instruction, before: &World, after: &World) -> Option<String> {
    let target = instruction.isa().target();
    let written: BTreeSet<_> = instruction.writes().flat_map(each_of).collect();
    let scalars = SCALAR_FILES.into_iter().flat_map(|it| whole(target, it));
    for register in scalars.chain(vectors(target)) {
        if before.words(register) != after.words(register) && !written.contains(&register) {
            return Some(register.to_string());
        }
    }
    for layout in Layout::on(target).filter(|it| !it.name().starts_with("SHADER_CYCLES")) {
        let Some(id) = layout.hwreg(target) else {
            continue;
        };
        let changed = before.wave().hwreg(id) ^ after.wave().hwreg(id);
        if changed == 0 {
            continue;
        }
        let derived = DERIVED.iter().filter_map(|it| layout.field(target, it));
        let listed = instruction.hwreg_writes().filter(|it| it.id == id);
        let excused = (derived.map(|it| it.mask(target))).chain(listed.map(|it| it.mask));
        if excused.fold(changed, |left, mask| left & !mask) != 0 {
            return Some(layout.name().to_owned());
        }
    }
    let writes_scc = written.iter().any(|it| it.file == RegisterFile::Scc);
    let stores = [AddressSpace::Global, AddressSpace::Scratch].map(|it| instruction.stores_to(it));
    let unlisted = [
        ("SCC", before.wave().scc != after.wave().scc && !writes_scc),
        (
            "memory",
            before.memory != after.memory && stores == [false; 2],
        ),
        (
            "LDS",
            before.group.lds() != after.group.lds() && !instruction.stores_to(AddressSpace::Lds),
        ),
    ];
    let (name, _) = unlisted.into_iter().find(|(_, is_wrong)| *is_wrong)?;
    Some(name.to_owned())
}

/// A result that differs between two runs, each given as the world before and after.
fn disagreement(instruction: &Instruction, [one, other]: [[&World; 2]; 2]) -> Option<String> {
    let exec = one[0].wave().exec();
    for register in instruction.writes().flat_map(each_of) {
        let words = one[1].words(register).iter().zip(other[1].words(register));
        let counts = |lane: usize| !register.file.is_vector() || exec >> lane & 1 == 1;
        let differs = match register.file {
            RegisterFile::Scc => one[1].wave().scc != other[1].wave().scc,
            _ => words
                .enumerate()
                .any(|(lane, (a, b))| a != b && counts(lane)),
        };
        if differs {
            return Some(register.to_string());
        }
    }
    // A word that one run stored holds the same after the other.
    let stores_differ = |[old, new, theirs]: [&[u8]; 3]| {
        old != new && (0..old.len()).any(|at| old[at] != new[at] && new[at] != theirs[at])
    };
    let lds = [one[0], one[1], other[1]].map(|it| wavetrap_tests::bytes_of(it.group.lds()));
    let uses_lds = instruction.stores_to(AddressSpace::Lds);
    let is_wrong = one[1].wave().pc != other[1].wave().pc
        || stores_differ([one[0], one[1], other[1]].map(|it| &it.memory[..]))
        || (uses_lds && stores_differ(lds.each_ref().map(|it| &it[..])));
    is_wrong.then(|| "the PC or what it stores".to_owned())
}

fn forms(isa: Isa) -> Vec<Form> {
    let all = Mnemonic::all().flat_map(|name| {
        let forms = name.forms(isa.target());
        forms.filter(move |form| form.mnemonic() == name)
    });
    all.collect()
}

fn check_every_form(isa: Isa) {
    let mut random = Random::seed_from_u64(isa.target() as u64);
    let worlds = [(); 2].map(|()| World::random(&mut random, isa));
    let (mut failures, mut runs) = (Vec::new(), 0);
    let forms = forms(isa);
    for &form in &forms {
        for instruction in samples(&mut random, isa, form) {
            let [mut one, mut other] = worlds.clone();
            one.tame(&mut random, &instruction);
            other.group.waves[0].scc = !one.wave().scc;
            other.copy_inputs(&one, &instruction);
            let fault = match (one.after(&instruction), other.after(&instruction)) {
                (Ok(after), Ok(other_after)) => {
                    runs += 1;
                    let runs = [[&one, &after], [&other, &other_after]];
                    (unlisted_write(&instruction, &one, &after).map(|it| format!("writes {it}")))
                        .or_else(|| {
                            disagreement(&instruction, runs)
                                .map(|it| format!("reads more for {it}"))
                        })
                }
                (one, other) => (one.err() != other.err()).then(|| "faults in one run".to_owned()),
            };
            failures.extend(fault.map(|it| format!("`{}` {it}", print::text(&instruction))));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(runs > forms.len(), "{runs} runs of {} forms", forms.len());
}

#[test]
fn effects_are_sound_on_gfx803() {
    check_every_form(Target::Gfx803.into());
}

#[test]
fn effects_are_sound_on_gfx908() {
    check_every_form(Target::Gfx908.into());
}

#[test]
fn effects_are_sound_on_gfx950() {
    check_every_form(Target::Gfx950.into());
}

#[test]
fn effects_are_sound_on_gfx1013() {
    check_every_form(Target::Gfx1013.into());
}

#[test]
fn effects_are_sound_on_gfx1151_with_64_lanes() {
    check_every_form(Isa::wave64(Target::Gfx1151));
}

#[test]
fn effects_are_sound_on_gfx1200() {
    check_every_form(Target::Gfx1200.into());
}

#[test]
fn effects_are_sound_on_gfx1250() {
    check_every_form(Target::Gfx1250.into());
}

#[test]
fn effects_are_sound_on_gfx700() {
    check_every_form(Target::Gfx700.into());
}

#[test]
fn every_instruction_is_run_by_one_unit() {
    use InstructionClass::{Ds, Export, Ldsdir, Salu, Smem, Valu, Vmem};
    let mut random = Random::seed_from_u64(0);
    for target in [Target::Gfx803, Target::Gfx950, Target::Gfx1100] {
        for form in forms(target.into()) {
            for instruction in samples(&mut random, target.into(), form) {
                let units = [Salu, Smem, Valu, Vmem, Ds, Ldsdir, Export];
                let own = units.iter().filter(|&&unit| instruction.is(unit));
                assert_eq!(own.count(), 1, "{instruction:?}");
            }
        }
    }
}

#[test]
fn nothing_is_said_to_be_read_that_cannot_matter() {
    let cases = [
        (Target::Gfx900, "v_mov_b32 v2, v1", "v1 exec", "v2"),
        (
            Target::Gfx900,
            "v_mov_b32_dpp v2, v1 row_shr:1",
            "v1 exec v2",
            "v2",
        ),
        (
            Target::Gfx900,
            "v_mov_b32_dpp v2, v1 row_shr:1 bound_ctrl:0",
            "v1 exec",
            "v2",
        ),
        (
            Target::Gfx900,
            "v_mov_b32_sdwa v2, v1 dst_sel:BYTE_1 dst_unused:UNUSED_PAD",
            "v1 exec",
            "v2",
        ),
        (
            Target::Gfx900,
            "v_mov_b32 v2, src_vccz",
            "src_vccz exec vcc",
            "v2",
        ),
        (
            Target::Gfx1030,
            "s_or_saveexec_b64 s[0:1], -1",
            "exec",
            "s[0:1] src_scc exec",
        ),
        (Target::Gfx1030, "s_add_u32 null, s1, null", "s1", "src_scc"),
        (
            Target::Gfx1030,
            "v_movrels_b32 v2, v1",
            "m0 exec_lo v[0:127] v[128:255]",
            "v2",
        ),
        (
            Target::Gfx1100,
            "v_add_f16 v2.l, v0.l, v1.l",
            "v0 v1 exec_lo v2",
            "v2",
        ),
    ];
    for (target, text, reads, writes) in cases {
        let instruction = decode(target, &assemble(target, text)).unwrap();
        let names =
            |all: Vec<Register>| Vec::from_iter(all.iter().map(Register::to_string)).join(" ");
        assert_eq!(names(instruction.reads().collect()), reads, "{text}");
        assert_eq!(names(instruction.writes().collect()), writes, "{text}");
    }
}
