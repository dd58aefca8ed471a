//! Each faulty edit of the spec is one problem, with its file, its row and the way out.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use wavetrap_spec::{Files, Problem};
use xtask_validate::{BEHAVIOUR_FOLDER, Behaviours, SPEC_FOLDER, validate};

const SCALAR: &str = "instructions/scalar_alu.yaml";

/// A group for the end of [`SCALAR`]. gfx8 has no instruction with these opcodes.
const GROUP: &str = "
  - format: sop2
    on: gfx8
    args: dst:b32 src0:b32 src1:b32
    rows:
      - { name: s_first, op: 90, run: bits::and<u32> }
      - { name: s_second, op: 91, run: bits::or<u32> }
";

static FILES: LazyLock<Files> = LazyLock::new(|| Files::on_disk(&path(SPEC_FOLDER)).unwrap());

fn path(in_workspace: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(in_workspace)
}

fn text_of(file: &str) -> String {
    fs::read_to_string(path(SPEC_FOLDER).join(file)).unwrap()
}

fn problems(files: &Files) -> Vec<Problem> {
    let behaviours = Behaviours::read(&path(BEHAVIOUR_FOLDER)).unwrap();
    let problems = validate(files, &behaviours).err().unwrap_or_default();
    problems.iter().cloned().collect()
}

/// Replaces the last `old` in `text`, and expects one problem, on that line, that says `expected`.
fn refuses(file: &str, text: &str, old: &str, new: &str, expected: &str) {
    let (before, after) = text.rsplit_once(old).expect(old);
    let found = problems(&FILES.with(file, [before, new, after].concat()));
    let line = before.matches('\n').count() + 1;
    assert!(
        matches!(&found[..], [only] if only.file == file && only.line == Some(line) && only.message.contains(expected)),
        "`{new}` on line {line} gives {found:#?}"
    );
}

fn refuses_in_group(edits: &[(&str, &str, &str)]) {
    for (old, new, expected) in edits {
        refuses(SCALAR, &(text_of(SCALAR) + GROUP), old, new, expected);
    }
}

#[test]
fn the_spec_is_valid_and_takes_new_rows() {
    assert_eq!(problems(&FILES), []);
    assert_eq!(problems(&FILES.with(SCALAR, text_of(SCALAR) + GROUP)), []);
}

#[test]
fn faulty_rows() {
    refuses_in_group(&[
        ("op: 91", "op: 90", "the opcode of `s_first`"),
        ("op: 91", "op: 200", "200 does not fit in 7 bits"),
        ("s_second", "s_first", "another row has the name"),
        ("op: 91", "op: { gfx77: 91 }", "unknown target `gfx77`"),
        ("op: 91", "op: 91, writes: sc", "did you mean `scc`"),
        (
            "op: 91",
            "op: 91, colour: red",
            "`s_second`: unknown field `colour`",
        ),
        (
            "op: 91",
            r#"op: 0, each: float_tests, args: "dst:{tpye}""#,
            "unknown key `tpye`",
        ),
    ]);
}

#[test]
fn a_fault_in_a_group_is_one_problem_on_its_own_line() {
    refuses_in_group(&[
        ("format: sop2", "format: sop3", "unknown format `sop3`"),
        (
            "src1:b32",
            "src1:b33",
            "unknown type `b33`; did you mean `b32`",
        ),
    ]);
}

#[test]
fn operands_must_fit_the_behaviour() {
    let args = |args| format!(r#"op: 91, args: "{args}""#);
    refuses_in_group(&[
        (
            "op: 91",
            &args("dst:b32 src0:b32"),
            "takes (u32, u32), but the row gives (`src0:b32`)",
        ),
        (
            "op: 91",
            &args("dst:b64 src0:b64 src1:b64"),
            "takes `src0:b64` as a `u32`",
        ),
        (
            "op: 91",
            &args("dst:b64 src0:b32 src1:b32"),
            "gives a `u32` for `dst:b64`",
        ),
        ("op: 91", &args("src0:b32 src1:b32"), "the row has no `dst`"),
        ("bits::or<u32>", "bits::not<u32>", "takes (u32), but"),
        (
            "bits::or<u32>",
            "integer::add_with_overflow<i32>",
            "gives a flag",
        ),
        (
            "bits::or<u32>",
            "bits::orr<u32>",
            "unknown behaviour `bits::orr`; did you mean `bits::or",
        ),
        ("bits::or<u32>", "bits::or", "give it `<T>`"),
        ("bits::or<u32>", "bits::or<u33>", "did you mean `u32`"),
    ]);
}

#[test]
fn floats_and_atomics_must_fit_too() {
    let file = "instructions/lds.yaml";
    let (old, new) = (
        "data0:b64, run: float_atomic::add<f64>",
        "data0:b64, run: float_atomic::add<f32>",
    );
    refuses(
        file,
        &text_of(file),
        old,
        new,
        "takes `data0:b64` as a `f32`",
    );
    let halves = r#"run: float::add<F16>, args: "dst:f32 src0:f32 src1:f32""#;
    refuses_in_group(&[("run: bits::or<u32>", halves, "takes `src0:f32` as a `F16`")]);
}

#[test]
fn numbers_are_unique() {
    for (file, old, new, expected) in [
        (
            "targets.yaml",
            "elf: 0x59",
            "elf: 0x28",
            "gfx801 has this `elf` number too",
        ),
        (
            "targets.yaml",
            "[9, 0, 7]",
            "[9, 0, 5]",
            "another row has the version",
        ),
        (
            "targets.yaml",
            "[stoney]",
            "[fiji]",
            "gfx803 is called `fiji` too",
        ),
        (
            "selectors.yaml",
            "at: 253-253",
            "at: 126-126",
            "selector 126",
        ),
    ] {
        refuses(file, &text_of(file), old, new, expected);
    }
}

#[test]
fn every_bit_of_an_encoding_is_accounted_for_once() {
    let file = "encodings/scalar.yaml";
    for (bits, expected) in [
        (r#""8:0""#, "overlaps"),
        (r#""6:0""#, "bits 7 are in no field"),
    ] {
        let found = problems(&FILES.with(file, text_of(file).replacen(r#""7:0""#, bits, 1)));
        assert!(
            matches!(&found[..], [only] if only.file == file && only.message.contains(expected)),
            "{found:#?}"
        );
    }
}

#[test]
fn a_file_that_nothing_reads_is_refused() {
    for file in ["instructions/more.yaml", "more.yml"] {
        let found = problems(&FILES.with(file, "groups: []".to_owned()));
        assert!(
            matches!(&found[..], [only] if only.file == file && only.message.contains("nothing reads")),
            "{found:#?}"
        );
    }
}

#[test]
fn a_fact_needs_a_value_for_every_target_and_a_source() {
    let file = "trap.yaml";
    let text = text_of(file) + "  - { name: it, holds: true, evidence: inferred, doc: Text. }\n";
    assert_eq!(problems(&FILES.with(file, text.clone())), []);
    for (value, expected) in [
        ("holds: { gfx9+: true }", "no value for gfx8"),
        ("number: { gfx8-11: 4 }", "no value for gfx12"),
        (
            r#"bits: { gfx8-10: none, gfx12: "3" }"#,
            "no value for gfx11",
        ),
        ("fields: MODE.IEEE", "no MODE.IEEE on gfx12"),
        ("number: GPR_ALLOC.SGPR_SIZE", "SGPR_SIZE on gfx10"),
    ] {
        refuses(file, &text, "holds: true", value, expected);
    }
    for evidence in ["documented", "measured", "documented, source: ' '"] {
        refuses(file, &text, "inferred", evidence, "needs a `source`");
    }
}

#[test]
fn faulty_effects_and_hazards() {
    for (file, old, new, expected) in [
        (
            "effects.yaml",
            "is: s_setvskip",
            "is: s_setskip",
            "did you mean `s_setvskip`",
        ),
        (
            "effects.yaml",
            "sets: MODE.VSKIP",
            "sets: MODE.SKIP",
            "did you mean",
        ),
        (
            "hazards.yaml",
            "first: s_setprio",
            "first: s_setprior",
            "did you mean `s_setprio`",
        ),
        (
            "hazards.yaml",
            "name: getreg-after-setprio",
            "name: getreg-after-sethalt",
            "another row",
        ),
    ] {
        refuses(file, &text_of(file), old, new, expected);
    }
}
