//! Writes to LDS that are in flight at a barrier, under `lint` and `run --sanitize`.

use serde_json::{Value, json};
use wavetrap_tests::Folder;

/// The reports of `lint` and the sanitizer on a kernel of two waves, in which `v0` is the offset of a
/// lane's word and `v2` that of a word of the other wave.
fn reports(body: &str) -> [Value; 2] {
    let source = include_str!("../../data/exchange.s");
    let (start, end) = ("  s_load_dwordx2", "  s_endpgm");
    let old = &source[source.find(start).unwrap()..source.find(end).unwrap()];
    let new = format!("v_lshlrev_b32 v0, 2, v0; v_xor_b32 v2, 256, v0; {body};");
    let source = (source.replace(old, &new.replace(';', "\n")))
        .replace("size 512", "size 2048")
        .replace("size: 512", "size: 2048")
        .replace("free_vgpr 3", "free_vgpr 4");
    let folder = Folder::with(&[("k.s", &source)]);
    folder
        .wavetrap("asm k.s --target gfx942 --emit obj -o k.o")
        .exits(0);
    let run = "run k.o --grid 128 --block 128 --arg null --sanitize";
    ["lint k.o", run].map(|command| folder.wavetrap(&format!("{command} --json")).json())
}

fn passes(body: &str) -> [bool; 2] {
    reports(body).map(|it| it["findings"] == json!([]))
}

/// The barriers that `lint` lists as not followed.
fn open_barriers(body: &str) -> usize {
    let [lint, _] = reports(body);
    let unfollowed = lint["unfollowed"].as_array().unwrap().iter();
    unfollowed
        .filter(|it| it["instruction"] == "s_barrier")
        .count()
}

#[test]
fn a_write_may_cross_a_barrier_only_if_other_bytes_are_read() {
    let cases = [
        ("ds_write_b32 v0, v0", "ds_read_b32 v1, v2", false),
        ("ds_write_b32 v0, v0", "ds_read_b32 v1, v2 offset:512", true),
        ("ds_write_b32 v0, v0 offset:512", "ds_read_b32 v1, v2", true),
        (
            "ds_write_b32 v0, v0",
            "s_barrier; ds_read_b32 v1, v2",
            false,
        ),
        (
            "ds_write_b32 v0, v0 offset:512; ds_write_b32 v0, v0",
            "ds_read_b32 v1, v2 offset:512",
            false,
        ),
        (
            "ds_write2_b32 v0, v0, v0 offset1:128",
            "ds_read_b32 v1, v2 offset:512",
            false,
        ),
        (
            "ds_write2st64_b32 v0, v0, v0 offset1:2",
            "ds_read_b32 v1, v2 offset:512",
            false,
        ),
        (
            "ds_write2st64_b32 v0, v0, v0 offset1:2",
            "ds_read_b32 v1, v2 offset:1024",
            true,
        ),
        (
            "ds_write_b32 v0, v0",
            "s_mov_b64 exec, 1; v_mov_b32 v2, 1024; s_mov_b64 exec, -1; ds_read_b32 v1, v2",
            false,
        ),
    ];
    for (write, read, is_right) in cases {
        let body = format!("{write}; s_barrier; {read}");
        assert_eq!(passes(&body), [is_right; 2], "{body}");
    }
}

#[test]
fn buffers_that_take_turns_are_told_apart() {
    // Each turn reads at s4 and then writes at s5. That write is in flight while the next turn reads.
    let pipeline = |start: &str, turn: &str| {
        passes(&format!(
            "s_mov_b32 s3, 0; {start}; again: s_barrier; v_add_u32 v3, s4, v2; ds_read_b32 v1, v3; \
             s_waitcnt lgkmcnt(0); s_barrier; v_add_u32 v3, s5, v0; ds_write_b32 v3, v0; \
             s_add_u32 s3, s3, 1; {turn}; s_cmp_lt_u32 s3, 40; s_cbranch_scc1 again"
        ))
    };
    let swap = "s_xor_b32 s4, s4, 512; s_xor_b32 s5, s5, 512";
    let by_count = "s_and_b32 s4, s3, 1; s_lshl_b32 s4, s4, 9; s_mov_b32 s5, s4";
    let slips = format!("{swap}; s_cmp_eq_u32 s3, 31; s_cselect_b32 s4, 0, s4");
    let (same, apart) = (
        "s_mov_b32 s4, 0; s_mov_b32 s5, 0",
        "s_mov_b32 s4, 0; s_movk_i32 s5, 512",
    );
    assert_eq!(pipeline(same, swap), [true; 2]);
    assert_eq!(pipeline(same, by_count), [true; 2]);
    assert_eq!(pipeline(apart, swap), [false; 2]);
    assert_eq!(pipeline(same, &slips), [false; 2]);
}

#[test]
fn a_write_is_followed_through_calls_and_returns() {
    let (write, read) = ("ds_write_b32 v0, v0", "ds_read_b32 v1, v2");
    let call = "s_call_b64 s[4:5], f";
    let skip = "s_cbranch_execz join; s_nop 0; join:";
    for (caller, function) in [
        (format!("{call}; s_barrier; {read}"), write.to_owned()),
        (format!("{call}; {read}"), format!("{write}; s_barrier")),
        (format!("{write}; s_barrier; {call}"), read.to_owned()),
        (format!("{write}; {call}; {read}"), "s_barrier".to_owned()),
        (
            format!("{call}; {skip} s_barrier; {read}"),
            write.to_owned(),
        ),
    ] {
        let body = format!("{caller}; s_endpgm; f: {function}; s_setpc_b64 s[4:5]");
        assert_eq!(passes(&body), [false; 2], "{body}");
        let apart = body.replace(read, &format!("{read} offset:512"));
        assert_eq!(passes(&apart), [true; 2], "{apart}");
        assert_eq!(open_barriers(&apart), 0, "{apart}");
    }
}

#[test]
fn a_subroutine_elsewhere_does_not_excuse_a_write() {
    let body = "s_mov_b32 s3, 0; again: s_barrier; ds_read_b32 v1, v2; s_waitcnt lgkmcnt(0); \
        s_barrier; ds_write_b32 v0, v0; s_call_b64 s[4:5], f; s_cmp_lt_u32 s3, 3; \
        s_cbranch_scc1 again; s_endpgm; f: s_add_u32 s3, s3, 1; s_setpc_b64 s[4:5]";
    assert_eq!(passes(body), [false; 2]);
}

#[test]
fn a_write_whose_read_depends_on_the_flags_of_a_subroutine_is_listed() {
    // Each call writes if s3 is 1, and reads if it is 0.
    let racing = "s_mov_b32 s3, 1; s_call_b64 s[4:5], f; s_barrier; s_mov_b32 s3, 0; \
        s_call_b64 s[4:5], f; s_endpgm; \
        f: s_cmp_eq_u32 s3, 1; s_cbranch_scc0 skip; ds_write_b32 v0, v0; \
        skip: s_cbranch_scc1 out; ds_read_b32 v1, v2; s_waitcnt lgkmcnt(0); out: s_setpc_b64 s[4:5]";
    assert_eq!((passes(racing), open_barriers(racing)), ([true, false], 1));
    let apart = racing.replace("v1, v2", "v1, v2 offset:512");
    assert_eq!((passes(&apart), open_barriers(&apart)), ([true; 2], 0));
}

#[test]
fn a_write_before_a_lost_jump_is_listed_and_one_after_it_is_reported() {
    let jump = "s_getpc_b64 s[4:5]; here: s_add_u32 s4, s4, there - here; s_addc_u32 s5, s5, 0; \
        s_not_b32 s4, s4; s_not_b32 s4, s4; s_setpc_b64 s[4:5]; there:";
    let (write, read) = ("ds_write_b32 v0, v0; s_barrier", "ds_read_b32 v1, v2");
    assert_eq!(open_barriers(&format!("{write}; {jump} {read}")), 1);
    assert_eq!(passes(&format!("{jump} {write}; {read}")), [false; 2]);
    let apart = format!("{jump} {write}; {read} offset:512");
    assert_eq!(passes(&apart), [true; 2]);
}

#[test]
fn a_lost_jump_may_lead_back_to_a_read() {
    let body = "s_getpc_b64 s[4:5]; ds_read_b32 v1, v2; s_waitcnt lgkmcnt(0); s_barrier; \
        ds_write_b32 v0, v0; s_barrier; s_not_b32 s4, s4; s_not_b32 s4, s4; \
        s_cbranch_scc0 out; s_cbranch_scc1 out; s_setpc_b64 s[4:5]; out:";
    assert_eq!(open_barriers(body), 1);
}
