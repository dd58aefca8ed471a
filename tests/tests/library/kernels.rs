//! Loading, running and preempting a kernel.

use std::num::NonZero;

use wavetrap::asm::Assembler;
use wavetrap::isa::Target;
use wavetrap::machine::FaultKind;
use wavetrap::machine::kernel::{Argument, Dispatch, Grid, LaunchError};
use wavetrap::object::CodeObject;
use wavetrap::trap::{Handler, run_preempted};
use wavetrap_tests::{bytes_of, patched};

const SOURCE: &str = include_str!("../../data/reverse.s");
const ITEMS: u32 = 640;

fn load(target: Target, source: &str, arguments: &[Argument]) -> Result<Dispatch, LaunchError> {
    let file = Assembler::new(target)
        .assemble(source)
        .unwrap()
        .to_object()
        .unwrap();
    let grid = Grid::new([ITEMS, 1, 1], [64, 1, 1]).unwrap();
    Dispatch::new(
        &CodeObject::parse(&file).unwrap(),
        "reverse",
        grid,
        arguments,
    )
}

fn arguments(items: u32) -> [Argument; 3] {
    let data = bytes_of(&Vec::from_iter(0..items));
    [
        Argument::Buffer(data),
        Argument::Buffer(vec![0; 4]),
        1000u32.into(),
    ]
}

#[track_caller]
fn assert_right(dispatch: &Dispatch) {
    let expected: Vec<_> = (0..ITEMS).map(|index| (index ^ 63) + 1000).collect();
    assert_eq!(dispatch.buffer(0).unwrap(), bytes_of(&expected));
    assert_eq!(dispatch.buffer(1).unwrap(), ITEMS.to_le_bytes());
}

#[test]
fn a_kernel_runs_on_any_number_of_threads() {
    for threads in [1, 4] {
        let mut dispatch = load(Target::Gfx900, SOURCE, &arguments(ITEMS)).unwrap();
        dispatch
            .set_threads(NonZero::new(threads).unwrap())
            .unwrap();
        assert_eq!(dispatch.run().unwrap().instructions, 10 * 19);
        assert_right(&dispatch);
    }
}

#[test]
fn it_survives_preemption_at_every_instruction() {
    // The second has two waves of 32, which wait for each other at the barrier.
    for target in [Target::Gfx900, Target::Gfx1030] {
        let mut dispatch = load(target, SOURCE, &arguments(ITEMS)).unwrap();
        let run = run_preempted(
            &mut dispatch,
            &Handler::built_in(target),
            NonZero::<u64>::MIN,
        )
        .unwrap();
        assert!(
            run.first_change.is_none() && run.preemptions >= 180,
            "{run:?}"
        );
        assert_right(&dispatch);
    }
}

#[test]
fn a_broken_handler_is_blamed_for_the_first_change() {
    let handler = patched(
        &Handler::built_in(Target::Gfx900),
        &[("ds_write_b32 v1, v0", 0, "")],
    );
    let mut dispatch = load(Target::Gfx900, SOURCE, &arguments(ITEMS)).unwrap();
    let run = run_preempted(&mut dispatch, &handler, NonZero::new(9).unwrap()).unwrap();
    let change = run.first_change.unwrap().to_string();
    assert!(change.contains("LDS"), "{change}");
}

#[test]
fn a_stray_access_names_its_lane_and_its_buffer() {
    let dispatch = load(Target::Gfx900, SOURCE, &arguments(ITEMS - 2)).unwrap();
    let message = dispatch.run().unwrap_err().to_string();
    for part in [
        "reverse+0x20",
        "global_load_dword",
        "[9, 0, 0]",
        "wave 0",
        "lane 62",
        "data",
    ] {
        assert!(message.contains(part), "{message}");
    }
}

#[test]
fn an_endless_kernel_hits_the_step_limit() {
    let endless = SOURCE.replace("s_endpgm", "s_branch -1");
    let mut dispatch = load(Target::Gfx900, &endless, &arguments(ITEMS)).unwrap();
    dispatch.set_step_limit(1000);
    assert_eq!(
        dispatch.run().unwrap_err().fault.kind,
        FaultKind::StepLimit(1000)
    );
}

#[test]
fn wrong_arguments_are_refused() {
    let [data, count, bias] = arguments(ITEMS);
    for (wrong, reason) in [
        (vec![data.clone(), count.clone()], "3"),
        (vec![data.clone(), count, 1u64.into()], "bias"),
        (vec![data, bias.clone(), bias], "count"),
    ] {
        let message = load(Target::Gfx900, SOURCE, &wrong)
            .unwrap_err()
            .to_string();
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn code_that_the_file_does_not_hold_is_refused() {
    let source = format!("{SOURCE}\n.bss\n.zero 4096\n");
    let program = Assembler::new(Target::Gfx900).assemble(&source).unwrap();
    let mut file = program.to_object().unwrap();
    CodeObject::parse(&file).unwrap().load(0).unwrap();

    // A section header's type and flags: SHT_NOBITS, from writable to executable.
    let (data, code) = (bytes_of(&[8, 3]), bytes_of(&[8, 6]));
    let at = file.windows(8).rposition(|it| it == data).unwrap();
    file[at..at + 8].copy_from_slice(&code);
    let loaded = CodeObject::parse(&file).unwrap().load(0);
    let message = loaded.unwrap_err().to_string();
    assert!(message.contains("longer than its bytes"), "{message}");
}

#[test]
fn a_damaged_object_is_refused_or_read_but_never_a_panic() {
    let file = Assembler::new(Target::Gfx900)
        .assemble(SOURCE)
        .unwrap()
        .to_object()
        .unwrap();
    let loads = |bytes: &[u8]| {
        CodeObject::parse(bytes).is_ok_and(|it| it.kernels().is_ok() && it.load(0).is_ok())
    };
    assert!(loads(&file) && !loads(&file[..file.len() - 1]));
    let damaged =
        (0..file.len()).filter(|&at| !loads(&[&file[..at], &[0xff], &file[at + 1..]].concat()));
    assert!(damaged.count() > 100);
}
