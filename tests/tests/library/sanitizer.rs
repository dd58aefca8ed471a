//! The sanitizer finds just what `data/sanitizer.txt` says of each kernel.

use std::collections::BTreeSet;

use wavetrap::asm::Assembler;
use wavetrap::isa::{Isa, Target, WaveSize};
use wavetrap::machine::kernel::{Argument, Dispatch, Grid};
use wavetrap::machine::sanitizer::{Defect, Finding, Sanitizer, UndefinedUse};
use wavetrap::object::CodeObject;
use wavetrap::object::write::{KernelBuilder, Object};
use wavetrap_tests::{assemble, bytes_of};

const KERNELS: &str = include_str!("../../data/sanitizer.txt");

const START: &str = "
    s_load_dwordx4 s[4:7], s[0:1], 0
    v_readfirstlane_b32 s8, v0
    s_lshr_b32 s8, s8, 6
    v_lshlrev_b32 v1, 2, v0
    v_lshl_add_u32 v2, s2, 9, v1
    v_mov_b32 v4, 0
    WAIT
    global_load_dword v3, v2, s[4:5]
    WAIT";

const DESCRIPTION: &str = "
    .rodata
    .p2align 6
    .amdhsa_kernel k
      .amdhsa_next_free_vgpr 24
      .amdhsa_next_free_sgpr 24
      .amdhsa_accum_offset 16
      .amdhsa_user_sgpr_kernarg_segment_ptr 1
      .amdhsa_group_segment_fixed_size 512
      .amdhsa_private_segment_fixed_size 16
      .amdhsa_enable_private_segment 1
    .end_amdhsa_kernel
    .amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - { .name: k, .symbol: k.kd, .kernarg_segment_size: 16, .kernarg_segment_align: 8, .group_segment_fixed_size: 512,
      .private_segment_fixed_size: 16, .wavefront_size: 64, .sgpr_count: 24, .vgpr_count: 24, .max_flat_workgroup_size: 128,
      .args: [{ .offset: 0, .size: 8, .value_kind: global_buffer }, { .offset: 8, .size: 8, .value_kind: global_buffer }] }
    .end_amdgpu_metadata";

fn dispatch(body: &str) -> Dispatch {
    let code = format!("{START}; {body}; s_endpgm")
        .replace("OUT", "global_store_dword v2, v3, s[6:7]")
        .replace("SYNC", "WAIT; s_barrier")
        .replace("WAIT", "s_waitcnt 0")
        .replace(';', "\n");
    let source = format!(".globl k\n.type k,@function\nk: {code}{DESCRIPTION}");
    let assembly = Assembler::new(Target::Gfx942).assemble(&source);
    let assembly = assembly.unwrap_or_else(|errors| panic!("{body}: {}", errors[0]));
    let file = assembly.to_object().unwrap();
    let input = Vec::from_iter((1..=256u32).map(|it| it.wrapping_mul(0x9e37_79b9)));
    let arguments = [bytes_of(&input), vec![0; 2048]].map(Argument::Buffer);
    let grid = Grid::new([256, 1, 1], [128, 1, 1]).unwrap();
    Dispatch::new(&CodeObject::parse(&file).unwrap(), "k", grid, &arguments).unwrap()
}

fn findings(dispatch: &Dispatch) -> Vec<Finding> {
    Sanitizer::new(dispatch).read_only(0).run().findings
}

fn name(finding: &Finding) -> &'static str {
    match finding.defect {
        Defect::Violation { violation, .. } => violation.rule.name,
        Defect::RegisterCount { .. } => "registers",
        Defect::Race { .. } => "race",
        Defect::Undefined { usage, .. } => match usage {
            UndefinedUse::Store => "store",
            UndefinedUse::Address => "address",
            UndefinedUse::Branch => "branch",
        },
        Defect::OutOfBounds { .. } => "bounds",
        Defect::ReadOnly(_) => "read-only",
        Defect::Barrier { .. } => "barrier",
    }
}

fn kernels() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = KERNELS.lines();
    let lines = lines.filter(|it| !it.is_empty() && !it.starts_with('#'));
    lines.map(|it| it.split_once(':').unwrap())
}

#[test]
fn each_kernel_has_just_its_findings() {
    let wrong = kernels().filter_map(|(expected, body)| {
        let found = BTreeSet::from_iter(findings(&dispatch(body)).iter().map(name));
        (found != expected.split_whitespace().collect()).then(|| format!("{found:?} in{body}"))
    });
    let wrong = Vec::from_iter(wrong);
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_upper_half_of_exec_decides_nothing_in_wave32() {
    let names = |wave_size, comparison: &str| {
        let isa = Isa::with_wave_size(Target::Gfx1030, wave_size).unwrap();
        let text = format!("{comparison}\ns_and_saveexec_b64 s[4:5], vcc\ns_endpgm");
        let kernel = KernelBuilder::new("k", Target::Gfx1030.into(), wave_size).unwrap();
        let mut object = Object::new(Target::Gfx1030.into());
        object.add_kernel(&kernel, &assemble(isa, &text)).unwrap();
        let file = object.link().unwrap();
        let grid = Grid::new([64, 1, 1], [64, 1, 1]).unwrap();
        let dispatch = Dispatch::new(&CodeObject::parse(&file).unwrap(), "k", grid, &[]).unwrap();
        Vec::from_iter(Sanitizer::new(&dispatch).run().findings.iter().map(name))
    };
    assert_eq!(names(WaveSize::Wave32, "s_mov_b32 vcc_lo, 1"), [""; 0]);
    assert_eq!(names(WaveSize::Wave32, "s_mov_b32 vcc_hi, 1"), ["branch"]);
    assert_eq!(names(WaveSize::Wave64, "s_mov_b32 vcc_lo, 1"), ["branch"]);
}

#[test]
fn watching_a_kernel_does_not_change_its_results() {
    for (_, body) in kernels() {
        let (watched, mut plain) = (dispatch(body), dispatch(body));
        plain.set_threads(1.try_into().unwrap()).unwrap();
        let outcome = Sanitizer::new(&watched).run().outcome;
        assert_eq!(outcome, plain.run_wave_by_wave(), "{body}");
        assert_eq!(watched.buffer(1), plain.buffer(1), "{body}");
    }
}

#[test]
fn a_race_names_both_sides_and_is_reported_once() {
    let dispatch =
        dispatch("ds_write_b32 v1, v3; s_barrier; v_xor_b32 v1, 500, v1; ds_read_b32 v3, v1");
    let [
        Finding {
            site,
            count,
            defect: Defect::Race { other, .. },
            ..
        },
    ] = findings(&dispatch)[..]
    else {
        panic!("there is one race");
    };
    assert_eq!((site.wave, site.lane), (0, Some(0)));
    assert_eq!((other.site.wave, other.site.lane), (1, Some(61)));
    assert_eq!((site.pc - other.site.pc, count), (20, 4));
    assert!(other.was_in_flight);
}
