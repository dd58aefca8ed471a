//! The typed encoders give what the text assembler and the decoder expect.

use std::collections::HashMap;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use wavetrap::asm::print;
use wavetrap::isa::{
    Arg, ArgValue, Instruction, Mnemonic, Problem, Register, RegisterFile, Role, Target, Type,
    decode,
};
use wavetrap::typed::checks::File;
use wavetrap::typed::operands::{EXEC, OFF, Tuple, files, hw};
use wavetrap::typed::targets::{self, Gfx900, Gfx1100};
use wavetrap::typed::{Asm, Assembler, ErrorKind, Modifiers, s, v};
use wavetrap_tests::{assemble, bytes_of, fault_of};

/// A call of one method, with operands of the types that it asks for.
struct Sample {
    mnemonic: &'static str,
    target: Target,
    operands: usize,
    call: Call,
}

/// It takes the operands, and what adds the modifiers.
type Call = fn(&[Vec<Arg>], &dyn Fn(Modifiers)) -> Option<Assembler>;

fn tuple<F: File, const N: u8>(arg: Arg) -> Option<Tuple<F, N>> {
    match arg.value {
        ArgValue::Register(it) if it.file == F::FILE && it.words == N && arg == it.into() => {
            Tuple::new(it.index).ok()
        }
        _ => None,
    }
}

fn list(parts: &[Arg]) -> Vec<Register> {
    let register = |part: &Arg| match part.value {
        ArgValue::Register(register) => Some(register),
        _ => None,
    };
    parts.iter().filter_map(register).collect()
}

/// The operands as a method takes them, where the parts of an image's address are one.
fn arguments(instruction: &Instruction) -> Vec<Vec<Arg>> {
    let operands: Vec<_> = instruction
        .operands()
        .filter(|it| it.ty != Type::EndCode)
        .collect();
    let groups = operands.chunk_by(|a, b| a.role == Role::Addr && b.role == Role::Addr);
    groups
        .map(|group| group.iter().map(|&it| it.into()).collect())
        .collect()
}

static SAMPLES: &[Sample] = &wavetrap_codegen::encoder_samples!();

/// Instructions of each form of a mnemonic, found by decoding its fixed bits with random others.
fn instances(
    mnemonic: Mnemonic,
    target: Target,
    random: &mut impl Rng,
) -> impl Iterator<Item = Instruction> {
    let forms = std::iter::repeat_n(mnemonic.forms(target), 200_000).flatten();
    forms.filter_map(move |form| {
        let format = form.format();
        let is_plain = random.random();
        let kept = if is_plain {
            format.fixed | format.ignored | format.modifier_bits
        } else {
            format.fixed | format.ignored
        };
        // Sparse bits make aligned tuples, and numbers that must be zero.
        let density = 0..random.random_range(1..=7);
        let noise = density.fold(u128::MAX, |noise, _| noise & random.random::<u128>());
        let head = (form.bits() | format.defaults) & kept | noise & !kept;
        let words = [0, 32, 64, 96].map(|shift| (head >> shift) as u32);
        decode(target, &[bytes_of(&words), vec![0; 4]].concat()).ok()
    })
}

impl Sample {
    /// Whether the method, called with the operands of `whole`, gives it again.
    fn reproduces(&self, whole: &Instruction) -> bool {
        let own = Mnemonic::from_name(self.mnemonic)
            .unwrap()
            .opcode(self.target);
        if Some(whole.opcode()) != own || arguments(whole).len() != self.operands {
            return false;
        }
        let finish = |call: Modifiers| {
            let call = whole
                .modifiers()
                .fold(call, |call, (it, value)| call.with(it, value));
            call.suffix(whole.suffix());
        };
        let code = (self.call)(&arguments(whole), &finish).and_then(|mut it| it.finish().ok());
        // The bytes may differ in the fields for those parts of an address that an image has no use for.
        let again = code.and_then(|code| decode(self.target, &code).ok());
        again.is_some_and(|again| print::text(&again) == print::text(whole))
    }

    /// Whether it makes a pair with `v_dual_mov_b32`, as its first half.
    fn pairs(&self) -> bool {
        let vgpr = |index| Arg::from(Register::new(RegisterFile::Vgpr, index, 1));
        let literal = Arg::from(0x1234);
        let pair = |index| Arg::from(Register::new(RegisterFile::Vgpr, index, 2));
        let mask = Arg::from(Register::new(RegisterFile::Sgpr, 0, 1));
        let lists = [
            [vgpr(1), vgpr(2), vgpr(3), vgpr(4)],
            [vgpr(1), vgpr(2), vgpr(3), mask],
            [pair(2), pair(6), pair(8), pair(10)],
            [vgpr(1), vgpr(2), vgpr(3), literal],
            [vgpr(1), vgpr(2), literal, vgpr(3)],
        ];
        lists.iter().any(|args| {
            let Some(mut asm) = (self.call)(&args.map(|it| vec![it]), &|_| {}) else {
                return false;
            };
            asm.emit(
                Mnemonic::from_name("v_dual_mov_b32").unwrap(),
                [vgpr(0).into(), vgpr(5).into()],
            );
            match asm.finish().map_err(|error| error.kind) {
                Ok(code) => {
                    decode(self.target, &code).unwrap().opcode()
                        == Mnemonic::from_name(self.mnemonic)
                            .unwrap()
                            .opcode(self.target)
                            .unwrap()
                }
                Err(ErrorKind::Encode(error)) => error.problem == Problem::NotThisHalf,
                Err(_) => false,
            }
        })
    }
}

#[test]
fn every_encoder_gives_the_decoders_bytes() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut failed = Vec::new();
    for sample in SAMPLES {
        let mnemonic = Mnemonic::from_name(sample.mnemonic).unwrap();
        let works = match sample.mnemonic.starts_with("v_dual_") {
            true => sample.pairs(),
            false => {
                instances(mnemonic, sample.target, &mut random).any(|it| sample.reproduces(&it))
            }
        };
        if !works {
            failed.push(format!("{} on {}", sample.mnemonic, sample.target));
        }
    }
    assert_eq!(failed, [""; 0]);
}

#[test]
fn every_mnemonic_has_an_encoder() {
    let methods: HashMap<_, _> = SAMPLES.iter().map(|it| (it.mnemonic, it)).collect();
    let missing = Mnemonic::all()
        .map(Mnemonic::name)
        .filter(|name| !methods.contains_key(name));
    assert_eq!(missing.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn calls_read_like_assembly() {
    let mut asm = Asm::<Gfx1100>::new();
    let (top, end) = (asm.here(), asm.label());
    asm.s_getreg_b32(s![0], hw::MODE.bits(4, 4));
    asm.v_fma_f32(v![0], -v![1].abs(), 1.5, s![2]).clamp();
    asm.global_load_b64(v![2:3], v![4:5], OFF).offset(-8).glc();
    asm.v_dual_mov_b32(v![0], v![1]);
    asm.v_dual_add_nc_u32(v![1], 3, v![2]);
    asm.s_cbranch_execz(end);
    asm.s_branch(top);
    asm.bind(end);
    asm.s_mov_b64(EXEC, -1);
    let source = "top: s_getreg_b32 s0, hwreg(HW_REG_MODE, 4, 4)
        v_fma_f32 v0, -|v1|, 1.5, s2 clamp
        global_load_b64 v[2:3], v[4:5], off offset:-8 glc
        v_dual_mov_b32 v0, v1 :: v_dual_add_nc_u32 v1, 3, v2
        s_cbranch_execz end
        s_branch top
        end: s_mov_b64 exec, -1";
    assert_eq!(asm.finish().unwrap(), assemble(Target::Gfx1100, source));
}

#[test]
fn what_values_decide_is_a_typed_error() {
    let unbound = fault_of::<Gfx900>(|asm| {
        let nowhere = asm.label();
        asm.s_branch(nowhere);
    });
    assert_eq!(unbound, ErrorKind::UnboundLabel);

    let far = fault_of::<Gfx900>(|asm| {
        let top = asm.here();
        for _ in 0..32_768 {
            asm.s_nop(0);
        }
        asm.s_branch(top);
    });
    assert_eq!(far, ErrorKind::BranchTooFar(-32_769));

    let bus = fault_of::<Gfx900>(|asm| _ = asm.v_add_f32(v![0], s![0], s![1]));
    assert!(matches!(bus, ErrorKind::Encode(it) if it.problem == Problem::ConstantBus(1)));
    let offset = fault_of::<Gfx900>(|asm| _ = asm.ds_read_b32(v![0], v![1]).offset(1 << 16));
    assert!(
        matches!(offset, ErrorKind::Encode(it) if matches!(it.problem, Problem::OutOfRange { .. }))
    );
}
