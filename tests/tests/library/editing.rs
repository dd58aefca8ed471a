//! A decoded instruction can be given other operands and modifiers.

use wavetrap::asm::assemble_line;
use wavetrap::isa::{Arg, Half, Instruction, Modifier, Problem, Register, Role, Target};
use wavetrap_tests::random_instructions;

fn line(target: Target, text: &str) -> Instruction {
    assemble_line(target, text).unwrap()
}

fn register(text: &str) -> Arg {
    text.parse::<Register>().unwrap().into()
}

#[test]
fn the_same_operands_give_the_same_instruction() {
    for instruction in random_instructions(1500) {
        assert_eq!(
            instruction.map_operands(Arg::from),
            Ok(instruction),
            "{instruction}"
        );
    }
}

#[test]
fn only_the_chosen_operand_changes() {
    let mut changed = 0;
    for before in random_instructions(500) {
        for role in before.operands().map(|it| it.role) {
            let old = before.operand(role).unwrap();
            let Some(mut moved) = old.register().filter(|it| it.file.is_vector()) else {
                continue;
            };
            moved.index ^= 16;
            let mut new = Arg::from(old);
            new.value = Arg::from(moved).value;
            // Some forms need two operands to be the same, or apart.
            let Ok(after) = before.with_operand(role, new) else {
                continue;
            };
            let mut expected = Vec::from_iter(before.operands().map(Arg::from));
            expected[before.operands().position(|it| it.role == role).unwrap()] = new;
            assert!(
                after.operands().map(Arg::from).eq(expected),
                "{before} to {after}"
            );
            assert!(
                after.modifiers().eq(before.modifiers()),
                "{before} to {after}"
            );
            changed += 1;
        }
    }
    assert!(changed > 5000, "{changed}");
}

#[test]
fn the_form_changes_only_when_it_must() {
    let cases = [
        (
            "v_add_f32_e64 v0, v1, v2",
            register("v3"),
            "v_add_f32_e64 v0, v1, v3",
        ),
        (
            "v_add_f32_e32 v0, v1, v2",
            -register("v3"),
            "v_add_f32_e64 v0, v1, -v3",
        ),
        (
            "v_add_f32_dpp v0, v1, v2 row_shr:1",
            register("v3"),
            "v_add_f32_dpp v0, v1, v3 row_shr:1",
        ),
        ("s_add_u32 s0, s1, 1", 1000.into(), "s_add_u32 s0, s1, 1000"),
        ("s_add_u32 s0, s1, 1000", 1.into(), "s_add_u32 s0, s1, 1"),
        (
            "v_add_f16_e64 v0.l, v1.h, v2.h",
            register("v3").half(Half::Low),
            "v_add_f16_e64 v0.l, v1.h, v3.l",
        ),
    ];
    for (before, new, after) in cases {
        let edited = line(Target::Gfx1100, before).with_operand(Role::Src1, new);
        assert_eq!(edited, Ok(line(Target::Gfx1100, after)));
    }
}

#[test]
fn either_half_of_a_pair_can_change() {
    let pair = |first, second| {
        let text = format!("v_dual_mov_b32 v0, {first} :: v_dual_mov_b32 v1, {second}");
        line(Target::Gfx1100, &text)
    };
    let before = pair("v2", "v3");
    let second = before.second().unwrap();
    assert_eq!(
        before.with_operand(Role::Src0, register("v6")),
        Ok(pair("v6", "v3"))
    );
    assert_eq!(
        second.with_operand(Role::Src0, register("v7")),
        Ok(pair("v2", "v7"))
    );
    let clash = second.with_operand(Role::Src0, register("v6")).unwrap_err();
    assert_eq!(clash.problem, Problem::SameBank(4));
}

#[test]
fn a_modifier_can_change() {
    let load = |rest| {
        line(
            Target::Gfx900,
            &format!("global_load_dword v0, v[2:3], off {rest}"),
        )
    };
    let before = load("offset:4 glc");
    assert_eq!(
        before.with_modifier(Modifier::Offset, -8),
        Ok(load("offset:-8 glc"))
    );
    assert_eq!(before.with_modifier(Modifier::Glc, 0), Ok(load("offset:4")));
    let error = before.with_modifier(Modifier::Offset, 1 << 12).unwrap_err();
    assert!(matches!(error.problem, Problem::OutOfRange { .. }));
}

#[test]
fn what_does_not_fit_is_an_error() {
    let add = line(Target::Gfx900, "v_add_f32 v0, s1, v2");
    let problem = |role, new| add.with_operand(role, new).unwrap_err().problem;
    assert_eq!(
        problem(Role::Src2, register("v1")),
        Problem::NoSuchOperand(Role::Src2)
    );
    assert_eq!(problem(Role::Src1, register("s2")), Problem::ConstantBus(1));
    assert_eq!(
        problem(Role::Dst, register("v[0:1]")),
        Problem::WrongSize(1)
    );
}
