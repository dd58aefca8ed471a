//! Workgroups that wait for each other.

use std::num::NonZero;

use wavetrap::asm::Assembler;
use wavetrap::isa::Target;
use wavetrap::machine::FaultKind;
use wavetrap::machine::kernel::{Argument, Dispatch, Grid, Kernarg};
use wavetrap::object::CodeObject;
use wavetrap::trap::{Handler, run_preempted};
use wavetrap_tests::bytes_of;

const GROUPS: u32 = 6;

/// The last workgroup finds `tail` in the words after its own.
fn relay(threads: usize, tail: &[u32]) -> Dispatch {
    let source = include_str!("../../data/relay.s");
    let assembly = Assembler::new(Target::Gfx942).assemble(source).unwrap();
    let file = assembly.to_object().unwrap();
    let object = CodeObject::parse(&file).unwrap();
    let grid = Grid::new([64 * GROUPS, 1, 1], [64, 1, 1]).unwrap();
    let words = bytes_of(&[&[0; GROUPS as usize], tail].concat());
    let mut dispatch = Dispatch::new(&object, "relay", grid, &[Argument::Buffer(words)]).unwrap();
    dispatch
        .set_threads(NonZero::new(threads).unwrap())
        .unwrap();
    dispatch
}

#[track_caller]
fn assert_relayed(dispatch: &Dispatch) {
    let sums = [115, 115, 114, 112, 109, 105, 100];
    assert_eq!(dispatch.buffer(0).unwrap(), bytes_of(&sums));
}

#[test]
fn they_finish_on_any_number_of_threads_and_keep_their_scratch_memory() {
    for threads in [1, 2, 6] {
        let dispatch = relay(threads, &[100]);
        dispatch.run().unwrap();
        assert_relayed(&dispatch);
    }
}

/// Two waves add to a word of LDS in turn, each when it has the wave's own parity.
const TURNS: &str = "
    .globl turns
    .p2align 8
    .type turns,@function
turns:
    v_readfirstlane_b32 s1, v0
    v_mov_b32 v1, 0
    s_cmp_eq_u32 s1, 0
    s_cbranch_scc0 odd
    .macro take_turns parity
1:  ds_read_b32 v2, v1
    v_readfirstlane_b32 s0, v2
    s_bitcmp\\parity\\()_b32 s0, 0
    s_cbranch_scc0 1b
    v_add_u32 v2, 1, v2
    ds_write_b32 v1, v2
    s_cmp_lt_u32 s0, 100
    s_cbranch_scc1 1b
    s_endpgm
    .endm
    take_turns 0
odd:
    take_turns 1
    .rodata
    .p2align 6
    .amdhsa_kernel turns
    .amdhsa_next_free_vgpr 3
    .amdhsa_next_free_sgpr 2
    .amdhsa_group_segment_fixed_size 4
    .end_amdhsa_kernel";

#[test]
fn waves_that_take_turns_through_lds_stay_far_below_the_step_limit() {
    let assembly = Assembler::new(Target::Gfx900).assemble(TURNS).unwrap();
    let file = assembly.to_object().unwrap();
    let grid = Grid::new([128, 1, 1], [128, 1, 1]).unwrap();
    let kernarg = Kernarg {
        bytes: &[],
        arguments: &[],
    };
    let dispatch =
        Dispatch::with_kernarg(&CodeObject::parse(&file).unwrap(), "turns", grid, kernarg).unwrap();
    let by_wave = dispatch.run_wave_by_wave().unwrap().instructions;
    assert!(dispatch.run().unwrap().instructions < 2 * by_wave);
}

#[test]
fn they_finish_when_preempted() {
    let mut dispatch = relay(1, &[100]);
    let handler = Handler::built_in(Target::Gfx942);
    let run = run_preempted(&mut dispatch, &handler, NonZero::new(4000).unwrap()).unwrap();
    assert!(run.first_change.is_none() && run.preemptions > 0, "{run:?}");
    assert_relayed(&dispatch);
}

#[test]
fn a_wait_for_what_never_comes_hits_the_step_limit() {
    for threads in [1, 2] {
        let mut dispatch = relay(threads, &[0]);
        dispatch.set_step_limit(50_000);
        let fault = dispatch.run().unwrap_err().fault;
        assert_eq!(fault.kind, FaultKind::StepLimit(50_000));
    }
}

#[test]
fn a_fault_ends_those_that_wait_for_it() {
    for threads in [1, 2] {
        let error = relay(threads, &[]).run().unwrap_err();
        assert_eq!(error.group, [GROUPS - 1, 0, 0]);
        assert!(matches!(error.fault.kind, FaultKind::Memory { .. }));
    }
}
