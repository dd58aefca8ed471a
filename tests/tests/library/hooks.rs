//! A host that watches a run, changes it and stops it.

use wavetrap::isa::{Instruction, Opcode, RegisterFile, Target};
use wavetrap::machine::{
    Action, Allocation, Code, Fault, FaultKind, Host, Memory, Surroundings, WaveView, Workgroup,
};
use wavetrap_tests::assemble;

const SOURCE: &str = "
    s_mov_b32 s0, 1
    s_add_u32 s0, s0, 2
    v_mov_b32 v0, 0
    ds_read_b32 v1, v0
    s_endpgm";

/// Calls a function at each instruction with one opcode.
struct At<F>(Opcode, F);

impl<F: FnMut(WaveView) -> Action> Host for At<F> {
    fn watches_instructions(&self) -> bool {
        true
    }

    fn intercept(&mut self, view: WaveView<'_>, instruction: &Instruction) -> Action {
        match instruction.opcode() == self.0 {
            true => self.1(view),
            false => Action::Run,
        }
    }
}

fn workgroup() -> Workgroup {
    let allocation = Allocation::smallest(Target::Gfx900.into()).with_lds_bytes(512);
    Workgroup::new(allocation.unwrap(), 1)
}

fn run(
    group: &mut Workgroup,
    opcode: Opcode,
    hook: impl FnMut(WaveView) -> Action,
) -> Result<(), Fault> {
    let mut surroundings = Surroundings {
        code: &[&Code::new(
            Target::Gfx900,
            0,
            &assemble(Target::Gfx900, SOURCE),
        )],
        memory: &Memory::default(),
        host: &mut At(opcode, hook),
    };
    group.run(&mut surroundings, 100)
}

#[test]
fn a_run_that_it_stops_can_go_on() {
    let mut group = workgroup();
    let fault = run(&mut group, Opcode::SAddU32, |_| Action::Stop).unwrap_err();
    assert_eq!((fault.kind, fault.pc), (FaultKind::Stopped, 4));
    assert_eq!(group.waves[0].sgprs()[0], 1);
    run(&mut group, Opcode::SAddU32, |_| Action::Run).unwrap();
    assert_eq!(
        (group.waves[0].sgprs()[0], group.instructions_run()),
        (3, 5)
    );
}

#[test]
fn it_changes_registers_and_lds() {
    let mut group = workgroup();
    let change = |view: WaveView| {
        (view.wave.sgprs_mut()[0], view.lds[0]) = (10, 7);
        Action::Run
    };
    run(&mut group, Opcode::SAddU32, change).unwrap();
    assert_eq!(group.waves[0].sgprs()[0], 12);
    assert_eq!(
        group.waves[0].vector(RegisterFile::Vgpr, 1).unwrap(),
        [7; 64]
    );
}

#[test]
fn it_skips_an_instruction() {
    let mut group = workgroup();
    run(&mut group, Opcode::SAddU32, |_| Action::Skip).unwrap();
    assert_eq!(group.waves[0].sgprs()[0], 1);
}

#[test]
fn a_loop_that_it_makes_ends_at_the_step_limit() {
    let go_back = |view: WaveView| {
        view.wave.pc = 0;
        Action::Run
    };
    let fault = run(&mut workgroup(), Opcode::SAddU32, go_back).unwrap_err();
    assert_eq!(fault.kind, FaultKind::StepLimit(100));
}

#[test]
fn a_copy_of_memory_shares_nothing() {
    let mut memory = Memory::default();
    memory.map(0x1000, 4).unwrap();
    memory.write(0x1000, &[1, 2, 3, 4]).unwrap();
    let copy = memory.clone();
    memory.write(0x1000, &[9]).unwrap();
    assert_eq!(copy.read(0x1000, 4).unwrap(), [1, 2, 3, 4]);
}
