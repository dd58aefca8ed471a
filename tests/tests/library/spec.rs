//! A faulty spec is refused with the file and the row of each problem.

use wavetrap_spec::Source;
use wavetrap_spec::instructions::{InstructionSet, Sources};

fn problems(sources: Sources) -> String {
    let expanded = InstructionSet::from_sources(sources).and_then(|set| set.expand().map(drop));
    expanded.expect_err("the spec is faulty").to_string()
}

fn problems_of_rows(rows: &str) -> String {
    let text = format!(
        "groups:\n  - format: sop2\n    args: dst:b32 src0:b32 src1:b32\n    rows:\n{rows}"
    );
    let path = "instructions/test.yaml";
    let instructions = &[Source { path, text: &text }];
    problems(Sources {
        instructions,
        ..Sources::OWN
    })
}

#[test]
fn faulty_rows() {
    for (row, reason) in [
        ("{ name: s_b, op: 0 }", "s_a"),
        ("{ name: s_a, op: 1 }", "s_a"),
        ("{ name: s_b, op: 200 }", "200"),
        ("{ name: s_b, op: { gfx77: 1 } }", "gfx77"),
        ("{ name: s_b, op: 1, format: sop3 }", "sop3"),
        ("{ name: s_b, op: 1, args: \"dst:b33\" }", "b33"),
        ("{ name: s_b, op: 1, writes: sc }", "did you mean `scc`"),
        ("{ name: s_b, op: 1, colour: red }", "colour"),
    ] {
        let found = problems_of_rows(&format!("      - {{ name: s_a, op: 0 }}\n      - {row}\n"));
        assert!(
            found.contains("test.yaml:6") && found.contains(reason),
            "{row}: {found}"
        );
    }
}

#[test]
fn all_problems_are_reported_at_once() {
    let found = problems_of_rows(
        "      - { name: s_a, op: 0, has: wings }\n      - { name: s_b, op: 1, has: fins }\n",
    );
    assert!(found.contains("wings") && found.contains("fins"), "{found}");
}

#[test]
fn every_bit_of_an_encoding_is_accounted_for_once() {
    for (bits, reason) in [("\"8:0\"", "overlap"), ("\"6:0\"", "7")] {
        let mut encodings = Sources::OWN.encodings.to_vec();
        let text = encodings[0].text.replacen("\"7:0\"", bits, 1);
        encodings[0].text = &text;
        let found = problems(Sources {
            encodings: &encodings,
            ..Sources::OWN
        });
        assert!(
            found.contains("encodings/scalar.yaml:") && found.contains(reason),
            "{found}"
        );
    }
}
