//! Each fault of `data/faults.txt` is reported as the right finding.
//!
//! A fault is `[what it is] TARGET [second] [proof] PART-OF-AN-ID`, then edits to the built-in handler or
//! its second level. Samples must find it, unless it is marked as needing a proof.
//! An edit is `OLD [#N] => NEW`, where `N` counts earlier places to pass over.

use wavetrap::trap::{Check, Finding, Handler};
use wavetrap_tests::{Edit, patched};

fn edit(line: &'static str) -> Edit {
    let (old, new) = line.split_once(" =>").unwrap();
    let (old, skipped) = old.split_once(" #").unwrap_or((old, "0"));
    (old, skipped.parse().unwrap(), new.trim())
}

/// The ids that were found instead, if the expected one was not.
fn missed(fault: &'static str) -> Option<String> {
    let (heading, edits) = fault.split_once('\n').unwrap();
    let words: Vec<_> = heading.split_once("] ").unwrap().1.split(' ').collect();
    let (target, expected) = (words[0].parse().unwrap(), words[words.len() - 1]);
    let mut levels = [
        Handler::built_in(target),
        Handler::built_in_second_level(target),
    ];
    let broken = &mut levels[usize::from(words[1] == "second")];
    *broken = patched(broken, &Vec::from_iter(edits.lines().map(edit)));

    let is_found = |findings: &[Finding]| findings.iter().any(|it| it.id.contains(expected));
    let mut check = Check::new(&levels[0]).second_level(&levels[1]).unwrap();
    if !words.contains(&"proof") {
        check = check.cases(64);
    }
    let findings = check.run_while(|_, findings| !is_found(findings)).findings;
    for finding in &findings {
        let case = finding.case.to_string().parse().unwrap();
        let again = check.replay(&case, |_| {}).unwrap();
        let is_same = |it: &Finding| it.kind == finding.kind;
        assert!(again.iter().any(is_same), "{heading}: {case} shows nothing");
    }
    let ids: Vec<_> = findings.iter().map(|it| &it.id).collect();
    (!is_found(&findings)).then(|| format!("{heading}: {ids:?}"))
}

#[test]
fn each_fault_is_caught() {
    let paragraphs = include_str!("../../data/faults.txt").split("\n\n");
    let faults: Vec<_> = paragraphs.filter(|it| it.starts_with('[')).collect();
    let misses: Vec<_> = faults.iter().copied().filter_map(missed).collect();
    assert!(
        faults.len() >= 30 && misses.is_empty(),
        "{}",
        misses.join("\n")
    );
}

#[test]
fn a_missing_wait_names_its_producer_and_its_consumer() {
    let wait = ("s_waitcnt lgkmcnt(0) ; s_mov_b32 m0", 0, "s_mov_b32 m0");
    let handler = patched(&Handler::built_in(wavetrap::isa::Target::Gfx900), &[wait]);
    let findings = Check::new(&handler).run_while(|_, _| false).findings;
    let name = |offset| handler.instruction_at(offset).unwrap().mnemonic().name();
    let mut names: Vec<_> = findings[0].sites.iter().map(|it| name(it.offset)).collect();
    names.sort_unstable();
    assert_eq!(names, ["s_load_dword", "s_mov_b32"]);
    assert_eq!(
        Check::new(&handler)
            .watch(false)
            .run_while(|_, _| false)
            .findings,
        []
    );
}
