//! Graphs, liveness, counters, the linter, and the mending of code.

use wavetrap::analysis::lint::{Fault, Linter, Report, UnfollowedKind};
use wavetrap::analysis::{Code, Counters, Edge, Entry, Graph, Liveness, MendError, mended};
use wavetrap::hazards::Assumptions;
use wavetrap::isa::registers::Counter;
use wavetrap::isa::{Register, RegisterFile, Target};
use wavetrap_tests::assemble;

fn code(target: Target, text: &str) -> Vec<u8> {
    assemble(target, &text.replace(';', "\n"))
}

fn graph(text: &str) -> Graph {
    Graph::new(&Code::new(Target::Gfx900, &code(Target::Gfx900, text)))
}

fn lint(target: Target, text: &str) -> Report {
    let mut linter = Linter::new().list_unneeded(true);
    linter.code(&Code::new(target, &code(target, text)), target.into())
}

/// The address and the name of each finding.
fn faults(target: Target, text: &str) -> Vec<(u64, &'static str)> {
    let findings = lint(target, text).findings.into_iter();
    let name = |fault| match fault {
        Fault::Violation { violation, .. } => violation.rule.name,
        Fault::RegisterCount { .. } => "registers",
        Fault::RunsOff { .. } => "runs-off",
    };
    findings.map(|it| (it.at.address, name(it.fault))).collect()
}

const CALL: &str =
    "s_getpc_b64 s[8:9]; s_add_u32 s8, s8, f@rel32@lo+4; s_addc_u32 s9, s9, f@rel32@hi+12";

#[test]
fn a_call_is_followed_through_its_address_on_every_path() {
    let target_of_call = |between: &str| {
        let graph = graph(&format!(
            "{CALL}; s_cbranch_scc1 on; {between}; on: s_swappc_b64 s[30:31], s[8:9]; s_endpgm; f: s_setpc_b64 s[30:31]"
        ));
        let call = graph.blocks().iter().find(|it| it.calls()).unwrap();
        call.target
            .unwrap()
            .block()
            .map(|it| graph.addresses_of(it))
    };
    assert_eq!(target_of_call("s_mov_b32 s10, 0"), Some(36..40));
    assert_eq!(target_of_call("s_mov_b32 s9, 0"), None);
}

#[test]
fn data_and_padding_are_not_taken_for_code() {
    let graph = graph("s_branch on; .long 0, 0xffffffff; on: s_endpgm; s_nop 0; s_nop 0");
    let blocks = Vec::from_iter(graph.ids().map(|it| graph.addresses_of(it)));
    assert_eq!(blocks, [0..4, 12..16]);
    assert!(matches!(graph.blocks()[0].target, Some(Edge::Block(it)) if it.index() == 1));
}

#[test]
fn liveness_follows_loops_and_inactive_lanes() {
    let is_live = |text: &str, file, index| {
        let graph = graph(text);
        let live = Liveness::new(&graph).before(0).unwrap();
        live.contains(Register::new(file, index, 1))
    };
    let counting = "s_mov_b32 s0, 0; top: s_add_u32 s0, s0, s1; s_mov_b32 s1, s2; s_cbranch_scc0 top; s_endpgm";
    let live = [0, 1, 2, 3].map(|it| is_live(counting, RegisterFile::Sgpr, it));
    assert_eq!(live, [false, true, true, false]);
    assert!(!is_live(counting, RegisterFile::Scc, 0));

    let uses_v1 = |between: &str| {
        let text = format!("v_mov_b32 v1, 0; {between}; ds_write_b32 v0, v1; s_endpgm");
        is_live(&text, RegisterFile::Vgpr, 1)
    };
    assert!(!uses_v1("s_nop 0"));
    assert!(uses_v1("s_mov_b64 exec, -1"));
    assert!(uses_v1("v_readlane_b32 s0, v1, 9"));
}

#[test]
fn counters_take_the_worst_path() {
    let graph = graph(
        "ds_read_b32 v1, v0; s_cbranch_scc1 on; ds_read_b32 v2, v0; ds_read_b32 v3, v0; on: s_waitcnt lgkmcnt(2); s_endpgm",
    );
    let counters = Counters::new(&graph);
    let counts = [0, 12, 28, 32].map(|it| counters.before(it).unwrap().get(Counter::Lgkm));
    assert_eq!(counts, [0, 1, 3, 2]);
}

#[test]
fn the_linter_follows_both_sides_of_a_branch_and_the_way_back_of_a_loop() {
    let skipped = "s_load_dword s4, s[0:1], 0; s_cbranch_scc1 on; s_waitcnt lgkmcnt(0); on: s_mov_b32 s5, s4; s_endpgm";
    let Fault::Violation { path, .. } = &lint(Target::Gfx900, skipped).findings[0].fault else {
        panic!("a wait is missing");
    };
    assert_eq!(path, &[0..12, 16..20]);

    let next_turn =
        "top: v_mov_b32_dpp v1, v0 row_shr:1; v_mov_b32 v0, v1; s_cbranch_scc1 top; s_endpgm";
    assert_eq!(
        faults(Target::Gfx900, next_turn),
        [(0, "dpp-after-vector-write")]
    );
}

#[test]
fn loads_pass_into_a_subroutine_and_out_of_it_to_their_own_caller() {
    let calling = |first: &str, second: &str, body: &str| {
        let call = "s_call_b64 s[30:31], f";
        let text = format!("ds_read_b32 v1, v0; {call}; {first}; s_waitcnt 0; ds_read_b32 v2, v0; {call}; {second}; s_endpgm
            f: {body}; s_setpc_b64 s[30:31]");
        Vec::from_iter(faults(Target::Gfx900, &text).into_iter().map(|it| it.0))
    };
    assert_eq!(
        calling("v_mov_b32 v3, v2", "v_mov_b32 v3, v1", "s_nop 0"),
        [0; 0]
    );
    assert_eq!(calling("v_mov_b32 v3, v1", "s_nop 0", "s_nop 0"), [12]);
    assert_eq!(calling("s_nop 0", "s_nop 0", "v_mov_b32 v3, v2"), [40]);
    assert_eq!(
        calling(
            "s_nop 0",
            "v_mov_b32 v3, v4",
            "s_waitcnt 0; ds_read_b32 v4, v0"
        ),
        [32]
    );
}

#[test]
fn paths_that_leave_the_code_are_findings_and_lost_ones_are_named() {
    assert_eq!(
        faults(Target::Gfx900, "s_cbranch_scc1 on; s_endpgm; on: s_nop 0"),
        [(8, "runs-off")]
    );
    assert_eq!(
        faults(Target::Gfx1030, "s_nop 0; s_code_end"),
        [(0, "runs-off")]
    );
    assert_eq!(faults(Target::Gfx900, "s_branch 100"), [(0, "runs-off")]);

    let report = lint(
        Target::Gfx900,
        "s_setpc_b64 s[0:1]; s_mov_b32 m0, 0; s_ttracedata; s_endpgm",
    );
    assert_eq!(report.unfollowed[0].kind, UnfollowedKind::Jump);
    assert_eq!(
        report.findings.len(),
        1,
        "the code after a lost jump is still checked"
    );
}

#[test]
fn writes_to_lds_may_stay_in_flight_only_on_purpose() {
    let fill = "s_mov_b32 m0, 0; s_nop 0; global_load_lds_dword v0, s[0:1]";
    let names =
        |text: &str| Vec::from_iter(faults(Target::Gfx942, text).into_iter().map(|it| it.1));
    assert_eq!(
        names(&format!("{fill}; ds_read_b32 v1, v0; s_endpgm")),
        ["lds-dma"]
    );
    assert_eq!(
        names(&format!(
            "{fill}; {fill}; s_waitcnt vmcnt(1); ds_read_b32 v1, v0; s_endpgm"
        )),
        [""; 0]
    );
    let twice = "ds_write_b32 v0, v0; s_waitcnt 0; s_barrier; ds_write_b32 v0, v0; s_waitcnt vmcnt(0); s_barrier";
    assert_eq!(
        names(&format!("{twice}; ds_read_b32 v1, v0; s_endpgm")),
        ["lds-store"]
    );
    assert_eq!(
        names(&format!("{twice}; s_barrier; ds_read_b32 v1, v0; s_endpgm")),
        ["lds-store"]
    );
    assert_eq!(
        names(&format!(
            "{twice}; s_waitcnt 0; s_barrier; ds_read_b32 v1, v0; s_endpgm"
        )),
        [""; 0]
    );
}

#[test]
fn only_what_nothing_needs_is_listed() {
    let unneeded = |text: &str| {
        let report = lint(Target::Gfx900, &format!("{text}; s_endpgm"));
        Vec::from_iter(report.unneeded.iter().map(|it| it.address))
    };
    assert_eq!(
        unneeded("ds_read_b32 v1, v0; s_waitcnt 0; s_waitcnt 0; v_mov_b32 v2, v1"),
        [12]
    );
    assert_eq!(
        unneeded("s_mov_b32 m0, 0; s_nop 0; s_nop 0; s_ttracedata"),
        [8]
    );
    assert_eq!(
        unneeded("ds_read_b32 v1, v0; s_waitcnt 0; v_mov_b32 v2, v0"),
        [8]
    );
    // These order memory for other waves.
    assert_eq!(
        unneeded("ds_read_b32 v1, v0; s_waitcnt 0; s_barrier"),
        [0; 0]
    );
    let store = "global_store_dword v0, v1, s[0:1]";
    assert_eq!(unneeded(&format!("{store}; s_waitcnt 0; {store}")), [0; 0]);
}

fn mend(target: Target, text: &str) -> Result<Vec<u8>, MendError> {
    let start = Entry {
        address: 0,
        given: &[],
    };
    mended(
        target.into(),
        Assumptions::for_target(target),
        &code(target, text),
        &[start],
    )
}

#[test]
fn mending_inserts_what_is_missing_and_moves_the_branches() {
    let broken = "top: s_load_dword s4, s[0:1], 0; s_cbranch_scc0 out; s_mov_b32 m0, s4
        s_ttracedata; s_branch top; out: s_endpgm";
    let right = "top: s_load_dword s4, s[0:1], 0; s_cbranch_scc0 out; s_waitcnt lgkmcnt(0)
        s_mov_b32 m0, s4; s_nop 0; s_ttracedata; s_branch top; out: s_endpgm";
    assert_eq!(
        mend(Target::Gfx900, broken),
        Ok(code(Target::Gfx900, right))
    );
}

#[test]
fn mending_refuses_what_it_would_break_or_cannot_cure() {
    let finds_itself = "s_getpc_b64 s[0:1]; s_mov_b32 m0, 0; s_ttracedata";
    assert_eq!(
        mend(Target::Gfx900, finds_itself),
        Err(MendError::Immovable(0))
    );
    let mended = mend(Target::Gfx1010, "s_inst_prefetch 1");
    assert!(matches!(mended, Err(MendError::NoCure(_))), "{mended:?}");
}

#[test]
fn subroutines_that_all_run_into_each_other_are_followed() {
    // With a copy of each for every chain of callers, this has millions of blocks.
    const COUNT: usize = 200;
    let subroutine = |index: usize| {
        let (other, next) = ((index * 7 + 3) % COUNT, (index + 1) % COUNT);
        format!(
            "f{index}: s_cbranch_scc0 out{index}; s_call_b64 s[4:5], f{other}; \
             s_cbranch_scc1 f{next}; out{index}: s_setpc_b64 s[4:5];"
        )
    };
    let subroutines: String = (0..COUNT).map(subroutine).collect();
    let kernel = "ds_read_b32 v1, v0; s_call_b64 s[4:5], f0; v_mov_b32 v2, v1; s_endpgm";
    assert_eq!(
        faults(Target::Gfx900, &format!("{kernel}; {subroutines}")),
        [(12, "lds-load")]
    );
}
