use super::*;

fn load(text: &str) -> Result<Registers, Problems> {
    let source = Source {
        path: "registers/test.yaml",
        text,
    };
    Registers::from_sources(&Targets::load().unwrap(), &[source])
}

#[test]
fn parts_are_placed_within_their_field() {
    let registers = Registers::load(&Targets::load().unwrap()).unwrap();
    let part = registers.field("MODE.EXCP_EN_MEMVIOL").unwrap();
    let targets = Targets::load().unwrap().set("gfx803").unwrap();
    assert_eq!(part.mask(targets.iter().next().unwrap()), Some(1 << 20));
    assert!(
        registers
            .field("COMPUTE_PGM_RSRC2.EXCP_EN_MEMVIOL")
            .is_err()
    );
}

#[test]
fn every_problem_is_reported_with_its_row() {
    let problems = load(
        r#"registers:
  - name: A
    doc: x
    hwreg: 1
    fields:
      - { name: LOW, bits: "3:0", doc: x }
      - { name: MID, bits: { gfx8: "4:3", gfx9+: "4" }, doc: x }
      - { name: LOW, bits: "9", doc: x }
      - { name: TOP, bits: "32", doc: x }
      - { name: KIND, bits: "12", values: kinds, doc: x }
  - { name: B, doc: x, hwreg: { gfx12: 1 }, like: [word] }
counters:
  - { name: vm, field: A.MUD, doc: x }
"#,
    );
    let expected = "\
isa-spec/yaml/registers/test.yaml:2: `A`: `MID` overlaps `LOW` on gfx8; change one, or narrow its targets
isa-spec/yaml/registers/test.yaml:2: `A`: two fields are called `LOW`
isa-spec/yaml/registers/test.yaml:2: `A`: `TOP`: bit 32 is outside 32 bits
isa-spec/yaml/registers/test.yaml:10: `A`: unknown list of values `kinds`
isa-spec/yaml/registers/test.yaml:11: `B`: unknown group `word`
isa-spec/yaml/registers/test.yaml:11: `B`: `A` has the same id on gfx12; change one, or narrow its targets
isa-spec/yaml/registers/test.yaml:13: `vm`: unknown field `MUD`; did you mean `MID`?
";
    assert_eq!(problems.unwrap_err().to_string(), expected);
}
