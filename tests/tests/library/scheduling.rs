//! Workgroups that wait for each other.

use std::num::NonZero;

use wavetrap::asm::Assembler;
use wavetrap::isa::Target;
use wavetrap::machine::FaultKind;
use wavetrap::machine::kernel::{Argument, Dispatch, Grid};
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
