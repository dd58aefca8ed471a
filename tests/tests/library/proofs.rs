//! What a proof finds, what it calls proved, and what a baseline covers.

use wavetrap::isa::Target;
use wavetrap::trap::{Assurance, Baseline, Check, Finding, Handler, Reason, Report, Scenario};
use wavetrap_tests::{Edit, patched};

const SAVES_M0: &str = "s_mov_b32 ttmp5, m0";
const SAVES_SGPRS: &str = "s_movrels_b64 ttmp[0:1], s[0:1]";
const LOSES_S10: Edit = (SAVES_M0, 0, "s_mov_b32 s10, 0 ; s_mov_b32 ttmp5, m0");
/// The same store saves s10 and s14.
const LOSES_S14: Edit = (SAVES_M0, 0, "s_mov_b32 s14, 0 ; s_mov_b32 ttmp5, m0");

fn gfx803(edits: &[Edit]) -> Handler {
    patched(&Handler::built_in(Target::Gfx803), edits)
}

fn first_finding(edit: Edit) -> Finding {
    let handler = gfx803(&[edit]);
    let mut report = Check::new(&handler).run_while(|_, found| found.is_empty());
    report.findings.swap_remove(0)
}

fn sample(scenario: Scenario, edits: &[Edit]) -> Vec<Finding> {
    let handler = gfx803(edits);
    let scenarios = [scenario];
    let check = Check::new(&handler).scenarios(&scenarios).cases(20);
    check.run().findings
}

fn ids(findings: &[Finding]) -> Vec<&str> {
    findings.iter().map(|it| it.id.as_str()).collect()
}

/// A baseline of some findings, after it has been stored as text.
fn baseline(findings: &[Finding]) -> Baseline {
    let mut baseline = Baseline::default();
    baseline.replace("mine", findings);
    baseline.to_string().parse().unwrap()
}

fn covers(known: &Baseline, findings: &[Finding]) -> bool {
    assert!(!findings.is_empty());
    findings.iter().all(|it| known.knows("mine", it))
}

/// The value that a finding's case gives to an input.
fn value_of(finding: &Finding, input: &str) -> u32 {
    let case = finding.case.to_string();
    let (_, rest) = case.split_once(&format!(".{input}=0x")).unwrap();
    u32::from_str_radix(rest.split(',').next().unwrap(), 16).unwrap()
}

#[test]
fn the_one_value_of_a_register_is_found() {
    let fault = "s_cmp_eq_u32 m0, 0x5eed1234 ; s_cselect_b32 ttmp5, 0, m0";
    let finding = first_finding((SAVES_M0, 0, fault));
    assert_eq!(finding.id, "lost:m0@value");
    assert_eq!(finding.values, Some([0x5eed_1234, 0]));
}

#[test]
fn the_one_value_of_a_sum_is_found() {
    let fault = "s_add_u32 ttmp5, s3, s9 ; s_cmp_lg_u32 ttmp5, 0xfeedface ; s_cbranch_scc1 1 ; \
                 s_not_b32 s12, s12 ; s_mov_b32 ttmp5, m0";
    let finding = first_finding((SAVES_M0, 0, fault));
    assert_eq!(finding.id, "lost:sgprs@value");
    let sum = value_of(&finding, "sgpr.3").wrapping_add(value_of(&finding, "sgpr.9"));
    assert_eq!(sum, 0xfeed_face);
}

/// The reasons of a whole check's doubts, each with the mnemonic at its place.
fn doubts(edit: Edit) -> Vec<(Reason, &'static str)> {
    let handler = gfx803(&[edit]);
    let report = Check::new(&handler).run();
    assert_eq!(report.findings, []);
    assert_eq!(report.assurance(), Assurance::Sampled);
    let name = |offset| handler.instruction_at(offset).unwrap().mnemonic().name();
    let each = report.doubts.iter();
    each.map(|it| (it.reason(), name(it.site().unwrap().offset)))
        .collect()
}

#[test]
fn an_instruction_that_takes_a_concrete_value_leaves_a_check_sampled() {
    let counts = "s_bcnt1_i32_b32 ttmp5, s3 ; s_mov_b32 ttmp5, m0";
    assert_eq!(
        doubts((SAVES_M0, 0, counts)),
        [(Reason::ConcreteOperand, "s_bcnt1_i32_b32")]
    );
}

#[test]
fn a_query_that_is_too_hard_leaves_a_check_sampled() {
    // That multiplication commutes is far beyond a SAT solver at 32 bits.
    let commutes = "s_mul_i32 ttmp5, s1, s2 ; s_mul_i32 ttmp9, s2, s1 ; s_cmp_eq_u32 ttmp5, ttmp9 ; \
                    s_cbranch_scc1 1 ; s_mov_b32 m0, 0 ; s_mov_b32 ttmp5, m0";
    assert_eq!(
        doubts((SAVES_M0, 0, commutes)),
        [(Reason::Unanswered, "s_cbranch_scc1")]
    );
}

#[test]
fn harmless_edits_are_proved_and_known_on_any_number_of_threads() {
    let prove = |edits: &[Edit], threads| -> Report {
        let handler = gfx803(edits);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(|| Check::new(&handler).run())
    };
    let rare = "s_cmp_eq_u32 s5, 77 ; s_cmov_b32 s6, 0 ; s_mov_b32 ttmp5, m0";
    let faults = [LOSES_S10, (SAVES_M0, 0, rare)];
    let before = prove(&faults, 1);
    assert_eq!(
        ids(&before.findings),
        ["lost:sgprs", "lost:first-sgprs@value"]
    );
    assert_eq!(before, prove(&faults, 3));

    let undone = "s_add_u32 s7, s7, s8 ; s_sub_u32 s7, s7, s8 ; s_nop 0 ; s_mov_b32 ttmp5, m0";
    let harmless = [
        (SAVES_M0, 0, undone),
        ("s_barrier", 0, "s_branch there ; back:"),
        ("s_endpgm", 0, "s_endpgm ; there: s_barrier ; s_branch back"),
    ];
    let after = prove(&[&faults[..], &harmless].concat(), 2);
    assert_eq!(after.doubts, []);
    assert!(covers(&baseline(&before.findings), &after.findings));
}

#[test]
fn two_causes_are_two_findings() {
    let findings = sample(Scenario::Ordinary, &[LOSES_S10, LOSES_S14]);
    assert_eq!(ids(&findings), ["lost:sgprs", "lost:sgprs/2"]);
    assert_ne!(findings[0].sites[0], findings[1].sites[0]);
}

#[test]
fn one_cause_is_one_finding_and_says_where_its_values_came_from() {
    let shifted = (SAVES_SGPRS, 0, "s_movrels_b64 ttmp[0:1], s[2:3]");
    let findings = sample(Scenario::Ordinary, &[shifted]);
    assert_eq!(ids(&findings), ["lost:first-sgprs"]);
    assert_eq!(findings[0].message, "s0 is lost: it came from s2");
    let extents: Vec<_> = findings[0]
        .effects
        .iter()
        .map(|it| it.extent.to_string())
        .collect();
    assert_eq!(extents[0], "from=sgpr+2 sgpr=0-1,4-5");
    assert!(extents[1].starts_with("from=sgpr+2 sgpr=8-9,12-13,"));
}

#[test]
fn a_baseline_does_not_cover_other_words_or_other_values() {
    let known = baseline(&sample(Scenario::Ordinary, &[LOSES_S10]));
    let copies = (SAVES_M0, 0, "s_mov_b32 s10, s11 ; s_mov_b32 ttmp5, m0");
    assert!(covers(&known, &sample(Scenario::Ordinary, &[LOSES_S10])));
    for worse in [&[LOSES_S10, LOSES_S14][..], &[LOSES_S14], &[copies]] {
        assert!(!covers(&known, &sample(Scenario::Ordinary, worse)));
    }

    let released: Baseline = "wavetrap baseline 1\nmine lost:sgprs".parse().unwrap();
    assert!(covers(
        &released,
        &sample(Scenario::Ordinary, &[LOSES_S10, LOSES_S14])
    ));
}

#[test]
fn arithmetic_that_is_undone_does_not_change_where_a_wrong_value_came_from() {
    let [plain, undone] = [
        "s_mov_b32 s10, s11 ; s_mov_b32 ttmp5, m0",
        "s_add_u32 s10, s11, s3 ; s_sub_u32 s10, s10, s3 ; s_mov_b32 ttmp5, m0",
    ]
    .map(|new| sample(Scenario::Ordinary, &[(SAVES_M0, 0, new)]));
    assert_eq!(undone[0].message, "s10 is lost: it came from s11");
    assert!(covers(&baseline(&plain), &undone));
}

#[test]
fn a_baseline_does_not_cover_another_distance() {
    let advance = "s_add_u32 ttmp0, ttmp0, 4";
    let [near, far] = ["s_add_u32 ttmp0, ttmp0, 8", "s_add_u32 ttmp0, ttmp0, 4096"]
        .map(|new| sample(Scenario::Traps, &[(advance, 0, new)]));
    assert_eq!(ids(&near), ids(&far));
    assert!(!covers(&baseline(&near), &far));
}

#[test]
fn a_baseline_does_not_cover_another_size() {
    let [four, eight] = [
        "s_getreg_b32 ttmp5, hwreg(HW_REG_GPR_ALLOC, 8, 6) ; s_cmp_eq_u32 ttmp5, 0 ; s_cselect_b32 ttmp5, 0, m0",
        "s_getreg_b32 ttmp5, hwreg(HW_REG_GPR_ALLOC, 8, 6) ; s_cmp_le_u32 ttmp5, 1 ; s_cselect_b32 ttmp5, 0, m0",
    ]
    .map(|new| sample(Scenario::Allocations, &[(SAVES_M0, 0, new)]));
    assert_eq!([ids(&four), ids(&eight)], [["lost:m0@fewer-vgprs"]; 2]);
    assert!(!covers(&baseline(&four), &eight));
    assert!(covers(&baseline(&eight), &four));
}

#[test]
fn a_hang_does_not_hide_the_values_that_get_past_it() {
    let spins = "s_bitcmp1_b32 ttmp8, 13 ; s_cbranch_scc0 past ; spin: s_cmp_lg_u32 s2, 9 ; s_cbranch_scc1 spin ; \
                 s_mov_b32 m0, 0 ; past: s_mov_b32 ttmp5, m0";
    let handler = gfx803(&[(SAVES_M0, 0, spins)]);
    let report = Check::new(&handler).run_while(|_, found| found.len() < 2);
    assert_eq!(
        ids(&report.findings),
        ["hang:save@halted", "lost:m0@halted+value"]
    );
}
