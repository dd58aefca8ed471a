//! Kernels that are built with no assembler and no linker.

use std::collections::BTreeSet;
use std::sync::Mutex;

use wavetrap::isa::registers::{compute_pgm_rsrc1 as rsrc1, compute_pgm_rsrc2 as rsrc2};
use wavetrap::isa::{Opcode, RegisterFile, Target, WaveSize};
use wavetrap::machine::kernel::{Dispatch, Grid, Job, KernelFault};
use wavetrap::machine::{Surroundings, Wave};
use wavetrap::object::write::{Axis, Error, KernelBuilder, LaunchBits, Object};
use wavetrap::object::{CodeObject, Kernel};
use wavetrap::rewrite::{Notice, Rewriter};
use wavetrap_tests::assemble;

use crate::generate_a_kernel::{check, generate};
use crate::{assert_clean, find, program};

fn builder(target: Target) -> KernelBuilder {
    KernelBuilder::new("k", target.into(), target.default_wave_size()).unwrap()
}

fn build(kernel: &KernelBuilder, source: &str) -> Result<Vec<u8>, Error> {
    let mut object = Object::new(kernel.isa().target().into());
    object.add_kernel(kernel, &assemble(kernel.isa(), source))?;
    object.link()
}

fn kernels(file: &[u8]) -> Vec<Kernel> {
    CodeObject::parse(file).unwrap().kernels().unwrap()
}

#[test]
fn the_example_generates_kernels_that_are_right() {
    let has_global = |it: &&Target| Opcode::GlobalLoadDword.mnemonic(**it).is_some();
    for &target in Target::PRINCIPAL.iter().filter(has_global) {
        for length in [0, 1, 100, 251] {
            let file = generate(target, length).unwrap();
            check(&file, length).unwrap();
            assert_clean(&file);
        }
    }
    assert!(check(&generate(Target::Gfx900, 3).unwrap(), 4).is_err());
}

#[test]
fn ids_are_where_the_builder_says() {
    let read = |wave: &Wave, bits: LaunchBits, lane: usize| {
        let register = bits.register;
        let word = match register.file {
            RegisterFile::Vgpr => wave.vector(register.file, register.index.into()).unwrap()[lane],
            file => wave.file(file)[usize::from(register.index)],
        };
        word >> bits.offset & u32::MAX >> (32 - bits.size)
    };
    for &target in Target::ALL {
        let (kernel, axes) = (builder(target), [Axis::X, Axis::Y, Axis::Z]);
        let file = build(&kernel, "s_endpgm").unwrap();
        let grid = Grid::new([4, 9, 16], [2, 3, 4]).unwrap();
        let dispatch = Dispatch::new(&CodeObject::parse(&file).unwrap(), "k", grid, &[]).unwrap();
        let seen = Mutex::new(BTreeSet::new());
        let runner = |job: Job<'_>| -> Result<(), Box<KernelFault>> {
            let wave = &job.group.waves[0];
            assert_eq!(
                axes.map(|it| read(wave, kernel.workgroup_id(it), 0)),
                job.id
            );
            assert_eq!(
                axes.map(|it| read(wave, kernel.work_item_id(it), 23)),
                [1, 2, 3]
            );
            seen.lock().unwrap().insert(job.id);
            let mut surroundings = Surroundings {
                code: &Vec::from_iter(dispatch.code()),
                memory: dispatch.memory(),
                host: job.host,
            };
            let ran = dispatch.run_turn(job.group, &mut surroundings, job.budget);
            ran.map_err(|fault| dispatch.explain(job.id, fault))
        };
        dispatch.run_with(runner).unwrap();
        assert_eq!(seen.into_inner().unwrap().len(), 24);
    }
}

#[test]
fn arguments_are_aligned_and_kernels_share_an_object() {
    let target = Target::Gfx1030;
    let mut first = builder(target);
    let offsets = [
        first.value::<u8>("a"),
        first.buffer("b"),
        first.value::<[u16; 3]>("c"),
        first.value::<f32>("d"),
    ];
    assert_eq!(offsets, [0, 8, 16, 24]);
    first.lds_bytes(512).mode(&rsrc1::FLOAT_MODE_ROUND_F32, 3);
    let second = KernelBuilder::new("other", target.into(), WaveSize::Wave64).unwrap();

    let (mut object, code) = (Object::new(target.into()), assemble(target, "s_endpgm"));
    object.add_kernel(&first, &code).unwrap();
    object.add_kernel(&second, &code).unwrap();
    assert!(object.add_kernel(&second, &code).is_err());
    let [first, second] = &kernels(&object.link().unwrap())[..] else {
        panic!("there are not two kernels");
    };
    let (descriptor, metadata) = (first.descriptor, first.metadata.as_ref().unwrap());
    assert_eq!(
        [descriptor.kernarg_size(), metadata.kernarg_segment_size],
        [28; 2]
    );
    assert_eq!(
        [
            descriptor.group_segment_fixed_size(),
            metadata.group_segment_fixed_size
        ],
        [512; 2]
    );
    assert_eq!(
        rsrc1::FLOAT_MODE_ROUND_F32.get(target, descriptor.compute_pgm_rsrc1()),
        Some(3)
    );
    assert_eq!(second.descriptor.isa(target).wave_size().lanes(), 64);
    assert_eq!([first.entry % 256, second.entry % 256], [0; 2]);
}

/// The descriptor's VGPRs and AGPRs, then the metadata's SGPRs, VGPRs and AGPRs.
fn counts(target: Target, file: &[u8]) -> [u32; 5] {
    let kernel = kernels(file).remove(0);
    let count = |file| kernel.descriptor.register_count(target, file).unwrap();
    let metadata = kernel.metadata.unwrap();
    let agprs = metadata.agpr_count.unwrap_or(0);
    [
        count(RegisterFile::Vgpr),
        count(RegisterFile::Agpr),
        metadata.sgpr_count,
        metadata.vgpr_count,
        agprs,
    ]
}

#[test]
fn registers_are_counted_and_grow_with_patches() {
    let target = Target::Gfx90a;
    let file = build(
        &builder(target),
        "v_mov_b32 v5, s9\n v_accvgpr_write_b32 a2, v5\n s_endpgm",
    )
    .unwrap();
    assert_eq!(counts(target, &file), [16, 8, 16, 11, 3]);

    let program = program(&file);
    let mut rewriter = Rewriter::new(&program);
    rewriter
        .insert_before(
            find(&program, "s_endpgm"),
            assemble(target, "v_mov_b32 v21, s40"),
        )
        .unwrap();
    let rewritten = rewriter.finish().unwrap();
    assert_eq!(counts(target, &rewritten.bytes), [32, 8, 47, 27, 3]);
    assert_eq!(
        kernels(&rewritten.bytes)[0].descriptor.sgprs(target),
        Some(48)
    );
    assert!(matches!(
        rewritten.notices[..],
        [Notice::MoreVgprs {
            old: 16,
            new: 32,
            ..
        }]
    ));

    let banked = build(
        &builder(Target::Gfx1250),
        "s_set_vgpr_msb 0x80\n v_mov_b32 v3, 0\n s_endpgm",
    );
    assert_eq!(counts(Target::Gfx1250, &banked.unwrap())[3], 516);
}

#[test]
fn what_a_target_cannot_give_is_refused() {
    let new = || builder(Target::Gfx900);
    for (kernel, source, message) in [
        (
            new().lds_bytes(1 << 20).clone(),
            "s_endpgm",
            "only 65536 bytes of LDS",
        ),
        (
            new().workgroup_size([64, 64, 1]).clone(),
            "s_endpgm",
            "from 1 to 1024",
        ),
        (
            new().scratch_bytes(16).clone(),
            "s_endpgm",
            "its own scratch memory",
        ),
        (
            new().mode(&rsrc2::TGID_X_EN, 0).clone(),
            "s_endpgm",
            "is no mode",
        ),
        (
            new().mode(&rsrc1::VGPRS, 0).clone(),
            "s_endpgm",
            "cannot choose VGPRS",
        ),
        (new(), "s_nop 0\n ds_read_b32 v0, v0", "offset 0x4 uses LDS"),
        (new(), ".long 0xffffffff", "offset 0x0 is invalid"),
        (builder(Target::Gfx802), "s_mov_b32 s100, 0", "allows 90"),
        (builder(Target::Gfx700), "s_mov_b32 s100, 0", "allows 100"),
    ] {
        let error = build(&kernel, source).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
